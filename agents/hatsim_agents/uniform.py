"""The baseline of every game."""

from hatsim.sdk import Array, CompiledBot, Record, kernel, pick_flag


@kernel
def decide(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    return pick_flag(decision.stream, legal)


class Random(CompiledBot):
    """Picks uniformly among the legal actions."""

    decide = staticmethod(decide)
