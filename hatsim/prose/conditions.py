"""What an experimenter chooses about how a language model is asked."""

from pydantic import Field, field_validator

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

    @property
    def room_to_reason(self) -> int:
        """The characters of reasoning that a request offers."""
        return self.reasoning

    @property
    def shows_only_new_events(self) -> bool:
        """Whether each event is shown once. A notepad would have no use beside the whole past."""
        return self.context is None and self.notepad > 0
