"""The narrow tables of a leaderboard. Only agents of one track share a table."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hatsim.core.tasks import GROUPS, SCORED, TASKS
from hatsim.reports.table import MEAN, MISSING, Cell, DataTable, EstimateCell
from hatsim.suite.tracks import TRACKS

Summary = Mapping[str, Any]

_SCALE = "0 is a task's naive reference and 1 its strong one. With 95% intervals."
_TASKS_BY_TABLE = {
    ("rungs", "memory tasks"): GROUPS["memory"],
    ("others", "other tasks"): [name for name in SCORED if name not in GROUPS["memory"]],
    ("twins", "twins"): [name for name in TASKS if name not in SCORED],
}
"""The columns of each table of tasks, by its file's name and its title."""


class Track(NamedTuple):
    """The agents of one track, the best first."""

    name: str
    summaries: Sequence[Summary]
    suffix: str
    """What ends the names of its files. It is empty if there is no other track."""

    @property
    def title(self) -> str:
        return TRACKS[self.name]

    def played(self, tasks: Sequence[str]) -> list[str]:
        """Returns those of the tasks that any of its agents played."""
        return [task for task in tasks if any(task in summary["tasks"] for summary in self.summaries)]

    def tables(self) -> list[DataTable]:
        tables = [self._scores_table()]
        for (name, title), tasks in _TASKS_BY_TABLE.items():
            played = self.played(tasks)
            rows: list[list[Cell]] = []
            for summary in self.summaries:
                if summary["tasks"].keys() & set(played):
                    rows.append([summary["name"], *(score_cell(summary, task) for task in played)])
            if rows:
                headings = ["Agent", *played]
                tables.append(DataTable(name + self.suffix, self._heading(title), _SCALE, headings, rows))
        return tables

    def _heading(self, title: str) -> str:
        """Names the track only where agents are compared."""
        is_alone = len(self.summaries) == 1 and not self.suffix
        return title.capitalize() if is_alone else f"{self.title}: {title}"

    def _scores_table(self) -> DataTable:
        groups = [group for group in GROUPS if any(summary["scores"][group] for summary in self.summaries)]
        counts = [
            name
            for name in ("decisions", "parameters")
            if any(summary[name] is not None for summary in self.summaries)
        ]
        rows: list[list[Cell]] = []
        for summary in self.summaries:
            scores = [EstimateCell.of(summary["scores"][group], MEAN) for group in groups]
            sizes = [range_of(summary, name) for name in counts]
            rows.append([summary["name"], *scores, *sizes, "; ".join(summary["marks"]) or MISSING])
        headings = ["Agent", *(name.title() for name in groups + counts), "Marks"]
        note = "The memory score, the bluffing score and the overall score each need all their tasks."
        note += " With 95% intervals."
        if counts:
            note += " The counts are those of one seed in one task."
        return DataTable("scores" + self.suffix, self._heading("scores"), note, headings, rows)


def by_track(summaries: Sequence[Summary]) -> list[Track]:
    ranked = sorted(summaries, key=_merit, reverse=True)
    names = [name for name in TRACKS if any(summary["track"] == name for summary in summaries)]
    tracks = []
    for name in names:
        members = [summary for summary in ranked if summary["track"] == name]
        tracks.append(Track(name, members, f"-{name}" if len(names) > 1 else ""))
    return tracks


def _merit(summary: Summary) -> list[float]:
    """Ranks by the overall score, then by the other two, and then by the sum of the tasks' scores.

    An agent that played fewer games than is usual comes after all others, or luck in one game could lead.
    """
    scores = [summary["scores"][group] for group in ("overall", "memory", "bluffing")]
    total = sum(result["score"]["value"] for result in summary["tasks"].values())
    return [_has_usual_games(summary), *(score["value"] if score else -1 for score in scores), total]


def _has_usual_games(summary: Summary) -> bool:
    for name, result in summary["tasks"].items():
        task = TASKS[name]
        usual = task.model_games if summary["track"] == "language" else task.games
        if result["games"] < usual:
            return False
    return True


def score_cell(summary: Summary, task: str) -> EstimateCell:
    """Returns an agent's score in a task. The cell is empty if the agent did not play that."""
    return EstimateCell.of(summary["tasks"].get(task, {}).get("score"), MEAN)


def range_of(summary: Summary, count: str) -> str:
    """Writes an agent's decisions or parameters, which may differ from task to task."""
    counts = [result[count] for result in summary["tasks"].values() if result[count] is not None]
    if not counts:
        return MISSING
    if count == "parameters" and len(set(counts)) == 1:
        return f"{counts[0]:,}"
    ends = dict.fromkeys((_rounded(min(counts)), _rounded(max(counts))))
    return " to ".join(ends)


def _rounded(count: int) -> str:
    """Writes a count with two figures, such as 250k or 1.5M."""
    rounded = float(f"{count:.2g}")
    for unit, size in (("B", 10**9), ("M", 10**6), ("k", 10**3)):
        if rounded >= size:
            return f"{rounded / size:g}{unit}"
    return str(count)
