"""Counts and lists in English, for messages and reports."""

from collections.abc import Iterable


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun: "1 point", "2,000 points".

    `plural` is for a noun that does not just add an "s", as in `counted(3, "pass", "passes")`.
    """
    if abs(number) == 1:
        return f"{number:.0f} {noun}"
    return f"{number:,} {plural or noun + 's'}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """Return the items as a sentence lists them: "A", "A and B", "A, B and C"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
