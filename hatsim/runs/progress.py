"""The progress bar of a run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from hatsim.util.text import printable

Advance = Callable[[int], None]


class Bar(NamedTuple):
    advance: Advance
    say: Callable[[str], None]
    restart: Callable[[int], None]


@contextmanager
def progress_bar(size: int, is_shown: bool, title: str = "Playing") -> Iterator[Bar]:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(file=sys.stderr), disable=not is_shown) as progress:
        task = progress.add_task(title, total=size)

        def advance(count: int) -> None:
            progress.advance(task, count)

        def say(line: str) -> None:
            if is_shown:
                progress.console.print(printable(line), markup=False, highlight=False, soft_wrap=True)

        def restart(new_size: int) -> None:
            progress.reset(task, total=new_size)

        yield Bar(advance, say, restart)
