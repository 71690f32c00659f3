"""The compiled calls behind one `Game`. They take arrays of one record, which Python passes fastest."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba
import numpy as np

from hatsim.compiled.jit import Array, array_of, entry_point, kernel_for
from hatsim.compiled.streams import FOR_SAMPLING, STREAM, Key, derive, pick_flag
from hatsim.engine.core import core_of
from hatsim.engine.parts import DEALING, NONE, TURN

Call = Callable[..., Any]


class SingleCalls:
    """Each attribute is compiled, or loaded from the cache, when it is first used."""

    begin: Call
    deal: Call
    play: Call
    look: Call
    sample: Call
    resample: Call
    returns: Call
    standing: Call
    encode_ids: Call
    encode_features: Call
    tally: Call
    close_ledger: Call

    def __init__(self, rules: ModuleType) -> None:
        self._kernels = _kernels(rules)

    def __getattr__(self, name: str) -> Call:
        if name.startswith("_"):
            raise AttributeError(name)
        call = entry_point(*self._kernels[name])
        setattr(self, name, call)
        return call


@cache
def single_calls(rules: ModuleType) -> SingleCalls:
    return SingleCalls(rules)


def _kernels(rules: ModuleType) -> dict[str, tuple[Any, ...]]:
    kernel = kernel_for(rules)
    begin_game, look_at, _, winners_of, returns_of = core_of(rules)

    @kernel
    def begin(states: Array, sampler: Array, seed: Key, number: int) -> None:
        key = derive(seed, number)
        begin_game(states[0], key)
        sampler[0].counter = derive(key, FOR_SAMPLING)

    @kernel
    def look(states: Array, seat: int, views: Array, legal: Array) -> None:
        look_at(states[0], seat, views[0], legal)

    @kernel
    def deal(states: Array, views: Array, legal: Array) -> tuple[int, int]:
        state = states[0]
        rules.deal(state)
        look(states, state.table.to_move, views, legal)
        return state.table.status, state.table.to_move

    @kernel
    def play(states: Array, action: int, views: Array, legal: Array) -> tuple[int, int, int]:
        """The action as records name it (NONE if it is illegal), the status and the seat to move."""
        state = states[0]
        played = NONE
        if 0 <= action < len(legal) and legal[action]:
            played = rules.step(state, action)
            if state.table.status != DEALING:
                look(states, state.table.to_move, views, legal)
        return played, state.table.status, state.table.to_move

    @kernel
    def sample(sampler: Array, legal: Array) -> int:
        return pick_flag(sampler[0], legal)

    @kernel
    def resample(views: Array, states: Array) -> None:
        rules.resample(views[0], states[0])

    @kernel
    def returns(states: Array, pays_points: bool, totals: Array) -> None:
        returns_of(states[0], pays_points, totals)

    @kernel
    def standing(states: Array, scores: Array) -> int:
        for seat in range(len(scores)):
            scores[seat] = rules.score(states[0], seat)
        return winners_of(states[0])

    @kernel
    def encode_ids(views: Array, offsets: Array, out: Array) -> None:
        rules.encode_ids(views[0], offsets[0], out)

    @kernel
    def encode_features(views: Array, offsets: Array, out: Array) -> None:
        rules.encode_features(views[0], offsets[0], out)

    @kernel
    def tally(states: Array, action: int, turns: Array, ledgers: Array, game: int) -> None:
        rules.tally(states[0], action, turns[0], ledgers[game])

    @kernel
    def close_ledger(states: Array, ledgers: Array, game: int) -> None:
        rules.close_ledger(states[0], ledgers[game])

    states, views, offsets = array_of(rules.STATE), array_of(rules.VIEW), array_of(rules.OFFSETS)
    legal, sampler, ledgers, number = array_of(np.int8), array_of(STREAM), array_of(rules.LEDGER), numba.int64
    return {
        "begin": (begin, states, sampler, numba.uint64, number),
        "deal": (deal, states, views, legal),
        "play": (play, states, number, views, legal),
        "look": (look, states, number, views, legal),
        "sample": (sample, sampler, legal),
        "resample": (resample, views, states),
        "returns": (returns, states, numba.boolean, array_of(np.float64)),
        "standing": (standing, states, array_of(np.int64)),
        "encode_ids": (encode_ids, views, offsets, array_of(np.int16)),
        "encode_features": (encode_features, views, offsets, array_of(np.float32)),
        "tally": (tally, states, number, array_of(TURN), ledgers, number),
        "close_ledger": (close_ledger, states, ledgers, number),
    }
