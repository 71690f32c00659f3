"""The compiled bot of docs/bots.md, saved as a user's own file."""

import re
from pathlib import Path

import polars as pl
import pytest

import hatsim

PAGE = (Path(__file__).parents[2] / "docs/bots.md").read_text("utf-8")
SOURCE = re.search(r"(?s)## Compiled bots.*?```python\n(.*?)\nassert", PAGE)[1]


class InPython:
    def act(self, view, rng):
        return int(rng.choice(view.legal_actions))


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    path = tmp_path_factory.mktemp("bot") / "impatient.py"
    path.write_text(SOURCE)
    return f"{path}:Impatient"


def test_it_passes_the_checks_and_follows_its_settings(impatient):
    hatsim.check_bot("not_a_hat", impatient)
    results = hatsim.tournament("not_a_hat", {"never": f"{impatient}(patience=0)"}, games=40)
    assert results.summary["compiled"]
    # With no patience every claim is refused, and so costs someone a penalty.
    games = results.rows.group_by("game").agg(pl.sum("score"), pl.first("moves"))
    assert (games["moves"] == 2 * games["score"]).all()


@pytest.mark.slow
def test_it_reaches_worker_processes_beside_a_python_bot(impatient):
    one, two = (hatsim.tournament("not_a_hat", [impatient, InPython], games=16, workers=n) for n in (1, 2))
    assert one.rows.equals(two.rows)
