"""Encodes a view into a zeroed tensor. `docs/reference/not_a_hat.md` explains each slice."""

from typing import Any, NamedTuple

from hatsim.compiled.jit import Array, Record, inlined, kernel
from hatsim.compiled.vectors import events_writer
from hatsim.engine.layout import (
    MAX_MISSED,
    Slice,
    mark,
    offsets_record,
    put,
    shown_events,
    unsigned,
    write,
    write_ring,
)
from hatsim.engine.state import NONE, PLAYING, relative
from hatsim.games.not_a_hat.options import Encoding, Options
from hatsim.games.not_a_hat.positions import (
    card_at,
    filled_position_count,
    is_penalty_card,
    known_item,
    position_count,
)
from hatsim.games.not_a_hat.state import EVENT_KINDS, LEFT, RIGHT
from hatsim.memory.choice import MemoryChoice
from hatsim.memory.models import has, recalled

OFFSETS = offsets_record(
    "to_move",
    "giver",
    "starter",
    "claim",
    "tone",
    "shop_top",
    "shop_size",
    "round",
    "passes",
    "penalties",
    "total_penalties",
    "penalty_cards",
    "face",
    "face_down",
    "arrow",
    "recalled",
    "is_recalled",
    "sureness",
    "heard",
    "claim_matches",
    "claim_facts",
    "missed_events",
    "events",
    "event_objects",
    "settled",
)

ID_COLUMNS = ("kind", "seat", "item", "detail")
_write_events = events_writer(ID_COLUMNS, (16, 4, 1))
# The entries of `claim_facts`.
IS_IN_SIGHT, IS_RECALLED_ELSEWHERE, GIFT_DIFFERS = range(3)
FACTS = 3
HISTORY_WITH_MEMORY = 4
MAX_SETTLED = 1000
"""Where an observation's count of settled stakes stops, either way."""


def default_history(options: Options) -> int:
    """Returns enough events for all but the rarest wait between two decisions of one seat."""
    return (options.players**2 + 8) * (options.hand + 1)


def slices(options: Options, encoding: Encoding, memory: MemoryChoice) -> list[Slice]:
    history = encoding.history
    if history is None:
        history = HISTORY_WITH_MEMORY if memory.serves_all else default_history(options)
    if encoding.encoding == "ids":
        return _id_slices(options, history, memory)
    objects = not memory.serves_all if encoding.objects is None else encoding.objects
    return _feature_slices(options, history, memory, options.items if objects else 0)


def _settled_shape(options: Options) -> tuple[int]:
    """In a single round nothing is settled while there is still a move to make."""
    return (options.players if options.stakes and options.deals > 1 else 0,)


def _id_slices(options: Options, history: int, memory: MemoryChoice) -> list[Slice]:
    players = options.players
    items = options.items
    positions = (options.positions,)
    recalled = positions if memory.is_on else (0,)
    return [
        Slice("to_move", high=players),
        Slice("giver", high=players),
        Slice("starter", high=players),
        Slice("claim", high=items),
        Slice("tone", high=2),
        Slice("shop_top", high=items),
        Slice("shop_size", high=items),
        Slice("round", high=options.deals),
        Slice("passes", high=options.most_passes),
        Slice("penalties", (players,), options.penalties),
        Slice("total_penalties", (players,), options.penalties * options.deals),
        Slice("penalty_cards", (players, options.penalties), items),
        Slice("face", positions, items),
        Slice("face_down", positions),
        Slice("arrow", positions, 2),
        Slice("recalled", recalled, items),
        Slice("sureness", recalled, 100),
        Slice("heard", recalled),
        Slice("missed_events", high=MAX_MISSED),
        Slice("events", (history, len(ID_COLUMNS)), max(items, players, EVENT_KINDS)),
        Slice("settled", _settled_shape(options), 2 * MAX_SETTLED),
    ]


def _feature_slices(options: Options, history: int, memory: MemoryChoice, objects: int) -> list[Slice]:
    players = options.players
    positions = options.positions
    recalled = positions if memory.is_on else 0
    has_rounds = options.deals > 1
    return [
        Slice("to_move", (players,)),
        Slice("giver", (players,)),
        Slice("starter", (players if has_rounds else 0,)),
        Slice("claim", (objects,)),
        Slice("tone", (2,)),
        Slice("shop_top", (objects,)),
        Slice("shop_size"),
        Slice("round", (1 if has_rounds else 0,)),
        Slice("passes"),
        Slice("penalties", (players, options.penalties)),
        Slice("total_penalties", (players if has_rounds else 0,)),
        Slice("penalty_cards", (players, objects)),
        Slice("face", (positions, objects)),
        Slice("face_down", (positions,)),
        Slice("arrow", (positions, 2)),
        Slice("recalled", (recalled, objects)),
        Slice("is_recalled", (recalled,)),
        Slice("sureness", (recalled,)),
        Slice("heard", (recalled,)),
        Slice("claim_matches", (positions,)),
        Slice("claim_facts", (FACTS,)),
        Slice("missed_events"),
        Slice("events", (history, EVENT_KINDS + players + 2)),
        Slice("event_objects", (history, 0 if memory.is_limited else objects)),
        Slice("settled", _settled_shape(options)),
    ]


class _CardOffsets(NamedTuple):
    """Where the slices with an entry for each position start."""

    face: int
    face_down: int
    arrow: int
    recalled: int
    sureness: int
    heard: int


@inlined
def encode_ids(view: Record, offsets: Record, out: Array) -> None:
    """Objects, seats, tones and arrows count from 1, so that 0 is "none"."""
    public = view.public
    viewer = view.seat
    players = public.players
    to_move = relative(view, public.to_move) + 1
    giver = relative(view, public.giver) + 1
    starter = relative(view, public.starter) + 1
    write(out, offsets.to_move.at, to_move if public.status == PLAYING else 0)
    write(out, offsets.giver.at, giver)
    write(out, offsets.starter.at, starter)
    write(out, offsets.claim.at, public.claim + 1)
    write(out, offsets.tone.at, public.tone + 1)
    write(out, offsets.shop_top.at, public.shop_top + 1)
    write(out, offsets.shop_size.at, public.shop_size)
    write(out, offsets.round.at, public.round)
    write(out, offsets.passes.at, public.passes)

    # A ring may write zeros past its slice, so these three come in order and before the slices after them.
    places = public.options.penalties
    write_ring(out, offsets.penalties.at, public.taken, players, viewer, 0)
    write_ring(out, offsets.total_penalties.at, public.totals, players, viewer, 0)
    write_ring(out, offsets.penalty_cards.at, public.penalty_items, players * places, viewer * places, 1)

    # Read these once: the compiler would read `offsets` again after every write to `out`.
    at = _CardOffsets(
        face=offsets.face.at,
        face_down=offsets.face_down.at,
        arrow=offsets.arrow.at,
        recalled=offsets.recalled.at,
        sureness=offsets.sureness.at,
        heard=offsets.heard.at,
    )
    hand = public.options.hand
    for row in range(players):
        seat = viewer + row
        column = public.columns[unsigned(seat - players if seat >= players else seat)]
        _write_card(view, at, out, column[0], row * hand)
        if hand > 1:
            _write_card(view, at, out, column[1], row * hand + 1)
    if public.gift != NONE:
        _write_card(view, at, out, public.gift, position_count(public) - 1)

    if offsets.settled.at != NONE:
        for seat in range(players):
            settled = min(max(public.settled[seat], -MAX_SETTLED), MAX_SETTLED)
            write(out, offsets.settled.at + relative(view, seat), MAX_SETTLED + settled)

    first, missed = shown_events(view, offsets)
    write(out, offsets.missed_events.at, missed)
    events = offsets.events
    if events.at != NONE:
        _write_events(out, events.at, events.rows, view.events, first, view.event_count, viewer, players)


@inlined
def _write_card(view: Record, at: _CardOffsets, out: Array, card: int, position: int) -> None:
    """Writes what the seat sees and recalls of the card at one position."""
    index = unsigned(card)
    face = view.public.face[index]
    arrow = view.public.arrow[index]
    write(out, at.face + position, face + 1)
    write(out, at.face_down + position, face == NONE)
    write(out, at.arrow + position, arrow + 1)
    if at.recalled != NONE:
        recall = view.recall
        # A forgotten card's item and sureness are 0 in a view, so only a recalled item gets the 1 added.
        write(out, at.recalled + position, recall.item[index] + has(recall.cards, card))
        write(out, at.sureness + position, int(100 * recall.sureness[index] + 0.5))
        write(out, at.heard + position, has(recall.heard, card))


@inlined
def squashed(points: Any) -> Any:
    """Maps any number of points to a value between 0 and 1, where 0.5 is none."""
    return 0.5 + 0.5 * points / (abs(points) + 10)


@kernel
def encode_features(view: Record, offsets: Record, out: Array) -> None:
    public = view.public
    options = public.options
    put(out, offsets.to_move, relative(view, public.to_move), public.status == PLAYING)
    put(out, offsets.giver, relative(view, public.giver), 1.0)
    put(out, offsets.starter, relative(view, public.starter), 1.0)
    put(out, offsets.claim, public.claim, 1.0)
    put(out, offsets.tone, public.tone, 1.0)
    put(out, offsets.shop_top, public.shop_top, 1.0)
    out[offsets.shop_size.at] = public.shop_size / options.deck_size
    out[offsets.passes.at] = public.passes / options.most_passes
    if offsets.round.at != NONE:
        out[offsets.round.at] = public.round / options.rounds
    for seat in range(public.players):
        row = relative(view, seat)
        put(out, offsets.total_penalties, row, public.totals[seat] / (options.penalties * options.rounds))
        if offsets.settled.at != NONE:
            out[offsets.settled.at + row] = squashed(public.settled[seat])
        for index in range(options.penalties):
            put(out, offsets.penalties, row * options.penalties + index, index < public.taken[seat])
            mark(out, offsets.penalty_cards, row, public.penalty_items[seat * options.penalties + index])
    _encode_positions(view, offsets, out)
    if public.claim != NONE:
        _encode_claim_relations(view, offsets, out)
    first, missed = shown_events(view, offsets)
    out[offsets.missed_events.at] = missed / MAX_MISSED
    for index in range(first, view.event_count):
        event = view.events[index]
        row = index - first
        mark(out, offsets.events, row, event.kind)
        mark(out, offsets.events, row, EVENT_KINDS + relative(view, event.seat))
        details = offsets.events.at + row * offsets.events.width + EVENT_KINDS + public.players
        out[details] = event.detail == 0
        out[details + 1] = event.detail == 1
        mark(out, offsets.event_objects, row, event.item)


@kernel
def _encode_positions(view: Record, offsets: Record, out: Array) -> None:
    public = view.public
    recall = view.recall
    for position in range(filled_position_count(public)):
        card = card_at(public, view.seat, position)
        mark(out, offsets.face, position, public.face[card])
        out[offsets.arrow.at + 2 * position + LEFT] = public.arrow[card] == LEFT
        out[offsets.arrow.at + 2 * position + RIGHT] = public.arrow[card] == RIGHT
        out[offsets.face_down.at + position] = public.face[card] == NONE
        mark(out, offsets.recalled, position, recalled(recall, card))
        put(out, offsets.is_recalled, position, has(recall.cards, card))
        put(out, offsets.sureness, position, recall.sureness[card])  # zero if it is forgotten
        put(out, offsets.heard, position, has(recall.heard, card))


@kernel
def _encode_claim_relations(view: Record, offsets: Record, out: Array) -> None:
    """Compares the pending claim with what the seat sees and recalls, as features for a small network."""
    public = view.public
    facts = offsets.claim_facts.at
    out[facts + IS_IN_SIGHT] = public.claim == public.shop_top or is_penalty_card(public, public.claim)
    for position in range(position_count(public)):
        card = card_at(public, view.seat, position)
        item = known_item(public, view.recall, card)
        if item == public.claim:
            out[offsets.claim_matches.at + position] = 1
            if public.face[card] != NONE:
                out[facts + IS_IN_SIGHT] = 1
            elif card != public.gift:
                out[facts + IS_RECALLED_ELSEWHERE] = 1
        elif card == public.gift and item != NONE:
            out[facts + GIFT_DIFFERS] = 1
