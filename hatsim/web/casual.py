"""Casual play: as many games at one kind of table as the person likes."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hatsim.bots.seats import Seats
from hatsim.core.session import Session
from hatsim.envs.opponents import Opponents
from hatsim.engine.bot_calls import LEARNER
from hatsim.web.programme import Deal, GamePlan
from hatsim.web.protocol import Notice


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


@dataclass(frozen=True, kw_only=True)
class CasualPlay:
    opponents: Opponents
    title: str
    folder: Path
    pace: float
    name: str
    """The person's name in the records."""
    shown_name: str | None = None
    seed: int | None = None
    code: str = "casual"
    games: None = None

    def plan(self, number: int) -> GamePlan:
        return GamePlan(
            deal=partial(self._deal, number),
            record=self.folder / "records" / f"{number:03}.json",
            welcome=Notice(title=self.title, button="Play"),
            pace=self.pace,
            shown_name=self.shown_name,
            allows_advice=True,
            offers_guide=True,
            may_leave=True,
        )

    def _deal(self, number: int, random_seed: int) -> Deal:
        seed = random_seed if self.seed is None else self.seed
        return deal_against(self.opponents, self.name, seed, number - 1)

    def reveals(self, number: int, played: int) -> bool:
        return True

    def farewell(self) -> Notice:
        return Notice(title="Thank you for playing")
