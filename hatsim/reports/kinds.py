"""The contents of each kind of report."""

from hatsim.reports.contents import Contents
from hatsim.reports.method import counts, method_of
from hatsim.reports.pictures import pictures_of
from hatsim.reports.subjects import Subject, tournaments
from hatsim.reports.sweeps import sweep_contents
from hatsim.reports.table import setting
from hatsim.reports.tables import tables_of
from hatsim.studies.sweep_results import SweepData
from hatsim.tournaments.caveats import outdated
from hatsim.tournaments.results import RunData

Reported = Subject | SweepData
_INCOMPLETE = "The run did not finish. The figures cover only the whole deals that were played."


def contents_of(results: Reported) -> Contents:
    if isinstance(results, SweepData):
        return sweep_contents(results)
    return Contents(
        title=results.title,
        counts=counts(results),
        tables=tables_of(results),
        pictures=pictures_of(results),
        method=method_of(results),
        lead=int(isinstance(results, RunData)),
        warnings=outdated(cell.summary for cell in tournaments(results)) + _warnings(results),
        games=results.summary.get("sample_games", []),
        config=results.summary.get("config"),
    )


def _warnings(results: Subject) -> list[str]:
    summary = results.summary
    warnings = [] if summary.get("complete", True) else [_INCOMPLETE]
    warnings += summary.get("warnings", [])
    if not isinstance(results, RunData):
        for entry, cell in zip(summary["cells"], results.cells, strict=True):
            where = ", ".join(f"{axis} = {setting(value)}" for axis, value in entry["settings"].items())
            warnings += [f"With {where}: {warning}" for warning in _warnings(cell)]
    return warnings
