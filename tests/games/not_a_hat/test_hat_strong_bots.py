"""careful, attentive and strategist, and telling lies from forgetting."""

import numpy as np
import pytest
from support import hat_game

import hatsim


def alone(bots, against, games=8000, **options):
    return hatsim.tournament("not_a_hat", bots, against=against, games=games, **options).summary["bots"]


def test_careful_and_attentive_beat_bluffers():
    least = {"careful": 0.53, "attentive(capacity=2)": 0.6, "attentive": 0.74}
    for label, own in alone(list(least), "bluffer", 20_000).items():
        assert own["win_rate"]["low"] > least[label]
        assert own["bluff_rate_deliberate_lie"]["value"] == 0


@pytest.mark.parametrize(
    ("opponent", "games"),
    [("careful", 4000), ("counter", 4000), pytest.param("trained", 8000, marks=pytest.mark.slow)],
)
def test_strategist_beats_others_with_the_same_memory(opponent, games):
    assert alone(["strategist"], opponent, games)["strategist"]["win_rate"]["low"] > 0.25


def test_with_stakes_lying_pays_against_the_forgetful_and_stops_against_the_unforgetting():
    bots = {"liar": "strategist(memory=perfect)", "honest": "strategist(memory=perfect, honest=true)"}
    liar, honest = alone(bots, "careful(capacity=2)", 2000, stakes=1).values()
    assert liar["win_rate"]["low"] - honest["win_rate"]["high"] > 0.15
    assert honest["bluff_rate"]["value"] == 0
    found_out = alone(bots, "perfect", 200, stakes=1, max_passes=100)["liar"]
    assert found_out["bluff_rate"]["value"] < liar["bluff_rate"]["value"] / 5


@pytest.mark.parametrize("bot", ["careful", "strategist"])
def test_a_bot_holds_no_name_that_its_memory_does_not(bot):
    own = alone([f"{bot}(capacity=0)"], "bluffer", 2000)[f"{bot}(capacity=0)"]
    assert own["bluff_rate"]["value"] > 0.98  # a guess among about 100 unseen objects


def test_a_guess_names_nothing_that_is_seen_or_recalled():
    # Of five objects, three lie face up and one is the shop's top card. Only the gift is left.
    draws = [f"{name}:L" for name in ("duck", "hourglass", "football", "clock", "hat")]
    game = hat_game(draws=draws, items=5, penalties=1)
    for seed in range(20):
        decision = hatsim.make_bot("not_a_hat", "careful(capacity=0)").act(
            game.view(), np.random.default_rng(seed)
        )
        assert (game.action_name(decision.move), decision.intent) == ("claim clock confident", "guess")


class Silent:
    """Declares nothing. It lies about every card that it saw and recalls, and tells what it heard."""

    def __init__(self, memory):
        self.view_memory = memory

    def act(self, view, rng):
        gift = view.gift
        if view.claim is not None:
            return "accept"
        if gift.recalled and gift.heard:
            return "point gift"
        return f"claim {view.shop_top}"


@pytest.mark.parametrize("sealed", ["false", "true"])
def test_intent_is_inferred_from_the_recall_that_the_game_holds(sealed):
    def rates(capacity):
        own = alone({"own": Silent(f"slots(capacity={capacity}, trust=0, sealed={sealed})")}, "careful", 40)[
            "own"
        ]
        return [
            own[f"bluff_rate_{cause}"]["value"]
            for cause in ("deliberate_lie", "forced_guess", "misremembered")
        ]

    assert rates(5) == [1, 0, 0]
    assert rates(0) == [0, 1, 0]


def test_an_unknown_rate_is_null():
    bots = alone(["random", "trained", "perfect"], "bluffer", 40)
    assert bots["random"]["bluff_rate_deliberate_lie"] is None
    assert bots["random"]["bluff_rate_undeclared"]["value"] > 0.9
    assert bots["perfect"]["bluff_rate_deliberate_lie"]["value"] == 0
    causes = ("deliberate_lie", "forced_guess", "misremembered")
    own = bots["trained"]
    assert sum(own[f"bluff_rate_{cause}"]["value"] for cause in causes) == pytest.approx(
        own["bluff_rate"]["value"]
    )
