"""A study of people in the browser: each participant's games and screens."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from hatsim.core.registry import find_game
from hatsim.core.settings import make_setup
from hatsim.core.tasks import find_task
from hatsim.envs.opponents import Opponents
from hatsim.people.design import Condition, Design, PlannedGame
from hatsim.people.folder import claimed, record_path, server_folder
from hatsim.people.study_file import HumanStudy
from hatsim.suite.seating import AGENT
from hatsim.suite.single_game import schedule_of
from hatsim.tournaments.python_loop import GameRunner
from hatsim.web.casual import deal_against
from hatsim.web.programme import DEFAULT_PACE, Deal, GamePlan
from hatsim.web.protocol import Notice
from hatsim.web.server import Address, Server, opened

_ABOUT_BELIEFS = (
    "Before each move you are asked what you think a card is. The other players never learn your answer, "
    "and it does not change your score. Your move need not agree with it."
)
_ABOUT_SEALS = (
    "In this game the computer remembers for you. A card that it recalls has its name on its back, with a "
    "question mark. The objects get new names at every turn, so go by what the table shows now."
)
_ABOUT_PRACTICE = "This game is for practice, and does not count."


class OwnTable:
    """Deals the games of a condition that sets its own table. The deal's number gives the person's seat."""

    is_sealed = False

    def __init__(self, condition: Condition) -> None:
        self._seed = condition.seed
        setup = make_setup(condition.game, dict(condition.options))
        self._by_seat = [
            Opponents(setup, condition.against, None, None, seat) for seat in range(setup.players)
        ]

    def deal(self, code: str, number: int) -> Deal:
        opponents = self._by_seat[number % len(self._by_seat)]
        deal = deal_against(opponents, code, self._seed, number)
        deal.session.carried = {"deal": number}
        return deal


class TaskTable:
    """Deals a task's games as `hatsim evaluate` does: the same cards, seats, opponents and memory."""

    def __init__(self, name: str) -> None:
        task = find_task(name)
        self._schedule = schedule_of(task.name, None if task.fixes_memory else task.memory)
        self.is_sealed = AGENT in self._schedule.sealed_labels()

    def deal(self, code: str, number: int) -> Deal:
        schedule = self._schedule
        line_up = schedule.line_ups(range(number, number + 1))[0].tolist()
        runner = GameRunner(schedule)
        runner.begin(number, line_up, np.zeros(1, schedule.setup.rules.COUNTERS))
        seat = line_up.index(0)  # The agent is a task's first bot.
        players = [schedule.roster.descriptions[bot] for bot in line_up]
        players[seat] = code
        return Deal(runner.session, runner.seats, seat, players)


Tables = dict[str, OwnTable | TaskTable]
"""By the condition's name."""


class Participant:
    """One participant's `Programme`. No screen names a condition, a bot or the study's title."""

    def __init__(self, design: Design, participant: int, tables: Tables, folder: Path) -> None:
        self._design = design
        self._games = design.games_of(participant)
        self._tables = tables
        self._folder = folder
        self.code = design.codes[participant]
        self.games = len(self._games)

    def plan(self, number: int) -> GamePlan:
        game = self._games[number - 1]
        condition = self._design.conditions[game.condition]
        return GamePlan(
            deal=partial(self._deal, game),
            kind=game.condition,
            record=record_path(self._folder, self.code, number),
            welcome=self._welcome(game),
            pace=DEFAULT_PACE if condition.pace is None else condition.pace,
            asks_beliefs=condition.belief,
            allows_advice=condition.advice,
            is_guided=self._design.guided and number == 1,
        )

    def _deal(self, game: PlannedGame, seed: int, is_guided: bool) -> Deal:
        """Ignores the server's seed, as the design fixes each deal. A guided game has the usual table."""
        return self._tables[game.condition].deal(self.code, game.deal)

    def _welcome(self, game: PlannedGame) -> Notice:
        design = self._design
        condition = design.conditions[game.condition]
        earlier = self._games[: game.number - 1]
        paragraphs = []
        if not earlier:
            paragraphs += paragraphs_of(design.instructions)
        if not earlier or earlier[-1].condition != game.condition:
            paragraphs += paragraphs_of(condition.instructions)
            if self._tables[game.condition].is_sealed:
                paragraphs.append(_ABOUT_SEALS)
        was_asked = any(design.conditions[other.condition].belief for other in earlier)
        if condition.belief and not was_asked:
            paragraphs.append(_ABOUT_BELIEFS)
        if game.is_practice:
            paragraphs.append(_ABOUT_PRACTICE)
        elif earlier and earlier[-1].is_practice:
            paragraphs.append("The practice is over. From here on, the games count.")
        if not earlier or design.conditions[earlier[-1].condition].game != condition.game:
            paragraphs.append("The button Rules shows the rules during the game.")
        if earlier:
            paragraphs.append("You can take a break now. Your link brings you back here.")
        return Notice(title=find_game(condition.game).title, paragraphs=paragraphs, button="Start")

    def reveals(self, number: int, played: int) -> bool:
        """An ending names the bots and their lies, which would help in every later game."""
        return self._design.ending and played == self.games

    def farewell(self) -> Notice:
        paragraphs = paragraphs_of(self._design.farewell)
        paragraphs.append(f"Your games are saved under the code {self.code}. You can close this page.")
        return Notice(title="Thank you for taking part", paragraphs=paragraphs)


def paragraphs_of(text: str) -> list[str]:
    """Splits text at its empty lines."""
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


@contextmanager
def study_opened(study: HumanStudy, folder: Path, address: Address) -> Iterator[tuple[Design, Server]]:
    """Starts or resumes a study, and gives a server that is ready to run."""
    with claimed(study, folder) as design:
        tables: Tables = {}
        for name, condition in design.conditions.items():
            tables[name] = TaskTable(condition.task) if condition.task else OwnTable(condition)
        participants = [Participant(design, number, tables, folder) for number in range(design.participants)]
        with opened(participants, server_folder(folder), address) as server:
            yield design, server
