"""Putting the page together."""

import base64
import re
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined, Template
from jinja2.utils import htmlsafe_json_dumps

from hatsim.core.records import parse_record
from hatsim.util.english import counted
from hatsim.util.errors import InputError, quoted
from hatsim.util.files import atomically
from hatsim.viewer.frames import Replay, replay_of
from hatsim.viewer.packing import pack

MAX_GAMES = 50
MAX_MOVES = 10_000
"""The limit for all of a page's games together."""

STYLES = ("table.css", "viewer.css")
SCRIPTS = ("drawing.js", "layout.js", "replays.js", "timeline.js", "viewer.js")

_RELATIVE = re.compile(r"[^\x00-\x20:/\\][^:/]*(?:/|\Z)")
"""An address that starts with neither a scheme nor a slash."""

Records = Mapping[str, Any] | Sequence[Mapping[str, Any]]


class _Page(NamedTuple):
    html: str
    left_out: str


def write_page(
    records: Records, path: str | PathLike[str], max_moves: int = MAX_MOVES, *, report: str | None = None
) -> str:
    """Writes the page for one record or several. Returns what it had to leave out, in words, if anything.

    `report` is the address, relative to the page, of a report to link back to.
    """
    page = _render(records, max_moves, report)
    with atomically(Path(path)) as file:
        file.write(page.html.encode())
    return page.left_out


def page_of(records: Records, max_moves: int = MAX_MOVES, *, report: str | None = None) -> str:
    """Returns the page for one record or several. `report` is as in `write_page`."""
    return _render(records, max_moves, report).html


def _render(records: Records, max_moves: int, report: str | None) -> _Page:
    if report is not None and not (isinstance(report, str) and _RELATIVE.match(report)):
        raise InputError(f"report is a relative address such as ../report.html, not {quoted(report)}")
    all_records = [records] if isinstance(records, Mapping) else records
    if not all_records:
        raise InputError("a replay page needs at least one record")
    replays: list[Replay] = []
    moves = 0
    for record in map(parse_record, all_records[:MAX_GAMES]):
        if replays and moves + len(record.moves) > max_moves:
            break
        moves += len(record.moves)
        replays.append(replay_of(record, max_moves))
    left_out = _left_out(len(replays), len(all_records), moves, max_moves)
    style = "".join(map(_source, STYLES))
    script = "".join(map(_source, SCRIPTS))
    html = _template().render(
        title=replays[0].title,
        left_out=left_out,
        report=report,
        data=htmlsafe_json_dumps(pack(tuple(replays)), separators=(",", ":")),
        style=style,
        script=script,
        policy=f"default-src 'none'; img-src data:; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    return _Page(html, left_out)


def _left_out(records_shown: int, records: int, moves: int, max_moves: int) -> str:
    held = []
    if records_shown < records:
        held.append(f"the first {records_shown:,} of {records:,} records")
    if moves > max_moves:
        held.append(f"the game's first {counted(max_moves, 'move')}")
    if not held:
        return ""
    limits = f"{MAX_GAMES} records and {counted(max_moves, 'move')}"
    return f"The page holds only {', and '.join(held)}: its limit is {limits}."


@cache
def _source(name: str) -> str:
    return files("hatsim.viewer").joinpath(name).read_text("utf-8")


@cache
def _template() -> Template:
    return Environment(autoescape=True, undefined=StrictUndefined).from_string(_source("viewer.html"))


def _hash(source: str) -> str:
    """Returns the hash by which the page's security policy allows this style or script, and no other."""
    digest = sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
