"""`check_game` and `check_bot` pass all that we ship, and name the fault in all that is broken."""

import re
from dataclasses import replace

import broken_bots
import cloudpickle
import pytest
from broken_bots import BROKEN_BOTS, DependsOnItsProcess, Sound
from broken_games import BROKEN_GAMES

import hatsim
from hatsim.bots.registry import registered_bots
from hatsim.checks.faults import Fault
from hatsim.core.registry import find_game, game_names


class LastSeen(hatsim.Memory):
    def reset(self, rng):
        self.last = {}

    def see(self, card, item):
        self.last = {card: item}

    def recall(self, card):
        return self.last.get(card)


# What is checked beside each game's defaults.
SETTINGS = {
    "not_a_hat": [
        {"players": 2, "memory": "perfect", "encoding": "ids"},
        {"players": 3, "rounds": "match", "first": 2, "memory": "slots(capacity=2)", "encoding": "features"},
        {"players": 8, "hand": 2, "memory": "decay", "history": 0},
        {"players": 5, "arrows": "black", "passes": "oldest", "memory": "interference", "objects": True},
        {"players": 3, "items": 4, "penalties": 1, "encoding": "ids", "history": 2},
        {"arrows": "white", "rounds": 2, "max_passes": 6},
        {"players": 3, "memory": LastSeen},
        {"memory": "slots(capacity=2, evict=farthest, sealed=true)", "stakes": 1, "encoding": "ids"},
        {"players": 3, "rounds": 2, "stakes": 5, "memory": ["decay(sealed=true)", "none", "perfect"]},
    ],
    "hats": [
        {"players": 2, "first": 1, "encoding": "ids"},
        {"players": 2, "memory": "slots(capacity=2)"},
        {"players": 3, "memory": "none", "history": 2},
        {"players": 3, "memory": "interference(rate=0.2)"},
        {"players": 4, "first": 3},
        {"players": 4, "memory": "none", "encoding": "ids"},
        {"players": 4, "memory": "decay"},
        {"players": 4, "memory": LastSeen},
        {"players": 3, "memory": ["none", "perfect", "slots(capacity=1)"]},
    ],
    "hat_game": [
        {"players": 5, "first": 4, "vocabulary": 12, "words_per_player": 1, "rounds": 2, "skips": "minus"},
        {"vocabulary": 8, "words_per_player": 2, "memory": "slots", "skips": "none", "turn_seconds": 12},
        {"words": ["Crème brûlée", "Hat", "buzz", "New York"], "words_per_player": 1, "encoding": "ids"},
        {"players": 7, "teams": 3, "vocabulary": 8, "words_per_player": 1, "memory": "interference"},
    ],
}
BOT_OPTIONS = {
    "not_a_hat": [{"players": 2, "rounds": 2, "passes": "oldest", "max_passes": 40, "stakes": 1}],
    "hats": [{"players": 2}, {"players": 4}],
    "hat_game": [{"players": 7, "words_per_player": 1, "skips": "none", "max_turns": 2}],
}
BOT_SPECS = {
    "not_a_hat": ["bluffer(memory=decay)", "counter(memory=interference)"],
}
SLOW_BOTS = ("ismcts", "tracker", "expert")
NEED_A_FILE = ("policy", "maskable_ppo")  # checked in tests/agents/training, with files made there
ONE_TABLE = {("not_a_hat", "trained"): [{"players": 4}], ("hats", "trained"): [{"players": 2}]}
ONE_TABLE |= {("not_a_hat", "tracker"): [{"players": 4}], ("hats", "expert"): [{"players": 2}]}
ONE_TABLE |= {("not_a_hat", "selfplay"): [{"players": 4, "stakes": 1, "length": 40}]}
ONE_TABLE |= {("not_a_hat", "typecast"): ONE_TABLE["not_a_hat", "selfplay"]}


def slow_if(condition):
    return [pytest.mark.slow] if condition else []


def reports(kind, phrase):
    """The kind comes first, and the place last, but for the user's own source line."""
    source = r"(\n  [^\n]+broken_(bots|games)\.py, line \d+:\n    [^\n]+)?"
    pattern = rf"(?s)^{kind}: .*{re.escape(phrase)}.*\(not_a_hat, .*seed \d+.*, seat \d+\){source}$"
    return pytest.raises(hatsim.CheckError, match=pattern)


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        pytest.param(game, settings, marks=slow_if(index > 0 or game != "not_a_hat"))
        for game in game_names()
        for index, settings in enumerate([{}, *SETTINGS.get(game, [])])
    ],
    ids=str,
)
def test_every_game_passes(game, settings):
    assert hatsim.check_game(game, **settings) is None


@pytest.mark.parametrize(
    ("game", "bot", "options"),
    [
        pytest.param(game, bot, options, marks=slow_if(index > 0 or bot in SLOW_BOTS))
        for game in game_names()
        for bot in [*registered_bots(game), *BOT_SPECS.get(game, [])]
        if bot not in (*NEED_A_FILE, "llm")  # that one needs a server, and is checked in tests/agents/llm
        for index, options in enumerate(ONE_TABLE.get((game, bot), [{}, *BOT_OPTIONS.get(game, [])]))
    ],
    ids=str,
)
def test_every_bot_passes(game, bot, options):
    assert hatsim.check_bot(game, bot, games=2, **options) is None


def test_a_definition_need_not_be_installed():
    definition = replace(find_game("not_a_hat"), name="home_made")
    assert hatsim.check_game(definition, games=1) is None
    assert hatsim.check_bot(definition, Sound, games=1) is None


def test_an_instance_is_left_as_it_is():
    bot = Sound()
    hatsim.check_bot("not_a_hat", bot)
    assert bot.moves == 0


@pytest.mark.parametrize("name", BROKEN_GAMES)
@pytest.mark.slow
def test_a_broken_game_is_reported(name, monkeypatch):
    install, kind, phrase = BROKEN_GAMES[name]
    game = install(monkeypatch) or "not_a_hat"
    with reports(kind, phrase):
        hatsim.check_game(game, games=2, players=3)


@pytest.mark.parametrize("name", BROKEN_BOTS)
@pytest.mark.filterwarnings("ignore:.* keeps state across games")
def test_a_broken_bot_is_reported(name):
    bot, kind, phrase = BROKEN_BOTS[name]
    with reports(kind, phrase):
        hatsim.check_bot("not_a_hat", bot)


@pytest.mark.slow
def test_a_bot_that_plays_otherwise_on_workers_is_reported():
    cloudpickle.register_pickle_by_value(broken_bots)
    try:
        with reports(Fault.WORKERS, "on one worker and on two"):
            hatsim.check_bot("not_a_hat", DependsOnItsProcess, games=1, processes=True)
    finally:
        cloudpickle.unregister_pickle_by_value(broken_bots)


def test_every_kind_of_fault_has_a_broken_example():
    assert {kind for _, kind, _ in [*BROKEN_GAMES.values(), *BROKEN_BOTS.values()]} == set(Fault)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: hatsim.check_game("not_a_cat"), "Did you mean 'not_a_hat'"),
        (lambda: hatsim.check_game("not_a_hat", player=3), "Did you mean 'players'"),
        (lambda: hatsim.check_game("not_a_hat", games=0), "games must be a whole number from 1"),
        (lambda: hatsim.check_bot("not_a_hat", "blufer"), "Did you mean 'bluffer'"),
        (lambda: hatsim.check_bot("not_a_hat", "random", seed=-1), "seed must be a whole number from 0"),
    ],
)
def test_bad_input_is_no_fault_of_the_game(call, advice):
    with pytest.raises(hatsim.InputError, match=advice):
        call()
