"""`hatsim.tournament`."""

import shutil
import sys
import tempfile
import weakref
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from hatsim.bots.seats import prepare
from hatsim.engine.setup import make_setup
from hatsim.errors import BotError, InputError, unknown
from hatsim.files import write_json
from hatsim.games import find_game
from hatsim.parameters import seed_key, whole_number
from hatsim.tournaments import folder as store
from hatsim.tournaments.entrants import gather, in_teams
from hatsim.tournaments.play import is_compiled
from hatsim.tournaments.results import Results
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.statistics import Tally
from hatsim.tournaments.workers import play_chunks

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**9
MAX_WORKERS = 1024


def tournament(
    game: str = "not_a_hat",
    bots: Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    partners: str | Sequence[Sequence[str]] | None = None,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    workers: int = 1,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Results:
    """Plays bots against each other, and returns the figures, rows and plots.

    `bots` are specs, instances or classes, or a mapping from names to those. `partners` mixes them in
    teams, by label or "all". `games` is rounded up to whole deals. `out` is a new or empty folder for the
    results. `options` are the game's.
    """
    own = ("bots", "partners", "games", "seed", "workers", "out", "progress")
    known = (*find_game(game).options.model_fields, *own)
    for name in options:
        if name not in (*known, "memory"):  # `plan` says where memory belongs
            raise InputError(unknown("tournament option", name, known))
    schedule = plan(game, bots, games, seed, options, partners)
    return run(schedule, workers, None if out is None else Path(out), progress)


def plan(
    game: object,
    bots: Iterable[Any] | Mapping[str, Any] | None,
    games: int,
    seed: int,
    options: dict[str, Any],
    partners: object = None,
) -> Schedule:
    """Checks everything that can be checked before play."""
    definition = find_game(game)
    if "memory" in options:
        raise InputError("in a tournament memory belongs to each bot, as in bluffer(memory=decay)")
    definition.options.checked(options, f"{definition.name} option")
    setup = make_setup(definition, options)
    field = gather(definition, definition.default_bots if bots is None else bots)
    if partners is not None:
        field = in_teams(field, partners, -(-setup.players // setup.options.sides))
    for bot, label in zip(field.bots, field.labels, strict=True):
        prepare(bot, label, setup)
    deals = -(-whole_number("games", games, 1, MAX_GAMES) // Schedule.rotations_of(setup))
    return Schedule(setup, field, seed_key(seed), deals)


def run(schedule: Schedule, workers: int, out: Path | None, progress: bool) -> Results:
    workers = whole_number("workers", workers, 1, MAX_WORKERS)
    # With no folder given the rows still go to disk, for as long as the results live.
    scratch = None if out else _Scratch()
    folder = scratch.path if scratch else Path(str(out))
    store.claim(folder)
    description = describe(schedule)
    write_json(folder / store.RUN, description)
    setup = schedule.setup
    tally = Tally(setup.definition.statistics(setup.options), schedule.field.labels, setup.players)
    failures: dict[int, BotError] = {}
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(file=sys.stderr), disable=not progress) as bar:
        task = bar.add_task("Playing", total=schedule.games)
        for played in play_chunks(schedule, schedule.chunks(), workers):
            if len(played.rows) or played.deals.start == 0:  # even with no game, the columns can be read
                store.write_rows(folder, played.deals.start, played.rows)
            rows_per_deal = schedule.rotations * setup.players
            tally.add(played.rows.head(len(played.rows) // rows_per_deal * rows_per_deal))
            bar.advance(task, len(played.rows) // setup.players)
            if played.failure:
                failures[played.deals.start] = played.failure
    summary = description | {"complete": not failures} | tally.summary()
    write_json(folder / store.SUMMARY, summary)
    results = Results(summary, folder, setup.definition, scratch)
    if failures:
        raise _stopped(failures[min(failures)], results, out)
    if out:
        results.save_plots(out)
    return results


def describe(schedule: Schedule) -> dict[str, Any]:
    """All that is needed to play a run again."""
    setup, field = schedule.setup, schedule.field
    return {
        "format": store.FORMAT,
        "game": setup.definition.name,
        "game_version": setup.definition.version,
        "options": setup.options.model_dump(),
        "seed": schedule.seed,
        "planned_games": schedule.games,
        "specs": dict(zip(field.labels, field.descriptions, strict=True)),
        "entrants": [[field.labels[number] for number in entrant] for entrant in field.entrants],
        "compiled": is_compiled(schedule),
        "versions": {name: version(name) for name in ("hatsim", "numba", "numpy")},
    }


def _stopped(failure: BotError, results: Results, out: Path | None) -> BotError:
    where = "The error's `record` reproduces it, and its `results` hold the finished games."
    if out:
        write_json(out / store.FAILURE, failure.record)
        where = f"The record {out / store.FAILURE} reproduces it; the finished games are kept in {out}."
    failure.args = (f"{failure}\n{where}",)
    failure.results = results
    return failure


class _Scratch:
    """A temporary folder that is removed with its owner."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="hatsim-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
