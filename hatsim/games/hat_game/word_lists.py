"""Reading users' own word lists."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hatsim.util.errors import InputError, quoted
from hatsim.util.text import read_text, tidy

MAX_WORDS = 5000
MAX_SLIP_LENGTH = 100
MAX_GLOSS_LENGTH = 1000
MAX_FILE_BYTES = 2**20

_SEPARATORS = "\t;,|"
_WORD_HEADINGS = re.compile(r"((the|my|our|hat|game|secret) )*(words?( ?list)?|slips|nouns?|phrases|terms)")
# These could be slips too, so they count as headings only with other signs of a header row.
_WEAK_HEADINGS = re.compile(
    r"(slip|phrase|term|name|item|card|answer|thing|text|title|concept|lemma)s?|(entr|celebrit)(y|ies)"
)
_GLOSS_HEADINGS = re.compile(r"(description|definition|gloss|meaning|clue|hint|explanation)(s|es)?")
_OTHER_HEADINGS = re.compile(r"id|index|no|nr|number|category|difficulty|level|notes?|topic|author|count")
_INDEX = re.compile(r"\d+([.)]|\.0)?")
_BULLET = re.compile(r"(\d+[.)]|[-*\u2022]) +(?=\S)")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Table(NamedTuple):
    rows: list[_Row]
    word_column: int
    headings: list[str]


def read_words(path: Path) -> tuple[str, ...]:
    """The slips in a text or CSV file, in order and without repeats."""
    table = _read_table(path, glosses=False)
    if len(table.rows) == 1 and not table.headings:
        line, cells = table.rows[0]
        entries = [(line, cell) for cell in cells]
    else:
        entries = [(row.line, row.cell(table.word_column)) for row in table.rows]
    if all(_BULLET.match(entry) for _, entry in entries):
        entries = [(line, _BULLET.sub("", entry, count=1)) for line, entry in entries]
    words = _distinct((f"{path}, line {line}", entry) for line, entry in entries)
    if not words:
        raise InputError(f"{path} holds no words; write one slip on each line")
    return words


def clean_words(entries: Iterable[object]) -> tuple[str, ...]:
    """Slips as they were first spelled, in order, without blanks or repeats."""
    if isinstance(entries, str | bytes):
        raise InputError(f"the words must be a list of slips, not the single text {quoted(entries)}")
    return _distinct(_numbered(entries))


def read_glosses(path: Path) -> dict[str, str]:
    """Descriptions by tidied word, from a CSV of the two. A word's first description counts."""
    rows, word_column, headings = _read_table(path, glosses=True)
    _distinct((f"{path}, line {row.line}", row.cell(word_column)) for row in rows)
    column = _column(headings, _GLOSS_HEADINGS)
    if column is None:
        column = word_column + 1
        while column < len(headings) and _OTHER_HEADINGS.fullmatch(headings[column]):
            column += 1
    glosses: dict[str, str] = {}
    for row in rows:
        # In the last column, a description typed without quotes has been cut at its commas.
        cells = row.cells[column:] if column + 1 >= len(headings) else [row.cell(column)]
        description = _plain(f"{path}, line {row.line}", ", ".join(filter(None, cells)), MAX_GLOSS_LENGTH)
        if description and (word := tidy(row.cell(word_column))):
            glosses.setdefault(word, description)
    if not glosses:
        raise InputError(
            f"{path} holds no descriptions; write a word, a comma and its description on each line"
        )
    return glosses


def _numbered(entries: Iterable[object]) -> Iterator[tuple[str, object]]:
    for number, entry in enumerate(entries, 1):
        if number > MAX_FILE_BYTES:  # an endless iterator of repeats would never reach MAX_WORDS
            raise InputError(f"the word list has more than {MAX_FILE_BYTES} entries; shorten it")
        yield f"entry {number} of the word list", entry


def _distinct(entries: Iterable[tuple[str, object]]) -> tuple[str, ...]:
    slips: dict[str, str] = {}
    seen: set[str] = set()
    for place, entry in entries:
        if not isinstance(entry, str):
            raise InputError(f"{place}: {quoted(entry)} is not text")
        if entry in seen:
            continue
        seen.add(entry)
        slip = _plain(place, entry, MAX_SLIP_LENGTH)
        # Bare punctuation, such as a ruled line, could be neither described nor guessed.
        if any(char.isalnum() or unicodedata.category(char) == "So" for char in slip):
            slips.setdefault(tidy(slip), slip)
        if len(slips) > MAX_WORDS:
            raise InputError(f"{place}: more than the limit of {MAX_WORDS} different words; shorten the list")
    return tuple(slips.values())


def _plain(place: str, text: str, limit: int) -> str:
    if control := re.search("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", text):
        raise InputError(f"{place}: {quoted(text)} holds the control character {control[0]!a}; remove it")
    # Invisible marks that come with text pasted from the web; those for direction can reorder a whole line.
    text = re.sub("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]", "", text)
    # Truncate first: NFC is slow on long runs of accents, and merges at most four characters into one.
    text = unicodedata.normalize("NFC", " ".join(text.split())[: 4 * limit + 1])
    if len(text) > limit:
        raise InputError(f"{place}: {quoted(text)} is longer than the limit of {limit} characters")
    return text


def _read_table(path: Path, glosses: bool) -> _Table:
    text = re.sub("[\x85\u2028\u2029]", "\n", read_text(path, MAX_FILE_BYTES))
    text = re.sub(r"(?m)^# .*", "", text)  # comments; their lines stay, so that line numbers hold
    spreadsheet = path.suffix.lower() in (".csv", ".tsv")
    if declared := re.match(r'(?im)\n*"?sep=([^"\n])"?[ ,;\t]*$', text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        # Exported CSV has no space after a separating comma.
        separator = _separator(text, commas=glosses or (spreadsheet and bool(re.search(r",(?! )", text))))
    rows = [row for row in _rows(path, text, separator) if any(row.cells)]
    for at, row in enumerate(rows[:5]):  # a title may stand above the header
        if (column := _heading_column(row, rows[at + 1 :])) is not None and _are_titles(rows[:at], row):
            headings = list(map(_heading, row.cells))
            body = [other for other in rows[at + 1 :] if other.cells != row.cells]  # joined files repeat it
            return _Table(body[:-1] if body and _is_total(body[-1]) else body, column, headings)
    if not (spreadsheet or glosses or declared) and separator == ",":
        _refuse_several_to_a_line(path, rows)
    column = _first_word_column(rows)
    # A data frame with no column names is saved under the heading ",0".
    unnamed = len(rows) > 1 and column > 0 and rows[0].cells == ["", "0"]
    return _Table(rows[1:], column, ["", ""]) if unnamed else _Table(rows, column, [])


def _separator(text: str, commas: bool) -> str:
    """The cell separator. A plain list gets a tab, which leaves its lines whole."""
    unquoted = re.sub(r'(?m)(^|(?<=[\t;,|])) ?"[^"]*(""[^"]*)*"', "x", text[:50_000])
    lines = [line for line in unquoted.split("\n") if line.strip()]
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    for mark in _SEPARATORS:
        heads = any(_WORD_HEADINGS.fullmatch(_heading(cell)) for cell in "".join(lines[:1]).split(mark)[:50])
        if heads and mark in lines[0]:
            return mark
    best = max(counts, key=counts.__getitem__)
    # In a plain list, an occasional comma belongs to its slip: "Monsters, Inc."
    if counts[best] > len(lines) / 2:
        return best
    return "," if commas else "\t"


def _rows(path: Path, text: str, separator: str) -> Iterator[_Row]:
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
            yield _Row(line, [cell.strip(" \t\n\xa0") for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a cell is far too long; look for a quotation mark that is never closed"
        ) from None


def _heading(cell: str) -> str:
    return tidy(cell[:MAX_SLIP_LENGTH].replace("_", " ")).strip("#: ")


def _column(headings: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((column for column, heading in enumerate(headings) if pattern.fullmatch(heading)), None)


def _heading_column(row: _Row, below: list[_Row]) -> int | None:
    """The column of words, if the row is a header."""
    headings = list(map(_heading, row.cells))
    labelled = [bool(_GLOSS_HEADINGS.fullmatch(h) or _OTHER_HEADINGS.fullmatch(h)) for h in headings]
    one_line_list = not below and any(headings[1:])
    described = any(len(heading.split()) > 3 for heading in headings)  # "word,a unit of language"
    if (one_line_list or described) and not any(labelled):
        return None
    if (column := _column(headings, _WORD_HEADINGS)) is not None:
        return column if below or len(headings) < 6 else None
    numbered = len(below) > 1 and all(_INDEX.fullmatch(other.cell(0)) for other in below)
    weak = _column(headings, _WEAK_HEADINGS)
    if numbered and len(headings) > 1 and not _INDEX.fullmatch(row.cell(0)) and not row.cell(1).isdigit():
        return _first_word_column(below) if weak is None else weak
    if weak is not None and (any(labelled) or row.cells[weak].endswith(":")):
        return weak
    return None


def _are_titles(above: list[_Row], header: _Row) -> bool:
    """Whether the rows above a header can be told from slips: they leave some of its columns empty."""
    return all(sum(map(bool, row.cells)) < sum(map(bool, header.cells)) for row in above)


def _is_total(row: _Row) -> bool:
    label, *rest = filter(None, row.cells)
    return _heading(label) == "total" and bool(rest) and all(map(_INDEX.fullmatch, rest))


def _first_word_column(rows: list[_Row]) -> int:
    """The first column that is neither empty nor an index."""
    columns = (at for row in rows for at, cell in enumerate(row.cells) if cell and not _INDEX.fullmatch(cell))
    return min(columns, default=0)


def _refuse_several_to_a_line(path: Path, rows: list[_Row]) -> None:
    """In a text file with no header, what follows a comma may be another slip or a description."""
    for row in rows if len(rows) > 1 else ():
        if sum(bool(cell) and not _INDEX.fullmatch(cell) for cell in row.cells) > 1:
            raise InputError(
                f"{path}, line {row.line}: cannot tell whether commas part slips or columns; "
                "write one slip on each line, or head the first column 'word'"
            )
