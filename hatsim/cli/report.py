"""`hatsim report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hatsim.cli.arguments import show
from hatsim.util.errors import InputError

if TYPE_CHECKING:
    from hatsim.api.results import Results

CLAIM_GAMES = 2000
"""Games per Parquet file of claims."""


def report(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The results of a run, or a folder of records.")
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
) -> None:
    """Rebuild a run's report.html, and export its plots, tables and games.

    Records get the statistics of a tournament, in a new folder under runs/.
    """
    from hatsim.api.population import PopulationResults
    from hatsim.api.results import Results, StudyResults, load_results
    from hatsim.reports import FIGURE_KINDS, TABLE_KINDS, export_figures, export_tables
    from hatsim.tournaments.folder import RUN, SUMMARY, unused_folder
    from hatsim.util.parameters import one_of

    for kinds, valid in ((figures, FIGURE_KINDS), (tables, TABLE_KINDS)):
        for kind in kinds or ():
            one_of("format", kind, tuple(valid))
    if folder.exists() and not any((folder / name).exists() for name in (RUN, SUMMARY)):
        source, folder = folder, unused_folder(Path("runs"), "records")
        show(Results.from_records(source, folder))
    results, written = load_results(folder), [folder / "report.html"]
    if record or claims or decisions:
        if isinstance(results, StudyResults):
            raise InputError(
                f"games belong to one cell of a study; name its folder, such as {folder / 'cells/000'}"
            )
        if isinstance(results, PopulationResults):
            first = folder / results.summary["line_ups"][0]["folder"]
            raise InputError(f"games belong to one line-up of a population; name its folder, such as {first}")
        if not isinstance(results, Results):
            raise InputError(f"{folder} holds no tournament, and so no games")
        written += _export_games(results, folder, record or [], claims, decisions, bot or [])
    for kind in figures or ():
        written += export_figures(results, folder, kind)
    for kind in tables or ():
        written += export_tables(results, folder, kind)
    results.save_report(folder)
    print("\n".join(f"Wrote {path}" for path in written))


def _export_games(
    results: "Results", folder: Path, games: list[int], claims: bool, decisions: bool, specs: list[str]
) -> list[Path]:
    from hatsim.tournaments.folder import as_parquet
    from hatsim.util.files import atomically, write_json
    from hatsim.util.specs import parse_spec

    named = {str(parse_spec(spec)) for spec in specs}
    bots = {label: spec for label, spec in results.summary["specs"].items() if spec in named}
    written = []
    for game in games:
        written.append(folder / "games" / f"game-{game}.json")
        write_json(written[-1], results.record(game, bots))
    for start in range(0, results.summary["games"] if claims else 0, CLAIM_GAMES):
        rows = results.claims(range(start, min(start + CLAIM_GAMES, results.summary["games"])), bots)
        with atomically(folder / "claims" / f"games-{start:010d}.parquet") as file:
            file.write(as_parquet(rows))
    if decisions:
        results.save_decisions(folder / "decisions", bots=bots)
        written.append(folder / "decisions")
    return [*written, folder / "claims"] if claims else written
