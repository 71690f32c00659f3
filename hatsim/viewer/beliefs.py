"""What each face-down card was called and believed to be, as a game goes on."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from hatsim.engine.highlights import Followed, Remark
from hatsim.util.text import tidy

MAX_TRAIL = 8
Spot = tuple[int | None, str, int]


class Name(NamedTuple):
    """A name for a card, and whose it is."""

    source: str
    name: str
    is_false: bool
    """Never set in a seat's view."""


class Stop(NamedTuple):
    """One move about a card."""

    who: str
    said: Name
    believed: Name | None
    intent: str


class Trail(NamedTuple):
    truth: str
    """Empty in a seat's view."""
    earlier: int
    """How many stops are left out."""
    stops: tuple[Stop, ...]


class CardMove(NamedTuple):
    seat: int
    remark: Remark
    believed: str
    intent: str


class Beliefs:
    """`viewer` is a seat, which sees only its own beliefs and not what is false, or None to see all."""

    def __init__(self, seats: Sequence[str]) -> None:
        self._seats = seats
        self._cards: list[Followed] = []
        self._subject: Followed | None = None  # of the latest move
        self._moves: dict[Hashable, list[CardMove]] = {}
        self._called: dict[Hashable, str] = {}
        self._believed: dict[tuple[Hashable, int], str] = {}

    def advance(self, move: CardMove | None, cards: Iterable[Followed]) -> None:
        """Takes in a move, and the cards as they lie after it."""
        self._subject = next((card for card in self._cards if card.is_at_stake and move), None)
        self._cards = list(cards)
        if move and self._subject:
            key = self._subject.key
            self._moves.setdefault(key, []).append(move)
            self._believed[key, move.seat] = move.believed
            if move.remark.name:
                self._called[key] = move.remark.name

    @property
    def was_false(self) -> bool:
        """Whether the latest move gave a card a false name."""
        card = self._subject
        name = self._moves[card.key][-1].remark.name if card else None
        return bool(card and name and _name("", name, card, None).is_false)

    def names(self, viewer: int | None) -> dict[Spot, tuple[Name, ...]]:
        """Each card's latest name, and what each seat believed at its last move about it."""
        seats = range(len(self._seats)) if viewer is None else [viewer]
        names = {}
        for card in self._cards:
            given = [("called", self._called.get(card.key))]
            given += [
                (f"{self._seats[seat]} believed", self._believed.get((card.key, seat))) for seat in seats
            ]
            names[card.spot] = tuple(_name(source, name, card, viewer) for source, name in given if name)
        return names

    def trail(self, viewer: int | None) -> Trail | None:
        """What has become of the card that the latest move was about."""
        if (card := self._subject) is None:
            return None
        moves, stops = self._moves[card.key], []
        for seat, remark, believed, intent in moves[-MAX_TRAIL:]:
            is_shown = viewer in (None, seat)
            said = _name(remark.verb, remark.name or "", card, viewer)
            belief = _name("believed", believed, card, viewer) if believed and is_shown else None
            stops.append(Stop(self._seats[seat], said, belief, intent if is_shown else ""))
        return Trail(card.truth if viewer is None else "", len(moves) - len(stops), tuple(stops))


def _name(source: str, name: str, card: Followed, viewer: int | None) -> Name:
    return Name(source, name, viewer is None and tidy(name) not in ("", tidy(card.truth)))
