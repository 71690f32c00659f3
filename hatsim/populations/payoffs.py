"""The payoff table of a population, from its line-ups' rows, with resamples of the deals."""

import math
from typing import Any

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.statistics.evolution import SymmetricGame, without
from hatsim.statistics.intervals import SHARE, Moments, estimate, merged, moments_of, no_moments
from hatsim.tournaments import folder as store
from hatsim.tournaments.accumulator import WIN_UNIT
from hatsim.tournaments.results import RunData
from hatsim.tournaments.schedule import Schedule

PAYOFFS = ("win", "margin")
GROUPS = 200
"""Deals are resampled in this many groups, so that memory stays flat."""


class PayoffTable:
    def __init__(self, base: Schedule, payoff: str) -> None:
        self._setup, self._labels, self._is_win = base.setup, base.roster.labels, payoff == "win"
        self.game = SymmetricGame(len(self._labels), base.setup.options.sides)
        self.par = 1 / self.game.sides if self._is_win else 0.0
        """What a bot gets among its own kind. By symmetry that needs no games."""
        self.groups = min(GROUPS, base.deals)
        self._columns = {others: column for column, others in enumerate(self.game.others)}
        self._sums: dict[tuple[int, int], Array] = {}
        self.estimates: dict[tuple[int, ...], dict[str, Any]] = {}
        """By line-up and label."""

    def add(self, mix: tuple[int, ...], run: RunData) -> None:
        bots = sorted(set(mix))
        sums, moments = np.zeros((len(bots), 2, self.groups)), no_moments(len(bots))
        for rows in map(store.sound_chunk, store.chunk_files(run.folder)):
            deal = rows["deal"].to_numpy()
            paid, units = self._paid(rows, run.declared.statistics.lower_is_better)
            for index, bot in enumerate(bots):
                own = (rows["bot"] == self._labels[bot]).to_numpy()
                y, x = (np.bincount(deal - deal[0], part * own).astype(np.int64) for part in (paid, units))
                moments[index] = merged(moments[index], moments_of(y, x))
                group = (deal[0] + np.arange(len(y))) % self.groups
                sums[index] += [np.bincount(group, part, self.groups) for part in (y, x)]
        limits = SHARE if self._is_win else (-math.inf, math.inf)
        self.estimates[mix] = {
            self._labels[bot]: estimate(Moments(*own), limits) for bot, own in zip(bots, moments, strict=True)
        }
        self._sums |= {
            (bot, self._columns[without(mix, bot)]): own for bot, own in zip(bots, sums, strict=True)
        }

    def _paid(self, rows: pl.DataFrame, lower_is_better: bool) -> tuple[Array, Array]:
        """Each row's payoff as a fraction of whole numbers."""
        if self._is_win:
            return np.rint(rows["win"].to_numpy() * WIN_UNIT), np.full(len(rows), WIN_UNIT)
        side = np.arange(self._setup.players) % self.game.sides
        is_rival = side[:, None] != side
        scores = rows["score"].to_numpy().astype(np.int64).reshape(-1, len(side)) * (
            -1 if lower_is_better else 1
        )
        rivals = is_rival.sum(axis=0)
        return (scores * rivals - scores @ is_rival).ravel(), np.tile(rivals, len(scores))

    @property
    def is_known(self) -> Array:
        known = self.game.sides - 1 == self.game.counts.T
        known[tuple(zip(*self._sums, strict=True))] = True
        return np.asarray(known)

    def payoffs(self, weights: Array | None = None) -> Array:
        """`weights` says how often each group of deals counts. All line-ups play the same deals."""
        payoffs = np.full((self.game.bots, len(self.game.others)), self.par)
        sums = np.stack(list(self._sums.values())) @ (np.ones(self.groups) if weights is None else weights)
        payoffs[tuple(zip(*self._sums, strict=True))] = sums[:, 0] / sums[:, 1]
        return self.game.filled(payoffs, self.is_known)
