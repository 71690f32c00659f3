"""The rollout buffer and generalised advantage estimation (GAE) for turn-based games."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from hatsim.sdk import Array

OPEN, ENDED = -1, -2
"""Special values of `next_row`: the seat has not moved again yet, or its game is over."""


class RolloutBuffer:
    """One row per decision, from many tables.

    Seats take turns, so the successor of a row is the same seat's next decision, `next_row`. A row's reward
    is all that its seat receives in between. A row is open until it has a successor or its game ends.
    """

    def __init__(
        self,
        capacity: int,
        seats: tuple[int, int],
        inputs: int,
        actions: int,
        hidden_state_size: int,
        cards: int = 0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        self.observations = np.zeros((capacity, inputs), dtype)
        self.hidden_cards = np.zeros((capacity, cards), np.int64)
        """The auxiliary loss's targets. No network is given them."""
        self.masks = np.zeros((capacity, actions), np.bool_)
        self.hidden_states = np.zeros((capacity, hidden_state_size), np.float32)
        self.actions, self.next_row = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
        self.log_probs, self.values, self.rewards, self.final_values = np.zeros((4, capacity), np.float32)
        self.latest = np.full(seats, OPEN)
        """By table and seat, the row of the seat's open decision, or OPEN if it has none."""
        self._starts = [0]  # where each `add` began; a row's successor is always in a later block

    def __len__(self) -> int:
        return self._starts[-1]

    def add(self, tables: Array, seats: Array, **columns: Array | int) -> None:
        """Appends one decision for each of `tables`. The keywords name this buffer's arrays."""
        block = slice(len(self), len(self) + len(tables))
        rows, previous = np.arange(block.start, block.stop), self.latest[tables, seats]
        for name, column in columns.items():
            getattr(self, name)[block] = column
        self.rewards[block], self.final_values[block], self.next_row[block] = 0, 0, OPEN
        self.next_row[previous[previous != OPEN]] = rows[previous != OPEN]
        self.latest[tables, seats] = rows
        self._starts.append(block.stop)

    def add_rewards(self, rewards: Array) -> None:
        """Credits `rewards`, by table and seat, to each seat's latest decision."""
        has_decided = self.latest != OPEN
        self.rewards[self.latest[has_decided]] += rewards[has_decided]

    def end_games(self, tables: Array, final_values: Array) -> None:
        """Closes these tables' rows. `final_values`, by table and seat, bootstraps a truncated game."""
        rows = self.latest[tables]
        self.next_row[rows[rows != OPEN]] = ENDED
        self.final_values[rows[rows != OPEN]] = final_values[rows != OPEN]
        self.latest[tables] = OPEN

    def advantages(self, discount: float, gae_lambda: float) -> Array:
        """GAE along each seat's decisions. An open row gets zero, and its value bootstraps the one before."""
        advantages = np.zeros(len(self), np.float32)
        for start, stop in zip(self._starts[-2::-1], self._starts[:0:-1], strict=True):
            block = slice(start, stop)
            next_row = self.next_row[block]
            has_next, row = next_row >= 0, np.maximum(next_row, 0)
            next_return = np.where(
                has_next, self.values[row] + gae_lambda * advantages[row], self.final_values[block]
            )
            estimates = self.rewards[block] + discount * next_return - self.values[block]
            advantages[block] = np.where(next_row == OPEN, 0, estimates)
        return advantages

    def closed(self) -> Array:
        """The rows that can be trained on."""
        return np.flatnonzero(self.next_row[: len(self)] != OPEN)

    def sequences(self, max_length: int) -> Array:
        """The closed rows as sequences, each of one seat in one game, padded with OPEN."""
        is_closed = self.next_row[: len(self)] != OPEN
        is_first = is_closed.copy()
        is_first[self.next_row[: len(self)][self.next_row[: len(self)] >= 0]] = False
        rows, columns = np.flatnonzero(is_first), []
        while (rows >= 0).any():
            columns.append(rows)
            rows = np.where(rows >= 0, self.next_row[rows], OPEN)
            rows = np.where((rows >= 0) & is_closed[np.maximum(rows, 0)], rows, OPEN)
        max_length = min(max_length, len(columns))
        padding = [np.full_like(rows, OPEN)] * (-len(columns) % max_length)
        sequences = np.stack(columns + padding, axis=1).reshape(-1, max_length)
        return np.asarray(sequences[sequences[:, 0] != OPEN])

    def keep_open(self) -> None:
        """Drops the closed rows. The open ones move to the front, for the next update."""
        is_open = self.latest != OPEN
        rows = self.latest[is_open]
        for name, column in vars(self).items():
            if name not in ("latest", "_starts"):
                column[: len(rows)] = column[rows]
        self.latest[is_open] = np.arange(len(rows))
        self._starts = [0, len(rows)]


def minibatches(sequences: Array, size: int, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """Shuffles whole sequences into minibatches of about `size` rows.

    Yields the rows in the order of a `PackedSequence`, and the number of rows at each time step.
    """
    count = min(len(sequences), max(1, round(int((sequences != OPEN).sum()) / size)))
    for chosen in np.array_split(rng.permutation(len(sequences)), count):
        is_valid = sequences[chosen] != OPEN
        order = np.argsort(-is_valid.sum(axis=1), kind="stable")
        lengths = is_valid.sum(axis=0)
        yield sequences[chosen[order]].T[is_valid[order].T], lengths[lengths > 0]
