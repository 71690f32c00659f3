"""Casual play: as many games at one kind of table as the person likes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from hatsim.bots.seats import Seats
from hatsim.core.session import Session
from hatsim.core.settings import make_setup
from hatsim.engine.bot_calls import LEARNER
from hatsim.engine.controls import Controls
from hatsim.engine.definition import GameDefinition
from hatsim.engine.setup import Setup
from hatsim.envs.opponents import Opponents, opponents_at
from hatsim.runs.folders import read_json
from hatsim.util.english import counted
from hatsim.util.errors import InputError, quoted
from hatsim.util.files import owning, write_json
from hatsim.util.parameters import seed_key
from hatsim.web.programme import DEFAULT_PACE, MAX_PACE, Deal, GamePlan
from hatsim.web.protocol import Notice

FORMAT = "hatsim-casual-play/1"
DESCRIPTION = "table.json"
DEFAULT_NAME = "human"


def deal_against(opponents: Opponents, name: str, seed: int, number: int = 0) -> Deal:
    """Deals game `number` of a seed as a single-seat environment does, with `name` in the learner's seat."""
    line_up = opponents.line_up(seed, number)
    session = Session(opponents.setups.of(line_up), seed)
    session.begin(seed, number)
    session.deal()
    seats = Seats(opponents.bots, opponents.labels)
    seats.begin(session, line_up)
    players = [name if bot == LEARNER else opponents.labels[bot] for bot in line_up]
    return Deal(session, seats, line_up.index(LEARNER), players)


def lesson_of(definition: GameDefinition) -> Opponents:
    """Returns the table of a game's guided game."""
    lesson = (definition.controls or Controls).lesson
    setup = make_setup(definition, dict(lesson.options))
    return opponents_at(
        setup, [lesson.opponent] if lesson.opponent else None, seat=0, table="The guided game's table"
    )


def _welcome(setup: Setup) -> Notice:
    bots = counted(setup.players - 1, "bot")
    paragraphs = [f"You share the table with {bots}. Who is who is revealed at the end."]
    if setup.definition.tests_memory:
        paragraphs.append("What is shown and said fades, so keep your eyes on the table.")
    return Notice(title=setup.definition.title, paragraphs=paragraphs, button="Play")


@dataclass(frozen=True, kw_only=True)
class CasualTable:
    """What the flags of `hatsim play` say about the table."""

    game: str
    options: dict[str, Any] = field(default_factory=dict)
    bots: list[str] | None = None
    seat: int | None = None
    seed: int | None = None
    name: str = DEFAULT_NAME

    def description(self) -> dict[str, Any]:
        """Returns the table as it is stored, whatever the order of the flags."""
        description: dict[str, Any] = json.loads(json.dumps(asdict(self), sort_keys=True, default=str))
        return {"format": FORMAT, **description}


class CasualPlay:
    code = "casual"
    games = None

    def __init__(self, table: CasualTable, folder: Path, pace: float) -> None:
        if not 0 <= pace <= MAX_PACE:
            raise InputError(f"--pace is a number of seconds from 0 to {MAX_PACE}, not {pace:g}")
        setup = make_setup(table.game, dict(table.options))
        self._name = table.name
        self._seed = None if table.seed is None else seed_key(table.seed)
        self._folder = folder
        self._pace = pace
        self._welcome = _welcome(setup)
        self._opponents = opponents_at(setup, table.bots, table.seat)
        self._lesson = lesson_of(setup.definition)

    def plan(self, number: int) -> GamePlan:
        return GamePlan(
            deal=partial(self._deal, number),
            record=self._folder / "records" / f"{number:03}.json",
            guided_record=self._folder / "guided" / f"{number:03}.json",
            welcome=self._welcome,
            pace=self._pace,
            shown_name=None if self._name == DEFAULT_NAME else self._name,
            allows_advice=True,
            offers_guide=True,
            may_leave=True,
        )

    def _deal(self, number: int, random_seed: int, is_guided: bool) -> Deal:
        seed = random_seed if self._seed is None else self._seed
        opponents = self._lesson if is_guided else self._opponents
        return deal_against(opponents, self._name, seed, number - 1)

    def reveals(self, number: int, played: int) -> bool:
        return True

    def farewell(self) -> Notice:
        return Notice(title="Thank you for playing")


@contextmanager
def casual_play(table: CasualTable, folder: Path, pace: float | None = None) -> Iterator[CasualPlay]:
    """Claims a folder that is new, or that holds earlier play at the same table."""
    programme = CasualPlay(table, folder, DEFAULT_PACE if pace is None else pace)
    description = table.description()
    path = folder / DESCRIPTION
    with owning(folder, DESCRIPTION):
        stored = read_json(path, FORMAT) if path.exists() else description
        for key, value in description.items():
            if stored.get(key) != value:
                raise InputError(
                    f"{folder} holds games with {key}={quoted(stored.get(key))}, not {quoted(value)}. "
                    "Give the same flags to go on there, or choose another folder"
                )
        write_json(path, description)
        yield programme
