"""The commands, and how errors reach the user."""

import atexit
import gc
import os
import sys
import warnings
from typing import Annotated

import typer

import hatsim
from hatsim.cli import (
    bots,
    check,
    demo,
    evaluate,
    exploit,
    play,
    population,
    replay,
    report,
    tournament,
    train,
)
from hatsim.util.errors import HatsimError, HatsimWarning, quoted
from hatsim.util.text import printable

app = typer.Typer(
    help="Table games for research on agents that must remember, bluff and communicate.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    tournament.tournament,
    check.check,
    population.population,
    evaluate.evaluate,
    evaluate.leaderboard,
    report.report,
    train.train,
    exploit.exploit,
    play.play,
    replay.replay,
    bots.bots,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hatsim {hatsim.__version__}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(printable(f"hatsim: warning: {message}"), file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    # Importing Numba and matplotlib makes many objects and no garbage; exiting needs no search for any.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("default", category=HatsimWarning)
            warnings.showwarning = _show_warning
            app()
    except (HatsimError, OSError) as error:
        if os.environ.get("HATSIM_TRACEBACK"):
            raise
        lines = [printable(line) for line in _message(error).split("\n")]
        print("hatsim: error: " + "\n".join(lines), file=sys.stderr)
        sys.exit(1)


def _message(error: HatsimError | OSError) -> str:
    """Words an error. Any use of a path can fail, even asking whether it exists: it may be too long."""
    if isinstance(error, OSError) and error.filename is not None:
        return f"cannot use {quoted(str(error.filename), 200)}: {error.strerror}"
    return str(error)
