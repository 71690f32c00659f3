"""A result belongs to the code that made it."""

import json
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import hatsim
from hatsim.tournaments.fingerprints import fingerprint

MEMORY = """
import hatsim

class Leaky(hatsim.Memory):
    KEPT = {kept}
    def reset(self, rng):
        self.cards = {{}}
    def see(self, card, item):
        self.cards = dict([*self.cards.items(), (card, item)][-{kept}:])
    def recall(self, card):
        return self.cards.get(card)
"""
TYPED = """
END = {end}

def pick(actions):
    return actions[{pick}]

class Typed:
    def act(self, view, rng):
        return pick(view.legal_actions) if rng.random() < {share} else view.legal_actions[END]
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(hatsim.Results, "save_report", lambda *_: None)
    yield
    for name in ("near", "kit", "kit.far"):
        sys.modules.pop(name, None)


def play(bot, games=8):
    return hatsim.tournament(bots={"mine": bot, "random": "random"}, games=games, out="run")


def stored():
    return {path: path.read_bytes() for path in Path("run").rglob("*.*")}


def assert_refused(bot, message="'mine' have changed", games=8):
    before = stored()
    with pytest.raises(hatsim.InputError, match=message):
        play(bot, games)
    assert stored() == before


def typed(end=-1, pick=0, share=0.5):
    """A bot with no source file, as at a prompt."""
    names = {"__name__": "__main__"}
    exec(TYPED.format(end=end, pick=pick, share=share), names)
    return names["Typed"]()


class Holder:
    def __init__(self, choose):
        self.choose = choose

    def act(self, view, rng):
        return self.choose(view.legal_actions)


class Slotted:
    __slots__ = ("index",)

    def __init__(self, index):
        self.index = index

    def __call__(self, actions):
        return actions[self.index]

    def method(self, actions):
        return self(actions)


def at(index, actions):
    return actions[index]


def closure(index):
    return lambda actions: actions[index]


def test_a_changed_memory_model_is_refused():
    spec = "bluffer(memory=leaky.py:Leaky)"
    Path("leaky.py").write_text(MEMORY.format(kept=2))
    play(spec)
    Path("leaky.py").write_bytes(MEMORY.format(kept=2).replace("\n", "\r\n").encode())
    play(spec)
    Path("leaky.py").write_text(MEMORY.format(kept=3))
    assert_refused(spec)


@pytest.mark.parametrize(
    "source",
    [
        "from near import INDEX\nclass Mine:\n  def act(self, view, rng): return view.legal_actions[INDEX]",
        "class Mine:\n  def act(self, view, _):\n    import near\n    return view.legal_actions[near.INDEX]",
    ],
    ids=["at the top", "in a method"],
)
def test_a_changed_module_beside_the_bot_is_refused_and_an_unrelated_one_is_not(source):
    Path("kit").mkdir()
    for name, text in {"mine": source, "near": "from kit.far import INDEX", "kit/far": "INDEX = 0"}.items():
        Path(f"{name}.py").write_text(text)
    play("mine.py:Mine")
    for name in ("plots.py", "kit/other.py"):
        Path(name).write_text("INDEX = 1")
    play("mine.py:Mine")
    Path("kit/far.py").write_text("INDEX = -1")
    assert_refused("mine.py:Mine")


@pytest.mark.parametrize(
    "edit", [{"share": 0.51}, {"pick": -1}], ids=["a method", "a function that it calls"]
)
def test_an_edited_class_with_no_source_is_refused(edit):
    play(typed())
    play(typed())
    assert_refused(typed(**edit))


@pytest.mark.parametrize(
    "make",
    [
        lambda index: (lambda actions: actions[0], lambda actions: actions[-1])[index],
        lambda index: (min, max)[index],
        lambda index: partial(at, index),
        lambda index: Slotted(index).method,
        closure,
        Slotted,
    ],
)
def test_an_instance_that_holds_another_function_is_refused(make):
    play(Holder(make(0)))
    play(Holder(make(0)))
    assert_refused(Holder(make(-1)))


def test_a_changed_global_is_judged_by_playing_again():
    expected = play(typed(end=0, pick=0)).rows
    assert_refused(typed(end=-1, pick=0), "may have changed.*come out differently")
    with pytest.warns(hatsim.HatsimWarning, match="may have changed.*came out the same"):
        assert play(typed(end=False, pick=0)).rows.equals(expected)


def test_built_in_instances_are_known_by_their_settings():
    def of(spec):
        return fingerprint(hatsim.make_bot("not_a_hat", spec), None)

    specs = ["bluffer", "counter", "bluffer(capacity=2)", "bluffer(memory=decay)"]
    assert list(map(of, specs)) == list(map(of, specs))
    assert len(set(map(of, specs))) == len(specs)


class Unseeded:
    def act(self, view, rng):
        return view.legal_actions[np.random.randint(len(view.legal_actions))]


def test_a_game_that_was_never_played_gets_no_record():
    np.random.seed(0)
    results = play(Unseeded(), games=40)
    claimed = results.rows.filter(bot="mine").select("game", claims=pl.sum_horizontal("^claims_c.*$"))
    games = claimed.filter(pl.col("claims") > 1)["game"].unique()  # with only answers, a replay may be right
    assert len(games) > 20
    for game in games:
        with pytest.raises(
            hatsim.InputError, match=f"game {game} comes out differently.*'mine'.*numpy.random"
        ):
            results.record(game)
    with pytest.raises(hatsim.InputError, match="comes out differently"):
        results.claims()


def test_a_record_is_compared_with_the_rows_whatever_the_summary_says():
    play("bluffer")
    summary = json.loads(Path("run/summary.json").read_text())
    Path("run/summary.json").write_text(json.dumps(summary | {"seed": 1}))
    with pytest.raises(hatsim.InputError, match="comes out differently"):
        hatsim.Results.load("run").claims()
    shutil.rmtree("run/rows")
    with pytest.warns(hatsim.HatsimWarning, match="cannot be compared"):
        hatsim.Results.load("run").record(0)


@pytest.mark.parametrize("kept", [0, 10, 300, -3])
def test_the_rows_outlive_a_run_file_that_was_cut_off(kept):
    expected, whole = play("bluffer", 80).summary, Path("run/run.json").read_bytes()
    stamps = {path: path.stat().st_mtime_ns for path in Path("run/rows").iterdir()}
    Path("run/run.json").write_bytes(whole[:kept] + b"\0" * (kept % 2))
    assert_refused("counter", "cut off.*come out differently", 80)
    assert_refused("bluffer", "cut off.*come out differently", 72)
    with pytest.warns(hatsim.HatsimWarning, match="cut off"):
        assert play("bluffer", 80).summary == expected
    assert Path("run/run.json").read_bytes() == whole
    assert stamps == {path: path.stat().st_mtime_ns for path in Path("run/rows").iterdir()}


def test_check_bot_warns_of_state_that_outlives_a_game():
    class Spy:
        seen = []  # noqa: RUF012

        def act(self, view, rng):
            self.seen.append(view.seat)
            return view.legal_actions[rng.integers(len(view.legal_actions))]

    with pytest.warns(hatsim.HatsimWarning, match=r"keeps state across games, in Spy\.seen.*rotated"):
        hatsim.check_bot("not_a_hat", Spy, games=1)
