"""How a game declares its statistics and plots. The tournament computes and draws them."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hatsim.compiled.jit import Array

SEATS = ("seats",)
"""The denominator that counts each seat played once."""
NOT_NEGATIVE = (0, math.inf)


@dataclass(frozen=True)
class Ratio:
    """A metric that is the sum of some columns over the sum of others."""

    numerator: tuple[str, ...]
    denominator: tuple[str, ...] = SEATS
    is_share: bool = True
    """Whether it lies between 0 and 1; otherwise it is a mean."""
    needs: tuple[str, ...] = ()
    """Columns of which one must count something, or else the metric is unknown and so null."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    """The least and the most that a mean can be in one game. Its interval stays within them."""
    left_out: tuple[str, ...] = ()
    """Columns whose sum is taken off the denominator."""


@dataclass(frozen=True)
class Pairing:
    """A rate per pair of bots. Each part is (offset, ratio), about the seat `offset` places to the left."""

    row_role: str
    column_role: str
    parts: tuple[tuple[int, Ratio], ...]


@dataclass(frozen=True)
class Bars:
    """A plot with a group of bars per bot. `series` maps each bar's label to a metric's name."""

    title: str
    axis: str
    series: Mapping[str, str]
    note: str = ""
    """What a reader must know to read it rightly. It is written under the plot."""
    absent: str = ""
    """If given, bots with nothing to show get no row. They are named under the plot, after these words."""


Figures = Mapping[str, Mapping[str, Any] | None]
"""One bot's estimates, by their metrics' names."""


@dataclass(frozen=True, kw_only=True)
class Breakdown(Bars):
    """Bars of a share, which is the first of `series`, and of those of its parts that a bot has."""

    frequencies: Callable[[Figures], Mapping[str, str]]
    """For one bot, how common the cases behind each bar are, in words, by metric. No other bar is drawn."""


@dataclass(frozen=True)
class Matrix:
    title: str
    pairing: str
    note: str = ""


@dataclass(frozen=True)
class Lines:
    """A plot with a line per bot, if any has a value. `points` maps each label of the x axis to a share."""

    title: str
    x_axis: str
    y_axis: str
    points: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """A report's table with a row for each bot that has a value. `columns` maps headings to metrics."""

    title: str
    note: str
    columns: Mapping[str, str]


def _column_per_field(seats: Array) -> dict[str, Array]:
    return {name: seats[name] for name in seats.dtype.names or ()}


@dataclass(frozen=True)
class Statistics:
    columns: Callable[[Array], Mapping[str, Array]] = _column_per_field
    """The integer columns of the rows, from the `seats` field of the game's COUNTERS."""
    metrics: Mapping[str, Ratio] = field(default_factory=dict)
    pairings: Mapping[str, Pairing] = field(default_factory=dict)
    plots: Mapping[str, Bars | Matrix | Lines] = field(default_factory=dict)
    headline: Mapping[str, str] = field(default_factory=lambda: {"Score": "mean_score"})
    """The metrics that the standings show, by their headings."""
    lower_is_better: bool = False
    """Whether a low score is good. Used to rank the sides that did not win."""
    adds_team_scores: bool = False
    """Whether a team's points are the sum of its seats' scores. Otherwise each seat's score is its team's."""
    why_capped: str = "nobody reached the end in time. Raise the game's limit on its length"
    """For the warning that most games were capped."""
    fewer_ties: str = "try longer games"
    """For the warning that most games were ties."""
    claims: Callable[[dict[str, Any]], Iterable[dict[str, Any]]] | None = None
    """A row for each claim in a record, if the game has claims."""
    score_limits: tuple[float, float] = (-math.inf, math.inf)
    """The `limits` of a seat's score."""
    most_moves: float = math.inf
    """The most that a game can take."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What each metric measures, by its name, in a sentence for reports. `mean_score` can have one too."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    rare_columns: tuple[str, ...] = ()
    """Columns that most runs leave at zero, and so do not store. A missing one counts as zero.

    COUNTERS holds them in `rare`, as [seats, columns], and sets `has_rare` once one of them counts something.
    """
    rare_headline: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By a metric of the headline, those to show beside it, by their headings, if a rare one has a value."""

    @property
    def rare_metrics(self) -> list[str]:
        """The metrics that have a value only in a run with the rare columns."""
        rare = set(self.rare_columns)
        return [name for name, ratio in self.metrics.items() if rare.issuperset(ratio.denominator)]

    @property
    def full_headline(self) -> dict[str, str]:
        """The headline with its rare metrics."""
        headline = {}
        for heading, name in self.headline.items():
            headline[heading] = name
            headline |= self.rare_headline.get(name, {})
        return headline
