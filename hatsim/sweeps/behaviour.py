"""The figures of how a policy plays: from the counts of a game's facts to values, intervals and words."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.core.registry import find_game
from hatsim.engine.behaviour import Behaviour, Information, Rate
from hatsim.reports import table
from hatsim.statistics.information import BITS, information, information_by_group
from hatsim.statistics.intervals import SHARE, Estimate, Limits, Moments, estimate, moments_of, share_by_group

ANY_NUMBER = (-math.inf, math.inf)
SOURCES = {"in_training": "In training", "self_play": "Among itself"}
"""The two kinds of games in which behaviour is counted, by their keys in an evaluation and in a cell."""


class Unit(NamedTuple):
    """What a figure is measured in. Figures of one unit share a plot."""

    name: str
    limits: Limits
    style: table.Style

    @property
    def is_share(self) -> bool:
        return self.style == table.SHARE

    @property
    def is_plotted(self) -> bool:
        """Plots show how a policy plays, and leave its outcomes to the tables."""
        return self in (SHARES, INFORMATION)


SHARES = Unit("Shares", SHARE, table.SHARE)
INFORMATION = Unit("Bits", BITS, table.Style(scale=1, digits=3, unit=" bits"))
POINTS = Unit("Points", ANY_NUMBER, table.MEAN)
DECISIONS = Unit("Decisions", (0, math.inf), table.Style(scale=1, digits=1))


class BehaviourFigure(NamedTuple):
    heading: str
    meaning: str
    unit: Unit


_CAPPED = BehaviourFigure("Capped", "Of the games that ended, the share that the cap cut off.", SHARES)
_OUTCOMES = {
    "mean_points": BehaviourFigure("Points", "A seat's points in a game. Higher is better.", POINTS),
    "mean_margin": BehaviourFigure("Margin", "A seat's points less the mean of the other sides'.", POINTS),
    "game_length": BehaviourFigure("Game length", "The decisions of all seats in a game.", DECISIONS),
}
OUTCOMES = ("capped", *_OUTCOMES)
"""The figures that say how games ended, and not how a policy plays."""


def behaviour_figures(game: str) -> dict[str, BehaviourFigure]:
    """Describes, by name, all the figures of behaviour that a game can have."""
    figures = {"capped": _CAPPED}
    behaviour = find_game(game).training.behaviour
    if behaviour is not None:
        for name, figure in behaviour.figures.items():
            unit = SHARES if isinstance(figure, Rate) else INFORMATION
            figures[name] = BehaviourFigure(figure.heading, figure.meaning, unit)
    return figures | _OUTCOMES


class MoveCounts:
    """Counts moves by their facts, in groups such as tables. A game that declares no facts has no figures."""

    def __init__(self, behaviour: Behaviour | None, groups: int) -> None:
        self._behaviour = behaviour
        self._figures = behaviour.figures if behaviour else {}
        self._all_facts = np.arange(2**behaviour.fact_count if behaviour else 0)
        self._counts = np.zeros((groups, len(self._all_facts)), np.int64)

    def facts_of(self, env: Any, actions: Array) -> Array:
        """Gives the facts of the actions that a `SelfPlay` or an `AgainstBots` is about to play."""
        if self._behaviour is None:
            return np.zeros(len(actions), np.int64)
        return self._behaviour.facts_of(env.true_states(), env.true_moves(actions))

    def add(self, facts: Array, groups: Array | int = 0) -> None:
        if self._behaviour is not None:
            np.add.at(self._counts.reshape(-1), groups * len(self._all_facts) + facts, 1)

    def values(self) -> dict[str, float | None]:
        """Gives each figure over all groups together, or None if no move bears on it."""
        values: dict[str, float | None] = {}
        for name, figure in self._figures.items():
            if isinstance(figure, Rate):
                trials = self._with_facts(figure.among).sum()
                successes = self._with_facts(figure.among | figure.fact).sum()
                values[name] = float(successes / trials) if trials else None
            else:
                values[name] = information(self._two_by_two(figure).sum(axis=0))
        return values

    def estimates(self) -> dict[str, Estimate | None]:
        """Gives each figure with its 95% interval. A group is one observation."""
        estimates = {}
        for name, figure in self._figures.items():
            if isinstance(figure, Rate):
                successes = self._with_facts(figure.among | figure.fact)
                estimates[name] = share_by_group(successes, self._with_facts(figure.among))
            else:
                estimates[name] = information_by_group(self._two_by_two(figure))
        return estimates

    def _with_facts(self, wanted: int, without: int = 0) -> Array:
        """Counts, for each group, the moves that have all the `wanted` facts and none of the others."""
        is_match = (self._all_facts & (wanted | without)) == wanted
        return np.asarray(self._counts[:, is_match].sum(axis=1))

    def _two_by_two(self, figure: Information) -> Array:
        first, second = figure.facts
        neither = self._with_facts(figure.among, without=first | second)
        only_second = self._with_facts(figure.among | second, without=first)
        only_first = self._with_facts(figure.among | first, without=second)
        both = self._with_facts(figure.among | first | second)
        return np.stack([neither, only_second, only_first, both], axis=1).reshape(-1, 2, 2)


def mean_by_group(totals: Array, trials: Array, limits: Limits = ANY_NUMBER) -> Estimate | None:
    """Estimates a mean from independent groups of trials, given as two arrays of whole numbers."""
    fields = moments_of(totals.astype(np.int64), trials.astype(np.int64))
    return estimate(Moments(*fields), limits)


def values_of(estimates: Mapping[str, Estimate | None]) -> dict[str, float | None]:
    return {name: figure["value"] if figure else None for name, figure in estimates.items()}


def behaviour_in(evaluation: Mapping[str, Any], source: str) -> dict[str, Estimate | None]:
    """Gives an evaluation's figures `in_training` or in `self_play`, or none if it did not count them."""
    figures = evaluation.get(source, {}).get("figures", {})
    if source == "self_play":
        return dict(figures)
    # These count all the games that the training played, and so have no sampling error.
    estimates: dict[str, Estimate | None] = {}
    for name, value in figures.items():
        estimates[name] = None if value is None else {"value": value, "low": value, "high": value}
    return estimates


def behaviour_in_words(game: str, values: Mapping[str, float | None]) -> str:
    """Leaves out the figures that have no data."""
    parts = []
    for name, figure in behaviour_figures(game).items():
        value = values.get(name)
        if value is not None:
            style = figure.unit.style
            parts.append(f"{figure.heading.lower()} {style.number(value)}{style.unit}")
    return ", ".join(parts)
