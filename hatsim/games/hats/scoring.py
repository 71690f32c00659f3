"""Scoring in Hats."""

from hatsim.compiled.intrinsics import count_bits
from hatsim.compiled.jit import Record, inlined, kernel, record
from hatsim.engine.state import NONE
from hatsim.games.hats.cards import ONE_VALUE, TYPES, VALUES, of_type, type_of, value_of, value_sum
from hatsim.games.hats.state import MAX_SPACES

COOKIE_POINTS = 5

SHEET = record(collection="i4", black_hats="i4", favourite="i4", cookie="i4")
"""One seat's points."""


@inlined
def type_points(public: Record, kind: int) -> int:
    """What a collected card of this type scores: the number of the lowest space that holds the type."""
    for space in range(MAX_SPACES):
        if public.spaces[space] != NONE and type_of(public.spaces[space]) == kind:
            return space + 1
    return 0


@inlined
def collection_points(public: Record, seat: int) -> int:
    points = 0
    for kind in range(TYPES):
        points += count_bits(of_type(public.collections[seat], kind)) * type_points(public, kind)
    return points


@inlined
def favourite_points(collection: int, card: int) -> int:
    return value_sum(collection, type_of(card)) - value_of(card)


@inlined
def _cookie_rank(public: Record, seat: int) -> int:
    """Ranks by number of types, then by most ones, most twos and so on: the lowest-values tie-break."""
    collection = public.collections[seat]
    rank = 1 if public.black_hats[seat] else 0
    for kind in range(TYPES):
        rank += of_type(collection, kind) != 0
    for value in range(VALUES):
        rank = rank * (TYPES + 1) + count_bits(collection & (ONE_VALUE << value))
    return rank


@kernel
def cookie_holder(public: Record) -> int:
    """The seat that holds the cookie; NONE if the tie-break leaves a tie."""
    holder, best = NONE, -1
    for seat in range(public.players):
        rank = _cookie_rank(public, seat)
        if rank >= best:
            holder, best = seat if rank > best else NONE, rank
    return holder


@kernel
def open_points(public: Record, seat: int, cookie: int) -> int:
    """A seat's visible points: everything but the favourite."""
    return int(collection_points(public, seat) + public.black_hats[seat] + COOKIE_POINTS * (seat == cookie))


@inlined
def final_score(public: Record, seat: int, cookie: int) -> int:
    return open_points(public, seat, cookie) + favourite_points(
        public.collections[seat], public.favourites[seat]
    )


@kernel
def side_score(public: Record, side: int, cookie: int) -> int:
    total = 0
    for seat in range(side, public.players, public.sides):
        total += final_score(public, seat, cookie)
    return total


@kernel
def winning_seats(public: Record) -> int:
    """Highest score, then most black hats, then the cookie. After that the win is shared."""
    cookie = cookie_holder(public)
    best, seats = (-1000, 0, 0), 0
    for side in range(public.sides):
        black_hats = members = 0
        for seat in range(side, public.players, public.sides):
            black_hats += public.black_hats[seat]
            members |= 1 << seat
        rank = (side_score(public, side, cookie), black_hats, 0 if cookie == NONE else members >> cookie & 1)
        if rank > best:
            best, seats = rank, 0
        if rank == best:
            seats |= members
    return seats


@kernel
def fill_sheet(public: Record, seat: int, sheet: Record) -> None:
    sheet.collection, sheet.black_hats = collection_points(public, seat), public.black_hats[seat]
    sheet.favourite = favourite_points(public.collections[seat], public.favourites[seat])
    sheet.cookie = COOKIE_POINTS * (seat == cookie_holder(public))
