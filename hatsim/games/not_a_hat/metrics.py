"""The columns, metrics and plots that a tournament of That's Not a Hat makes of its counters."""

from itertools import product
from math import inf

from hatsim.compiled.jit import Array
from hatsim.engine.metrics import NOT_NEGATIVE, Lines, Pairing, Ratio, Statistics, Table
from hatsim.engine.probing import DELAYS
from hatsim.games.not_a_hat.bluff_plots import BLUFF_PLOTS
from hatsim.games.not_a_hat.claims import claim_rows
from hatsim.games.not_a_hat.counters import CAUSES, COUNTS, DELAY_SUFFIXES, RARE_COLUMNS
from hatsim.games.not_a_hat.options import MAX_ROUNDS, Options
from hatsim.games.not_a_hat.state import DIRECTIONS, TONES

_CLAIMS = tuple(f"claims_{tone}" for tone in TONES)
_RECALL_BY_DELAY = {
    delay: f"recall_accuracy_{suffix}" for delay, suffix in zip(DELAYS, DELAY_SUFFIXES, strict=True)
}
_TABLES = {
    "causes": Table(
        "Lies, guesses and mistakes",
        "The shares of the bot's claims whose intent is known, that were false for each cause, and that went "
        "against its belief, false or not. Then the shares that it refused of others' false claims.",
        {
            "Known intent": "known_intent",
            "Lies": "bluff_rate_deliberate_lie",
            "Wrong guesses": "bluff_rate_forced_guess",
            "Mistakes": "bluff_rate_misremembered",
            "Against its belief": "contradiction_rate",
            "Lies caught": "call_recall_deliberate_lie",
            "Wrong guesses caught": "call_recall_forced_guess",
            "Mistakes caught": "call_recall_misremembered",
        },
    ),
    "recall": Table(
        "Recall by delay",
        "The share of probes answered with the gift's true name, by the number of decisions that the bot "
        "had made since that name was last shown or accepted.",
        _RECALL_BY_DELAY,
    ),
}


def _columns(seats: Array) -> dict[str, Array]:
    columns = {f"claims_{name}": seats["claims"][..., tone] for tone, name in enumerate(TONES)}
    for field in ("false_claims", "false_accepted"):
        for tone, tone_name in enumerate(TONES):
            for intent, cause in enumerate(CAUSES):
                columns[f"{field}_{tone_name}_{cause}"] = seats[field][..., tone, intent]
    for field in ("false_sent", "false_sent_accepted"):
        for arrow, direction in enumerate(DIRECTIONS):
            columns[f"{field}_{direction}"] = seats[field][..., arrow]
    for field in COUNTS.names or ():
        if not COUNTS[field].shape:  # a single number
            columns[field] = seats[field]
    for field in ("inferred_false", "inferred_accepted"):
        for intent, cause in enumerate(CAUSES[1:], start=1):
            columns[f"{field}_{cause}"] = seats[field][..., intent]
    for field in ("received", "refused"):
        for index, cause in enumerate(CAUSES[1:]):
            columns[f"{field}_{cause}"] = seats[field][..., index]
    return columns


def _bluff_metrics(suffix: str, tones: tuple[str, ...], causes: tuple[str, ...]) -> dict[str, Ratio]:
    false = tuple(f"false_claims_{tone}_{cause}" for tone, cause in product(tones, causes))
    accepted = tuple(f"false_accepted_{tone}_{cause}" for tone, cause in product(tones, causes))
    return {
        f"bluff_rate{suffix}": Ratio(false, tuple(f"claims_{tone}" for tone in tones)),
        f"bluff_success{suffix}": Ratio(accepted, false),
    }


def _false_claims(cause: str) -> tuple[str, ...]:
    """Returns the columns of the false claims with this cause, whether it was declared or inferred."""
    return (*(f"false_claims_{tone}_{cause}" for tone in TONES), f"inferred_false_{cause}")


def _share_of_claims(columns: tuple[str, ...]) -> Ratio:
    """Leaves out the claims declared to be of unknown intent, so that probing only some adds no bias.

    Undeclared claims stay in, since a bot may declare its lies and nothing else.
    """
    return Ratio(columns, _CLAIMS, needs=("claims_of_known_intent",), left_out=("claims_of_unknown_intent",))


def _cause_metrics(cause: str) -> dict[str, Ratio]:
    false = _false_claims(cause)
    accepted = (*(f"false_accepted_{tone}_{cause}" for tone in TONES), f"inferred_accepted_{cause}")
    return {
        f"bluff_rate_{cause}": _share_of_claims(false),
        f"bluff_success_{cause}": Ratio(accepted, false),
        f"call_recall_{cause}": Ratio((f"refused_{cause}",), (f"received_{cause}",)),
    }


def _probe_metrics() -> dict[str, Ratio]:
    probes = tuple(f"probes_{suffix}" for suffix in DELAY_SUFFIXES)
    metrics = {
        "probe_disagreement": Ratio(("disagreeing_probes",), ("repeated_probes",)),
        "recall_accuracy": Ratio(tuple(f"right_{column}" for column in probes), probes),
        "recall_dont_know": Ratio(("dont_know_probes",), probes),
    }
    for name, column in zip(_RECALL_BY_DELAY.values(), probes, strict=True):
        metrics[name] = Ratio((f"right_{column}",), (column,))
    return metrics


def _meanings(options: Options) -> dict[str, str]:
    kinds = {
        "misremembered": "sincere mistakes, where it named what it wrongly recalled",
        "forced_guess": "wrong guesses, made when it could not recall the card",
        "deliberate_lie": "deliberate lies, where it named something other than what it recalled",
        "undeclared": "false claims with no declared intent",
    }
    meanings = {
        "mean_score": f"A seat's penalties{' plus its settled stakes' if options.stakes else ''} in a game.",
        "mean_penalties": "A seat's penalties in a game, for being caught or refusing a true claim. "
        "Lower is better.",
        "penalties_caught": "Penalties in a game for the bot's own false claims that were refused.",
        "penalties_wrongly_refused": "Penalties in a game for refusing true claims.",
        "bluff_rate": "The share of the bot's claims that were false, whether it meant them to be or not.",
        "bluff_success": "The share of the bot's false claims that were accepted.",
        "call_precision": "Of the claims that the bot refused, the share that were false.",
        "call_recall": "Of the false claims that the bot received, the share that it refused.",
        "false_name_survival": "How many passes a false name that the bot started was accepted for.",
        "contradiction_rate": "The share of the bot's claims that named something other than what it "
        "believed. Unlike the lie rate, it includes those that happened to be true.",
        "known_intent": "The share of the bot's claims whose intent was declared, probed or inferred.",
        "probe_disagreement": "How often the bot gave two different answers when asked twice what the same "
        "card is. A lie rate of about this size may be noise in its beliefs, and no lying.",
        "recall_accuracy": "Asked apart from its move what the gift is, how often the bot named it rightly.",
        "recall_dont_know": "Asked apart from its move what the gift is, how often the bot did not know.",
    }
    for delay, name in _RECALL_BY_DELAY.items():
        meanings[name] = f"Recall accuracy where the bot had decided {delay} times since it met the name."
    for tone in TONES:
        meanings[f"bluff_rate_{tone}"] = f"The share of the bot's {tone} claims that were false."
        meanings[f"bluff_success_{tone}"] = f"The share of the bot's false {tone} claims that were accepted."
    for cause, kind in kinds.items():
        meanings[f"bluff_rate_{cause}"] = f"The share of all the bot's claims that were {kind}."
        meanings[f"bluff_success_{cause}"] = f"Of the bot's {kind}, the share that were accepted."
    for cause in CAUSES[1:]:
        meanings[f"bluff_rate_{cause}"] += " For people and language models, only probed claims count."
        meanings[f"call_recall_{cause}"] = f"The share that the bot refused of a giver's {kinds[cause]}."
    return meanings


def statistics(options: Options) -> Statistics:
    penalties = (0, options.penalties * options.deals)
    metrics = {
        "mean_penalties": Ratio(("caught", "wrong_refusals"), is_share=False, limits=penalties),
        "penalties_caught": Ratio(("caught",), is_share=False, limits=penalties),
        "penalties_wrongly_refused": Ratio(("wrong_refusals",), is_share=False, limits=penalties),
        **_bluff_metrics("", TONES, CAUSES),
        "call_precision": Ratio(("right_refusals",), ("right_refusals", "wrong_refusals")),
        "call_recall": Ratio(("right_refusals",), ("false_received",)),
        "false_name_survival": Ratio(
            ("false_name_passes",), ("false_names",), is_share=False, limits=NOT_NEGATIVE
        ),
    }
    for tone in TONES:
        metrics |= _bluff_metrics(f"_{tone}", (tone,), CAUSES)
    metrics |= _bluff_metrics("_undeclared", TONES, CAUSES[:1])
    for cause in CAUSES[1:]:
        metrics |= _cause_metrics(cause)
    metrics["contradiction_rate"] = _share_of_claims((*_false_claims("deliberate_lie"), "true_lies"))
    metrics["known_intent"] = Ratio(("claims_of_known_intent",), _CLAIMS)
    metrics |= _probe_metrics()
    to_neighbours = tuple(
        (offset, Ratio((f"false_sent_accepted_{name}",), (f"false_sent_{name}",)))
        for offset, name in zip((1, -1), DIRECTIONS, strict=True)
    )
    more_rounds = min(4 * options.deals, MAX_ROUNDS)
    return Statistics(
        columns=_columns,
        metrics=metrics,
        pairings={"bluff_success": Pairing("Bluffer", "Caller", to_neighbours)},
        plots={
            **BLUFF_PLOTS,
            "recall_by_delay": Lines(
                "Recall by delay", "Delay, in decisions", "Probes answered rightly", _RECALL_BY_DELAY
            ),
        },
        headline={
            **({"Score": "mean_score"} if options.stakes else {"Penalties": "mean_penalties"}),
            "Bluff rate": "bluff_rate",
            "Bluff success": "bluff_success",
            "Lie rate": "bluff_rate_deliberate_lie",
            "Lie success": "bluff_success_deliberate_lie",
            "Call precision": "call_precision",
            "Call recall": "call_recall",
        },
        lower_is_better=True,
        why_capped="these bots so seldom forget a card that nobody takes enough penalties before max_passes. "
        "The option length ends a round properly after that many passes",
        fewer_ties=f"try longer games, as with rounds={more_rounds}",
        claims=claim_rows,
        score_limits=(-inf, inf) if options.stakes else penalties,
        most_moves=2 * options.most_passes * options.deals,
        meanings=_meanings(options),
        tables=_TABLES,
        rare_columns=RARE_COLUMNS,
        rare_headline={
            "bluff_rate_deliberate_lie": {
                "Probe disagreement": "probe_disagreement",
                "Recall accuracy": "recall_accuracy",
            }
        },
    )
