"""The baseline of every game."""

from hatsim.bots.compiled import CompiledBot
from hatsim.compiled.jit import Array, Record, kernel
from hatsim.compiled.streams import pick_flag


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    return pick_flag(turn.stream, legal)


class Random(CompiledBot):
    """Picks uniformly among the legal actions."""

    decide = staticmethod(decide)
