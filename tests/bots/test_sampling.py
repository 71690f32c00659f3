import numpy as np
import pytest
from scipy.special import softmax

from hatsim.bots.sampling import sample_legal


@pytest.mark.parametrize("temperature", [0.3, 1.0, 4.0])
def test_a_fraction_picks_the_action_at_that_point_of_the_legal_distribution(temperature):
    rng = np.random.default_rng(0)
    logits, masks, fractions = rng.normal(0, 3, (500, 9)), rng.random((500, 9)) < 0.4, rng.random(500)
    masks[:, 4] = True
    ends = softmax(np.where(masks, logits / temperature, -np.inf), axis=1).cumsum(axis=1)
    expected = [np.searchsorted(row, at, "right") for row, at in zip(ends, fractions, strict=True)]
    assert sample_legal(logits, masks, temperature, fractions).tolist() == expected


@pytest.mark.parametrize("temperature", [0, 1e-300])
def test_without_temperature_the_best_legal_action_is_taken(temperature):
    logits, masks = np.array([[0, 9, 1, 2]], np.float32), np.array([[0, 0, 1, 1]], np.int8)
    assert sample_legal(logits, masks, temperature, np.array([0.01])).tolist() == [3]


@pytest.mark.parametrize("broken", [np.nan, np.inf])
def test_a_logit_that_is_not_finite_gives_no_move_unless_it_is_masked(broken):
    logits, masks = np.array([[0, broken, 1]] * 2), np.array([[0, 1, 1], [0, 0, 1]], np.int8)
    assert sample_legal(logits, masks, 1.0, np.array([0.5, 0.5])).tolist() == [0, 2]
