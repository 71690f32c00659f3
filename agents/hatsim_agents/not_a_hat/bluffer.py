"""The bot with a limited memory, which must bluff."""

from pydantic import Field

from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.compiled.streams import chance
from hatsim.engine.parts import GUESS, LIE, NONE, SINCERE
from hatsim.games.not_a_hat.rules import claim_action
from hatsim.games.not_a_hat.state import ACCEPT, CAUTIOUS, CONFIDENT, REFUSE
from hatsim_agents.not_a_hat.tracking import (
    CONTRADICTED,
    UNKNOWN,
    belief_about_gift,
    catch_up,
    invent_name,
    weigh_claim,
)
from hatsim_agents.remembering import TRACKING, MemorySettings, RememberingBot


@kernel
def make_claim(table: Record, recall: Record, turn: Record, lies: float, tell: float) -> int:
    """Names `turn.believed`, unless it is NONE or the bot chooses to lie."""
    stream, item, sureness = turn.stream, int(turn.believed), 0.0
    if item == NONE:
        turn.intent, item = GUESS, invent_name(table, recall, stream, NONE)
    elif chance(stream, lies):
        turn.intent, item = LIE, invent_name(table, recall, stream, item)
    else:
        turn.intent, sureness = SINCERE, recall.sureness[table.gift]
    sounds_sure = chance(stream, tell * sureness + (1 - tell) / 2)
    return claim_action(item, CONFIDENT if sounds_sure else CAUTIOUS)


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    catch_up(view, brain, turn)
    table, recall = view.table, brain.mind.recall
    turn.believed = belief_about_gift(table, recall)
    if table.claim == NONE:
        return make_claim(table, recall, turn, brain.lies, brain.tell)
    evidence = weigh_claim(table, recall)
    if evidence != UNKNOWN:
        return REFUSE if evidence == CONTRADICTED else ACCEPT
    doubt = (1 - brain.reads) * brain.suspicion + brain.reads * (table.tone == CAUTIOUS)
    return REFUSE if chance(turn.stream, doubt) else ACCEPT


class Bluffer(RememberingBot):
    """Says what it recalls, invents a plausible name when it has forgotten, and refuses claims that
    contradict its memory."""

    class Settings(MemorySettings):
        lies: float = Field(0.05, ge=0, le=1, description="chance of lying about a card that it recalls")
        suspicion: float = Field(
            0.1, ge=0, le=1, description="chance of refusing a claim that it cannot check"
        )
        tell: float = Field(0.5, ge=0, le=1, description="chance that its tone shows how sure it is")
        reads: float = Field(
            0.1, ge=0, le=1, description="chance of judging such a claim by its tone instead"
        )

    game = "not_a_hat"
    BRAIN = record(**TRACKING, lies="f8", suspicion="f8", tell="f8", reads="f8")
    decide = staticmethod(decide)
