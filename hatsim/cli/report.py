"""`hatsim report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hatsim.cli.arguments import show
from hatsim.util.errors import InputError

if TYPE_CHECKING:
    from hatsim.runs.results import RunResults
    from hatsim.tournaments.results import Results


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The results of a run or a study, or a folder of records.")
    ],
    figures: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Also write the plots as svg or pdf. Repeatable.")
    ] = None,
    tables: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND", help="Also write the tables as csv, md or tex. Repeatable."),
    ] = None,
    record: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Also write this game's record. Repeatable.")
    ] = None,
    claims: Annotated[bool, typer.Option("--claims", help="Also write a row for each claim.")] = False,
    decisions: Annotated[bool, typer.Option("--decisions", help="Also write a row for each move.")] = False,
    bot: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="A bot of your own, to play games again.")
    ] = None,
    entries: Annotated[
        Path | None,
        typer.Option("--bots", metavar="FOLDER", help="A competition's entries, to play games again."),
    ] = None,
) -> None:
    """Rebuild a run's report.html, and export its plots, tables and games.

    Records get the statistics of a tournament, in a new folder under runs/.
    """
    from hatsim.competitions.results import CompetitionResults
    from hatsim.people.folder import holds_a_study_of_people
    from hatsim.reports import FIGURE_KINDS, TABLE_KINDS, export_figures, export_tables
    from hatsim.runs.folders import REPORT
    from hatsim.runs.kinds import holds_a_run, load_results
    from hatsim.suite.leaderboard import upgrade_old_leaderboard
    from hatsim.util.parameters import one_of

    for kind in figures or ():
        one_of("format", kind, tuple(FIGURE_KINDS))
    for kind in tables or ():
        one_of("format", kind, tuple(TABLE_KINDS))
    upgrade_old_leaderboard(folder)
    if holds_a_study_of_people(folder):
        if record or claims or decisions:
            raise InputError(f"a study of people has its games in {folder / 'records'}, and always gets rows")
        results = _count_study(folder)
    else:
        if folder.exists() and not holds_a_run(folder):
            folder = _count_records(folder)
        results = load_results(folder)
    if entries is not None:
        if not isinstance(results, CompetitionResults):
            raise InputError(f"--bots names the entries of a competition, and {folder} holds none")
        results.use_entries(entries, _by_label(bot or [], results))
    written = [folder / REPORT]
    if record or claims or decisions:
        tournament = _as_tournament(results, folder)
        bots = _by_label(bot or [], tournament)
        written += _export_games(tournament, folder, bots, record or [], claims, decisions)
    for kind in figures or ():
        written += export_figures(results, folder, kind)
    for kind in tables or ():
        written += export_tables(results, folder, kind)
    results.save_report(folder)
    for path in written:
        print(f"Wrote {path}")


def _count_study(folder: Path) -> "RunResults":
    """Counts the games that a study's participants have played so far, and writes their rows."""
    from hatsim.people.results import HumanResults

    results = HumanResults.load(folder)
    show(results)
    for path in results.save_data():
        print(f"Wrote {path}")
    return results


def _count_records(source: Path) -> Path:
    """Gives recorded games the results of a tournament, and returns the folder of those."""
    from hatsim.cli.running import carry_out
    from hatsim.runs.workers import Workers
    from hatsim.tournaments.recorded import RecordedGames
    from hatsim.tournaments.results import Results

    with Workers() as workers:
        return carry_out(RecordedGames(source, Results), None, workers)


def _as_tournament(results: "RunResults", folder: Path) -> "Results":
    """Refuses the results of any other kind of run, since only a tournament has games."""
    from hatsim.tournaments.folder import ROWS
    from hatsim.tournaments.results import Results

    if isinstance(results, Results):
        return results
    first_rows = min(folder.rglob(ROWS), default=None)
    if first_rows is None:
        raise InputError(f"{folder} holds no tournament, and so no games")
    raise InputError(f"games belong to one tournament of a run; name its folder, such as {first_rows.parent}")


def _by_label(specs: list[str], results: "Results") -> dict[str, str]:
    """Finds the labels under which these specs played."""
    from hatsim.tournaments.rerun import GIVEN_MEMORY
    from hatsim.util.specs import parse_spec

    named = {str(parse_spec(spec)) for spec in specs}
    played = results.summary["specs"] | {GIVEN_MEMORY: results.summary.get("memory")}
    return {label: spec for label, spec in played.items() if spec in named}


def _export_games(
    results: "Results", folder: Path, bots: dict[str, str], games: list[int], claims: bool, decisions: bool
) -> list[Path]:
    """Writes records, claims and decisions, and returns their paths."""
    from hatsim.util.files import write_json

    written = []
    for game in games:
        path = folder / "games" / f"game-{game}.json"
        write_json(path, results.record(game, bots))
        written.append(path)
    if claims:
        results.save_claims(folder / "claims", bots)
        written.append(folder / "claims")
    if decisions:
        results.save_decisions(folder / "decisions", bots=bots)
        written.append(folder / "decisions")
    return written
