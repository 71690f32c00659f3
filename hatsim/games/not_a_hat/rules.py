"""The rules of That's Not a Hat."""

from hatsim.compiled.intrinsics import fill_bytes
from hatsim.compiled.jit import Array, Record, inlined, kernel
from hatsim.engine.parts import CAPPED, DEALING, FINISHED, NONE, begin_deal, mark_decision, next_event
from hatsim.games.not_a_hat import shop
from hatsim.games.not_a_hat.perception import perceive
from hatsim.games.not_a_hat.positions import card_at, known_item, position_count
from hatsim.games.not_a_hat.state import (
    ACCEPT,
    ACCEPTED,
    CLAIMED,
    CONFIDENT,
    DEALT,
    DREW,
    FIRST_CLAIM,
    LEFT,
    REFUSE,
    REFUSED,
    TURNED,
)
from hatsim.memory.mind import NO_MODEL
from hatsim.memory.models import refresh


@kernel
def start(state: Record) -> None:
    state.table.round = 0
    fill_bytes(state.table.totals, 0)


@kernel
def deal(state: Record) -> None:
    table, options = state.table, state.table.options
    begin_deal(state, table.round)
    since = state.books.logged
    table.passes = 0
    table.starter = (options.first + table.round) % table.players
    fill_bytes(table.taken, 0)
    fill_bytes(table.penalty_items, NONE)
    shop.restock(state)
    table.shop_size = options.deck_size
    shop.uncover(state)
    for slot in range(options.hand):
        for seat in range(table.players):
            card = slot * table.players + seat
            shop.take_top(state, card)
            table.columns[seat, slot] = card
    _announce(state, DEALT, table.starter, NONE, NONE, NONE, NONE)
    _draw_gift(state, table.starter, table.players * options.hand)
    if table.memory_on:
        _remember(state, since)


@inlined
def legal(view: Record, mask: Array) -> None:
    table = view.table
    if table.claim != NONE:
        mask[ACCEPT] = mask[REFUSE] = 1
        return
    first_pointer = claim_action(table.options.items, CONFIDENT)
    fill_bytes(mask[FIRST_CLAIM:first_pointer], 1)
    if view.remembers:
        for position in range(position_count(table)):
            if known_item(table, view.recall, card_at(table, view.seat, position)) != NONE:
                mask[first_pointer + 2 * position] = mask[first_pointer + 2 * position + 1] = 1


@inlined
def step(state: Record, action: int) -> int:
    """Plays a legal action, and returns it as records name it."""
    table = state.table
    mark_decision(state)
    since = state.books.logged
    if action >= FIRST_CLAIM:
        item, tone = claim_of(state, action)
        action = claim_action(item, tone)
        _claim(state, item, tone)
    else:
        table.passes += 1
        if action == ACCEPT:
            _accept(state)
        else:
            _refuse(state)
        table.claim, table.tone = NONE, NONE
        if table.gift == NONE:
            _end_round(table)
        elif table.passes >= table.options.max_passes:
            table.status = CAPPED
    if table.memory_on:
        _remember(state, since)
    return action


@inlined
def claim_action(item: int, tone: int) -> int:
    return FIRST_CLAIM + 2 * item + tone


@inlined
def claim_of(state: Record, action: int) -> tuple[int, int]:
    """The item and tone of a claim. One that points at a position claims what the mover knows to be there."""
    table = state.table
    item, tone = (action - FIRST_CLAIM) >> 1, (action - FIRST_CLAIM) & 1
    if item >= table.options.items:
        card = card_at(table, table.to_move, item - table.options.items)
        item = known_item(table, state.minds[table.to_move].recall, card)
    return item, tone


@inlined
def receiver_of(table: Record) -> int:
    """The neighbour that the gift's arrow points at."""
    seat: int = table.giver + (1 if table.arrow[table.gift] == LEFT else table.players - 1)
    return seat - table.players if seat >= table.players else seat


@inlined
def _claim(state: Record, item: int, tone: int) -> None:
    table = state.table
    table.claim, table.tone, table.to_move = item, tone, receiver_of(table)
    _announce(state, CLAIMED, table.giver, table.to_move, table.gift, item, tone)


@inlined
def _accept(state: Record) -> None:
    table = state.table
    _announce(state, ACCEPTED, table.to_move, table.giver, table.gift, table.claim, NONE)
    table.giver = table.to_move
    _keep_gift_and_give_oldest(state)


@inlined
def _refuse(state: Record) -> None:
    table = state.table
    card, item = table.gift, state.item[table.gift]
    was_true = item == table.claim
    loser = table.to_move if was_true else table.giver
    _announce(state, REFUSED, table.to_move, loser, card, item, was_true)
    table.penalty_items[loser * table.options.penalties + table.taken[loser]] = item
    table.taken[loser] += 1
    table.totals[loser] += 1
    table.gift, table.arrow[card] = NONE, NONE
    if table.taken[loser] < table.options.penalties:
        _draw_gift(state, loser, card)


@inlined
def _end_round(table: Record) -> None:
    if table.round + 1 < table.options.rounds:
        table.round += 1
        table.status = DEALING
    else:
        table.status = FINISHED


@kernel
def _draw_gift(state: Record, seat: int, card: int) -> None:
    table = state.table
    shop.take_top(state, card)
    table.giver = table.to_move = seat
    table.gift, table.claim, table.tone = card, NONE, NONE
    _turn_gift_down(state, DREW)
    if table.options.gives_oldest:
        _keep_gift_and_give_oldest(state)


@inlined
def _keep_gift_and_give_oldest(state: Record) -> None:
    table = state.table
    seat, newest = table.giver, table.options.hand - 1
    oldest = table.columns[seat, 0]
    table.columns[seat, 0] = table.columns[seat, newest]
    table.columns[seat, newest], table.gift = table.gift, oldest
    if table.face[oldest] != NONE:
        _turn_gift_down(state, TURNED)


@inlined
def _turn_gift_down(state: Record, kind: int) -> None:
    table = state.table
    card = table.gift
    table.face[card], table.arrow[card] = NONE, state.arrow[card]
    _announce(state, kind, table.giver, NONE, card, state.item[card], state.arrow[card])


@inlined
def _announce(state: Record, kind: int, seat: int, other: int, card: int, item: int, detail: int) -> None:
    event = next_event(state)
    event.kind, event.seat, event.other = kind, seat, other
    event.card, event.item, event.detail = card, item, detail


@kernel
def _remember(state: Record, since: int) -> None:
    for seat in range(state.table.players):
        mind = state.minds[seat]
        if mind.model.kind != NO_MODEL:
            for number in range(since, state.books.logged):
                perceive(mind, seat, state.log[number % len(state.log)])
            refresh(mind)


@inlined
def score(state: Record, seat: int) -> int:
    return int(state.table.totals[seat])


@inlined
def points(state: Record, seat: int) -> int:
    return -score(state, seat)


@kernel
def winners(state: Record) -> int:
    fewest, seats = score(state, 0), 0
    for seat in range(state.table.players):
        if score(state, seat) < fewest:
            fewest, seats = score(state, seat), 0
        if score(state, seat) == fewest:
            seats |= 1 << seat
    return seats
