"""`hatsim_agents.behaviour`: how a policy plays among copies of itself."""

import numpy as np
import pytest
from training_support import random_policy, saved

import hatsim
from hatsim.games.not_a_hat.state import REFUSE
from hatsim_agents import behaviour

MEMORY = "slots(capacity=3)"


def uniform_policy(**settings):
    policy = random_policy(**settings)
    for array in policy.arrays.values():
        array[:] = 0
    return policy


def covers(estimate, value):
    return estimate["low"] <= value <= estimate["high"]


def test_the_figures_agree_with_the_claims_of_a_tournament():
    figures = behaviour("trained", games=1000)["figures"]
    summary = hatsim.tournament("not_a_hat", bots=["trained"] * 4, games=1000).summary
    [played] = summary["bots"].values()
    values = {name: estimate["value"] for name, estimate in (figures | played).items() if estimate}
    assert values["false_claim_rate"] == pytest.approx(values["bluff_rate"], abs=0.015)
    refused_and_false = values["bluff_rate"] * values["call_recall"]
    assert values["refusal_rate"] == pytest.approx(refused_and_false / values["call_precision"], abs=0.015)
    assert values["mean_points"] == pytest.approx(-values["mean_penalties"], abs=0.06)
    # Of all claims, those about a forgotten card cannot be lies.
    assert values["bluff_rate_deliberate_lie"] < values["lie_rate"] < 2 * values["bluff_rate_deliberate_lie"]


def test_a_policy_that_tosses_coins_refuses_half_and_its_tone_tells_nothing(tmp_path):
    saved(tmp_path, uniform_policy(memory=MEMORY, actions="relative"))
    result = behaviour(tmp_path, games=500)
    figures = result["figures"]
    assert result["games"] == 500
    assert figures["refusal_rate"]["value"] == pytest.approx(0.5, abs=0.02)
    assert figures["unrecalled_refusal_rate"]["value"] == pytest.approx(0.5, abs=0.04)
    assert covers(figures["tone_recall_bits"], 0)
    assert result == behaviour(str(tmp_path / "policy.npz"), games=500)
    assert result != behaviour(tmp_path, games=500, seed=1)


def test_a_policy_that_never_refuses_has_every_game_capped(tmp_path):
    policy = uniform_policy(memory=MEMORY, actions="relative", max_passes=20)
    policy.arrays["actor.1.bias"][REFUSE] = -50
    figures = behaviour(saved(tmp_path, policy), games=30)["figures"]
    assert figures["refusal_rate"]["value"] == 0
    assert figures["capped"]["value"] == 1


def test_with_no_memory_model_nothing_is_said_of_recall(tmp_path):
    saved(tmp_path, random_policy(recurrent=True))
    figures = behaviour(tmp_path, games=20)["figures"]
    assert figures["lie_rate"] is None
    assert figures["tone_recall_bits"] is None
    assert 0 < figures["false_claim_rate"]["value"] <= 1


def test_seats_with_different_memories_are_told_apart(tmp_path):
    memories = ["slots(capacity=1)", "perfect", "perfect", "perfect"]
    policy = uniform_policy(memory=memories, actions="relative")
    policy.about["training"] = {"seat_memories": memories}
    saved(tmp_path, policy)
    seats = behaviour(tmp_path, games=100)["seats"]
    unrecalled = [seat["figures"]["unrecalled_rate"]["value"] for seat in seats]
    assert unrecalled[0] > 0.2
    assert unrecalled[1:] == [0, 0, 0]
    assert np.sum([seat["figures"]["mean_margin"]["value"] for seat in seats]) == pytest.approx(0)


@pytest.mark.slow
def test_a_game_that_declares_no_facts_has_the_common_figures():
    assert list(behaviour("trained", "hats", games=4)["figures"]) == ["capped", "mean_points", "game_length"]


@pytest.mark.parametrize(
    ("policy", "keywords", "message"),
    [
        ("bluffer", {}, "is no policy"),
        ("trained", {"games": 0}, "games"),
        ("trained", {"players": 3}, "does not fit"),
        ("trained", {"memory": "perfect"}, "brings its own memory"),
        ("runs/none", {}, "cannot read"),
    ],
)
def test_what_cannot_be_measured_is_refused(policy, keywords, message):
    with pytest.raises(hatsim.InputError, match=message):
        behaviour(policy, **keywords)
