"""`hatsim check`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli import arguments as flag
from hatsim.core.registry import DEFAULT_GAME
from hatsim.util.errors import BotError, HatsimError
from hatsim.util.text import printable

GAMES = 200
MOVE_SECONDS = 10.0


def check(
    bot: Annotated[
        str, typer.Argument(metavar="FILE_OR_SPEC", help="A bot, such as my_bot.py or my_bot.py:MyBot.")
    ],
    game: flag.GameName = DEFAULT_GAME,
    players: flag.Players = None,
    assignments: flag.Assignments = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The memory model that the competition gives.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The opponent; by default the game's usual one.")
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="The games of the match.")] = GAMES,
    seed: Annotated[int, typer.Option(metavar="S", help="Another seed gives other games.")] = 0,
    move_seconds: Annotated[
        float, typer.Option(metavar="T", help="Fail if a move in the match takes longer than this.")
    ] = MOVE_SECONDS,
) -> None:
    """Try a bot before you hand it in: play a short match, and test it against the contract of bots.

    The exit status is 1 if it fails.
    """
    from hatsim.checks.bot import check_bot
    from hatsim.checks.entry import match_table, move_times, verdict
    from hatsim.core.registry import find_game
    from hatsim.engine.definition import RANDOM_BOT
    from hatsim.runs.lifecycle import execute
    from hatsim.runs.workers import Workers
    from hatsim.tournaments.planning import plan
    from hatsim.tournaments.run import TournamentRun

    options = flag.options_from(assignments, players)
    opponent = against or find_game(game).default_opponent
    label = Path(bot).name if bot.endswith(".py") else bot
    baselines = [name for name in dict.fromkeys([opponent, RANDOM_BOT]) if name != label]
    # A mistake in the flags is no fault of the bot, so it is found before the first step.
    plan(game, baselines, games, seed, options, None, opponent, move_seconds, memory)

    with _step("loads"):
        entrants = {label: bot} | {name: name for name in baselines}
        schedule = plan(game, entrants, games, seed, options, None, opponent, move_seconds, memory)
    # The match comes first, since only it has a time limit.
    with _step(f"plays {schedule.deals * schedule.rotations:,} games with legal moves"), Workers() as pool:
        results = execute(TournamentRun(schedule), None, pool)
    with _step("repeats with a seed, can be copied, and uses nothing but its view"):
        check_bot(game, bot, seed=seed, memory=memory, **options)

    times = move_times(schedule.setup, schedule.roster.bots[0], seed)
    print()
    flag.show(match_table(results))
    print(printable(f"Memory: {results.memory_of(label)}"))
    print(f"Time per move: {1000 * times.mean:.2f} ms on average, {1000 * times.slowest:.2f} ms at most")
    verdicts = " ".join(verdict(results, label, name) for name in baselines)
    print(printable(f"{label} passed. {verdicts}"))


@contextmanager
def _step(claim: str) -> Iterator[None]:
    """Prints whether the claim about the bot held, and adds what to do to an error."""
    from hatsim.checks.entry import remedy_for
    from hatsim.runs.lifecycle import IN_THE_ERROR

    try:
        yield
    except HatsimError as error:
        print(f"FAILED  {claim}", flush=True)
        message = str(error)
        if isinstance(error, BotError):
            message = message.removesuffix(f"\n{IN_THE_ERROR}")  # that advice is for callers in Python
        remedy = remedy_for(message)
        error.args = (f"{message}\n{remedy}" if remedy else message,)
        raise
    print(f"ok      {claim}", flush=True)
