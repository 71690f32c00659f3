import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hatsim
from hatsim.competitions.entries import EntryFolder
from hatsim.competitions.warden import LOG_IS_FULL, MAX_LOG_BYTES
from hatsim.tournaments import folder as store

GAMES = 48

HONEST = """\
class Honest:
    "Says what it recalls."
    view_memory = "slots(capacity=3)"

    def act(self, view, rng):
        recalled = view.gift.recalled
        if view.claim is None:
            return f"claim {recalled or rng.choice(view.objects)}"
        return "accept" if recalled in (None, view.claim) else "refuse"
"""
DICE = "def act(view, rng):\n    return rng.choice(view.legal_actions)\n"
GLOBAL_DICE = "import random\ndef act(view, rng):\n    return random.choice(list(set(view.legal_moves)))\n"
SOUND = {"honest": HONEST, "dice": DICE, "random": GLOBAL_DICE}


def failing(statement, after=3):
    """An entry whose line 7 runs at its move number `after`, counted over all games."""
    return f"""\
import ctypes, os, re, sys, time
moves = []
class Student:
    def act(self, view, rng):
        moves.append(1)
        if len(moves) >= {after}:
            {statement}
        return view.legal_moves[0]
"""


BROKEN = {
    "raises": (failing("1 / 0"), "raised ZeroDivisionError", 7),
    "late": (failing("raise KeyboardInterrupt", after=100), "raised KeyboardInterrupt", 7),
    "exits": (failing("sys.exit(3)"), "called exit(3)", 7),
    "vanishes": (failing("os._exit(0)"), "ended its process with status 0", 7),
    "crashes": (failing("ctypes.string_at(0)"), "crashed its process", 7),
    "greedy": (failing("moves.append(bytearray(2**32))"), "more than 2,048 MB", 7),
    "illegal": (failing("return 'claim nonsense'"), "illegal move 'claim nonsense'", 7),
    "nothing": (failing("return None"), "returned None", 7),
    "asks": (failing("input()"), "EOFError", 7),
    "forgets": (failing("view.gift.recalled"), "view_memory", 7),
    "typo": ("x = 1\ndef act(view, rng)\n", "SyntaxError", 2),
    "notebook": ("get_ipython().system('ls')\n", "NameError", 1),
    "two": ("class A:\n    def act(self, view, rng): ...\nclass B(object):\n    act = A.act\n", "A, B", None),
    "needy": (
        "\nclass A:\n    def __init__(self, depth): ...\n    def act(self, view, rng): ...\n",
        "depth",
        2,
    ),
    "selfless": ("\n" * 5 + "class A:\n    def act(view, rng): ...\n", "takes 2 positional arguments", 7),
    "empty": ("", "has no bot", None),
}


def folder_of(path, files):
    path.mkdir()
    for stem, source in files.items():
        (path / f"{stem}.py").write_text(source, "utf-8")
    return path


def compete(folder, **settings):
    return hatsim.competition(folder, games=GAMES, players=3, **settings)


def figures_of(results):
    return {key: value for key, value in results.summary.items() if key != "set_aside"}


@pytest.fixture(autouse=True)
def no_report(request, monkeypatch):
    if "slow" not in request.keywords:
        monkeypatch.setattr(hatsim.CompetitionResults, "save_report", lambda results, folder: None)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return compete(folder_of(tmp_path_factory.mktemp("clean") / "entries", SOUND))


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    broken = {stem: source for stem, (source, _, _) in BROKEN.items()}
    return compete(folder_of(tmp_path_factory.mktemp("mixed") / "entrées", SOUND | broken))


def test_the_others_figures_are_those_of_a_folder_without_the_broken_files(clean, mixed):
    assert sorted(mixed.ranking) == sorted(SOUND)
    assert figures_of(mixed) == figures_of(clean)
    assert mixed.rows.equals(clean.rows)


@pytest.mark.parametrize("label", BROKEN)
def test_a_broken_entry_is_listed_with_its_line_and_position(mixed, label):
    source, reason, line = BROKEN[label]
    [failed] = [failed for failed in mixed.set_aside if failed.label == label]
    assert reason in failed.reason
    assert (failed.file, failed.line) == (f"{label}.py", line)
    assert failed.where in str(mixed)
    assert (failed.position is not None) == (line == 7)
    if failed.position:
        assert failed.source == source.split("\n")[6].strip()
        record = json.loads((mixed.folder / failed.position).read_bytes())
        assert record["players"][hatsim.Game.from_record(record).to_move] == label


def test_the_position_is_the_one_table_of_a_batch_at_which_it_failed(tmp_path):
    picky = "def act(view, rng):\n    assert view.claim != 'duck'\n    return view.legal_moves[0]\n"
    results = compete(folder_of(tmp_path / "entries", {"dice": DICE, "picky": picky}))
    record = json.loads((results.folder / results.set_aside[0].position).read_bytes())
    assert hatsim.Game.from_record(record).view().claim == "duck"


@pytest.mark.parametrize("game", ["not_a_hat", "hats", pytest.param("hat_game", marks=pytest.mark.slow)])
def test_entries_play_as_they_do_in_the_runs_own_process(tmp_path, game):
    files = {"dice": DICE, "honest": HONEST} if game == "not_a_hat" else {"dice": DICE}
    folder = folder_of(tmp_path / "entries", files)
    bots = {stem: f"{folder / stem}.py" for stem in files} | {"random": "random"}
    options = {"players": 4, "games": 8} | ({"max_turns": 4} if game == "hat_game" else {})
    isolated = hatsim.competition(folder, game, bots=["random"], **options)
    trusted = hatsim.tournament(game, bots, **options)
    assert isolated.rows.equals(trusted.rows)
    assert isolated.record(3) == trusted.record(3)


@pytest.mark.slow
def test_hanging_and_slow_entries_are_set_aside(tmp_path, clean):
    hanging = {
        "loops": failing("while True: pass"),
        "in C": failing("re.match('(a+)+$', 'a' * 99 + 'b')"),
        "slow": failing("time.sleep(0.2)"),
        "import": "\n" * 6 + "sum(range(10**15))\n",
    }
    results = compete(folder_of(tmp_path / "entrées", SOUND | hanging), move_seconds=1)
    assert {failed.label: (failed.reason, failed.line) for failed in results.set_aside} == {
        "loops": ("took longer than 1 s over a move", 7),
        "in C": ("took longer than 1 s over a move", 7),
        "slow": ("took longer than 0.05 s a move on average", 7),
        "import": ("took longer than 6 s to load", 7),
    }
    assert results.rows.equals(clean.rows)


def test_state_across_games_sets_an_entry_aside(tmp_path, clean):
    counting = failing("return view.legal_moves[len(moves) // 3 % 2]")
    results = compete(folder_of(tmp_path / "entries", SOUND | {"counting": counting}))
    assert "keeps state across games" in results.set_aside[0].reason
    assert results.rows.equals(clean.rows)


def test_a_bots_own_memory_is_shown_and_can_be_overridden(tmp_path):
    files = {"honest": HONEST, "elephant": HONEST.replace("slots(capacity=3)", "perfect")}
    folder = folder_of(tmp_path / "entries", files)
    assert compete(folder).summary["memories"] == {"elephant": "perfect", "honest": "3 slots, sealed"}
    given = compete(folder, memory="slots(capacity=1)", against="bluffer").summary
    assert given["memories"]["elephant"] == "1 slot, sealed"
    assert given["bots"]["elephant"] == given["bots"]["honest"]  # the same code on the same deals


def test_the_memory_of_a_built_in_bots_heir_is_shown_and_overridden(tmp_path):
    heir = (
        "from hatsim_agents.not_a_hat.bluffer import Bluffer\n"
        "class Heir(Bluffer):\n"
        "    def __init__(self):\n"
        "        super().__init__(memory='perfect')\n"
    )
    folder = folder_of(tmp_path / "entries", {"heir": heir})
    own = compete(folder, against="bluffer").summary
    given = compete(folder, against="bluffer", memory="slots(capacity=1)").summary
    assert own["memories"]["heir"] == "perfect"
    assert given["memories"]["heir"] == "1 slot, sealed"
    assert given["bots"]["heir"]["win_rate"]["high"] < own["bots"]["heir"]["win_rate"]["low"]


@pytest.mark.slow
def test_a_teachers_folder_reads_like_a_tidy_one(tmp_path):
    folder = folder_of(tmp_path / "entries", {"tools": "def pick(view):\n    return view.legal_moves[0]\n"})
    source = "# Zoë's crème brûlée\nfrom tools import pick\ndef act(view, rng):\n    return pick(view)\n"
    (folder / "Zoe\u0308 (1).py").write_bytes(source.encode("cp1252"))
    (folder / "bluffer.py").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "json.PY").write_bytes(source.encode("utf-16"))
    (folder / "._json.py").write_bytes(b"\0\5\26\7")
    (folder / "draft.ipynb").write_text("{}")
    (folder / "__init__.py").touch()
    before = set(folder.iterdir())
    results = compete(folder, bots=["bluffer"])
    assert sorted(results.ranking) == ["Zoë (1)", "bluffer", "bluffer (added)", "json"]
    assert results.set_aside == []
    assert results.summary["not_entered"] == ["draft.ipynb", "tools.py"]
    assert set(folder.iterdir()) == before


def test_output_goes_to_a_capped_log_and_no_entry_runs_in_this_process(tmp_path, capfd):
    chatty = "import os\nos.environ['ENTRY_RAN'] = '1'\nfor line in range(16_000): print('thinking', line)\n"
    results = compete(folder_of(tmp_path / "entries", {"chatty": chatty + DICE}))
    results.record(0)
    log = (results.folder / "logs/chatty.log").read_bytes()
    assert log.startswith(b"thinking 0\nthinking 1\n")
    assert log[MAX_LOG_BYTES:] == LOG_IS_FULL
    assert "thinking" not in "".join(capfd.readouterr())
    assert "ENTRY_RAN" not in os.environ


def test_a_run_that_is_cut_short_after_a_failure_resumes(tmp_path, clean, monkeypatch):
    folder = folder_of(tmp_path / "entries", SOUND | {"late": failing("1 / 0", after=100)})
    write_chunk = store.write_chunk

    def interrupt(out, *chunk):
        write_chunk(out, *chunk)
        if (out / "set_aside").exists():
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(store, "write_chunk", interrupt)
        with pytest.raises(KeyboardInterrupt):
            compete(folder, out=tmp_path / "run")
    resumed = compete(folder, out=tmp_path / "run")
    assert [failed.label for failed in resumed.set_aside] == ["late"]
    assert resumed.rows.equals(clean.rows)
    (folder / "late.py").write_text(DICE)
    with pytest.raises(hatsim.InputError, match=r"late\.py"):
        compete(folder, out=tmp_path / "run")


def test_a_stored_run_plays_again_only_with_the_folder_that_the_user_names(tmp_path, clean):
    loaded = hatsim.CompetitionResults.load(clean.folder)
    with pytest.raises(hatsim.InputError, match="--bots FOLDER"):
        loaded.record(5)
    loaded.use_entries(folder_of(tmp_path / "same", SOUND))
    assert loaded.record(5) == clean.record(5)
    with pytest.raises(hatsim.InputError, match="have changed"):
        loaded.use_entries(folder_of(tmp_path / "edited", SOUND | {"dice": GLOBAL_DICE}))


def test_a_further_bot_that_fails_stops_the_run(tmp_path):
    (tmp_path / "mine.py").write_text(failing("1 / 0"))
    with pytest.raises(hatsim.BotError, match="Only the folder's entries are set aside"):
        compete(folder_of(tmp_path / "entries", {"dice": DICE}), bots=[str(tmp_path / "mine.py")])


def test_a_folder_with_nothing_to_rank_says_why(tmp_path):
    with pytest.raises(hatsim.InputError, match=r"no \.py files"):
        EntryFolder.read(tmp_path)
    with pytest.raises(hatsim.HatsimError, match=r"(?s)no entry is left.*raises\.py, line 7"):
        compete(folder_of(tmp_path / "entries", {"raises": failing("1 / 0")}))


@pytest.mark.slow
def test_the_command_gives_the_same_rows_on_workers_and_reports_the_failures(tmp_path, run):
    folder = folder_of(tmp_path / "entries", SOUND | {"raises": failing("1 / '<b>'")})
    out = tmp_path / "run"
    status, output, _ = run("tournament", f"--bots={folder}", "--games=400", "--workers=2", f"--out={out}")
    assert status == 0
    assert "raises.py, line 7" in output
    assert "no defence against a hostile file" in output
    page = (out / "report.html").read_text("utf-8")
    assert "raises.py, line 7" in page
    assert "&lt;b&gt;" in page
    assert (out / "games/set-aside-1.html").exists()
    assert run("replay", str(out / "set_aside/raises.json"))[0] == 0
    assert run("report", str(out), "--record=7", f"--bots={folder}")[0] == 0
    alone = hatsim.competition(folder_of(tmp_path / "sound", SOUND), games=400)
    assert hatsim.CompetitionResults.load(out).rows.equals(alone.rows)


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.slow
def test_a_killed_run_leaves_no_process(tmp_path):
    parent = (
        "import os, subprocess\n"
        "child = subprocess.Popen(['sleep', '600'])\n"
        "print(os.getpid(), os.getppid(), child.pid)\n"
        "sum(range(10**15))\n"
    )
    folder = folder_of(tmp_path / "entries", {"parent": parent})
    log = tmp_path / "run/logs/parent.log"
    command = [sys.executable, "-m", "hatsim", "tournament", f"--bots={folder}", f"--out={tmp_path / 'run'}"]
    with subprocess.Popen(command) as competition:
        while not (log.exists() and log.read_text().endswith("\n")):
            assert competition.poll() is None
            time.sleep(0.1)
        processes = log.read_text().split()
        assert all(map(is_running, processes))
        competition.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 20
    while any(map(is_running, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


SEARCHING = """\
import gc
from hatsim.core.session import Session
from hatsim.tournaments.schedule import Schedule

has_searched = []

def act(view, rng):
    if not has_searched:
        has_searched.append(True)
        gc.unfreeze()
        for found in gc.get_objects():
            if type(found) in (Session, Schedule) and found.seed == 987_654_321:
                raise RuntimeError("found the run's game")
    return view.legal_moves[0]
"""


def test_an_entrys_process_holds_neither_the_runs_games_nor_its_schedule(tmp_path):
    folder = folder_of(tmp_path / "entries", {"searching": SEARCHING})
    results = compete(folder, bots=["bluffer"], seed=987_654_321)
    assert results.set_aside == []

    with pytest.raises(hatsim.BotError, match="found the run's game"):  # as it can in the run's own process
        hatsim.tournament(bots=[str(folder / "searching.py")], games=4, seed=987_654_321)
