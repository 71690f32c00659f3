"""The sentences that open a tournament's report. They claim no more than the intervals show."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hatsim.reports.answers import beside_par, rate_in_words
from hatsim.tournaments.report.differences import is_clear, leads, points
from hatsim.util.english import listed

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

MAX_NAMED = 3
"""A sentence names at most this many bots."""


def answer_of(results: Results) -> list[str]:
    summary = results.summary
    best = results.ranking[0]
    rate = summary["bots"][best]["win_rate"]
    if not rate:
        return ["No whole deal was played, so there is nothing to compare."]

    pairs = leads(results)
    opponent = summary["against"]
    having = "the highest win rate," if pairs else "a win rate of"
    opening = f"{best} has {having} {rate_in_words(rate)}."
    if opponent is not None:
        par = beside_par(rate, 1 / results.game.options.sides)
        opening = f"Alone among copies of {summary['specs'][opponent]}, {opening.removesuffix('.')}, {par}."
    if not pairs:
        return [opening, "No other bot was compared with it."] if opponent is None else [opening]

    close_rivals = [pair["second"] for pair in pairs if not is_clear(pair)]
    if close_rivals:
        return [opening, f"These games do not show that it is better than {_named(close_rivals)}."]
    ahead = f"It is clearly ahead of {pairs[0]['second']}, by {points(pairs[0])}"
    if len(pairs) > 1:
        ahead += ", and of every other bot"
    return [opening, f"{ahead}."]


def _named(labels: Sequence[str]) -> str:
    if len(labels) <= MAX_NAMED:
        return listed(labels, "or")
    named = labels[: MAX_NAMED - 1]
    return listed([*named, f"{len(labels) - len(named)} others"], "or")
