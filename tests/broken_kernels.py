"""The compiled rules of That's Not a Hat, with a card that shows in one phase."""

from hatsim.compiled.jit import Record, inlined
from hatsim.engine.parts import NONE
from hatsim.games.not_a_hat import knowledge
from hatsim.games.not_a_hat.kernels import *  # noqa: F403


@inlined
def observe(state: Record, seat: int, view: Record) -> None:
    knowledge.observe(state, seat, view)
    table = state.table
    if table.claim != NONE and seat == table.to_move:
        view.table.face[table.gift] = state.item[table.gift]
