"""What a newcomer needs first: who played, what the words mean, and warnings that are not repeated."""

import copy
import sys
from dataclasses import replace
from pathlib import Path

from report_support import page_in

import hatsim
from hatsim import Results, StudyResults
from hatsim.core.tasks import TASKS
from hatsim.core.tasks.recognising import is_memory_task
from hatsim.reports import write_report
from hatsim.reports.table import DataTable
from hatsim.reports.terms import Glossary
from hatsim.sweeps.results import TrainResults

OWN_BOT = '''
class Mine:
    """Takes the <b>first</b>
    legal move.

    Details that stay out of the report.
    """

    def act(self, view, rng):
        return view.legal_actions[0]
'''


def test_bots_and_terms_are_explained_without_the_users_code(tmp_path):
    source = tmp_path / "mine_with_a_docstring.py"
    source.write_text(OWN_BOT)
    played = hatsim.tournament(bots={"mine": f"{source}:Mine", "careful": "careful"}, games=4)
    source.unlink()
    modules = set(sys.modules)
    contents = Results.load(played.folder).contents()
    assert not any("mine_with" in name for name in set(sys.modules) - modules)
    assert contents.legends["Bots"]["mine"] == "Takes the <b>first</b> legal move."
    assert contents.legends["Bots"]["careful"].startswith("Says what it recalls")
    assert "careful" in contents.method["Bots"]

    class WithoutPlots:
        def contents(self):
            return replace(contents, pictures=[])

    write_report(WithoutPlots(), tmp_path)
    page = page_in(tmp_path)
    assert "Takes the <b>first</b> legal move." in page.by_id("about-bots").text
    assert "Claim: The name that a player gives" in page.by_id("standings").text
    assert "Rating: A bot's strength" in page.by_id("ratings").text


def test_a_term_is_introduced_once_with_the_terms_of_its_definition():
    glossary = Glossary({"Survival": "Counted in passes.", "Pass": "One move.", "Stakes": "Points."})
    assert [term.text for term in glossary.introduce(["Bot", "Survival"])] == ["Survival", "Pass"]
    assert [term.text for term in glossary.introduce(["Passes", "stakes"])] == ["Stakes"]


def test_a_cut_table_keeps_rows_of_every_metric():
    rows = [[metric] for metric in "aaaaabcccc"]
    assert DataTable("", "", "", ["Figure"], rows, group_column=0).rows_kept(5) == [0, 1, 5, 6, 7]
    assert DataTable("", "", "", ["Figure"], rows).rows_kept(5) == [0, 1, 2, 3, 4]


def test_warnings_merge_if_they_differ_only_in_their_figures():
    played = hatsim.study({"games": 4, "bots": ["random"], "grid": {"hand": [1, 2], "stakes": [0, 1]}})
    by_cell = [
        ["60% of 1,000 were ties.", "careful(capacity=3) cheats."],
        ["98% of 40 were ties."],
        ["careful(capacity=4) cheats."],
        [],
    ]
    cells = [copy.copy(cell) for cell in played.cells]
    for cell, warnings in zip(cells, by_cell, strict=True):
        cell.summary = cell.summary | {"warnings": warnings}
    study = StudyResults(played.summary, played.folder, cells)
    assert study.standings().warnings == [
        "With hand = 1, stakes = 1: 98% of 40 were ties. "
        "The same goes, with other numbers, for 1 more of the 4 cells, all with hand = 1.",
        "With hand = 1, stakes = 0: careful(capacity=3) cheats.",
        "With hand = 2, stakes = 0: careful(capacity=4) cheats.",
    ]
    assert study.contents().warnings == study.standings().warnings


def test_a_suites_report_opens_with_the_scale_the_score_and_what_is_missing():
    results = hatsim.evaluate("careful", "recall-easy", games=8)
    results.summary["skipped"] = {"hats": "It plays another game.", "new-partner": "It plays another game."}
    contents = results.contents()
    scale, estimate, *rest = contents.answer
    assert scale.startswith("In each task a score of 0 means")
    assert estimate.startswith(
        f"careful scores {results.summary['tasks']['recall-easy']['score']['value']:.2f}"
    )
    assert "It skipped hats and new-partner, which it cannot play." in rest
    assert contents.counts == "8 games in 1 task"
    assert contents.legends["Skipped"] == {"hats and new-partner": "It plays another game."}
    assert "1 is perfect, which wins 87.3%" in contents.legends["References"]["recall-easy"]

    (folder,) = (results.folder / "tasks" / "recall-easy").iterdir()
    headings = Results.load(folder).contents().tables[0].headings
    assert "Penalties" in headings
    assert not any(word in heading for heading in headings for word in ("Bluff", "Lie", "Call"))


def test_a_memory_task_is_known_by_its_table_and_its_opponent():
    task = TASKS["recall-easy"]
    assert is_memory_task(task.game, task.options, [task.opponent])
    assert not is_memory_task(task.game, {**task.options, "stakes": 1}, [task.opponent])
    assert not is_memory_task(task.game, task.options, ["bluffer"])


def test_training_on_a_memory_task_shows_no_bluffing():
    results = TrainResults.load(Path(__file__).parents[1] / "promises/stored/sweep-results-1")
    assert "Bluff rate" in results.contents().tables[0].headings
    task = TASKS["recall-easy"]
    for cell in results.summary["cells"]:
        cell["options"] = dict(task.options)
        cell["against"] = {task.opponent: next(iter(cell["against"].values()))}
    assert results.standings().table.headings[-2:] == ["Win rate", "Penalties"]
