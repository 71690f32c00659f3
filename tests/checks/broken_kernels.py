"""The compiled rules of That's Not a Hat, with a card that shows in one phase."""

from hatsim.compiled.jit import Record, inlined
from hatsim.engine.state import NONE
from hatsim.games.not_a_hat import knowledge
from hatsim.games.not_a_hat.kernels import *  # noqa: F403


@inlined
def observe(state: Record, seat: int, view: Record) -> None:
    knowledge.observe(state, seat, view)
    public = state.public
    if public.claim != NONE and seat == public.to_move:
        view.public.face[public.gift] = state.item[public.gift]
