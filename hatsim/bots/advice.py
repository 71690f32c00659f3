"""Advice for a person, from the bot that a game names as its `adviser`."""

from dataclasses import dataclass
from typing import Any

from hatsim.bots.registry import make_bot
from hatsim.engine.view import View

MOST_SHOWN = 5


@dataclass(frozen=True)
class Advice:
    move: str
    reason: str


def advice_for(view: View) -> list[Advice]:
    """Returns the best moves of a seat that is to move, the best first. Without an adviser there are none."""
    spec = view.raw.setup.definition.adviser
    if spec is None:
        return []
    adviser: Any = make_bot(view.game, spec)
    advice = []
    for move, visits, value in adviser.advise(view)[:MOST_SHOWN]:
        if visits:
            advice.append(Advice(move, f"wins {value:.0%} of {visits:,} simulated games"))
    return advice
