"""`hatsim train`."""

import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from hatsim.cli.arguments import (
    Assignments,
    ModelsDryRun,
    OptionalGame,
    Players,
    Scheduler,
    options_from,
    show,
)
from hatsim_agents.policies.registry import NETWORKS

TUNE_USAGE = "--tune takes NAME=VALUE, such as epochs=2"


def _number(text: str) -> Any:
    return typer.Option(metavar="N", help=text)


def train(
    config: Annotated[
        Path | None, typer.Argument(metavar="[SWEEP.toml]", help="A grid of runs. Flags override it.")
    ] = None,
    game: OptionalGame = None,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="A task of the suite.")] = None,
    players: Players = None,
    assignments: Assignments = None,
    memory: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="The learner's memory model. In self-play, repeat it for each seat."
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="A bot for the other seats. Repeatable. Else self-play."),
    ] = None,
    partner: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The learner's team-mates, in evaluations too.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{', '.join(NETWORKS)} or FILE:CLASS.")
    ] = None,
    core: Annotated[
        str | None, typer.Option(metavar="FILE:CLASS", help="Your sequence model, in the place of gru's.")
    ] = None,
    steps: Annotated[
        int | None, _number("Decisions to train on; by default a million, or four in most self-play.")
    ] = None,
    tune: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A hyperparameter. Repeatable.")
    ] = None,
    judge: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="A bot to evaluate against, or self. Repeatable.")
    ] = None,
    evaluations: Annotated[int | None, _number("How often to evaluate; by default 10.")] = None,
    evaluation_games: Annotated[int | None, _number("The games of each; by default 1,000.")] = None,
    final_games: Annotated[int | None, _number("The games of the last, if it is to have more.")] = None,
    snapshots: Annotated[
        bool | None, typer.Option(help="Keep the policy of each evaluation, as is the default.")
    ] = None,
    start: Annotated[Path | None, typer.Option(metavar="PATH", help="A checkpoint to start from.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The first seed; by default 0.")] = None,
    seeds: Annotated[int | None, _number("Train this many seeds, and report across them.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="W", help="Runs at a time.")] = None,
    scheduler: Scheduler = None,
    device: Annotated[str | None, typer.Option(metavar="NAME", help="For PyTorch, such as cuda.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default a new folder under runs/. Give it again to resume."),
    ] = None,
    dry_run: ModelsDryRun = False,
) -> None:
    """Train policies with masked PPO, in self-play or against bots."""
    from hatsim.cli.running import print_forecast
    from hatsim.runs.workers import dask_client
    from hatsim.util.text import printable
    from hatsim_agents.learner.flags import TrainFlags
    from hatsim_agents.training import train_with

    keywords = {
        "game": game,
        "task": task,
        "memory": memory or None,
        "against": against or None,
        "partner": partner,
        "network": network,
        "core": core,
        "steps": steps,
        "tune": options_from(tune, None, TUNE_USAGE),
        "judge": judge or None,
        "snapshots": snapshots,
        "evaluations": evaluations,
        "evaluation_games": evaluation_games,
        "final_games": final_games,
        "start": start,
        "seed": seed,
        "seeds": seeds,
        "workers": workers,
        "device": device,
    }
    flags = TrainFlags.from_keywords(keywords, options_from(assignments, players), config)
    command = shlex.join(["hatsim", *sys.argv[1:]])
    if dry_run:
        print_forecast(lambda: train_with(flags, command, out, None, progress=False))
        return
    with dask_client(scheduler) if scheduler else nullcontext() as client:
        results = train_with(flags, command, out, client, progress=True)
    show(results)
    if flags.is_sweep:
        print(printable(f"The runs, summary.json, plots and report.html are in {results.folder}"))
        return
    [run] = results.summary["cells"][0]["runs"]
    rate = run["evaluations"][-1]["steps"] / run["seconds"]
    spec = shlex.quote(run["spec"])
    print(printable(f"The policy, summary.json, plots and report.html are in {results.folder}"))
    print(printable(f"Trained at {rate:,.0f} decisions a second. Enter it in a tournament with --bot {spec}"))
