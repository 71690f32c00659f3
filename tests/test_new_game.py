"""The guide's Kuhn poker, copied into a copy of the package as the guide says."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import hatsim

SCRIPT = """
import gymnasium, hatsim
from gymnasium.utils.env_checker import check_env
from hatsim.cli.main import app

hatsim.check_game("kuhn", first=1)
check_env(gymnasium.make("hatsim/Kuhn-v0").unwrapped, skip_render_check=True)
bot = "hatsim.games.kuhn.equilibrium:Equilibrium"
hatsim.check_bot("kuhn", bot)
app(["tournament", "--game=kuhn", f"--bot={bot}", "--games=40000", "--out=run"], standalone_mode=False)
figure = hatsim.Results.load("run").summary["bots"][bot]["first_seat_value"]
assert figure["low"] < -1 / 18 < figure["high"] < 0, figure
app(["play", "--game=kuhn", "--out=played.json"], standalone_mode=False)
app(["replay", "played.json", "--html=played.html"], standalone_mode=False)
"""


def test_a_fourth_game_is_one_folder(tmp_path):
    shutil.copytree(Path(hatsim.__file__).parent, tmp_path / "hatsim")
    shutil.copytree(Path(__file__).parent.parent / "docs/kuhn", tmp_path / "hatsim/games/kuhn")
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        input="bet\nbet\n",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert "Won by" in done.stdout
    assert "Kuhn poker" in (tmp_path / "played.html").read_text("utf-8")
