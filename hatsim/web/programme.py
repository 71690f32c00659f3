"""The games that one link stands for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from hatsim.bots.seats import Seats
from hatsim.core.session import Session
from hatsim.web.protocol import Notice

DEFAULT_PACE = 2.0
MAX_PACE = 60


class Deal(NamedTuple):
    """A game that is dealt, and in which nobody has moved."""

    session: Session
    seats: Seats
    """The bots. `begin` has been called."""
    seat: int
    """The person's."""
    players: Sequence[str]
    """By seat, the names for the record."""


@dataclass(frozen=True, kw_only=True)
class GamePlan:
    deal: Callable[[int, bool], Deal]
    """Takes a secret random seed, which it may ignore, and whether the game is guided.

    The same arguments must give the same deal.
    """
    kind: str = ""
    """Plans of one kind have the same game, options and bots, so only one is compiled and tried ahead."""
    record: Path
    guided_record: Path | None = None
    """Takes the place of `record` if the person chooses to be guided, since that is another table."""
    welcome: Notice
    pace: float
    shown_name: str | None = None
    """The person's name at the table. By default it is as neutral as the bots'."""
    asks_beliefs: bool = False
    allows_advice: bool = False
    is_guided: bool = False
    offers_guide: bool = False
    """Whether the person may choose to be guided."""
    may_leave: bool = False
    """Whether the person may go on to the next game without finishing this one."""

    def record_path(self, is_guided: bool) -> Path:
        return self.guided_record if is_guided and self.guided_record else self.record


class Programme(Protocol):
    """A visitor's games, numbered from 1. It keeps no state, as the server stores how far they have got."""

    @property
    def code(self) -> str:
        """Identifies the visitor, and is fit to be a file's name."""

    @property
    def games(self) -> int | None:
        """How many games there are, or None if they have no end."""

    def plan(self, number: int) -> GamePlan: ...

    def reveals(self, number: int, played: int) -> bool:
        """Whether the ending of game `number` may be seen once `played` games are over."""

    def farewell(self) -> Notice: ...
