"""What a terminal shows of a study."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hatsim.reports.contents import Standings, first_few, short_list
from hatsim.reports.table import SHARE, Cell, DataTable, EstimateCell
from hatsim.statistics.capped import capped_share
from hatsim.studies.axes import short_settings
from hatsim.studies.report.answers import NO_CLEAR_STEP, clear_steps, step_in_words
from hatsim.studies.report.chosen import chosen_measures, chosen_steps_in_words, chosen_table
from hatsim.studies.report.findings import effects_in_words
from hatsim.studies.report.warnings import cell_warnings
from hatsim.util.english import counted

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults


def standings_of(results: StudyResults) -> Standings:
    warnings = first_few(cell_warnings(results))
    if chosen_measures(results):
        notes = first_few(chosen_steps_in_words(results)) + effects_in_words(results)
        return Standings(
            chosen_table(results, results.title), notes=[*_memories(results), *notes], warnings=warnings
        )
    labels = list(results.cells[0].summary["bots"])
    rows: list[list[Cell]] = []
    for settings, cell in zip(short_settings(results.summary), results.cells, strict=True):
        win_rates = [_win_rate(cell.summary, label) for label in labels]
        rows.append([*settings.values(), *win_rates])
    headings = [*results.summary["grid"], *labels]
    table = DataTable("win_rates", results.title, "Win rates, with 95% intervals.", headings, rows)
    notes = [*_memories(results), *_largest_steps(results), *effects_in_words(results)]
    return Standings(table, notes=notes, warnings=warnings)


def _memories(results: StudyResults) -> list[str]:
    """Gives a line for each bot, with every memory that it has in some cell."""
    lines = ["Memory:"]
    for label in results.cells[0].summary["specs"]:
        cells = [cell for cell in results.cells if label in cell.summary["specs"]]
        memories = dict.fromkeys(cell.memory_of(label) for cell in cells)
        lines.append(f"  {label}: {' | '.join(memories)}")
    return lines


def _win_rate(summary: Mapping[str, Any], label: str) -> EstimateCell:
    counts = summary["capped_by_bot"].get(label)
    remark = f"{capped_share(counts)} capped" if counts and counts["capped"] else ""
    return EstimateCell.of(summary["bots"][label]["win_rate"], SHARE, remark)


def _largest_steps(results: StudyResults) -> list[str]:
    steps = results.summary["steps"]
    clear = clear_steps(results)
    if not clear:
        return [NO_CLEAR_STEP] if steps else []
    how_many = f"{len(clear):,} of {counted(len(steps), 'step')}"
    verb = "changes" if len(clear) == 1 else "change"
    heading = f"{how_many} clearly {verb} a win rate (percentage points, 95% intervals):"
    settings = short_settings(results.summary)
    return short_list(heading, [step_in_words(step, settings) for step in clear])
