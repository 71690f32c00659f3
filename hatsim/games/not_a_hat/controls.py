"""That's Not a Hat in the browser. To give memory no help, only the open claim names an object."""

from collections.abc import Sequence

from hatsim.engine.controls import Button, Controls, Hint, Lesson, Panel, Picker
from hatsim.games.not_a_hat.state import TONES
from hatsim.games.not_a_hat.view import HatView
from hatsim.util.english import counted

_ANSWERS = (Button("Accept", "accept", key="a"), Button("Refuse", "refuse", key="r"))
_PASSES_BEFORE_BLUFFING = 3
_LESSON_PASSES = 12
_HINTS = {
    "watch": "Look at every card now. Once a card is turned face down, nobody may look at it again.",
    "claim": (
        "You hold the gift, outlined in yellow. It goes to the neighbour that its arrow points at. "
        "Say what it is: type its first letters and press Enter, or tap its name."
    ),
    "accepted": (
        "An accepted gift stays face down in front of its receiver, who passes on their older card instead. "
        "Follow where each card goes."
    ),
    "answer": (
        "You are offered a gift. Accept it if the name may be right. If you are sure that it is wrong, "
        "refuse: the card is shown, and whoever was wrong takes it as a penalty."
    ),
    "penalty": (
        "A refused gift is shown. The giver takes it as a penalty if the claim was false, and the receiver "
        "if it was true. Whoever took it draws a new gift from the shop."
    ),
    "bluff": (
        "If you have forgotten the gift, name something anyway: a false claim costs nothing unless it is "
        "refused. You may sound confident or cautious. Everybody hears the tone, but it changes no rule."
    ),
    "end": (
        "A round ends when someone has three penalties, and this short one also after "
        f"{_LESSON_PASSES} passes. Whoever has the fewest penalties wins."
    ),
}
_ABOUT_THE_MOVE = ("claim", "bluff", "answer")


class HatControls(Controls):
    view: HatView
    lesson = Lesson({"players": 3, "length": _LESSON_PASSES}, "bluffer(capacity=2)")

    def panel(self, seats: Sequence[str]) -> Panel:
        view = self.view
        if view.claim is not None:
            claim = f'{seats[view.giver]} says it is "{view.claim}" ({view.tone}).'
            return Panel(f"{claim} Do you accept?", _ANSWERS)
        # The whole deck in alphabetical order. `point` moves are left out, as each is also a claim.
        picker = Picker("Object", tuple(sorted(view.objects)), "claim", tuple(TONES), "Tone")
        return Panel("You give the gift. What do you say it is?", picker=picker)

    def rules(self) -> list[str]:
        options = self.view.raw.notation.options
        gift = "That card is the gift."
        if options.passes == "oldest":
            gift = "They keep it, and their oldest card is the gift."
        ending = f"A round ends when someone has {counted(options.penalties, 'penalty', 'penalties')}"
        if options.length:
            ending += f", or after {counted(options.length, 'pass', 'passes')}"
        paragraphs = [
            "Every card shows a different object. Everybody sees it once, and then it stays face down.",
            f"A player draws a card from the shop, shows it and turns it over. {gift} They give it to the "
            "neighbour that its arrow points at, and say what it is. They may be wrong, or lie.",
            "If the receiver accepts, they keep the gift unseen and give away their oldest card in turn.",
            "If the receiver refuses, the gift is shown. The giver takes it as a penalty if the claim was "
            "false, and the receiver if it was true. Whoever took it draws next.",
            f"{ending}. The game has {counted(options.deals, 'round')}. Each penalty adds 1 to your score, "
            "and the lowest score wins.",
        ]
        if options.stakes:
            paragraphs.append(
                f"Each false claim that is accepted takes {options.stakes} off the giver's score and adds "
                f"{options.stakes} to the receiver's. Nobody is told until the round ends."
            )
        return paragraphs

    def hints(self) -> list[Hint]:
        view = self.view
        kinds = {event.kind for event in view.events}
        is_to_move = view.to_move == view.seat
        is_giving = is_to_move and view.claim is None
        most_penalties = max(map(len, view.penalty_cards))
        applies = {
            "watch": view.passes == 0,
            "accepted": "accept" in kinds,
            "penalty": "refuse" in kinds,
            "end": most_penalties >= 2 or view.passes >= _LESSON_PASSES - 2,
            "claim": is_giving,
            "bluff": is_giving and view.passes >= _PASSES_BEFORE_BLUFFING,
            "answer": is_to_move and not is_giving,
        }
        return [Hint(name, _HINTS[name], name in _ABOUT_THE_MOVE) for name in applies if applies[name]]
