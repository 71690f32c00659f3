"""A game with its options, memory models and encoding settled: all that is fixed before a deal."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.engine.definition import EncodingOptions, GameDefinition, GameOptions, Notation
from hatsim.engine.layout import Layout
from hatsim.engine.single import single_calls
from hatsim.errors import InputError, unknown
from hatsim.games import find_game
from hatsim.memory.catalogue import MemoryChoice, choose_memory
from hatsim.memory.hosting import Host


class Setup:
    """Never changed once made, so that any number of games can share one."""

    def __init__(
        self,
        definition: GameDefinition,
        options: GameOptions,
        encoding: EncodingOptions,
        memory: MemoryChoice,
        seat_memories: Sequence[MemoryChoice] | None = None,
    ) -> None:
        """`memory` shapes the observations, and serves every seat unless `seat_memories` is given."""
        self.definition, self.options, self.encoding, self.memory = definition, options, encoding, memory
        self.players = options.players
        self.seat_memories = tuple(seat_memories or [memory] * self.players)
        self.memory_on = any(choice.is_on for choice in (memory, *self.seat_memories))
        self.is_hosted = any(choice.is_hosted for choice in self.seat_memories)
        self.action_count = definition.action_count(options, self.memory_on)
        self.calls = single_calls(definition.kernels)
        self.notation = self.new_notation()
        self._encoders: dict[tuple[int, str], Setup] = {}

        blank = np.zeros(1, definition.kernels.STATE)
        table = blank["table"]
        table["players"], table["sides"], table["memory_on"] = self.players, options.sides, self.memory_on
        for seat, choice in enumerate(self.seat_memories):
            choice.configure(blank["minds"][:, seat])
            blank["books"]["remembering"] |= choice.is_on << seat
            blank["books"]["limited"] |= choice.is_limited << seat
        blank["books"]["minded"] = blank["books"]["remembering"]
        definition.configure(blank[0], options)
        self._blank = blank.tobytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Setup, (self.definition, self.options, self.encoding, self.memory, self.seat_memories)

    def __deepcopy__(self, memo: object) -> "Setup":
        return self

    def new_notation(self) -> Notation:
        return self.definition.notation(self.options, self.memory_on)

    def with_seat_memories(self, memories: Sequence[MemoryChoice]) -> "Setup":
        return Setup(self.definition, self.options, self.encoding, self.memory, memories)

    def encoder_for(self, seat: int, settings: dict[str, Any]) -> "Setup":
        """One whose tensors have that seat's memory, and these encoding settings in place of its own."""
        key = (seat, repr(settings))
        if key not in self._encoders:
            encoding = type(self.encoding).checked(self.encoding.model_dump() | settings, "encoding setting")
            self._encoders[key] = Setup(self.definition, self.options, encoding, self.seat_memories[seat])
        return self._encoders[key]

    @cached_property
    def layout(self) -> Layout:
        slices = self.definition.slices(self.options, self.encoding, self.memory)
        dtype = np.int16 if self.encoding.encoding == "ids" else np.float32
        return Layout(slices, self.definition.kernels.OFFSETS, dtype)

    @cached_property
    def _encoder(self) -> Any:
        return getattr(self.calls, f"encode_{self.encoding.encoding}")

    def encode(self, views: Array) -> Array:
        layout = self.layout
        observation = np.zeros(layout.size, layout.dtype)
        self._encoder(views, layout.offsets, observation)
        return observation

    def new_states(self, count: int) -> Array:
        # Allocated by NumPy, which asks for huge pages: a batch strides through many megabytes.
        memory = np.empty((count, len(self._blank)), np.uint8)
        memory[:] = np.frombuffer(self._blank, np.uint8)
        return np.ndarray(count, self.definition.kernels.STATE, memory)

    def new_view(self) -> Array:
        kind = self.definition.kernels.VIEW
        return np.ndarray(1, kind, bytearray(kind.itemsize))

    def new_hosts(self, count: int) -> dict[tuple[int, int], Host]:
        """The Python memory models of `count` tables, by table and seat."""
        if not self.is_hosted:
            return {}
        return {
            (table, seat): host
            for table in range(count)
            for seat, choice in enumerate(self.seat_memories)
            if (host := choice.host())
        }


def attach_hosts(hosts: dict[tuple[int, int], Host], states: Array) -> None:
    for (table, seat), host in hosts.items():
        host.attach(states["minds"][table, seat : seat + 1])


def make_setup(game: object, settings: dict[str, Any], also_valid: Sequence[str] = ()) -> Setup:
    """Checks a game's name and keyword arguments. `also_valid` are the caller's own, for suggestions."""
    definition = find_game(game)
    if settings.keys().isdisjoint(definition.options.files) and all(
        type(value) in (int, bool) or (type(value) is str and ":" not in value) for value in settings.values()
    ):
        # The type is part of the key, as True equals 1. Specs with a colon name files, which may change.
        key: Any = tuple((name, type(value), value) for name, value in settings.items())
        return _remembered_setup(definition, key, tuple(also_valid))
    return _new_setup(definition, dict(settings), also_valid)


@lru_cache(maxsize=256)
def _remembered_setup(
    definition: GameDefinition, key: tuple[tuple[str, type, Any], ...], also_valid: tuple[str, ...]
) -> Setup:
    return _new_setup(definition, {name: value for name, _, value in key}, also_valid)


def _new_setup(definition: GameDefinition, settings: dict[str, Any], also_valid: Sequence[str]) -> Setup:
    kind = f"{definition.name} option"
    encoding_names = definition.encoding_options.model_fields
    valid = [*definition.options.model_fields, "memory", *encoding_names]
    for name in settings:
        if name not in valid:
            raise InputError(unknown(kind, name, [*valid, *also_valid]))
    memory = settings.pop("memory", None)
    encoding = {name: settings.pop(name) for name in encoding_names if name in settings}
    return Setup(
        definition,
        definition.options.checked(settings, kind),
        definition.encoding_options.checked(encoding, kind),
        choose_memory(definition.default_memory if memory is None else memory),
    )
