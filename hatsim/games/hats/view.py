"""A seat's view of Hats, in names."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hatsim.compiled.jit import Record
from hatsim.engine.scene import Area, Card, Row, Scene
from hatsim.engine.state import NONE, PLAYING
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.games.hats import state as codes
from hatsim.games.hats.briefing import briefing
from hatsim.games.hats.cards import NAMES, names
from hatsim.games.hats.moves import partner_of

KINDS = ("exchange", "black", "discard", "draw", "reshuffle", "swap", "give", "receive", "end")
PLACES = ("black_hats", "discards", "reshuffled", "given")


class Event(NamedTuple):
    kind: str
    seat: int
    card: str | None
    """The card played face up, or one of the viewer's own face-down ones."""
    taken: str | None
    space: int | None
    """Counted from 1, as signals are."""
    signal: int | None


def _name(card: int) -> str | None:
    return None if card == NONE else NAMES[card]


class HatsView(View):
    @property
    def hand(self) -> list[str]:
        return names(self.raw.record["hand"])

    @property
    def spaces(self) -> list[str]:
        """The table's cards, from space 1 on."""
        return [NAMES[card] for card in self.raw.public["spaces"] if card != NONE]

    @property
    def collections(self) -> list[list[str]]:
        """The face-up cards that each seat has collected."""
        return [names(cards) for cards in self.raw.public["collections"][: self.players]]

    @property
    def black_hats(self) -> list[int]:
        return [int(count) for count in self.raw.public["black_hats"][: self.players]]

    @property
    def hand_sizes(self) -> list[int]:
        return [int(count) for count in self.raw.public["hand_sizes"][: self.players]]

    @property
    def pile_size(self) -> int:
        return int(self.raw.public["pile_size"])

    @property
    def turn(self) -> int:
        """How many turns are completed."""
        return int(self.raw.public["turn"])

    @property
    def partner(self) -> int | None:
        return None if self.raw.setup.options.sides == self.players else partner_of(self.seat)

    @property
    def signal(self) -> int | None:
        """The signal of the swap under way, or None."""
        signal = int(self.raw.public["signal"])
        return None if signal == NONE else signal + 1

    @property
    def recalled(self) -> dict[str, list[str]]:
        """The seat's own out-of-sight cards, by where they went, as far as its memory holds them."""
        return dict(zip(PLACES, map(names, self.raw.record["known"]), strict=True))

    def _event(self, *fields: Any) -> Event:
        kind, seat, card, taken, detail, _ = fields
        space = detail + 1 if kind == codes.EXCHANGED else None
        signal = detail + 1 if kind == codes.ASKED else None
        return Event(KINDS[kind], seat, _name(card), _name(taken), space, signal)


class HatsText(ViewText):
    def rules(self) -> str:
        return briefing(self.view.players)


def _face_down(title: str, known: int, count: int = 0) -> Row:
    labels = names(known)
    return Row(title, tuple(Card(label, face_up=False) for label in labels + [""] * (count - len(labels))))


def _caption(public: Record, seats: Sequence[str]) -> str:
    if public["status"] != PLAYING:
        return "The game is over."
    if public["phase"] != codes.CHOOSING:
        task = f"must give a card in {seats[public['owner']]}'s swap (signal {public['signal'] + 1})"
        if public["main_done"]:
            task += ", after the main action"
    else:
        optional = "swap" if public["sides"] != public["players"] else "redraw"
        if public["main_done"]:
            task = f"may {optional} or end the turn"
        elif public["optional_done"]:
            task = "must exchange or make a black hat"
        else:
            task = f"must exchange or make a black hat, and may {optional}"
    turn = public["turn"] // public["players"] + 1
    return f"Turn {turn} of {codes.TURNS_EACH}. {seats[public['to_move']]} {task}."


def draw_scene(seen: HatsView, seats: Sequence[str], state: Record | None) -> Scene:
    view = seen.raw.record
    public = view["public"]
    known = view["known"]

    def place(seat: int) -> Area:
        is_viewer = state is None and seat == view["seat"]
        if state is not None:
            hand = state["hidden"]["hands"][seat]
            black_hats = state["known"][seat, codes.IN_BLACK_HATS]
            offered = state["hidden"]["offered"]
        elif is_viewer:
            hand = view["hand"]
            black_hats = known[codes.IN_BLACK_HATS]
            offered = view["offered"]
        else:
            hand = 0
            black_hats = 0
            offered = NONE
        held = [Card(name, False, "picked" if name == _name(offered) else "") for name in names(hand)]
        held += [Card("", face_up=False)] * (public["hand_sizes"][seat] - len(held))
        favourite = _name(public["favourites"][seat])
        rows = (
            Row("favourite", (Card(favourite),)) if favourite else Row("hand", tuple(held)),
            Row("collection", tuple(map(Card, names(public["collections"][seat])))),
            _face_down("black hats", black_hats, public["black_hats"][seat]),
        )
        is_active = public["status"] == PLAYING and seat == public["to_move"]
        you = " (you)" if is_viewer else ""
        team = "" if seen.partner is None else f", team {seat % public['sides']}"
        return Area(seats[seat] + you + team, rows, is_active)

    spaces = [
        Card(NAMES[card], note=f"space {space}")
        for space, card in enumerate(public["spaces"], 1)
        if card != NONE
    ]
    discards = known[codes.IN_DISCARDS] if state is None else state["hidden"]["discards"]
    rows = [
        Row("spaces", tuple(spaces)),
        Row(f"pile of {public['pile_size']}", (Card("", face_up=False),) if public["pile_size"] else ()),
        _face_down("discards", discards, public["discard_count"]),
    ]
    if state is None:
        rows += [
            _face_down("reshuffled", known[codes.IN_RESHUFFLE]),
            _face_down("given", known[codes.WITH_PARTNER] & ~view["hand"]),
        ]
    return Scene(_caption(public, seats), Area("table", tuple(rows)), tuple(map(place, range(len(seats)))))
