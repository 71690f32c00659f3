"""Follows docs/tutorial.md as a reader does, and compares the output that it shows with the real one.

In the page, a `python` block is a file to save, an `sh` block is run, and "Type `...`" is input to the last
command. A `text` block is that command's output. In a `text varies` block the numbers are not compared.
The `sh install` block is not run, since it needs the network.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
WITHOUT_PYTORCH, WITH_PYTORCH = PAGE.split("## 7. Train an agent")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")

# The reader's activated environment is the one that runs the tests.
ACTIVATE = f"""
python() {{ {shlex.quote(sys.executable)} "$@"; }}
hatsim() {{ python -m hatsim "$@"; }}
"""


@dataclass
class Step:
    command: str
    files: dict
    typed: list = field(default_factory=list)
    shown: str = ""
    varies: bool = False


def steps_of(text):
    steps = []
    files = {}
    paragraph = ""
    for token in MarkdownIt().parse(text):
        if token.type == "inline":
            paragraph = token.content
            for line in re.findall(r"Type\s`(.+?)`", paragraph):
                steps[-1].typed.append(line)
        elif token.info == "python":
            name = re.search(r"as\s`(\S+)`:$", paragraph)[1]
            files[name] = token.content
        elif token.info == "sh":
            steps.append(Step(token.content, files))
            files = {}
        elif token.info in ("text", "text varies"):
            steps[-1].shown += token.content + "...\n"
            steps[-1].varies = token.info == "text varies"
        elif token.type == "fence":
            assert token.info == "sh install"
    return steps


def plain(text, varies):
    """Leaves out what depends on the widths of columns, and the numbers if they vary."""
    if varies:
        text = NUMBER.sub("#", text)
    return " ".join(text.replace("─", "").split())


def first_missing(shown, output, varies=False):
    """The first of the passages between lines of `...` that the output does not have in its turn."""
    rest = plain(output, varies)
    for passage in re.split(r"^\.\.\.$", shown, flags=re.MULTILINE):
        wanted = plain(passage, varies)
        if wanted not in rest:
            return wanted
        rest = rest[rest.index(wanted) + len(wanted) :]
    return None


def follow(text, folder):
    """Takes the steps of the text, and returns the folder in which the reader ends up."""
    where = folder / "working-folder"
    for step in steps_of(text):
        for name, content in step.files.items():
            (folder / name).write_text(content, "utf-8")
        script = f"{ACTIVATE}{step.command}pwd > {shlex.quote(str(where))}"
        finished = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=folder,
            env={**os.environ, "COLUMNS": "120", "OMP_NUM_THREADS": "1"},
            input="".join(f"{line}\n" for line in step.typed),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert finished.returncode == 0, step.command + finished.stdout
        assert first_missing(step.shown, finished.stdout, step.varies) is None, step.command + finished.stdout
        folder = Path(where.read_text("utf-8").strip())
    for name in re.findall(r"`(\w+/\w+\.(?:png|html))`", text):
        assert (folder / name).is_file()
    return folder


def test_the_tutorial_is_short():
    assert len(PAGE.split()) < 3000


def test_the_steps_up_to_training_give_the_output_shown(tmp_path):
    follow(WITHOUT_PYTORCH, tmp_path)


def test_the_prose_quotes_the_output():
    shown = "".join(step.shown for step in steps_of(PAGE))
    prose = " ".join(token.content for token in MarkdownIt().parse(PAGE) if token.type == "inline")
    quoted = re.findall(r"\d+\.\d%", prose)
    assert quoted
    assert [figure for figure in quoted if figure not in shown] == []


@pytest.mark.slow
def test_the_agent_learns_to_lie_and_is_exploited(tmp_path):
    folder = follow(WITH_PYTORCH, tmp_path)

    # The figures depend on the processor, but what the page concludes from them must hold everywhere.
    evaluation = json.loads((folder / "agent/curve.json").read_bytes())["evaluations"][-1]
    figures = evaluation["against"]["careful(capacity=2)"]
    assert figures["win_rate"]["value"] > 0.5
    assert figures["bluff_rate_deliberate_lie"]["value"] > 0.35
    assert figures["bluff_success_deliberate_lie"]["value"] > 0.5
    assert evaluation["in_training"]["figures"]["unrecalled_refusal_rate"] > 0.5
    attack = json.loads((folder / "attack/summary.json").read_bytes())
    assert attack["gain"]["low"] > 1


def test_output_that_differs_is_noticed():
    output = "wins  63.1%\nof 200 games\nthe end\n"
    assert first_missing("wins 63.1%\n...\nthe end\n", output) is None
    assert first_missing("wins 63.2%\n", output) == "wins 63.2%"
    assert first_missing("wins 63.1%\nthe end\n", output) == "wins 63.1% the end"
    assert first_missing("the end\n...\nwins\n", output) == "wins"
    assert first_missing("wins 7.5%\n", output, varies=True) is None
    assert first_missing("loses 63.1%\n", output, varies=True) == "loses #%"
