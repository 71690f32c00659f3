"""Nested tuples as a flat list in which each repeated part stands once."""

from typing import Any


def pack(value: Any) -> list[Any]:
    """A tuple becomes the list of its members' places, which come before its own. The last is `value`."""
    parts: list[Any] = []
    places: dict[tuple[type, Any], int] = {}

    def place_of(part: Any) -> int:
        if isinstance(part, tuple):
            part = tuple(map(place_of, part))
        key = (type(part), part)  # or True would pass for 1
        if key not in places:
            places[key] = len(parts)
            parts.append(part)
        return places[key]

    place_of(value)
    return parts
