"""`hatsim train`, as a user runs it."""

import json
import shlex
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from training_support import MY_CORE, OWN, SHORT_WORDS, files_in

import hatsim
import hatsim_agents
from hatsim.cli.main import main
from hatsim_agents.policies import checkpoint

pytestmark = pytest.mark.slow

SMALL = shlex.split("--tune hidden=16 --tune tables=16 --tune horizon=16 --evaluation-games 8 --out run")
FILES = {"checkpoint.npz", "policy.npz", "curve.json", "curve.png", "tensorboard"} | {
    "run.json",
    "summary.json",
    "report.html",
    "curves.png",
    "behaviour_curves.png",
    "narrow",
    "snapshots",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "run"


@pytest.fixture
def train(folder, monkeypatch, capsys):
    """Trains a small network in the folder, and returns the status and all that was printed."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.delenv("HATSIM_TRACEBACK", raising=False)

    def command(line):
        pairs = zip(SMALL[::2], SMALL[1::2], strict=True)
        small = [word for pair in pairs if f"--tune {pair[1].split('=')[0]}=" not in line for word in pair]
        arguments = ["hatsim", "train", *small, "--steps", "500", "--evaluations", "1", *shlex.split(line)]
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, "".join(capsys.readouterr())

    return command


def progress_in(folder):
    return checkpoint.load(folder / "checkpoint.npz").about["progress"]


@pytest.mark.parametrize(
    ("game", "options", "flags"),
    [
        ("not_a_hat", {"players": 3}, "--network gru --memory none"),
        ("not_a_hat", {}, "--network attention --memory none --tune auxiliary=1"),
        ("not_a_hat", {"players": 2}, "--set actions=relative --memory perfect --memory slots"),
        ("not_a_hat", {}, f"--network {OWN} --memory none"),
        ("hats", {"players": 4}, ""),
        ("hats", {"players": 2}, f"--core {MY_CORE}"),
        ("hats", {"players": 2}, "--network lstm"),
        ("hat_game", SHORT_WORDS, ""),
    ],
)
@pytest.mark.filterwarnings("ignore:hidden has no effect")
def test_self_play_gives_a_bot_for_the_spec_that_is_printed(train, game, options, flags):
    settings = " ".join(f"--set {name}={value}" for name, value in options.items())
    status, output = train(f"--game {game} {settings} {flags}")
    assert status == 0, output
    [spec] = shlex.split(output.partition("--bot")[2].splitlines()[0])
    assert set(hatsim.tournament(game, [spec, "random"], games=4, **options).ranking) == {spec, "random"}


@pytest.mark.filterwarnings("default::hatsim.HatsimWarning")
@pytest.mark.parametrize(("memory", "is_warned"), [("slots(sealed=false)", True), ("slots", False)])
def test_a_recurrent_policy_that_could_get_round_its_memory_model_is_warned_of(train, memory, is_warned):
    status, output = train(f"--network gru --memory {memory}")
    assert status == 0, output
    assert ("does not bind" in output) == is_warned


def test_the_auxiliary_loss_trains_under_a_seal(train):
    status, output = train("--memory slots --network gru --tune auxiliary=1")
    assert status == 0, output
    assert "recall by passes" in output


@pytest.mark.filterwarnings("default::hatsim.HatsimWarning")
def test_team_mates_that_differ_between_training_and_evaluation_are_warned_of(train):
    status, output = train("--game hats --players 4 --against greedy")
    assert status == 0, output
    assert "Give --partner" in output


def test_a_partner_sits_with_the_policy_in_evaluations(train, folder):
    # An untrained policy with a copy of itself is as good as `random`, and so wins about half.
    line = "--game hats --players 4 --against random --tune learning_rate=0 --final-games 400"
    status, output = train(f"{line} --partner perfect")
    assert status == 0, output
    assert progress_in(folder)["evaluations"][-1]["against"]["random"]["win_rate"]["low"] > 0.6
    assert "its partner is 'perfect', not 'greedy'" in train(f"{line} --partner greedy")[1]


def test_a_policy_trained_on_a_task_has_its_table_and_is_scored_on_it_alone(train, folder):
    status, output = train("--task recall-easy")
    assert status == 0, output
    options = checkpoint.load(folder / "policy.npz").about["options"]
    assert (options["players"], options["items"]) == (3, 16)
    assert list(progress_in(folder)["evaluations"][-1]["against"]) == ["careful(capacity=3)"]
    assert list(hatsim.evaluate(folder, games=12).summary["tasks"]) == ["recall-easy"]


@pytest.mark.real_plots
def test_it_learns_and_logs_its_curve(train, folder):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    tuning = "--tune batch=128 --tune epochs=3 --tune learning_rate=0.01"
    status, output = train(f"--against random --steps 12800 --evaluations 2 --evaluation-games 400 {tuning}")
    assert status == 0, output
    assert {path.name for path in folder.glob("[!.]*")} == FILES
    curve = json.loads((folder / "curve.json").read_text())["evaluations"]
    assert [point["steps"] for point in curve] == [6400, 12800]
    rates = [point["against"]["random"]["win_rate"] for point in curve]
    assert rates[-1]["low"] > 1 / 4
    log = EventAccumulator(str(folder / "tensorboard")).Reload()
    assert [event.value for event in log.Scalars("win_rate/random")] == pytest.approx(
        [rate["value"] for rate in rates]
    )
    assert [event.step for event in log.Scalars("training/entropy")] == list(range(256, 12801, 256))
    with Image.open(folder / "curve.png") as image:
        assert np.ptp(np.asarray(image.convert("RGB")), axis=2).any()  # the curves are in colour


def test_a_live_folder_is_refused_and_a_killed_run_resumes(train, folder):
    line = "--against random --steps 256000 --evaluations 500"
    command = [sys.executable, "-m", "hatsim", "train", *SMALL, *line.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        try:
            reports = (text for text in child.stderr if "decisions: wins" in text)
            next(reports), next(reports)  # the first was saved before the second was made
            status, output = train(line)
        finally:
            child.kill()
    assert child.returncode == -signal.SIGKILL
    assert status == 1
    assert "another run is writing to run" in output
    before = progress_in(folder)
    assert before["steps"] >= 512
    assert train(f"--against random --steps {before['steps'] + 256}")[0] == 0
    after = progress_in(folder)
    assert (after["steps"], after["updates"]) == (before["steps"] + 256, before["updates"] + 1)
    assert after["evaluations"][:-1] == before["evaluations"]
    assert {path.name for path in folder.iterdir()} - {".lock"} == FILES


def test_a_folder_of_another_course_is_refused_and_left_alone(train, folder):
    assert train("--tune epochs=1")[0] == 0
    stored = files_in(folder)
    for change, message in {
        "--tune epochs=2": "its hyperparameters.epochs is 1, not 2",
        "--tune epochs=1 --seed 1": "its seed is 0, not 1",
        "--tune epochs=1 --against random": "its against is [], not ['random']",
        "--tune epochs=1 --players 3": "its options.players is 4, not 3",
        "--tune epochs=1 --memory perfect": "not ['perfect']",
        "--game hats": "its game is 'not_a_hat', not 'hats'",
    }.items():
        status, output = train(change)
        assert status == 1
        assert message in output
    assert files_in(folder) == stored


@pytest.mark.parametrize("start", ["run", "run/policy.npz"])
def test_a_new_run_starts_from_anothers_weights(train, folder, start):
    assert train("")[0] == 0
    assert train(f"--start {start} --out next --seed 1 --tune learning_rate=0")[0] == 0
    first, second = (checkpoint.load(path / "policy.npz") for path in (folder, folder.with_name("next")))
    np.testing.assert_equal(second.arrays, first.arrays)
    assert "its network differs in" in train(f"--start {start} --out other --network gru")[1]


def test_a_seed_fixes_the_weights(train, folder):
    runs = {"a": 5, "b": 5, "c": 6}
    assert [train(f"--out {name} --seed {seed}")[0] for name, seed in runs.items()] == [0, 0, 0]
    a, b, c = (checkpoint.load(folder.with_name(name) / "policy.npz").arrays for name in runs)
    np.testing.assert_equal(a, b)
    assert not np.array_equal(a["actor.0.weight"], c["actor.0.weight"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--device abacus", "cannot use the device 'abacus'"),
        ("--device cuda:99", "cannot use the device 'cuda:99'"),
        ("--device meta", "cannot use the device 'meta'"),
        ("--tune epoch=2", "Did you mean 'epochs'"),
        ("--tune epochs=0", "from 1 to 100"),
        ("--tune epochs", "--tune takes NAME=VALUE"),
        ("--set reward=score", "--tune reward=score"),
        ("--game hats --set encoding=ids", "only encoding=features"),
        ("--network tranformer", "network must be mlp, gru"),
        ("--network objects", "Use --memory none"),
        ("--game hats --network objects", "declares no objects"),
        ("--memory none --set encoding=features --tune auxiliary=1", "auxiliary needs encoding=ids"),
        ("--memory none --network gru --set history=0", "history cannot be 0"),
        ("--network lost.py:Net", "there is no file"),
        ("--players 2 --memory perfect --memory slots --against random", "is for self-play"),
        ("--game hats --set actions=relative", "hats has no relative actions"),
        ("--seeds 0", "seeds must be a whole number"),
        ("--set copy=true", "unknown not_a_hat option 'copy'"),
        ("--tune past_share=0.25", "unknown training setting 'past_share'"),
        ("--tune tables=65536 --tune horizon=128 --tune hidden=4096 --network gru", "lower tables, horizon"),
        ("--tune tables=4096 --tune horizon=256 --tune batch=1048576 --tune hidden=4096", "lower batch"),
        ("--start lost", "no such checkpoint"),
        ("--players 3 --judge trained", "players=4"),
        ("--steps 0", "steps must be a whole number from 1"),
        ("--against bluffr", "Did you mean 'bluffer'"),
        ("--judge bluffr", "Did you mean 'bluffer'"),
        ("--against bluffer --partner bluffer", "partner needs a game with teams"),
        ("--game hats --players 4 --partner greedy", "--partner needs --against"),
        ("--game hats --players 4 --against greedy --partner gredy", "Did you mean 'greedy'"),
        ("--task new-partner --partner random", "fixes partner"),
        ("--task bluffing --set memory.capacity=9", "fixes memory"),
        ("--set player=3", "Did you mean 'players'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(train, folder, monkeypatch, line, message):
    monkeypatch.setattr("hatsim.util.sizes.machine_bytes", lambda: 2**34)
    status, output = train(line)
    assert status == 1
    assert message in output
    assert not folder.exists()


def test_a_run_that_diverges_keeps_its_last_checkpoint(train, folder, monkeypatch):
    assert train("")[0] == 0
    sound = checkpoint.load(folder / "checkpoint.npz").arrays
    monkeypatch.setattr("hatsim_agents.learner.ppo.VF_COEF", float("nan"))
    status, output = train(f"--steps {progress_in(folder)['steps'] + 1}")
    assert status == 1
    assert "diverged" in output
    np.testing.assert_equal(checkpoint.load(folder / "checkpoint.npz").arrays, sound)


def test_an_update_too_large_for_memory_is_refused(run):
    table = ("--memory=none", "--set=encoding=features", "--set=history=512")
    status, _, errors = run("train", *table, "--tune=horizon=4096")
    assert status == 1
    assert "limit of 16 GiB" in errors


def test_a_run_keeps_the_defaults_that_it_began_with(train, folder, monkeypatch):
    monkeypatch.setattr("hatsim_agents.learner.config.defaults_for", lambda *_: {"epochs": 2})
    assert train("")[0] == 0
    monkeypatch.setattr("hatsim_agents.learner.config.defaults_for", lambda *_: {"epochs": 9})
    assert train("--steps 900")[0] == 0
    assert checkpoint.load(folder / "checkpoint.npz").about["training"]["epochs"] == 2


def test_a_network_of_the_wrong_shape_is_refused(train, folder):
    (folder.parent / "net.py").write_text(
        "import torch\nclass Net(torch.nn.Module):\n    def __init__(self, spec): super().__init__()\n"
        "    def forward(self, seen, state): return seen, seen[:, 0], state\n"
    )
    # Self-play has relative actions: three plain ones, and five positions and `invent` in two tones.
    assert "of the shapes [(3, 15), (3,), (3, 0)" in train("--network net.py:Net")[1]


def test_the_real_game_is_learned_and_recall_is_reported(folder):
    tune = {"auxiliary": 1, "tables": 64, "horizon": 16}
    flags = {"memory": "none", "network": "objects", "against": "bluffer", "evaluations": 1}
    [cell] = hatsim_agents.train(steps=60_000, tune=tune, out=folder, **flags).summary["cells"]
    [last] = cell["runs"][0]["evaluations"]
    assert last["against"]["bluffer"]["win_rate"]["low"] > 0.5
    assert last["recall"]["3-4"]["low"] > 0.9


def test_relative_actions_reach_half_with_no_tuning(folder):
    results = hatsim_agents.train(
        against="bluffer", actions="relative", steps=500_000, evaluations=1, out=folder
    )
    assert results.figures.filter(figure="win_rate")["value"].item() > 0.5
