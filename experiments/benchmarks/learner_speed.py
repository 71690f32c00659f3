"""Measures hatsim's learner and MaskablePPO in one run, on one thread.

    pip install ".[train,sb3]"
    python experiments/benchmarks/learner_speed.py [--updates N] [--repeats N]

Both train separate 64x64 ReLU actor and critic networks against the same bots, with the same tables,
horizon, batch and epochs. A frame is one decision of the learner, played and learned from. A rate is the
median per CPU second of the repeats, which alternate. The last column is the share of our learner's time
that its tables take, opponents included.
"""

import argparse
import statistics
import time
from typing import Any

import torch
from sb3_contrib import MaskablePPO

import hatsim
from hatsim_agents.learner.learner import Learner
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import make_tables

CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("not_a_hat", "bluffer", {"players": 4, "memory": "slots(capacity=3)"}),
    ("hats", "greedy", {"players": 2, "history": 0}),
]
CONFIG: dict[str, Any] = {"hidden": [64, 64], "tables": 64, "horizon": 128, "batch": 512, "epochs": 4}


def compare(game: str, opponent: str, settings: dict[str, Any], updates: int, repeats: int) -> list[float]:
    """Our frames a second, MaskablePPO's, and the tables' share of our time."""
    config = PPOConfig.checked(CONFIG | {"reward": "win"}, "training setting")
    ours = Learner(make_tables(game, [opponent], settings, config), config, 0, torch.device("cpu"))
    theirs = MaskablePPO(
        "MlpPolicy",
        hatsim.sb3_env(game, config.tables, opponents=opponent, reward="win", **settings),
        n_steps=config.horizon,
        batch_size=config.batch,
        n_epochs=config.epochs,
        learning_rate=config.learning_rate,
        policy_kwargs={"net_arch": config.hidden, "activation_fn": torch.nn.ReLU},
        seed=0,
        device="cpu",
    )
    frames = config.tables * config.horizon
    ours.learn(1.0)
    theirs.learn(frames)
    samples = []
    for _ in range(repeats):
        ours.rollouts.table_seconds, wall, start = 0.0, time.perf_counter(), time.process_time()
        decisions = sum(ours.learn(1.0)[0] for _ in range(updates))
        share, middle = ours.rollouts.table_seconds / (time.perf_counter() - wall), time.process_time()
        theirs.learn(updates * frames, reset_num_timesteps=False)
        samples.append(
            (decisions / (middle - start), updates * frames / (time.process_time() - middle), share)
        )
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--updates", type=int, default=2, help="updates per repeat")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    if min(arguments.updates, arguments.repeats) < 1:
        parser.error("--updates and --repeats must be at least 1")
    torch.set_num_threads(1)
    print("| Game | Against | hatsim, frames/s | MaskablePPO, frames/s | Ratio | Time in the tables |")
    print("|---|---|--:|--:|--:|--:|")
    for game, opponent, settings in CASES:
        ours, theirs, share = compare(game, opponent, settings, arguments.updates, arguments.repeats)
        rates = f"{round(ours, -2):,.0f} | {round(theirs, -2):,.0f} | {ours / theirs:.1f}"
        print(f"| `{game}` | `{opponent}` | {rates} | {share:.0%} |", flush=True)


if __name__ == "__main__":
    main()
