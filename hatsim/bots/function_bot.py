"""The bot that `hatsim.policy_bot` makes."""

from typing import Any

import numpy as np

from hatsim.bots.policy_function import PolicyFunction
from hatsim.bots.tensor import TensorBot
from hatsim.compiled.jit import Array
from hatsim.core.settings import make_setup
from hatsim.engine.setup import Setup
from hatsim.engine.view import View
from hatsim.memory.choice import MemoryChoice, choose_memory
from hatsim.memory.state import MEMORY
from hatsim.util.errors import InputError


class PolicyBot(TensorBot):
    """Plays a user's function, which gets what an environment with the given settings would give."""

    name = "policy_bot"

    def __init__(
        self,
        function: PolicyFunction,
        state_size: int,
        game: str | None,
        options: dict[str, Any],
        memory: MemoryChoice | None,
        encoding: dict[str, Any],
    ) -> None:
        """The table must have this `game` and these `options`. Without a `memory`, a task may set one."""
        super().__init__()
        self.function = function
        self.state_size = state_size
        self.game = game
        self.options = options
        self.trained_memory = memory
        self.view_memory = memory
        self.encoding = encoding

    @property
    def hidden_size(self) -> int:
        return self.state_size

    def take_memory(self, memory: MemoryChoice) -> None:
        """Any model may replace another. Between a model and none the observations differ in shape."""
        if self.trained_memory and self.trained_memory.is_on == memory.is_on:
            self.trained_memory = None

    def prepare(self, view: View) -> None:
        setup = view.raw.setup
        if self.game not in (None, view.game):
            raise InputError(f"it is for {self.game}, not {view.game}")
        self._check_memory(setup, view.seat)
        encoder = self.encoder(setup, view.seat)
        encoder.new_relative_moves(0)  # refuses a game that has no relative actions
        if self.options:
            self._check_options(encoder)

    def _check_memory(self, setup: Setup, seat: int) -> None:
        wanted = choose_memory(self.trained_memory or self.view_memory or setup.definition.default_memory)
        given = setup.seat_memories[seat]
        is_sealed_alike = setup.seals[seat] == wanted.is_sealed_in(setup.definition.memory_features)
        if _parameters_of(wanted) != _parameters_of(given) or not is_sealed_alike:
            raise InputError(f"it is for the memory {wanted.label}, but this table gives it {given.label}")

    def _check_options(self, encoder: Setup) -> None:
        here = encoder.options.model_dump()
        trained = make_setup(encoder.definition, here | self.options).options.model_dump()
        for name in self.options:
            if trained[name] != here[name]:
                raise InputError(
                    f"it is for {name}={trained[name]!r}, but this table has {name}={here[name]!r}"
                )

    def logits(self, observations: Array, masks: Array, hidden_states: Array) -> tuple[Array, Array]:
        return self.function.ask(observations, masks, hidden_states)

    def choose(
        self, observations: Array, masks: Array, hidden_states: Array, fractions: Array
    ) -> tuple[Array, Array]:
        if self.function.returns_logits:
            return super().choose(observations, masks, hidden_states, fractions)
        return self.function.ask(observations, masks, hidden_states)


def _parameters_of(memory: MemoryChoice) -> bytes:
    """Returns the model as a game holds it, which is the same for all ways to spell its spec."""
    records = np.zeros(1, MEMORY)
    memory.configure(records)
    return records.tobytes()
