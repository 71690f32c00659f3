"""What a terminal and a report show of an agent's memory: the names that it keeps, and recall by delay."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hatsim.core.tasks import TASKS
from hatsim.engine.probing import DELAYS
from hatsim.reports.contents import Picture
from hatsim.reports.table import SHARE, Cell, DataTable, EstimateCell, Style
from hatsim.suite.recall import SAMPLED_GAMES

Summary = Mapping[str, Any]

MEMORY_TERMS = {
    "Names kept": "How many names the best script must carry between its decisions to win as often.",
    "Recall": f"The share of the agent's claims that were true, in a task's first {SAMPLED_GAMES} games.",
    "Delay": "The agent's decisions since the name was last shown or usefully heard. At 0 it is in view.",
}
_NAMES = Style(scale=1, digits=1)


def memory_tables(summaries: Sequence[Summary], tasks: Sequence[str]) -> list[DataTable]:
    memory_rows: list[list[Cell]] = []
    delay_rows: list[list[Cell]] = []
    for task in _memory_tasks(tasks):
        for summary in summaries:
            if task not in summary["tasks"]:
                continue
            result = summary["tasks"][task]
            recall = result["recall"]
            names = EstimateCell.of(result["names_kept"], _NAMES)
            accuracy = EstimateCell.of(recall["accuracy"] if recall else None, SHARE)
            memory_rows.append([summary["name"], task, names, accuracy])
            if recall:
                shares = [EstimateCell.of(recall["by_delay"][delay], SHARE) for delay in DELAYS]
                delay_rows.append([summary["name"], task, *shares])
    note = "With 95% intervals over games."
    return [
        DataTable(
            "memory", "Names kept and recall", note, ["Agent", "Task", "Names kept", "Recall"], memory_rows
        ),
        DataTable("recall", "Recall by delay", note, ["Agent", "Task", *DELAYS], delay_rows),
    ]


def recall_pictures(summaries: Sequence[Summary], tasks: Sequence[str], suffix: str) -> list[Picture]:
    """Returns a plot with a panel for each memory task, unless no agent's recall was measured."""
    from hatsim.plots.panels import Panel, line_panels

    panels = []
    for task in _memory_tasks(tasks):
        series = {}
        for summary in summaries:
            recall = summary["tasks"].get(task, {}).get("recall")
            if recall:
                series[summary["name"]] = [recall["by_delay"][delay] for delay in DELAYS]
        if series:
            panels.append(Panel([task], series, is_share=True))
    if not panels:
        return []
    draw = partial(line_panels, "True claims (95% intervals)", "Delay, in decisions", DELAYS, panels)
    description = "The share of true claims at each delay, as under Recall by delay."
    return [Picture(f"recall{suffix}", description, draw, partial(draw, is_narrow=True))]


def memory_in_words(summary: Summary) -> list[str]:
    """Returns two short sentences for each memory task, or one if recall was not measured."""
    lines = []
    for task in _memory_tasks(list(summary["tasks"])):
        result = summary["tasks"][task]
        line = f"In {task} it keeps {_in_words(result['names_kept'], '.1f', ' names')}."
        recall = result["recall"]
        if recall and recall["accuracy"]:
            measured = {delay: share for delay, share in recall["by_delay"].items() if share}
            shares = ", ".join(f"{share['value']:.0%} at {delay}" for delay, share in measured.items())
            line += f" Recall is {_in_words(recall['accuracy'], '.0%')}; by delay, {shares}."
        lines.append(line)
    return lines


def _memory_tasks(tasks: Sequence[str]) -> list[str]:
    return [task for task in tasks if TASKS[task].cards]


def _in_words(estimate: Mapping[str, Any], form: str, unit: str = "") -> str:
    text = f"{estimate['value']:{form}}{unit}"
    if estimate["low"] is None or estimate["high"] is None:
        return text
    return f"{text} ({estimate['low']:{form}} to {estimate['high']:{form}})"
