"""The memory models by name, and how a spec configures a MEMORY record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from hatsim.compiled.jit import Array
from hatsim.memory import state as kinds
from hatsim.memory.protocol import Memory
from hatsim.memory.python_bridge import PythonMemory
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.parameters import Parameters
from hatsim.util.plugins import construct, load_class
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import tidy

Trust = Annotated[
    float, Field(ge=0, le=1, description="chance that an accepted claim overwrites what is recalled")
]


class BuiltIn(Parameters):
    kind: ClassVar[int]

    def settings(self) -> Mapping[str, Any]:
        """The fields of the MODEL record."""
        return {}


class NoMemory(BuiltIn):
    """Recalls nothing. Events name the cards, so remembering is the agent's job."""

    kind = kinds.NO_MODEL


class Perfect(BuiltIn):
    """Recalls every card that it saw."""

    kind = kinds.PERFECT
    trust: Trust = 0.0

    def settings(self) -> Mapping[str, Any]:
        return {"trust": self.trust, "limited": self.trust > 0}


class Slots(BuiltIn):
    """Holds a fixed number of cards; a new one pushes another out."""

    kind = kinds.SLOTS
    capacity: int = Field(3, ge=0, le=1000, description="how many cards it holds")
    evict: Literal["random", "oldest"] = Field("random", description="which card a new one pushes out")
    trust: Trust = 0.25

    def settings(self) -> Mapping[str, Any]:
        evicts_oldest = self.evict == "oldest"
        return {
            "limited": True,
            "trust": self.trust,
            "capacity": self.capacity,
            "evicts_oldest": evicts_oldest,
        }


class Decay(BuiltIn):
    """Cards fade with time and are refreshed by claims that agree, by ACT-R's activation."""

    kind = kinds.DECAY
    d: float = Field(0.5, ge=0, le=0.99, description="how fast activation falls")
    noise: float = Field(0.25, ge=0, le=10, description="scale of the logistic noise on activation")
    threshold: float = Field(-0.8, ge=-10, le=10, description="activation needed to recall a card")
    trust: Trust = 0.25

    def settings(self) -> Mapping[str, Any]:
        return {"limited": True, "decay": self.d} | self.model_dump(exclude={"d"})


class Interference(BuiltIn):
    """Knows which objects are in play but swaps their places, mostly with near or same-arrow cards."""

    kind = kinds.INTERFERENCE
    rate: float = Field(0.05, ge=0, le=1, description="chance that a card is swapped, per tick")
    trust: Trust = 0.25

    def settings(self) -> Mapping[str, Any]:
        return {"limited": True, "trust": self.trust, "swap_rate": self.rate}


MODELS: dict[str, type[BuiltIn]] = {
    "none": NoMemory,
    "perfect": Perfect,
    "slots": Slots,
    "decay": Decay,
    "interference": Interference,
}


@dataclass(frozen=True)
class MemoryChoice:
    """A checked memory model, ready to be put in any number of seats."""

    label: str
    model: BuiltIn | Memory

    @property
    def is_on(self) -> bool:
        return not isinstance(self.model, NoMemory)

    @property
    def is_python(self) -> bool:
        return isinstance(self.model, Memory)

    @property
    def is_limited(self) -> bool:
        return bool(self._settings().get("limited"))

    def _settings(self) -> Mapping[str, Any]:
        if isinstance(self.model, Memory):
            return {"kind": kinds.PYTHON, "limited": self.model.limited}
        return {"kind": self.model.kind, **self.model.settings()}

    def configure(self, memories: Array) -> None:
        for name, value in self._settings().items():
            memories["model"][name] = value

    def new_python_memory(self) -> PythonMemory | None:
        """A seat's own copy of a Python model, still to be attached. Built-in ones need none."""
        return PythonMemory(self.model) if isinstance(self.model, Memory) else None


def choose_memory(memory: object) -> MemoryChoice:
    """The model that a spec, a `Memory` instance or a `Memory` class stands for."""
    if isinstance(memory, MemoryChoice):
        return memory
    if isinstance(memory, type) and issubclass(memory, Memory):
        memory = construct(memory, Spec(memory.__name__))
    if isinstance(memory, Memory):
        return MemoryChoice(type(memory).__name__, memory)
    if not isinstance(memory, str):
        raise InputError(
            f"memory must be a spec such as 'slots(capacity=3)' or a hatsim.Memory, not {quoted(memory)}"
        )
    spec = parse_spec(memory)
    if ":" in spec.name:
        model = construct(load_class(spec.name), spec)
        if not isinstance(model, Memory):
            raise InputError(f"{spec.name} is no memory model: derive it from hatsim.Memory")
        return MemoryChoice(str(spec), model)
    name = tidy(spec.name)
    if name not in MODELS:
        raise InputError(unknown("memory model", spec.name, MODELS))
    built_in = MODELS[name].checked(spec.arguments, f"{name} parameter")
    return MemoryChoice(str(Spec(name, spec.arguments)), built_in)
