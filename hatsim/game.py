"""One game, readable: the way in from Python."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from hatsim import records
from hatsim.bots.protocol import Decision
from hatsim.compiled.jit import Array, duplicate
from hatsim.compiled.streams import STREAM
from hatsim.engine.definition import Speech
from hatsim.engine.parts import CAPPED, DEALING, FINISHED, FORFEITED, NONE, NOOP, PLAYING
from hatsim.engine.setup import Setup, attach_hosts, make_setup
from hatsim.errors import IllegalMoveError, InputError, quoted
from hatsim.memory.hosting import hosted_failure
from hatsim.memory.models import HostedMemoryError
from hatsim.parameters import as_integer, seed_key, whole_number
from hatsim.text import tidy
from hatsim.view import View


class Game:
    """One table of any game.

    `settings` are the game's options, and `memory`, `encoding` and `history` as the environments take them.
    """

    def __init__(self, game: str = "not_a_hat", *, seed: int | None = None, **settings: Any) -> None:
        self._open(make_setup(game, settings, also_valid=("seed",)), seed_key(seed))
        self._deal()

    @classmethod
    def _undealt(cls, setup: Setup, seed: int) -> Self:
        game = cls.__new__(cls)
        game._open(setup, seed)
        return game

    @classmethod
    def _holding(cls, setup: Setup, states: Array) -> Self:
        """A copy of one table of a batch, to look at."""
        game = cls._undealt(setup, 0)
        game._states = duplicate(states)
        game._look_again()
        return game

    def _open(self, setup: Setup, seed: int) -> None:
        self._setup, self._calls = setup, setup.calls
        self._states = setup.new_states(1)
        self._hosts = setup.new_hosts(1)
        attach_hosts(self._hosts, self._states)
        self._sampler = np.zeros(1, STREAM)
        # The mover's view and mask, which every move brings up to date.
        self._views, self._legal = setup.new_view(), np.zeros(setup.action_count, np.int8)
        self._flags = self._legal.view(np.bool_)  # NumPy searches these faster
        self._tally: Callable[[int, str | None], None] | None = None  # a tournament's count of each move
        self._begin(seed, 0)

    def _begin(self, seed: int, number: int) -> None:
        """Starts game `number` of a seed, with nothing dealt yet."""
        self._seed, self._number = seed, number
        self._notation = self._setup.notation
        self._actions: list[int] = []
        self._speeches: dict[int, Speech] = {}  # the moves in free text, by their place in `_actions`
        self._said: dict[int, str] = {}
        self._scripts: Sequence[Sequence[int]] = ()
        self._past_draws: list[list[int]] = []
        self._deals = 0
        self._annotations: dict[int, dict[str, Any]] = {}
        self._carried: dict[str, Any] = {}
        self._is_resampled = False
        self._status, self._mover = DEALING, NONE
        self._calls.begin(self._states, self._sampler, seed, number)

    def _deal(self) -> None:
        if self._deals:
            self._past_draws.append(self._draws())
        if self._scripts:
            script = self._scripts[self._deals] if self._deals < len(self._scripts) else ()
            self._states["script"][0, : len(script)] = script
            self._states["books"]["scripted"] = len(script)
        self._deals += 1
        try:
            self._status, self._mover = self._calls.deal(self._states, self._views, self._legal)
        except HostedMemoryError:
            raise hosted_failure()  # noqa: B904 - it carries its own cause

    def _draws(self) -> list[int]:
        state = self._states[0]
        cards: list[int] = state["draws"][: state["books"]["drawn"]].tolist()
        return cards

    def reset(self, seed: int | None = None) -> None:
        """Deals a new game with the same options: the seed's first, or else the next of the last seed."""
        if seed is None:
            self._begin(self._seed, self._number + 1)
        else:
            self._begin(seed_key(seed), 0)
        self._deal()

    @property
    def name(self) -> str:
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
        return self._mover if self._status == PLAYING else None

    @property
    def is_over(self) -> bool:
        """Whether play has stopped, for any reason."""
        return self._status != PLAYING

    @property
    def is_finished(self) -> bool:
        """Whether the game was played to its end."""
        return self._status == FINISHED

    @property
    def is_capped(self) -> bool:
        return self._status == CAPPED

    @property
    def scores(self) -> list[int] | None:
        """By seat, as they stand. None while a game that is scored only at its end is unfinished."""
        if self._setup.definition.scored_at_end and not self.is_finished:
            return None
        return self._standing()[0]

    @property
    def winners(self) -> list[int]:
        """The seats that share the win. Empty unless the game is finished."""
        seats = self._standing()[1] if self.is_finished else 0
        return [seat for seat in range(self.players) if seats >> seat & 1]

    def _standing(self) -> tuple[list[int], int]:
        scores = np.zeros(self.players, np.int64)
        leaders = self._calls.standing(self._states, scores)
        return scores.tolist(), leaders

    def _returns(self, pays_points: bool) -> Array:
        totals = np.zeros(self.players)
        self._calls.returns(self._states, pays_points, totals)
        return totals

    def legal_actions(self) -> list[int]:
        actions: list[int] = self._flags.nonzero()[0].tolist()
        return actions

    def legal_moves(self) -> list[str]:
        return list(map(self._notation.action_name, self.legal_actions()))

    def action_name(self, action: int) -> str:
        number = whole_number("an action", action, 0, self._setup.action_count - 1)
        return "noop" if number == NOOP else self._notation.action_name(number)

    def action_number(self, move: str) -> int:
        if not isinstance(move, str) or len(move) > records.MAX_MOVE_LENGTH:
            raise IllegalMoveError(f"a move is text of up to {records.MAX_MOVE_LENGTH} characters")
        text = tidy(move)
        return NOOP if text == "noop" else self._notation.action_number(text)

    def sample_action(self) -> int:
        """A legal action at random, from the game's seed."""
        if self.is_over:
            raise IllegalMoveError("the game is over")
        action: int = self._calls.sample(self._sampler, self._legal)
        return action

    def play(self, move: int | str | Decision) -> None:
        """Makes a move, given by name or number. An illegal one raises and changes nothing."""
        if type(move) is int and 0 <= move < self._setup.action_count:
            self._play(move, None)
        elif isinstance(move, Decision):
            self._make(move.move, move.intent)
            if note := move.annotation():
                self._annotations[len(self._actions) - 1] = note
        else:
            self._make(move, None)

    def _make(self, move: object, intent: str | None) -> None:
        if speech := self._speech_of(move):
            self._speak(speech, intent)
        else:
            self._play(self._action_of(move), intent)

    def _speech_of(self, move: object) -> Speech | None:
        if not isinstance(move, str) or len(move) > records.MAX_MOVE_LENGTH:
            return None
        if self.is_over:
            raise IllegalMoveError(self._objection(NOOP))
        return self._notation.interpret(self._states[0], move)

    def _speak(self, speech: Speech, intent: str | None) -> None:
        if speech.heard:
            self._said[int(self._states[0]["books"]["logged"])] = speech.heard
        for action in speech.actions:
            if self._tally:
                self._tally(action, intent)
            try:
                self._status, self._mover = self._calls.force(self._states, action, self._views, self._legal)
            except HostedMemoryError:
                raise hosted_failure()  # noqa: B904 - it carries its own cause
        self._speeches[len(self._actions)] = speech
        self._actions.append(speech.actions[-1])
        if self._status == DEALING:
            self._deal()

    def _play(self, action: int, intent: str | None) -> None:
        if self._tally and self._flags[action]:
            self._tally(action, intent)
        try:
            played, self._status, self._mover = self._calls.play(
                self._states, action, self._views, self._legal
            )
        except HostedMemoryError:
            raise hosted_failure()  # noqa: B904 - it carries its own cause
        if played == NONE:
            raise IllegalMoveError(self._objection(action))
        self._actions.append(played)
        if self._status == DEALING:
            self._deal()

    def _action_of(self, move: object) -> int:
        if isinstance(move, str):
            return self.action_number(move)
        action = as_integer(move)
        if action is None or not 0 <= action < len(self._legal):
            raise IllegalMoveError(
                f"a move is a name or a whole number from 0 to {len(self._legal) - 1}, not {quoted(move)}"
            )
        return action

    def _why_not(self, move: object) -> str:
        try:
            return self._objection(self._action_of(move))
        except IllegalMoveError as error:
            return str(error)

    def _objection(self, action: int) -> str:
        if self.is_over:
            return "the game is over" + (": it was cut off at its limit" if self.is_capped else "")
        if action == NOOP:
            return f"seat {self._mover} is to move and cannot wait (noop)"
        return self._notation.objection(self._views[0], action)

    def _forfeit(self, seat: int) -> None:
        table = self._states["table"]
        table["status"], table["forfeiter"] = FORFEITED, seat
        self._look_again()

    def _look_again(self) -> None:
        """Catches up with a state that was written from outside."""
        table = self._states[0]["table"]
        self._status, self._mover = int(table["status"]), int(table["to_move"])
        self._calls.look(self._states, self._mover, self._views, self._legal)

    def view(self, seat: int | None = None) -> View:
        """All that a seat may know; by default the seat to move."""
        setup = self._setup
        seat = self._mover if seat is None else whole_number("seat", seat, 0, setup.players - 1)
        views, legal = setup.new_view(), np.empty(setup.action_count, np.int8)
        self._calls.look(self._states, seat, views, legal)
        view = setup.definition.view(setup, self._notation, seat, views, legal)
        if self._said:
            view._said = self._notation.audible(views[0], self._said)
        return view

    def observation(self, seat: int | None = None) -> Array:
        """A seat's view as a tensor; by default that of the seat to move."""
        if seat is None or seat == self._mover:
            return self._setup.encode(self._views)
        return self._setup.encode(self.view(seat)._views)

    def action_mask(self) -> Array:
        """A one for each legal action of the seat to move."""
        return self._legal.copy()

    def clone(self) -> Self:
        """An independent copy, hidden cards and future draws included."""
        twin = object.__new__(type(self))
        twin.__setstate__(self.__getstate__() | {"_hosts": copy.deepcopy(self._hosts)})
        return twin

    __copy__ = clone

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_calls"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._calls = self._setup.calls
        for name in ("_states", "_views", "_sampler", "_legal"):
            setattr(self, name, duplicate(state[name]))
        self._flags = self._legal.view(np.bool_)
        for name in ("_actions", "_speeches", "_said", "_past_draws", "_annotations"):
            setattr(self, name, state[name].copy())
        attach_hosts(self._hosts, self._states)

    @classmethod
    def resample(cls, view: View, seed: int | None = None) -> Self:
        """A game that fits the view, with all else drawn afresh. It knows nothing that the view does not."""
        if not isinstance(view, View):
            raise InputError(f"resample takes a view, such as game.view(0), not {quoted(view)}")
        game = cls._undealt(view._setup, seed_key(seed))
        game._notation, game._said, game._is_resampled = view._notation, dict(view._said), True
        try:
            game._calls.resample(view._views, game._states)
        except HostedMemoryError:
            raise hosted_failure()  # noqa: B904 - it carries its own cause
        game._look_again()
        return game

    @classmethod
    def from_record(cls, record: Mapping[str, Any], *, seed: int | None = None, **settings: Any) -> Self:
        """The game where a record stops. `seed` shuffles the cards that it does not list."""
        from hatsim.replay import game_of

        return game_of(cls, records.parse_record(record), seed_key(seed), settings)

    def to_record(self) -> dict[str, Any]:
        if self._is_resampled:
            raise InputError("a resampled game has no record: its past is unknown")
        draws = [list(map(self._notation.card_name, cards)) for cards in self._listed_draws()]
        record = {
            "format": records.FORMAT,
            "game": self.name,
            "options": self.options,
            **copy.deepcopy(self._carried),
            "draws": draws if self._setup.options.deals > 1 else draws[0],
            "moves": list(map(self._move_name, range(len(self._actions)))),
        }
        if self._annotations:
            record["annotations"] = [
                copy.deepcopy(self._annotations.get(index)) for index in range(len(self._actions))
            ]
        return record | {"result": {"scores": self.scores, "winners": self.winners}}

    def _move_name(self, index: int) -> str:
        speech = self._speeches.get(index)
        return speech.move if speech else self._notation.action_name(self._actions[index])

    def _listed_draws(self) -> Iterator[Sequence[int]]:
        """Each deal's draws, with those that the record it came from listed ahead."""
        dealt = [*self._past_draws, self._draws()]
        for number, cards in enumerate(dealt):
            script = self._scripts[number] if number < len(self._scripts) else ()
            yield script if list(script[: len(cards)]) == cards else cards
        yield from self._scripts[len(dealt) :]

    def __str__(self) -> str:
        """The table as the seat to move sees it."""
        return str(self.view())

    def __repr__(self) -> str:
        return f"<Game {self.name}, {self.players} players, {len(self._actions)} moves>"
