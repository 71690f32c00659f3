import json
import re
from pathlib import Path

import pytest
from support import every_game, hat_record

import hatsim
from hatsim import prose
from hatsim.cli import terminal


@pytest.fixture
def typing(monkeypatch):
    def set_lines(*lines):
        waiting = list(lines)

        def read(_):
            line = waiting.pop(0) if waiting else EOFError
            if not isinstance(line, str):
                raise line
            return line

        monkeypatch.setattr("builtins.input", read)

    return set_lines


@every_game
def test_a_whole_game(run, monkeypatch, name):
    monkeypatch.setattr(terminal.HumanPlayer, "_ask", lambda _, view: view.legal_moves[-1])
    short = ["--set=max_turns=1"] if name == "hat_game" else []
    status, output, _ = run("play", f"--game={name}", "--bot=random", "--seed=1", "--name=Zoë", *short)
    [path] = Path("runs/play").iterdir()
    [record] = hatsim.read_records(path)
    assert (status, record["players"].count("Zoë")) == (0, 1)
    assert hatsim.Game.from_record(record).is_finished
    assert "Won by" in output


@pytest.mark.parametrize("leaving", [EOFError, KeyboardInterrupt, "/quit"])
def test_it_asks_again_and_saves_however_the_person_leaves(run, typing, leaving):
    typing("accept", "help", "CLAIM dukc", "CLAIM duck", leaving)
    status, output, _ = run("play", "--seat=0", "--seed=1", "--out=game.json")
    assert status == 0
    assert "must claim what it is" in output
    assert "Did you mean 'duck'?" in output
    assert output.count("memory and bluffing game") == 2
    assert hatsim.read_records("game.json")[0]["moves"][0] == "claim duck confident"
    assert run("play", "--out=game.json")[0] == 1


@pytest.mark.parametrize(
    ("game", "move", "clears"), [("not_a_hat", "duck", True), ("hat_game", "help", False)]
)
def test_the_screen_clears_where_memory_matters(run, typing, monkeypatch, game, move, clears):
    typing(move)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    _, output, _ = run("play", f"--game={game}", "--bot=random", "--seat=0", "--out=game.json")
    assert (terminal.CLEAR in output) == clears
    assert move in hatsim.read_records("game.json")[0]["moves"][0]


@pytest.mark.parametrize(
    ("game", "move", "error"),
    [
        ("not_a_hat", "accept", "played: Ada (me) holds the gift"),
        ("hats", "end", "played: Ada (me) cannot end"),
        ("hats", "seat 0", "'seat'"),
    ],
)
def test_errors_call_the_player_by_name(run, typing, game, move, error):
    typing(move)
    output = run("play", f"--game={game}", "--bot=random", "--seat=0", "--seed=1", "--name=Ada (me)")[1]
    assert error in output
    assert "Ada (me) (you)" in output


def test_a_replay_has_one_name_for_each_player_and_leaves_quotes_alone(run):
    record = hat_record(["claim duck", "claim seat 1"]) | {"players": ["bot", "bot", "Cy"]}
    Path("game.json").write_text(json.dumps(record))
    _, output, errors = run("replay", "game.json")
    assert "bot [0] gives to bot [1]" in output
    assert "('claim seat 1'): bot [1] was offered a gift" in errors
    for flag in ("--json", "--html=game.html"):
        assert run("replay", "game.json", flag)[2] == errors


@pytest.mark.parametrize(
    ("game", "option", "shown"),
    [
        ("hat_game", {}, "hat: (20 slips left)"),
        ("not_a_hat", {"rounds": 2}, "(you), total penalties: 0"),
        ("not_a_hat", {"rounds": 2, "stakes": 1}, "(you), score: 0"),
    ],
)
def test_the_table_names_its_numbers_to_people_and_to_models(run, typing, game, option, shown):
    typing()
    options = [f"--set={key}={value}" for key, value in option.items()]
    assert shown in run("play", f"--game={game}", "--bot=random", "--seat=0", *options)[1]
    assert shown in prose.prompt(hatsim.Game(game, seed=1, **option).view())


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("not_a_hat", "Penalties: 0 for human, 0 for random [1], 0 for random [2], 0 for random [3]."),
        ("hat_game", "Team points: 0 for human and random [2], 0 for random [1] and random [3]."),
    ],
)
def test_scores_stand_apart_from_seat_numbers(run, typing, game, line):
    typing()
    assert line in run("play", f"--game={game}", "--bot=random", "--seat=0", "--seed=1")[1]


def test_advice_in_hats(run, typing):
    typing("/advice")
    assert run("play", "--game=hats", "--seat=0")[1].count("simulated games") == 5


@pytest.mark.parametrize("name", ["not_a_hat", "hats"])
def test_records_give_the_figures_of_their_tournament(name):
    results = hatsim.tournament(name, ["bluffer", "random"], games=48)
    again = hatsim.Results.from_records(map(results.record, range(48)))
    assert again.rows.equals(results.rows)
    for key in ("bots", "pairings", "win_rate_by_seat", "game_length", "head_to_head"):
        assert again.summary[key] == results.summary[key]


def test_a_folder_of_records_gets_a_report(run):
    whole = hat_record(["claim hat", "refuse"], penalties=1) | {"players": ["Ada", "Bo", "Cy"]}
    Path("mine").mkdir()
    Path("mine/one.json").write_text(json.dumps(whole), "utf-16")
    Path("mine/two.JSONL").write_text(json.dumps(hat_record(penalties=1)))
    status, output, _ = run("report", "mine")
    [folder] = Path("runs").iterdir()
    assert (status, (folder / "report.html").exists()) == (0, True)
    assert "1 unfinished games are left out" in output
    assert hatsim.Results.load(folder).summary["bots"]["Bo"]["win_rate"]["value"] == 0.5
    Path("mine/wider.json").write_text(json.dumps(hat_record(["claim hat", "refuse"], penalties=1, items=50)))
    assert "wider.json, line 1: it has items=50" in run("report", "mine")[2]


@pytest.mark.parametrize(("columns", "players"), [(80, 3), (60, 4), (40, 2)])
def test_hats_fits_the_terminal_with_whole_cards_and_moves(run, monkeypatch, columns, players):
    monkeypatch.setenv("COLUMNS", str(columns))
    asked = terminal.HumanPlayer._ask
    legal_moves = set()

    def list_moves_and_play(player, view):
        legal_moves.update(view.legal_moves)
        lines = iter(["/moves", view.legal_moves[0]])
        monkeypatch.setattr("builtins.input", lambda _: next(lines))
        return asked(player, view)

    monkeypatch.setattr(terminal.HumanPlayer, "_ask", list_moves_and_play)
    flags = ["--game=hats", f"--players={players}", "--bot=random", "--seed=1", "--out=game.json"]
    status, output, _ = run("play", *flags, "--name=Ada King-Noel, Countess")
    assert status == 0
    lines = output.splitlines()
    assert [line for line in lines if len(line) > columns] == []
    assert [line for line in lines if line.count("[") != line.count("]")] == []
    assert [line for line in lines if re.search(r"\w-$|exchange \w\d$", line)] == []
    assert [move for move in legal_moves if move not in output] == []
