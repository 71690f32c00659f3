"""`hatsim_agents.train`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from hatsim.sdk.sweeps import TrainResults, run_sweep


def train(
    game: str | None = None,
    *,
    config: str | PathLike[str] | None = None,
    task: str | None = None,
    memory: str | Sequence[str] | None = None,
    against: str | Sequence[str] | None = None,
    partner: str | None = None,
    network: str | None = None,
    recurrent: bool = False,
    steps: int | None = None,
    tune: Mapping[str, Any] | None = None,
    judge: str | Sequence[str] | None = None,
    evaluations: int | None = None,
    evaluation_games: int | None = None,
    final_games: int | None = None,
    start: str | PathLike[str] | None = None,
    seed: int | None = None,
    seeds: int | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    workers: int | None = None,
    executor: Any = None,
    device: str | None = None,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> TrainResults:
    """Does what `hatsim train` does, with its flags as keywords, and returns the policies and their figures.

    `config` is a sweep file, which the keywords override. `options` are those of `--set`.
    """
    flags = {
        "task": task,
        "game": game,
        "memory": memory,
        "against": against,
        "partner": partner,
        "network": network,
        "steps": steps,
    }
    given: dict[str, Any] = {
        **flags,
        **{"judge": judge, "evaluations": evaluations, "evaluation_games": evaluation_games},
        **{"final_games": final_games, "start": start, "seed": seed, "seeds": seeds, "grid": grid},
        **{"workers": workers, "device": device, "options": options},
        "tune": {**(tune or {}), **({"recurrent": True} if recurrent else {})},
    }
    given = {name: value for name, value in given.items() if value is not None}
    call = ", ".join(f"{name}={value!r}" for name, value in given.items() if value != {})
    return train_with(given | {"command": f"hatsim_agents.train({call})"}, config, out, executor, progress)


def train_with(
    flags: Mapping[str, Any],
    config: str | PathLike[str] | None,
    out: str | PathLike[str] | None,
    executor: Any,
    progress: bool,
) -> TrainResults:
    from hatsim_agents.learner.training import Training

    return run_sweep(Training, config, flags, out, executor, progress)
