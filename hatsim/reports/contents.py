"""What a report holds and what a terminal shows, for any kind of results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hatsim.reports.table import TERMINAL, DataTable, Symbols

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LINES = 4
"""A terminal shows this many lines of a list, and leaves the rest to the report."""


class Picture(NamedTuple):
    """A plot, which is drawn only when it is needed."""

    name: str
    """Its file's name, without the ending."""
    description: str
    """What it shows, for readers who cannot see it."""
    draw: Callable[[], "Figure"]
    draw_narrow: Callable[[], "Figure"] | None = None
    """Draws the same in one column, for phones. It is called only if the picture is wide."""


class Replays(NamedTuple):
    """The replay pages that a report links to."""

    captions: Mapping[str, str]
    """The caption of each page, by its path from the report's folder."""
    note: str = ""
    """How the games were chosen."""


@dataclass(frozen=True)
class Contents:
    """What the page and the exports show. Tables and parts of the method that are empty are left out."""

    title: str
    counts: str
    """How much was played, such as "200 games on 50 deals"."""
    tables: Sequence[DataTable]
    pictures: Sequence[Picture]
    method: Mapping[str, Sequence[str]]
    """The lines under each heading of the page's last section."""
    lead: int = 1
    """How many of the tables come before the plots."""
    warnings: Sequence[str] = ()
    write_replays: Callable[[Path], Replays] | None = None
    """Writes replay pages into the report's folder, if the results have games to show."""
    config: str | None = None
    """The text of the study file, if there was one."""
    answer: Sequence[str] = ()
    """The sentences that open the page."""
    terms: Mapping[str, str] = field(default_factory=dict)
    """The definition of each term. A term is marked where it appears in headings and notes."""
    legends: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Under each heading, such as "Bots", what each name stands for. They come just before the plots."""

    @property
    def filled_tables(self) -> list[DataTable]:
        return [table for table in self.tables if table.rows]


class Reportable(Protocol):
    """Results of any kind."""

    def contents(self) -> Contents: ...


@dataclass(frozen=True)
class Standings:
    """What a terminal shows of a run. Making it draws nothing."""

    table: DataTable
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    subtitle: str = ""
    symbols: Symbols = TERMINAL


def first_few(lines: Sequence[str], rest: str = "And {:,} more, in the report.") -> list[str]:
    """Cuts a list short for a terminal. `rest` is the line that counts what was left out."""
    if len(lines) <= MAX_LINES:
        return list(lines)
    return [*lines[:MAX_LINES], rest.format(len(lines) - MAX_LINES)]


def short_list(heading: str, items: Sequence[str]) -> list[str]:
    """Returns a heading with its first few items indented below it, or no lines if there are no items."""
    if not items:
        return []
    return [heading, *(f"  {line}" for line in first_few(items, "and {:,} more in the report"))]
