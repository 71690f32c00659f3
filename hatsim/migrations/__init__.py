"""Opening what earlier releases stored. It is applied at load, so other code knows only today's formats.

Nothing here writes to a file. What is damaged is passed on as it is, for its reader to refuse.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from hatsim.migrations import descriptions, evaluations, summaries, training

Stored = dict[str, Any]
Step = Callable[[Stored], Stored]

RETIRED = {evaluations.FIRST_SUITE: evaluations.NOT_RESUMED}
"""The formats whose runs open but cannot go on, each with what to say of its folder."""
_OF_A_TOURNAMENT = (descriptions.with_opponent, descriptions.with_seals, descriptions.with_all_options)


def upgraded_description(stored: Stored, folder: Path) -> Stored:
    """Returns a run.json with all the keys of today's, at the values that the run was played with."""
    steps_by_format: dict[str, Sequence[Step]] = {
        "hatsim-results/1": _OF_A_TOURNAMENT,
        "hatsim-study-results/1": [descriptions.with_seal_default, descriptions.with_upgraded_runs],
        "hatsim-population/1": [descriptions.with_seal_default, descriptions.with_upgraded_runs],
        "hatsim-sweep-results/1": [
            partial(training.with_cells_and_seeds, folder=folder),
            training.with_later_hyperparameters,
        ],
    }
    return _apply(steps_by_format.get(stored["format"], ()), stored)


def upgraded_summary(stored: Stored, path: Path) -> Stored:
    """Returns a summary.json with all the keys of today's, and with a warning if its method is outdated."""
    steps_by_format: dict[str, Sequence[Step]] = {
        "hatsim-results/1": [
            *_OF_A_TOURNAMENT,
            partial(summaries.with_capped_by_bot, folder=path.parent),
            summaries.with_later_counts,
            summaries.with_warning_about_inferred_lies,
            summaries.with_warning_about_intervals,
        ],
        "hatsim-study-results/1": [descriptions.with_seal_default, summaries.with_figure_steps],
        "hatsim-population/1": [summaries.without_overconfident_claims],
        evaluations.FIRST_SUITE: [
            descriptions.with_seal_default,
            evaluations.with_later_keys,
            evaluations.with_warning_about_intervals,
        ],
        "hatsim-leaderboard/1": [evaluations.with_suite_of_each_agent],
        "hatsim-sweep-results/1": [summaries.with_capped_evaluations],
    }
    return _apply(steps_by_format.get(stored["format"], ()), stored)


def _apply(steps: Sequence[Step], stored: Stored) -> Stored:
    for step in steps:
        # A step fails only on a damaged file, and the check that follows says what is wrong with that.
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            stored = step(stored)
    return stored
