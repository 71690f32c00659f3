"""From the runs of each task to an evaluation's scores and warnings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hatsim.core.tasks import GROUPS, TASKS, Task, find_task
from hatsim.statistics.capped import capped_share, is_notable
from hatsim.statistics.intervals import Estimate
from hatsim.statistics.seeds import across_seeds
from hatsim.suite.names_kept import names_kept
from hatsim.suite.recall import combined_recall
from hatsim.suite.scores import raw_limits, scaled
from hatsim.suite.tracks import UNDECLARED, joint_background
from hatsim.util.english import counted, listed

_HOW_TO_DECLARE = (
    "Nothing shows how this agent was trained, so it stands in no track. "
    "Declare it with --track, --decisions and --parameters, or with those keywords of hatsim.evaluate."
)

_LOW_CEILING = 0.5
"""If the flawless reader surely scores less, a model's score measures its context."""

Runs = list[dict[str, Any]]
"""What a summary keeps of each seed's tournament in one task."""


def combined(runs_by_task: Mapping[str, Runs], unfinished: Sequence[str]) -> dict[str, Any]:
    """Returns the keys of a summary that follow from its runs, and from the tasks that were cut short."""
    tasks = {}
    warnings = [
        f"{name} is unfinished, and left out. Evaluate that task again to finish it." for name in unfinished
    ]
    for name, runs in runs_by_task.items():
        task = find_task(name)
        tasks[name] = _of_task(task, runs)
        warnings += _warnings(task, runs)
    all_runs = [run for runs in runs_by_task.values() for run in runs]
    background = joint_background(all_runs)
    warnings += _memory_warnings(runs_by_task)
    if background["track"] == UNDECLARED:
        warnings.append(_HOW_TO_DECLARE)
    scores = {}
    for group, names in GROUPS.items():
        is_whole = all(name in tasks for name in names)
        scores[group] = clipped_mean([tasks[name]["score"] for name in names]) if is_whole else None
    return background | {
        "games": sum(run["games"] for run in all_runs),
        "marks": list(_marks(tasks, all_runs, background["declared"])),
        "scores": scores,
        "score": scores["overall"],
        "tasks": tasks,
        "warnings": warnings,
    }


def clipped_mean(scores: Sequence[Estimate]) -> Estimate:
    """Returns the mean of the tasks' scores, each clipped to the range from 0 to 1.

    Its interval reaches as far as the tasks' own do on average, which holds even if they all err the same
    way. Clipping their bounds instead would be too sure of an agent that is at 0 or 1 in many tasks.
    """
    value = float(np.mean([np.clip(score["value"], 0, 1) for score in scores]))
    mean: Estimate = {"value": value}
    for bound, limit in (("low", 0.0), ("high", 1.0)):
        if any(score[bound] is None for score in scores):
            mean[bound] = limit
        else:
            reach = np.mean([score[bound] - score["value"] for score in scores])
            mean[bound] = float(np.clip(value + reach, 0, 1))
    return mean


def _marks(tasks: Mapping[str, Any], runs: Runs, declared: Sequence[str]) -> Iterator[str]:
    """Yields what a reader must know before comparing this agent's row with another."""
    if any(run["is_scripted"] for run in runs):
        yield "scripted"
    if any(run["memory"] for run in runs):
        yield "brings a memory model"
    fewer = [result["games"] for name, result in tasks.items() if result["games"] < TASKS[name].games]
    if fewer:
        yield f"fewer games, down to {min(fewer):,}"
    if any(run["has_unknown_start"] for run in runs):
        yield "its start is not counted"
    if declared:
        yield f"declared {', '.join(declared)}"


def _memory_warnings(runs_by_task: Mapping[str, Runs]) -> Iterator[str]:
    tasks_by_memory: dict[str, list[str]] = {}
    for name, runs in runs_by_task.items():
        for memory in sorted({run["memory"] for run in runs} - {None}):
            tasks_by_memory.setdefault(memory, []).append(name)
    for memory, names in tasks_by_memory.items():
        yield (
            f"In {listed(names)} the bot brings the memory model {memory} in place of the task's, "
            "so its score measures that model too."
        )


def _of_task(task: Task, runs: Runs) -> dict[str, Any]:
    if len(runs) == 1:
        raw = dict(runs[0]["raw"])
    else:
        raw = across_seeds([run["raw"] for run in runs], raw_limits(task), same_deals=True) or {}
    score = scaled(task, raw)
    return {
        "score": score,
        "raw": raw,
        "names_kept": names_kept(task, raw),
        "recall": combined_recall(runs),
        **_reader_of(runs),
        **joint_background(runs),
        "games": min(run["games"] for run in runs),
        "capped": sum(run["capped"] for run in runs),
        "substitutes": sum(run["substitutes"] for run in runs),
        "runs": runs,
    }


def _reader_of(runs: Runs) -> dict[str, Any]:
    """Returns the key `reader`, if the seeds have one and the same."""
    reader = runs[0].get("reader")
    is_shared = all(run.get("reader") == reader for run in runs)
    return {"reader": reader} if reader and is_shared else {}


def _warnings(task: Task, runs: Runs) -> Iterator[str]:
    reader = _reader_of(runs).get("reader")
    if reader and reader["score"]["high"] is not None and reader["score"]["high"] < _LOW_CEILING:
        yield (
            f"In {task.name}, even a flawless reader scores only {reader['score']['value']:z.2f} with "
            f"context={reader['context']}, so the score says little about the model. Raise context."
        )
    substitutes = sum(run["substitutes"] for run in runs)
    if substitutes:
        games = sum(run["games_lost_to_substitutes"] for run in runs)
        moves = counted(substitutes, "move was", "moves were")
        lost = counted(games, "game with such a substitute counts", "games with such a substitute count")
        yield f"In {task.name}, {moves} illegal or unusable. The {lost} as lost."
    for run in filter(is_notable, runs):
        whose = f" for bot {run['bot']}" if len(runs) > 1 else ""
        yield (
            f"In {task.name}, {capped_share(run)} of the games were capped{whose} ({run['capped']:,} of "
            f"{run['games']:,}). They are ranked as they stood."
        )
    of_the_bots = [warning for run in runs for warning in run.get("warnings", ())]
    for warning in dict.fromkeys(of_the_bots):
        yield f"In {task.name}, {warning}"
