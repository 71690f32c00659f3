"""What a study found, in sentences. They claim no more than the intervals show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hatsim.studies.axes import short_settings
from hatsim.tournaments.report import answers as tournament_answers
from hatsim.tournaments.report.differences import is_clear, leads, points
from hatsim.util.english import counted

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

NO_CLEAR_STEP = "No step along the grid changes a win rate by more than chance could."


def answer_of(results: StudyResults) -> list[str]:
    if len(results.cells) == 1:
        return tournament_answers.answer_of(results.cells[0])
    return _about_steps(results) + _about_leaders(results)


def _about_steps(results: StudyResults) -> list[str]:
    steps = results.summary["steps"]
    clear = clear_steps(results)
    if not clear:
        return [NO_CLEAR_STEP] if steps else []
    largest = step_in_words(clear[0], short_settings(results.summary))
    verb = "is" if len(clear) == 1 else "are"
    return [
        f"The largest clear change in win rate is {largest}; "
        f"{len(clear):,} of the {counted(len(steps), 'step')} {verb} clear."
    ]


def _about_leaders(results: StudyResults) -> list[str]:
    leads_by_cell = [pairs for pairs in map(leads, results.cells) if pairs]
    if not leads_by_cell:
        return []
    cells_led = Counter(pairs[0]["first"] for pairs in leads_by_cell if all(map(is_clear, pairs)))
    if not cells_led:
        return ["No bot clearly leads in any cell."]
    leaders = cells_led.most_common(tournament_answers.MAX_NAMED)
    best, most_cells = leaders[0]
    others = "".join(f", {label} in {cells:,}" for label, cells in leaders[1:])
    return [f"{best} clearly leads in {most_cells:,} of the {len(results.cells):,} cells{others}."]


def clear_steps(results: StudyResults) -> list[dict[str, Any]]:
    """Returns the steps that clearly change a win rate, the largest first."""
    clear = [step for step in results.summary["steps"] if is_clear(step)]
    return sorted(clear, key=lambda step: -abs(step["value"]))


def step_in_words(step: Mapping[str, Any], settings: Sequence[Mapping[str, str]]) -> str:
    """Words a step, given each cell's label on each axis."""
    axis = step["axis"]
    start = settings[step["from"]]
    end = settings[step["to"]]
    words = f"{points(step)} for {step['bot']} as {axis} goes from {start[axis]} to {end[axis]}"
    return f"{words}, with {other_settings(start, axis)}" if len(start) > 1 else words


def other_settings(settings: Mapping[str, object], axis: str) -> str:
    """Lists the settings that a step along this axis leaves as they are."""
    return ", ".join(f"{other} = {value}" for other, value in settings.items() if other != axis)
