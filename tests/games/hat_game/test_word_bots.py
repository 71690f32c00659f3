"""The bots that describe from glosses and guess by embedding."""

import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest

import hatsim
from hatsim.games.hat_game import lexicon
from hatsim.util.errors import HatsimError, InputError
from hatsim_agents.hat_game import embeddings, guessing
from hatsim_agents.hat_game.players import Forgetful, Perfect

SLIPS = ["dog", "piano", "river", "king"]
OWN = {
    "Eiffel Tower": "the iron tower of Paris, in France",
    "Crème brûlée": "a French dessert of custard under burnt sugar",
    "swimming": "to swim through water, as a sport in a pool",
    "Shakespeare": "the English poet who wrote Hamlet",
}
PHASE_1 = [move for slip in SLIPS for move in ("clue thing", f"guess {slip}")]


def position(draws, moves, **options):
    options = {"words_per_player": 1, "turn_seconds": 600} | options
    record = {"format": "hatsim-record/1", "game": "hat_game", "options": options}
    return hatsim.Game.from_record(record | {"draws": draws, "moves": moves}, seed=0)


def answer(bot, draws, moves, **options):
    """The bot's move after `moves`, having been shown every view of its seat on the way."""
    game, rng = position(draws, [], **options), np.random.default_rng(0)
    seat = position(draws, moves, **options).to_move
    for move in moves:
        if game.to_move == seat:
            bot.act(game.view(), rng)
        game.play(move)
    return bot.act(game.view(), rng)


def play(bots, seed=0, **options):
    """The events that seat 0 heard, and the finished game."""
    game, rng, events = hatsim.Game("hat_game", seed=seed, **options), np.random.default_rng(seed), []
    while not game.is_over:
        view = game.view()
        events += view.events if view.seat == 0 else []
        game.play(bots[view.seat].act(view, rng))
    return [*events, *game.view(0).events], game


@pytest.fixture
def glosses(tmp_path):
    path = tmp_path / "glosses.csv"
    path.write_text("".join(f'{word},"{text}"\n' for word, text in OWN.items()), encoding="utf-8")
    return path


@pytest.mark.parametrize("spec", ["perfect", "forgetful(capacity=2)"])
def test_the_bots_keep_the_contract(spec):
    hatsim.check_bot("hat_game", spec, games=2, vocabulary=20, words_per_player=1)


@pytest.mark.parametrize(
    "options", [{}, {"skips": "none"}, {"players": 7, "teams": 3}, {"rounds": 2, "turn_seconds": 15}]
)
def test_they_play_whole_games_without_a_foul(options):
    bots = [Forgetful(capacity=3) if seat % 2 else Perfect() for seat in range(7)]
    events, game = play(bots, vocabulary=50, words_per_player=2, **options)
    assert game.is_finished
    assert {"clue", "right"} <= {event.kind for event in events}
    assert "foul" not in {event.kind for event in events}


@pytest.mark.slow
def test_no_opening_clue_for_a_shipped_noun_fouls():
    for noun in lexicon.nouns():
        game = position([noun], [])
        game.play(Perfect().act(game.view(), np.random.default_rng(0)))
        assert game.view().clues, noun


@pytest.mark.parametrize(
    ("clue", "word"),
    [("a pet that barks, a puppy", "dog"), ("royal ruler, husband of the queen", "king"), ("[moo]", "cow")],
)
def test_it_understands_clues_that_are_not_from_the_lexicon(clue, word):
    words = [*SLIPS, "cow", "queen", "hammer", "cloud"]
    assert answer(Perfect(), [word], [f"clue {clue}"], words=words) == f"guess {word}"


def test_a_guesser_reads_no_gloss(monkeypatch, tmp_path):
    path = tmp_path / "glosses.csv"
    path.write_text("river,a pet that barks\ndog,a stream of water\n")
    view = position(["dog"], ["clue a pet that barks"], words=SLIPS).view()
    bot = Perfect(glosses=path)
    guessing.listener_for.cache_clear()
    monkeypatch.delattr(lexicon, "entry")
    assert bot.act(view, np.random.default_rng(0)) == "guess dog"


def test_guessing_does_not_import_the_describers_modules():
    script = "import sys, hatsim_agents.hat_game.guessing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"hatsim_agents.hat_game.describing", "hatsim_agents.hat_game.glossary"}.isdisjoint(loaded.split())


def test_it_does_not_repeat_a_wrong_guess():
    moves = ["clue a pet that barks", "guess dog", "clue a pet that barks"]
    assert answer(Forgetful(capacity=0), ["river"], moves, words=SLIPS) != "guess dog"


def test_memory_rules_out_a_slip_that_is_gone():
    moves = ["clue animal", "guess dog", "clue a pet that barks"]
    assert answer(Perfect(), SLIPS, moves, words=SLIPS) != "guess dog"
    assert answer(Forgetful(capacity=0), SLIPS, moves, words=SLIPS) == "guess dog"


def test_memory_narrows_a_later_phase_to_the_slips_of_the_first():
    draws, moves = [*SLIPS, "piano"], [*PHASE_1, "clue violin"]
    words = [*SLIPS, "cello", "fiddle", "viola"]
    assert answer(Perfect(), draws, moves, words=words) == "guess piano"
    assert answer(Forgetful(capacity=0), draws, moves, words=words) != "guess piano"


@pytest.mark.parametrize("slip", SLIPS)
def test_a_meaningless_word_becomes_shorthand(slip):
    marks = dict(zip(SLIPS, ["alpha", "bravo", "delta", "omega"], strict=True))
    moves = [move for word in SLIPS for move in (f"clue {marks[word]}", f"guess {word}")]
    marks_of = [*moves, f"clue {marks[slip]}"]
    assert answer(Perfect(), [*SLIPS, slip], marks_of, words=SLIPS) == f"guess {slip}"


@pytest.mark.parametrize("capacity", [0, 1, 3, 8])
def test_capacity_bounds_the_slips_remembered(capacity):
    bots = [Forgetful(capacity=capacity) for _ in range(4)]
    play(bots, vocabulary=8, words_per_player=2, turn_seconds=30)
    assert max(len(bot.notes.slips) for bot in bots) == capacity
    assert all(len(bot.notes.attempts) <= capacity for bot in bots)


def test_a_new_round_is_not_guessed_from_the_last_rounds_slips():

    mimes = [move for slip in SLIPS for move in ("clue [big]", f"guess {slip}")]
    draws, moves = [SLIPS * 3, ["cow"]], [*PHASE_1, *PHASE_1, *mimes, "clue cattle [moo]"]
    bot = Perfect()
    assert answer(bot, draws, moves, rounds=2, words=[*SLIPS, "cow", "hat", "sun", "bed"]) == "guess cow"
    assert not bot.notes.slips


@pytest.mark.parametrize(("skips", "is_skipped"), [("free", True), ("minus", False), ("none", False)])
def test_it_skips_only_when_that_is_free(skips, is_skipped):
    move = answer(Perfect(patience=1), ["dog"], ["clue pet", "guess cat"], skips=skips)
    assert (move == "skip") == is_skipped


def test_a_seed_fixes_the_game_and_a_bot_stays_small():
    teams = [[Forgetful(capacity=3) for _ in range(4)] for _ in range(2)]
    first, second = (play(bots, 5, vocabulary=30, words_per_player=2)[1].to_record() for bots in teams)
    assert first == second
    assert len(pickle.dumps(teams[0][0])) < 20_000


def test_words_that_it_cannot_describe_are_named_before_play():
    with pytest.raises(InputError, match=r"Eiffel Tower.*Shakespeare.*glosses=") as error:
        hatsim.tournament("hat_game", ["perfect"], words=["Dogs", *OWN], words_per_player=1, games=2)
    assert "Dogs" not in str(error.value)


def test_a_description_of_nothing_but_fouls_is_none(tmp_path):
    path = tmp_path / "glosses.csv"
    path.write_text("dog,the dogs\n")
    with pytest.raises(InputError, match="cannot describe 'dog'"):
        Perfect(glosses=path).prepare(position(["dog"], [], words=SLIPS).view())


def test_it_describes_a_users_words_from_their_glosses(glosses):
    events, game = play([Perfect(glosses=glosses) for _ in range(4)], words=list(OWN), words_per_player=1)
    assert sum(game.scores[:2]) == 3 * len(OWN)
    assert "foul" not in {event.kind for event in events}


def test_bad_parameters_get_a_message(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'minilm'"):
        Perfect(embedding="minlm")
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        Perfect(embedding=tmp_path)
    with pytest.raises(InputError, match="cannot read"):
        Perfect(glosses=tmp_path / "none.csv")
    with pytest.raises(InputError, match="plays hat_game, not hats"):
        Perfect().prepare(hatsim.Game("hats").view())
    for name in ("tokenizer.json", "model_quantized.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="damaged"):
        Perfect(embedding=tmp_path).prepare(position(["dog"], []).view())


@pytest.mark.parametrize("package", ["wordllama", "tokenizers"])
def test_a_missing_package_names_the_extra(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(HatsimError, match=f"needs {package}, from the words extra"):
        embeddings.load.__wrapped__("wordllama")


def test_wordllama_gives_the_vectors_of_its_own_package():
    # WordLlama.similarity of wordllama 0.4.0, with tokenizers 0.22.
    vector = embeddings.load("wordllama").vector
    assert vector("a pet that barks") @ vector("dog") == pytest.approx(0.43401, abs=1e-4)


@pytest.mark.slow
def test_minilm_plays_with_wordllama_from_the_hub_or_a_folder(tmp_path):
    for path in embeddings._from_hub():
        assert "751bff37182d3f1213fa05d7196b954e230abad9" in path.parts
        shutil.copy(path, tmp_path)
    records = []
    for embedding in ("minilm", tmp_path):
        bots = [Perfect(), Perfect(), Perfect(embedding=embedding), Perfect(embedding=embedding)]
        _, game = play(bots, vocabulary=20, words_per_player=2)
        assert sum(game.scores[:2]) == 3 * 8
        records.append(game.to_record())
    assert records[0] == records[1]
