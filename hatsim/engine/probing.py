"""What a game declares if its players can be probed: asked, apart from a move, what they believe."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from hatsim.compiled.jit import Array, Record

DELAYS = ("0", "1", "2-3", "4-7", "8-15", "16+")
"""The groups that recall is reported in."""


def delay_group(delay: int) -> int:
    """Returns the index in `DELAYS`, which is the number of the delay's binary digits."""
    return min(delay.bit_length(), len(DELAYS) - 1)


class Probing(NamedTuple):
    judging: Callable[[Any, Record, dict[str, Any], Array], AbstractContextManager[None]]
    """Surrounds a move that was probed or whose intent is unknown.

    It takes the notation, the state, the move's annotation in true names, and the session's `counter_rows`.
    Once the move is played, it completes the annotation and the counts.
    """
    delay: Callable[[Record, bool], int]
    """Counts the mover's decisions since it was last told the name in question.

    It takes the state, and whether the claims that other seats accept are worth hearing.
    """
