"""From rows to estimates, a chunk at a time, in memory that does not grow with the games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.engine.metrics import SEATS, Ratio, Statistics
from hatsim.statistics.capped import CappedGames
from hatsim.statistics.differences import CrossMoments
from hatsim.statistics.intervals import (
    SHARE,
    Estimate,
    Limits,
    Moments,
    estimate,
    merged,
    moments_of,
    no_moments,
)
from hatsim.statistics.pairwise import PairwiseResults, cycles, head_to_head
from hatsim.statistics.ratings import ratings
from hatsim.tournaments.caveats import METHOD, warnings_about
from hatsim.tournaments.margins import margin_unit, margins_in_units
from hatsim.tournaments.replies import ReplyTotals

WIN_UNIT = 27720
"""Every number of seats divides it, so a share of a win is a whole number of these."""

COMMON_METRICS = {
    "win_rate": Ratio(("win",), ("whole_win",)),
    "mean_score": Ratio(("score",), SEATS, is_share=False),
    "mean_margin": Ratio(("margin_in_units",), ("whole_point",), is_share=False),
}
COMPARED_METRICS = ("win_rate", "mean_score")
"""Those whose differences between bots a summary holds."""
MAX_DENSE_GROUPS = 64
"""With more groups than this, a chunk is summed only over those that occur in it."""
_OF_A_PAIR = Ratio(("numerator",), ("denominator",))
_LENGTH = Ratio(("moves",), SEATS, is_share=False)


def _limits(ratio: Ratio) -> Limits:
    return SHARE if ratio.is_share else ratio.limits


def _total(columns: dict[str, Array], names: Sequence[str]) -> Any:
    """Adds up some columns. A rare one may be missing, and is then zero."""
    return sum(columns.get(name, 0) for name in names)


def _sums_by_deal(columns: dict[str, Array], deal: Array, group: Array, groups: int) -> dict[str, Array]:
    """Sums each column over the rows of each deal and group, as [deals, groups]."""
    cell = deal * groups + group
    cells = (int(deal.max()) + 1) * groups
    sums = {}
    for name, column in columns.items():
        sums[name] = np.bincount(cell, column, cells).astype(np.int64).reshape(-1, groups)
    return sums


class _Ratios:
    """Some ratios, each for several groups of rows."""

    def __init__(self, groups: int, ratios: Sequence[Ratio], rare_columns: Sequence[str] = ()) -> None:
        self._rare_columns = set(rare_columns)
        self._groups = groups
        self._ratios = ratios
        self.moments = no_moments(groups, len(ratios))
        self.is_known = np.tile([not ratio.needs for ratio in ratios], (groups, 1))

    def merge(self, other: "_Ratios") -> None:
        self.moments = merged(self.moments, other.moments)
        self.is_known |= other.is_known

    def add(self, deal: Array, group: Array, columns: dict[str, Array]) -> None:
        """Takes each row's deal, which counts from 0 in each chunk, and its group."""
        if self._groups > MAX_DENSE_GROUPS:
            present, group = np.unique(group, return_inverse=True)
        else:
            present = np.arange(self._groups)
        names: set[str] = set()
        missing = self._rare_columns.difference(columns)
        counted = []  # the indices of the ratios, but for those whose rare columns are missing
        for index, ratio in enumerate(self._ratios):
            if not missing.issuperset(ratio.denominator):
                names.update(ratio.numerator, ratio.denominator, ratio.needs, ratio.left_out)
                counted.append(index)
        sums = _sums_by_deal({name: columns[name] for name in names - missing}, deal, group, len(present))
        shape = (len(counted), int(deal.max()) + 1, len(present))
        numerators = np.zeros(shape, np.int64)
        denominators = np.zeros(shape, np.int64)
        for place, index in enumerate(counted):
            ratio = self._ratios[index]
            numerators[place] = _total(sums, ratio.numerator)
            denominators[place] = _total(sums, ratio.denominator)
            if ratio.left_out:
                denominators[place] -= _total(sums, ratio.left_out)
            for name in ratio.needs:
                self.is_known[present, index] |= sums[name].any(axis=0)
        added = moments_of(numerators.transpose(1, 2, 0), denominators.transpose(1, 2, 0))
        cells = np.ix_(present, np.array(counted, np.intp))
        self.moments[cells] = merged(self.moments[cells], added)

    def estimates(self, group: int) -> list[Estimate | None]:
        estimates: list[Estimate | None] = []
        for index, ratio in enumerate(self._ratios):
            if self.is_known[group, index]:
                estimates.append(estimate(Moments(*self.moments[group, index]), _limits(ratio)))
            else:
                estimates.append(None)
        return estimates


class Accumulator:
    """Takes rows in chunks of whole deals, in any order."""

    def __init__(
        self,
        statistics: Statistics,
        labels: Sequence[str],
        players: int,
        sides: int | None = None,
        opponent: int | None = None,
    ) -> None:
        """`opponent`, the last of `labels`, only fills the entrants' tables, and gets no estimates."""
        self._statistics = statistics
        self._labels = labels
        self._players = players
        self._sides = sides or players
        self._entrants = labels[:opponent]
        self._opponent = opponent
        score = replace(COMMON_METRICS["mean_score"], limits=statistics.score_limits)
        self._metrics = COMMON_METRICS | {"mean_score": score} | dict(statistics.metrics)
        self._by_bot = _Ratios(len(labels), list(self._metrics.values()), statistics.rare_columns)
        self._by_seat = _Ratios(players, [COMMON_METRICS["win_rate"]])
        self._overall = _Ratios(1, [replace(_LENGTH, limits=(0, statistics.most_moves))])
        self._pairs = {name: _Ratios(len(labels) ** 2, [_OF_A_PAIR]) for name in statistics.pairings}
        self._paired = {name: CrossMoments(len(labels)) for name in COMPARED_METRICS}
        self._pairwise = PairwiseResults(len(labels), self._sides)
        self.replies = ReplyTotals()
        self.capped_by_bot = CappedGames(labels, players)
        self.seats_played = np.zeros(len(labels), np.int64)
        self.lengths: Counter[int] = Counter()
        self.games = 0
        self.deals = 0
        self.capped = 0
        self.tied = 0

    def add(self, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        players = self._players
        columns = {name: rows[name].to_numpy() for name in rows.columns if name != "bot"}
        columns["win"] = np.rint(columns["win"] * WIN_UNIT)
        columns["seats"] = np.ones(len(rows))
        columns["whole_win"] = columns["seats"] * WIN_UNIT
        columns["margin_in_units"] = margins_in_units(
            columns["score"], self._statistics, players, self._sides
        )
        columns["whole_point"] = columns["seats"] * margin_unit(self._sides)
        bot = rows["bot"].cast(pl.Enum(self._labels)).to_physical().to_numpy().astype(np.int64)
        deal = columns["deal"] - columns["deal"][0]
        self._by_bot.add(deal, bot, columns)
        self._by_seat.add(deal, columns["seat"], columns)
        self._overall.add(deal, np.zeros_like(deal), columns)
        self._add_pairings(deal, bot, columns)
        self._compare(deal, bot, columns)
        self.replies.add(rows)
        self.capped_by_bot.add(bot, columns["capped"])
        self.seats_played += np.bincount(bot, minlength=len(self._labels))
        lengths, counts = np.unique(columns["moves"][::players], return_counts=True)
        self.lengths.update(dict(zip(lengths.tolist(), counts.tolist(), strict=True)))
        self.games += len(rows) // players
        self.deals += int(deal[-1]) + 1
        self.capped += int(columns["capped"][::players].sum())
        # A tie among the copies of a fixed opponent says nothing about the entrant.
        is_shared = (columns["win"] > 0) & (columns["win"] < WIN_UNIT) & (bot < len(self._entrants))
        self.tied += int(is_shared.reshape(-1, players).any(axis=1).sum())

    def _add_pairings(self, deal: Array, bot: Array, columns: dict[str, Array]) -> None:
        """Counts what each bot did with the bots that sat a given number of seats further on."""
        tables = bot.reshape(-1, self._players)
        for name, pairing in self._statistics.pairings.items():
            pairs = []
            numerators = []
            denominators = []
            for offset, ratio in pairing.parts:
                neighbour = np.roll(tables, -offset, axis=1).ravel()
                pairs.append(bot * len(self._labels) + neighbour)
                numerators.append(_total(columns, ratio.numerator))
                denominators.append(_total(columns, ratio.denominator))
            parts = {"numerator": np.concatenate(numerators), "denominator": np.concatenate(denominators)}
            self._pairs[name].add(np.tile(deal, len(pairs)), np.concatenate(pairs), parts)

    def _compare(self, deal: Array, bot: Array, columns: dict[str, Array]) -> None:
        """Counts what the differences between bots and their ratings are worked out from."""
        players = self._players
        for name in COMPARED_METRICS:
            ratio = COMMON_METRICS[name]
            parts = {"numerator": columns[ratio.numerator[0]], "denominator": columns[ratio.denominator[0]]}
            sums = _sums_by_deal(parts, deal, bot, len(self._labels))
            self._paired[name].add(sums["numerator"], sums["denominator"])
        merit = -columns["score"] if self._statistics.lower_is_better else columns["score"]
        self._pairwise.add(
            columns["deal"][::players],
            bot.reshape(-1, players),
            columns["win"].reshape(-1, players),
            merit.reshape(-1, players),
        )

    def merge(self, other: "Accumulator") -> None:
        for part, other_part in zip(self.parts(), other.parts(), strict=True):
            part.merge(other_part)
        self.seats_played += other.seats_played
        self.lengths.update(other.lengths)
        self.games += other.games
        self.deals += other.deals
        self.capped += other.capped
        self.tied += other.tied

    def parts(self) -> list[Any]:
        """Lists the totals that have a method `merge`."""
        return [
            self._by_bot,
            self._by_seat,
            self._overall,
            self._pairwise,
            *self._pairs.values(),
            *self._paired.values(),
            self.replies,
            self.capped_by_bot,
        ]

    def summary(self) -> dict[str, Any]:
        """Returns the estimates and the warnings, as summary.json holds them."""
        entrants = self._entrants
        all_ratings = ratings(self._pairwise, self._labels, self._opponent)
        summary = {
            "games": self.games,
            "deals": self.deals,
            "capped": self.capped,
            "capped_by_bot": self.capped_by_bot.summary(entrants),
            "tied": self.tied,
            "bots": {label: self._figures_of(bot) for bot, label in enumerate(entrants)},
            "seats_played": dict(zip(self._labels, self.seats_played.tolist(), strict=True)),
            "replies": self.replies.summary(self._labels),
            "win_rate_by_seat": [self._by_seat.estimates(seat)[0] for seat in range(self._players)],
            "game_length": self._overall.estimates(0)[0],
            "games_by_length": {str(length): count for length, count in sorted(self.lengths.items())},
            "differences": {name: self._differences(name) for name in self._paired},
            "head_to_head": head_to_head(self._pairwise, self._labels),
            "ratings": {label: all_ratings[label] for label in entrants},
            "intervals": METHOD,
            "pairings": {name: self._table_of(pairs) for name, pairs in self._pairs.items()},
        }
        circles = []
        for cycle in cycles(self._pairwise):
            circles.append([self._labels[bot] for bot in cycle])
        return summary | {"warnings": list(warnings_about(summary, circles, self._sides, self._statistics))}

    def _figures_of(self, bot: int) -> dict[str, Estimate | None]:
        return dict(zip(self._metrics, self._by_bot.estimates(bot), strict=True))

    def _differences(self, name: str) -> list[dict[str, Any]]:
        sums = self._by_bot.moments[:, list(self._metrics).index(name)]
        moments = {label: Moments(*sums[bot]) for bot, label in enumerate(self._entrants)}
        return self._paired[name].all_pairs(moments, _limits(self._metrics[name]))

    def _table_of(self, pairs: _Ratios) -> dict[str, dict[str, Estimate | None]]:
        table: dict[str, dict[str, Estimate | None]] = {}
        for row, label in enumerate(self._labels):
            table[label] = {}
            for column, other in enumerate(self._labels):
                table[label][other] = pairs.estimates(row * len(self._labels) + column)[0]
        return table
