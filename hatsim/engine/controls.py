"""What a person is offered in the browser: the controls for a move, the running score, and guidance.

Games describe these, and `controls.js` draws them. All of it is made from one seat's view. Every class
here becomes JSON through `dataclasses.asdict`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText

MOST_BUTTONS = 9
"""Up to this many moves are buttons by default, each with a digit as its key. More are picked from a list."""


@dataclass(frozen=True)
class Place:
    """Where the view's `Scene` has a card."""

    area: int
    """0 for the middle, and then the seats from 1 on."""
    row: str
    """The row's title."""
    index: int


@dataclass(frozen=True)
class Button:
    label: str
    move: str | None
    """What it sends. None stands for "I don't know", in answer to a question."""
    key: str = ""
    """A character that presses it."""
    place: Place | None = None
    """A card on the table that presses it too."""


@dataclass(frozen=True)
class CardChoice:
    """A card on the table that a person picks first, with what they can then do with it."""

    label: str
    place: Place
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Picker:
    """One name out of many, found by typing. It sends the verb, the name and the manner, joined by spaces."""

    label: str
    names: tuple[str, ...]
    """In the order shown, which must not depend on what has happened in the game."""
    verb: str = ""
    manners: tuple[str, ...] = ()
    """The ways to say it, the default first."""
    manner_label: str = ""


@dataclass(frozen=True)
class Phrase:
    """Text that a person can add to a `TextBox` by picking it."""

    label: str
    text: str
    meaning: str = ""


@dataclass(frozen=True)
class TextBox:
    """A move in free text. It sends the verb, a space and the text."""

    label: str
    verb: str
    phrases: tuple[Phrase, ...] = ()
    phrases_label: str = ""
    needs_phrases: bool = False
    """Whether the text must be made of the phrases, which are then shown from the start."""


@dataclass(frozen=True)
class Panel:
    """The controls for one decision."""

    prompt: str
    buttons: tuple[Button, ...] = ()
    cards: tuple[CardChoice, ...] = ()
    picker: Picker | None = None
    text_box: TextBox | None = None


@dataclass(frozen=True)
class Gauge:
    """Something that runs out, such as a clock."""

    label: str
    value: int
    most: int


@dataclass(frozen=True)
class Standing:
    """How the game stands, as far as the seat can tell."""

    sheet: tuple[tuple[str, ...], ...] = ()
    """A table with its header. Each row starts with its name."""
    totals: tuple[str, ...] = ()
    """The names of the rows that are totals."""
    notes: tuple[str, ...] = ()
    gauge: Gauge | None = None


@dataclass(frozen=True)
class Hint:
    """A step of the guided game. It is shown once, when its name first comes up."""

    name: str
    text: str
    with_controls: bool = False
    """Whether it is about the coming move, and so waits until the controls are shown."""


@dataclass(frozen=True)
class Lesson:
    """The table of the guided game, at which the person has seat 0."""

    options: Mapping[str, Any] = field(default_factory=dict)
    opponent: str | None = None
    """By default, the game's `default_opponent`."""


class Controls:
    """A game that overrides nothing here is still playable in the browser."""

    lesson: ClassVar[Lesson] = Lesson()

    def __init__(self, view: Any) -> None:
        self.view = view
        self.text = ViewText.of(view)

    @staticmethod
    def of(view: View) -> "Controls":
        return (view.raw.setup.definition.controls or Controls)(view)

    def panel(self, seats: Sequence[str]) -> Panel:
        """Returns the controls of a seat that is to move."""
        moves = self.view.legal_moves
        text_box = None
        verb = self.text.free_verb()
        if verb:
            text_box = TextBox(f"Your {verb}", verb)
            moves = [move for move in moves if move.partition(" ")[0] not in self.text.word_verbs]
        if len(moves) > MOST_BUTTONS:
            return Panel("Choose your move.", picker=Picker("Move", tuple(moves)), text_box=text_box)
        buttons = []
        for number, move in enumerate(moves, 1):
            buttons.append(Button(move[:1].upper() + move[1:], move, key=str(number)))
        return Panel("Choose your move.", tuple(buttons), text_box=text_box)

    def belief_panel(self) -> Panel | None:
        """Returns the controls that answer the game's question about belief, if it has one now."""
        question = self.text.belief_question()
        if question is None:
            return None
        picker = Picker("Your private answer", tuple(self.text.belief_choices()))
        return Panel(question, (Button("I don't know", None, key="?"),), picker=picker)

    def remark(self, move: str) -> str | None:
        """Returns what the mover alone is told once this move is played, such as why it was a foul."""
        return None

    def standing(self, seats: Sequence[str]) -> Standing | None:
        """Returns the running score or the clock, whoever is to move."""
        return None

    def rules(self) -> list[str]:
        """Returns the rules of this table in brief, as paragraphs."""
        return self.text.rules().split("\n")

    def hints(self) -> list[Hint]:
        """Returns the steps of the guided game that apply now, whoever is to move. They name no card."""
        if self.view.to_move != self.view.seat:
            return []
        text = "It is your turn. The controls offer every move that the rules allow now."
        return [Hint("move", text, with_controls=True)]
