"""`hatsim train`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli.arguments import Assignments, GameName, Players, options_from
from hatsim.core.registry import DEFAULT_GAME

TUNE_USAGE = "--tune takes NAME=VALUE, such as epochs=2"


def train(
    game: GameName = DEFAULT_GAME,
    players: Players = None,
    assignments: Assignments = None,
    memory: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The learner's memory model. By default the game's own."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="A bot for the other seats. Repeatable. Else self-play."),
    ] = None,
    recurrent: Annotated[bool, typer.Option("--recurrent", help="Train a recurrent policy.")] = False,
    steps: Annotated[int, typer.Option(metavar="N", help="Decisions to train on.")] = 1_000_000,
    tune: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A hyperparameter. Repeatable.")
    ] = None,
    judge: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="A bot to evaluate against. Repeatable.")
    ] = None,
    evaluations: Annotated[int, typer.Option(metavar="N", help="How often to evaluate.")] = 10,
    evaluation_games: Annotated[int, typer.Option(metavar="N")] = 1000,
    start: Annotated[Path | None, typer.Option(metavar="PATH", help="A checkpoint to start from.")] = None,
    seed: Annotated[int, typer.Option(metavar="S")] = 0,
    device: Annotated[str, typer.Option(metavar="NAME", help="For PyTorch, such as cuda.")] = "cpu",
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default a new folder under runs/. Give it again to resume."),
    ] = None,
) -> None:
    """Train a policy with masked PPO, in self-play or against bots."""
    from hatsim.core.registry import find_game
    from hatsim.tournaments.folder import unused_folder
    from hatsim.util.text import printable
    from hatsim_agents.learner.settings import PPOConfig
    from hatsim_agents.learner.training import TrainConfig, Training

    definition = find_game(game)
    name, defaults = definition.name, definition.training
    settings = options_from([*(assignments or ()), *([f"memory={memory}"] if memory else ())], players)
    hyperparameters = options_from(
        [*(tune or ()), *(["recurrent=true"] if recurrent else ())], None, TUNE_USAGE
    )
    config = TrainConfig(
        game=name,
        settings=dict(defaults.settings) | settings,
        against=against or [],
        judges=list(dict.fromkeys(judge or against or [defaults.judge or definition.default_opponent])),
        ppo=PPOConfig.checked(dict(defaults.hyperparameters) | hyperparameters, "training setting"),
        steps=steps,
        seed=seed,
        evaluations=evaluations,
        evaluation_games=evaluation_games,
        start=start,
        command=shlex.join(["hatsim", *sys.argv[1:]]),
    )
    folder = out or unused_folder(Path("runs"), f"train-{name}")
    training = Training(config, folder, device)
    print(f"Training in {folder}. To resume, repeat the command with --out {shlex.quote(str(folder))}")
    training.run()
    rate = training.progress["steps"] / training.progress["seconds"]
    spec = shlex.quote(f'policy(path="{folder}")')
    print(printable(f"Trained at {rate:,.0f} decisions a second. Enter it in a tournament with --bot {spec}"))
