"""The compiled loops behind `batch_env`."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_first_bytes, fill_bytes, prefetch
from hatsim.compiled.jit import (
    Array,
    EntryPoints,
    Record,
    array_of,
    entry_point,
    kernel_for,
    offset_of,
    record,
)
from hatsim.compiled.streams import FOR_SAMPLING, STREAM, derive, pick_flag
from hatsim.engine.prefetching import fetch_memory, fetch_row, prefetchers
from hatsim.engine.state import CAPPED, FORFEITED, NONE, PLAYING
from hatsim.engine.steps import move_of, naming_key, offer_of, steps_of
from hatsim.memory.models import copy_memory

# Per table: its seed, the number of its next game, its action sampler and its illegal-move count.
SERIES = record(seed="u8", number="i8", sampler=STREAM, illegal_moves="i8")

LOOK_AHEAD = 2
"""How many tables early a table is prefetched."""
GROUP = 16
"""Tables are played, and then shown, this many at a time. One call clears all their outputs, and a state is
not read back in wide loads while its narrow stores are still under way, which stalls the processor."""


@cache
def first_illegal() -> Callable[[Array, Array], int]:
    def find(legal: Array, actions: Array) -> int:
        for table in range(len(actions)):
            if not (0 <= actions[table] < legal.shape[1] and legal[table, actions[table]]):
                return table
        return NONE

    return entry_point(find, array_of(np.int8, 2), array_of(np.int64), is_long=True)


@cache
def action_sampler() -> Callable[[Array, Array, Array], None]:
    def sample(series: Array, legal: Array, actions: Array) -> None:
        for table in range(len(actions)):
            actions[table] = pick_flag(series[table].sampler, legal[table])

    return entry_point(sample, array_of(SERIES), array_of(np.int8, 2), array_of(np.int64), is_long=True)


@cache
def batch_calls(rules: ModuleType, encoding: str) -> EntryPoints:
    kernel = kernel_for(rules)
    begin, _, deal_if_due, _, returns = steps_of(rules)
    offer = offer_of(rules)
    encode: Any = getattr(rules, f"encode_{encoding}")
    fetch_front, fetch_events = prefetchers(rules)
    log_start, event_size = offset_of(rules.STATE, "log"), rules.STATE["log"].base.itemsize

    @kernel
    def fetch_ahead(states: Array, table: int) -> None:
        if table + LOOK_AHEAD < len(states):
            state = states[table + LOOK_AHEAD]
            fetch_events(state)
            if state.bookkeeping.modelled:  # the move may point at a recalled card
                prefetch(state.memories[state.public.to_move].recall, 0)

    @kernel
    def new_game(state: Record, series: Record) -> None:
        key = derive(series.seed, series.number)
        series.number += 1
        series.sampler.counter = derive(key, FOR_SAMPLING)
        begin(state, key)

    @kernel
    def show(
        view: Record,
        offsets: Record,
        start: int,
        stop: int,
        states: Array,
        legal: Array,
        moves: Array,
        observations: Array,
        seats: Array,
    ) -> None:
        fill_bytes(legal[start:stop], 0)
        fill_bytes(moves[start:stop], 0)
        fill_bytes(observations[start:stop], 0)
        for table in range(start, stop):
            if table + GROUP + LOOK_AHEAD < len(states):  # here, so that loading overlaps with encoding too
                fetch_front(states[table + GROUP + LOOK_AHEAD])
            state = states[table]
            seats[table] = seat = state.public.to_move
            offer(state, seat, view, legal[table], moves[table], naming_key(state))
            encode(view, offsets, observations[table])

    @kernel
    def keep(state: Record, copy: Record) -> None:
        """Copies as much of a state as `observe` can read."""
        copy_first_bytes(copy, state, log_start + min(state.bookkeeping.logged, len(state.log)) * event_size)
        for seat in range(state.public.players if state.bookkeeping.modelled else 0):
            copy_memory(copy.memories[seat], state.memories[seat])

    def observe_all(views: Array, offsets: Array, states: Array, observations: Array) -> None:
        for table in range(len(states)):
            for seat in range(observations.shape[1]):
                rules.observe(states[table], seat, views[0])
                encode(views[0], offsets[0], observations[table, seat])

    def reset(
        views: Array,
        offsets: Array,
        totals: Array,
        states: Array,
        series: Array,
        legal: Array,
        moves: Array,
        observations: Array,
        seats: Array,
    ) -> None:
        for table in range(len(states)):
            new_game(states[table], series[table])
            deal_if_due(states[table])
        show(views[0], offsets[0], 0, len(states), states, legal, moves, observations, seats)

    def step(
        views: Array,
        offsets: Array,
        totals: Array,
        states: Array,
        series: Array,
        legal: Array,
        moves: Array,
        observations: Array,
        seats: Array,
        rewards: Array,
        terminated: Array,
        truncated: Array,
        actions: Array,
        ended_states: Array,
        pays_points: bool,
        forfeits: bool,
    ) -> int:
        """Returns how many games ended; their last states are the first of `ended_states`."""
        view, ended = views[0], 0
        fill_bytes(rewards, 0)
        for table in range(len(states)):
            fetch_ahead(states, table)
            fetch_row(legal, table + LOOK_AHEAD)
            fetch_row(observations, table)
            state, action = states[table], actions[table]
            if pays_points:
                returns(state, True, totals)
                for seat in range(state.public.players):
                    rewards[table, seat] = -totals[seat]
            if not (0 <= action < legal.shape[1] and legal[table, action]):
                series[table].illegal_moves += 1
                action = NONE if forfeits else pick_flag(series[table].sampler, legal[table])
            if action == NONE:
                state.public.status, state.public.forfeiter = FORFEITED, state.public.to_move
            else:
                rules.step(state, move_of(moves[table], action))
            status = state.public.status
            terminated[table], truncated[table] = status > PLAYING and status != CAPPED, status == CAPPED
            if pays_points or status > PLAYING:
                returns(state, pays_points, totals)
                for seat in range(state.public.players):
                    rewards[table, seat] += totals[seat]
            if status > PLAYING:
                keep(state, ended_states[ended])
                ended += 1
                new_game(state, series[table])
            deal_if_due(state)
            if state.bookkeeping.modelled:
                fetch_memory(state.memories[state.public.to_move])
            if table % GROUP == GROUP - 1 or table == len(states) - 1:
                show(
                    view,
                    offsets[0],
                    table - table % GROUP,
                    table + 1,
                    states,
                    legal,
                    moves,
                    observations,
                    seats,
                )
        return ended

    number = np.int16 if encoding == "ids" else np.float32
    states, flags, integers = array_of(rules.STATE), array_of(np.bool_), array_of(np.int64)
    encoder = (array_of(rules.VIEW), array_of(rules.OFFSETS))
    scratch = (*encoder, array_of(np.float64))
    choices = (array_of(np.int8, 2), array_of(np.int16, 2))
    common = (*scratch, states, array_of(SERIES), *choices, array_of(number, 2), integers)
    outcomes = (array_of(np.float32, 2), flags, flags)
    return EntryPoints(
        rules,
        is_long=True,
        reset=(reset, *common),
        step=(step, *common, *outcomes, integers, states, numba.boolean, numba.boolean),
        observe_all=(observe_all, *encoder, states, array_of(number, 3)),
    )
