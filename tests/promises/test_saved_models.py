"""Models saved with version 0.1.0, whose action spaces were pickled with their whole environment."""

import pickle
import zipfile
from pathlib import Path

import pytest
from gymnasium.spaces import Discrete

import hatsim

STORED = Path(__file__).with_name("stored")
SPACES = {path.name: path.read_bytes() for path in zipfile.Path(STORED / "action-spaces-1.zip").iterdir()}


@pytest.mark.parametrize("name", SPACES)
def test_a_stored_action_space(name):
    """Each is named by its environment, and last by the size that it had."""
    space = pickle.loads(SPACES[name])
    assert type(space) is Discrete
    assert space == Discrete(int(name.split()[-1]))
    assert b"hatsim" not in pickle.dumps(space)


@pytest.mark.slow
def test_a_stored_model_from_self_play():
    from sb3_contrib import MaskablePPO

    path = STORED / "maskable-ppo-1.zip"
    assert MaskablePPO.load(path, device="cpu").action_space == Discrete(383)
    bots = {"stored": f'maskable_ppo(path="{path}", history=0, temperature=0)', "random": "random"}
    moves = hatsim.tournament("hats", bots, games=2, players=2, seed=1).record(0)["moves"]
    assert moves == (STORED / "maskable-ppo-1.txt").read_text("utf-8").splitlines()
