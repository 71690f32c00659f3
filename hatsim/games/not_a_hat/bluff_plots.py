"""The plots of bluff success, and how common each kind of bluff is."""

import math

from hatsim.engine.metrics import Bars, Breakdown, Figures, Matrix
from hatsim.games.not_a_hat.counters import CAUSES
from hatsim.games.not_a_hat.state import TONES
from hatsim.util.shares import rough_share

_AXIS = "Share accepted"
_NOTE = "A bluff is any false claim, meant or not."
_ABSENT = "Made no false claim"


def _value(figures: Figures, metric: str) -> float:
    estimate = figures.get(metric)
    return float(estimate["value"]) if estimate else 0.0


def _rates_by_cause(figures: Figures) -> dict[str, float]:
    return {cause: _value(figures, f"bluff_rate_{cause}") for cause in CAUSES[1:]}


def _is_every_cause_known(figures: Figures) -> bool:
    if "known_intent" in figures:
        return _value(figures, "known_intent") == 1
    # Summaries from before that metric show it by rates that add up.
    return math.isclose(sum(_rates_by_cause(figures).values()), _value(figures, "bluff_rate"))


def _shares_of_bluffs(figures: Figures) -> dict[str, float]:
    """Splits a bot's false claims by cause, so that each is counted once."""
    # Where hatsim holds a bot's memory, its undeclared claims are also counted under their inferred causes.
    undeclared = 0.0 if _is_every_cause_known(figures) else _value(figures, "bluff_rate_undeclared")
    unknown_share = undeclared / _value(figures, "bluff_rate")
    shares = {"undeclared": unknown_share}
    # These rates leave out the claims that were not probed, so only their proportions can be used.
    rates = _rates_by_cause(figures)
    for cause, rate in rates.items():
        if rate > 0:
            proportion = rate / sum(rates.values())
            shares[cause] = (1 - unknown_share) * proportion
    return shares


def _frequency_of_bluffs(figures: Figures) -> dict[str, str]:
    return {"bluff_success": f"{rough_share(_value(figures, 'bluff_rate'))} of its claims"}


def _frequencies_by_cause(figures: Figures) -> dict[str, str]:
    frequencies = _frequency_of_bluffs(figures)
    for cause, share in _shares_of_bluffs(figures).items():
        if share > 0:
            frequencies[f"bluff_success_{cause}"] = f"{rough_share(share)} of its bluffs"
    return frequencies


def _frequencies_by_tone(figures: Figures) -> dict[str, str]:
    frequencies = _frequency_of_bluffs(figures)
    for tone in TONES:
        rate = _value(figures, f"bluff_rate_{tone}")
        frequencies[f"bluff_success_{tone}"] = f"{rough_share(rate)} of its {tone} claims"
    return frequencies


_BY_CAUSE = {
    "All false claims": "bluff_success",
    "deliberate lies": "bluff_success_deliberate_lie",
    "wrong guesses": "bluff_success_forced_guess",
    "sincere mistakes": "bluff_success_misremembered",
    "cause unknown": "bluff_success_undeclared",
}
_BY_TONE = {"All false claims": "bluff_success"} | {f"{tone} tone": f"bluff_success_{tone}" for tone in TONES}

BLUFF_PLOTS: dict[str, Bars | Matrix] = {
    "bluff_success": Breakdown(
        "Bluff success",
        _AXIS,
        _BY_CAUSE,
        f"{_NOTE} Grey is all of a bot's bluffs; the bars below split them by cause.",
        frequencies=_frequencies_by_cause,
        absent=_ABSENT,
    ),
    "bluff_success_by_tone": Breakdown(
        "Bluff success by tone",
        _AXIS,
        _BY_TONE,
        f"{_NOTE} Grey is all of a bot's bluffs; the bars below split them by tone.",
        frequencies=_frequencies_by_tone,
        absent=_ABSENT,
    ),
    "bluffer_against_caller": Matrix("Bluff success: bluffer against caller", "bluff_success", _NOTE),
}
