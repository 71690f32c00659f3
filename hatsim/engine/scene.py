"""A table as something to draw. Games describe it; text and images are made from the description."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    label: str
    """What is known of it; empty if nothing."""
    face_up: bool = True
    note: str = ""
    key: int | None = None
    """Identifies a card that everybody can follow round the table, so that the browser can show it move."""
    beside: int | None = None
    """For a card of the middle that is being passed, the seat in front of which it lies."""


@dataclass(frozen=True)
class Row:
    title: str
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class Area:
    """A seat, or the middle of the table."""

    title: str
    rows: tuple[Row, ...]
    is_active: bool = False


@dataclass(frozen=True)
class Scene:
    caption: str
    middle: Area
    seats: tuple[Area, ...]

    def __str__(self) -> str:
        lines = [self.caption]
        areas = (self.middle, *self.seats)
        width = max(len(area.title) for area in areas)
        for area in areas:
            rows = [f"{row.title}: {' '.join(map(_card_text, row.cards))}" for row in area.rows if row.cards]
            pointer = ">" if area.is_active else " "
            line = f"{pointer} {area.title:<{width}}  " + "   ".join(rows)
            lines.append(line.rstrip())
        return "\n".join(lines)


def _card_text(card: Card) -> str:
    """Puts square brackets around a face-up card, and round ones around a face-down one."""
    text = ", ".join(filter(None, (card.label or "?", card.note)))
    return f"[{text}]" if card.face_up else f"({text})"
