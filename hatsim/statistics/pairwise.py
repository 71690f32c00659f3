"""Who finished ahead of whom: each game as pairwise results between its sides."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, corrected
from hatsim.statistics.intervals import SHARE, Moments, share_estimate

GROUPS = 100
"""Deals are counted in this many groups, each of which is one observation, so that memory stays flat."""
WIN = 2
"""Half points for a win; a tie gives one."""

Team = tuple[int, ...]


class PairwiseResults:
    def __init__(self, bots: int, sides: int) -> None:
        self.bots, self._sides = bots, sides
        self.points: dict[tuple[Team, Team], Array] = {}
        """By pair of teams: the half points of each, as [2, GROUPS]."""
        self.deals = np.zeros((bots, bots), np.int64)
        """In how many deals two bots were opponents; on the diagonal, in how many a bot played."""

    def add(self, deal: Array, bot: Array, win: Array, merit: Array) -> None:
        """All but `deal` are [games, seats]. Winners come first, then sides by their members' mean merit."""
        self._count_deals(deal - deal[0], bot)
        teams: list[Team] = []
        numbers, merits = [], []
        for side in range(self._sides):
            members = np.sort(bot[:, side :: self._sides], axis=1)
            _, first, number = np.unique(self._codes(members), return_index=True, return_inverse=True)
            numbers.append(number + len(teams))
            teams += map(tuple, members[first].tolist())
            merits.append(merit[:, side :: self._sides].mean(axis=1))
        for one, other in combinations(range(self._sides), 2):
            by_win = np.sign(win[:, one] - win[:, other])
            points = 1 + np.where(
                win[:, one] + win[:, other] > 0, by_win, np.sign(merits[one] - merits[other])
            )
            pairs, pair = np.unique(numbers[one] * len(teams) + numbers[other], return_inverse=True)
            cell, cells = pair * GROUPS + deal % GROUPS, len(pairs) * GROUPS
            counts = np.stack([np.bincount(cell, part, cells) for part in (points, WIN - points)]).astype(
                np.int64
            )
            for index, code in enumerate(pairs.tolist()):
                both = (teams[code // len(teams)], teams[code % len(teams)])
                self._count(both, counts[:, index * GROUPS : (index + 1) * GROUPS])

    def _count_deals(self, deal: Array, bot: Array) -> None:
        met = np.zeros((int(deal[-1]) + 1, self.bots, self.bots), np.bool_)
        seats, rows = np.arange(bot.shape[1]), (deal[:, None] * self.bots + bot) * self.bots
        for seat in seats:
            others = (seats % self._sides != seat % self._sides) | (seats == seat)
            met.reshape(-1)[rows[:, seat, None] + bot[:, others]] = True
        self.deals += met.sum(axis=0)

    def _codes(self, members: Array) -> Array:
        return np.asarray(members @ self.bots ** np.arange(members.shape[1]))

    def _count(self, teams: tuple[Team, Team], points: Array) -> None:
        if teams[0] > teams[1]:
            teams, points = teams[::-1], points[::-1]
        self.points[teams] = self.points.get(teams, 0) + points

    def merge(self, other: "PairwiseResults") -> None:
        self.deals += other.deals
        for teams, points in other.points.items():
            self._count(teams, points)

    def by_bot(self) -> dict[tuple[int, int], Array]:
        """The half points that one bot's sides took from another's, by group of deals."""
        taken: dict[tuple[int, int], Array] = {}
        for (one, other), points in self.points.items():
            for a, b in ((a, b) for a in set(one) for b in set(other) if a != b):
                taken[a, b], taken[b, a] = taken.get((a, b), 0) + points[0], taken.get((b, a), 0) + points[1]
        return taken


def head_to_head(pairwise: PairwiseResults, labels: Sequence[str]) -> dict[str, dict[str, Any]]:
    matrix: dict[str, dict[str, Any]] = {label: dict.fromkeys(labels) for label in labels}
    taken = pairwise.by_bot()
    for (a, b), points in taken.items():
        y, x = points.astype(object), (points + taken[b, a]).astype(object)  # a group's square can overflow
        sums = Moments(int(np.count_nonzero(x)), y.sum(), x.sum(), y @ y, x @ y, x @ x)
        groups, deals_per_group = sums.effective_deals, int(pairwise.deals[a, b]) / sums.deals
        matrix[labels[a]][labels[b]] = share_estimate(
            sums.y / sums.x, sums.variance, groups, groups * deals_per_group
        )
    return matrix


def reachable(edges: Array) -> Array:
    """Which nodes of a directed graph lead to which, in one step or more."""
    for _ in range(len(edges).bit_length()):
        edges = edges | (edges.astype(np.float32) @ edges.astype(np.float32) > 0)
    return edges


def cycles(pairwise: PairwiseResults) -> list[list[int]]:
    """The groups of bots that beat each other in a circle, each by more than chance would explain."""
    taken, leads = pairwise.by_bot(), {}
    for (a, b), points in taken.items():
        if a < b:
            played = points + taken[b, a]
            share, groups = points.sum() / played.sum(), int(np.count_nonzero(played))
            variance = (
                ((points - share * played) ** 2).sum() / played.sum() ** 2 * groups / max(1, groups - 1)
            )
            leads[a, b] = Difference(share - 0.5, variance, groups)
    beats = np.zeros((pairwise.bots, pairwise.bots), np.bool_)
    for (a, b), lead in zip(leads, corrected(list(leads.values()), SHARE), strict=True):
        beats[(a, b) if lead["value"] > 0 else (b, a)] = lead["p"] < 0.05
    paths = reachable(beats)
    return sorted(map(list, {tuple(np.flatnonzero(row).tolist()) for row in paths & paths.T if row.any()}))
