"""The parts of a study's report, put together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hatsim.reports.contents import Contents, first_few
from hatsim.studies.report.answers import answer_of
from hatsim.studies.report.chosen import chosen_measures, chosen_steps_in_words, chosen_table
from hatsim.studies.report.findings import clear_steps_table, effects_in_words, effects_table
from hatsim.studies.report.legend import axes_legend
from hatsim.studies.report.method import counts_of, method_of
from hatsim.studies.report.pictures import pictures_of
from hatsim.studies.report.tables import tables_of
from hatsim.studies.report.warnings import cell_warnings
from hatsim.tournaments.report.legend import bots_legend
from hatsim.tournaments.report.measures import terms_of
from hatsim.tournaments.report.method import config_as_run

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

_TERMS = {
    "Axis": "A setting that the study varies. All the axes together make its grid.",
    "Cell": "One combination of the grid's values, played as a tournament.",
    "Step": "The change between two cells that differ only in one axis, by neighbouring values.",
}


def contents_of(results: StudyResults) -> Contents:
    answer = first_few(chosen_steps_in_words(results)) if chosen_measures(results) else answer_of(results)
    opening = [
        chosen_table(results, "The study's figures"),
        clear_steps_table(results),
        effects_table(results),
    ]
    return Contents(
        title=results.title,
        counts=counts_of(results),
        tables=[*opening, *tables_of(results)],
        pictures=pictures_of(results),
        method=method_of(results),
        lead=sum(1 for table in opening if table.rows),
        legends={"Axes": axes_legend(results), "Bots": bots_legend(results.cells)},
        warnings=cell_warnings(results),
        config=config_as_run(results.summary.get("config"), results.cells, results.summary["grid"]),
        answer=answer + effects_in_words(results),
        terms=terms_of(results.cells, _TERMS),
    )
