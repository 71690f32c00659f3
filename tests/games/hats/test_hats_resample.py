from collections import Counter

import pytest
from hats_histories import arrangement_of, chances, play_plan
from hats_support import HANDS, deck, hats_game
from scipy.stats import chisquare
from support import assert_frequency

from hatsim import Game

SAMPLES = 3000

# Plan, players and viewer.
POSITIONS = {
    "no reshuffle": ("x x " * 6 + "rx xr", 2, 0),
    "after a reshuffle": ("rx rx  rx rx  rx x  rx x  rx x  x rx  x rb", 2, 0),
    "a discard seen again": ("rx rx  rx rx  rx x  rx x  rx x  rx rx  x rX", 2, 0),
    "two reshuffles": ("rx rx " * 7, 2, 0),
    "three players": ("rx rx rx  rx x rx " + "x x rx " * 4 + "rx x x  x x", 3, 2),
    "gifts": ("x x x x " * 4 + "sx x b x  x x xs x  x sx b x", 4, 0),
    "a gift seen again": ("x x x x " * 4 + "sx x x x  sx x b x  xs x X x", 4, 0),
}


def assert_distribution(counts, expected):
    """Chi-square, with the rare outcomes pooled."""
    assert set(counts) <= set(expected)
    total = counts.total()
    common = [key for key in expected if expected[key] * total >= 10]
    cells = [[key] for key in common] + [[key for key in expected if key not in common]]
    cells = [cell for cell in cells if cell]
    if len(cells) > 1:
        observed = [sum(counts[key] for key in cell) for cell in cells]
        wanted = [total * sum(expected[key] for key in cell) for cell in cells]
        assert chisquare(observed, wanted).pvalue > 1e-4  # about 30 such tests are made


@pytest.mark.parametrize("name", POSITIONS)
@pytest.mark.slow
def test_samples_follow_the_enumeration_of_all_histories(name):
    plan, players, viewer = POSITIONS[name]
    game, steps = play_plan(plan, players, viewer, seed=0)
    view = game.view(viewer)
    exact = chances(view, steps)
    assert arrangement_of(game) in exact
    samples = [arrangement_of(Game.resample(view, seed)) for seed in range(SAMPLES)]
    assert set(samples) <= set(exact)
    aspects = [
        *(lambda now, seat=seat: now.hands[seat] for seat in range(players) if seat != viewer),
        lambda now: now.black_hats,
        lambda now: now.discards,
        lambda now: now.pile,
    ]
    for aspect in aspects:
        expected = Counter()
        for now, chance in exact.items():
            expected[aspect(now)] += chance
        assert_distribution(Counter(map(aspect, samples)), expected)


def test_the_askers_pick_is_any_card_that_the_partner_cannot_see():
    view = hats_game("swap 1, give A1", players=4).view()
    received = Counter()
    for seed in range(1000):
        game = Game.resample(view, seed)
        game.play("give G1")
        received.update(set(game.view(2).hand) - set(view.hand))
    unseen = set(deck(4)) - {*view.spaces, *HANDS[2].split()}
    assert_distribution(received, dict.fromkeys(unseen, 1 / 27))


def test_ones_own_pick_is_kept():
    view = hats_game("swap 1, give A1", players=4).view(0)
    for seed in range(20):
        game = Game.resample(view, seed)
        game.play(game.sample_action())
        assert "A1" in game.view(2).hand


@pytest.mark.parametrize(("memory", "chance"), [("perfect", 0), ("slots(capacity=0)", 8 / 17)])
def test_a_forgotten_black_hat_may_be_anywhere(memory, chance):
    # Seat 0 cannot see 17 cards: eight in the other hand, seven in the pile and two black hats.
    view = hats_game("black A1, end, black A4, end", memory=memory).view()
    hits = sum("A1" in Game.resample(view, seed).view(1).hand for seed in range(1000))
    assert_frequency(hits, 1000, chance)
