"""From the state to a seat's view, and back."""

import numpy as np

from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import below, chance
from hatsim.engine.parts import NONE, observe_shared, restore_shared
from hatsim.games.not_a_hat import shop
from hatsim.games.not_a_hat.positions import card_at, position_count
from hatsim.games.not_a_hat.state import DEALT, DREW, MAX_IN_PLAY, MIXED, REFUSED, TURNED
from hatsim.memory.mind import NO_MODEL
from hatsim.memory.models import copy_recall, has, hear, see


@inlined
def observe(state: Record, seat: int, view: Record) -> None:
    observe_shared(state, seat, view)
    if view.limited:  # names in the events would get round the limit
        for index in range(view.event_count):
            view.events[index].item = NONE


@kernel
def resample(view: Record, state: Record) -> None:
    """Face-down cards are what the view's events showed, else what it recalls (as surely as it does)."""
    restore_shared(view, state)
    table = state.table
    shop.restock(state)
    _place_shown_items(view, state)
    shop.take_item(state, table.shop_top)
    for item in table.penalty_items:
        if item != NONE:
            shop.take_item(state, item)
    positions = position_count(table) - (table.gift == NONE)
    for position in range(positions):
        card = card_at(table, 0, position)
        if table.face[card] != NONE:
            state.item[card] = table.face[card]
        else:
            state.arrow[card] = shop.take_arrow(state, table.arrow[card])
        if state.item[card] != NONE:
            shop.take_item(state, state.item[card])
    recall = view.recall
    first = below(state.books.stream, positions)  # two cards may be recalled as one item
    for position in range(positions):
        card = card_at(table, 0, (first + position) % positions)
        is_open = state.item[card] == NONE and has(recall.cards, card)
        is_trusted = is_open and chance(state.books.stream, recall.sureness[card])
        if is_trusted and shop.take_item(state, recall.item[card]):
            state.item[card] = recall.item[card]
    for position in range(positions):
        card = card_at(table, 0, position)
        if state.item[card] == NONE:
            state.item[card] = shop.random_item(state)
        if table.face[card] != NONE:
            state.arrow[card] = shop.random_arrow(state)
    state.top_arrow = shop.random_arrow(state)
    if table.memory_on:
        _share_recall(view, state)


@kernel
def _place_shown_items(view: Record, state: Record) -> None:
    for card in range(MAX_IN_PLAY):
        state.item[card] = NONE
    for index in range(view.event_count):
        event = view.events[index]
        if event.kind == DEALT:
            for card in range(MAX_IN_PLAY):
                state.item[card] = NONE
        elif event.kind == DREW or event.kind == TURNED:
            state.item[event.card] = event.item
        elif event.kind == REFUSED:
            state.item[event.card] = NONE


@kernel
def _share_recall(view: Record, state: Record) -> None:
    """Every seat remembers what the viewer does: the view holds nobody else's memory."""
    table, recall = state.table, view.recall
    for seat in range(table.players):
        mind = state.minds[seat]
        if mind.model.kind == NO_MODEL:
            continue
        for position in range(position_count(table)):
            card = card_at(table, 0, position)
            if card == NONE or table.face[card] != NONE:
                continue
            place = table.giver if card == table.gift else position // table.options.hand
            mind.traces[card].place, mind.traces[card].group = place, table.arrow[card]
            if has(recall.heard, card):
                hear(mind, card, recall.item[card])
            elif has(recall.cards, card):
                see(mind, card, recall.item[card], place, table.arrow[card])
        copy_recall(mind.recall, recall)


def disguise(state: Record, seat: int, rng: np.random.Generator) -> None:
    """Shuffles the face-down objects into the pile, and the unseen arrows. Events and memories stay."""
    table = state["table"]
    face_down, face_up = np.flatnonzero(table["arrow"] != NONE), np.flatnonzero(table["face"] != NONE)
    in_play = table["players"] * table["options"]["hand"] + 1
    face_down, face_up = face_down[face_down < in_play], face_up[face_up < in_play]
    hidden = rng.permutation([*state["item"][face_down], *state["unseen"][: state["unseen_count"]]])
    state["item"][face_down] = hidden[: len(face_down)]
    state["unseen"][: state["unseen_count"]] = hidden[len(face_down) :]
    if table["options"]["arrows"] == MIXED:
        state["arrow"][face_up] = rng.integers(2, size=len(face_up))
        state["top_arrow"] = rng.integers(2)
