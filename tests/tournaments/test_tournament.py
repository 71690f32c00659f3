import io
import json
import pickle
import re
import sys

import polars as pl
import pytest
from rich.console import Console
from support import every_game, every_game_one_quickly

import hatsim
from hatsim.bots.compiled import runs_compiled
from hatsim.core.registry import find_game
from hatsim_agents.uniform import Random


def in_python(bot):
    """The same bot, as a subclass that overrides `act`."""

    class Overridden(type(bot)):
        keeps_no_notes = True  # or its memory would be sealed, which draws other random numbers

        def act(self, view, rng):
            return super().act(view, rng)

    bot.__class__ = Overridden
    return bot


@every_game
def test_the_same_rows_on_any_workers_and_on_both_paths(name):
    specs = [spec for spec in find_game(name).default_bots if runs_compiled(hatsim.make_bot(name, spec))]
    compiled = hatsim.tournament(name, specs, games=12, seed=5)
    threaded = hatsim.tournament(name, specs, games=12, seed=5, workers=3)
    python = hatsim.tournament(
        name, {spec: in_python(hatsim.make_bot(name, spec)) for spec in specs}, games=12, seed=5
    )
    assert (compiled.summary["compiled"], python.summary["compiled"]) == (True, False)
    for other in (threaded, python):
        assert other.rows.equals(compiled.rows)
        assert other.summary["bots"] == compiled.summary["bots"]
    assert not hatsim.tournament(name, specs, games=12, seed=6).rows.equals(compiled.rows)


@pytest.mark.lowest
@pytest.mark.slow
def test_worker_processes_give_the_same_rows():
    bots = {"python": in_python(Random()), "bluffer": "bluffer(memory=decay)"}
    one, two = (hatsim.tournament(bots=bots, games=40, workers=workers) for workers in (1, 2))
    assert one.rows.equals(two.rows)
    assert one.summary == two.summary


def test_a_longer_run_begins_with_the_shorter_one():
    short, long = (hatsim.tournament(games=games).rows for games in (20, 300))
    assert long.head(len(short)).equals(short)


def test_games_are_rounded_up_to_deals_played_in_every_rotation():
    results = hatsim.tournament(games=9)
    assert (results.summary["games"], results.summary["deals"]) == (12, 3)
    for deal in results.rows.partition_by("deal"):
        first, *others = deal["bot"].to_numpy().reshape(4, 4).tolist()
        assert sorted(others) == sorted(first[shift:] + first[:shift] for shift in (1, 2, 3))


def test_every_rotation_has_the_same_cards():
    class Spy(Random):
        repeatable = False

        def act(self, view, rng):
            if view.passes == 0 and view.claim is None:
                tables.append(str(view))
            return super().act(view, rng)

    tables = []
    hatsim.tournament(bots=[Spy()], games=8)
    assert tables == [tables[0]] * 4 + [tables[4]] * 4
    assert tables[0] != tables[4]


def test_identical_bots_do_equally_well_beside_a_strong_one():
    bots = {"strong": "perfect"} | dict.fromkeys("abc", "bluffer(capacity=2)")
    results = hatsim.tournament(bots=bots, games=20_000)
    rates = [results.summary["bots"][label]["win_rate"]["value"] for label in "abc"]
    assert max(rates) - min(rates) < 0.01  # with a fixed seating the gap is 0.06
    seats = results.rows.pivot("bot", index="game", values="seat")
    for label in "abc":
        assert ((seats[label] - seats["strong"]) % 4 == 2).mean() == pytest.approx(1 / 3, abs=0.025)


@pytest.mark.parametrize(("bots", "players"), [(1, 4), (2, 5), (3, 4), (3, 8), (4, 4), (6, 2), (7, 4)])
def test_line_ups_are_even(bots, players):
    field = {f"bot {number}": "random" for number in range(bots)}
    rows = hatsim.tournament(bots=field, players=players, games=2 * bots * players).rows
    assert rows.group_by("bot", "seat").len()["len"].to_list() == [2 * players] * bots * players
    assert set(rows.group_by("game", "bot").len()["len"]) <= {players // bots, -(-players // bots)}


def test_every_pair_of_bots_meets_equally_often():
    rows = hatsim.tournament(bots=dict.fromkeys("abcde", "random"), players=2, games=4000).rows
    meetings = rows.group_by("game").agg(pl.col("bot").sort().str.join())["bot"].value_counts()["count"]
    assert meetings.to_list() == pytest.approx([400] * 10, rel=0.15)


def test_labels_and_pooling():
    bots = ["bluffer(lies=0,tell=1)", "bluffer(tell=1, lies=0)", Random(), Random]
    assert hatsim.tournament(bots=bots, games=4).summary["seats_played"] == {bots[0]: 8, "Random": 8}
    unlike = [hatsim.make_bot("not_a_hat", f"bluffer(capacity={capacity})") for capacity in (1, 2)]
    assert len(hatsim.tournament(bots=unlike, games=4).ranking) == 2


class Faulty(Random):
    """Goes wrong on a deal that shows a duck."""

    def __init__(self, move=None):
        super().__init__()
        self.move = move

    def act(self, view, rng):
        if view.shop_top == "duck":
            return self.move or 1 / 0
        return super().act(view, rng)


@pytest.mark.parametrize(("move", "cause"), [(None, "ZeroDivisionError"), ("dance", "illegal move 'dance'")])
def test_a_failing_bot_is_named_with_its_record_and_finished_games_are_kept(tmp_path, move, cause):
    with pytest.raises(hatsim.BotError, match=cause) as caught:
        hatsim.tournament(
            bots={"culprit": Faulty(move), "bystander": "random"}, games=400, seed=1, out=tmp_path
        )
    assert "culprit" in str(caught.value)
    assert str(tmp_path / "failure.json") in str(caught.value)
    (record,) = hatsim.read_records(tmp_path / "failure.json")
    game = hatsim.Game.from_record(record)
    assert (record["players"][game.to_move], game.view().shop_top) == ("culprit", "duck")
    kept = hatsim.Results.load(tmp_path)
    assert not kept.summary["complete"]
    assert kept.summary["games"] == 4 * record["deal"] > 0
    assert kept.rows.filter(pl.col("deal") < record["deal"]).height == 16 * record["deal"]


def test_a_bot_that_exits_is_a_failing_bot():
    class Quitter:
        def act(self, view, rng):
            sys.exit()

    with pytest.raises(hatsim.BotError, match=r"Quitter.*SystemExit"):
        hatsim.tournament(bots=[Quitter()], games=4)


def test_results_that_outlive_their_temporary_rows_say_how_to_keep_them():
    results = pickle.loads(pickle.dumps(hatsim.tournament(games=4)))
    assert len(results.ranking) == 4
    with pytest.raises(hatsim.InputError, match="out="):
        _ = results.rows


def test_results_are_readable_when_the_first_game_fails():
    class Mute:
        def act(self, view, rng):
            pass

    with pytest.raises(hatsim.BotError, match="illegal move None") as caught:
        hatsim.tournament(bots=[Mute()], games=4)
    results = caught.value.results
    assert (results.summary["games"], len(results.rows)) == (0, 0)
    assert "Mute" in str(results)


@every_game_one_quickly
@pytest.mark.real_plots
def test_the_results_folder(name, tmp_path):
    results = hatsim.tournament(name, ["random"], games=12, out=tmp_path / "new" / "[run]")
    folder = tmp_path / "new" / "[run]"
    summary = json.loads((folder / "summary.json").read_text())
    assert (summary["format"], summary["games"]) == ("hatsim-results/1", 12)
    assert {"win_rate", "mean_score"} <= set(summary["bots"]["random"])
    for figure in filter(None, summary["bots"]["random"].values()):
        assert set(figure) == {"value", "low", "high"}
        assert figure["low"] is None or figure["low"] <= figure["value"] <= figure["high"]
    assert {path.stem for path in folder.glob("*.png")} == set(results.plot_names)
    loaded = hatsim.Results.load(folder)
    assert (loaded.summary, str(loaded)) == (results.summary, str(results))
    assert loaded.rows.equals(results.rows)


def test_a_folder_with_files_is_never_overwritten(tmp_path):
    (tmp_path / "summary.json").write_text("mine")
    for out in (tmp_path, tmp_path / "summary.json"):
        with pytest.raises(hatsim.InputError, match=tmp_path.name):
            hatsim.tournament(games=4, out=out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("width", [60, 80, 100])
def test_a_narrow_terminal_shows_every_figure_whole(width):
    results = hatsim.tournament("not_a_hat", ["bluffer", "bluffer(capacity=2, lies=0.5)"], games=400)
    console = Console(width=width, force_terminal=True, color_system=None, file=io.StringIO())
    console.print(results)
    figures = re.compile(r"[\d.]+%|[\d.]+\.\.[\d.]+")
    shown, wide = (figures.findall(text) for text in (console.file.getvalue(), str(results)))
    assert len(wide) > 30
    assert sorted(shown) == sorted(wide)
