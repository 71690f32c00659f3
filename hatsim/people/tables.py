"""The tables in the report of a study of people."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hatsim.core.tasks import find_task
from hatsim.engine.metrics import Statistics
from hatsim.people.design import Design
from hatsim.people.measures import TIMES, statistics_of
from hatsim.people.summary import FINISHED, NOT_BEGUN, STOPPED
from hatsim.reports.table import (
    MEAN,
    MEAN_CHANGE,
    SHARE,
    SHARE_CHANGE,
    Cell,
    DataTable,
    EstimateCell,
    PValue,
    style_of,
)
from hatsim.suite.scores import references_of

Figures = Mapping[str, Any]


def in_words_for_people(text: str) -> str:
    """Rewords what a game says of its metrics, which speaks of a bot."""
    return text.replace("the bot", "the player").replace("The bot", "The player")


def _headline(declared: Sequence[Statistics]) -> dict[str, str]:
    """Joins the conditions' headlines, with each metric once. Games that differ share the heading Score."""
    headings = {"win_rate": "Win rate"}
    for statistics in declared:
        for heading, metric in statistics.full_headline.items():
            is_contested = metric == "mean_score" and headings.get(metric, heading) != heading
            headings[metric] = "Score" if is_contested else heading
    headline: dict[str, str] = {}
    for metric, heading in headings.items():
        headline[metric if heading in headline else heading] = metric
    return headline


class Tables:
    """Makes each table from a study's design and its summary."""

    def __init__(self, design: Design, summary: Mapping[str, Any]) -> None:
        self._design = design
        self._summary = summary
        self._conditions: dict[str, Any] = summary["conditions"]
        self.statistics: list[Statistics] = [statistics_of(each) for each in design.conditions.values()]
        self.headline = _headline(self.statistics)
        """The metrics that lead the report, by their headings."""
        self._shares = {"win_rate"}
        for statistics in self.statistics:
            self._shares |= {name for name, ratio in statistics.metrics.items() if ratio.is_share}

    def all(self) -> list[DataTable]:
        return [
            self.standings(),
            self.tasks(),
            *self.details(),
            self._differences(),
            self._attendance(),
            self._finishers(),
            self._participants(),
        ]

    def details(self) -> list[DataTable]:
        """Returns the games' own tables, such as that of lies and mistakes, and the response times."""
        return [*self._of_the_games(), self._times()]

    def _with_values(self, columns: Mapping[str, str]) -> dict[str, str]:
        """Leaves out the columns in which no condition has a value."""
        kept = {}
        for heading, metric in columns.items():
            if any(condition["figures"].get(metric) for condition in self._conditions.values()):
                kept[heading] = metric
        return kept

    def _cells(self, figures: Figures, columns: Mapping[str, str]) -> list[Cell]:
        return [
            EstimateCell.of(figures.get(name), style_of(name in self._shares)) for name in columns.values()
        ]

    def _by_condition(
        self, name: str, title: str, note: str, columns: Mapping[str, str], source: str = "figures"
    ) -> DataTable:
        columns = self._with_values(columns)
        rows = []
        for label, condition in self._conditions.items():
            if any(condition[source].get(metric) for metric in columns.values()):
                rows.append([label, *self._cells(condition[source], columns)])
        return DataTable(name, title, note, ["Condition", *columns], rows, is_folded=source != "figures")

    def standings(self) -> DataTable:
        columns = self._with_values(self.headline)
        rows = []
        for label, condition in self._conditions.items():
            counts = [condition["participants"], condition["games"]]
            rows.append([label, *counts, *self._cells(condition["figures"], columns)])
        note = "With 95% intervals over participants."
        return DataTable("conditions", "By condition", note, ["Condition", "People", "Games", *columns], rows)

    def tasks(self) -> DataTable:
        rows = []
        for label, condition in self._conditions.items():
            scores = condition["task"]
            if scores is None:
                continue
            if condition["participants"] == 1:
                (person,) = condition["by_participant"].values()
                scores = person["task"]
            task = find_task(self._design.conditions[label].task)
            references = references_of(task)
            number = "{:.2f}" if task.pays_points else "{:.1%}"
            scale = f"{number.format(references['naive'])} and {number.format(references['strong'])}"
            row: list[Cell] = [label, task.name, scale, EstimateCell.of(scores["score"], MEAN)]
            row.append(EstimateCell.of(scores["raw"], MEAN if task.pays_points else SHARE))
            row.append(EstimateCell.of(scores["names_kept"], MEAN))
            rows.append(row)
        note = (
            "On the suite's scale the naive reference scores 0 and the strong one 1. "
            "If only one person has played a task, the interval is over that person's games."
        )
        headings = ["Condition", "Task", "References", "Suite score", "Win rate or points", "Names kept"]
        return DataTable("tasks", "Suite tasks", note, headings, rows)

    def _of_the_games(self) -> list[DataTable]:
        tables = {}
        for statistics in self.statistics:
            for name, table in statistics.tables.items():
                tables[name] = self._by_condition(
                    name, table.title, in_words_for_people(table.note), table.columns
                )
        return list(tables.values())

    def _times(self) -> DataTable:
        note = (
            "In seconds: the mean of the participants' medians. Where belief is asked, a move is timed from "
            "the answer. The difference between lies and sincere claims is taken within each participant."
        )
        return self._by_condition("response_times", "Response times", note, TIMES)

    def compared(self) -> dict[str, str]:
        """Returns the heading of each metric whose differences the report shows."""
        headings = {metric: heading for heading, metric in self.headline.items()}
        return headings | {"seconds": "Seconds for a move"}

    def change(self, difference: Mapping[str, Any]) -> EstimateCell:
        return EstimateCell.of(
            difference, SHARE_CHANGE if difference["metric"] in self._shares else MEAN_CHANGE
        )

    def _differences(self) -> DataTable:
        rows: list[list[Cell]] = []
        for metric, heading in self.compared().items():
            for each in self._summary["differences"]:
                if each["metric"] == metric:
                    rows.append(
                        [heading, each["first"], each["second"], self.change(each), PValue(each["p"])]
                    )
        note = (
            "The first condition less the second, paired for those who played both. Intervals and p are "
            "adjusted for the pairs of conditions, and not for the number of measures."
        )
        headings = ["Measure", "First", "Second", "Difference", "p"]
        return DataTable(
            "differences", "Differences between conditions", note, headings, rows, group_column=0
        )

    def _attendance(self) -> DataTable:
        counts: dict[str, Counter[str]] = {}
        for participant, code in enumerate(self._design.codes):
            order = ", ".join(self._design.conditions_of(participant))
            counts.setdefault(order, Counter())[self._summary["statuses"][code]] += 1
        rows: list[list[Cell]] = []
        for order, count in counts.items():
            rows.append([order, count[FINISHED], count[STOPPED], count[NOT_BEGUN]])
        note = (
            "The participants who were given each order of conditions. Those still playing count as stopped."
        )
        headings = ["Order", "Finished", "Stopped early", "Not begun"]
        return DataTable("attendance", "Who took part", note, headings, rows)

    def _finishers(self) -> DataTable:
        has_drop_outs = STOPPED in self._summary["statuses"].values()
        note = "The first table again, with only those who finished every game."
        columns = self.headline if has_drop_outs else {}
        return self._by_condition("finishers", "Without drop-outs", note, columns, source="finishers")

    def _participants(self) -> DataTable:
        columns = self._with_values(self.headline)
        has_tasks = any(condition["task"] for condition in self._conditions.values())
        rows = []
        for code, status in self._summary["statuses"].items():
            for label, condition in self._conditions.items():
                person = condition["by_participant"].get(code)
                if person is None:
                    continue
                row = [code, status, label, person["games"], *self._cells(person["figures"], columns)]
                if has_tasks:
                    row.append(EstimateCell.of(person["task"] and person["task"]["score"], MEAN))
                rows.append(row)
        headings = ["Code", "Status", "Condition", "Games", *columns]
        if has_tasks:
            headings.append("Suite score")
        note = "These intervals are over one person's games, and so are about that person alone."
        return DataTable("participants", "Each participant", note, headings, rows, is_folded=True)
