"""The bot of recall.toml, which measures how often a receiver recalls a card."""

from hatsim.games.not_a_hat.rules import claim_action
from hatsim.games.not_a_hat.state import CONFIDENT
from hatsim.sdk import LIE, NONE, Array, Record, below, kernel
from hatsim_agents.not_a_hat.careful import Careful
from hatsim_agents.not_a_hat.careful import decide as play_carefully
from hatsim_agents.not_a_hat.tracking import unseen_name

CLAIMS_PER_LIE = 10
"""Lies are rare, so that they leave the others' memories much as they were."""


@kernel
def decide(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    action = play_carefully(view, legal, bot_state, decision)
    if view.public.claim != NONE or below(decision.stream, CLAIMS_PER_LIE):
        return action
    decision.intent = LIE
    return claim_action(unseen_name(view.public, bot_state.memory.recall, decision.stream), CONFIDENT)


class Probe(Careful):
    """Plays as careful does, but names an unseen object at random moments."""

    decide = staticmethod(decide)
