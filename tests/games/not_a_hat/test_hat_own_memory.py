"""A user's memory model in plain Python works wherever a built-in one does."""

import pickle

import numpy as np
import pytest
from support import hat_game, play_randomly

import hatsim


class Notebook(hatsim.Memory):
    """The same as the built-in `perfect`."""

    limited = False

    def reset(self, rng):
        self.notes = {}

    def see(self, card, item):
        self.notes[card] = item

    def recall(self, card):
        return self.notes.get(card)


class Gullible(Notebook):
    limited = True
    sealed = False

    def hear(self, card, item):
        self.notes[card] = hatsim.Recall(item, 0.25, heard=True)


class Moody(Notebook):
    def reset(self, rng):
        self.notes, self.rng = {}, rng

    def see(self, card, item):
        self.notes[card] = item if self.rng.random() < 0.5 else None


class Broken(Notebook):
    def tick(self):
        raise KeyError("mislaid")


class Inventive(Notebook):
    def recall(self, card):
        return 1000


def observations(game, moves=40):
    return [play_randomly(game, 1).observation(seat).tolist() for _ in range(moves) for seat in (0, 1)]


@pytest.mark.parametrize(
    "memory", [Notebook, Notebook(), f"{__name__}:Notebook"], ids=["class", "object", "spec"]
)
def test_in_a_game(memory):
    own, built_in = (hatsim.Game(seed=1, rounds=2, memory=model) for model in (memory, "perfect"))
    assert observations(own, 80) == observations(built_in, 80)


def test_each_seat_has_its_own_copy():
    game = hat_game(["claim zipper", "accept"], memory=Gullible())
    cards = [game.view(seat).columns[1][0] for seat in range(3)]
    assert [card[-3:] for card in cards] == [("duck", 1, False), *[("zipper", 0.25, True)] * 2]
    assert {event.shown for event in game.view(2).events} == {None}


@pytest.mark.parametrize("make", [hatsim.env, hatsim.parallel_env])
def test_in_an_environment(make):
    own, built_in = make(memory=Notebook), make(memory="perfect")
    for seed in (1, None):
        own.reset(seed=seed)
        built_in.reset(seed=seed)
        assert observations(own.game) == observations(built_in.game)


def test_in_a_batch_and_after_pickling_it():
    own, built_in = (hatsim.batch_env(num_envs=3, memory=model) for model in (Notebook, "perfect"))
    own.reset(seed=1)
    built_in.reset(seed=1)
    for number in range(80):
        if number == 9:
            own = pickle.loads(pickle.dumps(own))
        steps = [batch.step(batch.sample_actions()) for batch in (own, built_in)]
        assert all(map(np.array_equal, *steps))


@pytest.mark.parametrize("duplicate", [hatsim.Game.clone, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_remembers_on_its_own(duplicate):
    game = play_randomly(hatsim.Game(seed=2, memory=Moody), 5)
    twin = duplicate(game)
    assert observations(twin) == observations(game)
    assert play_randomly(hatsim.Game.resample(duplicate(game).view(0), seed=0)).is_over


def test_in_a_bluffer():
    bot = hatsim.make_bot("not_a_hat", f"bluffer(memory={__name__}:Notebook, lies=0)")
    results = hatsim.tournament(bots={"own": pickle.loads(pickle.dumps(bot)), "random": "random"}, games=16)
    assert results.summary["bots"]["own"]["mean_penalties"]["value"] == 0
    assert results.summary["bots"]["own"]["call_recall"]["value"] == 1


class Reliant:
    def __init__(self, view_memory):
        self.view_memory = view_memory

    def act(self, view, rng):
        if view.claim is None:
            return f"claim {view.gift.recalled or 'hat'}"
        return "accept" if view.claim == view.gift.recalled else "refuse"


def test_a_bot_may_ask_for_views_with_a_memory():
    bots = {
        "own": Reliant(Notebook()),
        "built-in": Reliant("perfect"),
        "blank": Reliant("none"),
        "r": "random",
    }
    figures = hatsim.tournament(bots=bots, games=16).summary["bots"]
    assert [figures[label]["mean_penalties"]["value"] > 0 for label in bots] == [False, False, True, True]


def test_a_model_that_raises_is_reported_with_its_cause():
    batch = hatsim.batch_env(num_envs=2, memory=Broken)
    batch.reset(seed=0)
    batch.step(batch.sample_actions())
    game = play_randomly(hatsim.Game(seed=0, memory=Broken), 1)
    for step in (lambda: batch.step(batch.sample_actions()), lambda: game.play("accept")):
        with pytest.raises(hatsim.HatsimError, match=r"memory model.*mislaid") as caught:
            step()
        assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(
    "bot", [f"bluffer(memory={__name__}:Broken)", Reliant(Broken())], ids=["brain", "view"]
)
def test_a_bot_whose_model_raises_is_reported_with_a_record(bot):
    with pytest.raises(hatsim.BotError, match=r"culprit.*mislaid") as caught:
        hatsim.tournament(bots={"culprit": bot, "bystander": Reliant(Notebook())}, games=4)
    assert not hatsim.Game.from_record(caught.value.record).is_over


def test_a_recall_that_is_no_item_is_refused():
    with pytest.raises(hatsim.HatsimError, match=r"recall\(\) returned 1000"):
        hatsim.Game(memory=Inventive)


def test_a_batch_keeps_python_models_on_one_thread():
    assert hatsim.batch_env(num_envs=4, memory=Notebook, threads=2).threads == 1
    assert hatsim.batch_env(num_envs=4, memory="perfect", threads=2).threads == 2
