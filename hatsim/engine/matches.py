"""The compiled loop that plays whole games between built-in bots."""

from collections.abc import Callable
from functools import cache
from types import ModuleType

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_bytes
from hatsim.compiled.jit import Array, array_of, entry_point, record
from hatsim.compiled.streams import SEAT_STREAM, Key, derive, next_seat_word
from hatsim.engine.core import core_of
from hatsim.engine.parts import CAPPED, MAX_SEATS, PLAYING, TURN, ask_bot, start_seat_streams

OUTCOME = record(winners="i8", moves="i4", capped="?", scores=("i4", MAX_SEATS))


@cache
def match_player(rules: ModuleType) -> Callable[..., int]:
    begin, look, deal_if_due, winners, _ = core_of(rules)

    def play_games(
        states: Array,
        views: Array,
        legal: Array,
        seed: Key,
        first_game: int,
        rotations: int,
        line_ups: Array,
        addresses: Array,
        blank_brains: Array,
        brains: Array,
        streams: Array,
        turns: Array,
        outcomes: Array,
        ledgers: Array,
    ) -> int:
        """Returns how many games it played: fewer than asked if a bot moved illegally."""
        state, view, turn, table = states[0], views[0], turns[0], states[0].table
        for game in range(len(line_ups)):
            deal, rotation = divmod(first_game + game, rotations)
            key, outcome = derive(seed, deal), outcomes[game]
            begin(state, key)
            start_seat_streams(streams, key, rotation)
            for seat in range(table.players):
                copy_bytes(brains[seat], blank_brains[line_ups[game, seat]])
            while table.status <= PLAYING:
                deal_if_due(state)
                seat = table.to_move
                look(state, seat, view, legal)
                address = addresses[line_ups[game, seat]]
                action = ask_bot(address, view, legal, brains[seat], turn, next_seat_word(streams[seat]))
                if not (0 <= action < len(legal) and legal[action]):
                    return game
                rules.tally(state, action, turn.intent, ledgers[game])
                rules.step(state, action)
                outcome.moves += 1
            rules.close_ledger(state, ledgers[game])
            outcome.winners, outcome.capped = winners(state), table.status == CAPPED
            for seat in range(table.players):
                outcome.scores[seat] = rules.score(state, seat)
        return len(line_ups)

    table = (array_of(rules.STATE), array_of(rules.VIEW), array_of(np.int8))
    schedule = (numba.uint64, numba.int64, numba.int64, array_of(np.int64, 2))
    brains = array_of(np.uint8, 2)
    bots = (array_of(np.int64), brains, brains, array_of(SEAT_STREAM), array_of(TURN))
    results = (array_of(OUTCOME), array_of(rules.LEDGER))
    return entry_point(play_games, *table, *schedule, *bots, *results, rules=rules, is_long=True)
