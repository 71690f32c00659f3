"""The bots that remember cards, read their opponents and, if they bluff, hide their own favourite."""

import math

from pydantic import Field

from hatsim.compiled.intrinsics import count_bits, lowest_bit
from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.compiled.streams import as_fraction, chance, next_word
from hatsim.engine.parts import LIE, NONE
from hatsim.games.hats import state as codes
from hatsim.games.hats.cards import CARDS, TYPES, of_type, takers, type_of, value_of, value_sum
from hatsim.games.hats.guessing import unseen_cards
from hatsim.games.hats.perception import perceive
from hatsim.games.hats.rules import action_of, choices, has_teams
from hatsim.games.hats.scoring import favourite_points
from hatsim.memory.catalogue import MemoryChoice, choose_memory
from hatsim.memory.models import recalled, refresh
from hatsim.parameters import Parameters
from hatsim_agents.hats.judgement import best_favourite, open_margin, spare_card, try_main_action
from hatsim_agents.remembering import TRACKING, MemorySettings, RememberingBot, first_unread

INFERENCE = 0.4
"""Each point of face value collected in a type multiplies its odds of being the favourite by e to this."""
SETTLING = 0.85
"""How much of the table's present worth is left after each further turn."""
USUAL_POINTS = 2.2
"""What a collected card is worth on a table that is still far from settled."""
CAUTION = 0.5
"""The weight of the next seat's best reply."""
STRENGTH = 0.1
"""What a point of face value is worth in hand, per turn to come."""

BRAIN = record(**TRACKING, feints="f8", after=codes.TABLE, odds=("f8", TYPES))


@kernel
def _cards_others_may_hold(view: Record, brain: Record, turn: Record) -> int:
    for index in range(first_unread(view, brain, turn), view.event_count):
        perceive(brain.mind, view.seat, view.events[index].kind, view.events[index].card)
    refresh(brain.mind)
    cards = unseen_cards(view)
    for card in range(CARDS):
        place = recalled(brain.mind.recall, card)
        if place != NONE and place != codes.IN_RESHUFFLE:
            cards &= ~(1 << card)
    return cards


@kernel
def _infer_favourite(table: Record, seat: int, possible: int, odds: Array) -> None:
    """The chance of each type: it needs a card that the seat may hold, and shows in what it collects."""
    total = 1e-9
    for kind in range(TYPES):
        odds[kind] = count_bits(of_type(possible, kind)) * math.exp(
            INFERENCE * value_sum(table.collections[seat], kind)
        )
        total += odds[kind]
    for kind in range(TYPES):
        odds[kind] /= total


@kernel
def _threat(table: Record, seat: int, possible: int, odds: Array) -> float:
    """What a seat stands to add to its favourite in its next exchange."""
    most = 0.0
    for card in table.spaces:
        if card != NONE:
            share = count_bits(possible & takers(card)) / max(1, count_bits(possible))
            can_take = 1 - (1 - share) ** (table.hand_sizes[seat] - 1)
            most = max(most, can_take * odds[type_of(card)] * value_of(card))
    return most


@kernel
def _worth(view: Record, brain: Record, group: int, card: int, possible: int) -> float:
    """The margin to expect after a main action."""
    table, seat, after = view.table, view.seat, brain.after
    brain.after = table
    try_main_action(after, seat, group, card)
    hand, collection = view.hand ^ (1 << card), after.collections[seat]
    settled = SETTLING ** (codes.TURNS_EACH * table.players - 1 - table.turn)
    unsettled_points = USUAL_POINTS if group != codes.BLACK else 1.0
    worth = settled * open_margin(after, seat) + (1 - settled) * unsettled_points
    worth += favourite_points(collection, best_favourite(collection, hand))
    worth -= STRENGTH * value_of(card) * (count_bits(hand) - 1) / 2
    return float(worth - CAUTION * _threat(after, (seat + 1) % table.players, possible, brain.odds))


@kernel
def _best_main_action(view: Record, brain: Record, turn: Record, possible: int, avoided: int) -> int:
    """With a type to avoid, the best exchange that collects another; NONE if there is none."""
    table = view.table
    best, highest = NONE, -math.inf
    for group in range(codes.BLACK + 1):
        cards = choices(table, view.hand, group)
        if cards and avoided != NONE and (group == codes.BLACK or type_of(table.spaces[group]) == avoided):
            continue
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            worth = _worth(view, brain, group, card, possible) + 1e-6 * as_fraction(next_word(turn.stream))
            if worth > highest:
                best, highest = action_of(group, card), worth
    return best


@kernel
def _wants_another_card(view: Record, possible: int) -> bool:
    """Whether a draw beats the spare card: as a card to play or, if it is the last, as a favourite."""
    collection, spare = view.table.collections[view.seat], spare_card(view.table, view.seat, view.hand)
    is_last, gain = view.hand == 1 << spare, 0
    while possible:
        card = lowest_bit(possible)
        possible &= possible - 1
        gain += (
            favourite_points(collection, card) - favourite_points(collection, spare)
            if is_last
            else value_of(card) - value_of(spare)
        )
    return gain > 0


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    table, seat = view.table, view.seat
    possible = _cards_others_may_hold(view, brain, turn)
    spare = spare_card(table, seat, view.hand)
    if table.phase != codes.CHOOSING:
        return action_of(codes.GIVE, spare)
    if not table.optional_done and not has_teams(table) and _wants_another_card(view, possible):
        return action_of(codes.REDRAW, spare)
    if table.main_done:
        return action_of(codes.OTHER, codes.END)
    _infer_favourite(table, (seat + 1) % table.players, possible, brain.odds)
    planned = _best_main_action(view, brain, turn, possible, NONE)
    if table.hand_sizes[seat] > 2 and chance(turn.stream, brain.feints):  # a last move can mislead nobody
        favourite = type_of(best_favourite(table.collections[seat], view.hand))
        feint = _best_main_action(view, brain, turn, possible, favourite)
        if feint != NONE and feint != planned:
            turn.intent = LIE
            return feint
    return planned


class Bluffer(RememberingBot):
    """Plays as perfect does but recalls only some out-of-sight cards, and at a set rate collects against
    its plan to hide its favourite."""

    class Settings(MemorySettings):
        feints: float = Field(
            0.2, ge=0, le=1, description="chance of collecting outside its favourite's type"
        )

    game = "hats"
    BRAIN = BRAIN
    decide = staticmethod(decide)


class Perfect(Bluffer):
    """Remembers every card it saw, infers the next seat's favourite from what it collects, and keeps such
    cards from it. It redraws its weakest card."""

    Settings = Parameters  # type: ignore[assignment]

    def memory_choice(self) -> MemoryChoice:
        return choose_memory("perfect")
