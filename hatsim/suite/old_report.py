"""What is shown of evaluations on the first suite. It all comes from their summaries."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hatsim.migrations.evaluations import FIRST_SUITE
from hatsim.reports.contents import Contents, Picture, Standings
from hatsim.reports.table import MEAN, MISSING, SHARE, Cell, DataTable, EstimateCell, Style
from hatsim.suite.opening import SCALE
from hatsim.util.english import counted

Summaries = Sequence[Mapping[str, Any]]

_SLOTS = Style(scale=1, digits=1)
_JUDGED_BY_POINTS = "new-partner"
_SCALE = f"Scores on {FIRST_SUITE}, with 95% intervals. 0 is the naive reference and 1 the strong one."
_VERSION = (
    "These are scores on version 1 of the suite, which cannot be compared with today's. Its tasks bluffing "
    "and new-partner gave way to simple rules, and its overall score left out the two worst tasks."
)
_TERMS = {
    "Overall": "The interquartile mean over the eight tasks of version 1.",
    "Slots": "The capacity at which the script careful scores the same, up to the number of cards.",
}


def old_standings(summaries: Summaries, tasks: Sequence[str]) -> Standings:
    rows: list[list[Cell]] = []
    for task in tasks:
        rows.append([task, *(_cell(summary, task, "score", MEAN) for summary in summaries)])
    if any(summary["score"] for summary in summaries):
        rows.append(["Overall", *(EstimateCell.of(summary["score"], MEAN) for summary in summaries)])
    table = DataTable("scores", "", "", ["Task", *(summary["name"] for summary in summaries)], rows)
    return Standings(table, [_SCALE], _warnings(summaries))


def old_contents(title: str, summaries: Summaries, tasks: Sequence[str]) -> Contents:
    from hatsim.suite.plots import profile

    results = [result for summary in summaries for result in summary["tasks"].values()]
    games = sum(run["games"] for result in results for run in result["runs"])
    skipped = []
    for summary in summaries:
        skipped += [f"{summary['name']} in {task}: {reason}" for task, reason in summary["skipped"].items()]
    return Contents(
        title=title,
        counts=f"{counted(games, 'game')} in {counted(len(tasks), 'task')}",
        answer=[SCALE],
        terms=_TERMS,
        tables=[_scores_table(summaries, tasks), _slots_table(summaries, tasks), _tasks_table(summaries)],
        pictures=[Picture("profile", "Each score, as under Scores.", partial(profile, summaries, tasks))],
        method={
            "Suite": [FIRST_SUITE],
            "Agents": [f"{summary['name']}: {', '.join(summary['bots'])}" for summary in summaries],
            "Skipped": skipped,
        },
        warnings=_warnings(summaries),
    )


def _cell(summary: Mapping[str, Any], task: str, figure: str, style: Style) -> EstimateCell:
    return EstimateCell.of(summary["tasks"].get(task, {}).get(figure), style)


def _scores_table(summaries: Summaries, tasks: Sequence[str]) -> DataTable:
    rows: list[list[Cell]] = []
    for summary in summaries:
        scores = [_cell(summary, task, "score", MEAN) for task in tasks]
        rows.append([summary["name"], EstimateCell.of(summary["score"], MEAN), *scores])
    return DataTable("scores", "Scores", _SCALE, ["Agent", "Overall", *tasks], rows)


def _slots_table(summaries: Summaries, tasks: Sequence[str]) -> DataTable:
    def has_slots(summary: Mapping[str, Any], task: str) -> bool:
        return bool(summary["tasks"].get(task, {}).get("slots"))

    columns = [task for task in tasks if any(has_slots(summary, task) for summary in summaries)]
    rows: list[list[Cell]] = []
    for summary in summaries:
        if any(has_slots(summary, task) for task in columns):
            rows.append([summary["name"], *(_cell(summary, task, "slots", _SLOTS) for task in columns)])
    note = "Memory, in the slots of careful. With 95% intervals."
    return DataTable("slots", "Slots", note, ["Agent", *columns], rows)


def _tasks_table(summaries: Summaries) -> DataTable:
    rows: list[list[Cell]] = []
    for summary in summaries:
        for task, result in summary["tasks"].items():
            raw = EstimateCell.of(result["raw"], MEAN if task == _JUDGED_BY_POINTS else SHARE)
            seeds = len(result["runs"])
            capped = MISSING if result["capped"] is None else result["capped"]
            rows.append([summary["name"], task, raw, seeds, result["games"], capped, result["substitutes"]])
    note = "With 95% intervals. Games are those of one seed; capped games and substitutes are of all."
    headings = ["Agent", "Task", "Raw", "Seeds", "Games", "Capped", "Substitutes"]
    return DataTable("tasks", "Tasks", note, headings, rows)


def _warnings(summaries: Summaries) -> list[str]:
    named = [f"{summary['name']}: {warning}" for summary in summaries for warning in summary["warnings"]]
    return [_VERSION, *named]
