"""The metrics of one or more tournaments, and the terms that explain them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hatsim.core.tasks.memory import MEMORY_TASKS
from hatsim.engine.metrics import Statistics
from hatsim.reports.table import EstimateCell, style_of
from hatsim.reports.terms import COMMON_TERMS, TOURNAMENT_TERMS, metric_terms
from hatsim.tournaments.memories import MEMORY_TERM

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results


class Measure(NamedTuple):
    """How a metric is shown."""

    heading: str
    """It is empty if the standings do not show the metric."""
    is_share: bool

    def cell(self, estimate: Mapping[str, Any] | None) -> EstimateCell:
        return EstimateCell.of(estimate, style_of(self.is_share))


def measures(tournaments: Sequence[Results]) -> dict[str, Measure]:
    """Returns every metric by name, with those of the standings first. Rare ones need a bot with a value."""
    found = {"win_rate": Measure("Win rate", is_share=True)}
    has_rare = any(results.bots_with(results.game.statistics.rare_metrics) for results in tournaments)
    for results in _with_distinct_options(tournaments):
        metrics = results.game.metrics
        statistics = results.game.statistics
        shown = statistics.full_headline if has_rare else statistics.headline
        hidden = [] if has_rare else statistics.rare_metrics
        headings = {name: heading for heading, name in shown.items()}
        if is_from_memory_task(results):
            # A game's shares describe a style of play, and its means the outcome.
            headings = {name: heading for name, heading in headings.items() if not metrics[name].is_share}
        for name in (*headings, *metrics):
            if name in hidden:
                continue
            if name not in found or not found[name].heading:
                found[name] = Measure(headings.get(name, ""), metrics[name].is_share)
    return found


def is_from_memory_task(results: Results) -> bool:
    """Says whether a tournament is part of an evaluation on a memory task, by the task's own seed."""
    return any(results.summary["seed"] == task.seed for task in MEMORY_TASKS)


def headline(tournaments: Sequence[Results]) -> dict[str, Measure]:
    """Returns the metrics that the standings show."""
    return {name: measure for name, measure in measures(tournaments).items() if measure.heading}


def statistics_of(tournaments: Sequence[Results]) -> list[Statistics]:
    return [results.game.statistics for results in _with_distinct_options(tournaments)]


def terms_of(tournaments: Sequence[Results], more: Mapping[str, str] | None = None) -> dict[str, str]:
    """Returns the definitions of the general terms, of `more`, and of the game's words and metrics."""
    general = COMMON_TERMS | TOURNAMENT_TERMS | {"Memory": MEMORY_TERM} | dict(more or {})
    return general | dict(tournaments[0].game.definition.terms) | metric_terms(statistics_of(tournaments))


def _with_distinct_options(tournaments: Sequence[Results]) -> list[Results]:
    """A game's metrics depend only on its options, so one tournament of each setting is enough."""
    by_options = {repr(results.summary["options"]): results for results in tournaments}
    return list(by_options.values())
