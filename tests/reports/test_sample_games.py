import json
import re
import shutil
from itertools import cycle
from pathlib import Path

import polars as pl
import pytest
from viewer_support import films_in

import hatsim
from hatsim.core.registry import find_game, game_names
from hatsim.tournaments.report.sample_games import MAX_MOVES, Scoring, choose, sample, write_sample_games

FEATS = {"bluffs": ("left", "right")}
DUEL = Scoring(sides=2)


class First:
    def act(self, view, rng):
        return view.legal_actions[-1]


class Fickle:
    """Its copies share a mood."""

    answer = "refuse"

    def act(self, view, rng):
        return Fickle.answer if view.claim else "claim hat"


def rows_of(*games, bots=("strong", "weak")):
    """Each game is its moves, the seats' scores, and each seat's bluffs to either side."""
    return pl.DataFrame(
        [
            {"game": game, "seat": seat, "bot": bot, "moves": moves, "capped": False, "score": score}
            | {"win": float(score == max(scores)), "left": bluffs, "right": bluffs}
            for game, (moves, scores, bluffs) in enumerate(games)
            for seat, (bot, score) in enumerate(zip(cycle(bots), scores))
        ]
    )


def links(folder):
    return re.findall(r'href="(games/[^"]+)"', (folder / "report.html").read_text("utf-8"))


def test_the_choice():
    games = [(10, (9, 0), 0), (20, (0, 1), 0), (30, (2, 1), 1), (40, (2, 1), 0), (50, (2, 1), 2)]
    rows = rows_of(*games, (MAX_MOVES + 1, (0, 99), 99))
    assert choose(rows, ["strong", "weak"], FEATS, 4, DUEL) == {
        4: "Game 4: the most bluffs (8) of the games sampled",
        2: "Game 2: of typical length for the sample, 30 moves",
        1: "Game 1: an upset, weak beats strong",
        0: "Game 0: the widest win sampled, strong ends 9 ahead of the next player",
    }
    assert list(choose(rows, ["strong", "weak"], FEATS, 1, DUEL)) == [4]
    assert choose(rows.clear(), ["strong", "weak"], FEATS, 4, DUEL) == {}


def widest(rows, scoring):
    captions = choose(rows, ["strong", "weak"], {}, 4, scoring).values()
    return [caption.partition(", ")[2] for caption in captions if "widest" in caption]


@pytest.mark.parametrize(
    ("scores", "is_shared", "lead"), [((30, 9, 10, 17), False, 14), ((8, 5, 8, 5), True, 3)]
)
def test_teams_are_compared_as_teams(scores, is_shared, lead):
    rows = rows_of((10, scores, 0), (20, (1, 1, 1, 1), 0))
    assert widest(rows, Scoring(2, is_shared=is_shared)) == [
        f"the team of strong ends {lead} ahead of the next team"
    ]


def test_a_tie_is_no_win_and_a_lead_is_over_the_runner_up():
    rows = rows_of((10, (0, 0, 0, 9), 0), (20, (0, 2, 3, 3), 0), (30, (1, 1, 1, 1), 0), (40, (1, 1, 1, 1), 0))
    rows = rows.with_columns(win=(pl.col("score") == pl.min("score").over("game")).cast(float))
    assert widest(rows, Scoring(4, lower_is_better=True)) == ["strong ends 2 ahead of the next player"]


def test_the_sample_is_of_the_strongest_tables():
    games = [(10, (1, 0), 0)] * 30
    tables = [rows_of(*games, bots=bots) for bots in ("cd", "ac", "ab", "bd")]
    rows = pl.concat(own.with_columns(pl.col("game") + 30 * place) for place, own in enumerate(tables))
    assert set(sample(rows, list("abcd"))["game"]) == set(range(60, 90))


def test_long_games_give_one_page():
    for moves in (MAX_MOVES // 2 + 1, MAX_MOVES + 1):
        rows = rows_of((moves, (0, 1), 0), (moves, (5, 0), 0), (moves, (1, 0), 1))
        assert len(choose(rows, ["strong", "weak"], FEATS, 4, DUEL)) == 1


@pytest.mark.parametrize("name", game_names())
def test_a_page_shows_the_game_of_its_rows(name, tmp_path):
    options = {"turn_seconds": 5, "max_turns": 2} if name == "hat_game" else {}
    results = hatsim.tournament(name, ["random"], games=64, **options)
    rows = results.rows
    listed = write_sample_games(results, tmp_path).captions
    assert {column for columns in find_game(name).highlights.feats.values() for column in columns} < {
        *rows.columns
    }
    assert 1 <= len(listed) == len(list(tmp_path.glob("games/*"))) <= 4
    for game in (int(re.search(r"\d+", address)[0]) for address in listed):
        (replay,) = films_in((tmp_path / f"games/game-{game}.html").read_text("utf-8"))
        played = rows.filter(game=game)
        assert len(replay.steps) == played["moves"][0] + 1
        scores = played["score"][:2] if name == "hat_game" else played["score"]  # a team's is listed once
        assert re.findall(r"(-?\d+) for ", replay.ending[0]) == list(map(str, scores))


@pytest.mark.slow
def test_a_report_keeps_its_pages_when_games_cannot_be_played_again(run):
    folder = Path("out")
    results = hatsim.tournament(bots=[First(), "random"], games=200, out=folder)
    assert json.loads((folder / "summary.json").read_text()) == results.summary
    pages = {link: (folder / link).read_bytes() for link in links(folder)}
    assert len(pages) > 1
    assert re.search(r"a sample of \d+ of the 200 games", (folder / "report.html").read_text("utf-8"))
    with pytest.raises(hatsim.InputError, match="not built in"):
        hatsim.Results.load(folder).record(0)
    assert run("report", "out")[0] == 0
    assert {link: (folder / link).read_bytes() for link in links(folder)} == pages
    shutil.rmtree(folder / "rows")
    listed = write_sample_games(hatsim.Results.load(folder), folder)
    assert set(listed.captions) == set(pages)


def test_a_game_that_goes_differently_gets_no_page(tmp_path, monkeypatch):
    results = hatsim.tournament(bots=[Fickle()], games=4, max_passes=30)
    assert write_sample_games(results, tmp_path / "same").captions
    for answer in ("accept", "no move at all"):
        monkeypatch.setattr(Fickle, "answer", answer)
        assert write_sample_games(results, tmp_path / "other").captions == {}
