"""The tournament counters of That's Not a Hat."""

from hatsim.compiled.jit import Record, kernel, record
from hatsim.engine.probing import DELAYS
from hatsim.engine.state import GUESS, LIE, NONE, SINCERE, UNDECLARED, is_modelled
from hatsim.games.not_a_hat.evidence import belief_about_gift
from hatsim.games.not_a_hat.rules import claim_of
from hatsim.games.not_a_hat.state import ACCEPT, DIRECTIONS, FIRST_CLAIM, MAX_IN_PLAY, MAX_PLAYERS, TONES

# A false claim by the intent that its bot declared: none, sincere, guess or lie.
CAUSES = ("undeclared", "misremembered", "forced_guess", "deliberate_lie")

COUNTS = record(
    claims=("i4", len(TONES)),
    false_claims=("i4", (len(TONES), len(CAUSES))),
    false_accepted=("i4", (len(TONES), len(CAUSES))),
    false_sent=("i4", len(DIRECTIONS)),
    false_sent_accepted=("i4", len(DIRECTIONS)),
    false_received="i4",
    right_refusals="i4",
    wrong_refusals="i4",
    caught="i4",
    false_names="i4",
    false_name_passes="i4",
    # Undeclared claims, by the intent that the giver's recall implies.
    inferred_false=("i4", len(CAUSES)),
    inferred_accepted=("i4", len(CAUSES)),
    claims_of_known_intent="i4",
    true_lies="i4",
    # The false claims that a seat was handed, by their declared or inferred intent, from SINCERE on.
    received=("i4", len(CAUSES) - 1),
    refused=("i4", len(CAUSES) - 1),
)
DELAY_SUFFIXES = tuple(f"delay_{delay}".replace("-", "_").replace("+", "_up") for delay in DELAYS)
RARE_COLUMNS = (
    "claims_of_unknown_intent",
    *(f"probes_{suffix}" for suffix in DELAY_SUFFIXES),
    *(f"right_probes_{suffix}" for suffix in DELAY_SUFFIXES),
    "dont_know_probes",
    "repeated_probes",
    "disagreeing_probes",
)
"""What `probes.py` counts. No compiled bot is probed."""
# The false name that a card was last accepted under, and the seat that first gave it that name.
ALIAS = record(is_set="?", item="i1", author="i1")
COUNTERS = record(
    seats=(COUNTS, MAX_PLAYERS),
    aliases=(ALIAS, MAX_IN_PLAY),
    intent="i1",
    inferred="i1",
    has_rare="?",
    rare=("i4", (MAX_PLAYERS, len(RARE_COLUMNS))),
)


@kernel
def _inferred_intent(state: Record, action: int) -> int:
    """Infers a claim's intent from the giver's recall. It is UNDECLARED if the game holds no such memory."""
    giver = state.public.giver
    if not is_modelled(state, giver):
        return UNDECLARED
    believed = belief_about_gift(state.public, state.memories[giver].recall)
    if believed == NONE:
        return GUESS
    item, _ = claim_of(state, action)
    return SINCERE if item == believed else LIE


@kernel
def count_move(state: Record, action: int, intent: int, counters: Record) -> None:
    """Counts a move before it is played. A claim counts when it is answered, as every claim is."""
    public = state.public
    if action >= FIRST_CLAIM:
        counters.intent = intent
        counters.inferred = _inferred_intent(state, action) if intent == UNDECLARED else UNDECLARED
        if public.passes == 0:
            for card in range(MAX_IN_PLAY):
                counters.aliases[card].is_set = False
        return
    giver = counters.seats[public.giver]
    receiver = counters.seats[public.to_move]
    alias = counters.aliases[public.gift]
    is_accepted = action == ACCEPT
    giver.claims[public.tone] += 1
    known_intent = counters.inferred if counters.intent == UNDECLARED else counters.intent
    if known_intent != UNDECLARED:
        giver.claims_of_known_intent += 1
    if public.claim == state.item[public.gift]:
        if known_intent == LIE:
            giver.true_lies += 1
        if not is_accepted:
            receiver.wrong_refusals += 1
        alias.is_set = False
        return

    direction = public.arrow[public.gift]
    giver.false_claims[public.tone, counters.intent] += 1
    giver.inferred_false[counters.inferred] += 1
    giver.false_sent[direction] += 1
    receiver.false_received += 1
    if known_intent != UNDECLARED:
        receiver.received[known_intent - SINCERE] += 1
        if not is_accepted:
            receiver.refused[known_intent - SINCERE] += 1
    if not alias.is_set or alias.item != public.claim:
        alias.item = public.claim
        alias.author = public.giver
        giver.false_names += 1
    if is_accepted:
        giver.false_accepted[public.tone, counters.intent] += 1
        giver.inferred_accepted[counters.inferred] += 1
        giver.false_sent_accepted[direction] += 1
        counters.seats[alias.author].false_name_passes += 1
    else:
        giver.caught += 1
        receiver.right_refusals += 1
    alias.is_set = is_accepted
