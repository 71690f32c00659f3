"""A quick run of the simulation of populations whose equilibria are known."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from support import slow_but_the_first

SIMULATION = runpy.run_path(str(Path(__file__).parents[2] / "experiments/studies/population_coverage.py"))
CASES = SIMULATION["CASES"]


@pytest.mark.parametrize("name", CASES)
def test_the_cases_list_true_equilibria(name):
    truth, uncertain = SIMULATION["simulated"](CASES[name], 40, np.random.default_rng(0))
    for shares in CASES[name].equilibria:
        assert uncertain.game.gains(truth, np.array(shares)).max() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "runs"), slow_but_the_first([("close", 10), ("close, mixed", 20), ("ties", 10), ("several", 5)])
)
def test_shares_are_covered_and_luck_is_not_called_stable(name, runs):
    figures = SIMULATION["measure"](CASES[name], 200, runs, with_ranks=False)
    assert figures["shares"] >= 0.9
    assert figures["wrongly stable"] == 0


@pytest.mark.parametrize("name", ["mixed", "clear"])
def test_enough_games_give_narrow_intervals_and_a_verdict(name):
    figures = SIMULATION["measure"](CASES[name], 2000, 3, with_ranks=False)
    assert 0 < figures["width"] < 0.1
    assert figures["stable"] == 1


def test_a_cycle_of_duels_is_neutral():
    rng = np.random.default_rng(0)
    _, uncertain = SIMULATION["simulated"](CASES["cycle"], 2000, rng)
    assert uncertain.stability(uncertain.game.equilibrium(uncertain.payoffs), rng) == "neutral"


def test_the_search_finds_the_bounds_that_a_fine_grid_does():
    rng = np.random.default_rng(0)
    _, uncertain = SIMULATION["simulated"](CASES["cycle"], 200, rng)
    grid = np.array([(a, b, 60 - a - b) for a in range(61) for b in range(61 - a)]) / 60
    passed = np.array([shares for shares in grid if uncertain.slack(shares).min() >= 0])
    low, high = uncertain.share_bounds([uncertain.game.equilibrium(uncertain.payoffs)], rng)
    assert np.all(low <= passed.min(axis=0))
    assert np.all(high >= passed.max(axis=0))
    assert high - low == pytest.approx(np.ptp(passed, axis=0), abs=0.06)
