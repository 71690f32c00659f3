"""Nested tuples as a flat list that stores each repeated part once."""

from typing import Any


def pack(value: Any) -> list[Any]:
    """A tuple becomes the list of its members' indices, which come before its own. The last is `value`."""
    parts: list[Any] = []
    indices: dict[tuple[type, Any], int] = {}

    def index_of(part: Any) -> int:
        if isinstance(part, tuple):
            part = tuple(map(index_of, part))
        key = (type(part), part)  # or True would pass for 1
        if key not in indices:
            indices[key] = len(parts)
            parts.append(part)
        return indices[key]

    index_of(value)
    return parts
