"""The base of bots that take a memory model."""

from typing import Any, ClassVar

from pydantic import Field

from hatsim.bots.compiled import CompiledBot
from hatsim.errors import InputError
from hatsim.memory.catalogue import MemoryChoice, choose_memory
from hatsim.parameters import Parameters


class MemorySettings(Parameters):
    default_capacity: ClassVar[int] = 3

    memory: Any = Field(None, description="a memory model, by default slots")
    capacity: int | None = Field(None, ge=0, le=1000, description="short for memory=slots(capacity=...)")

    def choice(self) -> MemoryChoice:
        if self.memory is None:
            capacity = self.default_capacity if self.capacity is None else self.capacity
            return choose_memory(f"slots(capacity={capacity})")
        if self.capacity is not None:
            raise InputError(
                "give memory or capacity, not both: capacity=N is short for memory=slots(capacity=N)"
            )
        choice = choose_memory(self.memory)
        return choice if choice.is_on else choose_memory("slots(capacity=0)")


class RememberingBot(CompiledBot):
    Settings: ClassVar[type[Parameters]] = MemorySettings

    def memory_choice(self) -> MemoryChoice:
        choice: MemoryChoice = self.settings.choice()
        return choice
