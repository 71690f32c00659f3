"""What a flawless reader scores with a language model's context: how far the prompts let the model go."""

from functools import cache
from io import BytesIO
from typing import Any

import polars as pl

from hatsim import prose
from hatsim.core.tasks import Task, find_task
from hatsim.engine.view import View
from hatsim.statistics.intervals import Estimate
from hatsim.suite.scores import outcome_column, raw_estimate, scaled
from hatsim.suite.seating import AGENT, agent_of, schedule_for
from hatsim.suite.single_game import TaskGame
from hatsim.tournaments.play import play_chunk
from hatsim.tournaments.schedule import Schedule
from hatsim.util.specs import Spec, parse_spec


def default_context(name: str) -> int:
    """Returns how many events a prompt shows in a task, unless the user says."""
    return prose.default_context(_first_view(name))


def reader_score(name: str, context: int | None, games: int) -> Estimate | None:
    """Returns the reader's score in a task's first `games` games, or None if the task has no reader."""
    task = find_task(name)
    if task.reader is None:
        return None
    if context is None:
        context = default_context(name)
    return scaled(task, _raw_result(name, context, games))


def reader_beside(task: Task, schedule: Schedule) -> dict[str, Any] | None:
    """Returns what a summary keeps of the reader, if the agent sees nothing but a window of events."""
    agent = agent_of(schedule)
    if task.reader is None or not hasattr(agent, "context_at"):
        return None
    context = agent.context_at(_first_view(task.name))
    if context is None:
        return None
    return {"context": context, "score": reader_score(task.name, context, schedule.games)}


@cache
def _first_view(name: str) -> View:
    view = TaskGame(name, 0).view
    assert view is not None
    return view


@cache
def _raw_result(name: str, context: int, games: int) -> Estimate:
    task = find_task(name)
    reader = parse_spec(str(task.reader))
    spec = Spec(reader.name, {**reader.arguments, "context": context})
    schedule = schedule_for(task, str(spec), games)
    played = play_chunk(schedule, range(schedule.deals))
    if played.failure:
        raise played.failure
    rows = pl.read_parquet(BytesIO(played.parquet)).filter(bot=AGENT)
    return raw_estimate(task, rows[outcome_column(task)].to_numpy())
