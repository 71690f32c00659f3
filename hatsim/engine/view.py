"""What one seat may know. Bots, encoders and resampling get this, never the state."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array, Record
from hatsim.engine.scene import Scene
from hatsim.engine.setup import Setup
from hatsim.engine.state import PLAYING
from hatsim.util.errors import HatsimError, InputError


class NoMemoryError(HatsimError):
    """A bot read what its memory model recalls, and has none."""

    def __init__(self, name: str = "recalled") -> None:
        super().__init__(name)

    def __str__(self) -> str:
        return (
            f"reads `{self.args[0]}` but has no memory model, so it would never recall anything. "
            'Add this line to its class: view_memory = "slots(capacity=3)"'
        )


def seat_names(players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(players)]


@lru_cache(maxsize=256)
def _ones_in(mask: bytes) -> list[int]:
    """Returns the legal actions of a mask. They are cached, as most games have few different masks."""
    ones: list[int] = np.frombuffer(mask, np.bool_).nonzero()[0].tolist()
    return ones


class RawView:
    """The compiled form of a view, for code that is built on `hatsim.sdk`."""

    __slots__ = ("_records", "data", "notation", "said", "setup", "was_encoded")

    def __init__(self, setup: Setup, notation: Any, data: bytearray, said: Mapping[int, str]) -> None:
        self.setup = setup
        self.notation = notation
        self.data = data
        """A VIEW record and then the mask. Arrays over it are made only if needed, as they take long."""
        self.said = said
        """Words that were said in free text, by the number of their first event."""
        self.was_encoded = False
        """Whether a bot has asked for it as a tensor."""
        self._records: Array | None = None

    @property
    def records(self) -> Array:
        """An array of one VIEW record, as compiled functions take it."""
        if self._records is None:
            self._records = np.ndarray(1, self.setup.rules.VIEW, self.data)
        return self._records

    @property
    def mask(self) -> Array:
        return np.frombuffer(self.data, np.int8, -1, self.setup.view_size)

    @property
    def record(self) -> Record:
        return self.records[0]

    @property
    def public(self) -> Record:
        return self.records[0]["public"]

    @property
    def events(self) -> Array:
        record = self.records[0]
        events: Array = record["events"][: record["event_count"]]
        return events


class View:
    """A snapshot: it does not change as the game goes on. Each game's subclass adds what lies on its table.

    Seats are absolute here; tensors count them from the observer.
    """

    insists_on_memory = False
    """Set for a bot that declares no memory. Reading recall without a model then raises `NoMemoryError`."""

    def __init__(self, raw: RawView, seat: int) -> None:
        self.raw = raw
        self.seat = seat

    @property
    def game(self) -> str:
        return self.raw.setup.definition.name

    @property
    def options(self) -> dict[str, Any]:
        return self.raw.setup.options.model_dump()

    @property
    def players(self) -> int:
        return self.raw.setup.players

    @property
    def has_memory(self) -> bool:
        """Whether the seat has a memory model, without which it recalls nothing."""
        return bool(self.raw.record["remembers"])

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        public = self.raw.public
        return int(public["to_move"]) if public["status"] == PLAYING else None

    @property
    def action_mask(self) -> Array:
        """A one for each legal action; all zero while the seat waits."""
        return self.raw.mask.copy()

    @property
    def legal_actions(self) -> list[int]:
        raw = self.raw
        return _ones_in(bytes(raw.data[raw.setup.view_size :])).copy()

    @property
    def legal_moves(self) -> list[str]:
        return list(map(self.raw.notation.action_name, self.legal_actions))

    def observation(self, **encoding: Any) -> Array:
        """Returns the tensor that an environment with this seat's memory and these settings would give."""
        if encoding.get("actions") == "relative":
            raise InputError(
                "a bot's moves are never relative actions, so their numbers would play other moves. Use "
                'hatsim.policy_bot(act, actions="relative"), or leave out actions if you only need the tensor'
            )
        self.raw.was_encoded = True
        return self.raw.setup.encoder_for(self.seat, encoding).encode(self.raw.records)

    @property
    def events(self) -> Sequence[Any]:
        """What happened since this seat last decided, its own move included, oldest first."""
        return [self._event(*fields) for fields in self.raw.events.tolist()]

    @property
    def missed_events(self) -> int:
        """How many earlier events since this seat last decided were too many to keep."""
        return int(self.raw.record["missed"])

    def _event(self, *fields: Any) -> Any:
        """Turns the fields of an event record into the game's readable event, by default their tuple."""
        return fields

    def __str__(self) -> str:
        return str(scene_of(self))

    def __repr__(self) -> str:
        return f"<view of {self.game} from seat {self.seat}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, View):
            return NotImplemented
        ours = self.raw
        theirs = other.raw
        is_alike = ours.records.dtype == theirs.records.dtype and bool(ours.records == theirs.records)
        return is_alike and ours.said == theirs.said


def scene_of(view: View, seats: Sequence[str] | None = None, state: Record | None = None) -> Scene:
    """Returns what the view shows, to be drawn. Given the state, it hides nothing."""
    return view.raw.setup.definition.scene(view, seats or seat_names(view.players), state)
