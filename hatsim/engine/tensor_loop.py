"""The compiled loops for tensor bots, which answer for many tables at once."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numba
import numpy as np

from hatsim.compiled.intrinsics import copy_bytes
from hatsim.compiled.jit import Array, array_of, entry_point
from hatsim.compiled.streams import Key, derive, next_seat_word
from hatsim.engine.single_agent_loop import AGENT_TABLE, NO_KERNEL
from hatsim.engine.state import (
    DECISION,
    NONE,
    PLAYING,
    UNDECLARED,
    ask_bot,
    give_memories,
    start_seat_streams,
)
from hatsim.engine.steps import offer_of, steps_of
from hatsim.engine.tournament_loop import OUTCOME, finish_of


@cache
def question_writer(rules: ModuleType, encoding: str) -> Callable[..., None]:
    offer = offer_of(rules)
    encode: Any = getattr(rules, f"encode_{encoding}")

    def write(
        states: Array,
        agents: Array,
        tables: Array,
        views: Array,
        offsets: Array,
        observations: Array,
        masks: Array,
        moves: Array,
        words: Array,
    ) -> None:
        """A row for the mover of each of `tables`. It draws the random words that `TensorBot.act` would."""
        for row in range(len(tables)):
            state = states[tables[row]]
            seat = state.public.to_move
            stream = agents[tables[row]].streams[seat]
            key = next_seat_word(stream) if moves.shape[1] else np.uint64(0)
            words[row] = next_seat_word(stream)
            offer(state, seat, views[0], masks[row], moves[row], key)
            encode(views[0], offsets[0], observations[row])

    tables = (array_of(rules.STATE), array_of(AGENT_TABLE), array_of(np.int64))
    observations = array_of(np.int16 if encoding == "ids" else np.float32, 2)
    outputs = (observations, array_of(np.int8, 2), array_of(np.int16, 2), array_of(np.uint64))
    return entry_point(write, *tables, array_of(rules.VIEW), array_of(rules.OFFSETS), *outputs, rules=rules)


@cache
def paused_tournament_loop(rules: ModuleType) -> Callable[..., bool]:
    begin, look, deal_if_due, _, _ = steps_of(rules)
    finish = finish_of(rules)

    def advance(
        states: Array,
        agents: Array,
        tables: Array,
        answers: Array,
        seed: Key,
        game_ids: Array,
        blanks: Array,
        action_counts: Array,
        addresses: Array,
        initial_states: Array,
        bot_states: Array,
        views: Array,
        mask: Array,
        decisions: Array,
        outcomes: Array,
        counter_rows: Array,
    ) -> bool:
        """Plays each table's answer, or deals if that is NONE, and goes on until a tensor bot is to move.

        Returns False if a compiled bot moved illegally.
        """
        view, decision = views[0], decisions[0]
        for row in range(len(tables)):
            table, action, intent = tables[row], answers[row], UNDECLARED
            state, agent, public = states[table], agents[table], states[table].public
            agent.asked = NONE
            if action == NONE:
                key = derive(seed, game_ids[1, table])
                agent.action_count = give_memories(state, agent.line_up, blanks, action_counts)
                begin(state, key)
                start_seat_streams(agent.streams[: public.players], key, game_ids[2, table])
                for seat in range(public.players):
                    copy_bytes(bot_states[table, seat], initial_states[agent.line_up[seat]])
            legal = mask[: agent.action_count]
            while True:
                if action != NONE:
                    rules.count_move(state, action, intent, counter_rows[table])
                    rules.step(state, action)
                    outcomes[table].moves += 1
                deal_if_due(state)
                if public.status != PLAYING:
                    finish(state, outcomes[table], counter_rows[table])
                    break
                seat = public.to_move
                address = addresses[agent.line_up[seat]]
                if address == NO_KERNEL:
                    agent.asked = agent.line_up[seat]
                    break
                look(state, seat, view, legal)
                word = next_seat_word(agent.streams[seat])
                action = ask_bot(address, view, legal, bot_states[table, seat], decision, word)
                intent = decision.intent
                if not (0 <= action < len(legal) and legal[action]):
                    return False
        return True

    states, integers = array_of(rules.STATE), array_of(np.int64)
    games = (states, array_of(AGENT_TABLE), integers, integers, numba.uint64, array_of(np.int64, 2))
    bots = (states, integers, integers, array_of(np.uint8, 2), array_of(np.uint8, 3))
    scratch = (array_of(rules.VIEW), array_of(np.int8), array_of(DECISION))
    results = (array_of(OUTCOME), array_of(rules.COUNTERS))
    return entry_point(advance, *games, *bots, *scratch, *results, rules=rules, is_long=True)
