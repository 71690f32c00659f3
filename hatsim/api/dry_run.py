"""`hatsim.dry_run`."""

from collections.abc import Callable
from typing import Any

from hatsim.bots.accounts import dry_running
from hatsim.runs.forecast import DryRunEnded, Forecast
from hatsim.util.errors import InputError, quoted


def dry_run(run: Callable[..., object], /, *arguments: Any, **keywords: Any) -> Forecast:
    """Forecasts the requests and tokens of `run(*arguments, **keywords)`, and plays nothing.

    `run` is `tournament`, `study`, `population` or `evaluate`, or `train` or `exploit` of the agents. No
    server is called and no file is written.
    """
    try:
        with dry_running():
            run(*arguments, **keywords)
    except DryRunEnded as end:
        return end.forecast
    raise InputError(f"dry_run takes a function that starts a run, such as hatsim.tournament: {quoted(run)}")
