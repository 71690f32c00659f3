"""A seat's view of That's Not a Hat, in names."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple

from hatsim.compiled.jit import Record
from hatsim.engine import scene
from hatsim.engine.state import NONE, PLAYING
from hatsim.engine.view import NoMemoryError, View
from hatsim.engine.view_text import ViewText
from hatsim.games.not_a_hat import state as codes
from hatsim.games.not_a_hat.briefing import briefing
from hatsim.games.not_a_hat.notation import HatNotation
from hatsim.games.not_a_hat.probes import intent_of
from hatsim.games.not_a_hat.state import DIRECTIONS, TONES
from hatsim.util.text import tidy

KINDS = ("deal", "draw", "turn", "claim", "accept", "refuse")
CONTEXT_PER_CARD = 20
"""The events in a prompt for each card in play. With as many, a flawless reader plays like `perfect`."""
CONTEXT_WITH_STAKES = 250
"""Stakes reward knowing who lies and who doubts, which shows only over many passes."""


class Card(NamedTuple):
    id: int
    """Follows the card round the table. A card from the shop takes the id of the one just refused."""
    face: str | None
    """Its object, while it is face up."""
    arrow: str | None
    """While it is face down: "left" or "right"."""
    recalled: str | None = None
    """The object that the seat's memory model recalls on it."""
    sureness: float = 0.0
    heard: bool = False


class _CardWithoutMemory(Card):
    """A card as a bot sees it that forgot to ask for a memory model."""

    __slots__ = ()

    @property
    def recalled(self) -> str | None:
        raise NoMemoryError

    def __repr__(self) -> str:
        return repr(Card(*self))


class Event(NamedTuple):
    kind: str
    seat: int
    """Who acted; for a deal, who starts."""
    other: int | None
    """The receiver of a claim, the giver of an accepted card, the taker of a penalty."""
    card: int | None
    shown: str | None = None
    """The object that all saw, in a draw, turn or refuse."""
    claim: str | None = None
    """The object that was named, in a claim or accept."""
    arrow: str | None = None
    tone: str | None = None
    was_true: bool | None = None


def _card(public: Record, recall: Record, notation: HatNotation, card: int) -> Card:
    if public["face"][card] != NONE:
        return Card(card, notation.name(public["face"][card]), None)
    hidden = Card(card, None, DIRECTIONS[public["arrow"][card]])
    if not recall["cards"] >> card & 1:
        return hidden
    return hidden._replace(
        recalled=notation.name(recall["item"][card]),
        sureness=float(recall["sureness"][card]),
        heard=bool(recall["heard"] >> card & 1),
    )


def _penalty_cards(public: Record, notation: HatNotation) -> list[list[str]]:
    places = notation.options.penalties
    rows = public["penalty_items"][: public["players"] * places].reshape(-1, places).tolist()
    return [[notation.names[item] for item in row if item != NONE] for row in rows]


class HatView(View):
    @property
    def _notation(self) -> HatNotation:
        notation: HatNotation = self.raw.notation
        return notation

    def _card(self, card: int) -> Card:
        record = self.raw.record
        seen = _card(record["public"], record["recall"], self._notation, card)
        if self.insists_on_memory and not record["remembers"]:
            return _CardWithoutMemory(*seen)
        return seen

    @property
    def objects(self) -> tuple[str, ...]:
        """Every object that can be claimed."""
        return self._notation.names

    @property
    def columns(self) -> list[list[Card]]:
        """By seat, oldest card first."""
        rows = self.raw.public["columns"][: self.players, : self._notation.options.hand].tolist()
        return [[self._card(card) for card in row] for row in rows]

    @property
    def gift(self) -> Card | None:
        card = int(self.raw.public["gift"])
        return None if card == NONE else self._card(card)

    @property
    def giver(self) -> int:
        return int(self.raw.public["giver"])

    @property
    def claim(self) -> str | None:
        """The claim that awaits an answer. None while the giver is to speak."""
        return self._notation.name(int(self.raw.public["claim"]))

    @property
    def tone(self) -> str | None:
        tone = int(self.raw.public["tone"])
        return None if tone == NONE else TONES[tone]

    @property
    def shop_top(self) -> str | None:
        return self._notation.name(int(self.raw.public["shop_top"]))

    @property
    def penalty_cards(self) -> list[list[str]]:
        """By seat, in this round."""
        return _penalty_cards(self.raw.public, self._notation)

    @property
    def scores(self) -> list[int]:
        """By seat, the penalties of all rounds plus the stakes that are settled."""
        public = self.raw.public
        totals: list[int] = (public["totals"] + public["settled"])[: self.players].tolist()
        return totals

    @property
    def round(self) -> int:
        """Counted from 0."""
        return int(self.raw.public["round"])

    @property
    def passes(self) -> int:
        return int(self.raw.public["passes"])

    def _event(self, *fields: Any) -> Event:
        kind, seat, other, card, item, detail, _ = fields
        name = self._notation.name(item)
        common = (KINDS[kind], seat, None if other == NONE else other, None if card == NONE else card)
        if kind in (codes.DREW, codes.TURNED):
            return Event(*common, shown=name, arrow=DIRECTIONS[detail])
        if kind == codes.REFUSED:
            return Event(*common, shown=name, was_true=bool(detail))
        return Event(*common, claim=name, tone=TONES[detail] if kind == codes.CLAIMED else None)


class HatText(ViewText):
    shorthand_verbs = ("point",)

    def rules(self) -> str:
        return briefing(self.view.raw.setup.options, self.view.raw.record)

    def choices(self) -> str:
        if self.view.claim is not None:
            return "accept, refuse"
        return f"claim OBJECT, or claim OBJECT cautious. The objects: {', '.join(sorted(self.view.objects))}"

    def default_context(self) -> int:
        options = self.view.raw.setup.options
        context: int = CONTEXT_PER_CARD * options.positions
        return max(context, CONTEXT_WITH_STAKES) if options.stakes else context

    def belief_question(self) -> str | None:
        if self.view.to_move != self.view.seat:
            return None
        return "Which object is on the face-down card that is now the gift?"

    def belief_choices(self) -> list[str]:
        return sorted(self.view.objects)

    def intent(self, move: str, believed: str | None) -> Literal["sincere", "guess", "lie"] | None:
        claimed = self._claimed(move)
        return None if claimed is None else intent_of(claimed, believed and tidy(believed))

    def _claimed(self, move: str) -> str | None:
        """Returns the object that a move names, or points at."""
        view: HatView = self.view
        action: int = view.raw.notation.action_number(tidy(move))
        if action < codes.FIRST_CLAIM:
            return None
        from_own_column = view.columns[view.seat :] + view.columns[: view.seat]
        positions = [*chain.from_iterable(from_own_column), view.gift]
        pointed_at = [card.face or (card.recalled if view.has_memory else None) for card in positions if card]
        targets: list[str | None] = [*view.objects, *pointed_at]
        return targets[(action - codes.FIRST_CLAIM) // len(TONES)]


def draw_scene(seen: HatView, seats: Sequence[str], state: Record | None) -> scene.Scene:
    view = seen.raw.record
    notation = seen.raw.notation
    # The state has the true names, which a sealed view has not.
    public = view["public"] if state is None else state["public"]
    options = notation.options

    def drawn(number: int, beside: int | None = None) -> scene.Card:
        card = _card(public, view["recall"], notation, number)
        if card.face:
            return scene.Card(card.face, key=number)
        if state is not None:
            label = notation.names[state["item"][number]]
        else:
            label = f"{card.recalled}?" if card.recalled else ""
        return scene.Card(label, face_up=False, note=str(card.arrow), key=number, beside=beside)

    def place(seat: int, penalties: list[str]) -> scene.Area:
        column = scene.Row("column", tuple(map(drawn, public["columns"][seat, : options.hand].tolist())))
        total = ""
        score = seen.scores[seat]
        if options.deals > 1 or public["settled"].any():
            counted = "score" if options.stakes else "total penalties"
            total = f", {counted}: {score}"
        you = " (you)" if state is None and seat == view["seat"] else ""
        rows = (column, scene.Row("penalties", tuple(map(scene.Card, penalties))))
        is_active = public["status"] == PLAYING and seat == public["to_move"]
        return scene.Area(seats[seat] + you + total, rows, is_active)

    top = notation.name(public["shop_top"])
    holder = int(public["giver"] if public["claim"] == NONE else public["to_move"])
    middle = (
        scene.Row("gift", () if public["gift"] == NONE else (drawn(int(public["gift"]), holder),)),
        scene.Row(f"shop of {public['shop_size']}", (scene.Card(top),) if top else ()),
    )
    if public["status"] != PLAYING:
        action = "The game is over."
    elif public["claim"] == NONE:
        action = f"{seats[public['giver']]} holds the gift and must claim what it is."
    else:
        claim = f"{notation.names[public['claim']]} ({TONES[public['tone']]})"
        action = f"{seats[public['giver']]} claims {claim}; {seats[public['to_move']]} must accept or refuse."
    of_length = f" of {options.length}" if options.length else ""
    when = f"Round {public['round'] + 1} of {options.deals}, passes: {public['passes']}{of_length}."
    places = tuple(place(seat, cards) for seat, cards in enumerate(_penalty_cards(public, notation)))
    return scene.Scene(f"{when} {action}", scene.Area("table", middle), places)
