"""One of a task's games, played move by move from outside. It is the game that `hatsim evaluate` plays."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from hatsim.core.tasks import find_task
from hatsim.engine.tournament_loop import OUTCOME
from hatsim.engine.view import View
from hatsim.statistics.intervals import Estimate
from hatsim.suite.scores import outcome_column
from hatsim.suite.seating import AGENT, schedule_for
from hatsim.tournaments.accumulator import Accumulator
from hatsim.tournaments.python_loop import GameRunner
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError


class _Outside:
    """Holds the agent's seat. It seems to answer in bulk, so that the runner stops at each of its turns."""

    tables = 1

    def __init__(self, memory: str | None) -> None:
        self.view_memory = memory

    def act(self, view: View, rng: np.random.Generator) -> int:
        raise NotImplementedError

    act_together = act


@cache
def schedule_of(name: str, memory: str | None = None) -> Schedule:
    """Returns a task's games for an agent that may bring a memory model."""
    task = find_task(name)
    if memory is not None and task.fixes_memory:
        raise InputError(f"{task.name} fixes the agent's memory model as {task.memory}; leave out memory")
    return schedule_for(task, _Outside(memory), None)


class TaskGame:
    """The game of this number in a task, which waits for each of the agent's moves."""

    def __init__(self, name: str, number: int, memory: str | None = None) -> None:
        self._task = find_task(name)
        self._schedule = schedule_of(name, memory)
        self._number = number
        self._line_ups = self._schedule.line_ups(range(number, number + 1))
        self._counters = np.zeros(1, self._schedule.setup.rules.COUNTERS)
        self._outcomes = np.zeros(1, OUTCOME)
        self.view: View | None = None
        """What the agent sees now. It is None once the game is over."""
        self._runner = GameRunner(self._schedule)
        self._runner.begin(number, self._line_ups[0].tolist(), self._counters)
        self.play(None)

    def play(self, move: Any) -> None:
        """Plays the agent's move, and the others' until its next turn."""
        runner = self._runner
        labels = self._schedule.roster.labels
        waiting = runner.play_on(move)
        while waiting is not None and labels[waiting] != AGENT:  # a network, too, answers in bulk
            runner.seats.play(runner.session)
            waiting = runner.play_on()
        if waiting is None:
            self.view = None
            runner.session.write_outcome(self._outcomes, 0)
        else:
            self.view = runner.session.view()

    @property
    def rng(self) -> np.random.Generator:
        """The random stream that a bot in the agent's seat would be given."""
        _, _, rng = self._runner.seats.question(self._runner.session)
        return rng

    def record(self) -> dict[str, Any]:
        players = [self._schedule.roster.labels[bot] for bot in self._line_ups[0]]
        return self._runner.session.to_record() | {"players": players}

    def rows(self) -> pl.DataFrame:
        """Returns a tournament's rows of this game, once it is over."""
        schedule = self._schedule
        ids = schedule.game_ids(np.array([self._number]))
        labels = schedule.roster.labels
        return rows_of(schedule.setup, labels, ids, self._line_ups, self._outcomes, self._counters)

    def outcome(self) -> float:
        """Returns the agent's win or points."""
        return float(self.rows().filter(bot=AGENT)[outcome_column(self._task)][0])


def agent_figures(name: str, games: Sequence[pl.DataFrame]) -> dict[str, Estimate | None]:
    """Estimates, from the `rows` of some games, the figures that a tournament's report would show."""
    schedule = schedule_of(name)
    setup = schedule.setup
    statistics = setup.definition.statistics(setup.options)
    accumulator = Accumulator(statistics, schedule.roster.labels, setup.players, setup.options.sides)
    # A game in which nothing was probed lacks the columns that count probes.
    rows = pl.concat(games, how="diagonal").fill_null(0)
    accumulator.add(rows.sort("deal", maintain_order=True))
    figures = accumulator.summary()["bots"][AGENT]
    shown = list(statistics.full_headline.values())
    for table in statistics.tables.values():
        shown += table.columns.values()
    return {figure: figures.get(figure) for figure in (*shown, *statistics.rare_metrics)}
