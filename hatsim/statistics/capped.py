"""Counting each bot's capped games. A run's total can hide a bot of whose games none finished."""

from collections.abc import Mapping, Sequence

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.util.shares import rough_share

NOTABLE = 0.01
"""The share of a bot's games that must be capped for a warning. Fewer are only counted."""

Counts = dict[str, int]
"""The `games` in which a bot sat, and how many of those were `capped`."""


class CappedGames:
    def __init__(self, labels: Sequence[str], players: int) -> None:
        self._labels = labels
        self._players = players
        self.games = np.zeros(len(labels), np.int64)
        self.capped = np.zeros(len(labels), np.int64)

    def add(self, bots: Array, is_capped: Array) -> None:
        """Takes each row's bot, by number, and whether its game was capped. Copies of a bot count once."""
        tables = bots.reshape(-1, self._players)
        is_seated = np.zeros((len(tables), len(self._labels)), bool)
        np.put_along_axis(is_seated, tables, True, axis=1)
        self.games += is_seated.sum(axis=0)
        self.capped += is_seated[is_capped[:: self._players].astype(bool)].sum(axis=0)

    def merge(self, other: "CappedGames") -> None:
        self.games += other.games
        self.capped += other.capped

    def summary(self, entrants: Sequence[str]) -> dict[str, Counts]:
        return {
            label: {"games": int(games), "capped": int(capped)}
            for label, games, capped in zip(self._labels, self.games, self.capped, strict=True)
            if label in entrants
        }


def is_notable(counts: Counts) -> bool:
    return counts["capped"] > 0 and counts["capped"] >= NOTABLE * counts["games"]


def capped_share(counts: Counts) -> str:
    """Words the share of capped games."""
    return rough_share(counts["capped"] / max(1, counts["games"]))


def capped_warnings(by_bot: Mapping[str, Counts], why: str = "") -> list[str]:
    """Returns one warning that names each bot with a notable share of capped games, if there is any."""
    notable = [label for label, counts in by_bot.items() if is_notable(counts)]
    notable.sort(key=lambda label: -by_bot[label]["capped"] / by_bot[label]["games"])
    parts: list[str] = []
    for label in notable:
        counts = by_bot[label]
        verb = "" if parts else " of the games were capped"
        parts.append(
            f"{capped_share(counts)}{verb} for {label} ({counts['capped']:,} of {counts['games']:,})"
        )
    ending = f": {why}." if why else "."
    return [f"{', '.join(parts)}. They are ranked as they stood{ending}"] if parts else []
