"""What a training run's folder survives: lost files, edited code, a full disk and workers elsewhere."""

import errno
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from training_support import files_in

import hatsim
import hatsim_agents
from hatsim.migrations.training import is_finished_training, training_settings
from hatsim.runs.kinds import holds_a_run, load_results
from hatsim.sdk.sweeps import TrainResults, Workers, execute
from hatsim_agents.learner.flags import TrainFlags
from hatsim_agents.policies import checkpoint

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[2] / "promises" / "stored"
SMALL = {"steps": 128, "evaluations": 1, "evaluation_games": 4, "against": "random"}
TUNE = {"hidden": 8, "tables": 8, "horizon": 8}
NETWORK = """
import torch

class Net(torch.nn.Module):
    def __init__(self, spec):
        super().__init__()
        self.inner = torch.nn.Linear(spec.size, 8)
        self.outer = torch.nn.Linear(8, spec.actions + 1)

    def forward(self, seen, state):
        output = self.outer(torch.relu(self.inner(seen)))
        return output[:, 1:], output[:, 0], state
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(monkeypatch):
    """Trains a small network, and draws no report."""
    monkeypatch.setattr(TrainResults, "save_report", lambda *_: None)
    return lambda **flags: hatsim_agents.train(**{"out": "run", "tune": TUNE} | SMALL | flags)


@pytest.mark.real_plots
def test_a_single_run_is_reopened_and_reported(train, run):
    results = train()
    assert TrainResults.load("run").figures.equals(results.figures)
    assert is_finished_training(Path("run"))
    assert run("report", "run", "--tables", "csv")[0] == 0
    assert len(Path("run/runs.csv").read_text("utf-8-sig").splitlines()) == 2


@pytest.mark.parametrize("release", [1, 2])
def test_a_run_of_an_earlier_release_opens_and_resumes_with_its_files_unchanged(release, train):
    folder = Path(shutil.copytree(STORED / f"unsealed-{release}" / "training", "run"))
    before = files_in(folder)
    settings = training_settings(folder)
    stored = TrainResults.load(folder)
    assert is_finished_training(folder)
    assert load_results(folder).contents().tables
    assert holds_a_run(folder)
    flags = {"against": "bluffer", "memory": "slots(capacity=1)", "tune": {}, "steps": 64}
    with pytest.raises(hatsim.InputError, match="its seed is 0, not 1"):
        train(**flags, seed=1)
    assert files_in(folder) == before
    assert train(**flags).figures.equals(stored.figures)
    assert files_in(folder).items() >= before.items()
    assert training_settings(folder) == settings


def test_a_sweep_of_an_earlier_release_refuses_other_settings_and_gains_a_seed(monkeypatch):
    monkeypatch.setattr(TrainResults, "save_report", lambda *_: None)
    shutil.copytree(STORED / "sweep-results-1", "run")
    flags = {"config": STORED / "sweep-1.toml", "out": "run", "seed": 2, "seeds": 1}
    before = files_in("run")
    with pytest.raises(hatsim.InputError, match=r"its hyperparameters\.entropy is 0\.01, not 0\.5"):
        hatsim_agents.train(**flags, tune={"entropy": 0.5})
    assert files_in("run") == before
    assert len(hatsim_agents.train(**flags).policies) == 2 * 3
    old, new = (training_settings(Path(f"run/cells/000/seed-{seed}")) for seed in (0, 2))
    assert old == new


def test_a_run_that_is_cut_short_while_it_trains_on_is_unfinished(train, monkeypatch):
    train()
    monkeypatch.setattr("hatsim_agents.learner.ppo.VF_COEF", float("nan"))
    with pytest.raises(hatsim.HatsimError, match="diverged"):
        train(steps=256)
    assert not is_finished_training(Path("run"))
    with pytest.raises(hatsim.InputError, match="unfinished"):
        TrainResults.load("run")


@pytest.mark.parametrize("name", ["policy.npz", "curve.json", "summary.json"])
def test_a_lost_file_is_restored(train, name):
    train()
    content = Path("run", name).read_bytes()
    Path("run", name).unlink()
    train()
    assert Path("run", name).read_bytes() == content


def test_a_policy_whose_checkpoint_is_lost_is_not_trained_over(train):
    train()
    Path("run/checkpoint.npz").unlink()
    before = files_in("run")
    with pytest.raises(hatsim.InputError, match=r"has lost its checkpoint\.npz"):
        train()
    assert files_in("run") == before


@pytest.mark.filterwarnings("ignore:hidden has no effect")
def test_an_edited_network_neither_resumes_nor_plays(train):
    Path("net.py").write_text(NETWORK)
    [spec] = train(network="net.py:Net").policies
    Path("net.py").write_text(NETWORK + "\n# only a comment\n")
    train(network="net.py:Net", steps=192)
    Path("net.py").write_text(NETWORK + "\nclass Unrelated: pass\n")
    assert spec in hatsim.tournament(bots=[spec, "random"], games=4).ranking

    Path("net.py").write_text(NETWORK.replace("relu", "tanh"))
    with pytest.raises(hatsim.InputError, match="has been edited since"):
        train(network="net.py:Net", steps=256)
    with pytest.raises(hatsim.HatsimError, match="has been edited, and no longer computes"):
        hatsim.tournament(bots=[spec, "random"], games=4)
    assert train(network="net.py:Net", start="run", out="next").policies


def test_a_start_that_does_not_fit_leaves_no_folder(train):
    train()
    with pytest.raises(hatsim.InputError, match="its network differs"):
        train(start="run", network="gru", out="next")
    assert not Path("next").exists()


def test_a_full_disk_in_the_log_is_a_plain_error_and_the_run_resumes(train, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("hatsim_agents.learner.board.RecordWriter.flush", full)
        with pytest.raises(hatsim.HatsimError, match=r"cannot write .*tensorboard.*No space left"):
            train()
    assert train().curves["steps"].to_list() == [128]


def test_a_worker_with_its_own_disk_and_device_sends_its_policies_back(train, monkeypatch):
    from hatsim_agents.learner.learner import usable_device

    alone = train(seeds=1, out="alone")
    monkeypatch.setattr("hatsim.runs.side_by_side.is_visible", lambda token: False)
    with ThreadPoolExecutor(1, thread_name_prefix="worker") as executor:
        with pytest.raises(hatsim.InputError, match="cannot use the device 'abacus'"):
            train(seeds=1, device="abacus", executor=executor)

        def only_on_the_worker(name):
            return usable_device("cpu" if threading.current_thread().name.startswith("worker") else name)

        monkeypatch.setattr("hatsim_agents.learner.training.usable_device", only_on_the_worker)
        results = train(seeds=1, device="abacus", executor=executor)
    assert results.policies == ['policy(path="run/seed-0")']
    assert results.figures.equals(alone.figures)
    here, there = (checkpoint.load(Path(out, "seed-0/policy.npz")).arrays for out in ("alone", "run"))
    np.testing.assert_equal(there, here)


def test_the_loop_trains_with_any_algorithm(monkeypatch):
    from hatsim_agents.learner.learner import Learner
    from hatsim_agents.learner.training import Training

    class Idle(Learner):
        def learn(self, remaining):
            self.updates += 1
            return 50, {}

    monkeypatch.setattr(TrainResults, "save_report", lambda *_: None)
    flags = TrainFlags.parse(SMALL | {"tune": TUNE}).for_cell({})
    execute(Training.checked(flags, make_algorithm=Idle), "run", Workers())
    progress = json.loads(Path("run/curve.json").read_bytes())
    assert (progress["steps"], progress["updates"]) == (150, 3)
