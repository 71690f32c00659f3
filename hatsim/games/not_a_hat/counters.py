"""The tournament counters of That's Not a Hat and the metrics computed from them."""

from itertools import product

from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.engine.metrics import Bars, Matrix, Pairing, Ratio, Statistics
from hatsim.games.not_a_hat.options import Options
from hatsim.games.not_a_hat.state import ACCEPT, FIRST_CLAIM, MAX_IN_PLAY, MAX_PLAYERS

TONES = ("confident", "cautious")
DIRECTIONS = ("left", "right")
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
)
# The false name that a card was last accepted under, and the seat that first gave it that name.
ALIAS = record(is_set="?", item="i1", author="i1")
COUNTERS = record(seats=(COUNTS, MAX_PLAYERS), aliases=(ALIAS, MAX_IN_PLAY), intent="i1")


@kernel
def count_move(state: Record, action: int, intent: int, counters: Record) -> None:
    """Counts a move before it is played. A claim counts when it is answered, as every claim is."""
    public = state.public
    if action >= FIRST_CLAIM:
        counters.intent = intent
        if public.passes == 0:
            for card in range(MAX_IN_PLAY):
                counters.aliases[card].is_set = False
        return
    giver, receiver = counters.seats[public.giver], counters.seats[public.to_move]
    alias, is_accepted = counters.aliases[public.gift], action == ACCEPT
    giver.claims[public.tone] += 1
    if public.claim == state.item[public.gift]:
        receiver.wrong_refusals += not is_accepted
        alias.is_set = False
        return
    giver.false_claims[public.tone, counters.intent] += 1
    giver.false_accepted[public.tone, counters.intent] += is_accepted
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


@kernel
def count_end(state: Record, counters: Record) -> None:
    """Nothing to do: `count_move` counts everything."""


def _columns(seats: Array) -> dict[str, Array]:
    columns = {f"claims_{name}": seats["claims"][..., tone] for tone, name in enumerate(TONES)}
    for field in ("false_claims", "false_accepted"):
        for (tone, tone_name), (intent, cause) in product(enumerate(TONES), enumerate(CAUSES)):
            columns[f"{field}_{tone_name}_{cause}"] = seats[field][..., tone, intent]
    for field in ("false_sent", "false_sent_accepted"):
        columns |= {f"{field}_{name}": seats[field][..., arrow] for arrow, name in enumerate(DIRECTIONS)}
    return columns | {name: seats[name] for name in COUNTS.names or () if not COUNTS[name].shape}


def _bluff_metrics(suffix: str, tones: tuple[str, ...], causes: tuple[str, ...]) -> dict[str, Ratio]:
    false = tuple(f"false_claims_{tone}_{cause}" for tone, cause in product(tones, causes))
    accepted = tuple(f"false_accepted_{tone}_{cause}" for tone, cause in product(tones, causes))
    return {
        f"bluff_rate{suffix}": Ratio(false, tuple(f"claims_{tone}" for tone in tones)),
        f"bluff_success{suffix}": Ratio(accepted, false),
    }


def statistics(options: Options) -> Statistics:
    from hatsim.games.not_a_hat.claims import claim_rows  # the compiled code does not depend on it

    metrics = {
        "mean_penalties": Ratio(("score",), is_share=False),
        "penalties_caught": Ratio(("caught",), is_share=False),
        "penalties_wrongly_refused": Ratio(("wrong_refusals",), is_share=False),
        **_bluff_metrics("", TONES, CAUSES),
        "call_precision": Ratio(("right_refusals",), ("right_refusals", "wrong_refusals")),
        "call_recall": Ratio(("right_refusals",), ("false_received",)),
        "false_name_survival": Ratio(("false_name_passes",), ("false_names",), is_share=False),
    }
    for tone in TONES:
        metrics |= _bluff_metrics(f"_{tone}", (tone,), CAUSES)
    for cause in CAUSES:
        metrics |= _bluff_metrics(f"_{cause}", TONES, (cause,))
    to_neighbours = tuple(
        (offset, Ratio((f"false_sent_accepted_{name}",), (f"false_sent_{name}",)))
        for offset, name in zip((1, -1), DIRECTIONS, strict=True)
    )
    by_tone = {"All false claims": "bluff_success"} | {
        f"Said in a {tone} tone": f"bluff_success_{tone}" for tone in TONES
    }
    return Statistics(
        columns=_columns,
        metrics=metrics,
        pairings={"bluff_success": Pairing("Bluffer", "Caller", to_neighbours)},
        plots={
            "bluff_success": Bars("Bluff success", "False claims accepted / false claims", by_tone),
            "bluffer_against_caller": Matrix("Bluff success: bluffer against caller", "bluff_success"),
        },
        headline={
            "Penalties": "mean_penalties",
            "Bluff rate": "bluff_rate",
            "Bluff success": "bluff_success",
            "Call precision": "call_precision",
            "Call recall": "call_recall",
        },
        lower_is_better=True,
        claims=claim_rows,
    )
