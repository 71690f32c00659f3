"""Whether most of a tournament's games were ties or were capped, and what to do about it."""

from collections.abc import Mapping
from typing import Any

WEAK = 0.25
"""A bot that wins less than this share of par is named as the likely cause of ties."""


def are_most_capped(summary: Mapping[str, Any]) -> bool:
    return bool(summary["capped"] > summary["games"] / 2)


def are_most_tied(summary: Mapping[str, Any]) -> bool:
    """Is false where most games were capped, since the cap then explains the ties."""
    tied = summary.get("tied") or 0  # The earliest summaries did not count them.
    return tied > summary["games"] / 2 and not are_most_capped(summary)


def mostly_capped_bots(summary: Mapping[str, Any]) -> list[str]:
    by_bot = summary["capped_by_bot"]
    return [label for label, counts in by_bot.items() if counts["capped"] > counts["games"] / 2]


def why_tied(summary: Mapping[str, Any], sides: int, fewer_ties: str) -> str:
    """Gives the likely cause of the ties, and a remedy. `fewer_ties` is the game's own."""
    rates = {}
    for label, figures in summary["bots"].items():
        if figures["win_rate"] is not None:
            rates[label] = figures["win_rate"]["value"]
    weakest = min(rates, key=lambda label: rates[label])
    moves = summary["game_length"]["value"]
    have_met = len(summary["seats_played"]) == len(summary["bots"])  # or each played a fixed opponent
    if rates[weakest] >= WEAK / sides or not have_met:
        return f"A game of {moves:.0f} moves seldom separates these bots; {fewer_ties}."
    cause = f"{weakest} wins only {rates[weakest]:.1%}, and games end after {moves:.0f} moves"
    return f"{cause}, before the others differ. Leave it out, or compare the bots with --against SPEC."
