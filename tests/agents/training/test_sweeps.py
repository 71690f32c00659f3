"""Seeds and grids of training runs."""

import json
import math
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from training_support import EXPERIMENTS, files_in

import hatsim
import hatsim_agents
from hatsim.sdk.sweeps import (
    SeededRun,
    Sweep,
    SweepCell,
    TrainResults,
    Work,
    Workers,
    execute,
    single_run_summary,
)
from hatsim.statistics.intervals import SHARE
from hatsim.statistics.seeds import across_seeds
from hatsim_agents.learner.flags import TrainFlags

SWEEP = """
title = "<b>Mine</b>"
memory = "slots(sealed=true)"
against = "careful"
steps = 5e2
seeds = 3

[tune]
hidden = [8]
tables = 16
horizon = 16

[grid]
memory.capacity = [1, 2]
stakes = [0, 1]
"""


def estimate(value, half=0.01):
    return {"value": value, "low": value - half, "high": value + half}


@dataclass(frozen=True)
class Fake(SeededRun):
    """Wins a tenth for each slot and a hundredth for each seed, and leaves a file in its folder."""

    flags: TrainFlags
    folder_name = "fake"
    growing = ("steps",)

    @property
    def size(self):
        return 500

    def with_seed(self, seed):
        return replace(self, flags=self.flags.changed({"seed": seed}))

    def steps_in(self, folder):
        return 500

    def description(self):
        flags = self.flags.model_dump(exclude={"seeds", "workers", "grid"})
        return {"format": TrainResults.FORMAT, "config": None} | flags

    def jobs(self, finished):
        return [Work("training", self.train)]

    def train(self, place):
        if not (place.folder / "policy.txt").exists():
            (place.folder / "policy.txt").write_text(str(place.folder))
        rate = int(self.flags.memory[0][15]) / 10 + self.flags.seed / 100
        point = {"steps": 500, "against": {"careful": {"win_rate": estimate(rate, 0.001)}}, "capped": {}}
        return {"hyperparameters": {}, "spec": str(place.folder), "evaluations": [point]}

    def summary(self, finished):
        return single_run_summary(self.description(), finished["training"])


def run_sweep(kind, file, given=None, executor=None):
    flags = TrainFlags.read(file).overridden(given or {})
    cells = flags.cells(lambda settings: SweepCell(settings, kind(flags.for_cell(settings))))
    seeds = range(flags.seed, flags.seed + (flags.seeds or 1))
    with Workers(1, executor) as workers:
        return execute(Sweep(Path("out"), flags.grid, cells, seeds, flags.title, flags.text), "out", workers)


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr(TrainResults, "save_report", lambda *_: None)


@pytest.fixture
def sweep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sweep.toml").write_text(SWEEP)
    return Path("sweep.toml")


def test_seeds_get_students_interval():
    values = [0.49, 0.47, 0.41]
    found = across_seeds(list(map(estimate, values)), SHARE)
    assert (found["low"], found["high"]) == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


def test_equal_seeds_keep_the_luck_of_their_games_and_one_seed_has_no_interval():
    assert across_seeds([estimate(0.5)] * 4, SHARE) == pytest.approx(estimate(0.5, 0.01 / math.sqrt(4)))
    assert across_seeds([estimate(0.5), None], SHARE) == {"value": 0.5, "low": None, "high": None}
    assert across_seeds([estimate(0.1), estimate(0.9)], SHARE) == {"value": 0.5, "low": 0, "high": 1}


@pytest.mark.real_plots
def test_a_grid_ends_in_one_summary_and_report(sweep, run):
    results = run_sweep(Fake, sweep)
    rates = results.figures.filter(figure="win_rate")
    assert rates.select("memory.capacity", "stakes").rows() == [(1, 0), (1, 1), (2, 0), (2, 1)]
    assert rates["value"].to_list() == pytest.approx([0.11, 0.11, 0.21, 0.21])
    assert TrainResults.load("out").summary == json.loads(json.dumps(results.summary))
    assert {path.name for path in Path("out").glob("*.png")} == {"sweep.png", "curves.png"}
    assert "&lt;b&gt;Mine" in Path("out/report.html").read_text("utf-8")
    assert run("report", "out", "--tables", "csv")[0] == 0
    assert len(Path("out/runs.csv").read_text("utf-8-sig").splitlines()) == 1 + 4 * 3
    with pytest.raises(hatsim.InputError, match="another grid"):
        run_sweep(Fake, sweep, {"options": {"stakes": 1}})


def test_capped_evaluations_are_warned_of_by_seed(sweep):
    class Stalling(Fake):
        def train(self, place):
            run = super().train(place)
            run["evaluations"][-1] |= {"games": 40, "capped": {"careful": 20 * (self.flags.seed == 1)}}
            return run

    results = run_sweep(Stalling, sweep)
    for text in (str(results), Path("out/report.html").read_text("utf-8")):
        words = " ".join(text.split())
        assert "stakes=0: 50% of the games were capped for seed 1 against careful (20 of 40)." in words
        assert "The option length" in words


def test_the_opponent_in_training_and_the_one_in_evaluation_have_different_headings(sweep, run):
    sweep.write_text('memory = "slots(capacity=1)"\n[grid]\nagainst = ["bluffer", "counter"]')
    run_sweep(Fake, sweep)
    assert run("report", "out", "--tables", "csv")[0] == 0
    lines = Path("out/cells.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[:2] for line in lines] == [
        ["against", "Evaluated against"],
        ["bluffer", "careful"],
        ["counter", "careful"],
    ]


def test_flags_override_the_file_and_its_axes(sweep):
    flags = TrainFlags.read(sweep).overridden({"steps": 9, "options": {"stakes": 2}, "tune": {"tables": 4}})
    assert list(flags.grid) == ["memory.capacity"]
    cell = flags.for_cell({"memory.capacity": 2, "tune.entropy": 0.1, "against.capacity": 1})
    assert (cell.memory, cell.against) == (["slots(capacity=2, sealed=True)"], ["careful(capacity=1)"])
    assert (cell.steps, cell.options) == (9, {"stakes": 2})
    assert cell.tune == {"hidden": [8], "tables": 4, "horizon": 16, "entropy": 0.1}


def test_new_seeds_join_the_old_ones(sweep, no_report):
    run_sweep(Fake, sweep, {"seeds": 2})
    results = run_sweep(Fake, sweep, {"seed": 5, "seeds": 1, "steps": 600})
    assert [run["seed"] for run in results.summary["cells"][0]["runs"]] == [0, 1, 5]
    assert results.figures.filter(figure="win_rate")["value"][0] == pytest.approx(0.12)
    assert json.loads(Path("out/run.json").read_bytes())["seeds"] == [0, 1, 5]


def test_seeds_and_steps_that_were_asked_for_by_mistake_can_be_taken_back(sweep, no_report):
    class Interrupted(Fake):
        def train(self, place):
            raise KeyboardInterrupt

    run_sweep(Fake, sweep, {"seeds": 1})
    with pytest.raises(KeyboardInterrupt):
        run_sweep(Interrupted, sweep, {"seeds": 200, "steps": 10**9})
    assert len(run_sweep(Fake, sweep, {"seeds": 2, "steps": 1000}).policies) == 4 * 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tune": {"tables": 4}}, "stakes=0, its tune.tables is 16, not 4"),
        ({"against": "bluffer"}, "its against is"),
        ({"steps": 400}, "a seed has had 500 steps"),
        ({"options": {"stakes": 1}}, "another grid"),
    ],
)
def test_other_settings_are_refused_even_for_new_seeds_and_nothing_changes(sweep, no_report, change, message):
    run_sweep(Fake, sweep, {"seeds": 1})
    before = files_in("out")
    with pytest.raises(hatsim.InputError, match=message):
        run_sweep(Fake, sweep, {"seed": 7, "title": "Other"} | change)
    assert files_in("out") == before


@pytest.mark.parametrize(
    ("axis", "value"), [("stakes", 0), ("players", 5), ("memory", "perfect"), ("memory.capacity", 9)]
)
def test_no_axis_changes_what_a_task_fixes(axis, value):
    flags = TrainFlags.parse({"task": "calling"})
    with pytest.raises(hatsim.InputError, match=f"the task calling fixes {axis.partition('.')[0]}"):
        flags.for_cell({axis: value})
    assert flags.for_cell({"against.capacity": 1}).against == ["habitual(capacity=1, lies=[0, 0, 0, 0.7])"]


def test_numpy_values_are_plain_ones(sweep, no_report):
    results = run_sweep(Fake, sweep, {"seeds": np.int64(1), "grid": {"stakes": np.arange(1, 3)}})
    assert TrainResults.load(results.folder).summary["grid"]["stakes"] == [1, 2]


def keys_in(value):
    """Yields each table within a summary together with each of its keys. Of a list, the first will do."""
    if isinstance(value, list) and value:
        yield from keys_in(value[0])
    if isinstance(value, dict):
        for key in list(value):
            yield value, key
            yield from keys_in(value[key])


def test_a_summary_with_any_key_missing_is_refused_or_still_shown(sweep, no_report):
    summary = json.loads(json.dumps(run_sweep(Fake, sweep).summary))
    refused = set()
    for table, key in keys_in(summary):
        value = table.pop(key)
        Path("out/summary.json").write_text(json.dumps(summary))
        table[key] = value
        try:
            results = TrainResults.load("out")
        except hatsim.InputError:
            refused.add(key)
            continue
        assert results.contents().tables
        assert "Win" in str(results)
        assert len(results.curves) > 0
    assert refused >= {"cells", "runs", "evaluations", "grid", "win_rate", "low"}


@pytest.mark.parametrize("shares_the_disk", [True, False])
def test_the_files_of_a_worker_end_up_in_the_folder(sweep, no_report, monkeypatch, shares_the_disk):
    monkeypatch.setattr("hatsim.runs.side_by_side.is_visible", lambda token: shares_the_disk)
    with ThreadPoolExecutor(1) as executor:
        results = run_sweep(Fake, sweep, {"seeds": 1}, executor)
        policy = Path("out/cells/003/seed-0/policy.txt")
        trained_in = policy.read_text()
        run_sweep(Fake, sweep, {"seeds": 2}, executor)
    assert (Path(trained_in) == policy.parent.resolve()) == shares_the_disk
    assert results.policies[-1] == str(policy.parent)
    assert policy.read_text() == trained_in  # the worker was sent what there was, and so went on from it
    assert not list(Path("out").glob(".*.tmp"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the sweep is empty"),
        ('format = "hatsim-study/1"', "reads the format 'hatsim-sweep/1'"),
        ("step = 5", "Did you mean 'steps'"),
        ('steps = "5"', "a number with no quotes"),
        ("[tune]\nseeds = 3", "move it above the first"),
        ("[grid]\nseed = [1, 2]", "seed cannot be varied"),
        ("[grid]\nagainst.capacity = [1]", "give against a spec"),
        ("against = 3", "must be text"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(sweep, text, message):
    sweep.write_text(text)
    with pytest.raises(hatsim.InputError, match=message):
        run_sweep(Fake, sweep)
    assert not Path("out").exists()


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("training/*.toml")), ids=lambda path: path.stem)
def test_a_published_sweep_is_valid(path):
    from hatsim_agents.training import planned_run

    assert planned_run(TrainFlags.read(path), "", Path("nowhere"), has_local_workers=True).size > 0
    assert f"experiments/training/{path.name}" in (EXPERIMENTS.parent / "docs/training_results.md").read_text(
        "utf-8"
    )


@pytest.mark.slow
def test_workers_and_a_cluster_train_what_one_process_does_and_a_sweep_resumes(sweep, client):
    def weights(out, **more):
        flags = {"seeds": 2, "evaluations": 1, "evaluation_games": 8, "stakes": 1, "memory.capacity": 2}
        results = hatsim_agents.train(config=sweep, out=out, **flags, **more)
        assert len(hatsim.tournament(bots=results.policies, games=4, stakes=1).ranking) == 2
        return [
            load(path).arrays["actor.0.weight"].tolist() for path in sorted(Path(out).glob("*/policy.npz"))
        ]

    from hatsim_agents.policies.checkpoint import load

    alone = weights("alone")
    assert alone[0] != alone[1]
    assert weights("local", workers=2) == alone
    kept = Path("alone/seed-0/checkpoint.npz").stat().st_mtime_ns
    shutil.rmtree("alone/seed-1")
    assert weights("alone", executor=client) == alone
    assert Path("alone/seed-0/checkpoint.npz").stat().st_mtime_ns == kept
