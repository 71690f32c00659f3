"""The steps of `hatsim check`, which tries a bot as a competition would."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rich.console import Group

from hatsim.bots.protocol import Bot
from hatsim.checks.bot_harness import TESTED, line_up_of, new_seats, sit_down, take_turn
from hatsim.checks.faults import Fault
from hatsim.engine.setup import Setup
from hatsim.reports.terminal import for_terminal
from hatsim.tournaments.results import Results

TIMED_GAMES = 2
REMEDIES = {
    Fault.ILLEGAL_MOVE: "Return one of view.legal_moves.",
    Fault.CHANGED_VIEW: "Copy what you take from the view before you change it.",
    Fault.SEEDING: "Draw every random number from the rng that act is given, as in rng.random().",
    Fault.SHARED_STATE: "Keep notes in attributes of self, made in __init__ and cleared in any reset().",
    Fault.COPYING: "Keep only plain data in self: no open files, locks or generators.",
    Fault.HIDDEN: "Decide from the view alone.",
}


class MoveTimes(NamedTuple):
    """Seconds for a move, with the game's own share."""

    mean: float
    slowest: float


def remedy_for(message: str) -> str | None:
    """Returns what to do about the fault that an error's message names."""
    if "made the illegal move" in message.partition("\n")[0]:
        return REMEDIES[Fault.ILLEGAL_MOVE]
    return next((remedy for kind, remedy in REMEDIES.items() if message.startswith(f"{kind}:")), None)


def move_times(setup: Setup, bot: Bot, seed: int) -> MoveTimes:
    times = []
    for number in range(TIMED_GAMES):
        line_up = line_up_of(number, setup.players)
        seats = new_seats(bot)
        session = sit_down(setup, seats, seed + number, line_up)
        while not session.is_over:
            is_its_move = line_up[session.mover] == TESTED
            start = time.perf_counter()
            take_turn(seats, session)
            if is_its_move:
                times.append(time.perf_counter() - start)
    return MoveTimes(sum(times) / len(times), max(times))


def match_table(results: Results) -> Group:
    """Returns the standings up to the win rate, with the run's warnings."""
    standings = results.standings()
    table = standings.table
    end = table.label_columns + 1
    table = replace(table, headings=table.headings[:end], rows=[row[:end] for row in table.rows])
    return for_terminal(replace(standings, table=table, notes=[]))


def verdict(results: Results, label: str, baseline: str) -> str:
    """Says whether the match showed a bot to be better or worse than a baseline that had the same deals."""
    pairs: list[Mapping[str, Any]] = results.summary["differences"]["win_rate"]
    for pair in pairs:
        if {pair["first"], pair["second"]} != {label, baseline} or None in (pair["low"], pair["high"]):
            continue
        if pair["low"] > 0 or pair["high"] < 0:
            is_better = (pair["low"] > 0) == (pair["first"] == label)
            return f"It wins {'more' if is_better else 'less'} often than {baseline}."
    return f"These games are too few to say whether it is better or worse than {baseline}."
