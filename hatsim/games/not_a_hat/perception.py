"""Updates a seat's memory from an event. Both the engine's memories and the bots' use this."""

from hatsim.compiled.jit import Record, kernel
from hatsim.engine.state import NONE
from hatsim.games.not_a_hat.state import ACCEPTED, CLAIMED, DREW, REFUSED, TURNED
from hatsim.memory.models import drop, hear, move, see, tick


@kernel
def perceive(memory: Record, seat: int, event: Record) -> None:
    """Memory ticks once per pass. A claim is stored only once accepted, so it cannot affect its answer."""
    if event.kind == DREW or event.kind == TURNED:
        see(memory, event.card, event.item, event.seat, event.detail)
    elif event.kind == CLAIMED:
        move(memory, event.card, event.other)
    elif event.kind == ACCEPTED:
        if event.other != seat and event.item != NONE:  # nobody learns from their own words
            hear(memory, event.card, event.item)
        tick(memory)
    elif event.kind == REFUSED:
        drop(memory, event.card, event.item)
        tick(memory)
