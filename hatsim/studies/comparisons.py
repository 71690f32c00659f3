"""The differences that matter, chosen and worded once for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

from hatsim.statistics.intervals import TAIL
from hatsim.studies.axes import short_settings
from hatsim.studies.results import StudyData
from hatsim.tournaments.results import RunData


def is_clear(change: Mapping[str, Any]) -> bool:
    """Whether its interval leaves out zero and its p is small. With few deals, one can hold alone."""
    low, high = change["low"], change["high"]
    is_aside = (low is not None and low > 0) or (high is not None and high < 0)
    return bool(is_aside and change["p"] is not None and change["p"] < 2 * TAIL)


def ranked_differences(results: RunData, figure: str) -> list[dict[str, Any]]:
    """Each pair with the higher-ranked bot first, in the order of the standings."""
    rank = {label: place for place, label in enumerate(results.ranking)}
    pairs = [
        pair if rank[pair["first"]] < rank[pair["second"]] else _reversed(pair)
        for pair in results.summary.get("differences", {}).get(figure, [])
    ]
    return sorted(pairs, key=lambda pair: (rank[pair["first"]], rank[pair["second"]]))


def _reversed(pair: dict[str, Any]) -> dict[str, Any]:
    ends = {"value": "value", "low": "high", "high": "low"}
    negated = {key: None if pair[other] is None else 0 - pair[other] for key, other in ends.items()}
    return pair | negated | {"first": pair["second"], "second": pair["first"]}


def leads(results: RunData) -> list[dict[str, Any]]:
    """The differences in win rate between the first bot of the standings and each other."""
    first = results.ranking[0]
    return [pair for pair in ranked_differences(results, "win_rate") if pair["first"] == first]


def clear_steps(results: StudyData) -> list[dict[str, Any]]:
    """The steps that clearly change a win rate, largest first."""
    return sorted(filter(is_clear, results.summary["steps"]), key=lambda step: -abs(step["value"]))


def points(change: Mapping[str, Any]) -> str:
    """A change in a share. Its signs survive rounding, so that the interval shows whether it spans zero."""
    value = f"{100 * change['value']:+.1f} pp"
    if change["low"] is None or change["high"] is None:
        return value
    return f"{value} ({100 * change['low']:+.1f} to {100 * change['high']:+.1f})"


def step_in_words(results: StudyData, step: Mapping[str, Any]) -> str:
    settings, axis = short_settings(results.summary), step["axis"]
    start, end = settings[step["from"]], settings[step["to"]]
    others = ", ".join(f"{other} = {label}" for other, label in start.items() if other != axis)
    where = f"{axis} goes from {start[axis]} to {end[axis]}" + (f", with {others}" if others else "")
    return f"{points(step)} for {step['bot']} as {where}"
