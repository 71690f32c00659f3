"""Comparing the rows that an earlier release stored with the same games played today."""

from collections.abc import Sequence


def comparable_columns(stored: Sequence[str]) -> list[str]:
    """Returns the stored columns that the same game still fills in the same way.

    Release 0.2.0 inferred a language model's intent from its memory model, which no longer happens.
    """
    if "true_lies" in stored:  # it came with that change
        return list(stored)
    return [name for name in stored if not name.startswith("inferred_") and name != "claims_of_known_intent"]
