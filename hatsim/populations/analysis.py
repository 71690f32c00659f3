"""From a payoff table to a population's equilibrium, ranking, invasions and warnings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.populations.payoffs import PayoffTable
from hatsim.statistics.capped import Counts, capped_warnings
from hatsim.statistics.intervals import Estimate
from hatsim.statistics.uncertain_games import UncertainGame

METHOD = 2
"""A summary's `intervals`: the version of the method behind them."""
MIN_DEALS = 10
TIMES = 201
"""The shares over time are stored at this many points."""
UNSETTLED = 0.5
"""The width of a share's interval at which the equilibrium counts as unknown."""
FIGURES = ("share", "gain", "rank_mass")
_NO_WIDTH = 1e-6
_ALL_PLAYED = 1 - 1e-9

PlayedLineUps = Sequence[Mapping[str, Any]]
"""The `line_ups` of a summary."""


def mix_in_words(shares: Mapping[str, float]) -> str:
    """Returns a text such as "70% careful + 30% bluffer"."""
    present = [label for label in shares if shares[label]]
    present.sort(key=lambda label: -shares[label])
    return " + ".join(f"{_rounded(shares[label])} {label}" for label in present)


def _rounded(share: float) -> str:
    """Never says 0% of a bot that is present, nor 100% of one that is not alone."""
    if share < 0.01:
        return "under 1%"
    if 0.99 < share < 1:
        return "over 99%"
    return f"{share:.0%}"


def analysis_of(
    table: PayoffTable, labels: Sequence[str], line_ups: PlayedLineUps, seed: int
) -> dict[str, Any]:
    """Returns the keys of a summary that follow from its payoffs."""
    game = table.game
    payoffs = table.payoffs()
    equilibria = game.equilibria(payoffs)
    shares, *other_equilibria = equilibria
    is_exact = game.is_equilibrium(payoffs, shares)
    # For each bot, the part of its gain that rests on line-ups that were played.
    played = np.minimum(1, table.is_known @ game.chances(shares))
    values = {"share": shares, "gain": game.gains(payoffs, shares), "rank_mass": game.alpha_rank(payoffs)}

    rng = np.random.default_rng(seed)
    bounds = {name: np.full((2, game.bots), np.nan) for name in FIGURES}
    stability = "unknown"
    uncertain = table.uncertain() if table.deals >= MIN_DEALS else None
    if uncertain is not None:
        bounds["rank_mass"] = rank_bounds(uncertain, rng)
        if table.is_known.all():
            bounds["share"] = uncertain.share_bounds(equilibria, rng)
        if played.min() > _ALL_PLAYED:
            reaches = uncertain.gain_reaches(shares)
            bounds["gain"] = np.clip([values["gain"] - reaches, values["gain"] + reaches], *table.gain_limits)
            if is_exact:
                stability = uncertain.stability(shares, rng)

    bots = {}
    for bot, label in enumerate(labels):
        estimates = {name: _estimate(values[name][bot], *bounds[name][:, bot]) for name in FIGURES}
        bots[label] = {**estimates, "played": float(played[bot])}
    analysis: dict[str, Any] = {
        "intervals": METHOD,
        "par": table.par,
        "equilibrium": _by_label(labels, shares),
        "ranking": [labels[bot] for bot in game.ranking(payoffs)],
        "is_exact": is_exact,
        "stability": stability,
        "other_equilibria": [_by_label(labels, other) for other in other_equilibria],
        "bots": bots,
        "capped_by_bot": {label: _capped_games(label, line_ups) for label in labels},
        "invasions": {label: _invasions_by(label, labels, table) for label in labels},
        "dynamics": _dynamics(table, payoffs, labels),
    }
    reasons = _why_no_intervals(table, uncertain, float(played.min()))
    analysis["warnings"] = [*reasons, *_warnings(analysis, line_ups, table.why_capped)]
    return analysis


def rank_bounds(uncertain: UncertainGame, rng: np.random.Generator) -> Array:
    """Returns the range of each bot's alpha-rank over plausible payoffs, as [2, bot].

    The middle 95% of them would cover too seldom where bots tie.
    """
    tables = (uncertain.payoffs, *uncertain.draws(rng))
    masses = [uncertain.game.alpha_rank(payoffs) for payoffs in tables]
    return np.stack([np.min(masses, axis=0), np.max(masses, axis=0)])


def is_settled(bots: Mapping[str, Any]) -> bool:
    """Says whether every share has an interval, and none is wide."""
    shares = [bot["share"] for bot in bots.values()]
    return all(share["low"] is not None and share["high"] - share["low"] <= UNSETTLED for share in shares)


def _by_label(labels: Sequence[str], numbers: Array) -> dict[str, Any]:
    return dict(zip(labels, numbers.tolist(), strict=True))


def _estimate(value: float, low: float, high: float) -> Estimate:
    """Bounds that are missing, or that would claim certainty, become null."""
    if high - low > _NO_WIDTH:
        return {"value": float(value), "low": float(min(low, value)), "high": float(max(high, value))}
    return {"value": float(value), "low": None, "high": None}


def _capped_games(label: str, line_ups: PlayedLineUps) -> Counts:
    with_the_bot = [line_up for line_up in line_ups if label in line_up["bots"]]
    return {
        "games": sum(line_up["games"] for line_up in with_the_bot),
        "capped": sum(line_up["capped"] for line_up in with_the_bot),
    }


def _invasions_by(invader: str, labels: Sequence[str], table: PayoffTable) -> dict[str, Estimate]:
    """Returns what one bot gets among copies of each other one, beyond what those get among themselves."""
    invasions = {}
    for number, resident in enumerate(labels):
        if resident == invader:
            continue
        residents = [number] * (table.game.sides - 1)
        mix = tuple(sorted([labels.index(invader), *residents]))
        payoff = table.estimates[mix][invader]
        invasions[resident] = {key: None if end is None else end - table.par for key, end in payoff.items()}
    return invasions


def _dynamics(table: PayoffTable, payoffs: Array, labels: Sequence[str]) -> dict[str, Any]:
    """Follows the shares from equal ones. The closer the payoffs are, the longer they take to move."""
    spread = np.ptp(payoffs) or 1
    times = np.linspace(0, 100 / spread, TIMES)
    shares = table.game.trajectory(payoffs, times).T.round(5)
    return {"times": times.tolist(), "shares": _by_label(labels, shares)}


def _why_no_intervals(table: PayoffTable, uncertain: UncertainGame | None, played: float) -> Iterator[str]:
    if table.deals < MIN_DEALS:
        yield f"With under {MIN_DEALS} deals there are no intervals, and the equilibrium may be luck."
    elif uncertain is None:
        yield "There are no intervals, as a margin never varied and so its error is unknown. Try payoff=win."
    if table.is_known.all():
        return
    if played > _ALL_PLAYED:
        effect = "so the shares have no intervals. The gains rest only on played ones"
    else:
        effect = (
            "so the shares and gains have no intervals. "
            f"At least {int(100 * played)}% of each gain rests on played ones"
        )
    yield (
        f"Only a sample of the line-ups was played, and the rest are estimated from them, {effect}. "
        "To play more of them, give a larger --line-ups."
    )


def _warnings(analysis: Mapping[str, Any], line_ups: PlayedLineUps, why_capped: str) -> Iterator[str]:
    has_intervals = all(bot["share"]["low"] is not None for bot in analysis["bots"].values())
    if has_intervals and not is_settled(analysis["bots"]):
        yield (
            f"These games do not settle the equilibrium: a share's interval spans over {UNSETTLED:.0%}. "
            "Play more games, unless some of the bots play alike or there are several equilibria."
        )
    if not analysis["is_exact"]:
        yield "No exact equilibrium was found. The largest gain says how far off the mix shown is."
    others = analysis["other_equilibria"]
    if others:
        yield f"The search found {len(others) + 1} equilibria. Another is {mix_in_words(others[0])}."
    yield from capped_warnings(analysis["capped_by_bot"], why_capped)
    mostly_capped = [line_up for line_up in line_ups if 2 * line_up["capped"] > line_up["games"]]
    if mostly_capped:
        yield (
            f"In {len(mostly_capped)} of {len(line_ups)} line-ups most games were capped, "
            "and count as they stood then."
        )
