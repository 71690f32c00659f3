"""All that a game declares. `docs/new_game.md` walks through it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array, Record
from hatsim.engine import defaults
from hatsim.engine.decision_facts import DecisionFacts
from hatsim.engine.highlights import Highlights
from hatsim.engine.layout import Slice
from hatsim.engine.metrics import Statistics
from hatsim.engine.notation import Notation
from hatsim.engine.options import EncodingOptions, GameOptions
from hatsim.engine.probing import Probing
from hatsim.engine.scene import Scene
from hatsim.engine.training import TrainingDefaults
from hatsim.memory.choice import MemoryChoice

RANDOM_BOT = "random"
"""The bot that plays every game, and so is the default wherever a game names no other."""


@dataclass(frozen=True)
class Demo:
    """What `hatsim demo` plays: each bot alone among copies of `against`."""

    title: str
    bots: Mapping[str, str]
    """By spec, a line that says how it plays."""
    against: str
    games: int


@dataclass(frozen=True, eq=False, kw_only=True)
class GameDefinition:
    name: str
    title: str
    options: type[GameOptions]
    kernels: ModuleType
    """The compiled rules. `defaults.REQUIRED` lists what the module must hold."""
    notation: type[Notation]
    slices: Callable[[Any, Any, MemoryChoice], list[Slice]]
    """The observation's parts, from the options, the encoding options and the memory."""

    version: int = 0
    """The suffix of the environment ids. It goes up when observations or rewards change."""
    encoding_options: type[EncodingOptions] = EncodingOptions
    configure: Callable[[Record, Any], None] = defaults.configure
    """Writes the options into a blank state."""
    action_count: Callable[[Any, bool], int] | None = None
    """Takes the options and whether a memory model is on. By default, noop plus the notation's `moves`."""
    relative_actions: Callable[[Any], Sequence[str]] | None = None
    """From the options, the names of the actions of `actions="relative"`, noop first. Needs the kernel
    `relative_moves`."""
    hidden_card_count: Callable[[Any], int] | None = None
    """From the options, how many cards the kernel `hidden_cards` reports."""
    view: type[Any] | None = None
    """The subclass of `View` that bots get."""
    text: type[Any] | None = None
    """The subclass of `ViewText` that `hatsim.prose` uses."""
    controls: type[Any] | None = None
    """The subclass of `Controls` that a person plays with in the browser."""
    full_state: Callable[[Record, Any], Mapping[str, Array]] = defaults.full_state
    """A state as named arrays of numbers from 0 to 1, for centralised critics."""
    scene: Callable[[Any, Sequence[str], Record | None], Scene] = defaults.scene
    """What a `View` shows, with the seats' names. Given the state, it hides nothing."""
    randomize_hidden: Callable[[Record, int, np.random.Generator], None] | None = None
    """Randomizes everything in a state that a seat cannot see, so that `check_game` can look for leaks."""
    statistics: Callable[[Any], Statistics] = defaults.statistics
    """Returns the game's metrics and plots, given its options."""
    terms: Mapping[str, str] = field(default_factory=dict)
    """The game's own words, each with the definition that reports give where they use it."""
    decision_facts: DecisionFacts | None = None
    probing: Probing | None = None
    highlights: Highlights = field(default_factory=Highlights)
    training: TrainingDefaults = field(default_factory=TrainingDefaults)
    default_bots: tuple[str, ...] = (RANDOM_BOT,)
    """The bots of a tournament that names none."""
    default_games: int = 10_000
    """A tournament's default number of games; lower it if the default bots are slow."""
    default_opponent: str = RANDOM_BOT
    """The opponent in `hatsim play`, and in `hatsim train`'s evaluations unless `training` names one."""
    demo: Demo | None = None
    length_option: str | None = None
    """An option that ends games sooner, which is proposed when a model's budget cannot finish them."""
    stalling_bot: str | None = None
    """A bot whose play makes games long, for the worst case of a model's cost."""
    adviser: str | None = None
    """A bot whose `advise(view)` gives hints in `hatsim play`."""
    default_memory: str = "none"
    memory_features: tuple[str, ...] = ()
    """Which of `SEALING` and `ATTENTION` its rules support. Sealing needs the kernel `true_item`."""
    default_reward: str = "win"
    score_name: str = "Scores"
    scored_at_end: bool = False
    """Whether an unfinished game has no scores."""
    tests_memory: bool = False
    """Whether a person must not be able to look back at earlier events."""

    def __post_init__(self) -> None:
        defaults.completed(self.kernels)  # so that a missing kernel is named at once

    @property
    def rules(self) -> ModuleType:
        """`kernels`, with a default for each optional kernel that it lacks."""
        return defaults.completed(self.kernels)
