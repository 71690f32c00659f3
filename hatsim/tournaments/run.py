"""Playing a schedule into a folder, from the start or from where an earlier try stopped."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from hatsim.errors import BotError, HatsimError, InputError
from hatsim.files import owning, write_json
from hatsim.text import printable
from hatsim.tournaments import folder as store
from hatsim.tournaments.identity import versions
from hatsim.tournaments.play import is_compiled, new_tally
from hatsim.tournaments.results import Results
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.workers import Workers

Advance = Callable[[int], None]


@contextmanager
def progress_bar(games: int, is_shown: bool, title: str = "Playing") -> Iterator[Advance]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(file=sys.stderr), disable=not is_shown) as bar:
        task = bar.add_task(title, total=games)
        yield lambda count: bar.advance(task, count)


def describe(schedule: Schedule, title: str | None = None, config: str | None = None) -> dict[str, Any]:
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
        "fingerprints": dict(zip(field.labels, field.fingerprints, strict=True)),
        "instances": list(field.instances),
        "release": versions()["hatsim"],
        "compiled": is_compiled(schedule),
        "versions": versions(),
        "title": title,
        "config": config,
    }


@contextmanager
def claiming(folder: Path, description: dict[str, Any]) -> Iterator[None]:
    """Makes a folder this run's own. It must be new, empty, or hold an earlier try at the same run."""
    with owning(folder, store.RUN):
        if (folder / store.RUN).exists():
            store.check_same_run(folder, description)
        else:
            write_json(folder / store.RUN, description)
        yield


def play_into(
    folder: Path, schedule: Schedule, description: dict[str, Any], workers: Workers, advance: Advance
) -> Results:
    """Plays the chunks that a claimed folder lacks, and writes the summary."""
    players, tally, chunks = schedule.setup.players, new_tally(schedule), schedule.chunks()
    sizes = {deals.start: len(deals) * schedule.rotations * players for deals in chunks}
    kept = store.recover(folder, sizes, tally.add)
    if kept:
        print(
            f"hatsim: {folder} already holds {tally.games:,} of these games, which are kept.", file=sys.stderr
        )
    advance(tally.games)
    failures: dict[int, BotError] = {}
    try:
        for played in workers.play(schedule, [deals for deals in chunks if deals.start not in kept]):
            if played.games or played.deals.start == 0:  # even with no game, the columns can be read
                store.write_chunk(folder, played.deals.start, played.parquet)
            tally.merge(played.tally)
            advance(played.games)
            if played.failure:
                failures[played.deals.start] = played.failure
    except HatsimError as error:
        if not isinstance(error, InputError):
            error.args = (f"{error}\nThe finished games are kept, and the same command resumes the run.",)
        raise
    for label, bot in zip(schedule.field.labels, schedule.field.bots, strict=True):
        if callable(remark := getattr(bot, "remark", None)):
            print(printable(f"hatsim: {label}, {remark()}"), file=sys.stderr)
    summary = description | {"complete": not failures} | tally.summary()
    write_json(folder / store.SUMMARY, summary)
    results = Results(summary, folder, schedule)
    (folder / store.FAILURE).unlink(missing_ok=True)
    if failures:
        failure = failures[min(failures)]
        write_json(folder / store.FAILURE, failure.record)
        failure.results = results
        raise failure
    return results
