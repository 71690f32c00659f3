"""What a terminal shows of a tournament."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from hatsim.reports.contents import Standings, short_list
from hatsim.reports.table import DataTable
from hatsim.statistics.capped import capped_share
from hatsim.tournaments.report.differences import is_clear, points, ranked_differences
from hatsim.tournaments.report.measures import headline
from hatsim.tournaments.report.method import counts_of
from hatsim.tournaments.report.tables import row_with_memory

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results


def standings_of(results: Results) -> Standings:
    summary = results.summary
    subtitle = ""
    notes = _leads(results)
    if summary["against"] is not None:
        opponent = summary["against"]
        subtitle = f"Each bot played alone among copies of {summary['specs'][opponent]}"
        notes.insert(0, f"The opponent's memory: {results.memory_of(opponent)}")
    return Standings(_table(results), notes=notes, warnings=summary["warnings"], subtitle=subtitle)


def _table(results: Results) -> DataTable:
    summary = results.summary
    columns = headline([results])
    headings = ["Bot", "Memory", *(measure.heading for measure in columns.values())]
    rows = [row_with_memory(results, label, columns) for label in results.ranking]
    if summary["capped"] and summary["capped_by_bot"]:
        headings.append("Capped games")
        for label, row in zip(results.ranking, rows, strict=True):
            row.append(capped_share(summary["capped_by_bot"][label]))
    title = results.title if summary["seed"] is None else f"{results.title}, seed {summary['seed']}"
    note = f"{counts_of(results)}. Below each figure is its 95% interval."
    return DataTable("standings", title, note, headings, rows)


def _leads(results: Results) -> list[str]:
    """Says how far each of the best bots is ahead of the next."""
    pairs = {(pair["first"], pair["second"]): pair for pair in ranked_differences(results, "win_rate")}
    lines = []
    for ahead, behind in pairwise(results.ranking):
        pair = pairs.get((ahead, behind))
        if pair is not None:
            doubt = "" if is_clear(pair) else ", which could be chance"
            lines.append(f"{ahead} over {behind}: {points(pair)}{doubt}")
    heading = "Leads in win rate, in percentage points (95% intervals, widened for comparing many pairs):"
    if len(results.ranking) == 2:
        heading = "Leads in win rate, in percentage points (95% interval):"
    return short_list(heading, lines)
