"""The contract that a game fulfils. `docs/architecture.md` walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, SupportsIndex

import numpy as np
from pydantic import Field, model_validator

from hatsim.compiled.jit import Array, Record
from hatsim.games import find_game, game_names
from hatsim.parameters import Parameters

if TYPE_CHECKING:
    from hatsim.engine.figures import Statistics
    from hatsim.engine.layout import Slice
    from hatsim.engine.scene import Scene
    from hatsim.memory.catalogue import MemoryChoice
    from hatsim.view import View


class GameOptions(Parameters):
    """A game's options. All of them are stored in its records."""

    caps: ClassVar[tuple[str, ...]] = ()
    """Options that only cut a game short: a record that leaves them out fits any value."""
    files: ClassVar[tuple[str, ...]] = ()
    """Options that may name a file, which is read anew for each table."""

    players: int
    first: int

    @model_validator(mode="after")
    def _first_is_a_seat(self) -> Self:
        if self.first >= self.players:
            raise ValueError(f"first must be a seat from 0 to {self.players - 1}, not {self.first}")
        return self

    @classmethod
    def of_record(cls, options: dict[str, Any], draws: list[list[str]]) -> dict[str, Any]:
        """The options that a record stands for."""
        return options

    @property
    def sides(self) -> int:
        """How many teams there are; with no teams, each seat is a side."""
        return self.players

    @property
    def deals(self) -> int:
        """How many times the cards are dealt in one game."""
        return 1


class EncodingOptions(Parameters):
    """How views become tensors."""

    encoding: Literal["features", "ids"] = "features"
    history: int | None = Field(None, ge=0, le=512, description="how many events an observation holds")


class Speech(NamedTuple):
    """A move in free text, as a game's referee took it."""

    move: str
    """As a record stores it."""
    actions: tuple[int, ...]
    """What the rules are to play for it. They need not be in the mask."""
    heard: str | None
    """The words that the table hears, if it does."""
    told: str
    """What the seat did, for a replay."""


class Notation(ABC):
    """One game's cards, moves and events as text. Each `Game` has its own, as a record may bring names."""

    def __init__(self, options: Any, memory_on: bool) -> None:
        self.options = options
        self.memory_on = memory_on

    @abstractmethod
    def read_draws(self, draws: list[list[str]], moves: list[str]) -> list[list[int]]:
        """A record's draws as card numbers, a list per deal. Compiled code trusts what this returns."""

    @abstractmethod
    def card_name(self, card: int) -> str: ...

    @abstractmethod
    def action_name(self, action: int) -> str: ...

    @abstractmethod
    def action_number(self, move: str) -> int:
        """The action that a move's tidied text names. Raises `IllegalMoveError` if there is none."""

    @abstractmethod
    def objection(self, view: Record, action: int) -> str:
        """Which rule an illegal action breaks."""

    @abstractmethod
    def narrate(self, state: Record, events: Array, seats: Sequence[str]) -> list[str]:
        """What happened in a move or a deal, with nothing hidden. `state` is the state after it."""

    def tell(self, event: Record, seats: Sequence[str]) -> str:
        """An event of a view as a sentence, for the text interface."""
        return str(event)

    def interpret(self, state: Record, move: str) -> Speech | None:
        """A move as it was typed, if it is free text. Raises `IllegalMoveError` if it is not its time."""
        return None

    def audible(self, view: Record, said: Mapping[int, str]) -> dict[int, str]:
        """The words that belong in a view, of all that were heard, by the number of their first event."""
        return {}

    def implied_action(self, view: Record, following: int | None) -> int | None:
        """An action that a record may leave out before `following`, or at its end if that is None."""
        return None

    def belief_name(self, item: int) -> str:
        """What a compiled bot declared it believed, as text."""
        return str(item)

    def score_sheet(self, state: Record, seats: Sequence[str]) -> list[list[str]]:
        """How a finished game's scores add up: a table with its header, if there is more to say."""
        return []


@dataclass(frozen=True, eq=False)
class GameDefinition:
    name: str
    title: str
    version: int
    options: type[GameOptions]
    encoding_options: type[EncodingOptions]
    kernels: ModuleType
    """The compiled rules: the record types STATE, VIEW, OFFSETS and LEDGER, and the functions `start`,
    `deal`, `legal`, `step`, `observe`, `resample`, `score`, `points`, `winners`, `encode_ids`,
    `encode_features`, `tally` and `close_ledger`."""
    configure: Callable[[Record, Any], None]
    """Writes the options into a blank state."""
    action_count: Callable[[Any, bool], int]
    """From the options and whether a memory model is on."""
    notation: type[Notation]
    view: type["View"]
    slices: Callable[[Any, Any, "MemoryChoice"], list["Slice"]]
    """The observation's parts, from the options, the encoding options and the memory."""
    truth: Callable[[Record, Any], Mapping[str, Array]]
    """A state as named arrays of numbers from 0 to 1, for centralised critics."""
    scene: Callable[[Any, Sequence[str], Record | None], "Scene"]
    """The table as a `View` shows it, with the seats' names. Given the state, it hides nothing."""
    disguise: Callable[[Record, int, np.random.Generator], None]
    """Changes in a state all that a seat cannot see, for `check_game`."""
    statistics: Callable[[Any], "Statistics"]
    default_bots: tuple[str, ...]
    default_games: int = 10_000
    """Of a tournament: fewer where the default bots are slow."""
    default_memory: str = "none"
    default_reward: str = "win"
    score_name: str = "Scores"
    scored_at_end: bool = False
    """Whether an unfinished game has no scores."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if self.name in game_names() and find_game(self.name) is self:
            return find_game, (self.name,)
        return super().__reduce_ex__(protocol)
