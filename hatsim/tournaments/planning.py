"""From what a user asks for to a schedule."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from hatsim.bots.accounts import is_dry_run
from hatsim.bots.compiled import reads_missing_recall
from hatsim.bots.seats import prepare
from hatsim.bots.time_limit import check_seconds
from hatsim.core.registry import find_game
from hatsim.core.settings import make_setup
from hatsim.engine.view import NoMemoryError
from hatsim.memory.choice import choose_memory
from hatsim.runs.forecast import DryRunEnded, Forecast
from hatsim.runs.progress import Advance, progress_bar
from hatsim.runs.workers import Workers
from hatsim.statistics.intervals import TAIL
from hatsim.tournaments.entrants import against, gather, in_teams
from hatsim.tournaments.play import new_accumulator
from hatsim.tournaments.rehearsal import needs_of
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.spreading import play_chunks
from hatsim.util.errors import BotError, InputError, quoted
from hatsim.util.parameters import seed_key, whole_number
from hatsim.util.source_lines import line_of_act, with_line

MAX_GAMES = 10**9
PILOT_DEALS = 500
PILOT_DEALS_PER_ENTRANT = 30
PILOT_MARGIN = 1.3
"""A safety factor, as the pilot only estimates the variance."""


def plan(
    game: object,
    bots: Iterable[Any] | Mapping[str, Any] | None,
    games: int | None,
    seed: int,
    options: dict[str, Any],
    partners: object = None,
    opponent: Any = None,
    move_seconds: object = None,
    memory: object = None,
) -> Schedule:
    """Checks everything that can be checked before play. `memory` is a model for every entrant."""
    definition = find_game(game)
    choice = None if memory is None else choose_memory(memory)
    if choice:
        choice.check_supported(definition.name, definition.memory_features)
    definition.options.checked(options, f"{definition.name} option")
    setup = make_setup(definition, options)
    games = definition.default_games if games is None else games
    games = whole_number("games", games, 1, MAX_GAMES)
    deals = math.ceil(games / Schedule.rotations_of(setup))
    roster = gather(definition, definition.default_bots if bots is None else bots, memory)
    if partners is not None:
        team_size = math.ceil(setup.players / setup.options.sides)
        roster = in_teams(roster, partners, team_size)
    if opponent is not None:
        roster = against(definition, roster, opponent)
    schedule = Schedule(setup, roster, seed_key(seed), deals, check_seconds(move_seconds), memory=choice)
    for bot, label, held in zip(roster.bots, roster.labels, schedule.view_memories(), strict=True):
        prepare(bot, label, setup, held)
    return schedule


def refuse_missing_recall(schedule: Schedule) -> None:
    """Stops a compiled bot that reads recall and has no model. A Python bot is stopped when it reads."""
    roster = schedule.roster
    for bot, label, held in zip(roster.bots, roster.labels, schedule.view_memories(), strict=True):
        if not held.is_on and reads_missing_recall(bot):
            message = f"the bot {quoted(label, 200)} {NoMemoryError('recall')}"
            raise BotError(with_line(message, line_of_act(bot)))


def check_precision(precision: object) -> float:
    if isinstance(precision, bool) or not isinstance(precision, int | float) or not 0 < precision < 0.5:
        raise InputError(f"precision is half an interval's width, between 0 and 0.5, not {quoted(precision)}")
    if precision * MAX_GAMES < 1:
        raise _too_precise(precision)
    return precision


def _too_precise(precision: float) -> InputError:
    return InputError(f"precision={precision} would take more than the limit of {MAX_GAMES:,} games")


def sized(
    schedules: Sequence[Schedule], precision: float, workers: Workers, progress: bool
) -> list[Schedule]:
    """Gives the schedules enough deals, and equally many, for every win rate to be this precise.

    The pilot has other deals than the run, so that the run's length does not depend on its own results.
    """
    pilots = [_pilot_of(schedule) for schedule in schedules]
    forecast = Forecast(need for pilot in pilots for need in needs_of(pilot))
    forecast.note = (
        "This is for the pilot of --precision alone. To choose the size, give --games in its place."
    )
    if is_dry_run():
        raise DryRunEnded(forecast)
    forecast.check()
    deals = 2
    with progress_bar(sum(pilot.games for pilot in pilots), progress, "Pilot") as bar:
        for pilot in pilots:
            margin = _widest_margin(pilot, workers, bar.advance)
            # Near 0 or 1 an interval narrows as 1 / deals, not as 1 / sqrt(deals).
            needed = max(pilot.deals * (margin / precision) ** 2, -math.log(TAIL) / precision)
            deals = max(deals, math.ceil(PILOT_MARGIN * needed))
    if deals * max(schedule.games_per_deal for schedule in schedules) > MAX_GAMES:
        raise _too_precise(precision)
    return [replace(schedule, deals=deals) for schedule in schedules]


def _pilot_of(schedule: Schedule) -> Schedule:
    deals = PILOT_DEALS_PER_ENTRANT * len(schedule.roster.entrants) // schedule.tables_per_deal
    return replace(schedule, seed=schedule.seed ^ 2**63, deals=max(PILOT_DEALS, deals))


def _widest_margin(pilot: Schedule, workers: Workers, advance: Advance) -> float:
    """Plays a pilot, and returns half the width of its widest interval of a win rate."""
    accumulator = new_accumulator(pilot)
    for chunk in play_chunks(pilot, pilot.chunks(), workers):
        if chunk.failure:
            raise chunk.failure
        accumulator.merge(chunk.accumulator)
        advance(chunk.games)
    win_rates = [figures["win_rate"] for figures in accumulator.summary()["bots"].values()]
    widths: list[float] = [rate["high"] - rate["low"] for rate in win_rates if rate is not None]
    return max(widths) / 2
