"""Encodes a view into a zeroed tensor. `docs/reference/hats.md` explains each slice."""

from hatsim.compiled.intrinsics import count_bits, lowest_bit
from hatsim.compiled.jit import Array, Record, inlined, kernel
from hatsim.compiled.vectors import events_writer
from hatsim.engine.layout import (
    MAX_MISSED,
    Slice,
    mark,
    offsets_record,
    put,
    shown_events,
    write,
    write_ring,
)
from hatsim.engine.options import EncodingOptions
from hatsim.engine.state import NONE, PLAYING, relative
from hatsim.games.hats import state as codes
from hatsim.games.hats.cards import (
    CARDS,
    TYPES,
    VALUES,
    of_type,
    space_count,
    type_count,
    type_of,
    value_of,
    value_sum,
    write_cards,
)
from hatsim.games.hats.options import Options
from hatsim.games.hats.scoring import COOKIE_POINTS, cookie_holder, open_points, type_points
from hatsim.memory.choice import MemoryChoice

OFFSETS = offsets_record(
    "to_move",
    "owner",
    "phase",
    "main_done",
    "optional_done",
    "signal",
    "turn",
    "pile_size",
    "hand_sizes",
    "black_hats",
    "cards",
    "hand",
    "offered",
    "spaces",
    "type_points",
    "collections",
    "type_facts",
    "space_facts",
    "space_types",
    "variety",
    "open_points",
    "favourites",
    "recalled",
    "missed_events",
    "events",
)

# Where a card is, in the ids encoding. 0 is unknown.
IN_HAND = 1
OFFERED = 2
RECALLED = 3
ON_SPACE = RECALLED + codes.PLACES
COLLECTED = ON_SPACE + codes.MAX_SPACES
FAVOURITE = COLLECTED + codes.MAX_PLAYERS

ID_COLUMNS = ("kind", "seat", "card", "taken", "detail")
_write_events = events_writer(ID_COLUMNS, (8, 2, 1))
FACE = TYPES + VALUES
"""A card as two one-hots."""
MAX_PILE = 9
MAX_POINTS = codes.TURNS_EACH * codes.MAX_SPACES + COOKIE_POINTS
MAX_SUM = VALUES * (VALUES + 1) // 2
# A row of `type_facts`. A count and a sum for each seat's collection follow.
POINTS, NEXT_POINTS, ON_TABLE, HELD, LOWEST_HELD, BY_SEAT = range(6)


def slices(options: Options, encoding: EncodingOptions, memory: MemoryChoice) -> list[Slice]:
    players = options.players
    teams = options.sides != options.players
    cards = type_count(players) * VALUES
    # A turn has up to three events and a round one reshuffle; with a swap a turn has six.
    default_history = 6 * players if teams else 3 * players
    history = default_history if encoding.history is None else encoding.history
    if encoding.encoding == "ids":
        return [
            Slice("to_move", high=players),
            Slice("owner", high=players),
            Slice("phase", high=codes.PARTNER_PICKS),
            Slice("main_done"),
            Slice("optional_done"),
            Slice("signal", high=codes.SIGNALS),
            Slice("turn", high=codes.TURNS_EACH * players),
            Slice("pile_size", high=MAX_PILE),
            Slice("hand_sizes", (players,), codes.HAND_SIZE),
            Slice("black_hats", (players,), codes.TURNS_EACH),
            Slice("cards", (cards,), FAVOURITE + players - 1),
            Slice("missed_events", high=MAX_MISSED),
            Slice("events", (history, len(ID_COLUMNS)), CARDS),
        ]
    return [
        Slice("to_move", (players,)),
        Slice("owner", (players if teams else 0,)),
        Slice("phase", (3 if teams else 0,)),
        Slice("main_done"),
        Slice("optional_done"),
        Slice("signal", (codes.SIGNALS if teams else 0,)),
        Slice("turn"),
        Slice("pile_size", (0 if teams else 1,)),
        Slice("hand_sizes", (players,)),
        Slice("black_hats", (players,)),
        Slice("hand", (cards,)),
        Slice("offered", (cards if teams else 0,)),
        Slice("spaces", (space_count(players), cards)),
        Slice("type_points", (type_count(players),)),
        Slice("collections", (players, cards)),
        Slice("type_facts", (type_count(players), BY_SEAT + 2 * players)),
        Slice("space_facts", (space_count(players), BY_SEAT + 2 * players + 1)),
        Slice("space_types", (space_count(players), type_count(players))),
        Slice("variety", (players,)),
        Slice("open_points", (players,)),
        Slice("favourites", (players, FACE)),
        Slice("recalled", (codes.PLACES if memory.is_on else 0, cards)),
        Slice("missed_events"),
        Slice("events", (history, codes.EVENT_KINDS + players + 2 * FACE + codes.MAX_SPACES)),
    ]


@inlined
def _write_cards(out: Array, at: int, sets: tuple[int, ...], values: tuple[int, ...]) -> None:
    """Writes `values[i]` for each card of `sets[i]`.

    With the two-player deck it writes zeros past the slice, so what follows must be written later.
    """
    if at + CARDS <= len(out):
        write_cards(out, at, sets, values)
        return
    for index in range(len(sets)):  # the two-player deck, at the very end of a tensor
        cards = sets[index]
        while cards:
            write(out, at + lowest_bit(cards), values[index])
            cards &= cards - 1


@inlined
def _collected(view: Record, seat: int) -> int:
    return COLLECTED + relative(view, seat)


@inlined
def encode_ids(view: Record, offsets: Record, out: Array) -> None:
    """Cards, seats, spaces and signals count from 1, so that 0 is "none"."""
    public = view.public
    if public.status == PLAYING:
        write(out, offsets.to_move.at, relative(view, public.to_move) + 1)
    write(out, offsets.owner.at, relative(view, public.owner) + 1)
    write(out, offsets.phase.at, public.phase)
    write(out, offsets.main_done.at, public.main_done)
    write(out, offsets.optional_done.at, public.optional_done)
    write(out, offsets.signal.at, public.signal + 1)
    write(out, offsets.turn.at, public.turn)
    write(out, offsets.pile_size.at, public.pile_size)

    # These three may write zeros past their slices, so they come in order and before the slices after them.
    write_ring(out, offsets.hand_sizes.at, public.hand_sizes, public.players, view.seat, 0)
    write_ring(out, offsets.black_hats.at, public.black_hats, public.players, view.seat, 0)
    _write_card_places(view, out, offsets.cards.at)

    first, missed = shown_events(view, offsets)
    write(out, offsets.missed_events.at, missed)
    at = offsets.events.at
    if at != NONE:
        rows = offsets.events.rows
        _write_events(out, at, rows, view.events, first, view.event_count, view.seat, public.players)


@inlined
def _write_card_places(view: Record, out: Array, at: int) -> None:
    """Writes where each card is, as far as the seat knows."""
    public = view.public
    known = view.known
    taken = public.collections
    # The sets are spelled out, so that one vector operation writes them all.
    sets = (known[0], known[1], known[2], known[3], view.hand, taken[0], taken[1], taken[2], taken[3])
    owners = (_collected(view, 0), _collected(view, 1), _collected(view, 2), _collected(view, 3))
    _write_cards(out, at, sets, (RECALLED, RECALLED + 1, RECALLED + 2, RECALLED + 3, IN_HAND, *owners))
    if view.offered != NONE:
        out[at + view.offered] = OFFERED
    for space in range(space_count(public.players)):
        write(out, at + public.spaces[space], ON_SPACE + space)
    for seat in range(public.players):
        if public.favourites[seat] != NONE:
            out[at + public.favourites[seat]] = FAVOURITE + relative(view, seat)


@inlined
def _mark_face(out: Array, part: Record, row: int, column: int, card: int) -> None:
    if card != NONE:
        mark(out, part, row, column + type_of(card))
        mark(out, part, row, column + TYPES + value_of(card) - 1)


@kernel
def _encode_relations(view: Record, offsets: Record, out: Array) -> None:
    """Writes the counts and sums that scoring is made of. A network is slow to find them among the cards."""
    public = view.public
    types = offsets.type_facts
    spaces = offsets.space_facts
    for space in range(spaces.rows - 1, -1, -1):
        at = types.at + type_of(public.spaces[space]) * types.width
        out[at + NEXT_POINTS] = out[at + POINTS]
        out[at + POINTS] = (space + 1) / codes.MAX_SPACES
        out[at + ON_TABLE] += 1 / 8
    for kind in range(types.rows):
        at = types.at + kind * types.width
        held = of_type(view.hand, kind)
        if held:
            out[at + HELD] = count_bits(held) / VALUES
            out[at + LOWEST_HELD] = value_of(lowest_bit(held)) / VALUES
    cookie = cookie_holder(public)
    for seat in range(public.players):
        row = relative(view, seat)
        collection = public.collections[seat]
        variety = min(public.black_hats[seat], 1)
        for kind in range(types.rows):
            at = types.at + kind * types.width + BY_SEAT + 2 * row
            count = count_bits(of_type(collection, kind))
            out[at] = count / VALUES
            out[at + 1] = value_sum(collection, kind) / MAX_SUM
            if count > 0:
                variety += 1
        put(out, offsets.variety, row, variety / (TYPES + 1))
        put(out, offsets.open_points, row, open_points(public, seat, cookie) / MAX_POINTS)
    for space in range(spaces.rows):
        card = public.spaces[space]
        at = spaces.at + space * spaces.width
        for fact in range(types.width):
            out[at + fact] = out[types.at + type_of(card) * types.width + fact]
        out[at + types.width] = value_of(card) / VALUES
        mark(out, offsets.space_types, space, type_of(card))


@kernel
def encode_features(view: Record, offsets: Record, out: Array) -> None:
    public = view.public
    put(out, offsets.to_move, relative(view, public.to_move), public.status == PLAYING)
    put(out, offsets.owner, relative(view, public.owner), 1.0)
    put(out, offsets.phase, public.phase, 1.0)
    put(out, offsets.main_done, 0, public.main_done)
    put(out, offsets.optional_done, 0, public.optional_done)
    put(out, offsets.signal, public.signal, 1.0)
    put(out, offsets.turn, 0, public.turn / (codes.TURNS_EACH * public.players))
    put(out, offsets.pile_size, 0, public.pile_size / MAX_PILE)
    _write_cards(out, offsets.hand.at, (view.hand,), (1,))
    put(out, offsets.offered, view.offered, 1.0)
    for space in range(space_count(public.players)):
        mark(out, offsets.spaces, space, public.spaces[space])
    for kind in range(type_count(public.players)):
        put(out, offsets.type_points, kind, type_points(public, kind) / codes.MAX_SPACES)
    for row in range(public.players):
        seat = (view.seat + row) % public.players
        put(out, offsets.hand_sizes, row, public.hand_sizes[seat] / codes.HAND_SIZE)
        put(out, offsets.black_hats, row, public.black_hats[seat] / codes.TURNS_EACH)
        at = offsets.collections.at + row * offsets.collections.width
        _write_cards(out, at, (public.collections[seat],), (1,))
        _mark_face(out, offsets.favourites, row, 0, public.favourites[seat])
    _encode_relations(view, offsets, out)
    for place in range(offsets.recalled.rows):
        _write_cards(out, offsets.recalled.at + place * offsets.recalled.width, (view.known[place],), (1,))
    first, missed = shown_events(view, offsets)
    put(out, offsets.missed_events, 0, missed / MAX_MISSED)
    faces = codes.EVENT_KINDS + public.players
    for index in range(first, view.event_count):
        event = view.events[index]
        row = index - first
        mark(out, offsets.events, row, event.kind)
        mark(out, offsets.events, row, codes.EVENT_KINDS + relative(view, event.seat))
        _mark_face(out, offsets.events, row, faces, event.card)
        _mark_face(out, offsets.events, row, faces + FACE, event.taken)
        if event.detail != NONE:
            mark(out, offsets.events, row, faces + 2 * FACE + event.detail)
