"""The bot that never forgets."""

from hatsim.bots.compiled import CompiledBot
from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.engine.parts import NONE
from hatsim.games.not_a_hat.state import ACCEPT, REFUSE
from hatsim.memory.catalogue import MemoryChoice, choose_memory
from hatsim_agents.not_a_hat.bluffer import make_claim
from hatsim_agents.not_a_hat.tracking import CONTRADICTED, belief_about_gift, catch_up, weigh_claim
from hatsim_agents.remembering import TRACKING


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    catch_up(view, brain, turn)
    table, recall = view.table, brain.mind.recall
    turn.believed = belief_about_gift(table, recall)
    if table.claim == NONE:
        return make_claim(table, recall, turn, 0.0, 1.0)
    return REFUSE if weigh_claim(table, recall) == CONTRADICTED else ACCEPT


class Perfect(CompiledBot):
    """Tracks every card from public events, tells the truth and refuses every false claim."""

    game = "not_a_hat"
    BRAIN = record(**TRACKING)
    decide = staticmethod(decide)

    def memory_choice(self) -> MemoryChoice:
        return choose_memory("perfect")
