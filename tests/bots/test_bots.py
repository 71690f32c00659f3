from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare
from support import every_game

import hatsim

SOURCE = """
class Nth:
    def __init__(self, index=0):
        self.index = index

    def act(self, view, rng):
        moves = view.legal_moves
        return moves[self.index if rng.random() < 0.5 else rng.integers(len(moves))]
"""


@every_game
def test_random_is_uniform_over_the_legal_actions(name):
    game, bot, rng = hatsim.Game(name, seed=0), hatsim.make_bot(name, "random"), np.random.default_rng(0)
    for _ in range(2):
        view, legal = game.view(), game.legal_actions()
        counts = Counter(bot.act(view, rng) for _ in range(max(500, 15 * len(legal))))
        assert sorted(counts) == legal
        assert len(legal) == 1 or chisquare(list(counts.values())).pvalue > 0.001
        game.play(legal[-1])


def test_a_users_bot_is_the_same_as_object_file_and_module(tmp_path, monkeypatch):
    folder = tmp_path / "my bots (new)"
    folder.mkdir()
    (folder / "nth_bot.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(folder)
    from nth_bot import Nth

    forms = [Nth(-1), f"{folder}/nth_bot.py:Nth(index=-1)", "nth_bot:Nth(index=-1)", Nth]
    *same, other = (hatsim.tournament(bots={"me": bot, "r": "random"}, games=8).rows for bot in forms)
    assert all(rows.equals(same[0]) for rows in same)
    assert not other.equals(same[0])


def test_an_edited_file_is_read_again(tmp_path):
    for index in (1, 2):
        (tmp_path / "bot.py").write_text(SOURCE.replace("index=0", f"index={index}"))
        assert hatsim.make_bot("not_a_hat", f"{tmp_path}/bot.py:Nth").index == index


class Diarist:
    def __init__(self):
        self.seat, self.views = None, 0

    def act(self, view, rng):
        assert self.seat in (None, view.seat)
        self.seat, self.views = view.seat, self.views + 1
        return rng.choice(view.legal_actions)


@every_game
def test_each_seat_has_its_own_copy_of_a_bot(name):
    bot = Diarist()
    assert hatsim.tournament(name, [bot], games=1).ranking == ["Diarist"]
    assert bot.views == 0


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (SOURCE, "bot.py:Nht", "Did you mean 'Nth'"),
        (SOURCE, "bot.py:Nth(indx=1)", "Did you mean 'index'"),
        ("x = 1", "bot.py", "has no bot"),
        (SOURCE, "lost.py:Nth", "no file"),
        ("class Nth: pass", "bot.py:Nth", r"act\(view, rng\)"),
        ("class Nth(", "bot.py:Nth", "SyntaxError"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_refused_with_the_cause(tmp_path, source, target, message):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(hatsim.InputError, match=message):
        hatsim.make_bot("not_a_hat", f"{tmp_path}/{target}")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Bluffer", "^bluffer plays hats and not_a_hat, not hat_game, whose bots are .*forgetful"),
        ("forgetfull", "^unknown hat_game bot 'forgetfull'. Did you mean 'forgetful'"),
    ],
)
def test_a_bot_of_other_games_is_told_from_a_misspelt_one(name, message):
    with pytest.raises(hatsim.InputError, match=message):
        hatsim.make_bot("hat_game", name)
