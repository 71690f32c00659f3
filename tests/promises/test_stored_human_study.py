"""A stored study of people, in which the first participant finished and the second stopped in game 3."""

import json
import shutil
from pathlib import Path

import pytest

from hatsim.people.folder import claimed, server_folder, stored_design
from hatsim.people.results import HumanResults
from hatsim.people.study_file import HumanStudy

STORED = Path(__file__).with_name("stored")


def test_its_file_resumes_its_folder(tmp_path):
    folder = shutil.copytree(STORED / "human-results-1", tmp_path / "run")
    server_folder(folder).mkdir()
    with claimed(HumanStudy.read(STORED / "human-study-1.toml"), folder) as design:
        assert design == stored_design(STORED / "human-results-1")


def test_its_records_are_counted():
    summary = HumanResults.load(STORED / "human-results-1").summary
    assert summary["statuses"] == {"P001": "finished", "P002": "stopped early", "P003": "not begun"}
    assert summary["games"] == {"scored": 4, "practice": 2, "unfinished": 1, "capped": 0}
    scores = []
    for name in ("02.json", "03.json"):
        record = json.loads((STORED / "human-results-1/records/P001" / name).read_bytes())
        scores.append(record["result"]["scores"][record["players"].index("P001")])
    assert summary["conditions"]["short"]["figures"]["mean_score"]["value"] == pytest.approx(sum(scores) / 2)
