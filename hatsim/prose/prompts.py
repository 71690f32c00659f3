"""All that a seat may know, as plain text."""

from collections.abc import Sequence

from hatsim.engine.view import View, seat_names
from hatsim.engine.view_text import ViewText
from hatsim.util.text import printable


def rules(view: View) -> str:
    """The rules in brief, for this table's options."""
    return ViewText.of(view).rules()


def table(view: View, names: Sequence[str] | None = None) -> str:
    return _printable_lines(ViewText.of(view).table(names or seat_names(view.players)))


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def events(view: View, names: Sequence[str] | None = None) -> list[str]:
    """What happened since the seat last decided, a sentence each. Other players' words are JSON strings."""
    missed = [f"({view.missed_events} earlier events are left out.)"] if view.missed_events else []
    return missed + list(map(printable, ViewText.of(view).events(names or seat_names(view.players))))


def moves(view: View) -> str:
    """The legal moves, with patterns for those that are too many to list."""
    return ViewText.of(view).choices() if view.to_move == view.seat else "none; it is not your turn"


def prompt(view: View, history: Sequence[str] | None = None) -> str:
    """One decision as text. `history` replaces the new events, for an agent that is shown older ones."""
    return f"{situation(view, history)}\n\nYour legal moves: {moves(view)}"


def situation(view: View, history: Sequence[str] | None = None) -> str:
    """The events and the table: a prompt without its moves."""
    lines = events(view) if history is None else history
    parts = ["Events:\n" + "\n".join(lines)] if lines else []
    seen = _printable_lines(ViewText.of(view).prompt_table(seat_names(view.players)))
    return "\n\n".join([*parts, f"Table:\n{seen}"])


def default_context(view: View) -> int:
    """How many of the latest events a prompt shows at this table, unless the user says."""
    return ViewText.of(view).default_context()
