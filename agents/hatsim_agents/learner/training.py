"""`hatsim train`: learn, evaluate in real tournaments, save, and resume."""

import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import hatsim
from hatsim import HatsimError, InputError
from hatsim.sdk import quoted
from hatsim.sdk.agents import AgainstBots, needs, owning, whole_number, write_json
from hatsim_agents.learner.curve import save_curve
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import make_tables, setup_of
from hatsim_agents.policies import checkpoint
from hatsim_agents.policies.policy import POLICY_FILE, Policy

with needs("train"):
    from torch.utils.tensorboard import SummaryWriter

    from hatsim_agents.learner.learner import Learner, usable_device
    from hatsim_agents.learner.sizes import check_sizes

CHECKPOINT_FILE, CURVE_FILE = "checkpoint.npz", "curve"
SAVE_SECONDS = 30
EVALUATION_SEED = 2**63
"""Training draws its deals' seeds below this, and users seldom go above."""


@dataclass(frozen=True)
class TrainConfig:
    """One training run: the game, the opponents, the evaluations and PPO's hyperparameters."""

    game: str
    settings: dict[str, Any]
    against: list[str]
    judges: list[str]
    ppo: PPOConfig
    steps: int
    seed: int
    evaluations: int
    evaluation_games: int
    start: Path | None
    command: str


class Training:
    def __init__(self, config: TrainConfig, folder: Path, device: str) -> None:
        """Checks all that can be checked before anything is written."""
        self._config, self._folder, self._device = config, folder, usable_device(device)
        whole_number("steps", config.steps, 1, 10**12)
        whole_number("seed", config.seed, 0, 2**62)
        whole_number("evaluations", config.evaluations, 1, 10_000)
        whole_number("evaluation games", config.evaluation_games, 1, 10**9)
        self._setup = setup = setup_of(config.game, config.settings)
        check_sizes(setup, config.ppo, not config.against, self._device)
        self._tables = make_tables(config.game, config.against, config.settings, config.ppo)
        if setup.memory.is_python:
            raise InputError("train takes the built-in memory models only, as a checkpoint holds no code")
        if len(set(map(id, setup.seat_memories))) > 1:
            raise InputError("train takes one memory model, as a checkpoint names the one that it plays with")
        if config.ppo.recurrent and setup.memory.is_limited and not setup.memory.is_sealed:
            remedy = (
                "Add sealed=true to the model"
                if setup.definition.memory_features
                else "Train a feed-forward one"
            )
            warnings.warn(
                f"a recurrent policy can remember what the model {setup.memory.label} forgets, so that limit "
                f"does not bind. {remedy}, or use --memory none to study the network's own memory",
                hatsim.HatsimWarning,
                stacklevel=2,
            )
        AgainstBots(config.game, 1, config.judges, **config.settings)  # refuses a judge that cannot play here
        if config.start and not (config.start.exists() or (folder / CHECKPOINT_FILE).exists()):
            raise InputError(f"cannot read {config.start}: there is no such checkpoint or run")
        self._identity = {"against": config.against, "seed": config.seed, **config.ppo.model_dump()}
        self.progress: dict[str, Any] = {"steps": 0, "updates": 0, "seconds": 0.0, "evaluations": []}

    def run(self) -> None:
        config = self._config
        with owning(self._folder, CHECKPOINT_FILE):
            self._learner = learner = self._resumed_or_new()
            progress = self.progress
            if progress["steps"] >= config.steps:
                print(f"It has its {config.steps:,} steps already; raise --steps to go on.", file=sys.stderr)
                return
            self._save()
            log = SummaryWriter(self._folder / "tensorboard", purge_step=progress["steps"] + 1)
            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            with log, Progress(*columns, console=Console(file=sys.stderr)) as bar:
                task, saved = bar.add_task("Training", total=config.steps), time.monotonic()
                while (before := progress["steps"]) < config.steps:
                    start = time.perf_counter()
                    decisions, metrics = learner.learn(remaining=1 - before / config.steps)
                    progress["seconds"] += time.perf_counter() - start
                    steps = progress["steps"] = before + decisions
                    for name, value in metrics.items():
                        log.add_scalar(f"training/{name}", value, steps)
                    is_due = self._stage(steps) > self._stage(before)
                    if is_due:
                        bar.console.print(self._evaluate(log), markup=False, highlight=False)
                    if is_due or time.monotonic() > saved + SAVE_SECONDS:
                        self._save()
                        saved = time.monotonic()
                    bar.update(task, completed=min(steps, config.steps))

    def _stage(self, steps: int) -> int:
        return steps * self._config.evaluations // self._config.steps

    def _resumed_or_new(self) -> Learner:
        config, own = self._config, self._folder / CHECKPOINT_FILE
        path = own if own.exists() else config.start
        if path is None:
            return Learner(self._tables, config.ppo, config.seed, self._device)
        path = path / CHECKPOINT_FILE if path.is_dir() else path
        about, arrays = checkpoint.load(path)
        try:
            checkpoint.check_fit(about, self._setup)
            if path == own:
                self._check_same_config(about.get("training", {}))
                self.progress = about["progress"]
            learner = Learner(self._tables, config.ppo, config.seed, self._device, self.progress["updates"])
            (learner.restore if path == own else learner.start_from)(arrays)
        except InputError as error:
            raise InputError(f"cannot go on from {path}: {error}") from None
        return learner

    def _check_same_config(self, stored: dict[str, Any]) -> None:
        for name, value in self._identity.items():
            if stored.get(name) != value:
                raise InputError(
                    f"it was trained with {name}={quoted(stored.get(name))}, not {quoted(value)}. "
                    "To train it differently, give it as --start and choose another folder"
                )

    def _save(self, only_policy: bool = False) -> None:
        self.progress["updates"] = self._learner.updates
        about = checkpoint.describe(self._setup) | {
            "training": self._identity,
            "command": self._config.command,
            "progress": self.progress,
        }
        arrays = self._learner.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise HatsimError(
                f"the training diverged, and {self._folder} keeps its last sound checkpoint. "
                "Give that as --start in another folder, with a lower learning_rate or reward_scale"
            )
        if not only_policy:
            checkpoint.save(self._folder / CHECKPOINT_FILE, checkpoint.Checkpoint(about, arrays))
        actor = {name: array for name, array in arrays.items() if "/" not in name and "critic" not in name}
        checkpoint.save(self._folder / POLICY_FILE, checkpoint.Checkpoint(about, actor))

    def _evaluate(self, log: SummaryWriter) -> str:
        """Plays the policy file on one side against each judge on all the others."""
        self._save(only_policy=True)
        config, options, steps = self._config, self._setup.options, self.progress["steps"]
        figures, policy = {}, Policy(path=self._folder)
        for judge in config.judges:
            results = hatsim.tournament(
                config.game,
                [policy, *[judge] * (options.sides - 1)],
                games=config.evaluation_games,
                seed=EVALUATION_SEED + config.seed,
                **options.model_dump(),
            )
            own = next(iter(results.summary["bots"].values()))
            figures[judge] = {name: own[name] for name in ("win_rate", "mean_score")}
            for name, figure in figures[judge].items():
                log.add_scalar(f"{name}/{judge}", figure["value"], steps)
        earlier = [
            entry for entry in self.progress["evaluations"] if entry["against"].keys() == figures.keys()
        ]
        self.progress["evaluations"].append({"steps": steps, "against": figures})
        write_json(self._folder / f"{CURVE_FILE}.json", {"format": "hatsim-curve/1", **self.progress})
        points, score_name = [*earlier, self.progress["evaluations"][-1]], self._setup.score_name
        save_curve(self._folder / f"{CURVE_FILE}.png", points, 1 / options.sides, score_name)
        rates = (
            "{value:.1%} ({low:.1%} to {high:.1%}) against ".format(**own["win_rate"]) + judge
            for judge, own in figures.items()
        )
        return f"{steps:>12,} decisions: wins {', '.join(rates)}"
