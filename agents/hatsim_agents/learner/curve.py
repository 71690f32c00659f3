"""The learning curve."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from hatsim.plots import COLOURS, INK, as_text
from hatsim.sdk.agents import atomically


def save_curve(path: Path, evaluations: list[dict[str, Any]], par: float, score_name: str) -> None:
    """Plots win rate and mean score against training steps. `par` is the win rate of an equal share."""
    figure = Figure(figsize=(10, 4), dpi=120, layout="constrained")
    wins, scores = figure.subplots(1, 2)
    steps = [evaluation["steps"] for evaluation in evaluations]
    for ax, name, title in ((wins, "win_rate", "Win rate"), (scores, "mean_score", f"{score_name}, mean")):
        for number, opponent in enumerate(evaluations[-1]["against"]):
            estimates = [evaluation["against"][opponent][name] for evaluation in evaluations]
            value, low, high = (
                [entry["value"] if entry[key] is None else entry[key] for entry in estimates]
                for key in ("value", "low", "high")
            )
            colour = COLOURS[number % len(COLOURS)]
            ax.plot(
                steps, value, "o-", color=colour, markersize=3, label=f"against {as_text([opponent], 40)[0]}"
            )
            ax.fill_between(steps, low, high, color=colour, alpha=0.25, linewidth=0)
        ax.set(title=f"{title} (95% intervals)", xlabel="Decisions trained on")
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
        ax.spines[["top", "right"]].set_visible(False)
    wins.axhline(par, color=INK, linestyle="--", linewidth=1, label=f"par ({par:.1%})")
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    wins.legend(frameon=False)
    with atomically(path) as file:
        figure.savefig(file, format="png")
