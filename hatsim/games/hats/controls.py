"""Hats in the browser: a card and then a space, and the score as it stands."""

from collections.abc import Sequence

from hatsim.engine.controls import Button, CardChoice, Controls, Hint, Lesson, Panel, Place, Standing
from hatsim.games.hats.cards import NAMES
from hatsim.games.hats.scoring import COOKIE_POINTS
from hatsim.games.hats.sheet import SeatScore, sheet_of
from hatsim.games.hats.view import HatsView

_MIDDLE = 0
_CARD_VERBS = {"black": ("Make it a black hat", "b"), "redraw": ("Redraw it", "r"), "give": ("Give it", "g")}
_FEW_CARDS = 6
"""With this many cards left, it is time to think of the favourite."""
_HINTS = {
    "exchange": (
        "Pick a card in your hand, and then a space. Your card can take one of its own letter, or one with "
        "a lower number. You collect the card that you take, and yours stays on its space."
    ),
    "optional": (
        "Once a turn, before or after your main action, you may redraw: pick a card, discard it and draw "
        "another. Or just end the turn."
    ),
    "points": (
        "A collected card scores the number of the lowest space that shows its letter at the end, or 0 if "
        "none does. So every exchange changes what everybody's cards are worth: watch the running score."
    ),
    "black": "Instead of exchanging, you may collect any card of your hand as a black hat, for 1 point.",
    "cookie": (
        f"The cookie is {COOKIE_POINTS} points for collecting the most different letters. Black hats count "
        "as one more letter."
    ),
    "favourite": (
        "The last card in your hand is your favourite. It scores the numbers on your collected cards of its "
        "letter, less its own number. Keep a low card of a letter that you have collected."
    ),
}
_ABOUT_THE_MOVE = ("exchange", "optional", "black", "cookie", "favourite")


class HatsControls(Controls):
    view: HatsView
    lesson = Lesson({"players": 2}, "greedy")

    def panel(self, seats: Sequence[str]) -> Panel:
        by_card: dict[str, list[Button]] = {card: [] for card in self.view.hand}
        buttons: list[Button] = []
        for move in self.view.legal_moves:
            verb, *words = move.split()
            if verb == "end":
                buttons.insert(0, Button("End the turn", move, key="e"))
            elif verb == "swap":
                buttons.append(Button(f"Swap: signal {words[0]}", move))
            elif verb == "exchange":
                by_card[words[0]].append(self._exchange(move, space=int(words[1])))
            else:
                label, key = _CARD_VERBS[verb]
                by_card[words[0]].append(Button(label, move, key))
        cards = []
        for index, card in enumerate(self.view.hand):
            if by_card[card]:
                place = Place(self.view.seat + 1, "hand", index)
                cards.append(CardChoice(card, place, tuple(by_card[card])))
        return Panel(self._prompt(seats), tuple(buttons), tuple(cards))

    def _exchange(self, move: str, space: int) -> Button:
        label = f"Take {self.view.spaces[space - 1]} from space {space}"
        return Button(label, move, key=str(space), place=Place(_MIDDLE, "spaces", space - 1))

    def _prompt(self, seats: Sequence[str]) -> str:
        view = self.view
        if view.partner is not None and view.signal is not None:
            return f"Swap with signal {view.signal}: pick the card that you give to {seats[view.partner]}."
        if view.raw.public["main_done"]:
            optional = "pick a card to redraw" if view.partner is None else "swap a card with your partner"
            return f"End your turn, or {optional}."
        prompt = "Pick a card in your hand, and then a space or a button."
        if len(view.hand) == 2:
            prompt += " The card that you keep is your favourite."
        return prompt

    def standing(self, seats: Sequence[str]) -> Standing | None:
        view = self.view
        if view.to_move is None:
            return None
        # Favourites are secret, so this sheet leaves them out. Any card can stand in for them.
        scores = self._scores_with_favourite(NAMES[0])
        points = [(score.collection, score.black_hats, score.cookie) for score in scores]
        rows: list[tuple[str, ...]] = [("", "Collection", "Black hats", "Cookie", "So far")]
        teams = []
        sides = view.raw.setup.options.sides
        for side in range(sides):
            for seat in range(side, view.players, sides):
                rows.append(_row(seats[seat], points[seat]))
            if view.partner is not None:
                totals = [sum(column) for column in zip(*points[side::sides], strict=True)]
                teams.append(f"Team {side} total")
                rows.append(_row(teams[-1], totals))
        worths = []
        for card in view.hand:
            worth = self._scores_with_favourite(card)[view.seat].favourite
            worths.append(f"{card}\N{NO-BREAK SPACE}{worth:+}")
        note = f"Favourites are not counted yet. Yours would now add: {', '.join(worths)}."
        return Standing(tuple(rows), tuple(teams), (note,))

    def _scores_with_favourite(self, card: str) -> list[SeatScore]:
        """Scores the table as if the game ended now, with this card left in every hand."""
        position = self.view.raw.public.copy()
        position["favourites"] = NAMES.index(card)
        return sheet_of(position).seats

    def rules(self) -> list[str]:
        optional = "Once a turn, before or after that, you may redraw: discard a card and draw another."
        winner = "The highest score wins."
        if self.view.partner is not None:
            optional = (
                "Once a turn, before or after that, you may swap a card with your partner, unseen. You first "
                "announce a signal from 1 to 3, which has no set meaning."
            )
            winner = "Partners add their scores, and the highest team wins."
        return [
            "A card has a letter and a number. You hold nine cards, and have eight turns.",
            "In a turn, exchange a card of your hand for one on the table that has the same letter or a "
            "lower number, and collect that one. Or collect a card of your hand face down, as a black hat.",
            optional,
            "At the end, each collected card scores the number of the lowest space that shows its letter, or "
            "0 if none does. A black hat scores 1.",
            _HINTS["favourite"],
            f"{_HINTS['cookie']} A tie for it goes to the lowest numbers collected.",
            f"{winner} A tie goes to the most black hats, and then to the cookie.",
        ]

    def hints(self) -> list[Hint]:
        view = self.view
        verbs = {move.split()[0] for move in view.legal_moves}
        own_turns = view.turn // view.players
        has_main_action = "black" in verbs
        applies = {
            "exchange": has_main_action,
            "points": bool(view.collections[view.seat]),
            "optional": "end" in verbs and "redraw" in verbs,
            "black": has_main_action and (own_turns >= 1 or "exchange" not in verbs),
            "cookie": has_main_action and own_turns >= 2,
            "favourite": has_main_action and len(view.hand) <= _FEW_CARDS,
        }
        return [Hint(name, _HINTS[name], name in _ABOUT_THE_MOVE) for name in applies if applies[name]]


def _row(name: str, points: Sequence[int]) -> tuple[str, ...]:
    return (name, *map(str, points), str(sum(points)))
