"""The sentences that open a report. They claim no more than the intervals show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from hatsim.reports.subjects import Subject
from hatsim.reports.table import SHARE, EstimateCell, shown
from hatsim.studies.comparisons import clear_steps, is_clear, leads, points, step_in_words
from hatsim.studies.results import StudyData
from hatsim.tournaments.results import RunData

_MAX_NAMED = 3


def answer_of(results: Subject) -> list[str]:
    return _of_tournament(results) if isinstance(results, RunData) else _of_study(results)


def rate_in_words(rate: Mapping[str, Any]) -> str:
    value, interval = shown(EstimateCell.of(rate, SHARE))
    return f"{value} (95% interval {interval})" if interval else value


def beside_par(rate: Mapping[str, Any], par: float) -> str:
    if rate["low"] is not None and rate["low"] > par:
        return f"above par ({par:.1%})"
    if rate["high"] is not None and rate["high"] < par:
        return f"below par ({par:.1%})"
    return f"which cannot be told from par ({par:.1%})"


def _of_tournament(results: RunData) -> list[str]:
    summary, best = results.summary, results.ranking[0]
    if not (rate := summary["bots"][best]["win_rate"]):
        return ["No whole deal was played, so there is nothing to compare."]
    pairs, against = leads(results), summary.get("against")
    first = f"{best} has {'the highest' if pairs else 'a'} win rate, {rate_in_words(rate)}"
    if against is not None:
        par = beside_par(rate, 1 / results.declared.options.sides)
        first = f"Alone among copies of {summary['specs'][against]}, {first}, {par}"
    if not pairs:
        return [f"{first}.", *["No other bot was compared with it."] * (against is None)]
    if close := [pair["second"] for pair in pairs if not is_clear(pair)]:
        return [f"{first}.", f"These games do not separate it from {_named(close)}."]
    ahead = f"It is clearly ahead of {pairs[0]['second']}, by {points(pairs[0])}"
    return [f"{first}.", ahead + (", and of every other bot." if len(pairs) > 1 else ".")]


def _named(labels: Sequence[str]) -> str:
    if len(labels) > _MAX_NAMED:
        return f"{', '.join(labels[: _MAX_NAMED - 1])} or {len(labels) - _MAX_NAMED + 1} others"
    return " or ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))


def _of_study(results: StudyData) -> list[str]:
    if len(results.cells) == 1:
        return _of_tournament(results.cells[0])
    clear, count, sentences = clear_steps(results), len(results.summary["steps"]), []
    if clear:
        sentences.append(
            f"The largest clear change in win rate is {step_in_words(results, clear[0])}; "
            f"{len(clear):,} of the {count:,} steps {'is' if len(clear) == 1 else 'are'} clear."
        )
    elif count:
        sentences.append("No step along the grid changes a win rate by more than chance could.")
    compared = [pairs for cell in results.cells if (pairs := leads(cell))]
    winners = Counter(pairs[0]["first"] for pairs in compared if all(map(is_clear, pairs)))
    if winners:
        (best, cells), *rest = winners.most_common(_MAX_NAMED)
        others = "".join(f", {label} in {number:,}" for label, number in rest)
        sentences.append(f"{best} clearly leads in {cells:,} of the {len(results.cells):,} cells{others}.")
    elif compared:
        sentences.append("No bot clearly leads in any cell.")
    return sentences
