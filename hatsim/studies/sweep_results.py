"""The outcome of several training runs as data, `hatsim-sweep-results/1`."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hatsim.core.registry import find_game
from hatsim.statistics.intervals import SHARE, Limits
from hatsim.statistics.seeds import across_seeds
from hatsim.studies.results import settings_frame
from hatsim.tournaments.accumulator import COMMON_METRICS

FORMAT = "hatsim-sweep-results/1"


def metrics_of(game: str, options: Mapping[str, Any]) -> dict[str, tuple[str, Limits]]:
    """What an evaluation keeps: by name, its heading and its limits."""
    definition = find_game(game)
    statistics = definition.statistics(definition.options.checked(dict(options), "option"))
    ratios, headline = (
        COMMON_METRICS | dict(statistics.metrics),
        {"Win rate": "win_rate", **statistics.headline},
    )
    return {"mean_score": ("", (-math.inf, math.inf))} | {
        name: (heading, SHARE if ratios[name].is_share else ratios[name].limits)
        for heading, name in headline.items()
    }


def cell_summary(game: str, runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each run has its `options`, `folder`, `seed`, `spec` and the `evaluations` of its curve."""
    metrics, finals = metrics_of(game, runs[0]["options"]), [run["evaluations"][-1] for run in runs]
    judges = [judge for judge in finals[0]["against"] if all(judge in last["against"] for last in finals)]

    def combined(points: Sequence[Mapping[str, Any]], judge: str, name: str) -> Any:
        return across_seeds([point["against"].get(judge, {}).get(name) for point in points], metrics[name][1])

    def nearest(steps: int) -> list[Any]:
        return [min(run["evaluations"], key=lambda point: abs(point["steps"] - steps)) for run in runs]

    stages = [point["steps"] for point in runs[0]["evaluations"]]
    return {
        "options": runs[0]["options"],
        "runs": [{key: part for key, part in run.items() if key != "options"} for run in runs],
        "against": {judge: {name: combined(finals, judge, name) for name in metrics} for judge in judges},
        "curve": [
            {
                "steps": steps,
                "against": {judge: combined(nearest(steps), judge, "win_rate") for judge in judges},
            }
            for steps in stages
        ],
        "recall": {
            age: across_seeds([last.get("recall", {}).get(age) for last in finals], SHARE)
            for age in finals[0].get("recall", {})
        },
    }


class SweepData:
    def __init__(self, summary: dict[str, Any], folder: Path) -> None:
        self.summary, self.folder = summary, folder

    @property
    def title(self) -> str:
        return str(self.summary["title"] or f"Training at {find_game(self.summary['game']).title}")

    @property
    def policies(self) -> list[str]:
        """A bot's spec for each run, by cell and then by seed."""
        return [run["spec"] for cell in self.summary["cells"] for run in cell["runs"]]

    @property
    def figures(self) -> pl.DataFrame:
        """A column for each axis, then `judge`, `figure`, `value`, `low` and `high`, across seeds."""
        kinds = {"_cell": pl.Int64, "judge": pl.String, "figure": pl.String}
        rows = [
            {"_cell": number, "judge": judge, "figure": name, **(estimate or {})}
            for number, cell in enumerate(self.summary["cells"])
            for judge, estimates in cell["against"].items()
            for name, estimate in estimates.items()
        ]
        return self._with_axes(rows, kinds)

    @property
    def curves(self) -> pl.DataFrame:
        """A column for each axis, then `seed`, `steps`, `judge`, and the win rate as in `figures`."""
        rows = [
            {"_cell": number, "seed": run["seed"], "steps": point["steps"], "judge": judge, **own["win_rate"]}
            for number, cell in enumerate(self.summary["cells"])
            for run in cell["runs"]
            for point in run["evaluations"]
            for judge, own in point["against"].items()
        ]
        return self._with_axes(
            rows, {"_cell": pl.Int64, "seed": pl.UInt64, "steps": pl.Int64, "judge": pl.String}
        )

    def _with_axes(self, rows: list[dict[str, Any]], kinds: Mapping[str, Any]) -> pl.DataFrame:
        frame = pl.DataFrame(rows, {**kinds, **dict.fromkeys(("value", "low", "high"), pl.Float64)})
        axes: Any = settings_frame(self.summary)[frame["_cell"]] if self.summary["grid"] else []
        return pl.DataFrame([*axes, *frame.drop("_cell")])
