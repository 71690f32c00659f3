"""Named conditions as an axis, and the figures that a study chooses."""

import pytest

import hatsim
from hatsim.studies.cells import cells_of
from hatsim.studies.results import StudyResults
from hatsim.studies.study_file import Study

STUDY = {
    "games": 200,
    "against": "careful",
    "bots": {"subject": "habitual"},
    "conditions": {"meek": {"subject": {"lies": 0}}, "Very bold": {"subject.lies": 0.5, "Hand": 2}},
}


def planned(study, **overrides):
    """Each cell's settings, with the subject's spec and the size of a hand."""
    cells = cells_of(Study.parse(study).overridden(overrides))
    return [
        (cell.settings, cell.schedule.roster.descriptions[0], cell.schedule.setup.options.hand)
        for cell in cells
    ]


def test_each_condition_is_the_tournament_that_its_settings_name():
    meek, bold = hatsim.study(STUDY).cells
    for cell, spec, hand in [(meek, "habitual(lies=0)", 1), (bold, "habitual(lies=0.5)", 2)]:
        alone = hatsim.tournament(bots={"subject": spec}, against="careful", games=200, hand=hand)
        assert cell.rows.equals(alone.rows)


def test_the_conditions_are_the_first_axis_unless_the_grid_places_them():
    first = planned(STUDY | {"grid": {"players": [3]}})
    assert [list(settings.values()) for settings, *_ in first] == [["meek", 3], ["Very bold", 3]]
    placed = planned(STUDY | {"grid": {"players": [3], "condition": ["Very bold"]}})
    assert [list(settings.values()) for settings, *_ in placed] == [[3, "Very bold"]]


def test_an_override_chooses_a_condition_or_wins_over_all():
    [(settings, spec, hand)] = planned(STUDY, options={"condition": "Very bold"})
    assert (settings, hand) == ({}, 2)
    assert "lies=0.5" in spec
    cells = planned(STUDY, options={"subject.lies": 0.25})
    assert [("lies=0.25" in spec, hand) for _, spec, hand in cells] == [(True, 1), (True, 2)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"conditions": ["meek"]}, "conditions must be tables"),
        ({"conditions": {"meek": "be honest"}}, "conditions.meek must be a table"),
        ({"conditions": {"meek": {"hand": 1, "HAND": 2}}}, "sets hand twice"),
        ({"conditions": {"meek": {"subjet.lies": 0}}}, "condition=meek.*subject"),
        ({"options": {"condition": "meeek"}}, "condition.*meek"),
        ({"grid": {"hand": [1, 2]}}, "hand is set by a condition and is an axis"),
        ({"bots": {"condition": "careful"}}, "cannot be called condition"),
        ({"figures": ["bluf_rate"]}, "figures: .*bluff_rate"),
    ],
)
def test_a_fault_is_named(change, message):
    with pytest.raises(hatsim.HatsimError, match=message):
        planned(STUDY | change)


def test_the_terminal_and_the_report_lead_with_the_chosen_figures(tmp_path):
    hatsim.study(STUDY | {"figures": ["bluff_rate_deliberate_lie"]}, out=tmp_path / "run")
    results = StudyResults.load(tmp_path / "run")
    standings = results.standings()
    meek, bold = standings.table.rows
    assert meek[:2] == ["bluff_rate_deliberate_lie", "meek"]
    assert meek[2].value == 0 < bold[2].low
    note = standings.notes[-1]
    assert note.startswith("bluff_rate_deliberate_lie of subject changes by +")
    assert note.endswith("as condition goes from meek to Very bold.")
    contents = results.contents()
    assert (contents.answer, contents.filled_tables[0].rows) == ([note], standings.table.rows)
