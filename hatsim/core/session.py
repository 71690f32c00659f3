"""One game in progress: its state, its moves so far and the calls into its rules.

This is what the library works with. Users get `Game`, which shows only a part of it.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Self

import numpy as np

from hatsim.compiled.jit import Array, Record, duplicate
from hatsim.compiled.streams import STREAM
from hatsim.core import records
from hatsim.engine.decision import INTENTS, UNKNOWN, Decision, probes_in
from hatsim.engine.notation import Speech
from hatsim.engine.rewards import REWARDS
from hatsim.engine.setup import Setup, attach_memories
from hatsim.engine.state import CAPPED, DEALING, FINISHED, FORFEITED, NONE, NOOP, PLAYING
from hatsim.engine.view import RawView, View
from hatsim.memory.models import PythonMemoryError
from hatsim.memory.python_bridge import python_memory_failure
from hatsim.util.errors import IllegalMoveError, InputError, quoted
from hatsim.util.parameters import as_integer, seed_key, whole_number
from hatsim.util.text import tidy

_INTENT_NUMBERS: dict[str | None, int] = {intent: number for number, intent in enumerate(INTENTS)}


class Session:
    """Plays one game after another at one table."""

    def __init__(self, setup: Setup, seed: int) -> None:
        """Starts the seed's first game, with nothing dealt yet."""
        self.setup = setup
        self.calls = setup.calls
        self.players = setup.players
        self.states = setup.new_states(1)
        self.python_memories = setup.new_python_memories(1)
        attach_memories(self.python_memories, self.states)
        self.sampler = np.zeros(1, STREAM)
        self._hold_view(bytearray(setup.view_size + setup.action_count))
        self.counter_rows: Array = np.zeros(0, setup.rules.COUNTERS)
        """Set it to an array of one record, and the game's statistics are counted there."""
        self.before_move: Callable[[int, str | None], None] | None = None
        """Called with each action and its declared intent, just before it is played."""
        self.begin(seed, 0)

    def _hold_view(self, data: bytearray) -> None:
        """Keeps the mover's view and mask in `data`. Every move brings them up to date."""
        raw = RawView(self.setup, None, data, {})
        self._view_data = data
        self.views = raw.records
        self.mask = raw.mask
        self.is_legal = self.mask.view(np.bool_)  # NumPy searches booleans faster

    @classmethod
    def dealt(cls, setup: Setup, seed: int) -> Self:
        session = cls(setup, seed)
        session.deal()
        return session

    @classmethod
    def of_state(cls, setup: Setup, states: Array) -> Self:
        """Copies one table of a batch, so that it can be looked at."""
        session = cls(setup, 0)
        session.states = duplicate(states)
        session.refresh()
        return session

    @classmethod
    def resampled(cls, view: View, seed: int) -> Self:
        """Makes a game that fits the view, with all that the seat cannot see drawn anew."""
        raw = view.raw
        if not hasattr(raw.setup.rules, "resample"):
            raise InputError(f"{view.game} cannot be resampled: its kernels have no resample")
        session = cls(raw.setup, seed)
        session.notation = raw.notation
        session.said = dict(raw.said)
        session.is_resampled = True
        try:
            session.calls.resample(raw.records, session.states)
        except PythonMemoryError:
            raise python_memory_failure()  # noqa: B904 - it carries its own cause
        session.refresh()
        return session

    def begin(self, seed: int, number: int) -> None:
        """Starts game `number` of a seed, with nothing dealt yet."""
        self.seed = seed
        self.number = number
        self.notation = self.setup.notation
        self.actions: list[int] = []
        self.speeches: dict[int, Speech] = {}  # the moves in free text, by their index in `actions`
        self.said: dict[int, str] = {}
        self.scripts: Sequence[Sequence[int]] = ()
        self.past_draws: list[list[int]] = []
        self.deals = 0
        self.annotations: dict[int, dict[str, Any]] = {}
        self.carried: dict[str, Any] = {}
        self.is_resampled = False
        self.status = DEALING
        self.mover = NONE
        self.calls.begin(self.states, self.sampler, seed, number)

    def reset(self, seed: int | None) -> None:
        """Deals the seed's first game, or with no seed the next game of the current seed."""
        if seed is None:
            self.begin(self.seed, self.number + 1)
        else:
            self.begin(seed_key(seed), 0)
        self.deal()

    def deal(self) -> None:
        """Deals the next round. Where a record gave `scripts`, they decide the cards."""
        if self.deals:
            self.past_draws.append(self.draws())
        if self.scripts:
            script = self.scripts[self.deals] if self.deals < len(self.scripts) else ()
            self.states["script"][0, : len(script)] = script
            self.states["bookkeeping"]["scripted"] = len(script)
        self.deals += 1
        try:
            self.status, self.mover = self.calls.deal(self.states, self.views, self.mask)
        except PythonMemoryError:
            raise python_memory_failure()  # noqa: B904 - it carries its own cause

    def refresh(self) -> None:
        """Recomputes the status, view and mask after the state was changed directly."""
        public = self.state["public"]
        self.status = int(public["status"])
        self.mover = int(public["to_move"])
        self.calls.look(self.states, self.mover, self.views, self.mask)

    @property
    def state(self) -> Record:
        return self.states[0]

    def draws(self) -> list[int]:
        state = self.states[0]
        cards: list[int] = state["draws"][: state["bookkeeping"]["drawn"]].tolist()
        return cards

    @property
    def to_move(self) -> int | None:
        return self.mover if self.status == PLAYING else None

    @property
    def is_over(self) -> bool:
        return self.status != PLAYING

    @property
    def is_finished(self) -> bool:
        return self.status == FINISHED

    @property
    def is_capped(self) -> bool:
        return self.status == CAPPED

    @property
    def scores(self) -> list[int] | None:
        if self.setup.definition.scored_at_end and not self.is_finished:
            return None
        scores, _ = self.standing()
        return scores

    @property
    def winners(self) -> list[int]:
        if not self.is_finished:
            return []
        _, leaders = self.standing()
        return [seat for seat in range(self.players) if leaders & (1 << seat)]

    def standing(self) -> tuple[list[int], int]:
        """The scores, and the leading seats as a bit set."""
        scores = np.zeros(self.players, np.int64)
        leaders = self.calls.standing(self.states, scores)
        return scores.tolist(), leaders

    def write_outcome(self, outcomes: Array, row: int) -> None:
        """Writes a row of `outcomes` and completes `counter_rows`. Call it once, when the game is over."""
        self.calls.finish(self.states, len(self.actions), outcomes, row, self.counter_rows)

    def returns(self, reward: str) -> Array:
        """Each seat's rewards so far, added up."""
        totals = np.zeros(self.players)
        self.calls.returns(self.states, REWARDS.index(reward), totals)
        return totals

    def legal_actions(self) -> list[int]:
        actions: list[int] = self.is_legal.nonzero()[0].tolist()
        return actions

    def action_name(self, action: int) -> str:
        number = whole_number("an action", action, 0, self.setup.action_count - 1)
        return "noop" if number == NOOP else self.notation.action_name(number)

    def action_number(self, move: str) -> int:
        if not isinstance(move, str) or len(move) > records.MAX_MOVE_LENGTH:
            raise IllegalMoveError(f"a move is text of up to {records.MAX_MOVE_LENGTH} characters")
        text = tidy(move)
        return NOOP if text == "noop" else self.notation.action_number(text)

    def sample_action(self) -> int:
        if self.status != PLAYING:
            raise IllegalMoveError("the game is over")
        action: int = self.calls.sample(self.sampler, self.mask)
        return action

    def play(self, move: int | str | Decision) -> None:
        if type(move) is int and 0 <= move < self.setup.action_count:
            self.play_action(move, None)
        elif isinstance(move, Decision):
            note = move.annotation()
            if self.setup.has_seals:
                self._lift_seal(note)
            with self.judging(note):
                self._play_move(move.move, move.intent)
            if note:
                self.annotations[len(self.actions) - 1] = note
        else:
            self._play_move(move, None)

    def judging(self, note: dict[str, Any]) -> AbstractContextManager[None]:
        """Surrounds a move. The game then completes its annotation from the probes, and counts them."""
        probing = self.setup.definition.probing
        needs_judging = probes_in(note) or note.get("intent") == UNKNOWN
        if not needs_judging or probing is None or self.is_over:
            return nullcontext()
        return probing.judging(self.notation, self.state, note, self.counter_rows)

    def _lift_seal(self, note: dict[str, Any]) -> None:
        """Puts the beliefs in the mover's annotation under their true names."""
        if "believed" in note:
            note["believed"] = self._true_name(note["believed"])
        if "probes" in note:
            note["probes"] = [answer and self._true_name(answer) for answer in note["probes"]]

    @contextmanager
    def true_names(self) -> Iterator[None]:
        """Lifts every seal for a while, to play moves as a record names them."""
        self.states["bookkeeping"]["true_names"] = True
        yield
        self.states["bookkeeping"]["true_names"] = False
        self.refresh()

    def _true_name(self, name: str) -> str:
        """Returns the true name of what the mover's view calls `name`, since a record holds true names."""
        is_renamed = self.views[0]["sealed"] and not self.state["bookkeeping"]["true_names"]
        if not is_renamed:
            return name
        alias = self.notation.belief_number(name)
        if alias is None:
            return name
        return self.notation.belief_name(self.calls.true_item(self.states, alias))

    def _play_move(self, move: object, intent: str | None) -> None:
        speech = self.speech_of(move)
        if speech:
            self.speak(speech, intent)
        else:
            self.play_action(self._action_of(move), intent)

    def speech_of(self, move: object) -> Speech | None:
        """Returns what a move in free text does, or None for any other move."""
        if not isinstance(move, str) or len(move) > records.MAX_MOVE_LENGTH:
            return None
        if self.is_over:
            raise IllegalMoveError(self._broken_rule(NOOP))
        return self.notation.interpret(self.states[0], move)

    def speak(self, speech: Speech, intent: str | None) -> None:
        if speech.heard:
            self.said[int(self.state["bookkeeping"]["logged"])] = speech.heard
        for action in speech.actions:
            if self.before_move:
                self.before_move(action, intent)
            try:
                self.status, self.mover = self.calls.force(
                    self.states,
                    action,
                    self.views,
                    self.mask,
                    _INTENT_NUMBERS.get(intent, 0),
                    self.counter_rows,
                )
            except PythonMemoryError:
                raise python_memory_failure()  # noqa: B904 - it carries its own cause
        self.speeches[len(self.actions)] = speech
        self.actions.append(speech.actions[-1])
        if self.status == DEALING:
            self.deal()

    def play_action(self, action: int, intent: str | None) -> None:
        """Plays an action, whose number must be in range."""
        if self.before_move and self.is_legal[action]:
            self.before_move(action, intent)
        try:
            played, self.status, self.mover = self.calls.play(
                self.states, action, self.views, self.mask, _INTENT_NUMBERS.get(intent, 0), self.counter_rows
            )
        except PythonMemoryError:
            raise python_memory_failure()  # noqa: B904 - it carries its own cause
        if played == NONE:
            raise IllegalMoveError(self._broken_rule(action))
        self.actions.append(played)
        if self.status == DEALING:
            self.deal()

    def _action_of(self, move: object) -> int:
        if isinstance(move, str):
            return self.action_number(move)
        action = as_integer(move)
        if action is None or not 0 <= action < len(self.mask):
            raise IllegalMoveError(
                f"a move is a name or a whole number from 0 to {len(self.mask) - 1}, not {quoted(move)}"
            )
        return action

    def why_illegal(self, move: object) -> str:
        try:
            return self._broken_rule(self._action_of(move))
        except IllegalMoveError as error:
            return str(error)

    def _broken_rule(self, action: int) -> str:
        if self.is_capped:
            return "the game is over: it was cut off at its limit"
        if self.is_over:
            return "the game is over"
        if action == NOOP:
            return f"seat {self.mover} is to move and cannot wait (noop)"
        return self.notation.why_illegal(self.views[0], action)

    def forfeit(self, seat: int) -> None:
        public = self.states["public"]
        public["status"] = FORFEITED
        public["forfeiter"] = seat
        self.refresh()

    def view(self, seat: int | None = None) -> View:
        setup = self.setup
        seat = self.mover if seat is None else whole_number("seat", seat, 0, setup.players - 1)
        raw = RawView(setup, self.notation, bytearray(len(self._view_data)), {})
        self.calls.look(self.states, seat, raw.records, raw.mask)
        if self.said:
            raw.said = self.notation.audible(raw.record, self.said)
        view_class = setup.definition.view or View
        return view_class(raw, seat)

    def mover_view(self) -> View:
        """As `view()`, but a copy of the one that the last move left, which takes less time."""
        if self.said:
            return self.view()
        raw = RawView(self.setup, self.notation, self._view_data.copy(), {})
        view_class = self.setup.definition.view or View
        return view_class(raw, self.mover)

    def observation(self, seat: int | None = None) -> Array:
        if seat is None or seat == self.mover:
            return self.setup.encode(self.views)
        return self.setup.encode(self.view(seat).raw.records)

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__() | {"python_memories": copy.deepcopy(self.python_memories)})
        return twin

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("calls", "views", "mask", "is_legal")
        return vars(self) | dict.fromkeys(rebuilt)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.calls = self.setup.calls
        self.states = duplicate(self.states)
        self.sampler = duplicate(self.sampler)
        self._hold_view(self._view_data.copy())
        for name in ("actions", "speeches", "said", "past_draws", "annotations"):
            setattr(self, name, state[name].copy())
        attach_memories(self.python_memories, self.states)

    def to_record(self) -> dict[str, Any]:
        if self.is_resampled:
            raise InputError("a resampled game has no record: its past is unknown")
        draws = [list(map(self.notation.card_name, cards)) for cards in self._listed_draws()]
        record = {
            "format": records.FORMAT,
            "game": self.setup.definition.name,
            "options": self.setup.options.for_record(),
            **copy.deepcopy(self.carried),
            "draws": draws if self.setup.options.deals > 1 else draws[0],
            "moves": list(map(self.move_name, range(len(self.actions)))),
        }
        if self.annotations:
            record["annotations"] = [
                copy.deepcopy(self.annotations.get(index)) for index in range(len(self.actions))
            ]
        return record | {"result": {"scores": self.scores, "winners": self.winners}}

    def move_name(self, index: int) -> str:
        speech = self.speeches.get(index)
        return speech.move if speech else self.notation.action_name(self.actions[index])

    def _listed_draws(self) -> Iterator[Sequence[int]]:
        """Each deal's draws, including cards that the source record lists but that are not yet drawn."""
        dealt = [*self.past_draws, self.draws()]
        for number, cards in enumerate(dealt):
            script = self.scripts[number] if number < len(self.scripts) else ()
            yield script if list(script[: len(cards)]) == cards else cards
        yield from self.scripts[len(dealt) :]
