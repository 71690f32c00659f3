"""What gives a learner seeds, grids, workers and a report. `docs/sdk.md` describes each name."""

from hatsim.api.sweep import TrainResults, run_sweep
from hatsim.statistics.intervals import share_by_group

__all__ = ["TrainResults", "run_sweep", "share_by_group"]
