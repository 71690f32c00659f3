"""What several test files share."""

import math

import pytest

import hatsim
from hatsim.core.registry import game_names


def slow_but_the_first(cases):
    """Cases for `parametrize`, of which only the first is among the quick tests."""
    first, *others = cases
    others = [case if isinstance(case, tuple) else (case,) for case in others]
    return [first, *(pytest.param(*case, marks=pytest.mark.slow) for case in others)]


every_game = pytest.mark.parametrize("name", game_names())
every_game_one_quickly = pytest.mark.parametrize(
    "name", slow_but_the_first(sorted(game_names(), key=lambda name: name != "not_a_hat"))
)

# The example in the description of the record format. Seat 2 is dealt the hat, and the duck is the gift.
DRAWS = ["hourglass:L", "football:R", "hat:L", "duck:L", "clock:R", "acorn:L", "anchor:R", "apple:L"]


def hat_record(moves=(), draws=DRAWS, **options):
    return {
        "format": "hatsim-record/1",
        "game": "not_a_hat",
        "options": {"players": 3} | options,
        "draws": list(draws),
        "moves": list(moves),
    }


def hat_game(moves=(), draws=DRAWS, seed=0, memory="none", **options):
    """A three-player game of That's Not a Hat with known cards, after some moves."""
    return hatsim.Game.from_record(hat_record(moves, draws, **options), seed=seed, memory=memory)


def play_randomly(game, moves=math.inf):
    while moves > 0 and not game.is_over:
        game.play(game.sample_action())
        moves -= 1
    return game


def assert_frequency(hits, trials, chance):
    """Within four standard errors of a binomial's mean, and so exact for a chance of 0 or 1."""
    assert trials > 0
    assert abs(hits / trials - chance) <= 4 * math.sqrt(chance * (1 - chance) / trials) + 1e-12


def parts_of(env, observation):
    shapes = env.observation_shapes
    return {name: observation[part].reshape(shapes[name]) for name, part in env.observation_layout.items()}
