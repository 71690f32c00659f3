"""The warnings that say when a run's ranking would mislead, and why."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hatsim.engine.metrics import Statistics
from hatsim.statistics.capped import capped_warnings
from hatsim.statistics.undecided import are_most_tied, why_tied
from hatsim.tournaments.replies import warnings_about_replies

METHOD = 2
"""A summary's `intervals`: the version of the method behind them."""
_INCOMPLETE = "The run did not finish. The figures cover only the whole deals that were played."


def run_warnings(summary: Mapping[str, Any]) -> list[str]:
    """Returns a tournament's warnings. If it did not finish, the first says so."""
    if summary["complete"]:
        return list(summary["warnings"])
    return [_INCOMPLETE, *summary["warnings"]]


def warnings_about(
    summary: Mapping[str, Any], cycles: Sequence[Sequence[str]], sides: int, statistics: Statistics
) -> Iterator[str]:
    yield from warnings_about_replies(summary["replies"])
    for cycle in cycles:
        names = ", ".join(cycle)
        yield f"The results are cyclic, so one ranking misleads: {names} beat each other in a circle."
    yield from capped_warnings(summary["capped_by_bot"], statistics.why_capped)
    if are_most_tied(summary):
        share = summary["tied"] / summary["games"]
        why = why_tied(summary, sides, statistics.fewer_ties)
        yield f"{share:.0%} of the games were ties, which blurs the win rates. {why}"
