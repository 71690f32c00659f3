"""A sealed memory renames the objects for each decision, so that notes are worthless."""

import functools
import itertools
import operator
from collections import Counter

import gymnasium
import numpy as np
import pytest
from note_takers import CodeBreaker, Doubter, Honest, NoteTaker
from scipy.stats import chisquare
from support import hat_game, play_randomly

import hatsim
from hatsim import Decision, Game, InputError, prose

SEALED = "slots(capacity=2)"
UNSEALED = "slots(capacity=2, sealed=false)"
OWN_MODEL = """
import hatsim

class LastSeen(hatsim.Memory):
    def __init__(self, unused=0):
        self.last = {}
    def reset(self, rng):
        self.last = {}
    def see(self, card, item):
        self.last = {card: item}
    def recall(self, card):
        return self.last.get(card)
"""


def true_names(game):
    """By the name in the giver's view, the object that claiming it names in the record."""
    names = {}
    for name in game.view().objects:
        twin = game.clone()
        twin.play(f"claim {name}")
        names[name] = twin.to_record()["moves"][-1].split()[1]
    return names


def shown_names(view):
    cards = [view.gift, *(card for column in view.columns for card in column)]
    return [
        view.shop_top,
        *functools.reduce(operator.iadd, view.penalty_cards, []),
        *(card.face or card.recalled for card in cards),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_view_is_the_plain_one_under_the_permutation_that_maps_its_claims_back(seed):
    game = Game(seed=seed, memory=SEALED)
    while not game.is_over:
        if game.view().claim is None:
            plain = Game.from_record(game.to_record(), seed=seed, memory=UNSEALED)
            names = true_names(game)
            assert sorted(names.values()) == sorted(names)
            assert [names.get(name) for name in shown_names(game.view())] == shown_names(plain.view())
            assert np.array_equal(game.observation(), plain.observation())  # relations name no object
        game.play(game.sample_action())


def test_every_permutation_is_as_likely_and_each_decision_has_a_fresh_one():
    counts, repeats = Counter(), 0
    for seed in range(1200):
        game = hat_game(
            draws=["duck:L", "hourglass:L", "football:L", "clock:L"],
            seed=seed,
            memory=SEALED,
            items=4,
            penalties=1,
        )
        first = tuple(true_names(game).values())
        play_randomly(game, 1).play("accept")
        counts[first] += 1
        repeats += first == tuple(true_names(game).values())
    # Only 8 of the 24 permutations of four objects are affine.
    orders = list(itertools.permutations(["duck", "hourglass", "football", "clock"]))
    assert chisquare([counts[order] for order in orders]).pvalue > 0.001
    assert abs(repeats - 50) < 4 * 50**0.5


def test_a_view_tells_nothing_of_the_true_names_not_even_in_its_raw_bytes():
    one, other = (
        hat_game([f"claim {gift}", "accept"], [f"{name}:L" for name in names], seed=3, memory=SEALED)
        for names in (["duck", "hat", "clock", "apple", "bell"], ["kite", "urn", "vase", "sock", "tent"])
        for gift in names[3:4]
    )
    for seat in range(3):
        assert one.view(seat).raw.records.tobytes() == other.view(seat).raw.records.tobytes()
        assert prose.prompt(one.view(seat)) == prose.prompt(other.view(seat))
    assert "Names are sealed" in prose.rules(one.view())
    assert "sealed" not in prose.rules(hat_game(memory=UNSEALED).view())


def test_records_and_the_view_from_above_hold_the_true_names():
    game = hat_game(memory=SEALED)
    alias = game.view().gift.recalled
    game.play(Decision(f"claim {alias}", believed=alias, intent="sincere"))
    game.play("refuse")
    record = game.to_record()
    assert record["moves"] == ["claim duck confident", "refuse"]
    assert record["annotations"][0] == {"believed": "duck", "intent": "sincere"}
    assert game.scores == Game.from_record(record, memory=SEALED).scores == [0, 1, 0]
    env = hatsim.env(players=3, memory=SEALED, render_mode="ansi", render_from="above")
    env.reset(options={"record": record})
    assert all(f"[{name}]" in env.render() for name in ("duck", "hourglass", "football", "hat"))
    assert env.game.view().penalty_cards[1] == [
        key for key, name in true_names(env.game).items() if name == "duck"
    ]


def test_honest_play_loses_nothing():
    def rows(memory):
        bot = type("Honest", (hatsim.make_bot("not_a_hat", "careful").__class__,), {"view_memory": memory})
        return hatsim.tournament("not_a_hat", [bot], against="bluffer", games=20_000).summary["bots"][
            "Honest"
        ]

    sealed, plain = rows(SEALED)["win_rate"], rows(UNSEALED)["win_rate"]
    assert plain["low"] < sealed["value"] < plain["high"]


@pytest.mark.slow
def test_notes_win_games_unless_the_memory_is_sealed():
    def gains(memory):
        bots = {kind.__name__: kind(memory) for kind in (NoteTaker, Doubter, CodeBreaker, Honest)}
        summary = hatsim.tournament("not_a_hat", bots, against="bluffer", games=400).summary
        pairs = {(pair["first"], pair["second"]): pair for pair in summary["differences"]["win_rate"]}
        flagged = {name for name in bots if any(f"of {name} depend" in line for line in summary["warnings"])}
        return [pairs["NoteTaker", "Doubter"], pairs["CodeBreaker", "Honest"]], flagged

    gained, flagged = gains("slots(capacity=1, sealed=false)")
    assert all(gain["low"] > 0.2 for gain in gained)
    assert flagged == {"NoteTaker", "CodeBreaker"}
    gained, flagged = gains("slots(capacity=1)")
    assert all(gain["value"] < 0.02 for gain in gained)
    assert not flagged


def test_check_bot_warns_of_notes_on_names_and_of_nothing_else():
    class CountsMoves(Honest):
        moves = 0

        def act(self, view, rng):
            self.moves += 1
            return "refuse" if view.claim and self.moves % 5 == 0 else super().act(view, rng)

    with pytest.warns(hatsim.HatsimWarning, match="depend on its own notes.*A sealed model would"):
        hatsim.check_bot("not_a_hat", NoteTaker("slots(capacity=1, sealed=false)"), games=1, max_passes=50)
    for bot in (NoteTaker(SEALED), CountsMoves("slots(capacity=1, sealed=false)")):
        hatsim.check_bot("not_a_hat", bot, games=1, max_passes=50)


def test_a_users_own_model_is_sealed_unless_its_spec_says_otherwise(tmp_path):
    (tmp_path / "own.py").write_text(OWN_MODEL)
    spec = f"{tmp_path / 'own.py'}:LastSeen(unused=1)"
    games = [hat_game(memory=spec, seed=seed) for seed in range(8)]
    assert len({game.view().gift.recalled for game in games}) > 4
    assert {true_names(game)[game.view().gift.recalled] for game in games} == {"duck"}
    unsealed = spec.replace("unused=1", "sealed=false")
    assert {hat_game(memory=unsealed, seed=seed).view().gift.recalled for seed in range(8)} == {"duck"}


@pytest.mark.parametrize("bot", ["careful", "bluffer", "strategist"])
def test_a_built_in_bot_with_a_sealed_memory_runs_compiled_and_alike_from_python(bot):
    spec = f"{bot}(memory=slots(capacity=2, sealed=true))"
    assert hatsim.tournament("not_a_hat", [spec, "random"], games=8).summary["compiled"]
    hatsim.check_bot("not_a_hat", spec, games=2)


@pytest.mark.filterwarnings("ignore:illegal action")
def test_vector_tables_with_sealed_opponents_equal_single_ones():
    settings = {"pool": ["careful(memory=slots(sealed=true))", "random"], "memory": "none", "encoding": "ids"}
    settings["on_illegal"] = "substitute"
    tables = gymnasium.make_vec("hatsim/NotAHat-v0", 3, **settings)
    singles = gymnasium.make_vec("hatsim/NotAHat-v0", 3, vectorization_mode="sync", **settings)
    assert not tables._tables.envs
    rng = np.random.default_rng(0)
    seen, other = tables.reset(seed=[5, 6, 7])[0], singles.reset(seed=5)[0]
    for _ in range(150):
        assert np.array_equal(seen["observation"], other["observation"])
        actions = rng.integers(5, size=3)  # some are illegal, and are substituted alike
        seen, other = tables.step(actions)[0], singles.step(actions)[0]


@pytest.mark.parametrize(
    ("game", "memory", "message"),
    [
        ("not_a_hat", "perfect(sealed=true)", "only a limited memory can be sealed"),
        ("not_a_hat", "none(sealed=true)", "unknown none parameter"),
        ("hats", "slots(sealed=true)", "sealed=true is not available in hats"),
        ("hat_game", "slots(evict=farthest)", "not available in hat_game"),
    ],
)
def test_what_cannot_be_sealed_is_refused(game, memory, message):
    with pytest.raises(InputError, match=message):
        Game(game, memory=memory)
    if game == "hats":
        with pytest.raises(InputError, match=message):
            hatsim.make_bot(game, f"bluffer(memory={memory})")
