"""How a game declares its statistics and plots. The tournament computes and draws them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hatsim.compiled.jit import Array

SEATS = ("seats",)
"""The denominator that counts each seat played once."""


@dataclass(frozen=True)
class Ratio:
    """A figure that is the sum of some columns over the sum of others."""

    numerator: tuple[str, ...]
    denominator: tuple[str, ...] = SEATS
    is_share: bool = True
    """Whether it lies between 0 and 1; otherwise it is a mean."""


@dataclass(frozen=True)
class Pairing:
    """A share by pair of bots. Each part counts what a seat did with the seat `offset` to its left."""

    row_role: str
    column_role: str
    parts: tuple[tuple[int, Ratio], ...]


@dataclass(frozen=True)
class Bars:
    """A plot with a group of bars per bot. `series` maps each bar's label to a figure's name."""

    title: str
    axis: str
    series: Mapping[str, str]


@dataclass(frozen=True)
class Matrix:
    title: str
    pairing: str


@dataclass(frozen=True)
class Statistics:
    columns: Callable[[Array], Mapping[str, Array]]
    """The integer columns of the rows, from the ledgers' `seats` records."""
    figures: Mapping[str, Ratio]
    pairings: Mapping[str, Pairing]
    plots: Mapping[str, Bars | Matrix]
    headline: Mapping[str, str]
    """The figures that the standings show, by their headings."""
    lower_is_better: bool = False
    """Of the scores, for ranking the sides that did not win."""
    claims: Callable[[dict[str, Any]], Iterable[dict[str, Any]]] | None = None
    """A row for each claim in a record, if the game has claims."""
