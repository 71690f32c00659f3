"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse), with one tree for all seats."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from hatsim.bots.compiled import CompiledBot
from hatsim.compiled.intrinsics import count_bits, fill_bytes
from hatsim.compiled.jit import Array, Record, allocating, kernel, record
from hatsim.compiled.streams import below, pick_bit
from hatsim.engine.parts import NONE, PLAYING
from hatsim.games.hats import state as codes
from hatsim.games.hats.guessing import place_other_cards, place_own_cards
from hatsim.games.hats.rules import action_of, apply, choices
from hatsim.games.hats.scoring import cookie_holder, side_score, winning_seats
from hatsim.parameters import Parameters
from hatsim.view import View
from hatsim_agents.hats.playout import play_out

MARGIN_SCALE = 8.0
"""Search maximises the margin through a logistic curve of this width, which is less noisy than the win."""
SIMULATIONS_PER_PAST = 8
"""After a reshuffle, following one's own discards can cost more than a playout, so simulations share that."""

NODE = record(
    parent="i4",
    first_child="i4",
    sibling="i4",
    group="i1",
    card="i1",
    side="i1",  # that made the move
    visits="i4",
    chances="i4",  # simulations in which the move was legal
    reward="f8",
    wins="f8",
)
BRAIN = record(
    simulations="i4",
    exploration="f8",
    table=codes.TABLE,
    hidden=codes.HIDDEN,
    own_cards=codes.GUESS,
    guess=codes.GUESS,
    untried=("i8", codes.GROUPS),
    scores=("i8", codes.MAX_PLAYERS),
    rewards=("f8", codes.MAX_PLAYERS),
    visits=("i4", codes.ACTIONS),  # of the last search, by action
    wins=("f8", codes.ACTIONS),
)


@kernel
def _select(tree: Array, node: int, brain: Record) -> int:
    """The legal child with the highest upper confidence bound; NONE if a legal move is still untried."""
    table, untried = brain.table, brain.untried
    for group in range(codes.GROUPS):
        untried[group] = choices(table, brain.hidden.hands[table.to_move], group)
    best, highest, index = NONE, -1.0, tree[node].first_child
    while index != NONE:
        child = tree[index]
        if untried[child.group] >> child.card & 1:
            untried[child.group] ^= 1 << child.card
            child.chances += 1
            bound = child.reward / child.visits + brain.exploration * math.sqrt(
                math.log(child.chances) / child.visits
            )
            if bound > highest:
                best, highest = index, bound
        index = child.sibling
    for moves in untried:
        if moves:
            return NONE
    return best


@kernel
def _expand(tree: Array, node: int, new: int, brain: Record, stream: Record) -> None:
    """Adds one of the moves that `_select` found untried."""
    child, count = tree[new], 0
    for group in range(codes.GROUPS):
        moves = count_bits(brain.untried[group])
        count += moves
        if moves and below(stream, count) < moves:
            child.group = group
    child.card = pick_bit(stream, brain.untried[child.group])
    child.parent, child.first_child, child.sibling = node, NONE, tree[node].first_child
    child.side, child.chances = brain.table.to_move % brain.table.sides, 1
    tree[node].first_child = new


@kernel
def _back_up(tree: Array, node: int, brain: Record) -> None:
    table = brain.table
    cookie, winners = cookie_holder(table), winning_seats(table) & ((1 << table.sides) - 1)
    for side in range(table.sides):
        brain.scores[side] = side_score(table, side, cookie)
    for side in range(table.sides):
        rival = -1000
        for other in range(table.sides):
            rival = rival if other == side else max(rival, brain.scores[other])
        brain.rewards[side] = 1 / (1 + math.exp((rival - brain.scores[side]) / MARGIN_SCALE))
    while node != 0:
        visited = tree[node]
        visited.visits += 1
        visited.reward += brain.rewards[visited.side]
        visited.wins += (winners >> visited.side & 1) / count_bits(winners)
        node = visited.parent


@allocating
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    stream, table, hidden = turn.stream, brain.table, brain.hidden
    tree = np.zeros(brain.simulations + 1, NODE)
    tree[0].first_child = NONE
    for simulation in range(brain.simulations):
        if simulation % SIMULATIONS_PER_PAST == 0 or view.table.pile_size == 0:
            place_own_cards(view, stream, brain.own_cards)
        place_other_cards(view, stream, brain.own_cards, brain.guess, hidden)
        brain.table = view.table
        node, new = 0, simulation + 1
        while table.status == PLAYING and node != new:
            child = _select(tree, node, brain)
            if child == NONE:
                _expand(tree, node, new, brain, stream)
            node = new if child == NONE else child
            apply(table, hidden, action_of(tree[node].group, tree[node].card), stream, NONE)
        play_out(table, hidden, stream)
        _back_up(tree, node, brain)
    return _most_visited(tree, brain)


@kernel
def _most_visited(tree: Array, brain: Record) -> int:
    fill_bytes(brain.visits, 0)
    best, most, index = NONE, (0, 0.0), tree[0].first_child
    while index != NONE:
        child = tree[index]
        action = action_of(child.group, child.card)
        brain.visits[action], brain.wins[action] = child.visits, child.wins
        if (child.visits + 0, child.reward) > most:
            best, most = action, (child.visits + 0, child.reward)
        index = child.sibling
    return best


class MoveValue(NamedTuple):
    move: str
    visits: int
    win_share: float | None
    """The side's mean share of the win in the playouts after this move; None if it got none."""


class Ismcts(CompiledBot):
    """Searches a tree of moves over many guesses at the hidden cards, for its whole team."""

    class Settings(Parameters):
        simulations: int = Field(1000, ge=1, le=10_000_000, description="playouts per decision")
        exploration: float = Field(
            0.25, ge=0, le=10, description="the constant of the upper confidence bound"
        )

    game = "hats"
    BRAIN = BRAIN
    decide = staticmethod(decide)

    def advise(self, view: View, rng: np.random.Generator | None = None) -> list[MoveValue]:
        """Every legal move with its value. The most searched come first."""
        chosen = self.act(view, rng or np.random.default_rng())
        brain = self._brain.view(BRAIN)[0]
        visits, wins = brain["visits"].tolist(), brain["wins"].tolist()
        actions = sorted(view.legal_actions, key=lambda action: (action != chosen, -visits[action]))
        return [
            MoveValue(
                view._notation.action_name(action),
                visits[action],
                wins[action] / visits[action] if visits[action] else None,
            )
            for action in actions
        ]
