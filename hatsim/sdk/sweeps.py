"""What gives a learner a folder, seeds, grids, workers and a report. `docs/sdk.md` describes each name."""

from hatsim.core.registry import DEFAULT_GAME
from hatsim.core.tasks import find_task
from hatsim.migrations.training import training_before
from hatsim.runs.folders import unused_folder
from hatsim.runs.forecast import Need
from hatsim.runs.lifecycle import execute
from hatsim.runs.results import Estimate, RunResults
from hatsim.runs.run import Finished, Job, Part, Run, SideBySide, Work, Workplace
from hatsim.runs.workers import Workers
from hatsim.statistics.intervals import share_by_group
from hatsim.studies.file_models import FileModel
from hatsim.studies.grids import with_value
from hatsim.studies.paths import located, with_files_located
from hatsim.studies.values import Text, Whole, key_of
from hatsim.sweeps.behaviour import (
    MoveCounts,
    behaviour_figures,
    behaviour_in,
    behaviour_in_words,
    mean_by_group,
    values_of,
)
from hatsim.sweeps.needs import needs_in_training
from hatsim.sweeps.results import TrainResults
from hatsim.sweeps.run import MAX_SEEDS, SeededRun, Sweep, SweepCell
from hatsim.sweeps.summaries import single_run_summary

__all__ = [
    "DEFAULT_GAME",
    "MAX_SEEDS",
    "Estimate",
    "FileModel",
    "Finished",
    "Job",
    "MoveCounts",
    "Need",
    "Part",
    "Run",
    "RunResults",
    "SeededRun",
    "SideBySide",
    "Sweep",
    "SweepCell",
    "Text",
    "TrainResults",
    "Whole",
    "Work",
    "Workers",
    "Workplace",
    "behaviour_figures",
    "behaviour_in",
    "behaviour_in_words",
    "execute",
    "find_task",
    "key_of",
    "located",
    "mean_by_group",
    "needs_in_training",
    "share_by_group",
    "single_run_summary",
    "training_before",
    "unused_folder",
    "values_of",
    "with_files_located",
    "with_value",
]
