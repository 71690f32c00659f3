"""Which cards a memory keeps, and a model for each seat."""

import functools
import operator

import gymnasium
import numpy as np
import pytest
from support import hat_game, parts_of

import hatsim
from hatsim import Game, HeldCard, InputError

# Four seats, and every card goes left. The duck is the first gift.
DRAWS = [f"{name}:L" for name in ("hourglass", "football", "hat", "acorn", "duck", "clock")]
TWO_PASSES = ["claim duck", "accept", "claim football", "accept"]


def recalled(game, seat):
    view = game.view(seat)
    return {
        card.recalled
        for card in (view.gift, *functools.reduce(operator.iadd, view.columns, []))
        if card.recalled
    }


def test_farthest_keeps_the_cards_that_reach_the_seat_soonest():
    # The duck lies at seat 1, the football at seat 2, and seat 2 is about to give the hat.
    game = hat_game(TWO_PASSES, DRAWS, players=4, memory="slots(capacity=2, evict=farthest, sealed=false)")
    assert recalled(game, 1) == {"duck", "hat"}  # its own card, and the newer of two that are three away
    assert recalled(game, 2) == recalled(game, 3) == {"football", "hat"}


def test_a_rule_sees_places_arrows_and_ages_but_no_name():
    calls = []

    def forget_the_new(cards, seat, players, rng):
        calls.append((cards, seat, players))
        return cards[-1]

    memory = hatsim.slots(capacity=1, evict=forget_the_new, sealed=False)
    game = hat_game(TWO_PASSES[:2], DRAWS, players=4, memory=memory)
    duck, football = HeldCard(4, 1, "left", 1, False), HeldCard(1, 1, "left", 0, False)
    assert calls == [([duck, football], seat, 4) for seat in range(4)]
    assert recalled(game, 3) == {"duck"}


@pytest.mark.slow
def test_a_rule_in_a_file_can_do_what_farthest_does(tmp_path):
    (tmp_path / "rules.py").write_text("""
def farthest(cards, seat, players, rng):
    def order(card):
        steps = (seat - card.place if card.arrow == "left" else card.place - seat) % players
        return steps, card.heard, -1 if card is cards[-1] else card.age
    return max([cards[-1], *cards[:-1]], key=order)
""")
    own, built_in = (
        hatsim.tournament(
            "not_a_hat", {"a": f"careful(memory=slots(capacity=2, evict={rule}))"}, games=20
        ).rows
        for rule in (f'"{tmp_path / "rules.py"}:farthest"', "farthest")
    )
    assert own.equals(built_in)


def test_a_rule_must_return_one_of_its_cards():
    with pytest.raises(hatsim.HatsimError, match="must return one of its cards"):
        hat_game(TWO_PASSES, DRAWS, players=4, memory=hatsim.slots(capacity=1, evict=lambda *_: 0))


class EvenSeatsOnly(hatsim.Memory):
    sealed = False

    def reset(self, rng):
        self.items = {} if self.seat % 2 == 0 and self.players == 4 else None

    def see(self, card, item):
        if self.items is not None:
            self.items[card] = item

    def recall(self, card):
        return (self.items or {}).get(card)


def test_a_memory_knows_its_seat_and_keeps_attributes_of_its_own():
    class Own(EvenSeatsOnly):
        seat = 0

    game = hat_game([], DRAWS, players=4, memory=EvenSeatsOnly)
    assert [recalled(game, seat) for seat in range(4)] == [{"duck"}, set(), {"duck"}, set()]
    assert recalled(hat_game([], DRAWS, players=4, memory=Own), 1) == {"duck"}


MIXED = ["slots(capacity=0)", "perfect", "none", "slots(capacity=1, evict=oldest, sealed=false)"]


def test_a_list_gives_each_seat_its_own_model():
    game = hat_game(TWO_PASSES, DRAWS, players=4, memory=MIXED)
    assert [recalled(game, seat) for seat in range(4)] == [set(), {"duck", "football", "hat"}, set(), {"hat"}]
    assert [any(event.shown for event in game.view(seat).events) for seat in range(4)] == [
        False,
        True,
        True,
        False,
    ]


def test_one_layout_serves_all_and_shows_no_seat_more_than_its_model():
    env = hatsim.env(memory=MIXED)
    env.reset(seed=0)
    parts = [parts_of(env, env.observe(agent)["observation"]) for agent in env.agents]
    assert [part["event_objects"].any() for part in parts] == [False, True, True, False]
    assert [part["recalled"].any() for part in parts] == [False, True, False, True]


@pytest.mark.slow
def test_a_list_holds_in_single_seat_environments():
    settings = {"opponents": "careful", "memory": ["slots(capacity=0)", *["perfect"] * 3], "encoding": "ids"}
    tables = gymnasium.make_vec("hatsim/NotAHat-v0", 32, **settings)
    seen, info = tables.reset(seed=0)
    recalls = seen["observation"][:, tables.observation_layout["recalled"]].any(axis=1)
    is_playing = seen["action_mask"][:, 0] == 0  # some games end before the learner's turn
    assert np.array_equal(recalls, is_playing & (info["seat"] != 0))
    assert recalls.any()
    single = gymnasium.make("hatsim/NotAHat-v0", **settings)
    assert np.array_equal(single.reset(seed=tables.seeds[3])[0]["observation"], seen["observation"][3])
    with pytest.raises(InputError, match="needs the memory slots"):
        gymnasium.make("hatsim/NotAHat-v0", **settings | {"opponents": "trained"})


def test_a_list_must_fit_the_table():
    with pytest.raises(InputError, match="one for each of the 4 seats, not 2"):
        Game(memory=["slots", "perfect"])
