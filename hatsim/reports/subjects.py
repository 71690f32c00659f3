"""Helpers that treat a tournament's and a study's results alike."""

from collections.abc import Sequence
from typing import NamedTuple

from hatsim.engine.metrics import Statistics
from hatsim.studies.results import StudyData
from hatsim.tournaments.results import RunData

Subject = RunData | StudyData


class Measure(NamedTuple):
    heading: str
    is_share: bool


def tournaments(results: Subject) -> Sequence[RunData]:
    return [results] if isinstance(results, RunData) else results.cells


def _one_per_setting(results: Subject) -> list[RunData]:
    return list({repr(cell.summary["options"]): cell for cell in tournaments(results)}.values())


def statistics_of(results: Subject) -> list[Statistics]:
    return [cell.declared.statistics for cell in _one_per_setting(results)]


def measures(results: Subject) -> dict[str, Measure]:
    """Every metric by name. One that the standings do not show has no heading."""
    found: dict[str, Measure] = {"win_rate": Measure("Win rate", True)}
    for cell in _one_per_setting(results):
        ratios = cell.declared.metrics
        headings = {name: heading for heading, name in cell.declared.statistics.headline.items()}
        for name in (*headings, *ratios):
            if name not in found or not found[name].heading:
                found[name] = Measure(headings.get(name, ""), ratios[name].is_share)
    return found


def headline(results: Subject) -> dict[str, Measure]:
    return {name: measure for name, measure in measures(results).items() if measure.heading}
