"""Playing a schedule's games in compiled code, with each tensor bot asked once for all its tables."""

import numpy as np

from hatsim.bots.compiled import states_and_addresses
from hatsim.bots.tensor import TensorSeats
from hatsim.compiled.jit import Array
from hatsim.engine.single_agent_loop import AGENT_TABLE
from hatsim.engine.state import DECISION, NONE
from hatsim.engine.tensor_loop import paused_tournament_loop
from hatsim.tournaments.python_loop import setups_of
from hatsim.tournaments.schedule import Schedule

MAX_TABLES = 1024


def play_in_batches(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, counter_rows: Array
) -> int:
    """Returns how many games from the first on it played: fewer than asked if a bot failed."""
    for start in range(0, len(line_ups), MAX_TABLES):
        part = slice(start, start + MAX_TABLES)
        if not _play(schedule, first_game + start, line_ups[part], outcomes[part], counter_rows[part]):
            return start
    return len(line_ups)


def _play(schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, counter_rows: Array) -> bool:
    setup, setups, count = schedule.setup, setups_of(schedule), len(line_ups)
    states, agents = setup.new_states(count), np.zeros(count, AGENT_TABLE)
    agents["line_up"][:, : setup.players] = line_ups
    initial_states, addresses = states_and_addresses(schedule.roster.bots, setup)
    blanks, action_counts = setups.blanks()
    constant = (
        *(schedule.seed, schedule.game_ids(first_game + np.arange(count))),
        *(blanks, action_counts, addresses, initial_states),
        np.zeros((count, setup.players, initial_states.shape[1]), np.uint8),
        *(setup.new_view(), np.zeros(action_counts.max(), np.int8), np.zeros(1, DECISION)),
        *(outcomes, counter_rows),
    )
    seats, advance = TensorSeats(schedule.roster.bots, setups, count), paused_tournament_loop(setup.rules)
    tables = np.arange(count)
    answers: Array | None = np.full(count, NONE)
    while answers is not None and advance(states, agents, tables, answers, *constant):
        if not len(tables := tables[agents["asked"][tables] != NONE]):
            return True
        try:
            answers = seats.answers(states, agents, tables)
        except Exception:  # the Python loop meets it again, and names the bot and the game
            return False
    return False
