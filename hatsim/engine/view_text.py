"""A view in words: the parts that `hatsim.prose` puts together."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from hatsim.engine.view import View, scene_of


class ViewText:
    """A game that overrides nothing here is still playable in text."""

    free_verbs: ClassVar[tuple[str, ...]] = ()
    """The verbs that take free text at some point of the game."""
    word_verbs: ClassVar[tuple[str, ...]] = ()
    """The verbs that take one listed word. Free text makes them unnecessary."""
    plain_moves: ClassVar[tuple[str, ...]] = ()
    """The moves that are never read as free text."""
    end_of_speech: ClassVar[str | None] = None
    """The move that ends a speech made of listed words."""
    shorthand_verbs: ClassVar[tuple[str, ...]] = ()
    """The verbs that are only another way to make a different verb's moves."""

    def __init__(self, view: Any) -> None:
        self.view = view

    @staticmethod
    def of(view: View) -> "ViewText":
        return (view.raw.setup.definition.text or ViewText)(view)

    def rules(self) -> str:
        return f"The game is {self.view.raw.setup.definition.title}, for {self.view.players} players."

    def table(self, seats: Sequence[str]) -> str:
        return str(scene_of(self.view, seats))

    def prompt_table(self, seats: Sequence[str]) -> str:
        """The table in a prompt, for a game that words it differently there."""
        return self.table(seats)

    def events(self, seats: Sequence[str]) -> list[str]:
        return [self.view.raw.notation.describe_event(event, seats) for event in self.view.raw.events]

    def choices(self) -> str:
        return ", ".join(self.view.legal_moves)

    def free_verb(self) -> str | None:
        """The verb that may now be followed by any text."""
        return None

    def can_be_said(self, text: str) -> bool:
        return bool(text)

    def default_context(self) -> int:
        """How many of the latest events a prompt must show for this table to be winnable."""
        return 40

    def belief_question(self) -> str | None:
        """A neutral question about the hidden card that this decision turns on, or None if there is none."""
        return None

    def belief_choices(self) -> list[str]:
        """The names that can answer `belief_question`, as this view calls them."""
        return []

    def intent(self, move: str, believed: str | None) -> Literal["sincere", "guess", "lie"] | None:
        """What a legal move is, given the mover's belief. It is None for a move that asserts nothing."""
        return None
