"""What a terminal and a report show of one evaluation, or of several side by side."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from hatsim.core.tasks import GROUPS, SUITE, TASKS
from hatsim.reports.contents import Contents, Picture, Standings
from hatsim.reports.table import MEAN, SHARE, Cell, DataTable, EstimateCell
from hatsim.suite.memory_report import MEMORY_TERMS, memory_in_words, memory_tables, recall_pictures
from hatsim.suite.opening import SCALE, opening_of, references_legend, skipped_legend
from hatsim.suite.tables import by_track, range_of, score_cell
from hatsim.suite.tracks import TRACKS
from hatsim.util.english import counted, listed

if TYPE_CHECKING:
    from hatsim.suite.results import SuiteResults

Summary = Mapping[str, Any]

_TERMS = {
    "Memory score": f"The mean score, each clipped to 0 to 1, in {listed(GROUPS['memory'])}.",
    "Bluffing score": f"The mean score, each clipped to 0 to 1, in {listed(GROUPS['bluffing'])}.",
    "Overall score": f"The mean score, each clipped to 0 to 1, in all {len(GROUPS['overall'])} tasks.",
    "Decisions": "The decisions that one seed was trained on for one task, with those of its start.",
    "Marks": "What sets a row apart, such as a script or fewer games than is usual.",
    "Raw": "The win rate, or in new-partner the team's points. A score is this, scaled to two references.",
    "Capped": "Games that were cut off at the limit on their length, and ranked as they stood.",
    "Substitutes": "Illegal or unusable moves. A game with one counts as lost.",
    **MEMORY_TERMS,
}
_READER = "A bot that is shown as many events as the model, plays the same deals, and misreads nothing."
_READER_HEADINGS = ("Flawless reader", "Context")
_INTERVALS = (
    "Each game has its own deal. Several seeds get their mean with Student's t interval, widened by the luck "
    "of the deals that they share. The interval of one seed is for that policy alone, not for its training. "
    "The interval of a mean over tasks reaches as far as those of its tasks do on average."
)


def standings_of(results: "SuiteResults") -> Standings:
    """Has a row for each task, since a terminal is too narrow for a column each."""
    summaries = [summary for track in by_track(results.summaries) for summary in track.summaries]
    shows_reader = len(summaries) == 1 and _has_reader(summaries)
    rows: list[list[Cell]] = []
    for task in results.task_names:
        rows.append([task, *(score_cell(summary, task) for summary in summaries)])
        if shows_reader:
            rows[-1] += _reader_cells(results.summary["tasks"][task])
    for group in GROUPS:
        scores = [summary["scores"][group] for summary in summaries]
        if any(scores):
            rows.append([f"{group.title()} score", *(EstimateCell.of(score, MEAN) for score in scores)])
            if shows_reader:
                rows[-1] += _reader_cells({})
    names = [summary["name"] for summary in summaries]
    if len({summary["track"] for summary in summaries}) > 1:
        names = [f"{summary['name']} ({summary['track']})" for summary in summaries]
    headings = ["Task", *names, *(_READER_HEADINGS if shows_reader else ())]
    table = DataTable("scores", "", "", headings, rows)
    notes = [f"Scores on {SUITE}, with 95% intervals. {SCALE}"]
    if shows_reader:
        notes.append(f"Flawless reader: {_READER}")
    notes += map(_background, summaries)
    notes += _advice(summaries)
    if len(summaries) == 1:
        notes += memory_in_words(results.summary)
        notes += [f"Skipped {tasks}: {reason}" for tasks, reason in skipped_legend(results.summary).items()]
    return Standings(table, notes, _warnings(summaries))


def contents_of(results: "SuiteResults") -> Contents:
    from hatsim.suite.plots import profile

    summaries = results.summaries
    tasks = results.task_names
    by_tracks = []
    pictures = []
    for track in by_track(summaries):
        by_tracks += track.tables()
        draw = partial(profile, track.summaries, track.played(tasks), track.title)
        pictures.append(Picture(f"profile{track.suffix}", f"{track.title}: the score in each task.", draw))
        pictures += recall_pictures(track.summaries, tasks, track.suffix)
    readers = [_readers_table(summaries)] if _has_reader(summaries) else []
    skipped = skipped_legend(results.summary) if len(summaries) == 1 else {}
    games = sum(summary["games"] for summary in summaries)
    return Contents(
        title=results.title,
        counts=f"{counted(games, 'game')} in {counted(len(tasks), 'task')}",
        answer=opening_of(summaries),
        legends={"References": references_legend(tasks), "Skipped": skipped},
        terms=_TERMS | {"Flawless reader": _READER} if readers else _TERMS,
        lead=len(by_tracks) + len(readers),
        tables=[*by_tracks, *readers, *memory_tables(summaries, tasks), _tasks_table(summaries)],
        pictures=pictures,
        method=_method(summaries),
        warnings=_warnings(summaries),
    )


def _has_reader(summaries: Sequence[Summary]) -> bool:
    return any("reader" in result for summary in summaries for result in summary["tasks"].values())


def _reader_cells(result: Mapping[str, Any]) -> list[Cell]:
    if "reader" not in result:
        return ["", ""]
    return [EstimateCell.of(result["reader"]["score"], MEAN), result["reader"]["context"]]


def _readers_table(summaries: Sequence[Summary]) -> DataTable:
    rows: list[list[Cell]] = []
    for summary in summaries:
        for task, result in summary["tasks"].items():
            if "reader" in result:
                rows.append([summary["name"], task, score_cell(summary, task), *_reader_cells(result)])
    headings = ["Agent", "Task", "Score", *_READER_HEADINGS]
    return DataTable("readers", "What the context allows", "With 95% intervals.", headings, rows)


def _tasks_table(summaries: Sequence[Summary]) -> DataTable:
    rows: list[list[Cell]] = []
    for summary in summaries:
        for task, result in summary["tasks"].items():
            raw = EstimateCell.of(result["raw"], MEAN if TASKS[task].pays_points else SHARE)
            seeds = len(result["runs"])
            counts = [result[name] for name in ("games", "capped", "substitutes")]
            rows.append([summary["name"], task, raw, seeds, *counts])
    note = "With 95% intervals. Games are those of one seed; capped games and substitutes are of all."
    headings = ["Agent", "Task", "Raw", "Seeds", "Games", "Capped", "Substitutes"]
    return DataTable("tasks", "Tasks", note, headings, rows)


def _method(summaries: Sequence[Summary]) -> dict[str, list[str]]:
    return {
        "Suite": [SUITE],
        "Agents": [_agent(summary) for summary in summaries],
        "Tracks": [_background(summary) for summary in summaries],
        "Reading the scores": _advice(summaries),
        "Intervals": [_INTERVALS],
    }


def _agent(summary: Summary) -> str:
    specs = ", ".join(summary["bots"])
    return specs if specs == summary["name"] else f"{summary['name']}: {specs}"


def _advice(summaries: Sequence[Summary]) -> list[str]:
    played = {name for summary in summaries for name in summary["tasks"]}
    return [task.advice for task in TASKS.values() if task.advice and task.name in played]


def _background(summary: Summary) -> str:
    """Says in one line what help an agent had, and how its row is marked."""
    facts = [TRACKS[summary["track"]].lower()]
    for count in ("decisions", "parameters"):
        if summary[count] is not None:
            facts.append(f"{range_of(summary, count)} {count}")
    return f"The track of {summary['name']}: {'; '.join(facts + summary['marks'])}."


def _warnings(summaries: Sequence[Summary]) -> list[str]:
    """Returns all warnings, each with its agent's name if there are several agents."""
    if len(summaries) == 1:
        return list(summaries[0]["warnings"])
    return [f"{summary['name']}: {warning}" for summary in summaries for warning in summary["warnings"]]
