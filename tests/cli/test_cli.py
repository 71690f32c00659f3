import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import every_game, hat_record, play_randomly

import hatsim
from hatsim.core.registry import find_game


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr(hatsim.Results, "save_report", lambda _, folder: (folder / "report.html").touch())


def write_records(*records):
    Path("games.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return "games.jsonl"


def test_help_imports_neither_numba_nor_matplotlib():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "hatsim", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not {"numba", "matplotlib"} & imported
    assert all(command in done.stdout for command in ("tournament", "replay", "bots"))


@pytest.mark.lowest
def test_a_tournament_with_no_arguments(run):
    status, output, errors = run("tournament")
    (folder,) = Path("runs").iterdir()
    assert status == 0
    assert all(text in output for text in ("perfect", "strategist", "counter", "bluffer", str(folder)))
    assert "Warning" not in output + errors
    assert "100%" in errors
    assert json.loads((folder / "summary.json").read_text())["compiled"]
    plots = {"win_rates", "bluff_success", "bluffer_against_caller", "game_length"}
    assert plots <= {path.stem for path in folder.glob("*.png")}


@pytest.mark.usefixtures("no_plots")
def test_each_run_gets_a_new_folder(run):
    for _ in range(2):
        run("tournament", "--games", "4")
    assert len(list(Path("runs").iterdir())) == 2


@pytest.mark.usefixtures("no_plots")
def test_the_arguments_mean_what_they_do_in_python(run):
    arguments = "--players 3 --set hand=2 --set rounds=match --games 10 --seed 4 --workers 2 --out here"
    assert run("tournament", "--bot", "random", "--bot", "bluffer(capacity=2)", *arguments.split())[0] == 0
    bots = ["random", "bluffer(capacity=2)"]
    expected = hatsim.tournament(bots=bots, players=3, hand=2, rounds="match", games=10, seed=4)
    assert hatsim.Results.load("here").rows.equals(expected.rows)


@pytest.mark.usefixtures("no_plots")
@pytest.mark.parametrize("spec", ["last_move.py:Last", "last_move:Last"])
def test_a_users_bot_in_the_working_folder(run, spec):
    Path("last_move.py").write_text("class Last:\n    def act(self, view, rng): return view.legal_moves[-1]")
    status, output, _ = run("tournament", "--bot", spec, "--games", "4")
    assert status == 0
    assert spec in output


def test_a_failing_bot_leaves_a_record_that_replays(run):
    Path("bad.py").write_text("class Bad:\n    def act(self, view, rng): return 1 / 0")
    status, _, errors = run("tournament", "--bot", "random", "--bot", "bad.py:Bad", "--out", "here")
    assert status == 1
    assert all(text in errors for text in ("bad.py:Bad", "ZeroDivisionError", "failure.json"))
    assert "Traceback" not in errors
    assert run("replay", "here/failure.json")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tournament --game nothat", "Did you mean 'not_a_hat'"),
        ("tournament --bot blufer", "Did you mean 'bluffer'"),
        ("tournament --set hnd=2", "Did you mean 'hand'"),
        ("tournament --set hand", "OPTION=VALUE"),
        ("tournament --players 3 --set players=4", "twice"),
        ("tournament --players 9", "from 2 to 8"),
        ("tournament --games 0", "from 1 to"),
        ("tournament --workers 0", "from 1 to"),
        ("tournament --seed -1", "0 or more"),
        ("bots --game chess", "unknown game"),
        ("replay lost.json", "lost.json"),
        ("replay .", "cannot read"),
    ],
)
def test_errors_are_a_line_on_standard_error(run, arguments, message):
    status, output, errors = run(*arguments.split())
    assert (status, output, len(errors.splitlines())) == (1, "", 1)
    assert message in errors
    assert not list(Path().iterdir())


@every_game
def test_bots_lists_each_games_bots(run, name):
    status, output, _ = run("bots", "--game", name)
    assert status == 0
    assert all(f"  {bot.partition('(')[0]}:" in output for bot in find_game(name).default_bots)


def test_bots_lists_the_suites_fixtures_apart(run):
    players, fixtures = run("bots", "--game", "not_a_hat")[1].split("Fixtures for not_a_hat")
    for name in ("amnesiac", "carrier", "reader", "shill", "typecast"):
        assert f"  {name}:" in fixtures
        assert f"  {name}:" not in players
    assert "  bluffer:" in players
    assert "  bluffer:" not in fixtures
    assert "Fixtures" not in run("bots", "--game", "hats")[1]


def test_bots_lists_parameters(run):
    output = run("bots")[1]
    assert all(word in output for word in ("capacity", "lies=", "suspicion=", "tell=", "d=0.5", "noise=0.25"))


@every_game
def test_replay_prints_a_result_for_each_record(run, name):
    games = [play_randomly(hatsim.Game(name, seed=1), moves) for moves in (3, float("inf"))]
    file = write_records(*(game.to_record() for game in games))
    status, output, _ = run("replay", "--json", file)
    assert status == 0
    assert list(map(json.loads, output.splitlines())) == [
        {"finished": False, "scores": games[0].scores, "winners": []},
        {"finished": True, "scores": games[1].scores, "winners": games[1].winners},
    ]
    assert run("replay", file)[0] == 0


def test_replay_tells_the_game(run):
    moves = ["claim duck", "accept", "claim clock cautious", "refuse"]
    output = run("replay", write_records(hat_record(moves, penalties=1) | {"players": ["Ann", "Bo", "Cy"]}))[
        1
    ]
    told = [
        "Ann has hourglass; Bo has football; Cy has hat",
        "1  Ann gives to Bo and claims duck (confident).\n",
        "2  Bo accepts",
        "3  Bo gives to Ann and claims clock (cautious). False: it is football",
        "4  Ann refuses. The claim was false: Bo takes football",
        "Won by Ann and Cy",
    ]
    places = [output.index(line) for line in told]
    assert places == sorted(places)


def test_a_bad_record_names_the_file_the_move_and_the_rule(run):
    status, _, errors = run("replay", write_records(hat_record(), hat_record(["claim duck", "claim hat"])))
    assert status == 1
    assert all(
        text in errors for text in ("games.jsonl", "record 2", "move 2", "claim hat", "accept or refuse")
    )


def test_a_stored_result_that_differs_is_reported(run):
    record = hat_record(["claim hat", "refuse"]) | {"result": {"scores": [0, 1, 0], "winners": []}}
    status, output, errors = run("replay", "--json", write_records(record))
    assert (status, json.loads(output)["scores"]) == (1, [1, 0, 0])
    assert "[0, 1, 0]" in errors


def test_the_standings_are_printed_before_the_report_is_written(run, monkeypatch):
    monkeypatch.setattr(hatsim.Results, "save_report", lambda *_: print("writing the report"))
    status, output, _ = run("tournament", "--games=8")
    assert status == 0
    assert output.index("Leads in win rate") < output.index("writing the report")


@pytest.mark.parametrize("command", ["demo", "tournament"])
@pytest.mark.parametrize(
    ("out", "message"),
    [("mine", "mine already holds files"), ("mine/thesis.txt", "cannot use mine/thesis.txt")],
)
def test_a_bad_out_is_refused_before_anything_compiles(run, monkeypatch, command, out, message):
    monkeypatch.setattr("hatsim.cli.running.compiled_ahead", lambda schedules: pytest.fail("it compiles"))
    Path("mine").mkdir()
    Path("mine/thesis.txt").touch()
    status, _, errors = run(command, f"--out={out}")
    assert (status, message in errors) == (1, True)
    assert list(Path("mine").iterdir()) == [Path("mine/thesis.txt")]
