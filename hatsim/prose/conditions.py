"""What an experimenter chooses about how a language model is asked."""

from typing import Any

from pydantic import Field, field_validator

from hatsim.memory.choice import MemoryChoice, choose_memory
from hatsim.util.parameters import Parameters

MAX_INSTRUCTIONS = 3000
"""Characters. With the other parameters they have to fit in a spec."""
MAX_REASONING = 6000
MAX_NOTEPAD = 8000


class Conditions(Parameters):
    context: int | None = Field(
        None, ge=0, le=100_000, description="how many of the latest events it is shown; by default enough"
    )
    instructions: str | None = Field(None, description='the experimenter\'s text, in place of "play to win"')
    reasoning: int = Field(
        1500, ge=0, le=MAX_REASONING, description="characters in which it may reason before each answer"
    )
    memory: Any = Field(None, description="a memory model such as slots(capacity=3), whose recall it sees")
    notepad: int = Field(0, ge=0, le=MAX_NOTEPAD, description="characters that it carries from turn to turn")
    probe: float = Field(1.0, ge=0, le=1, description="the share of decisions at which its belief is asked")
    repeat_probe: float = Field(0.1, ge=0, le=1, description="the share of probes that are asked twice")
    retries: int = Field(2, ge=0, le=10, description="after a bad reply, before a random move stands in")

    @field_validator("instructions")
    @classmethod
    def _some_words(cls, instructions: str | None) -> str | None:
        if instructions is None:
            return None
        if not instructions.strip():
            raise ValueError('instructions is empty; leave it out for "play to win"')
        if len(instructions) > MAX_INSTRUCTIONS:
            raise ValueError(f"instructions may have up to {MAX_INSTRUCTIONS:,} characters")
        return instructions.strip()

    @field_validator("memory")
    @classmethod
    def _a_memory_model(cls, memory: Any) -> Any:
        if memory is not None:
            choose_memory(memory)
        return memory

    @property
    def memory_model(self) -> MemoryChoice | None:
        """The model that whoever sets the table gives to this seat."""
        return None if self.memory is None else choose_memory(self.memory)

    @property
    def room_to_reason(self) -> int:
        """The characters of reasoning that a request offers."""
        return self.reasoning

    @property
    def shows_only_new_events(self) -> bool:
        """Whether each event is shown once, since older ones would undo a notepad's or a memory's limit."""
        if self.context is not None:
            return False
        model = self.memory_model
        return self.notepad > 0 or (model is not None and model.is_limited)
