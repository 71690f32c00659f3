"""From a payoff table to a population's equilibrium, ranking, invasions and warnings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.populations.payoffs import PayoffTable
from hatsim.statistics.intervals import TAIL, Estimate

RESAMPLES, MIN_DEALS = 200, 10
TIMES = 201
UNSETTLED = 0.5
"""The width of a share's interval at which the equilibrium counts as unknown."""


def mix_in_words(shares: Mapping[str, float]) -> str:
    present = sorted((label for label in shares if shares[label]), key=lambda label: -shares[label])
    return " + ".join(f"{_rounded(shares[label])} {label}" for label in present)


def _rounded(share: float) -> str:
    """Never 0% for a bot that is present, nor 100% for one that is not alone."""
    return "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def analysis_of(
    table: PayoffTable, labels: Sequence[str], line_ups: Sequence[Mapping[str, Any]], seed: int
) -> dict[str, Any]:
    game, payoffs, rng = table.game, table.payoffs(), np.random.default_rng(seed)
    shares, *others = game.equilibria(payoffs)

    def figures(own: Array, mix: Array) -> Array:
        return np.stack([mix, game.gains(own, shares), game.alpha_rank(own)])

    resampled, stabilities = [], []
    for _ in range(RESAMPLES if table.groups >= MIN_DEALS else 0):
        own = table.payoffs(rng.multinomial(table.groups, np.full(table.groups, 1 / table.groups)))
        resampled.append(figures(own, mix := game.equilibrium(own, near=shares)))
        stabilities.append(game.stability(own, mix))
    values, stability = figures(payoffs, shares), game.stability(payoffs, shares)
    bounds = np.quantile(resampled, [TAIL, 1 - TAIL], axis=0) if resampled else None

    def estimate(figure: int, bot: int) -> Estimate:
        value = float(values[figure, bot])
        if bounds is None:
            return {"value": value, "low": None, "high": None}
        low, high = bounds[:, figure, bot].tolist()
        return {"value": value, "low": min(low, value), "high": max(high, value)}

    def by_label(numbers: Array) -> dict[str, Any]:
        return dict(zip(labels, numbers.tolist(), strict=True))

    times = np.linspace(0, 100 / (np.ptp(payoffs) or 1), TIMES)
    played = table.is_known @ game.chances(shares)
    found = {
        "par": table.par,
        "equilibrium": by_label(shares),
        "ranking": [labels[bot] for bot in game.ranking(payoffs)],
        "is_exact": game.is_equilibrium(payoffs, shares),
        "stability": stability,
        "stability_agrees": stabilities.count(stability) / RESAMPLES if resampled else None,
        "other_equilibria": list(map(by_label, others)),
        "bots": {
            label: {name: estimate(figure, bot) for figure, name in enumerate(("share", "gain", "rank_mass"))}
            | {"played": min(1.0, float(played[bot]))}
            for bot, label in enumerate(labels)
        },
        "invasions": {
            label: {
                other: _invasion(table, label, new, old) for old, other in enumerate(labels) if old != new
            }
            for new, label in enumerate(labels)
        },
        "dynamics": {"times": times.tolist(), "shares": by_label(game.trajectory(payoffs, times).T.round(5))},
    }
    return found | {"warnings": list(_warnings(found, line_ups, bool(table.is_known.all())))}


def _invasion(table: PayoffTable, label: str, new: int, old: int) -> Estimate:
    """What one bot gets among copies of another, beyond what they get among themselves."""
    own = table.estimates[tuple(sorted([new] + [old] * (table.game.sides - 1)))][label]
    return {key: None if number is None else number - table.par for key, number in own.items()}


def _warnings(
    found: Mapping[str, Any], line_ups: Sequence[Mapping[str, Any]], is_whole: bool
) -> Iterator[str]:
    if not is_whole:
        least = min(own["played"] for own in found["bots"].values())
        rests = (
            "The gains rest only" if least > 1 - 1e-9 else f"At least {int(100 * least)}% of each gain rests"
        )
        yield (
            "Only a sample of the line-ups was played, and the rest are estimated from them, which the "
            f"intervals do not allow for. {rests} on played ones. "
            "Raise line_ups to play more."
        )
    if found["stability_agrees"] is None:
        yield f"With under {MIN_DEALS} deals there are no intervals, and the equilibrium may be luck."
    elif any(own["share"]["high"] - own["share"]["low"] > UNSETTLED for own in found["bots"].values()):
        yield (
            f"These games do not settle the equilibrium: a share's interval spans over {UNSETTLED:.0%}. "
            "Play more games, unless some of the bots play alike."
        )
    if not found["is_exact"]:
        yield "No exact equilibrium was found. The largest gain says how far off the mix shown is."
    if others := found["other_equilibria"]:
        yield f"The search found {len(others) + 1} equilibria. Another is {mix_in_words(others[0])}."
    if capped := sum(2 * own["capped"] > own["games"] for own in line_ups):
        yield f"In {capped} of {len(line_ups)} line-ups most games were capped, and count as they stood then."
