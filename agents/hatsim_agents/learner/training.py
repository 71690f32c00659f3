"""One training run as a kind of run: what identifies it, and what may change when it is resumed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from hatsim import InputError, make_bot
from hatsim.sdk import quoted
from hatsim.sdk.agents import needs
from hatsim.sdk.sweeps import (
    Finished,
    Job,
    Need,
    SeededRun,
    TrainResults,
    Work,
    Workplace,
    needs_in_training,
    single_run_summary,
)
from hatsim_agents.learner.config import TrainConfig, memory_labels, network_code, new_config, resumed_config
from hatsim_agents.learner.flags import TrainFlags
from hatsim_agents.policies import checkpoint
from hatsim_agents.policies.checkpoint import CHECKPOINT_FILE, Checkpoint

with needs("train"):
    import torch

    from hatsim_agents.learner import checks
    from hatsim_agents.learner.learner import Learner, usable_device
    from hatsim_agents.learner.loop import MakeAlgorithm, TrainingLoop
    from hatsim_agents.learner.sizes import check_sizes

KIND = "single run"


@dataclass(frozen=True)
class Training(SeededRun):
    """`Training.checked` makes one. It can be run by itself, or as a part of a larger run."""

    config: TrainConfig
    start: Checkpoint | None
    """The weights of `--start`. They travel with the run, so a worker need not have their file."""
    origin: dict[str, Any] | None
    """The path of `--start` and a hash of a user's network, or None for a run that recorded neither."""
    command: str
    make_algorithm: MakeAlgorithm

    incidental = ("title", "config", "command")
    growing = ("steps",)

    @classmethod
    def checked(
        cls,
        flags: TrainFlags,
        command: str = "",
        make_algorithm: MakeAlgorithm = Learner,
        trains_here: bool = True,
    ) -> Self:
        """Checks all that can be checked before anything is written. `flags` come from `for_cell`.

        Unless it `trains_here`, the device and the machine's memory are left for the worker to check.
        """
        device = usable_device(flags.device) if trains_here else None
        start = _load_start(flags.start)
        config = new_config(flags, start)
        if device is not None:
            _check_machine(config, device)
        checks.check_memory(config)
        checks.warn_if_the_limit_does_not_bind(config)
        checks.warn_if_hidden_is_ignored(config)
        checks.check_bots(config)
        if start is not None:
            checks.check_start(config, start)
        start_path = None if flags.start is None else Path(flags.start).as_posix()
        origin = {"start": start_path, "network_code": network_code(config)}
        return cls(config, start, origin, command, make_algorithm)

    def with_seed(self, seed: int) -> Self:
        flags = self.config.flags.changed({"seed": seed})
        return replace(self, config=replace(self.config, flags=flags))

    def steps_in(self, folder: Path) -> int:
        if not (folder / CHECKPOINT_FILE).exists():
            return 0
        return int(checkpoint.load(folder / CHECKPOINT_FILE).about.get("progress", {}).get("steps", 0))

    @property
    def folder_name(self) -> str:
        return f"train-{self.config.flags.game}"

    @property
    def size(self) -> int:
        return self.config.steps

    def description(self) -> dict[str, Any]:
        """Leaves out the judges, the evaluations and the device, which do not decide what is learned."""
        flags = self.config.flags
        setup = self.config.setup
        return {
            "format": TrainResults.FORMAT,
            "kind": KIND,
            "title": flags.title,
            "config": flags.text,
            "command": self.command,
            "game": flags.game,
            "game_version": setup.definition.version,
            "options": setup.options.model_dump(),
            "memory": memory_labels(setup),
            "seals_by_default": setup.seat_memories[0].seals_by_default,
            "encoding": setup.encoding.model_dump(),
            "against": flags.against,
            "partner": flags.partner,
            "seed": flags.seed,
            "hyperparameters": self.config.hyperparameters.model_dump(),
            "origin": self.origin,
            "steps": self.config.steps,
        }

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        flags = self.config.flags
        is_whole = stored.keys() >= self.description().keys() - {"seed", *self.incidental}
        if not is_whole or stored["kind"] != KIND or stored["game"] != flags.game:
            return self
        config = resumed_config(flags, stored)
        if not stored["seals_by_default"]:
            checks.warn_if_the_limit_does_not_bind(config)
        if stored["origin"] is None or self.origin is None:
            return replace(self, config=config, origin=None)
        is_edited = stored["origin"].get("network_code") != self.origin["network_code"]
        for role, name in config.user_code.items():
            if is_edited and stored["hyperparameters"].get(role) == name:
                raise InputError(
                    f"the file of the {role} {quoted(name, 200)} has been edited since the run in this "
                    "folder began. Undo the edit, or give the run as --start and choose another folder"
                )
        return replace(self, config=config)

    @property
    def asks_a_model(self) -> bool:
        return any(hasattr(make_bot(self.config.flags.game, spec), "account") for spec in self._others())

    def needs(self, folder: Path | None) -> Iterable[Need]:
        steps_left = self.size - (self.steps_in(folder) if folder else 0)
        return needs_in_training(self.config.setup, self._others(), max(0, steps_left))

    def _others(self) -> list[str]:
        """Returns the specs of the bots that sit with the learner."""
        flags = self.config.flags
        return [*flags.against, flags.partner] if flags.partner else list(flags.against)

    def jobs(self, finished: Finished) -> Iterable[Job]:
        return [Work("training", self._train)]

    def summary(self, finished: Finished) -> dict[str, Any]:
        return single_run_summary(self.description(), finished["training"])

    def _train(self, place: Workplace) -> dict[str, Any]:
        """Trains for as long as is needed, and returns the run's entry for a summary."""
        provenance = {"command": self.command, **(self.origin or {})}
        loop = TrainingLoop(self.config, place, provenance)
        if loop.is_finished:
            loop.restore_files()
        else:
            device = usable_device(self.config.flags.device)
            _check_machine(self.config, device)
            loop.run(self.make_algorithm, device, self.start)
        return loop.entry()


def _check_machine(config: TrainConfig, device: torch.device) -> None:
    check_sizes(config.setup, config.hyperparameters, device)


def _load_start(name: str | None) -> Checkpoint | None:
    """A start that is gone gives None, since a run that has begun no longer needs it."""
    if name is None or not Path(name).exists():
        return None
    path = Path(name)
    start = checkpoint.load(path / CHECKPOINT_FILE if path.is_dir() else path)
    return Checkpoint(start.about, start.weights)
