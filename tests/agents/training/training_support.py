"""Checkpoints built by hand, and the scripts under experiments/."""

import importlib.util
import sys
from pathlib import Path

import numpy as np

from hatsim.sdk.agents import make_setup
from hatsim_agents.policies import checkpoint

EXPERIMENTS = Path(__file__).parents[3] / "experiments"
OWN = f"{EXPERIMENTS}/training/my_network.py:Recurrent"
MY_CORE = f"{EXPERIMENTS}/training/my_core.py:GRU"
SHORT_WORDS = {"vocabulary": 8, "words_per_player": 1, "turn_seconds": 8, "max_turns": 2}
WIDTH = 8


def script(name):
    spec = importlib.util.spec_from_file_location(Path(name).stem, EXPERIMENTS / f"{name}.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def random_policy(game="not_a_hat", recurrent=False, **settings):
    """A description and weights, with the names and shapes that docs/reference/training.md gives."""
    setup, rng = make_setup(game, settings), np.random.default_rng(0)
    inputs, actions = setup.layout.size, setup.env_action_count
    layers = {"actor.0.{}": (WIDTH, inputs), "actor.1.{}": (actions, WIDTH)}
    if recurrent:
        layers = {"encoder.{}": (WIDTH, inputs), "actor.0.{}": (actions, 2 * WIDTH)}
        layers |= dict.fromkeys(("core.{}_ih_l0", "core.{}_hh_l0"), (3 * WIDTH, WIDTH))
    arrays = {}
    for name, shape in layers.items():
        arrays[name.format("weight")] = rng.standard_normal(shape, np.float32) / 2
        arrays[name.format("bias")] = rng.standard_normal(shape[0], np.float32) / 2
    return checkpoint.Checkpoint(checkpoint.describe(setup, "gru" if recurrent else "mlp"), arrays)


def saved(folder, policy):
    """Writes policy.npz, and returns the bot's spec."""
    checkpoint.save(folder / "policy.npz", policy)
    return f'policy(path="{folder}")'


def any_legal(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def files_in(folder):
    """The contents of each file by its path, without the locks."""
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}
