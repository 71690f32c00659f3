"""Kuhn poker in words: its notation, its view and its table."""

from collections.abc import Sequence
from typing import Any

from hatsim.compiled.jit import Array, Record
from hatsim.engine.definition import Notation
from hatsim.engine.scene import Card, Place, Row, Scene
from hatsim.errors import IllegalMoveError, RecordError, unknown
from hatsim.text import tidy
from hatsim.view import View

CARDS = ("jack", "queen", "king")
MOVES = ("noop", "pass", "bet")


class KuhnNotation(Notation):
    def read_draws(self, draws: list[list[str]], moves: list[str]) -> list[list[int]]:
        names = list(map(tidy, draws[0]))
        if len(set(names) & set(CARDS)) < len(names):
            raise RecordError(f"the draws are different cards out of {', '.join(CARDS)}")
        return [list(map(CARDS.index, names))]

    def card_name(self, card: int) -> str:
        return CARDS[card]

    def action_name(self, action: int) -> str:
        return MOVES[action]

    def action_number(self, move: str) -> int:
        if move not in MOVES:
            raise IllegalMoveError(unknown("move", move, MOVES[1:]))
        return MOVES.index(move)

    def objection(self, view: Record, action: int) -> str:
        return "a move is pass or bet"

    def tell(self, event: Record, seats: Sequence[str]) -> str:
        return f"{seats[event['seat']]}: {MOVES[event['action']]}."

    def narrate(self, state: Record, events: Array, seats: Sequence[str]) -> list[str]:
        dealt = [f"{seat} has the {CARDS[card]}." for seat, card in zip(seats, state["cards"], strict=True)]
        return [self.tell(event, seats) for event in events] or dealt


class KuhnView(View):
    @property
    def card(self) -> str:
        return CARDS[self._record["card"]]

    @property
    def betting(self) -> tuple[str, ...]:
        return tuple(MOVES[action] for action in self._table["actions"] if action)

    def _event(self, *fields: Any) -> tuple[int, str]:
        seat, action = fields
        return seat, MOVES[action]


def draw_scene(view: KuhnView, seats: Sequence[str], state: Record | None) -> Scene:
    def place(seat: int) -> Place:
        known = CARDS[state["cards"][seat]] if state is not None else view.card * (seat == view.seat)
        return Place(seats[seat], (Row("card", (Card(known, face_up=False),)),), seat == view.to_move)

    pot = Place("table", (Row("pot", (Card(str(view._table["stakes"].sum())),)),))
    return Scene(f"Betting: {', '.join(view.betting) or 'none yet'}.", pot, (place(0), place(1)))
