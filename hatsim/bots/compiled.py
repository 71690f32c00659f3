"""The base of built-in bots: parameters and one compiled function."""

from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any, ClassVar

import numba
import numpy as np

from hatsim.bots.protocol import INTENTS, Decision
from hatsim.compiled.intrinsics import address_of
from hatsim.compiled.jit import Array, Record, array_of, entry_point, record
from hatsim.compiled.streams import Key
from hatsim.engine.parts import NONE, TURN, ask_bot
from hatsim.engine.setup import Setup
from hatsim.errors import IllegalMoveError, InputError
from hatsim.memory.catalogue import MemoryChoice
from hatsim.memory.hosting import hosted_failure
from hatsim.memory.models import HostedMemoryError
from hatsim.parameters import Parameters
from hatsim.view import View


class CompiledBot:
    """A subclass gives its `Settings`, the record type `BRAIN` that holds them and all it learns in a
    game, and the kernel `decide(view, legal, brain, turn)`, which returns an action."""

    game: ClassVar[str | None] = None
    """The game that it plays; None for all."""
    Settings: ClassVar[type[Parameters]] = Parameters
    BRAIN: ClassVar[np.dtype[Any]] = record(unused="i8")
    decide: ClassVar[Callable[..., int]]

    def __init__(self, **parameters: Any) -> None:
        self.settings: Any = self.Settings.checked(parameters, f"{type(self).__name__.lower()} parameter")
        self._memory = self.memory_choice()
        self._host = self._memory.host() if self._memory else None
        blank = np.zeros(1, self.BRAIN)
        if self._memory:
            self._memory.configure(blank["mind"])
        self.fill(blank[0])
        self.blank_brain: Array = blank.view(np.uint8)
        self.reset()

    def memory_choice(self) -> MemoryChoice | None:
        """The memory model for the brain's field `mind`, if it has one."""
        return None

    def fill(self, brain: Record) -> None:
        """Writes the settings into a blank brain: by default those that it has fields for."""
        for name, value in self.settings:
            if name in (self.BRAIN.names or ()):
                brain[name] = value

    def reset(self) -> None:
        self._brain = self.blank_brain.copy()
        self._attach()

    def _attach(self) -> None:
        if self._host:
            self._host.attach(self._brain.view(self.BRAIN)["mind"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _brain=state["_brain"].copy())
        self._attach()

    def act(self, view: View, rng: np.random.Generator) -> int | Decision:
        definition = view._setup.definition
        if self.game not in (None, definition.name):
            raise InputError(f"this {type(self).__name__} plays {self.game}, not {definition.name}")
        if not view._legal.any():
            raise IllegalMoveError(f"seat {view.seat} is not to move")
        ask, turns = _asker(definition.kernels), np.zeros(1, TURN)
        address, key = address_for(type(self), definition.kernels), rng.bit_generator.random_raw()
        try:
            action, believed, intent = ask(address, view._views, view._legal, self._brain, turns, key)
        except HostedMemoryError:
            raise hosted_failure()  # noqa: B904 - it carries its own cause
        if believed == NONE and not intent:
            return int(action)
        belief = None if believed == NONE else view._notation.belief_name(believed)
        return Decision(action, belief, INTENTS[intent] if intent else None)  # type: ignore[arg-type]


def runs_compiled(bot: object) -> bool:
    """Whether a compiled loop may call the bot's kernel in place of its methods."""
    if not isinstance(bot, CompiledBot) or bot._host or getattr(bot, "view_memory", None):
        return False
    return all(
        getattr(getattr(bot, name), "__func__", None) is getattr(CompiledBot, name)
        for name in ("act", "reset")
    )


def brains_and_addresses(bots: Sequence[Any], setup: Setup) -> tuple[Array, Array]:
    """What a compiled loop needs of its bots: a blank brain each, as a row of bytes, and their kernels."""
    size = max(len(bot.blank_brain) for bot in bots)
    brains = np.zeros((len(bots), size + -size % 8), np.uint8)  # each row aligned for any field
    for row, bot in zip(brains, bots, strict=True):
        row[: len(bot.blank_brain)] = bot.blank_brain
    return brains, np.array([address_for(type(bot), setup.definition.kernels) for bot in bots], np.int64)


def address_for(kind: type[CompiledBot], rules: ModuleType) -> int:
    return _address(kind.decide, kind.BRAIN, kind.game is not None, rules)


@cache
def _address(decide: Callable[..., int], brain: np.dtype[Any], reads_view: bool, rules: ModuleType) -> int:
    view = numba.from_dtype(rules.VIEW) if reads_view else numba.types.voidptr
    return address_of(decide, view, array_of(np.int8), numba.from_dtype(brain), numba.from_dtype(TURN))


@cache
def _asker(rules: ModuleType) -> Callable[..., tuple[int, int, int]]:
    def ask(
        address: int, views: Array, legal: Array, brain: Array, turns: Array, key: Key
    ) -> tuple[int, int, int]:
        action = ask_bot(address, views[0], legal, brain, turns[0], key)
        return action, turns[0].believed, turns[0].intent

    arrays = (array_of(rules.VIEW), array_of(np.int8), array_of(np.uint8), array_of(TURN))
    return entry_point(ask, numba.int64, *arrays, numba.uint64, rules=rules)
