"""One of a task's games, played move by move from outside. It is the game that `hatsim evaluate` plays."""

from functools import cache
from typing import Any

import numpy as np

from hatsim.core.tasks import find_task
from hatsim.engine.tournament_loop import OUTCOME
from hatsim.engine.view import View
from hatsim.suite.seating import AGENT, schedule_for
from hatsim.tournaments.python_loop import GameRunner
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule


class _Outside:
    """A runner stops for a bot that answers in bulk."""

    tables = 1

    def act(self, view: View, rng: np.random.Generator) -> int:
        raise NotImplementedError

    act_together = act


@cache
def _schedule_of(name: str) -> Schedule:
    return schedule_for(find_task(name), _Outside(), None)


class TaskGame:
    def __init__(self, name: str, number: int) -> None:
        self._task, self._schedule, self._number = find_task(name), _schedule_of(name), number
        self._runner, self._line_ups = (
            GameRunner(self._schedule),
            self._schedule.line_ups(range(number, number + 1)),
        )
        self._counters = np.zeros(1, self._schedule.setup.rules.COUNTERS)
        self._outcomes = np.zeros(1, OUTCOME)
        self._runner.begin(number, self._line_ups[0].tolist(), self._counters)
        self.play(None)

    def play(self, move: Any) -> None:
        """Plays the agent's move, and the others' until its next turn."""
        self.view = None if self._runner.play_on(move) is None else self._runner.session.view()
        """None once the game is over."""
        if self.view is None:
            self._runner.session.write_outcome(self._outcomes, 0)

    def record(self) -> dict[str, Any]:
        return self._runner.session.to_record()

    def outcome(self) -> float:
        """The agent's win or points."""
        schedule, outcomes = self._schedule, self._outcomes
        ids = schedule.game_ids(np.array([self._number]))
        rows = rows_of(schedule.setup, schedule.roster.labels, ids, self._line_ups, outcomes, self._counters)
        return float(rows.filter(bot=AGENT)["score" if self._task.pays_points else "win"][0])
