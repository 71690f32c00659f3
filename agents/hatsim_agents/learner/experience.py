"""Decisions, each linked to the same seat's next, so that every seat is credited with its own rewards."""

from collections.abc import Iterator

import numpy as np

from hatsim.compiled.jit import Array

OPEN, ENDED = -1, -2
"""In place of a next decision: there may yet be one, or the game is over."""


class Experience:
    def __init__(self, capacity: int, seats: tuple[int, int], inputs: int, actions: int, memory: int) -> None:
        self.observations = np.zeros((capacity, inputs), np.float32)
        self.masks = np.zeros((capacity, actions), np.bool_)
        self.memories = np.zeros((capacity, memory), np.float32)
        self.actions, self.following = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
        self.log_chances, self.values, self.rewards, self.final_values = np.zeros((4, capacity), np.float32)
        self.latest = np.full(seats, OPEN)
        """By table and seat, the decision that the seat's rewards go to."""
        self._starts = [0]  # of the rows that were added together; a decision's next is in a later block

    def __len__(self) -> int:
        return self._starts[-1]

    def add(self, tables: Array, seats: Array, **columns: Array) -> None:
        block = slice(len(self), len(self) + len(tables))
        rows, earlier = np.arange(block.start, block.stop), self.latest[tables, seats]
        for name, column in columns.items():
            getattr(self, name)[block] = column
        self.rewards[block], self.final_values[block], self.following[block] = 0, 0, OPEN
        self.following[earlier[earlier != OPEN]] = rows[earlier != OPEN]
        self.latest[tables, seats] = rows
        self._starts.append(block.stop)

    def pay(self, rewards: Array) -> None:
        has_decided = self.latest != OPEN
        self.rewards[self.latest[has_decided]] += rewards[has_decided]

    def end_games(self, tables: Array, final_values: Array) -> None:
        """`final_values`, by table and seat, is what a game that was cut off was still worth."""
        rows = self.latest[tables]
        self.following[rows[rows != OPEN]] = ENDED
        self.final_values[rows[rows != OPEN]] = final_values[rows != OPEN]
        self.latest[tables] = OPEN

    def advantages(self, discount: float, gae_lambda: float) -> Array:
        """Generalised advantage estimates. An open decision has none yet."""
        advantages = np.zeros(len(self), np.float32)
        for start, stop in zip(self._starts[-2::-1], self._starts[:0:-1], strict=True):
            block = slice(start, stop)
            following = self.following[block]
            goes_on, row = following >= 0, np.maximum(following, 0)
            ahead = np.where(
                goes_on, self.values[row] + gae_lambda * advantages[row], self.final_values[block]
            )
            advantages[block] = (self.rewards[block] + discount * ahead - self.values[block]) * (
                following != OPEN
            )
        return advantages

    def closed(self) -> Array:
        return np.flatnonzero(self.following[: len(self)] != OPEN)

    def runs(self, longest: int) -> Array:
        """The closed decisions in runs of one seat's in one game, a run to a row, padded with OPEN."""
        is_waiting = self.following[: len(self)] != OPEN
        is_first = is_waiting.copy()
        is_first[self.following[: len(self)][self.following[: len(self)] >= 0]] = False
        rows, columns = np.flatnonzero(is_first), []
        while (rows >= 0).any():
            columns.append(rows)
            rows = np.where(rows >= 0, self.following[rows], OPEN)
            rows = np.where((rows >= 0) & is_waiting[np.maximum(rows, 0)], rows, OPEN)
        longest = min(longest, len(columns))
        padding = [np.full_like(rows, OPEN)] * (-len(columns) % longest)
        runs = np.stack(columns + padding, axis=1).reshape(-1, longest)
        return np.asarray(runs[runs[:, 0] != OPEN])

    def keep_open(self) -> None:
        """Drops what was learned from. A decision whose outcome is unknown waits for the next update."""
        is_open = self.latest != OPEN
        rows = self.latest[is_open]
        for name, column in vars(self).items():
            if name not in ("latest", "_starts"):
                column[: len(rows)] = column[rows]
        self.latest[is_open] = np.arange(len(rows))
        self._starts = [0, len(rows)]


def minibatches(runs: Array, size: int, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """Whole runs with about `size` decisions in all: their rows, packed, and how many at each time."""
    count = min(len(runs), max(1, round(int((runs != OPEN).sum()) / size)))
    for chosen in np.array_split(rng.permutation(len(runs)), count):
        is_there = runs[chosen] != OPEN
        order = np.argsort(-is_there.sum(axis=1), kind="stable")
        lengths = is_there.sum(axis=0)
        yield runs[chosen[order]].T[is_there[order].T], lengths[lengths > 0]
