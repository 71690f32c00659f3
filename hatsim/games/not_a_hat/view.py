"""A seat's view of That's Not a Hat, in names."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hatsim.compiled.jit import Record
from hatsim.engine import scene
from hatsim.engine.parts import NONE, PLAYING
from hatsim.games.not_a_hat import state as codes
from hatsim.games.not_a_hat.briefing import briefing
from hatsim.games.not_a_hat.notation import HatNotation
from hatsim.games.not_a_hat.tally import DIRECTIONS, TONES
from hatsim.view import View

KINDS = ("deal", "draw", "turn", "claim", "accept", "refuse")


class Card(NamedTuple):
    id: int
    """Follows the card round the table. A card from the shop takes the id of the one just refused."""
    face: str | None
    """Its object, while it is face up."""
    arrow: str | None
    """While it is face down: "left" or "right"."""
    recalled: str | None = None
    """What the seat's memory model takes it for."""
    sureness: float = 0.0
    heard: bool = False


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


def _card(view: Record, notation: HatNotation, card: int) -> Card:
    table, recall = view["table"], view["recall"]
    if table["face"][card] != NONE:
        return Card(card, notation.name(table["face"][card]), None)
    hidden = Card(card, None, DIRECTIONS[table["arrow"][card]])
    if not recall["cards"] >> card & 1:
        return hidden
    return hidden._replace(
        recalled=notation.name(recall["item"][card]),
        sureness=float(recall["sureness"][card]),
        heard=bool(recall["heard"] >> card & 1),
    )


def _penalty_cards(table: Record, notation: HatNotation) -> list[list[str]]:
    places = notation.options.penalties
    rows = table["penalty_items"][: table["players"] * places].reshape(-1, places).tolist()
    return [[notation.names[item] for item in row if item != NONE] for row in rows]


class HatView(View):
    _notation: HatNotation
    _tests_memory = True

    @property
    def objects(self) -> tuple[str, ...]:
        """Every object that can be claimed."""
        return self._notation.names

    @property
    def columns(self) -> list[list[Card]]:
        """By seat, oldest card first."""
        rows = self._table["columns"][: self.players, : self._notation.options.hand].tolist()
        return [[_card(self._record, self._notation, card) for card in row] for row in rows]

    @property
    def gift(self) -> Card | None:
        card = int(self._table["gift"])
        return None if card == NONE else _card(self._record, self._notation, card)

    @property
    def giver(self) -> int:
        return int(self._table["giver"])

    @property
    def claim(self) -> str | None:
        """The claim that awaits an answer. None while the giver is to speak."""
        return self._notation.name(int(self._table["claim"]))

    @property
    def tone(self) -> str | None:
        tone = int(self._table["tone"])
        return None if tone == NONE else TONES[tone]

    @property
    def shop_top(self) -> str | None:
        return self._notation.name(int(self._table["shop_top"]))

    @property
    def penalty_cards(self) -> list[list[str]]:
        """By seat, in this round."""
        return _penalty_cards(self._table, self._notation)

    @property
    def scores(self) -> list[int]:
        """Penalties by seat, over all rounds."""
        totals: list[int] = self._table["totals"][: self.players].tolist()
        return totals

    @property
    def round(self) -> int:
        """Counted from 0."""
        return int(self._table["round"])

    @property
    def passes(self) -> int:
        return int(self._table["passes"])

    def _rules(self) -> str:
        return briefing(self._notation.options)

    def _choices(self) -> str:
        if self.claim is not None:
            return "accept, refuse"
        return f"claim OBJECT, or claim OBJECT cautious. The objects: {', '.join(sorted(self.objects))}"

    def _event(self, *fields: Any) -> Event:
        kind, seat, other, card, item, detail, _ = fields
        name = self._notation.name(item)
        common = (KINDS[kind], seat, None if other == NONE else other, None if card == NONE else card)
        if kind in (codes.DREW, codes.TURNED):
            return Event(*common, shown=name, arrow=DIRECTIONS[detail])
        if kind == codes.REFUSED:
            return Event(*common, shown=name, was_true=bool(detail))
        return Event(*common, claim=name, tone=TONES[detail] if kind == codes.CLAIMED else None)


def draw_scene(seen: HatView, seats: Sequence[str], state: Record | None) -> scene.Scene:
    view, notation = seen._record, seen._notation
    table, options = view["table"], notation.options

    def drawn(number: int) -> scene.Card:
        card = _card(view, notation, number)
        if card.face:
            return scene.Card(card.face)
        belief = f"{card.recalled}?" if card.recalled else ""
        return scene.Card(
            belief if state is None else notation.names[state["item"][number]], False, str(card.arrow)
        )

    def place(seat: int, penalties: list[str]) -> scene.Place:
        column = scene.Row("column", tuple(map(drawn, table["columns"][seat, : options.hand].tolist())))
        total = f", {table['totals'][seat]} in all" if options.deals > 1 else ""
        you = " (you)" if state is None and seat == view["seat"] else ""
        rows = (column, scene.Row("penalties", tuple(map(scene.Card, penalties))))
        return scene.Place(
            seats[seat] + you + total, rows, table["status"] == PLAYING and seat == table["to_move"]
        )

    top = notation.name(table["shop_top"])
    middle = (
        scene.Row("gift", () if table["gift"] == NONE else (drawn(int(table["gift"])),)),
        scene.Row(f"shop of {table['shop_size']}", (scene.Card(top),) if top else ()),
    )
    if table["status"] != PLAYING:
        action = "The game is over."
    elif table["claim"] == NONE:
        action = f"{seats[table['giver']]} holds the gift and must claim what it is."
    else:
        claim = f"{notation.names[table['claim']]} ({TONES[table['tone']]})"
        action = f"{seats[table['giver']]} claims {claim}; {seats[table['to_move']]} must accept or refuse."
    when = f"Round {table['round'] + 1} of {options.deals}, passes: {table['passes']}."
    places = tuple(place(seat, cards) for seat, cards in enumerate(_penalty_cards(table, notation)))
    return scene.Scene(f"{when} {action}", scene.Place("table", middle), places)
