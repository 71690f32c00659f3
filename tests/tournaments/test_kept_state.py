"""A bot whose moves depend on earlier games stops the run, and one that only caches or counts does not."""

import functools
import random
from collections import Counter

import numpy as np
import pytest

import hatsim
from hatsim.sdk.agents import TensorBot

STOPPED = "keeps state across games"


def pick(view, number):
    return view.legal_actions[number % len(view.legal_actions)]


def in_a_class():
    class Keeper:
        moves = 0

        def act(self, view, rng):
            type(self).moves += 1
            return pick(view, hash((self.moves,)) >> 8)

    return Keeper


def left_by_reset():
    class Keeper:
        def __init__(self):
            self.games = 0

        def reset(self):
            self.games += 1

        def act(self, view, rng):
            return pick(view, self.games)

    return Keeper


def in_a_shared_object():
    class Keeper:
        def __init__(self):
            self.seen = Counter()

        def __deepcopy__(self, memo):
            return self

        def act(self, view, rng):
            self.seen[str(view)] += 1
            return pick(view, self.seen[str(view)])

    return Keeper


def beside_global_random_numbers():
    seen = Counter()

    class Keeper:
        def act(self, view, rng):
            seen[str(view)] += 1
            return pick(view, seen[str(view)] + random.randrange(100))

    return Keeper


def in_bulk():
    class Keeper(in_a_shared_object()):
        tables = 8

        def act_together(self, questions):
            return [bot.act(view, rng) for bot, view, rng in questions]

    return Keeper


def in_a_network():
    class Keeper(TensorBot):
        name = "keeper"
        encoding = {}  # noqa: RUF012
        noise = np.random.default_rng(0)

        def prepare(self, view):
            pass

        def logits(self, observations, masks, hidden_states):
            return 100 * self.noise.random(masks.shape, np.float32), hidden_states

    return Keeper


KEEPERS = [in_a_class, left_by_reset, in_a_shared_object, beside_global_random_numbers, in_bulk, in_a_network]


@pytest.mark.parametrize("games", [1, 200])
@pytest.mark.parametrize("keeper", KEEPERS)
def test_the_run_stops_and_keeps_none_of_the_games(tmp_path, keeper, games):
    with pytest.raises(hatsim.BotError, match=f"the bot 'Keeper' {STOPPED}(?s:.*)reset") as failure:
        hatsim.tournament(bots=[keeper(), "bluffer"], games=games, out=tmp_path)
    record = failure.value.record
    assert record["players"][hatsim.Game.from_record(record).to_move] == "Keeper"
    assert not list(tmp_path.glob("rows/*"))
    assert not (tmp_path / "summary.json").exists()


def test_a_bot_that_uses_the_hands_of_earlier_rotations_is_caught():
    class Spy:
        hands = set()  # noqa: RUF012
        is_seated = False

        def act(self, view, rng):
            if not self.is_seated:
                self.is_seated = True
                hand = tuple(view.hand)
                self.has_seen_it = hand in Spy.hands
                Spy.hands.add(hand)
            return view.legal_actions[-1 if self.has_seen_it else 0]

    with pytest.raises(hatsim.BotError, match=f"'Spy' {STOPPED}"):
        hatsim.tournament("hats", [Spy], against="random", games=4)


def test_state_that_shows_only_late_is_caught(tmp_path):
    class Learner:
        games = 0
        is_seated = False

        def act(self, view, rng):
            Learner.games += not self.is_seated
            self.is_seated = True
            return pick(view, Learner.games > 100)

    with pytest.raises(hatsim.BotError, match=f"'Learner' {STOPPED}"):
        hatsim.tournament(bots=[Learner], against="bluffer", games=200, out=tmp_path)
    assert not list(tmp_path.glob("rows/*"))


def test_the_guilty_bot_is_named_though_it_sits_out_the_first_deals():
    bots = {f"plain {number}": Plain() for number in range(11)} | {"last": in_a_shared_object()}
    with pytest.raises(hatsim.BotError, match=rf"the bot 'last' \(.*Keeper'\) {STOPPED}"):
        hatsim.tournament(bots=bots, games=48)


@pytest.mark.slow
def test_workers_check_too():
    with pytest.raises(hatsim.BotError, match=f"'Keeper' {STOPPED}"):
        hatsim.tournament(bots=[in_a_class(), "bluffer"], games=40, workers=2)


@pytest.mark.slow
def test_every_kind_of_run_stops(run, tmp_path):
    (tmp_path / "keeper.py").write_text(
        "SEEN = {}\n"
        "class Keeper:\n"
        "    def act(self, view, rng):\n"
        "        SEEN[str(view)] = SEEN.get(str(view), 0) + 1\n"
        "        return view.legal_actions[SEEN[str(view)] % len(view.legal_actions)]\n"
    )
    (tmp_path / "grid.toml").write_text("[grid]\nplayers = [3, 4]\n")
    for command in (
        "tournament grid.toml --bot bluffer",
        "population --bot bluffer",
        "evaluate",
    ):
        status, _, errors = run(*command.split(), "--bot", "keeper.py:Keeper", "--games", "8")
        assert status == 1
        assert STOPPED in errors
        assert "keeper.py:Keeper" in errors


class Plain:
    def act(self, view, rng):
        return pick(view, int(rng.integers(1000)))


class Thrifty:
    """Plays as `Plain` does, with a cache and a counter."""

    calls = 0

    @staticmethod
    @functools.cache
    def choice(actions, number):
        return actions[number % len(actions)]

    def act(self, view, rng):
        Thrifty.calls += 1
        move = self.choice(tuple(view.legal_actions), int(rng.integers(1000)))
        return hatsim.Decision(move, believed=str(Thrifty.calls))


class Unrepeatable(Plain):
    repeatable = False


@pytest.mark.parametrize("move_seconds", [None, 60])
@pytest.mark.parametrize("game", ["not_a_hat", "hats"])
def test_a_cache_and_a_counter_pass_and_the_check_changes_no_row(game, move_seconds):
    checked, unchecked = (
        hatsim.tournament(game, {"mine": bot, "random": "random"}, games=40, move_seconds=move_seconds)
        for bot in (Thrifty, Unrepeatable)
    )
    assert checked.rows.equals(unchecked.rows)
    assert "across games" not in str(checked.summary["warnings"])
    assert "mine cannot be asked twice" in str(unchecked.summary["warnings"])


def test_a_population_and_an_evaluation_say_what_was_not_checked():
    population = hatsim.population(bots=[Unrepeatable, "random"], games=4)
    suite = hatsim.evaluate(Unrepeatable, "recall-easy", games=4)
    for results in (population, suite):
        assert sum("cannot be asked twice" in warning for warning in results.summary["warnings"]) == 1


def test_a_sealed_bot_passes():
    class Sealed(Plain):
        view_memory = "slots(capacity=2, sealed=true)"

        def act(self, view, rng):
            return "accept" if view.claim and view.claim == view.gift.recalled else super().act(view, rng)

    assert hatsim.tournament(bots=[Sealed, "bluffer"], games=40).summary["complete"]


def test_few_moves_are_asked_for_twice():
    Thrifty.calls = 0
    rows = hatsim.tournament(bots=[Thrifty], games=1000).rows
    moves = rows.filter(seat=0)["moves"].sum()
    assert moves < Thrifty.calls < 1.1 * moves


def test_a_model_is_never_asked_twice_and_its_rival_is_still_checked():
    class Model(Plain):
        requests = 0
        decisions = 0

        def act(self, view, rng):
            Model.requests += 1
            self.decisions += 1
            return super().act(view, rng)

        def reply_counts(self):
            return self.decisions, 0, 0

    results = hatsim.tournament(bots=[Model, Plain], games=40)
    assert Model.requests == results.rows["model_decisions"].sum() > 0
    with pytest.raises(hatsim.BotError, match=f"'Keeper' {STOPPED}"):
        hatsim.tournament(bots=[Model, in_a_shared_object()], games=40)


@pytest.mark.parametrize("tables", [0, 8])
@pytest.mark.parametrize("module", [random, np.random])
def test_global_random_numbers_are_left_as_they_were_and_named(module, tables):
    class Gambler:
        def act(self, view, rng):
            return pick(view, int(1000 * module.random()))

    if tables:
        Gambler.tables = tables
        Gambler.act_together = lambda self, questions: [bot.act(view, rng) for bot, view, rng in questions]

    def play(repeatable):
        Gambler.repeatable = repeatable
        module.seed(1)
        return hatsim.tournament(bots=[Gambler, Plain], games=40)

    checked = play(repeatable=True)
    assert checked.rows.equals(play(repeatable=False).rows)
    warnings = [warning for warning in checked.summary["warnings"] if "draws from random" in warning]
    assert [warning.split()[0] for warning in warnings] == ["Gambler"]
