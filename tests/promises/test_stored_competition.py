"""A stored `hatsim-competition/1` folder: 8 games of tests/runs/entries and `random`, with seed 0."""

import json
import shutil
from pathlib import Path

import hatsim

STORED = Path(__file__).parent / "stored/competition-1"


def test_a_stored_competition_opens_whole(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    results = hatsim.CompetitionResults.load(folder)
    stored = json.loads((STORED / "summary.json").read_bytes())
    assert {key: results.summary[key] for key in stored} == stored
    assert len(results.rows) == 8 * 4
    [failed] = results.set_aside
    assert "illegal.py, line 2" in str(results)
    record = json.loads((folder / failed.position).read_bytes())
    assert record["players"][hatsim.Game.from_record(record).to_move] == "illegal"
