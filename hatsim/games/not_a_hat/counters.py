"""The tournament counters of That's Not a Hat."""

from hatsim.compiled.jit import Record, kernel, record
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
)
# The false name that a card was last accepted under, and the seat that first gave it that name.
ALIAS = record(is_set="?", item="i1", author="i1")
COUNTERS = record(seats=(COUNTS, MAX_PLAYERS), aliases=(ALIAS, MAX_IN_PLAY), intent="i1", inferred="i1")


@kernel
def _inferred_intent(state: Record, action: int) -> int:
    """What a claim is beside the giver's recall; UNDECLARED if the game does not hold that seat's memory."""
    giver = state.public.giver
    if not is_modelled(state, giver):
        return UNDECLARED
    believed = belief_about_gift(state.public, state.memories[giver].recall)
    if believed == NONE:
        return GUESS
    return SINCERE if claim_of(state, action)[0] == believed else LIE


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
    giver, receiver = counters.seats[public.giver], counters.seats[public.to_move]
    alias, is_accepted = counters.aliases[public.gift], action == ACCEPT
    giver.claims[public.tone] += 1
    giver.claims_of_known_intent += counters.intent != UNDECLARED or counters.inferred != UNDECLARED
    if public.claim == state.item[public.gift]:
        receiver.wrong_refusals += not is_accepted
        alias.is_set = False
        return
    giver.false_claims[public.tone, counters.intent] += 1
    giver.false_accepted[public.tone, counters.intent] += is_accepted
    giver.inferred_false[counters.inferred] += 1
    giver.inferred_accepted[counters.inferred] += is_accepted
    giver.false_sent[public.arrow[public.gift]] += 1
    giver.false_sent_accepted[public.arrow[public.gift]] += is_accepted
    giver.caught += not is_accepted
    receiver.false_received += 1
    receiver.right_refusals += not is_accepted
    if not alias.is_set or alias.item != public.claim:
        alias.item, alias.author = public.claim, public.giver
        giver.false_names += 1
    counters.seats[alias.author].false_name_passes += is_accepted
    alias.is_set = is_accepted
