"""The compiled loop that plays whole games between built-in bots."""

from collections.abc import Callable
from functools import cache
from types import ModuleType

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_bytes
from hatsim.compiled.jit import Array, Record, array_of, entry_point, kernel_for, record
from hatsim.compiled.streams import SEAT_STREAM, Key, derive, next_seat_word
from hatsim.engine.state import (
    CAPPED,
    DECISION,
    MAX_SEATS,
    PLAYING,
    ask_bot,
    give_memories,
    start_seat_streams,
)
from hatsim.engine.steps import steps_of

OUTCOME = record(winners="i8", moves="i4", capped="?", scores=("i4", MAX_SEATS))


@cache
def finish_of(rules: ModuleType) -> Callable[[Record, Record, Record], None]:
    winners = steps_of(rules).winners

    @kernel_for(rules)
    def finish(state: Record, outcome: Record, counters: Record) -> None:
        rules.count_end(state, counters)
        outcome.winners, outcome.capped = winners(state), state.public.status == CAPPED
        for seat in range(state.public.players):
            outcome.scores[seat] = rules.score(state, seat)

    return finish


@cache
def tournament_loop(rules: ModuleType) -> Callable[..., int]:
    begin, look, deal_if_due, _, _ = steps_of(rules)
    finish = finish_of(rules)

    def play_games(
        states: Array,
        views: Array,
        mask: Array,
        seed: Key,
        first_game: int,
        games_per_deal: int,
        rotations: int,
        line_ups: Array,
        blanks: Array,
        action_counts: Array,
        addresses: Array,
        initial_states: Array,
        bot_states: Array,
        streams: Array,
        decisions: Array,
        outcomes: Array,
        counter_rows: Array,
    ) -> int:
        """Returns how many games it played: fewer than asked if a bot moved illegally."""
        state, view, decision, public = states[0], views[0], decisions[0], states[0].public
        for game in range(len(line_ups)):
            deal, rotation = (first_game + game) // games_per_deal, (first_game + game) % rotations
            key, outcome = derive(seed, deal), outcomes[game]
            legal = mask[: give_memories(state, line_ups[game], blanks, action_counts)]
            begin(state, key)
            start_seat_streams(streams, key, rotation)
            for seat in range(public.players):
                copy_bytes(bot_states[seat], initial_states[line_ups[game, seat]])
            while public.status <= PLAYING:
                deal_if_due(state)
                seat = public.to_move
                look(state, seat, view, legal)
                address = addresses[line_ups[game, seat]]
                action = ask_bot(
                    address, view, legal, bot_states[seat], decision, next_seat_word(streams[seat])
                )
                if not (0 <= action < len(legal) and legal[action]):
                    return game
                rules.count_move(state, action, decision.intent, counter_rows[game])
                rules.step(state, action)
                outcome.moves += 1
            finish(state, outcome, counter_rows[game])
        return len(line_ups)

    table = (array_of(rules.STATE), array_of(rules.VIEW), array_of(np.int8))
    schedule = (numba.uint64, numba.int64, numba.int64, numba.int64, array_of(np.int64, 2))
    bot_states = array_of(np.uint8, 2)
    bots = (array_of(np.int64), bot_states, bot_states, array_of(SEAT_STREAM), array_of(DECISION))
    memories = (array_of(rules.STATE), array_of(np.int64))
    results = (array_of(OUTCOME), array_of(rules.COUNTERS))
    return entry_point(play_games, *table, *schedule, *memories, *bots, *results, rules=rules, is_long=True)
