"""The training loop: learn, evaluate in real tournaments, save, and resume. It takes any `Algorithm`."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch

from hatsim import HatsimError, InputError
from hatsim.sdk import Array
from hatsim.sdk.agents import Spec, write_json
from hatsim.sdk.sweeps import Workplace, training_before
from hatsim_agents.learner import evaluation, snapshots
from hatsim_agents.learner.algorithm import Algorithm
from hatsim_agents.learner.board import Board
from hatsim_agents.learner.config import TrainConfig, memory_labels, missing_start
from hatsim_agents.learner.curve import save_curve
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import Tables, make_tables, sample_decisions
from hatsim_agents.learner.watching import WatchedEnv
from hatsim_agents.policies import checkpoint, own_network, torch_core
from hatsim_agents.policies.checkpoint import CHECKPOINT_FILE, POLICY_FILE, Checkpoint
from hatsim_agents.policies.policy import Policy

SAVE_SECONDS = 30

MakeAlgorithm = Callable[[Tables, PPOConfig, int, torch.device, int], Algorithm]
"""It is given the tables, the hyperparameters, the seed, the device and the number of updates so far."""


class TrainingLoop:
    """Goes on from the checkpoint in a claimed folder, if there is one."""

    def __init__(self, config: TrainConfig, place: Workplace, provenance: Mapping[str, Any]) -> None:
        """`provenance` says how the run was begun, and is stored in each checkpoint."""
        self._config = config
        self._flags = config.flags
        self._setup = config.setup
        self._place = place
        self._folder = place.folder
        self._provenance = provenance
        self._stored = self._load_checkpoint()
        self._last_drawing = time.monotonic()
        self._progress: dict[str, Any] = {
            "steps": 0,
            "updates": 0,
            "seconds": 0.0,
            "cpu_seconds": 0.0,
            "evaluations": [],
        }
        self._before: dict[str, Any] | None = None
        if self._stored is not None:
            self._progress = self._stored.about["progress"]
            self._before = self._stored.about.get("before")
        place.advance(min(self._progress["steps"], self._config.steps))

    @property
    def is_finished(self) -> bool:
        """Whether it has its steps, and its last weights have been evaluated against these judges."""
        steps = self._progress["steps"]
        if steps < self._config.steps:
            return False
        evaluations = self._progress["evaluations"]
        if not evaluations:
            return False
        last = evaluations[-1]
        has_its_bots = list(last["against"]) == self._config.judges
        has_itself = ("self_play" in last) == self._config.is_judged_by_itself
        return last["steps"] == steps and has_its_bots and has_itself

    def run(self, make_algorithm: MakeAlgorithm, device: torch.device, start: Checkpoint | None) -> None:
        flags = self._flags
        config = self._config
        tables = make_tables(
            flags.game, flags.against, config.settings, config.hyperparameters, flags.partner
        )
        watched = WatchedEnv(tables)
        algorithm = self._begin(make_algorithm, tables._replace(env=watched), device, start)
        snapshots.remove_unlisted_snapshots(self._folder, self._progress["evaluations"])
        for name in ("summary.json", "report.html"):  # they tell of weights that are about to go
            (self._folder / name).unlink(missing_ok=True)
        if self._progress["steps"] >= self._config.steps:
            self._evaluate(algorithm, self._last_stretch())
            self._save(algorithm)
            return
        self._save(algorithm)
        with Board(self._folder / "tensorboard", self._progress["steps"]) as board:
            self._train(algorithm, watched, board)

    def restore_files(self) -> None:
        """Writes again what a finished run has lost, from its checkpoint. Sound files stay as they are."""
        if self._stored is not None and self._steps_of_policy_file() != self._progress["steps"]:
            checkpoint.save(self._folder / POLICY_FILE, self._stored.for_playing())
        if not (self._folder / "curve.json").exists():
            self._save_curve()
        if not (self._folder / "curve.png").exists():
            self._draw_curve()
        if not self._place.is_part:
            self._place.say(f"It has its {self._config.steps:,} steps already; raise --steps to go on.")

    def entry(self) -> dict[str, Any]:
        """Gives what a summary holds of this run."""
        flags = self._flags
        trained = {"against": flags.against, "memory": self._setup.memory.label, "steps": self._config.steps}
        if flags.partner:
            trained["partner"] = flags.partner
        trained |= self._setup.encoding.model_dump()
        return {
            "hyperparameters": trained | self._config.hyperparameters.model_dump(),
            "spec": str(Spec("policy", self._bot_arguments())),
            "parameters": self._progress.get("parameters"),
            "seconds": self._progress["seconds"],
            "evaluations": self._progress["evaluations"],
        }

    def _load_checkpoint(self) -> Checkpoint | None:
        path = self._folder / CHECKPOINT_FILE
        if not path.exists():
            if (self._folder / POLICY_FILE).exists():
                raise InputError(
                    f"{self._folder} has lost its {CHECKPOINT_FILE}, and its policy is never overwritten. "
                    f"Give {self._folder / POLICY_FILE} as --start and choose another folder"
                )
            return None
        stored = checkpoint.load(path)
        try:
            checkpoint.check_same_table(stored.about, self._setup)
        except InputError as error:
            raise InputError(f"cannot go on from {path}: {error}") from None
        if "progress" not in stored.about:
            raise InputError(f"{path} is damaged: its description lacks progress")
        return stored

    def _begin(
        self, make_algorithm: MakeAlgorithm, tables: Tables, device: torch.device, start: Checkpoint | None
    ) -> Algorithm:
        flags = self._flags
        hyperparameters = self._config.hyperparameters
        algorithm = make_algorithm(tables, hyperparameters, flags.seed, device, self._progress["updates"])
        self._progress["parameters"] = sum(weight.numel() for weight in algorithm.network.parameters())
        if self._stored is not None:
            try:
                algorithm.restore(self._stored.arrays)
                self._check_probe(algorithm, self._stored.arrays)
            except InputError as error:
                raise InputError(f"cannot go on from {self._folder / CHECKPOINT_FILE}: {error}") from None
            self._stored = None  # its arrays would double the memory that the run takes
        elif start is not None:
            algorithm.start_from(start.arrays)
            self._before = _training_of(start)
        elif flags.start is not None:
            raise missing_start(flags.start)
        return algorithm

    def _train(self, algorithm: Algorithm, watched: WatchedEnv, board: Board) -> None:
        target = self._config.steps
        last_save = time.monotonic()
        while self._progress["steps"] < target:
            steps_before = self._progress["steps"]
            metrics = self._learn(algorithm)
            steps = self._progress["steps"]
            board.add({f"training/{name}": value for name, value in metrics.items()}, steps)
            board.add({f"in_training/{name}": value for name, value in watched.take_scalars().items()}, steps)

            is_evaluation_due = self._stage(steps) > self._stage(steps_before)
            if is_evaluation_due:
                result = self._evaluate(algorithm, watched.take_report())
                board.add(evaluation.scalars_of(result), steps)
                for line in evaluation.in_words(self._flags.game, result):
                    self._place.say(line)
            if is_evaluation_due or time.monotonic() > last_save + SAVE_SECONDS:
                self._save(algorithm)
                last_save = time.monotonic()
            self._place.advance(min(steps, target) - steps_before)

    def _learn(self, algorithm: Algorithm) -> dict[str, float]:
        """Makes one update, counts its decisions and its time, and returns its metrics."""
        progress = self._progress
        clock_before = time.perf_counter()
        cpu_before = time.process_time()
        decisions, metrics = algorithm.learn(remaining=1 - progress["steps"] / self._config.steps)
        if not all(weight.isfinite().all() for weight in algorithm.network.parameters()):
            raise self._divergence()  # now, or the next games would fail on its illegal moves
        progress["seconds"] += time.perf_counter() - clock_before
        progress["cpu_seconds"] += time.process_time() - cpu_before
        progress["steps"] += decisions
        progress["updates"] = algorithm.updates
        return metrics

    def _stage(self, steps: int) -> int:
        """Counts the evaluations that are due by this many steps."""
        return steps * self._flags.evaluations // self._config.steps

    def _last_stretch(self) -> dict[str, Any] | None:
        """New judges of the same weights play no games of training, so those of the last evaluation stand."""
        evaluations = self._progress["evaluations"]
        if not evaluations or evaluations[-1]["steps"] != self._progress["steps"]:
            return None
        in_training: dict[str, Any] | None = evaluations[-1].get("in_training")
        return in_training

    def _evaluate(self, algorithm: Algorithm, in_training: dict[str, Any] | None) -> dict[str, Any]:
        """Plays the policy file, as a user would, and adds the result to the curve."""
        latest = self._checkpoint_of(algorithm)
        checkpoint.save(self._folder / POLICY_FILE, latest.for_playing())
        is_last = self._progress["steps"] >= self._config.steps
        result = {"steps": self._progress["steps"], "cpu_seconds": self._progress["cpu_seconds"]}
        result |= evaluation.against_judges(self._config, Policy(**self._bot_arguments()), is_last)
        if in_training is not None:
            result["in_training"] = in_training
        if self._config.is_judged_by_itself:
            policy = Policy(**self._bot_arguments())
            result["self_play"] = evaluation.among_itself(self._config, policy, is_last)
        if self._flags.snapshots:
            result["snapshot"] = snapshots.save_snapshot(self._folder, latest)
        if is_last and self._config.hyperparameters.auxiliary:
            result["recall"] = evaluation.recall_of(self._config, algorithm.network)
        self._progress["evaluations"].append(result)
        self._save_curve()
        if is_last or time.monotonic() > self._last_drawing + SAVE_SECONDS:  # a drawing is slow
            self._draw_curve()
        return result

    def _save_curve(self) -> None:
        write_json(self._folder / "curve.json", {"format": "hatsim-curve/1", **self._progress})

    def _draw_curve(self) -> None:
        save_curve(self._folder / "curve.png", self._progress["evaluations"], self._setup)
        self._last_drawing = time.monotonic()

    def _save(self, algorithm: Algorithm) -> None:
        latest = self._checkpoint_of(algorithm)
        checkpoint.save(self._folder / CHECKPOINT_FILE, latest)
        checkpoint.save(self._folder / POLICY_FILE, latest.for_playing())

    def _checkpoint_of(self, algorithm: Algorithm) -> Checkpoint:
        arrays = algorithm.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise self._divergence()
        about = checkpoint.describe(self._setup, self._config.hyperparameters.network)
        about |= {"training": self._trained_with(), **self._provenance, "progress": self._progress}
        if self._before is not None:
            about["before"] = self._before
        return Checkpoint(about, arrays | self._probe(algorithm))

    def _divergence(self) -> HatsimError:
        return HatsimError(
            f"the training diverged, and {self._folder} keeps its last sound checkpoint. "
            "Give that as --start in another folder, with a lower learning_rate or reward_scale"
        )

    def _probe(self, algorithm: Algorithm) -> dict[str, Array]:
        if not self._config.user_code:
            return {}
        if "core" in self._config.user_code:
            return torch_core.make_core_probe(algorithm.network.core, algorithm.network.token_size)
        observations, masks = sample_decisions(self._flags.game, self._config.settings)
        return own_network.make_probe(algorithm.network, observations, masks)

    def _check_probe(self, algorithm: Algorithm, arrays: Mapping[str, Array]) -> None:
        core = self._config.hyperparameters.core
        if core is None:
            own_network.check_probe(algorithm.network, arrays)
        else:
            torch_core.check_core_probe(algorithm.network.core, core, arrays)

    def _trained_with(self) -> dict[str, Any]:
        flags = self._flags
        values = {"against": flags.against, "seed": flags.seed, **self._config.hyperparameters.model_dump()}
        memories = memory_labels(self._setup)
        if len(memories) > 1:
            values["seat_memories"] = memories
        if flags.partner:
            values["partner"] = flags.partner
        return values

    def _bot_arguments(self) -> dict[str, Any]:
        return {"path": str(self._folder), **self._config.user_code}

    def _steps_of_policy_file(self) -> int | None:
        """Gives None if the file is missing or damaged."""
        try:
            about = checkpoint.load(self._folder / POLICY_FILE).about
        except InputError:
            return None
        steps: int | None = about.get("progress", {}).get("steps")
        return steps


def _training_of(start: Checkpoint) -> dict[str, Any]:
    """Sums up all that a start has been through, so that the suite can count it."""
    before = training_before(start.about)
    steps = start.about.get("progress", {}).get("steps")
    return {
        "steps": before["steps"] + (steps or 0),
        "had_labels": before["had_labels"] or bool(start.about.get("training", {}).get("auxiliary")),
        "is_known": before["is_known"] and steps is not None,
    }
