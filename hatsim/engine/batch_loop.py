"""The compiled loops behind `batch_env`."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_bytes, copy_first_bytes, fill_bytes, prefetch
from hatsim.compiled.jit import Array, EntryPoints, Record, array_of, entry_point, kernel_for, record
from hatsim.compiled.streams import FOR_SAMPLING, STREAM, derive, pick_flag
from hatsim.engine.state import CAPPED, FORFEITED, NONE, PLAYING
from hatsim.engine.steps import move_of, naming_key, offer_of, steps_of

# Per table: its seed, the number of its next game, its action sampler and its illegal-move count.
SERIES = record(seed="u8", number="i8", sampler=STREAM, illegal_moves="i8")

CACHE_LINE = 64
MAX_PREFETCH = 12 * CACHE_LINE
LOOK_AHEAD = 2
"""States are too far apart for the hardware prefetcher, so each is prefetched this many tables early."""


@cache
def first_illegal() -> Callable[[Array, Array], int]:
    def find(legal: Array, actions: Array) -> int:
        for table in range(len(actions)):
            if not (0 <= actions[table] < legal.shape[1] and legal[table, actions[table]]):
                return table
        return NONE

    return entry_point(find, array_of(np.int8, 2), array_of(np.int64))


@cache
def action_sampler() -> Callable[[Array, Array, Array], None]:
    def sample(series: Array, legal: Array, actions: Array) -> None:
        for table in range(len(actions)):
            actions[table] = pick_flag(series[table].sampler, legal[table])

    return entry_point(sample, array_of(SERIES), array_of(np.int8, 2), array_of(np.int64), is_long=True)


def _rows_by_event(state: np.dtype[Any]) -> tuple[tuple[int, int], ...]:
    """The byte offset and item size of each array in a state with one entry per event, the log included."""
    return tuple(
        (start + offset, kind.base.itemsize)
        for kind, start, *_ in (state.fields or {}).values()
        if kind.shape[-1:] == state["log"].shape
        for offset in range(0, kind.itemsize, kind.shape[-1] * kind.base.itemsize)
    )


@cache
def batch_calls(rules: ModuleType, encoding: str) -> EntryPoints:
    kernel = kernel_for(rules)
    begin, _, deal_if_due, _, returns = steps_of(rules)
    offer = offer_of(rules)
    encode: Any = getattr(rules, f"encode_{encoding}")
    log_start, event_size = rules.STATE.fields["log"][1], rules.STATE["log"].base.itemsize
    log_size = rules.STATE["log"].shape[0]
    hot_bytes = min(log_start, rules.STATE.fields["draws"][1] + CACHE_LINE, MAX_PREFETCH)
    rows = _rows_by_event(rules.STATE)

    @kernel
    def fetch_latest_events(state: Record) -> None:
        """Prefetches the events that the next view will show, and the slots for new ones."""
        number = state.bookkeeping.logged & (log_size - 1)
        for offset in (-CACHE_LINE, CACHE_LINE // 2):
            prefetch(state, log_start + number * event_size + offset)
        for start, size in rows:
            prefetch(state, start + number * size)

    @kernel
    def new_game(state: Record, series: Record) -> None:
        key = derive(series.seed, series.number)
        series.number += 1
        series.sampler.counter = derive(key, FOR_SAMPLING)
        begin(state, key)

    @kernel
    def show(
        state: Record, view: Record, offsets: Record, observation: Array, legal: Array, moves: Array
    ) -> None:
        fill_bytes(observation, 0)
        deal_if_due(state)
        offer(state, state.public.to_move, view, legal, moves, naming_key(state))
        encode(view, offsets, observation)

    @kernel
    def keep(state: Record, copy: Record) -> None:
        """Copies as much of a state as `observe` can read."""
        if state.bookkeeping.modelled or state.bookkeeping.logged > log_size:
            copy_bytes(copy, state)
        else:
            copy_first_bytes(copy, state, log_start + state.bookkeeping.logged * event_size)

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
            show(states[table], views[0], offsets[0], observations[table], legal[table], moves[table])
            seats[table] = states[table].public.to_move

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
            if table + 2 * LOOK_AHEAD < len(states):
                for offset in range(0, hot_bytes, CACHE_LINE):
                    prefetch(states[table + 2 * LOOK_AHEAD], offset)
                fetch_latest_events(states[table + LOOK_AHEAD])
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
            show(state, view, offsets[0], observations[table], legal[table], moves[table])
            seats[table] = state.public.to_move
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
