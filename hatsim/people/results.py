"""The results of a study of people. They are counted anew from its records, so it may still be running."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl
from rich.console import Group

from hatsim.core.registry import find_game
from hatsim.engine.metrics import Lines
from hatsim.people.design import Design
from hatsim.people.folder import FORMAT, stored_design
from hatsim.people.rows import StudyRows, rows_in
from hatsim.people.summary import FINISHED, NOT_BEGUN, STOPPED, summary_of
from hatsim.people.tables import Tables, in_words_for_people
from hatsim.reports.contents import Contents, Picture, Standings, first_few
from hatsim.reports.table import MISSING, Cell, shown
from hatsim.reports.terminal import for_terminal
from hatsim.reports.terms import COMMON_TERMS, TOURNAMENT_TERMS, metric_terms
from hatsim.runs.folders import SUMMARY
from hatsim.runs.results import RunResults
from hatsim.util.english import counted, listed
from hatsim.util.files import atomically, write_json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEW_PARTICIPANTS = 10
_CLEAR = 0.05
_METHOD = (
    "One person's games are not independent, so each participant is one observation. A figure is a ratio of "
    "sums over all scored games, with a cluster-robust variance and Student's t.",
    "Practice games and unfinished games are left out. The finished games of those who stopped early count.",
    "A claim is a lie if it names something other than what the participant has just said the card is, a "
    "guess if they said that they did not know, and otherwise sincere. A false sincere claim is a mistake.",
)
_TERMS = {
    "Names kept": "How many names the best script must carry between its decisions to win as often.",
    "References": "The results of the naive and the strong reference in the task's games.",
    **{term: COMMON_TERMS[term] for term in ("Interval", MISSING)},
    **{term: TOURNAMENT_TERMS[term] for term in ("pp", "p")},
}


class HumanResults(RunResults):
    FORMAT = FORMAT

    def __init__(self, design: Design, rows: StudyRows, folder: Path) -> None:
        super().__init__(summary_of(design, rows), folder)
        self.design = design
        self.rows = rows
        self._tables = Tables(design, self.summary)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        design = stored_design(Path(folder))
        return cls(design, rows_in(Path(folder), design), Path(folder))

    def save_data(self) -> list[Path]:
        """Writes the summary, and the rows as CSV files. Returns their paths."""
        paths = [self.folder / SUMMARY]
        write_json(paths[0], self.summary)
        for name, rows in self.rows._asdict().items():
            if rows:
                paths.append(self.folder / f"{name}.csv")
                with atomically(paths[-1]) as file:
                    pl.DataFrame(rows, infer_schema_length=None).write_csv(file)
        return paths

    @property
    def title(self) -> str:
        return self.design.title or "A study of people"

    def standings(self) -> Standings:
        notes = [self._attendance(), *self._task_scores(), *self._findings()]
        return Standings(self._tables.standings(), notes, self._warnings(), subtitle=self.title)

    def __rich__(self) -> Group:
        details = [for_terminal(Standings(table)) for table in self._tables.details() if table.rows]
        return Group(for_terminal(self.standings()), *details)

    def contents(self) -> Contents:
        games = self.summary["games"]["scored"]
        meanings = metric_terms(self._tables.statistics, with_names=False)
        return Contents(
            title=self.title,
            counts=f"{counted(games, 'scored game')} of {counted(self._people(), 'participant')}",
            tables=self._tables.all(),
            pictures=self._pictures(),
            method={"Design": self._design_in_words(), "Estimates": _METHOD},
            lead=2 if self._tables.tasks().rows else 1,
            warnings=self._warnings(),
            config=self.design.config,
            answer=[self._attendance(), *self._task_scores(), *self._findings()],
            terms=_TERMS | {term: in_words_for_people(meaning) for term, meaning in meanings.items()},
        )

    def _people(self) -> int:
        """Counts the participants who have a scored game."""
        codes: set[str] = set()
        for condition in self.summary["conditions"].values():
            codes.update(condition["by_participant"])
        return len(codes)

    def _attendance(self) -> str:
        people = Counter(self.summary["statuses"].values())
        games = self.summary["games"]
        return (
            f"Of {counted(self.design.participants, 'participant')}, {people[FINISHED]} finished, "
            f"{people[STOPPED]} stopped early or still play, and {people[NOT_BEGUN]} did not begin. "
            f"The figures leave out {counted(games['practice'], 'practice game')} "
            f"and {counted(games['unfinished'], 'unfinished game')}."
        )

    def _task_scores(self) -> list[str]:
        sentences = []
        for condition, task, _, score, *_ in self._tables.tasks().rows:
            place = task if len(self.design.conditions) == 1 or condition == task else f"{task} ({condition})"
            sentences.append(f"The suite score in {place} is {_in_words(score)}.")
        return sentences

    def _findings(self) -> list[str]:
        headings = self._tables.compared()
        differences = [each for each in self.summary["differences"] if each["metric"] in headings]
        sentences = []
        for each in sorted(differences, key=lambda each: each["p"]):
            if each["p"] < _CLEAR and each["low"] is not None and each["low"] * each["high"] > 0:
                change = _in_words(self._tables.change(each))
                sentences.append(
                    f"{headings[each['metric']]}, {each['first']} less {each['second']}: {change}."
                )
        if differences and not sentences:
            return ["No difference between the conditions is clear."]
        return first_few(sentences)

    def _warnings(self) -> list[str]:
        games = self.summary["games"]
        warnings = []
        conditions = self.summary["conditions"]
        small = [name for name in conditions if 1 < conditions[name]["participants"] < _FEW_PARTICIPANTS]
        if small:
            warnings.append(f"With under {_FEW_PARTICIPANTS} people, intervals are rough in {listed(small)}.")
        unasked = []
        for name, condition in self.design.conditions.items():
            if find_game(condition.game).probing and not condition.belief:
                unasked.append(name)
        if unasked:
            warnings.append(
                f"Belief is not asked in {listed(unasked)}, so lies cannot be told from mistakes."
            )
        if games["unfinished"]:
            warnings.append("If people leave the games that go badly, the finished games flatter them.")
        if games["capped"]:
            warnings.append(f"The game's limit on its length cut off {counted(games['capped'], 'game')}.")
        return warnings

    def _design_in_words(self) -> list[str]:
        design = self.design
        lines = []
        if len(design.conditions) > 1:
            share = "every condition" if design.design == "within" else "one condition"
            lines.append(f"Each participant plays {share}. The order is {design.order}.")
        for name, condition in design.conditions.items():
            options = ", ".join(f"{key} = {value}" for key, value in condition.options.items())
            table = f"the task {condition.task}" if condition.task else f"{condition.game} ({options})"
            pace = "the game's own pace" if condition.pace is None else f"a pace of {condition.pace:g} s"
            lines.append(
                f"{name}: {counted(condition.games, 'game')} of {table} with {listed(condition.against)}, "
                f"at {pace}. Belief is {'asked' if condition.belief else 'not asked'}, "
                f"and advice is {'offered' if condition.advice else 'not offered'}."
            )
        if self.summary["untimed_moves"]:
            untimed = counted(self.summary["untimed_moves"], "move")
            lines.append(f"There is no response time for {untimed}, as a reload or a restart came between.")
        return lines

    def _pictures(self) -> list[Picture]:
        figures = {name: condition["figures"] for name, condition in self.summary["conditions"].items()}
        pictures = {}
        for statistics in self._tables.statistics:
            for name, plot in statistics.plots.items():
                if not isinstance(plot, Lines):
                    continue
                series = _series(figures, plot.points)
                if series:
                    description = f"{plot.title}, with a line for each condition."
                    pictures[name] = Picture(name, description, partial(_draw_lines, plot, series))
        return list(pictures.values())


def _in_words(cell: Cell) -> str:
    value, interval = shown(cell)
    return f"{value} (95% interval {interval})" if interval else value


def _series(figures: Mapping[str, Any], points: Mapping[str, str]) -> dict[str, list[Any]]:
    """Returns the estimates of each condition that has any."""
    series = {}
    for name, estimates in figures.items():
        line = [estimates.get(metric) for metric in points.values()]
        if any(line):
            series[name] = line
    return series


def _draw_lines(plot: Lines, series: Mapping[str, list[Any]]) -> "Figure":
    from hatsim.plots.canvas import new_figure
    from hatsim.plots.panels import draw_share_lines

    figure = new_figure(6.0, 3.6)
    ax = figure.add_axes((0.13, 0.15, 0.84, 0.74))
    draw_share_lines(ax, list(plot.points), series)
    ax.set_title(f"{plot.title}, with 95% intervals over participants", fontsize=11)
    ax.set_xlabel(plot.x_axis)
    ax.set_ylabel(plot.y_axis)
    return figure
