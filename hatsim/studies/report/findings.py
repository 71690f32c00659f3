"""The two tables that open a study's report: its clear steps, and each axis's effect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hatsim.reports.table import (
    MEAN_CHANGE,
    SHARE_CHANGE,
    Cell,
    DataTable,
    EstimateCell,
    PValue,
    shown,
)
from hatsim.studies.axes import short_settings
from hatsim.studies.report.answers import other_settings
from hatsim.studies.report.chosen import chosen_measures
from hatsim.tournaments.report.differences import is_clear
from hatsim.tournaments.report.measures import Measure, measures
from hatsim.util.english import counted, listed

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

Change = Mapping[str, Any]
"""A step or an effect, as the summary holds it."""

_STEPS_IN_VIEW = 8
_EFFECTS_IN_VIEW = 24


def clear_steps_table(results: StudyResults) -> DataTable:
    leading = _leading_measures(results)
    steps = [step for step in results.summary["figure_steps"] if step["figure"] in leading]
    clear = _largest_first([step for step in steps if is_clear(step)], leading)
    note = (
        f"Of {counted(len(steps), 'step')} in {_names(leading)}, these are too large to be chance. The "
        "largest comes first, and pp is percentage points. The 95% intervals are widened for the number of "
        "steps compared."
    )
    headings, rows = _table_of(results, clear, leading, with_settings=len(results.summary["grid"]) > 1)
    return DataTable("clear_steps", "Clear steps", note, headings, rows, rows_in_view=_STEPS_IN_VIEW)


def effects_table(results: StudyResults) -> DataTable:
    leading = _leading_measures(results)
    effects = _effects(results, leading)
    note = f"What each value of an axis changes in {_names(leading)}, against the axis's first value"
    if len(results.summary["grid"]) > 1:
        note += ", on average over the other axes. A change that needs certain other settings can average out"
    note += ". Clear effects are bold. The 95% intervals are widened for the number of effects compared."
    headings, rows = _table_of(results, effects, leading, with_settings=False)
    bold_rows = {number for number, effect in enumerate(effects) if is_clear(effect)}
    return DataTable(
        "effects",
        "Each axis's effect",
        note,
        headings,
        rows,
        rows_in_view=_EFFECTS_IN_VIEW,
        bold_rows=bold_rows,
    )


def effects_in_words(results: StudyResults) -> list[str]:
    """Gives each axis's largest clear effect on the first leading figure, and names the other axes."""
    leading = _leading_measures(results)
    figure = next(iter(leading))
    effects = [effect for effect in _effects(results, leading) if effect["figure"] == figure]
    if not effects or len(results.summary["grid"]) == 1:
        return []
    settings = short_settings(results.summary)
    by_axis: dict[str, str] = {}
    for effect in _largest_first([effect for effect in effects if is_clear(effect)], leading):
        axis = effect["axis"]
        value, interval = shown(_change_cell(effect, leading))
        ends = f"from {settings[effect['from']][axis]} to {settings[effect['to']][axis]}"
        by_axis.setdefault(axis, f"{value} ({interval}) for {effect['bot']} as {axis} goes {ends}")
    name = _names({figure: leading[figure]})
    sentences = []
    if by_axis:
        largest = "; ".join(by_axis.values())
        sentences.append(f"Each axis's largest clear effect on {name}, averaged over the others: {largest}.")
    unclear = list(dict.fromkeys(effect["axis"] for effect in effects if effect["axis"] not in by_axis))
    if unclear:
        sentences.append(_without_effect(results, unclear, figure))
    return sentences


def _without_effect(results: StudyResults, axes: Sequence[str], figure: str) -> str:
    """An axis whose steps cancel out must not be taken for one that changes nothing."""
    steps = [step for step in results.summary["figure_steps"] if step["figure"] == figure]
    with_clear_steps = {step["axis"] for step in steps if is_clear(step)}
    mattering = [axis for axis in axes if axis in with_clear_steps]
    sentence = f"These games show no clear average effect of {listed(axes, 'or')}"
    if mattering:
        return f"{sentence}, but some single steps along {listed(mattering)} are clear."
    return f"{sentence}."


def _leading_measures(results: StudyResults) -> dict[str, Measure]:
    """Returns the figures that the study's file chose, or else the win rate."""
    return chosen_measures(results) or {"win_rate": measures(results.cells)["win_rate"]}


def _names(leading: Mapping[str, Measure]) -> str:
    return listed("the win rate" if name == "win_rate" else name for name in leading)


def _effects(results: StudyResults, leading: Mapping[str, Measure]) -> list[Change]:
    if len(results.cells) <= 2:  # Then the one effect is the one step.
        return []
    effects = results.summary.get("effects", [])
    return [effect for name in leading for effect in effects if effect["figure"] == name]


def _largest_first(changes: Sequence[Change], leading: Mapping[str, Measure]) -> list[Change]:
    order = list(leading)
    return sorted(changes, key=lambda change: (order.index(change["figure"]), -abs(change["value"])))


def _change_cell(change: Change, leading: Mapping[str, Measure]) -> EstimateCell:
    return EstimateCell.of(change, SHARE_CHANGE if leading[change["figure"]].is_share else MEAN_CHANGE)


def _table_of(
    results: StudyResults, changes: Sequence[Change], leading: Mapping[str, Measure], with_settings: bool
) -> tuple[list[str], list[list[Cell]]]:
    """Returns the headings and the rows of some steps or effects."""
    headings = ["Axis", "From", "To", "Bot", "Change", "p"]
    if with_settings:
        headings.insert(3, "With")
    if len(leading) > 1:
        headings.insert(0, "Figure")
    settings = short_settings(results.summary)
    rows = []
    for change in changes:
        axis = change["axis"]
        start = settings[change["from"]]
        cells: dict[str, Cell] = {
            "Figure": change["figure"],
            "Axis": axis,
            "From": start[axis],
            "To": settings[change["to"]][axis],
            "With": other_settings(start, axis),
            "Bot": change["bot"],
            "Change": _change_cell(change, leading),
            "p": PValue(change["p"]),
        }
        rows.append([cells[heading] for heading in headings])
    return headings, rows
