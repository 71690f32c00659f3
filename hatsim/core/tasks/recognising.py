"""Telling from a stored run whether it was played at the table of a memory task."""

from collections.abc import Container, Mapping
from typing import Any

from hatsim.core.settings import make_setup
from hatsim.core.tasks.memory import MEMORY_TASKS


def is_memory_task(game: str, options: Mapping[str, Any], opponents: Container[str]) -> bool:
    """Says whether these are a memory task's game and options, and its opponent is among these specs.

    A false claim there is a failure of memory, so reports leave out the figures of bluffing.
    """
    for task in MEMORY_TASKS:
        if task.game == game and task.opponent in opponents:
            setup = make_setup(task.game, dict(task.options))
            if setup.options.model_dump() == make_setup(game, dict(options)).options.model_dump():
                return True
    return False
