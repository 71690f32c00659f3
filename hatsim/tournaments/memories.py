"""Giving entrants one memory model, and saying in a few words what each bot remembers with.

A bot of hatsim's own that keeps something beside a model says what in its attribute `carries`. A user's bot
is not taken at its word: unless it is sealed, it may keep anything.
"""

from typing import Any

from hatsim.bots.compiled import CompiledBot
from hatsim.bots.tensor import TensorBot
from hatsim.engine.definition import GameDefinition
from hatsim.memory.catalogue import Slots
from hatsim.memory.choice import MemoryChoice, choose_memory
from hatsim.util.english import counted
from hatsim.util.sources import OUR_PACKAGES
from hatsim.util.specs import parse_spec

MEMORY_TERM = (
    "The memory model that a bot played with. Under a sealed one, notes of its own cannot help it. With an "
    "unsealed one, or with own notes, it may remember more."
)
NOT_RECORDED = "not recorded"
"""The memory of a bot in recorded games, or in results of the first two releases."""


def give_memory(bot: Any, memory: object) -> None:
    """Changes a bot, so that it plays with this model in place of the one that it declares."""
    choice = choose_memory(memory)
    if hasattr(bot, "take_memory"):
        bot.take_memory(choice)
    if not holds_its_own(bot) and hasattr(bot, "__dict__"):
        # A spec is much cheaper to copy for each game. A property hides this, but not `Schedule.memory`.
        vars(bot)["view_memory"] = memory if isinstance(memory, str) else choice


def holds_its_own(bot: object) -> bool:
    """Whether a bot is known to play from a model inside it, and from nothing else."""
    has_model = isinstance(bot, CompiledBot) and bot.own_memory is not None
    return has_model and _is_ours(bot) and not hasattr(bot, "carries")


def memory_in_words(bot: Any, held: MemoryChoice, game: GameDefinition) -> str:
    """Describes a bot's memory for the standings. `held` is the model that the game holds for it."""
    bot = getattr(bot, "__wrapped__", bot)
    if _is_ours(bot) and hasattr(bot, "memory_text"):  # it stands for a bot in another process
        return str(bot.memory_text)
    own = bot.own_memory if isinstance(bot, CompiledBot) else None
    if own and holds_its_own(bot) and not held.is_limited:
        return _name_of(own)
    parts = []
    if held.is_on:
        parts.append(_with_seal(held, game))
    elif own and own.is_limited:
        parts.append(f"{_name_of(own)}, unsealed")
    elif own and not _is_ours(bot):
        parts.append(_name_of(own))
    carried = _carried_by(bot)
    if carried is None:
        return parts[0] if parts else "own notes"
    if carried:
        parts.append(carried)
    return "; ".join(parts) or "none"


def _carried_by(bot: Any) -> str | None:
    """Returns what a bot keeps beside a model: an empty text for nothing, and None if that is unknown."""
    if not _is_ours(bot):
        return None
    if isinstance(bot, TensorBot):
        return "recurrent network" if bot.hidden_size else ""
    return getattr(bot, "carries", "" if isinstance(bot, CompiledBot) else None)


def _is_ours(bot: object) -> bool:
    return type(bot).__module__.partition(".")[0] in OUR_PACKAGES


def _with_seal(memory: MemoryChoice, game: GameDefinition) -> str:
    if not memory.is_limited:
        return _name_of(memory)
    seal = "sealed" if memory.is_sealed_in(game.memory_features) else "unsealed"
    return f"{_name_of(memory)}, {seal}"


def _name_of(memory: MemoryChoice) -> str:
    """Gives one short name to all the ways of spelling `slots`, as the standings have little room."""
    if not isinstance(memory.model, Slots):
        return memory.label
    others = []
    if memory.rule or memory.model.evict != "random":
        others.append(f"evict={parse_spec(memory.label).arguments['evict']}")
    if memory.model.trust != Slots.model_fields["trust"].default:
        others.append(f"trust={memory.model.trust:g}")
    name = counted(memory.model.capacity, "slot")
    return f"{name} ({', '.join(others)})" if others else name
