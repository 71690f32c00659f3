"""Upgrading adds what today's code reads, keeps what was stored, and leaves today's files alone."""

import copy
import json
from pathlib import Path

import pytest

import hatsim
from hatsim.migrations import upgraded_description, upgraded_summary

STORED = Path(__file__).with_name("stored")
SUMMARIES = sorted(path.relative_to(STORED).as_posix() for path in STORED.rglob("summary.json"))


def read(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", SUMMARIES)
def test_an_upgrade_loses_no_key_and_a_second_one_changes_nothing(name):
    path = STORED / name
    stored = read(path)
    untouched = copy.deepcopy(stored)
    upgraded = upgraded_summary(stored, path)
    assert stored == untouched
    assert upgraded.keys() >= stored.keys()
    assert upgraded_summary(upgraded, path) == upgraded


@pytest.mark.parametrize("old", ["own-bots-1/run", "unsealed-2/run"])
def test_an_old_tournament_gets_todays_keys_and_a_new_one_stays_as_it_is(old):
    results = hatsim.tournament("not_a_hat", ["careful", "random"], games=4)
    description = read(results.folder / "run.json")
    summary = read(results.folder / "summary.json")
    assert upgraded_description(description, results.folder) == description
    assert upgraded_summary(summary, results.folder / "summary.json") == summary

    old_description = upgraded_description(read(STORED / old / "run.json"), STORED / old)
    assert old_description.keys() == description.keys()
    assert old_description["options"].keys() == description["options"].keys()
    assert old_description["seals_by_default"] is False
    assert hatsim.Results.load(STORED / old).summary.keys() == summary.keys()


def test_a_run_that_names_no_referee_had_the_first():
    stored = read(STORED / "titles-run-1/run.json")
    assert "referee" not in stored["options"]
    assert upgraded_description(stored, STORED / "titles-run-1")["options"]["referee"] == 1


@pytest.mark.parametrize("key", ["warnings", "options", "seed", "capped"])
def test_a_damaged_old_summary_is_refused_for_the_key_that_it_lacks(key, tmp_path):
    stored = read(STORED / "own-bots-1/run/summary.json")
    del stored[key]
    (tmp_path / "summary.json").write_text(json.dumps(stored))
    with pytest.raises(hatsim.InputError, match=f"damaged: it has no {key}"):
        hatsim.Results.load(tmp_path)


def test_a_models_lie_rate_that_was_inferred_from_its_recall_gets_a_warning():
    summary = hatsim.Results.load(STORED / "llm-results-1" / "run").summary
    assert sum("lies, guesses and mistakes of spec" in warning for warning in summary["warnings"]) == 1
