"""The one kind of table behind the terminal, the page and the exports, and how its cells are written."""

import json
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hatsim.util.text import printable

MISSING = "\N{EN DASH}"
INFINITY = "\N{INFINITY}"
MAX_DIGITS = 8
_JOINERS_AND_SPACES = "\u200c\u200d\u00a0\u202f\u3000"


class Style(NamedTuple):
    """How one kind of number is written."""

    scale: int
    digits: int
    unit: str = ""
    flags: str = "z"
    """As in `format`. A change keeps its sign at zero, so that its interval shows whether it spans zero."""

    def number(self, value: float) -> str:
        return f"{value * self.scale:{self.flags}.{self.digits}f}"

    def telling_apart(self, low: float, high: float) -> "Style":
        """Returns this style, with more digits if rounding would make the interval look like a point."""
        for digits in range(self.digits, MAX_DIGITS + 1):
            style = self._replace(digits=digits)
            if style.number(low) != style.number(high):
                return style
        return self


SHARE = Style(scale=100, digits=1, unit="%")
MEAN = Style(scale=1, digits=2)
RATING = Style(scale=1, digits=0)
SHARE_CHANGE = Style(scale=100, digits=1, unit=" pp", flags="+")
MEAN_CHANGE = Style(scale=1, digits=3, flags="+")


def style_of(is_share: bool) -> Style:
    return SHARE if is_share else MEAN


class Symbols(NamedTuple):
    """What stands in an estimate beside its numbers."""

    missing: str
    infinity: str
    between_bounds: str
    no_interval: str


PRINT = Symbols(missing=MISSING, infinity=INFINITY, between_bounds=" to ", no_interval="")
TERMINAL = Symbols(missing="-", infinity="inf", between_bounds="..", no_interval="no interval")
"""These are narrow, and any encoding has them."""


class EstimateCell(NamedTuple):
    """A figure with its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    style: Style
    remark: str = ""
    """A terminal shows this below the interval. The page has room to give it a table of its own."""

    @classmethod
    def of(cls, estimate: Mapping[str, Any] | None, style: Style, remark: str = "") -> "EstimateCell":
        estimate = estimate or {}
        return cls(estimate.get("value"), estimate.get("low"), estimate.get("high"), style, remark)


class PValue(NamedTuple):
    value: float | None


Cell = str | float | EstimateCell | PValue
"""A column holds estimates throughout, or none."""


@dataclass(frozen=True)
class DataTable:
    """A table that knows nothing of where it will be shown."""

    name: str
    """Its file's name, without the ending."""
    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    is_folded: bool = False
    """Whether the page shows it only when it is asked for."""
    rows_in_view: int | None = None
    """If it is set, the page folds the rows after so many."""
    group_column: int | None = None
    """A column, such as that of the metrics, whose every value keeps rows when the page cuts the table."""
    bold_rows: Container[int] = ()
    """The numbers of the rows that the page stresses."""

    def rows_kept(self, limit: int) -> list[int]:
        """Returns the numbers of up to `limit` rows: the first ones, or as many of each group's first."""
        seen: Counter[Cell] = Counter()
        places = []
        for row in self.rows:
            group = "" if self.group_column is None else row[self.group_column]
            places.append(seen[group])
            seen[group] += 1
        by_place_in_group = sorted(range(len(self.rows)), key=lambda number: places[number])
        return sorted(by_place_in_group[:limit])

    @property
    def is_numeric(self) -> list[bool]:
        """For each column, whether it holds no text."""
        columns = range(len(self.headings))
        return [not any(isinstance(row[column], str) for row in self.rows) for column in columns]

    @property
    def label_columns(self) -> int:
        """How many columns come before the first estimate, and so say what a row is about."""
        first_row = self.rows[0] if self.rows else ()
        for column, cell in enumerate(first_row):
            if isinstance(cell, EstimateCell | PValue):
                return column
        return len(self.headings)


def setting(value: object) -> str | float:
    """Turns the value of an option or an axis into a cell."""
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        return value
    return json.dumps(value, ensure_ascii=False)


def one_line(text: str) -> str:
    """Escapes control characters, but keeps the joiners and spaces that some scripts are written with."""
    if text.isprintable():
        return text
    return "".join(char if char in _JOINERS_AND_SPACES else printable(char) for char in text)


class Shown(NamedTuple):
    """A cell as people read it."""

    value: str
    interval: str = ""


def shown(cell: Cell, symbols: Symbols = PRINT) -> Shown:
    if isinstance(cell, str):
        return Shown(one_line(cell))
    if not isinstance(cell, EstimateCell | PValue):
        return Shown(str(cell))
    if cell.value is None:
        return Shown(symbols.missing)
    if isinstance(cell, PValue):
        return Shown("<0.001" if cell.value < 0.001 else f"{cell.value:.3f}")
    return Shown(cell.style.number(cell.value) + cell.style.unit, _interval(cell, symbols))


def _interval(cell: EstimateCell, symbols: Symbols) -> str:
    if cell.low is None and cell.high is None:
        return symbols.no_interval
    style = cell.style
    if cell.low is not None and cell.high is not None:
        style = style.telling_apart(cell.low, cell.high)
    low = f"-{symbols.infinity}" if cell.low is None else style.number(cell.low)
    high = symbols.infinity if cell.high is None else style.number(cell.high)
    return low + symbols.between_bounds + high
