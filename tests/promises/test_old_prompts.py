"""A cached reply is found by its prompt, so the released wording must not change by a character."""

from hashlib import sha256

import pytest

import hatsim
from hatsim.migrations.prompts import old_events, old_prompt, old_rules

OWN_WORDS = {"words": ["cat", "dog", "sun", "car", "tree"], "words_per_player": 1}


# Release 0.2.0 gave these hashes, with its prose.rules, prose.events and prose.prompt.
@pytest.mark.parametrize(
    ("name", "settings", "released"),
    [
        ("not_a_hat", {}, "c7c05f78991dc5d8"),
        ("not_a_hat", {"players": 3, "stakes": 2, "rounds": 2, "passes": "oldest"}, "60a2997fb63c519c"),
        ("not_a_hat", {"memory": "slots(capacity=2, sealed=true)", "rounds": 2}, "cc518578e17964ac"),
        ("hats", {"players": 2}, "277e06bdc1eb9be6"),
        ("hats", {"players": 4}, "4d2b5e28dd0af5ad"),
        ("hat_game", OWN_WORDS | {"max_turns": 2, "turn_seconds": 10, "skips": "minus"}, "ccd241367c1141ba"),
    ],
)
def test_the_old_wording_is_that_of_the_release(name, settings, released):
    game = hatsim.Game(name, seed=3, **settings)
    prompts = sha256()
    number = 0
    while not game.is_over:
        view = game.view()
        prompts.update((old_rules(view) + old_prompt(view, old_events(view))).encode())
        moves = sorted(view.legal_moves)
        if moves == ["accept", "refuse"]:
            game.play("refuse" if number % 3 == 0 else "accept")
        else:
            game.play(moves[number * 7 % len(moves)])
        number += 1
    assert prompts.hexdigest()[:16] == released


def test_one_point_keeps_its_old_plural_and_a_clue_its_own_words():
    moves = ["clue it quacks", "guess duck", *["clue [1 point]", "no idea"] * 2]
    record = {"format": "hatsim-record/1", "game": "hat_game", "draws": ["duck", "kite"], "moves": moves}
    prompt = old_prompt(hatsim.Game.from_record(record).view(), [])
    assert prompt.count("team 0: [1 points]") == 2
    assert prompt.count('"[1 point]"') == 2
