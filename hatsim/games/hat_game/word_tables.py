"""Word lists as text and CSV: from lines to rows, and from a header to the columns of slips."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hatsim.util.english import counted
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.text import tidy

HEADER_ROWS = 5
"""A header is looked for among this many rows, as a title may stand above it."""
WORD_HEADINGS = re.compile(r"((the|my|our|hat|game|secret) )*(words?( ?list)?|slips|nouns|phrases|terms)")
# These could be slips too, so they count as headings only with other signs of a header row.
WEAK_HEADINGS = re.compile(
    r"(slip|phrase|term|name|item|card|answer|thing|text|title|concept|lemma|suggestion)s?|"
    r"(entr|celebrit)(y|ies)|((the|my|our|hat|game|secret) )*noun"
)
GLOSS_HEADINGS = re.compile(r"(description|definition|gloss|meaning|clue|hint|explanation)(s|es)?")
OTHER_HEADINGS = re.compile(
    r"id|index|no|nr|number|category|difficulty|level|notes?|topic|author|count|player|timestamp"
)
_NUMBERED_HEADINGS = re.compile(r"(word|slip) ?#?\d+")
_INDEX = re.compile(r"\d+([.)]|\.0)?")
_BULLET = re.compile(r"(\d+[.)]|[-*\u2022]) +(?=\S)")
_SEPARATORS = "\t;,|"


class Row(NamedTuple):
    place: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    rows: list[Row]
    columns: list[int]
    """Those that hold slips."""
    headings: list[str]
    doubts: list[str]
    """What was decided on a guess."""


def heading_of(cell: str) -> str:
    return tidy(cell[:100].replace("_", " ")).strip("#: ")


def column_of(headings: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((column for column, heading in enumerate(headings) if pattern.fullmatch(heading)), None)


def read_table(path: Path, text: str, wanted: str | None, glosses: bool) -> Table:
    """`wanted` names the columns of slips: headings or numbers from 1, with commas between, or `*`."""
    text = re.sub(r"(?m)^#+ .*", "", text)  # comments; their lines stay, so that line numbers hold
    is_sheet = glosses or path.suffix.lower() in (".csv", ".tsv")
    declared = re.match(r'(?im)\n*"?sep=([^"\n])"?[ ,;\t]*$', text)
    if declared:
        separator = declared[1]
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        # Exported CSV has no space after a separating comma.
        separator = _separator(text, commas=glosses or (is_sheet and bool(re.search(r",(?! )", text))))
    rows = [row for row in _rows(path, text, separator) if any(row.cells)]
    if wanted is not None:
        return _without_bullets(_named_columns(path, rows, wanted))
    table = _under_header(rows)
    if table:
        return _without_bullets(table)
    if len(rows) == 1 and not glosses:
        return _without_bullets(Table([Row(rows[0].place, [cell]) for cell in rows[0].cells], [0], [], []))
    if separator == "," and not (is_sheet or declared):
        _refuse_several_to_a_line(rows)
    has_title = re.match(r"\s*\S+ +\S.*\n\s*\n.+\n.*\S", text)  # several words, set off from a block of lines
    return _without_bullets(_without_header(rows, bool(has_title)))


def _separator(text: str, commas: bool) -> str:
    """Returns the cell separator. A plain list gets a tab, which leaves its lines whole."""
    unquoted = re.sub(r'(?m)(^|(?<=[\t;,|])) ?"[^"]*(""[^"]*)*"', "x", text[:50_000])
    lines = [line for line in unquoted.split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    for mark in _SEPARATORS:
        heads = any(WORD_HEADINGS.fullmatch(heading_of(cell)) for cell in "".join(lines[:1]).split(mark)[:50])
        if heads and mark in lines[0]:
            return mark
    best = max(counts, key=counts.__getitem__)
    # In a plain list, an occasional comma belongs to its slip: "Monsters, Inc."
    if counts[best] > len(lines) / 2:
        return best
    return "," if commas else "\t"


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    # The quotes of '"Weird Al" Yankovic' are the slip's own.
    own_quotes = f'(?m)^"[^"\\n]+" +\\w[^"\\n{re.escape(separator)}]*'
    text = re.sub(own_quotes, lambda cell: '"' + cell[0].replace('"', '""') + '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
    lines = text.split("\n")
    line = 1
    try:
        for cells in reader:
            past_its_line = any("\n" in cell for cell in cells)
            if past_its_line and "".join(lines[line - 1 : reader.line_num]).count('"') % 2:
                raise InputError(f"{path}, line {line}: a quotation mark is never closed; remove it")
            yield Row(f"{path}, line {line}", [cell.strip(" \t\n\xa0") for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a cell is far too long; look for a quotation mark that is never closed"
        ) from None


def _named_columns(path: Path, rows: list[Row], wanted: str) -> Table:
    names = [heading_of(name) for name in wanted.split(",")]
    for at, row in enumerate(rows[:HEADER_ROWS]):
        headings = list(map(heading_of, row.cells))
        for choice in ([heading_of(wanted)], names):  # a heading may hold a comma
            if not any(name.isdecimal() for name in choice) and set(choice) <= set(headings):
                columns = [column for column, heading in enumerate(headings) if heading in choice]
                return _below(rows, at, columns, [])
    width = max((len(row.cells) for row in rows), default=0)
    numbers = [str(number) for number in range(1, width + 1)]
    if wanted != "*" and not set(names) <= set(numbers):
        choices = [cell[:40] for row in rows[:1] for cell in row.cells[:20] if cell and cell.isprintable()]
        raise InputError(f"{path}: {unknown('column', wanted, choices)} Or give a number from 1 to {width}.")
    columns = list(range(width)) if wanted == "*" else [int(name) - 1 for name in names]
    table = _under_header(rows)
    if table:
        return table._replace(columns=columns, doubts=[])
    return Table(rows, columns, [], [])


def _under_header(rows: list[Row]) -> Table | None:
    for at, row in enumerate(rows[:HEADER_ROWS]):
        # What stands above a header is a title only if it leaves some of the header's columns empty.
        is_first = all(sum(map(bool, above.cells)) < sum(map(bool, row.cells)) for above in rows[:at])
        columns = _headed_columns(row, rows[at + 1 :]) if is_first else []
        if columns:
            doubts = [f"left out {quoted(_line(rows[0]))} above the header"] if at else []
            if not WORD_HEADINGS.fullmatch(heading_of(row.cell(columns[0]))):
                doubts.append(
                    f"took {quoted(_line(row))} for a header, and the slips from under "
                    + ", ".join(quoted(row.cell(column)) for column in columns[:10])
                )
            return _below(rows, at, columns, doubts)
    return None


def _headed_columns(row: Row, below: list[Row]) -> list[int]:
    """Returns the columns of slips, if the row is a header."""
    headings = list(map(heading_of, row.cells))
    is_labelled = any(GLOSS_HEADINGS.fullmatch(h) or OTHER_HEADINGS.fullmatch(h) for h in headings)
    one_line_list = not below and any(headings[1:])
    described = any(len(heading.split()) > 3 for heading in headings)  # "word,a unit of language"
    series = [column for column, heading in enumerate(headings) if _NUMBERED_HEADINGS.fullmatch(heading)]
    if (one_line_list or described) and not is_labelled and not (series and below):
        return []
    column = column_of(headings, WORD_HEADINGS)
    if column is not None:
        return [column] if below or len(headings) < 6 else []
    weak = column_of(headings, WEAK_HEADINGS)
    if len(series) > 1:
        return series
    numbered = len(below) > 1 and all(_INDEX.fullmatch(other.cell(0)) for other in below)
    if numbered and len(headings) > 1 and not _INDEX.fullmatch(row.cell(0)) and not row.cell(1).isdigit():
        return [_first_text_column(below) if weak is None else weak]
    # "Noun" heads a first column; further right it is the first slip's part of speech.
    if weak is not None and (is_labelled or row.cells[weak].endswith(":") or headings[0].endswith("noun")):
        return [weak]
    return []


def _below(rows: list[Row], at: int, columns: list[int], doubts: list[str]) -> Table:
    body = [row for row in rows[at + 1 :] if row.cells != rows[at].cells]  # joined files repeat the header
    if body and _is_total(body[-1]):
        doubts = [*doubts, f"left out the last row, {quoted(_line(body.pop()))}"]
    return Table(body, columns, list(map(heading_of, rows[at].cells)), doubts)


def _is_total(row: Row) -> bool:
    label, *rest = filter(None, row.cells)
    return heading_of(label) == "total" and bool(rest) and all(map(_INDEX.fullmatch, rest))


def _without_header(rows: list[Row], has_title: bool) -> Table:
    column = _first_text_column(rows)
    if len(rows) > 1 and column > 0 and rows[0].cells == ["", "0"]:  # a data frame with no column names
        return Table(rows[1:], [column], ["", ""], [])
    doubts = []
    unread = next((cell for row in rows for cell in row.cells[column + 1 :] if cell), None)
    if unread:
        doubts.append(f"found no header, read column {column + 1} and left out cells like {quoted(unread)}")
    first = rows[0].cell(column) if rows else ""
    if has_title or first.endswith(":") or WEAK_HEADINGS.fullmatch(heading_of(first)):
        doubts.append(f"kept {quoted(first)} as a slip, though it may be a heading")
    return Table(rows, [column], [], doubts)


def _without_bullets(table: Table) -> Table:
    """Where most slips have a bullet, the lines without one are titles."""
    if len(table.columns) != 1:
        return table
    column = table.columns[0]
    listed = [row for row in table.rows if _BULLET.match(row.cell(column))]
    titles = [row for row in table.rows if row.cell(column) and not _BULLET.match(row.cell(column))]
    if len(listed) <= len(titles):
        return table
    for row in listed:
        row.cells[column] = _BULLET.sub("", row.cells[column], count=1)
    doubts = [doubt for doubt in table.doubts if not doubt.startswith("kept")]
    if titles:
        lines = counted(len(titles), "line")
        doubts.append(f"left out {lines} with no bullet, like {quoted(_line(titles[0]))}")
    return table._replace(rows=listed, doubts=doubts)


def _line(row: Row) -> str:
    return ", ".join(filter(None, row.cells))


def _first_text_column(rows: list[Row]) -> int:
    """Returns the first column that is neither empty nor an index."""
    columns = (at for row in rows for at, cell in enumerate(row.cells) if cell and not _INDEX.fullmatch(cell))
    return min(columns, default=0)


def _refuse_several_to_a_line(rows: list[Row]) -> None:
    """In a text file with no header, what follows a comma may be another slip or a description."""
    for row in rows:
        if sum(bool(cell) and not _INDEX.fullmatch(cell) for cell in row.cells) > 1:
            raise InputError(
                f"{row.place}: cannot tell whether commas part slips or columns; write one slip on each "
                "line, or add to the file's name '#1' for the first column or '#*' for all"
            )
