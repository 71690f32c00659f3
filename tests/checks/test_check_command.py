"""`hatsim check`, and the source lines in bots' errors."""

import pytest
from typer.testing import CliRunner

import hatsim
from hatsim.cli.main import app

SOUND = "def act(view, rng):\n    return int(rng.choice(view.legal_actions))\n"
DEEP = "import json\ndef parse(text):\n    return json.loads(text)\ndef act(view, rng):\n    parse('{')\n"
GLOBAL_DRAWS = "import random\ndef act(view, rng):\n    return random.choice(view.legal_moves)\n"


def check(tmp_path, source):
    path = tmp_path / "my bot (1).py"
    path.write_text(source)
    return CliRunner().invoke(app, ["check", str(path), "--games", "40"])


def test_a_sound_bot_passes(tmp_path):
    result = check(tmp_path, SOUND)
    assert result.exit_code == 0
    for words in ("Memory: own notes", "Time per move", "my bot (1).py passed", "worse than random"):
        assert words in result.output


@pytest.mark.parametrize(
    ("source", "step", "words"),
    [
        ("x = 1\ndef act(view, rng)\n", "loads", "line 2:\n    def act(view, rng)"),
        ("x = 1\ny = x / 0\n", "loads", "line 2:\n    y = x / 0"),
        ("class A:\n def __init__(self):\n  [][0]\n def act(self): pass\n", "loads", "line 3:\n    [][0]"),
        (DEEP, "plays", "line 3:\n    return json.loads(text)"),
        (
            "\ndef act(view, rng):\n    return 'fold'\n",
            "plays",
            "line 2:\n    def act(view, rng):\nReturn one",
        ),
        (GLOBAL_DRAWS, "repeats", "Draw every random number from the rng"),
    ],
)
def test_a_failure_names_its_step_and_what_to_mend(tmp_path, source, step, words):
    result = check(tmp_path, source)
    assert isinstance(result.exception, hatsim.HatsimError)
    assert f"FAILED  {step}" in result.output
    assert words in str(result.exception)
