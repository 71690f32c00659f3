"""What one seat may know. Bots, encoders and resampling get this, never the state."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from hatsim.compiled.jit import Array, Record
from hatsim.engine.parts import PLAYING
from hatsim.engine.scene import Scene

if TYPE_CHECKING:
    from hatsim.engine.setup import Setup


def seat_names(players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(players)]


class View:
    """A snapshot: it does not change as the game goes on. Each game's subclass adds what lies on its table.

    Seats are absolute here; tensors count them from the observer.
    """

    _tests_memory: ClassVar[bool] = False
    """Whether a person must not be able to look back at earlier events."""
    _said: Mapping[int, str] = MappingProxyType({})
    """Words that were said in free text, by the number of their first event."""

    def __init__(self, setup: "Setup", notation: Any, seat: int, views: Array, legal: Array) -> None:
        self._setup, self._notation, self._views, self._legal = setup, notation, views, legal
        self.seat = seat

    @property
    def _record(self) -> Record:
        return self._views[0]

    @property
    def _table(self) -> Record:
        return self._views[0]["table"]

    @property
    def game(self) -> str:
        return self._setup.definition.name

    @property
    def options(self) -> dict[str, Any]:
        return self._setup.options.model_dump()

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        table = self._table
        return int(table["to_move"]) if table["status"] == PLAYING else None

    @property
    def action_mask(self) -> Array:
        """A one for each legal action; all zero while the seat waits."""
        return self._legal.copy()

    @property
    def legal_actions(self) -> list[int]:
        actions: list[int] = self._legal.view(bool).nonzero()[0].tolist()
        return actions

    @property
    def legal_moves(self) -> list[str]:
        return list(map(self._notation.action_name, self.legal_actions))

    def observation(self, **encoding: Any) -> Array:
        """The tensor that an environment with this seat's memory model and these settings would give."""
        return self._setup.encoder_for(self.seat, encoding).encode(self._views)

    @property
    def events(self) -> Sequence[Any]:
        """What happened since this seat last decided, its own move included, oldest first."""
        record = self._record
        return [self._event(*fields) for fields in record["events"][: record["event_count"]].tolist()]

    @property
    def missed_events(self) -> int:
        """How many earlier events since this seat last decided were too many to keep."""
        return int(self._record["missed"])

    def _event(self, *fields: Any) -> Any:
        """One event record's fields as the game's readable event."""
        raise NotImplementedError

    def _scene(self, state: Record | None = None, seats: Sequence[str] | None = None) -> Scene:
        return self._setup.definition.scene(self, seats or seat_names(self.players), state)

    # What `hatsim.prose` is made of. A game that overrides none of these is still playable in text.

    def _rules(self) -> str:
        return f"The game is {self._setup.definition.title}, for {self.players} players."

    def _table_text(self, seats: Sequence[str]) -> str:
        return str(self._scene(seats=seats))

    def _told(self, seats: Sequence[str]) -> list[str]:
        record = self._record
        return [self._notation.tell(event, seats) for event in record["events"][: record["event_count"]]]

    def _choices(self) -> str:
        return ", ".join(self.legal_moves)

    def _free_verb(self) -> str | None:
        """The move that may now be followed by any text."""
        return None

    def _can_be_said(self, text: str) -> bool:
        return bool(text)

    def __str__(self) -> str:
        return str(self._scene())

    def __repr__(self) -> str:
        return f"<view of {self.game} from seat {self.seat}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        is_alike = self._views.dtype == other._views.dtype and bool(self._views == other._views)
        return is_alike and self._said == other._said
