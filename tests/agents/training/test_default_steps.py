"""How long a run trains if it is not told."""

import pytest

from hatsim_agents.learner.config import new_config, resumed_config
from hatsim_agents.learner.flags import TrainFlags


def flags_of(**given):
    return TrainFlags.parse(given).for_cell({})


@pytest.mark.parametrize(
    ("given", "steps"),
    [
        ({}, 4_000_000),
        ({"steps": 5}, 5),
        ({"against": "bluffer"}, 1_000_000),
        ({"game": "hats"}, 1_000_000),
        ({"tune": {"magnet": 0}}, 1_000_000),
    ],
)
def test_self_play_with_a_magnet_trains_longer(given, steps):
    assert new_config(flags_of(**given), None).steps == steps


def test_a_run_that_began_without_a_magnet_keeps_its_million():
    stored = {
        "encoding": {},
        "options": {},
        "memory": ["slots(capacity=3)"],
        "seals_by_default": False,
        "hyperparameters": {"magnet": 0.0},
    }
    assert resumed_config(flags_of(), stored).steps == 1_000_000
