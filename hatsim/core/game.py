"""`hatsim.Game`: one game, played from Python."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar

from hatsim.compiled.jit import Array
from hatsim.core.records import parse_record
from hatsim.core.registry import DEFAULT_GAME
from hatsim.core.replay import replayed
from hatsim.core.session import Session
from hatsim.core.settings import make_setup
from hatsim.engine.decision import Decision
from hatsim.engine.state import PLAYING
from hatsim.engine.view import View
from hatsim.util.errors import InputError, quoted
from hatsim.util.parameters import seed_key

AnyGame = TypeVar("AnyGame", bound="Game")


class Game:
    """One table of any game.

    `settings` are the game's options, and `memory`, `encoding` and `history` as the environments take them.
    """

    def __init__(self, game: str = DEFAULT_GAME, *, seed: int | None = None, **settings: Any) -> None:
        self._session = Session.dealt(make_setup(game, settings, also_valid=("seed",)), seed_key(seed))
        _refuse_relative(self._session)

    def reset(self, seed: int | None = None) -> None:
        """Deals a new game with the same options: the seed's first, or with no seed the next in sequence."""
        self._session.reset(seed)

    @property
    def name(self) -> str:
        return self._session.setup.definition.name

    @property
    def options(self) -> dict[str, Any]:
        return self._session.setup.options.model_dump()

    @property
    def players(self) -> int:
        return self._session.players

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return self._session.to_move

    @property
    def is_over(self) -> bool:
        """Whether play has stopped, for any reason."""
        return self._session.status != PLAYING

    @property
    def is_finished(self) -> bool:
        """Whether the game was played to its end."""
        return self._session.is_finished

    @property
    def is_capped(self) -> bool:
        """Whether the game was cut off at its limit."""
        return self._session.is_capped

    @property
    def scores(self) -> list[int] | None:
        """By seat, as they stand. None while a game that is scored only at its end is unfinished."""
        return self._session.scores

    @property
    def winners(self) -> list[int]:
        """The seats that share the win. Empty unless the game is finished."""
        return self._session.winners

    def legal_actions(self) -> list[int]:
        actions: list[int] = self._session.is_legal.nonzero()[0].tolist()
        return actions

    def legal_moves(self) -> list[str]:
        return list(map(self._session.notation.action_name, self.legal_actions()))

    def action_name(self, action: int) -> str:
        return self._session.action_name(action)

    def action_number(self, move: str) -> int:
        return self._session.action_number(move)

    def sample_action(self) -> int:
        """A legal action at random, from the game's seed."""
        return self._session.sample_action()

    def play(self, move: int | str | Decision) -> None:
        """Makes a move, given by name or number. An illegal one raises and changes nothing."""
        session = self._session
        if type(move) is int and 0 <= move < session.setup.action_count:  # the usual case, a call shorter
            session.play_action(move, None)
        else:
            session.play(move)

    def view(self, seat: int | None = None) -> View:
        """All that a seat may know; by default the seat to move."""
        return self._session.view(seat)

    def observation(self, seat: int | None = None) -> Array:
        """A seat's view as a tensor; by default that of the seat to move."""
        session = self._session
        return session.setup.encode(session.views) if seat is None else session.observation(seat)

    def action_mask(self) -> Array:
        """A one for each legal action of the seat to move."""
        return self._session.mask.copy()

    def clone(self) -> Self:
        """An independent copy, hidden cards and future draws included."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _session=self._session.clone())
        return twin

    __copy__ = clone

    @classmethod
    def resample(cls, view: View, seed: int | None = None) -> Self:
        """A game that fits the view, with all else drawn afresh. It knows nothing that the view does not."""
        if not isinstance(view, View):
            raise InputError(f"resample takes a view, such as game.view(0), not {quoted(view)}")
        return wrap(cls, Session.resampled(view, seed_key(seed)))

    @classmethod
    def from_record(cls, record: Mapping[str, Any], *, seed: int | None = None, **settings: Any) -> Self:
        """The game after a record's last move. `seed` shuffles the cards that it does not list."""
        session = replayed(parse_record(record), seed_key(seed), settings)
        _refuse_relative(session)
        return wrap(cls, session)

    def to_record(self) -> dict[str, Any]:
        return self._session.to_record()

    def __str__(self) -> str:
        """The table as the seat to move sees it."""
        return str(self.view())

    def __repr__(self) -> str:
        return f"<Game {self.name}, {self.players} players, {len(self._session.actions)} moves>"


def _refuse_relative(session: Session) -> None:
    if session.setup.relative_actions:
        raise InputError("actions='relative' is for the environments; a Game takes the game's own moves")


def wrap(kind: type[AnyGame], session: Session) -> AnyGame:
    """A `Game` backed by `session` itself, not by a copy."""
    game = object.__new__(kind)
    vars(game).update(_session=session)
    return game
