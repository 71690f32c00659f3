"""What is measured of participants: the game's own metrics, and response times."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from hatsim.core.settings import make_setup
from hatsim.engine.metrics import NOT_NEGATIVE, Ratio, Statistics
from hatsim.people.design import Condition
from hatsim.people.rows import Row
from hatsim.statistics.intervals import SHARE, Limits
from hatsim.statistics.participants import Sample

TIMES = {
    "Any move": "seconds",
    "Sincere claim": "seconds_sincere",
    "Guess": "seconds_guess",
    "Lie": "seconds_lie",
    "Lie less sincere": "seconds_lie_less_sincere",
    "Belief question": "belief_seconds",
}
"""The measures of response time, by their headings."""


class Measure(NamedTuple):
    sample: Sample
    limits: Limits


def statistics_of(condition: Condition) -> Statistics:
    setup = make_setup(condition.game, dict(condition.options))
    return setup.definition.statistics(setup.options)


def game_measures(statistics: Statistics, groups: Sequence[Sequence[Row]]) -> dict[str, Measure]:
    """Sums up each metric within each group of games, such as those of one participant."""
    ratios = {
        "win_rate": Ratio(("win",)),
        "mean_score": Ratio(("score",), is_share=False, limits=statistics.score_limits),
        **statistics.metrics,
    }
    measures = {}
    for name, ratio in ratios.items():
        totals = np.array([_total(games, ratio.numerator) for games in groups])
        trials = np.array([_trials(games, ratio) for games in groups])
        measures[name] = Measure(Sample(totals, trials), SHARE if ratio.is_share else ratio.limits)
    return measures


def _total(games: Sequence[Row], columns: Sequence[str]) -> float:
    total = 0.0
    for column in columns:
        total += len(games) if column == "seats" else sum(game[column] for game in games)
    return total


def _trials(games: Sequence[Row], ratio: Ratio) -> float:
    if ratio.needs and not _total(games, ratio.needs):
        return 0.0
    return _total(games, ratio.denominator) - _total(games, ratio.left_out)


def time_measures(groups: Sequence[Sequence[Row]]) -> dict[str, Measure]:
    """Takes the median within each group of moves, so that a break for tea does not count."""
    medians = [_median_times(moves) for moves in groups]
    measures = {}
    for name in TIMES.values():
        totals = np.array([times.get(name, 0.0) for times in medians])
        trials = np.array([float(name in times) for times in medians])
        limits = (-np.inf, np.inf) if name == "seconds_lie_less_sincere" else NOT_NEGATIVE
        measures[name] = Measure(Sample(totals, trials), limits)
    return measures


def _median_times(moves: Sequence[Row]) -> dict[str, float]:
    times = defaultdict(list)
    for move in moves:
        if move["seconds"] is not None:
            times["seconds"].append(move["seconds"])
            times[f"seconds_{move['intent']}"].append(move["seconds"])
        if move["belief_seconds"] is not None:
            times["belief_seconds"].append(move["belief_seconds"])
    medians = {name: median(seconds) for name, seconds in times.items()}
    if "seconds_lie" in medians and "seconds_sincere" in medians:
        medians["seconds_lie_less_sincere"] = medians["seconds_lie"] - medians["seconds_sincere"]
    return medians
