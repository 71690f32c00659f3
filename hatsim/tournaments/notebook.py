"""Noting the moves of games that are played again.

A move only leaves a snapshot, whichever loop plays it. Snapshots become columns many at a time.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hatsim.bots.compiled import own_recall
from hatsim.bots.tensor import TensorBot
from hatsim.compiled.jit import Array, empty_records
from hatsim.core.session import Session
from hatsim.engine.decision import INTENTS, Decision, probe_columns
from hatsim.engine.decision_facts import Columns
from hatsim.engine.noting_loop import IN_BOT, IN_GAME, NO_MODEL, NOTE, Snapshots, views_encoder
from hatsim.engine.setup import Setup
from hatsim.engine.state import NONE, UNDECLARED
from hatsim.engine.view import View
from hatsim.memory.state import MAX_CARDS, RECALL
from hatsim.tournaments.list_columns import lists_by_group
from hatsim.tournaments.python_loop import setups_of
from hatsim.tournaments.schedule import Schedule

SNAPSHOT_BYTES = 2**23
_UNPROBED = probe_columns({})
DECLARED = ("played", "believed", "intent", *_UNPROBED)
"""The columns that come from a record's moves and annotations."""


class Noted(NamedTuple):
    """The moves of some whole games."""

    columns: Columns
    """The game's facts before each move, the texts in true names, and the fields of the notes and recalls."""
    tensors: list[dict[str, pl.Series]]
    """The observations and masks, in parts."""


class Notebook:
    """Takes the moves of one schedule's games. With no `encoding`, it leaves out the tensors."""

    def __init__(self, schedule: Schedule, encoding: Mapping[str, Any] | None) -> None:
        self.encoding = encoding
        self._setup = schedule.setup
        self._bot_count = len(schedule.roster.bots)
        self._setups = setups_of(schedule)
        self._facts = schedule.setup.definition.decision_facts
        self._encoders: list[Setup] = []
        self._encoder_numbers: dict[tuple[int, str], int] = {}
        self.room = self._new_room()
        self.clear()

    def _new_room(self) -> Snapshots:
        setup = self._setup
        relative_actions = setup.definition.relative_actions
        action_counts = [self._setups.alone(bot).action_count for bot in range(self._bot_count)]
        if relative_actions:
            action_counts.append(len(relative_actions(setup.options)))
        state_size = setup.rules.STATE.itemsize if self._facts else 0
        count = 1 + SNAPSHOT_BYTES // (state_size + setup.view_size + max(action_counts))
        views = empty_records(count, setup.rules.VIEW)
        views.view(np.uint8)[:] = 0
        states = empty_records(count if self._facts else 0, setup.rules.STATE)
        return Snapshots(np.zeros(count, NOTE), views, np.zeros((count, max(action_counts)), np.int8), states)

    def clear(self) -> None:
        self._parts: list[Columns] = []
        self._tensors: list[dict[str, pl.Series]] = []
        self._texts: dict[str, list[Any]] = {name: [] for name in DECLARED}
        self._pending_encoders: list[int] = []
        self._games = 0

    def note(self, session: Session, bot: Any, view: View, move: Any) -> None:
        """Takes the snapshot of a move that the Python loop is about to play."""
        room = self.room
        index = len(self._pending_encoders)
        seat = view.seat
        raw = view.raw
        mask = raw.mask
        encoding = self.encoding or {}
        action = NONE
        if isinstance(bot, TensorBot) and bot.last_choice:
            mask, action = bot.last_choice
            encoding = bot.encoding | dict(encoding)
        elif self.encoding is not None:
            action = _action_of(session, move.move if isinstance(move, Decision) else move)
        note = room.notes[index]
        note["game"] = self._games
        note["seat"] = seat
        note["action"] = action
        note["action_count"] = len(mask)
        recall = own_recall(bot)
        if session.state["bookkeeping"]["modelled"] >> seat & 1:
            note["model"] = IN_GAME
        elif recall is None:
            note["model"] = NO_MODEL
        else:
            note["model"] = IN_BOT
            note["recall"] = recall
        room.masks[index, : len(mask)] = mask
        _copy_into(room.views, index, raw.data)
        if self._facts:
            _copy_into(room.states, index, session.states.tobytes())
        self._pending_encoders.append(self._encoder_number(raw.setup, seat, encoding))
        if index + 1 == len(room.notes):
            self._read_pending()

    def end_game(self, record: Mapping[str, Any]) -> None:
        """Takes the record of the game that the Python loop has just finished."""
        annotations = record.get("annotations") or [None] * len(record["moves"])
        self._texts["played"] += record["moves"]
        for name in ("believed", "intent"):
            self._texts[name] += [(declared or {}).get(name) for declared in annotations]
        for declared in annotations:
            for name, value in (probe_columns(declared) if declared else _UNPROBED).items():
                self._texts[name].append(value)
        self._games += 1

    def read_compiled(self, count: int, line_ups: Array) -> None:
        """Takes the first `count` snapshots of `room`, which the compiled loop has filled."""
        notes = self.room.notes[:count]
        encoders = np.zeros((self._bot_count, self._setup.players), np.int64)
        for bot, seat in np.ndindex(encoders.shape):
            encoders[bot, seat] = self._encoder_number(self._setups.alone(bot), seat, self.encoding or {})
        for game in np.unique(notes["game"]).tolist():
            notation = self._setups.of(line_ups[game].tolist()).notation
            start, end = np.searchsorted(notes["game"], [game, game + 1])
            self._texts["played"] += map(notation.action_name, notes["played"][start:end].tolist())
        belief_name = self._setup.notation.belief_name
        beliefs = notes["believed"].tolist()
        self._texts["believed"] += [None if item == NONE else belief_name(item) for item in beliefs]
        intents = notes["intent"].tolist()
        self._texts["intent"] += [None if intent == UNDECLARED else INTENTS[intent] for intent in intents]
        for name, blank in _UNPROBED.items():
            self._texts[name] += [blank] * count
        self._read(encoders[notes["bot"], notes["seat"]])

    def finish(self) -> Noted:
        """Returns the moves of the games since the last call."""
        if self._pending_encoders or not self._parts:
            self._read_pending()
        columns = {name: np.concatenate([part[name] for part in self._parts]) for name in self._parts[0]}
        for name, texts in self._texts.items():
            columns[name] = np.array(texts, object)
        noted = Noted(columns, self._tensors)
        self.clear()
        return noted

    def _encoder_number(self, setup: Setup, seat: int, encoding: Mapping[str, Any]) -> int:
        """Seats with the same memory model and encoding get one number, and so are encoded together."""
        key = (id(setup.seat_memories[seat]), repr(encoding))
        if key not in self._encoder_numbers:
            self._encoder_numbers[key] = len(self._encoders)
            self._encoders.append(setup.encoder_for(seat, dict(encoding)))
        return self._encoder_numbers[key]

    def _read_pending(self) -> None:
        self._read(np.array(self._pending_encoders, np.int64))
        self._pending_encoders = []

    def _read(self, encoders: Array) -> None:
        """Turns the first snapshots into columns, given the number of the encoder for each."""
        count = len(encoders)
        notes = self.room.notes[:count]
        part = {name: notes[name].copy() for name in ("game", "seat", "action")}
        part["has_model"] = notes["model"] != NO_MODEL
        seen = _recalls(notes, self.room.views["recall"][:count], RECALL.names or ())
        part |= {f"recall.{name}": values for name, values in seen.items()}
        if self._facts:
            states = self.room.states[:count]
            of_movers = {
                name: states["memories"]["recall"][name][np.arange(count), notes["seat"]]
                for name in ("cards", "item")
            }
            true = _recalls(notes, of_movers, ("cards", "item"))
            part |= self._facts.before(
                self._setup, states, np.where(bits_of(true["cards"]), true["item"], NONE)
            )
        self._parts.append(part)
        if self.encoding is not None and count:
            observations = lists_by_group(encoders, self._observations)
            masks = lists_by_group(notes["action_count"], partial(_first_entries, self.room.masks))
            self._tensors.append({"observation": observations, "action_mask": masks})

    def _observations(self, encoder_number: int, chosen: Array) -> Array:
        encoder = self._encoders[encoder_number]
        observations = np.zeros((len(chosen), encoder.layout.size), encoder.layout.dtype)
        encode_views = views_encoder(encoder.rules, encoder.encoding.encoding)
        encode_views(self.room.views, chosen, encoder.layout.offsets, observations)
        return observations.astype(np.float32, copy=False)


def bits_of(sets: Array) -> Array:
    """Turns bit sets of cards into flags, as [sets, cards]."""
    return np.asarray(sets[:, None] >> np.arange(MAX_CARDS) & 1 != 0)


def _recalls(notes: Array, in_game: Any, fields: Sequence[str]) -> Columns:
    """Returns fields of each mover's recall, from its bot or from `in_game`. No model means no cards."""
    is_in_game = notes["model"] == IN_GAME
    recalls = {}
    for name in fields:
        recalls[name] = notes["recall"][name].copy()
        recalls[name][is_in_game] = in_game[name][is_in_game]
    recalls["cards"][notes["model"] == NO_MODEL] = 0
    return recalls


def _first_entries(masks: Array, count: int, chosen: Array) -> Array:
    return masks[chosen, :count]


def _copy_into(records: Array, index: int, data: bytes | bytearray) -> None:
    """Copies the start of `data` into one record, far faster than NumPy, which goes field by field."""
    size = records.itemsize
    np.ndarray(size, np.uint8, records, index * size)[:] = np.frombuffer(data, np.uint8, size)


def _action_of(session: Session, move: Any) -> int:
    """Returns a move's number. Free speech has none."""
    if session.speech_of(move):
        return NONE
    return session.action_number(move) if isinstance(move, str) else int(move)
