"""The sentences that open a suite's report: the scale, the best estimate, and what was left out."""

from collections.abc import Mapping, Sequence
from typing import Any

from hatsim.core.tasks import SCORED, TASKS
from hatsim.reports.table import MEAN, SHARE, EstimateCell, shown
from hatsim.suite.scores import references_of
from hatsim.util.english import counted, listed

Summary = Mapping[str, Any]

SCALE = (
    "In each task a score of 0 means playing as well as a naive reference bot, and 1 as well as a strong "
    "one. An agent can fall outside that range."
)


def opening_of(summaries: Sequence[Summary]) -> list[str]:
    if len(summaries) > 1:
        return [SCALE, "A dash marks a task that an agent did not play, or a mean that needs such a task."]
    summary = summaries[0]
    return [SCALE, *_best_estimate(summary), *_left_out(summary)]


def _skipped_in_words(summary: Summary) -> list[str]:
    if not summary["skipped"]:
        return []
    return [f"It skipped {listed(summary['skipped'])}, which it cannot play."]


def skipped_legend(summary: Summary) -> dict[str, str]:
    """Gives each reason for skipping once, under the tasks that it applies to."""
    tasks_by_reason: dict[str, list[str]] = {}
    for task, reason in summary["skipped"].items():
        tasks_by_reason.setdefault(reason, []).append(task)
    return {listed(tasks): reason for reason, tasks in tasks_by_reason.items()}


def references_legend(names: Sequence[str]) -> dict[str, str]:
    """Says what each task measures, and which bots and raw results its 0 and 1 stand for."""
    legend = {}
    for name in names:
        task = TASKS[name]
        references = references_of(task)
        naive = _raw_in_words(references["naive"], task.pays_points)
        strong = _raw_in_words(references["strong"], task.pays_points)
        legend[name] = (
            f"{task.measures}. 0 is {task.naive}, which {naive}; 1 is {task.strong}, which {strong}."
        )
    return legend


def _raw_in_words(raw: float, is_points: bool) -> str:
    return f"gets {MEAN.number(raw)} points" if is_points else f"wins {SHARE.number(raw)}%"


def _best_estimate(summary: Summary) -> list[str]:
    """Leads with the broadest score that the agent has, and then gives its worst and best task."""
    name = summary["name"]
    means = []
    for group in ("overall", "memory", "bluffing"):
        if summary["scores"][group]:
            means.append(f"the {group} score is {_score_in_words(summary['scores'][group])}")
    scores = {task: result["score"] for task, result in summary["tasks"].items()}
    worst = min(scores, key=lambda task: scores[task]["value"])
    best = max(scores, key=lambda task: scores[task]["value"])
    extent = f"{_score_in_words(scores[best])} in {best}"
    if worst != best:
        extent = f"from {_score_in_words(scores[worst])} in {worst} to {extent}"
    intervals = "Brackets hold 95% intervals."
    if not means:
        return [f"{name} scores {extent}.", intervals]
    return [
        f"For {name}, {listed(means)}.",
        "In such a mean, no task counts as less than 0 or more than 1.",
        f"It scores {extent}.",
        intervals,
    ]


def _left_out(summary: Summary) -> list[str]:
    sentences = _skipped_in_words(summary)
    missing = [task for task in SCORED if task not in summary["tasks"]]
    if not missing:
        return sentences
    not_asked = [task for task in missing if task not in summary["skipped"]]
    if not_asked:
        sentences.append(f"It did not play {listed(not_asked)}.")
    return [*sentences, f"An overall score needs all {counted(len(SCORED), 'task')}, so it has none."]


def _score_in_words(score: Mapping[str, Any]) -> str:
    value, interval = shown(EstimateCell.of(score, MEAN))
    return f"{value} ({interval})" if interval else value
