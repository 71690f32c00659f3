"""The built-in models, compiled.

A game reports what a seat perceives with `see`, `hear`, `move`, `drop` and `tick`. `refresh` then works out
`mind.recall`.
"""

import math

from hatsim.compiled.intrinsics import call_host, count_bits, lowest_bit
from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import Key, as_fraction, chance, derive, next_word, pick_bit
from hatsim.memory.mind import (
    DECAY,
    DROP,
    HEAR,
    HEARD_SURENESS,
    HOSTED,
    INTERFERENCE,
    MAX_CARDS,
    MOVE,
    NOTHING,
    REFRESH,
    SEE,
    SLOTS,
    TICK,
    WIPE,
)

SAME_GROUP_WEIGHT = 3.0
"""How much likelier two cards of one group are to be confused. Each seat of distance halves the chance."""


class HostedMemoryError(Exception):
    """A Python memory model raised. `hatsim.memory.hosting` keeps the cause."""


@inlined
def has(cards: int, card: int) -> bool:
    return (cards >> card) & 1 == 1


@inlined
def recalled(recall: Record, card: int) -> int:
    return int(recall.item[card]) if has(recall.cards, card) else NOTHING


@kernel
def _ask_host(mind: Record, call: int, card: int, item: int) -> None:
    request = mind.request
    request.call, request.card, request.item = call, card, item
    if call_host(request.callback, request.handle) != 0:
        raise HostedMemoryError


@kernel
def wipe(mind: Record, key: Key, places: int) -> None:
    """Forgets everything, before a new deal at a table of `places` seats."""
    mind.stream.counter = key
    mind.noise_key = next_word(mind.stream)
    mind.places = places
    mind.now = mind.stored = mind.recall.cards = mind.recall.heard = 0
    if mind.model.kind == HOSTED:
        _ask_host(mind, WIPE, NOTHING, NOTHING)


@kernel
def see(mind: Record, card: int, item: int, place: int, group: int) -> None:
    """The seat saw a card just before it went out of sight."""
    trace = mind.traces[card]
    trace.place, trace.group = place, group
    if mind.model.kind == HOSTED:
        _ask_host(mind, SEE, card, item)
    else:
        _store(mind, card, item, False)


@kernel
def hear(mind: Record, card: int, item: int) -> None:
    """Another seat said what a card is, and nobody objected."""
    trace = mind.traces[card]
    if mind.model.kind == HOSTED:
        _ask_host(mind, HEAR, card, item)
    elif has(mind.stored, card) and trace.item == item:
        trace.rehearsals += 1
        trace.last = mind.now
    elif not _comes_to_mind(mind, card):
        _store(mind, card, item, True)
    elif chance(mind.stream, mind.model.trust):
        _hand_over(mind, card, item)
        _store(mind, card, item, True)


@kernel
def move(mind: Record, card: int, place: int) -> None:
    mind.traces[card].place = place
    if mind.model.kind == HOSTED:
        _ask_host(mind, MOVE, card, NOTHING)


@kernel
def drop(mind: Record, card: int, item: int) -> None:
    """A card came back into sight, and was `item`."""
    if mind.model.kind == HOSTED:
        _ask_host(mind, DROP, card, item)
    else:
        _hand_over(mind, card, item)
        mind.stored &= ~(1 << card)


@kernel
def tick(mind: Record) -> None:
    """One unit of time went by."""
    mind.now += 1
    if mind.model.kind == HOSTED:
        _ask_host(mind, TICK, NOTHING, NOTHING)
    elif mind.model.kind == INTERFERENCE:
        _confuse(mind)


@kernel
def refresh(mind: Record) -> None:
    if mind.model.kind == HOSTED:
        _ask_host(mind, REFRESH, NOTHING, NOTHING)
        return
    recall = mind.recall
    recall.cards = recall.heard = 0
    cards = mind.stored
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        if _comes_to_mind(mind, card):
            trace = mind.traces[card]
            recall.cards |= 1 << card
            recall.heard |= int(trace.heard) << card
            recall.item[card] = trace.item
            recall.sureness[card] = _sureness(mind, trace) * (HEARD_SURENESS if trace.heard else 1.0)


@inlined
def copy_recall(target: Record, source: Record) -> None:
    """Copies what is recalled, and nothing of what is forgotten."""
    target.cards, target.heard = source.cards, source.heard
    cards = source.cards
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        target.item[card], target.sureness[card] = source.item[card], source.sureness[card]


@kernel
def _store(mind: Record, card: int, item: int, heard: bool) -> None:
    model = mind.model
    if model.kind == SLOTS and not has(mind.stored, card) and count_bits(mind.stored) >= model.capacity:
        if model.capacity == 0:
            return
        evicted = _oldest(mind) if model.evicts_oldest else pick_bit(mind.stream, mind.stored)
        mind.stored &= ~(1 << evicted)
    mind.stored |= 1 << card
    trace = mind.traces[card]
    trace.item, trace.heard, trace.rehearsals = item, heard, 1
    trace.first = trace.last = mind.now


@kernel
def _oldest(mind: Record) -> int:
    oldest: int = lowest_bit(mind.stored)
    for card in range(oldest + 1, MAX_CARDS):
        if has(mind.stored, card) and mind.traces[card].last < mind.traces[oldest].last:
            oldest = card
    return oldest


@kernel
def _activation(mind: Record, trace: Record) -> float:
    """ACT-R's base level, ln(sum of age ** -d) over the rehearsals.

    The last is exact. Earlier ones count as evenly spread since the first, which is Petrov's approximation.
    """
    decay = mind.model.decay
    newest, oldest = mind.now - trace.last + 1.0, mind.now - trace.first + 1.0
    earlier = oldest**-decay
    if trace.rehearsals > 2 and oldest > newest:
        earlier = (oldest ** (1 - decay) - newest ** (1 - decay)) / ((1 - decay) * (oldest - newest))
    return math.log(newest**-decay + (trace.rehearsals - 1) * earlier)


@inlined
def _sureness(mind: Record, trace: Record) -> float:
    model = mind.model
    if model.kind == DECAY:  # the chance that activation plus logistic noise passes the threshold
        margin = _activation(mind, trace) - model.threshold
        if model.noise == 0:
            return 1.0 if margin > 0 else 0.0
        return 1 / (1 + math.exp(-margin / model.noise))
    if model.kind == INTERFERENCE:  # the chance that it has begun no swap since it was last confirmed
        return float((1 - model.swap_rate) ** (mind.now - trace.last))
    return 1.0


@inlined
def _comes_to_mind(mind: Record, card: int) -> bool:
    if not has(mind.stored, card):
        return False
    if mind.model.kind != DECAY:
        return True
    # The noise depends on the time and the card alone, so trying again changes nothing.
    luck = as_fraction(derive(mind.noise_key, mind.now * MAX_CARDS + card))
    return luck < _sureness(mind, mind.traces[card])


@kernel
def _hand_over(mind: Record, card: int, item: int) -> None:
    """Under interference, learning that `card` is `item` corrects the card that `item` was put on."""
    if mind.model.kind == INTERFERENCE and has(mind.stored, card):
        for other in range(MAX_CARDS):
            if has(mind.stored, other) and mind.traces[other].item == item:
                _swap(mind.traces[card], mind.traces[other])
                return


@inlined
def _swap(one: Record, other: Record) -> None:
    one.item, other.item = other.item, one.item
    one.heard, other.heard = other.heard, one.heard


@kernel
def _confuse(mind: Record) -> None:
    """Each card may swap its item with another: mostly a near one, or one of its group."""
    for card in range(MAX_CARDS):
        if has(mind.stored, card) and chance(mind.stream, mind.model.swap_rate):
            trace, partner, total = mind.traces[card], card, 0.0
            for other in range(MAX_CARDS):
                if other != card and has(mind.stored, other):
                    gap = abs(trace.place - mind.traces[other].place)
                    weight = 0.5 ** min(gap, mind.places - gap)
                    if trace.group == mind.traces[other].group:
                        weight *= SAME_GROUP_WEIGHT
                    total += weight
                    if chance(mind.stream, weight / total):
                        partner = other
            _swap(trace, mind.traces[partner])
