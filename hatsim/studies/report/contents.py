"""The parts of a study's report, put together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hatsim.reports.contents import Contents, first_few
from hatsim.studies.report.answers import answer_of, cell_warnings
from hatsim.studies.report.chosen import chosen_measures, chosen_steps_in_words
from hatsim.studies.report.method import counts_of, method_of
from hatsim.studies.report.pictures import pictures_of
from hatsim.studies.report.tables import tables_of
from hatsim.tournaments.report.measures import terms_of
from hatsim.tournaments.report.method import config_as_run

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

_TERMS = {
    "Cell": "One combination of the grid's values, played as a tournament.",
    "Step": "The change between two neighbouring cells.",
}


def contents_of(results: StudyResults) -> Contents:
    has_chosen = bool(chosen_measures(results))
    return Contents(
        title=results.title,
        counts=counts_of(results),
        tables=tables_of(results),
        pictures=pictures_of(results),
        method=method_of(results),
        lead=1 if has_chosen else 0,
        warnings=cell_warnings(results),
        config=config_as_run(results.summary.get("config"), results.cells, results.summary["grid"]),
        answer=first_few(chosen_steps_in_words(results)) if has_chosen else answer_of(results),
        terms=terms_of(results.cells, _TERMS),
    )
