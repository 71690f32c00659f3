"""What every loop does with a game's rules: begin, look, advance and pay."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import NamedTuple

from hatsim.compiled.intrinsics import count_bits, fill_bytes
from hatsim.compiled.jit import Array, Record, kernel_for
from hatsim.compiled.streams import Key
from hatsim.engine.parts import DEALING, FINISHED, FORFEITED, MAX_SEATS, PLAYING


class Core(NamedTuple):
    begin: Callable[[Record, Key], None]
    look: Callable[[Record, int, Record, Array], None]
    deal_if_due: Callable[[Record], None]
    winners: Callable[[Record], int]
    returns: Callable[[Record, bool, Array], None]


@cache
def core_of(rules: ModuleType) -> Core:
    kernel = kernel_for(rules)

    @kernel
    def begin(state: Record, key: Key) -> None:
        """A new game, with nothing dealt yet."""
        books = state.books
        books.key = key
        books.scripted = books.drawn = books.needed = books.logged = 0
        for seat in range(MAX_SEATS):
            books.decided[seat] = 0
        state.table.status = DEALING
        rules.start(state)

    @kernel
    def look(state: Record, seat: int, view: Record, legal: Array) -> None:
        """A seat's view, and from that its mask."""
        rules.observe(state, seat, view)
        fill_bytes(legal, 0)
        if view.table.status == PLAYING and view.table.to_move == seat:
            rules.legal(view, legal)

    @kernel
    def deal_if_due(state: Record) -> None:
        if state.table.status == DEALING:
            rules.deal(state)

    @kernel
    def winners(state: Record) -> int:
        """The seats that won, or that lead a capped game, as a bit set."""
        table = state.table
        if table.status != FORFEITED:
            return int(rules.winners(state))
        seats = 0
        for seat in range(table.players):
            seats |= int(seat % table.sides != table.forfeiter % table.sides) << seat
        return seats

    @kernel
    def returns(state: Record, pays_points: bool, totals: Array) -> None:
        """Each seat's rewards so far, added up."""
        table = state.table
        for seat in range(table.players):
            totals[seat] = rules.points(state, seat) if pays_points else 0
        if table.status == FORFEITED or (table.status == FINISHED and not pays_points):
            seats = winners(state)
            share = 1 / count_bits(seats & ((1 << table.sides) - 1))
            for seat in range(table.players):
                totals[seat] += share * ((seats >> seat & 1) - count_bits(seats) / table.players)

    return Core(begin, look, deal_if_due, winners, returns)
