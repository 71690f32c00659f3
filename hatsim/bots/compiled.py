"""The base of compiled bots: parameters and one compiled function."""

from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any, ClassVar

import numba
import numpy as np

from hatsim.compiled.jit import Array, Record, address_of, array_of, entry_point, offset_of, record
from hatsim.compiled.streams import Key
from hatsim.engine.decision import INTENTS, Decision
from hatsim.engine.setup import Setup
from hatsim.engine.state import DECISION, NONE, ask_bot
from hatsim.engine.view import View
from hatsim.memory.choice import MemoryChoice, choose_memory
from hatsim.memory.models import PythonMemoryError
from hatsim.memory.python_bridge import python_memory_failure
from hatsim.memory.state import MEMORY, RECALL
from hatsim.util.errors import IllegalMoveError, InputError
from hatsim.util.parameters import Parameters


class CompiledBot:
    """A bot that compiled loops can call directly.

    A subclass gives its `Settings`, the record type `BOT_STATE` that holds them and all it learns in a
    game, and the kernel `decide(view, legal, bot_state, decision)`, which returns an action.
    """

    game: ClassVar[str | None] = None
    """The game that it plays; None for all."""
    Settings: ClassVar[type[Parameters]] = Parameters
    BOT_STATE: ClassVar[np.dtype[Any]] = record(unused="i8")
    decide: ClassVar[Callable[..., int]]
    keeps_no_notes: ClassVar[bool] = False
    """A promise that it keeps no names outside its memory model, which then needs no seal."""

    def __init__(self, **parameters: Any) -> None:
        self.settings: Any = self.Settings.checked(parameters, f"{type(self).__name__.lower()} parameter")
        model = self.memory_model()
        self._start_with(None if model is None else choose_memory(model))

    def take_memory(self, memory: MemoryChoice) -> None:
        """Replaces its own model, if it has one. It keeps no notes, so with `none` it recalls nothing."""
        if self.own_memory:
            vars(self).pop("view_memory", None)
            self._start_with(memory if memory.is_on else choose_memory("slots(capacity=0)"))

    def _start_with(self, memory: MemoryChoice | None) -> None:
        self.own_memory = memory
        self.python_memory = self.own_memory.new_python_memory() if self.own_memory else None
        blank = np.zeros(1, self.BOT_STATE)
        if self.own_memory:
            self.own_memory.configure(blank["memory"])
            if self.own_memory.stated_seal:  # only the game can seal a memory, so the game must hold it
                self.view_memory = self.own_memory
        self.fill(blank[0])
        self.initial_state: Array = blank.view(np.uint8)
        self.reset()

    def memory_model(self) -> object:
        """The spec or `Memory` for the field `memory` of BOT_STATE, if it has that field."""
        return None

    def fill(self, bot_state: Record) -> None:
        """Writes the settings into a blank state: by default those that it has fields for."""
        fields = self.BOT_STATE.names or ()
        for name, value in self.settings:
            if name in fields and name != "memory":  # that field holds the model itself
                bot_state[name] = value

    def reset(self) -> None:
        self._bot_state = self.initial_state.copy()
        self._attach()

    def _attach(self) -> None:
        if self.python_memory:
            self.python_memory.attach(self._bot_state.view(self.BOT_STATE)["memory"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _bot_state=state["_bot_state"].copy())
        self._attach()

    def act(self, view: View, rng: np.random.Generator) -> int | Decision:
        definition = view.raw.setup.definition
        if self.game not in (None, definition.name):
            raise InputError(f"this {type(self).__name__} plays {self.game}, not {definition.name}")
        if not view.raw.mask.any():
            raise IllegalMoveError(f"seat {view.seat} is not to move")
        rules = view.raw.setup.rules
        ask = _bot_caller(rules)
        address = address_for(type(self), rules)
        decisions = np.zeros(1, DECISION)
        key = rng.bit_generator.random_raw()
        try:
            action, believed, intent = ask(
                address, view.raw.records, view.raw.mask, self._bot_state, decisions, key
            )
        except PythonMemoryError:
            raise python_memory_failure()  # noqa: B904 - it carries its own cause
        if believed == NONE and not intent:
            return int(action)
        belief = None if believed == NONE else view.raw.notation.belief_name(believed)
        return Decision(action, belief, INTENTS[intent] if intent else None)  # type: ignore[arg-type]


def memory_to_seal(bot: object) -> MemoryChoice | None:
    """Returns a compiled bot's own model, unless the bot promises to keep no notes outside it."""
    if not isinstance(bot, CompiledBot):
        return None
    for bot_class in type(bot).__mro__:
        members = vars(bot_class)
        if members.get("keeps_no_notes"):
            return None
        if members.keys() & {"keeps_no_notes", "decide", "act"}:  # a base's promise does not cover these
            break
    return bot.own_memory


def reads_missing_recall(bot: object) -> bool:
    """Whether a compiled bot's `decide` reads recall, with no model and without asking if there is one."""
    if not isinstance(bot, CompiledBot) or bot.own_memory or getattr(bot, "view_memory", None):
        return False
    function = getattr(bot.decide, "py_func", bot.decide)
    names = set(function.__code__.co_names)
    return "recall" in names and names.isdisjoint({"remembers", "limited", "memory"})


def recall_offset(bot: object) -> int:
    """Where a compiled bot's state holds what its memory model recalls, in bytes; NONE if it has no model."""
    if not isinstance(bot, CompiledBot) or bot.own_memory is None:
        return NONE
    return offset_of(bot.BOT_STATE, "memory") + offset_of(MEMORY, "recall")


def own_recall(bot: object) -> Record | None:
    """What a compiled bot's own memory model recalled at its last decision, if it has one."""
    offset = recall_offset(bot)
    return None if offset == NONE else np.ndarray(1, RECALL, vars(bot)["_bot_state"], offset)[0]


def runs_compiled(bot: object) -> bool:
    """Whether a compiled loop may call the bot's kernel in place of its methods."""
    if not isinstance(bot, CompiledBot) or bot.python_memory:
        return False
    return not has_python_view_memory(bot) and inherits(bot, CompiledBot, ("act", "reset"))


def has_python_view_memory(bot: object) -> bool:
    view_memory = getattr(bot, "view_memory", None)
    return bool(view_memory) and choose_memory(view_memory).is_python


def inherits(bot: object, base: type, methods: Sequence[str]) -> bool:
    """Whether neither the bot's class nor the bot itself has replaced any of these methods of `base`."""
    for name in methods:
        function = getattr(getattr(bot, name), "__func__", None)
        if function is not getattr(base, name):
            return False
    return True


def states_and_addresses(bots: Sequence[Any], setup: Setup) -> tuple[Array, Array]:
    """Each bot's initial state, as a row of bytes, and the address of its kernel: zero if it has none."""
    compiled = {number: bot for number, bot in enumerate(bots) if isinstance(bot, CompiledBot)}
    size = max((len(bot.initial_state) for bot in compiled.values()), default=1)
    padding = -size % 8  # aligns each row for any field
    bot_states = np.zeros((len(bots), size + padding), np.uint8)
    addresses = np.zeros(len(bots), np.int64)
    for number, bot in compiled.items():
        bot_states[number, : len(bot.initial_state)] = bot.initial_state
        addresses[number] = address_for(type(bot), setup.rules)
    return bot_states, addresses


def address_for(bot_class: type[CompiledBot], rules: ModuleType) -> int:
    """Compiles the bot's kernel for a game, and returns its address."""
    reads_view = bot_class.game is not None  # a bot for every game cannot know a view's fields
    return _address(bot_class.decide, bot_class.BOT_STATE, reads_view, rules)


@cache
def _address(
    decide: Callable[..., int], bot_state: np.dtype[Any], reads_view: bool, rules: ModuleType
) -> int:
    view = numba.from_dtype(rules.VIEW) if reads_view else numba.types.voidptr
    return address_of(
        decide, view, array_of(np.int8), numba.from_dtype(bot_state), numba.from_dtype(DECISION)
    )


@cache
def _bot_caller(rules: ModuleType) -> Callable[..., tuple[int, int, int]]:
    def ask(
        address: int, views: Array, legal: Array, bot_state: Array, decisions: Array, key: Key
    ) -> tuple[int, int, int]:
        action = ask_bot(address, views[0], legal, bot_state, decisions[0], key)
        return action, decisions[0].believed, decisions[0].intent

    arrays = (array_of(rules.VIEW), array_of(np.int8), array_of(np.uint8), array_of(DECISION))
    # A search can take long, and other threads, such as other tables in the browser, must run meanwhile.
    return entry_point(ask, numba.int64, *arrays, numba.uint64, rules=rules, is_long=True)
