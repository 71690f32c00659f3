"""The report as one HTML page that needs no other file."""

from collections.abc import Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from hatsim.reports.contents import Replays, Reportable
from hatsim.reports.exports import create_folder, write_text
from hatsim.reports.table import one_line, shown
from hatsim.reports.terms import Glossary

if TYPE_CHECKING:
    from jinja2 import Template

REPORT = "report.html"
MAX_ROWS = 1000
MAX_WARNINGS = 20


def write_report(
    results: Reportable, folder: str | PathLike[str], redraw: bool = True, *, replays: bool = False
) -> Path:
    """Writes the page and its plots as PNG, and returns the page's path.

    Without `redraw`, plots that the folder already holds are kept. With `replays`, a few of a tournament's
    games are played again, and get pages that the report links to.
    """
    from hatsim.reports.images import write_image

    folder = create_folder(folder)
    contents = results.contents()
    games = contents.write_replays(folder) if replays and contents.write_replays else Replays({})
    page = _template().render(
        title=one_line(contents.title),
        counts=contents.counts,
        answer=[one_line(sentence) for sentence in contents.answer],
        glossary=Glossary(contents.terms),
        warnings=_warnings(contents.warnings),
        lead=contents.lead,
        legends={heading: legend for heading, legend in contents.legends.items() if legend},
        tables=contents.filled_tables,
        images=[write_image(picture, folder, redraw) for picture in contents.pictures],
        games={address: one_line(caption) for address, caption in games.captions.items()},
        games_note=games.note,
        method=_method(contents.method),
        config=contents.config,
    )
    write_text(folder / REPORT, page)
    return folder / REPORT


def _warnings(warnings: Sequence[str]) -> list[str]:
    lines = [one_line(warning) for warning in warnings[:MAX_WARNINGS]]
    if len(warnings) > MAX_WARNINGS:
        lines.append(f"And {len(warnings) - MAX_WARNINGS:,} more, in the summary.json files.")
    return lines


def _method(method: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    filled = {}
    for heading, lines in method.items():
        if any(lines):
            filled[heading] = [one_line(line) for line in lines if line]
    return filled


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("hatsim.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html", globals={"shown": shown, "max_rows": MAX_ROWS})
