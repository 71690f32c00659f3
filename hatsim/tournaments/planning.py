"""From what a user asks for to a schedule."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from hatsim.bots.accounts import is_dry_run
from hatsim.bots.seats import prepare
from hatsim.bots.time_limit import check_seconds
from hatsim.core.registry import find_game
from hatsim.core.settings import make_setup
from hatsim.runs.forecast import DryRunEnded, Forecast
from hatsim.runs.progress import Advance, progress_bar
from hatsim.runs.workers import Workers
from hatsim.statistics.intervals import TAIL
from hatsim.tournaments.entrants import against, gather, in_teams
from hatsim.tournaments.play import new_accumulator
from hatsim.tournaments.rehearsal import needs_of
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.spreading import play_chunks
from hatsim.util.errors import InputError, quoted
from hatsim.util.parameters import seed_key, whole_number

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
) -> Schedule:
    """Checks everything that can be checked before play."""
    definition = find_game(game)
    if "memory" in options:
        raise InputError("in a tournament memory belongs to each bot, as in bluffer(memory=decay)")
    definition.options.checked(options, f"{definition.name} option")
    setup = make_setup(definition, options)
    games = definition.default_games if games is None else games
    games = whole_number("games", games, 1, MAX_GAMES)
    deals = math.ceil(games / Schedule.rotations_of(setup))
    roster = gather(definition, definition.default_bots if bots is None else bots)
    if partners is not None:
        team_size = math.ceil(setup.players / setup.options.sides)
        roster = in_teams(roster, partners, team_size)
    if opponent is not None:
        roster = against(definition, roster, opponent)
    for bot, label in zip(roster.bots, roster.labels, strict=True):
        prepare(bot, label, setup)
    return Schedule(setup, roster, seed_key(seed), deals, check_seconds(move_seconds))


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
