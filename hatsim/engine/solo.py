"""The compiled loop of single-seat environments: one learner at each table, and built-in bots around it."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_bytes, fill_bytes
from hatsim.compiled.jit import Array, Record, array_of, entry_point, inlined, kernel_for, record
from hatsim.compiled.streams import (
    FOR_SAMPLING,
    FOR_SEATING,
    SEAT_STREAM,
    STREAM,
    Key,
    below,
    derive,
    next_seat_word,
    pick_flag,
)
from hatsim.engine.core import core_of
from hatsim.engine.parts import (
    CAPPED,
    FORFEITED,
    MAX_SEATS,
    NONE,
    NOOP,
    PLAYING,
    TURN,
    ask_bot,
    start_seat_streams,
)

# How seats are filled. Bots are numbers; NONE is drawn for each game, from the first `pool` bots.
SEATING = record(
    players="i8", sides="i8", seat="i8", pool="i8", partner="i8", to_the_left=("i8", MAX_SEATS - 1)
)
LEARNER = -1
"""Its place in a line-up."""

SOLO = record(
    seed="u8",
    number="i8",  # of the next game
    sampler=STREAM,
    seat="i8",
    line_up=("i8", MAX_SEATS),
    streams=(SEAT_STREAM, MAX_SEATS),
    paid=("f8", MAX_SEATS),
    totals=("f8", MAX_SEATS),
    rewards=("f8", MAX_SEATS),
    terminated="?",
    truncated="?",
    illegal_moves="i8",
)

LEAVE, MOVE, RESTART = range(3)
"""The orders for a table."""


@inlined
def _seat_bots(seating: Record, key: Key, solo: Record) -> None:
    stream = solo.sampler
    stream.counter = derive(key, FOR_SEATING)
    solo.seat = below(stream, seating.players) if seating.seat == NONE else seating.seat
    solo.line_up[solo.seat] = LEARNER
    for offset in range(1, seating.players):
        seat, bot = (solo.seat + offset) % seating.players, seating.to_the_left[offset - 1]
        if seating.partner != NONE and seat % seating.sides == solo.seat % seating.sides:
            bot = seating.partner
        solo.line_up[seat] = below(stream, seating.pool) if bot == NONE else bot


@cache
def bot_seater() -> Callable[[Array, int, int, Array], None]:
    def seat_bots(seatings: Array, seed: Key, number: int, solos: Array) -> None:
        _seat_bots(seatings[0], derive(seed, number), solos[0])

    return entry_point(seat_bots, array_of(SEATING), numba.uint64, numba.int64, array_of(SOLO))


@cache
def solo_player(rules: ModuleType, encoding: str) -> Callable[..., int]:
    kernel = kernel_for(rules)
    begin, look, deal_if_due, _, returns = core_of(rules)
    encode: Any = getattr(rules, f"encode_{encoding}")

    @kernel
    def move(state: Record, solo: Record, legal: Array, action: int, forfeits: bool) -> None:
        is_playing = state.table.status == PLAYING
        if not (0 <= action < len(legal) and legal[action]):
            solo.illegal_moves += 1
            if forfeits and is_playing:
                state.table.status, state.table.forfeiter = FORFEITED, solo.seat
                return
            action = pick_flag(solo.sampler, legal)
        if is_playing:
            rules.step(state, action)

    @kernel
    def pay(state: Record, solo: Record, pays_points: bool) -> None:
        status = state.table.status
        solo.terminated, solo.truncated = status > PLAYING and status != CAPPED, status == CAPPED
        returns(state, pays_points, solo.totals)
        for seat in range(state.table.players):
            solo.rewards[seat], solo.paid[seat] = solo.totals[seat] - solo.paid[seat], solo.totals[seat]

    def advance(
        states: Array,
        solos: Array,
        masks: Array,
        observations: Array,
        orders: Array,
        actions: Array,
        pays_points: bool,
        forfeits: bool,
        seatings: Array,
        blank_states: Array,
        addresses: Array,
        blank_brains: Array,
        brains: Array,
        views: Array,
        offsets: Array,
        turns: Array,
    ) -> int:
        """Returns the table at which a bot moved illegally, or NONE."""
        view = views[0]
        for index in range(len(states)):
            state, solo, legal, table = states[index], solos[index], masks[index], states[index].table
            if orders[index] == LEAVE:
                continue
            if orders[index] == MOVE:
                move(state, solo, legal, actions[index], forfeits)
            else:
                key = derive(solo.seed, solo.number)
                _seat_bots(seatings[0], key, solo)
                solo.number, solo.illegal_moves = solo.number + 1, 0
                solo.sampler.counter = derive(key, FOR_SAMPLING)
                solo.terminated = solo.truncated = False
                fill_bytes(solo.paid, 0)
                fill_bytes(solo.rewards, 0)
                copy_bytes(state, blank_states[solo.seat])
                begin(state, key)
                start_seat_streams(solo.streams, key, 0)
                for seat in range(table.players):
                    if seat != solo.seat:
                        copy_bytes(brains[index, seat], blank_brains[solo.line_up[seat]])
            while True:
                deal_if_due(state)
                seat = table.to_move if table.status == PLAYING else solo.seat
                look(state, seat, view, legal)
                if seat == solo.seat:
                    break
                address, word = addresses[solo.line_up[seat]], next_seat_word(solo.streams[seat])
                action = ask_bot(address, view, legal, brains[index, seat], turns[0], word)
                if not (0 <= action < len(legal) and legal[action]):
                    return index
                rules.step(state, action)
            legal[NOOP] = table.status != PLAYING
            fill_bytes(observations[index], 0)
            encode(view, offsets[0], observations[index])
            if orders[index] == MOVE:
                pay(state, solo, pays_points)
        return NONE

    states, whole = array_of(rules.STATE), array_of(np.int64)
    shown = (array_of(np.int8, 2), array_of(np.int16 if encoding == "ids" else np.float32, 2))
    bots = (array_of(SEATING), states, whole, array_of(np.uint8, 2), array_of(np.uint8, 3))
    room = (array_of(rules.VIEW), array_of(rules.OFFSETS), array_of(TURN))
    given = (whole, whole, numba.boolean, numba.boolean)
    return entry_point(
        advance, states, array_of(SOLO), *shown, *given, *bots, *room, rules=rules, is_long=True
    )
