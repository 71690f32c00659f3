"""The parts of a tournament's report, put together."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from hatsim.reports.contents import Contents
from hatsim.tournaments.caveats import run_warnings
from hatsim.tournaments.report.answers import answer_of
from hatsim.tournaments.report.legend import bots_legend
from hatsim.tournaments.report.measures import terms_of
from hatsim.tournaments.report.method import config_as_run, counts_of, method_of
from hatsim.tournaments.report.pictures import pictures_of
from hatsim.tournaments.report.tables import tables_of

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results


def contents_of(results: Results) -> Contents:
    # The viewer is not needed for printing standings, which imports this module too.
    from hatsim.tournaments.report.sample_games import write_sample_games

    counts = counts_of(results)
    return Contents(
        title=results.title,
        counts=counts,
        tables=tables_of(results),
        pictures=pictures_of(results),
        method=method_of([results], counts),
        warnings=run_warnings(results.summary),
        write_replays=partial(write_sample_games, results),
        config=config_as_run(results.summary.get("config"), [results], grid={}),
        answer=answer_of(results),
        terms=terms_of([results]),
        legends={"Bots": bots_legend([results])},
    )
