"""The cards of a scene that the page follows from one beat to the next, so that it can show them move."""

from typing import NamedTuple

from hatsim.engine.scene import Scene


class Tracked(NamedTuple):
    """Where a card is, and its `key` and `beside`. table.js reads the fields by position."""

    area: int
    row: int
    place: int
    key: int
    beside: int | None


def tracked_cards(scene: Scene) -> list[Tracked]:
    """Returns the cards that have a key. Area 0 is the middle, and the seats follow."""
    tracked = []
    for area_number, area in enumerate((scene.middle, *scene.seats)):
        for row_number, row in enumerate(area.rows):
            for place, card in enumerate(row.cards):
                if card.key is not None:
                    tracked.append(Tracked(area_number, row_number, place, card.key, card.beside))
    return tracked
