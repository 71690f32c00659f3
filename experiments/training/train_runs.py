"""What the `train_*.py` scripts share. Runs go to runs/results/, and a finished one is not trained again."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

import hatsim
from hatsim.plots import COLOURS, INK
from hatsim_agents.policies import checkpoint

SEEDS = (0, 1, 2)
GAMES = 10_000
FRESH_SEED = 1_000_000
"""Neither training nor its evaluations use this."""
CURVE = "--evaluations 5 --evaluation-games 400"
NO_CURVE = "--evaluations 1 --evaluation-games 12"
RUNS, IMAGES = Path("runs/results"), Path(__file__).parents[2] / "docs/images"


def about(run: Path) -> dict[str, Any]:
    return checkpoint.load(run / "policy.npz").about


def train(name: str, arguments: str, seed: int = 0) -> Path:
    run = RUNS / f"{name}-{seed}"
    command = ["hatsim", "train", *shlex.split(arguments), "--seed", str(seed), "--out", run.as_posix()]
    cost = run / "cost.txt"
    if not cost.exists():
        before = os.times()
        subprocess.run([sys.executable, "-m", *command], check=True, stdout=subprocess.DEVNULL)
        after = os.times()
        seconds = after.children_user + after.children_system - before.children_user - before.children_system
        cost.write_text(f"{about(run)['progress']['steps']:,} decisions, {seconds:.0f} s of CPU")
    print(f"{run.name}: {cost.read_text()}", flush=True)
    return run


def spec(run: Path) -> str:
    return f'policy(path="{run.as_posix()}")'


def shown(share: dict[str, float]) -> str:
    return f"{share['value']:.1%} ({100 * share['low']:.1f} to {100 * share['high']:.1f})"


def judge(run: Path, rival: str, games: int = GAMES, bot: str = "") -> dict[str, Any]:
    """The figures of the run's policy, or of `bot` at the same table, when all other sides are `rival`."""
    trained = about(run)
    options, bot = trained["options"], bot or spec(run)
    bots = [bot, *[rival] * (options.get("teams", options["players"]) - 1)]
    summary = hatsim.tournament(trained["game"], bots, games=games, seed=FRESH_SEED, **options).summary
    figures: dict[str, Any] = summary["bots"][bot]
    print(f"  {bot} v {rival}, {summary['games']:,} games: wins {shown(figures['win_rate'])}", flush=True)
    return figures


def plot_curves(name: str, title: str, groups: dict[str, list[Path]], par: float) -> None:
    """A line for each run, against its first judge."""
    figure = Figure(figsize=(7, 4), dpi=110, layout="constrained")
    ax = figure.add_subplot()
    for (label, runs), colour in zip(groups.items(), COLOURS, strict=False):
        for run in runs:
            points = json.loads((run / "curve.json").read_bytes())["evaluations"]
            steps = [point["steps"] for point in points]
            rates = [next(iter(point["against"].values()))["win_rate"]["value"] for point in points]
            ax.plot(steps, rates, "o-", color=colour, markersize=3, label=label if run == runs[0] else None)
    ax.axhline(par, color=INK, linestyle="--", linewidth=1, label="Par")
    ax.set(title=title, xlabel="Decisions trained on", ylabel="Win rate in about 400 games", ylim=(0, 1))
    ax.set_xlim(left=0)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="upper left")
    figure.savefig(IMAGES / f"training_{name}.png")
