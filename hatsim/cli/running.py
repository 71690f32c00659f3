"""Where a command plays, and where it writes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from hatsim.cli.arguments import RUNS
from hatsim.tournaments import folder as store
from hatsim.tournaments.workers import Workers, dask_client


@contextmanager
def workers_for(count: int, scheduler: str | None) -> Iterator[Workers]:
    with dask_client(scheduler) if scheduler else nullcontext() as client, Workers(count, client) as pool:
        yield pool


def default_folder(description: dict[str, Any], name: str) -> Path:
    """That of the same run if it was cut short, or else a new one."""
    return store.unfinished_folder(RUNS, description) or store.unused_folder(RUNS, name)
