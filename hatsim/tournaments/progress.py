"""The progress bar of a run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

Advance = Callable[[int], None]


@contextmanager
def progress_bar(games: int, is_shown: bool, title: str = "Playing") -> Iterator[Advance]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(file=sys.stderr), disable=not is_shown) as bar:
        task = bar.add_task(title, total=games)
        yield lambda count: bar.advance(task, count)
