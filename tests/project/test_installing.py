"""hatsim as a stranger gets it: in an empty environment, outside the checkout, with no extra."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE

import pytest

from hatsim.core.registry import game_names

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
TOURNAMENT = ["hatsim", "tournament", "--bot=random", "--bot=bluffer", "--games=200"]
SPAWNING = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
import hatsim

class Mine:
    def act(self, view, rng):
        return int(rng.choice(view.legal_actions))

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    rows = hatsim.tournament(bots=[Mine()], games=16).rows
    assert hatsim.tournament(bots=[Mine()], games=16, workers=2).rows.equals(rows)
    with ProcessPoolExecutor(1) as executor:
        assert hatsim.tournament(bots=[Mine()], games=16, executor=executor).rows.equals(rows)
"""


class Machine:
    def __init__(self, home):
        self.home, self.source, self.bin = home, home / "source", home / "venv/bin"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name not in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "NUMBA_BOUNDSCHECK")
        }
        self.env |= {"HATSIM_CACHE": str(home / "cache")}

    def start(self, program, *arguments):
        command = [self.bin / program, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.home, env=self.env, stdout=PIPE, stderr=PIPE, stdin=DEVNULL, text=True
        )

    def run(self, program, *arguments, status=0):
        return finished(self.start(program, *arguments), status)

    def summary(self, folder):
        return json.loads((self.home / folder / "summary.json").read_bytes())

    def installed_files(self):
        paths = (
            path
            for name in ("hatsim", "hatsim_agents")
            for path in self.home.glob(f"venv/lib/*/*/{name}/**/*")
        )
        return {path: path.stat().st_mtime_ns for path in paths}


def finished(process, status=0):
    """Returns its standard error."""
    errors = process.communicate()[1]
    assert process.returncode == status, errors[-3000:]
    return errors


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("new") / "Zoë's café")
    for name in ("hatsim", "agents"):
        shutil.copytree(ROOT / name, machine.source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, machine.source)
    subprocess.run([sys.executable, "-m", "venv", machine.bin.parent], check=True)
    machine.run("python", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", machine.source)
    [wheel] = machine.home.glob("dist/*.whl")
    # Most modules of the libraries are never imported, so only hatsim gets its bytecode in advance.
    machine.run("python", "-m", "pip", "install", "--no-compile", wheel)
    machine.run("python", "-m", "pip", "install", "--no-deps", "--force-reinstall", wheel)
    return machine


def test_a_new_user(machine):
    """One test, as each step uses what the last one installed or compiled."""
    two_first_runs_of_a_read_only_install(machine)
    every_game_runs(machine)
    each_missing_extra_gives_one_line(machine)
    (machine.home / "script.py").write_text(SPAWNING)
    machine.run("python", "script.py")
    machine.run("python", "-c", SPAWNING)  # as in a notebook, the class has no file
    an_upgrade_from_git_replaces_the_compiled_code(machine)


def two_first_runs_of_a_read_only_install(machine):
    files = machine.installed_files()
    modes = {path: path.stat().st_mode for path in files}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    runs = [machine.start(*TOURNAMENT, f"--out={out}") for out in "ab"]
    assert all(re.search(r"compiling(?s:.*)Compiling .* (\d+)/\1 ", finished(run)) for run in runs)
    assert machine.summary("a") == machine.summary("b")
    assert "compiling" not in machine.run(*TOURNAMENT, "--out=c").lower()
    assert machine.installed_files() == files  # the superuser could have written all the same
    for path, mode in modes.items():
        path.chmod(mode)


def every_game_runs(machine):
    bots = {"not_a_hat": ["--bot=trained"], "hats": ["--bot=trained", "--players=2"], "hat_game": []}
    runs = [
        machine.start(
            "hatsim",
            "tournament",
            f"--game={game}",
            "--bot=random",
            *bots[game],
            "--games=4",
            f"--out={game}",
        )
        for game in game_names()
    ]
    for game, run in zip(game_names(), runs, strict=True):
        finished(run)
        assert machine.summary(game)["games"] == 4
        assert (machine.home / game / "report.html").exists()


def each_missing_extra_gives_one_line(machine):
    for extra, arguments in {
        "words": ["tournament", "--game=hat_game"],
        "train": ["train"],
        "cluster": ["tournament", "--scheduler=tcp://127.0.0.1:1"],
        "sb3": ["tournament", "--bot=maskable_ppo(path=model.zip)"],
        "llm": ["tournament", '--bot=llm(endpoint="http://127.0.0.1:1/v1", model=any)'],
    }.items():
        [line] = [
            line
            for line in machine.run("hatsim", *arguments, status=1).splitlines()
            if "compiling" not in line.lower()
        ]
        assert f'pip install ".[{extra}]"' in line
    assert not list(machine.home.glob("runs/*"))


def an_upgrade_from_git_replaces_the_compiled_code(machine):
    bot = machine.source / "agents/hatsim_agents/uniform.py"
    source, changes = re.subn(r"pick_flag\(.*\)", "1 if legal[1] else 3", bot.read_text())
    assert changes == 1
    bot.write_text(source)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "A random bot that never refuses"]):
        subprocess.run(["git", *arguments], cwd=machine.source, check=True, capture_output=True)
    machine.run(
        "python", "-m", "pip", "install", "--no-deps", "--force-reinstall", f"git+{machine.source.as_uri()}"
    )
    assert "compiling" in machine.run(*TOURNAMENT, "--out=d")
    before, after = (machine.summary(out)["bots"]["random"]["call_precision"] for out in "ad")
    assert (before is None, after is None) == (False, True)
