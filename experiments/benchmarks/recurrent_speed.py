"""Measures the recurrent learners on `recall-medium`, with the auxiliary loss.

    pip install ".[train,sb3]"
    python experiments/benchmarks/recurrent_speed.py [score] [peer] [cores] [--commit COMMIT]

score   The CPU seconds in which `gru` first scores 0.7, here with small updates and in another commit.
peer    The frames per CPU second of `lstm` and of sb3-contrib's RecurrentPPO, with one epoch each.
cores   The frames a second of `gru` on two threads and on one, by the clock. It needs two idle cores.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from learners import TASK, learner_for
from speed import SINGLE_THREADED, install

import hatsim

SCORE = 0.7
WIN_RATE = 0.008 + SCORE * (0.731 - 0.008)
"""docs/reference/suite.md gives the win rates that score 0 and 1."""
TABLE: dict[str, Any] = {"players": 4, "memory": "none", "opponents": "careful(capacity=4)"}
TRAINING = [f"--task={TASK}", "--network=gru", "--tune=auxiliary=1"]
SMALL_UPDATES = {"tables": 64, "batch": 256, "entropy": 0.02}
STEPS = 300_000
EVALUATIONS = ["--evaluations=20", "--evaluation-games=500"]
TURNS = 3


def first_crossing(folder: Path) -> tuple[float, float]:
    """The CPU seconds and decisions of training at `WIN_RATE`, interpolated between two evaluations."""
    before = (0.0, 0.0, 0.0)
    for evaluation in json.loads((folder / "curve.json").read_text())["evaluations"]:
        rate = evaluation["against"][TABLE["opponents"]]["win_rate"]["value"]
        if rate >= WIN_RATE:
            rate_before, seconds, steps = before
            share = (WIN_RATE - rate_before) / (rate - rate_before)
            seconds += share * (evaluation["cpu_seconds"] - seconds)
            steps += share * (evaluation["steps"] - steps)
            return seconds, steps
        before = (rate, evaluation["cpu_seconds"], evaluation["steps"])
    return float("inf"), float("inf")


def time_to_score(seed: int, variables: dict[str, str], steps: int = STEPS) -> tuple[float, float]:
    """Runs `hatsim train`, and stops it as soon as its curve has reached the score."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "run"
        command = [sys.executable, "-m", "hatsim", "train", *TRAINING, *EVALUATIONS]
        command += [f"--steps={steps}", f"--seed={seed}", f"--out={folder}"]
        is_this_checkout = not variables
        if is_this_checkout:
            command += [f"--tune={name}={value}" for name, value in SMALL_UPDATES.items()]
        environment = os.environ | SINGLE_THREADED | variables
        log = Path(name) / "log"
        with log.open("w") as output:
            training = subprocess.Popen(command, cwd=name, env=environment, stdout=output, stderr=output)
        while training.poll() is None:
            time.sleep(0.5)
            if (folder / "curve.json").exists() and first_crossing(folder)[0] < float("inf"):
                training.kill()
                training.wait()
                return first_crossing(folder)
        if training.returncode:
            sys.exit(log.read_text())
        return first_crossing(folder)


def compare_with_commit(commit: str, seeds: int) -> None:
    print(f"| Seed | CPU time, decisions | {commit} | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        install(commit, folder)
        versions = [{}, {"PYTHONPATH": folder}]
        for variables in versions:
            time_to_score(0, variables, steps=1)  # so that compiling is not timed
        for seed in range(seeds):
            ours, theirs = (time_to_score(seed, variables) for variables in versions)
            cells = " | ".join(
                f"{seconds:.1f} s, {round(steps, -3):,.0f}" for seconds, steps in (ours, theirs)
            )
            print(f"| {seed} | {cells} | {ours[0] / theirs[0]:.2f} |", flush=True)


def rate_of(learn: Callable[[], int], clock: Callable[[], float], seconds: float = 1.0) -> float:
    frames = 0
    start = clock()
    while clock() < start + seconds:
        frames += learn()
    return frames / (clock() - start)


def print_medians(title: str, turns: list[tuple[float, float]]) -> None:
    first, second = (round(statistics.median(side), -1) for side in zip(*turns, strict=True))
    ratio = statistics.median(one / other for one, other in turns)
    print(f"| {title} | {first:,.0f} | {second:,.0f} | {ratio:.2f} |", flush=True)


def compare_with_peer(encoding: str, is_shared: bool) -> None:
    """RecurrentPPO gets our widths, tables, horizon and batch. By default it has two LSTMs.

    It takes no masks, so a random move stands in for an illegal one. Forfeits would leave it no sequences.
    """
    from sb3_contrib import RecurrentPPO

    warnings.filterwarnings("ignore", "illegal action")
    config = learner_for("lstm", {"auxiliary": 1, **SMALL_UPDATES}).config
    tune = config.model_dump(include={"hidden", "tables", "horizon", "batch", "epochs"})
    ours = learner_for("lstm", tune | {"auxiliary": int(encoding == "ids")}, encoding=encoding)
    width, *later_widths = config.hidden
    shared = {"shared_lstm": is_shared, "enable_critic_lstm": not is_shared}
    theirs = RecurrentPPO(
        "MlpLstmPolicy",
        hatsim.sb3_env("not_a_hat", config.tables, on_illegal="substitute", **TABLE),
        n_steps=config.horizon,
        batch_size=config.batch,
        n_epochs=config.epochs,
        policy_kwargs={"lstm_hidden_size": width, "net_arch": later_widths, **shared},
        seed=0,
        device="cpu",
    )
    frames = config.tables * config.horizon

    def our_update() -> int:
        return ours.learn(1.0)[0]

    def their_update() -> int:
        theirs.learn(frames, reset_num_timesteps=False)
        return frames

    turns = [
        (rate_of(our_update, time.process_time), rate_of(their_update, time.process_time))
        for _ in range(1 + TURNS)
    ]
    print_medians(f"`{encoding}` | {'One, shared' if is_shared else 'Two'}", turns[1:])  # the first warms up


def compare_cores(tune: dict[str, object]) -> None:
    learner = learner_for("gru", {"auxiliary": 1, **SMALL_UPDATES, **tune})

    def rate_on(threads: int) -> float:
        torch.set_num_threads(threads)
        return rate_of(lambda: learner.learn(1.0)[0], time.perf_counter)

    turns = [(rate_on(2), rate_on(1)) for _ in range(1 + TURNS)]
    print_medians(", ".join(f"{name}={value}" for name, value in tune.items()) or "Nothing more", turns[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["score", "peer", "cores"])
    parser.add_argument("--commit", default="f9ba066")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if not {"score", "peer", "cores"}.issuperset(arguments.parts):
        parser.error("the parts are score, peer and cores")
    torch.set_num_threads(1)
    if "score" in arguments.parts:
        compare_with_commit(arguments.commit, arguments.seeds)
    if "peer" in arguments.parts:
        print("\n| Our encoding | Its LSTMs | `lstm`, frames/s | RecurrentPPO on `features` | Ratio |")
        print("|---|---|--:|--:|--:|")
        compare_with_peer("features", is_shared=False)
        compare_with_peer("ids", is_shared=False)
        compare_with_peer("ids", is_shared=True)
    if "cores" in arguments.parts:
        print("\n| `--tune` | Two threads, frames/s | One | Ratio |\n|---|--:|--:|--:|")
        compare_cores({})
        compare_cores({"hidden": [512, 64]})


if __name__ == "__main__":
    main()
