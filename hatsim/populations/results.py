"""A population's outcome as data, `hatsim-population/1`."""

from pathlib import Path
from typing import Any

import polars as pl

from hatsim.core.registry import find_game
from hatsim.populations.analysis import mix_in_words

FORMAT = "hatsim-population/1"
_STABILITY = {
    "stable": "Evolution returns to it after a small push.",
    "neutral": "After a small push, evolution circles it or drifts, and neither returns nor leaves.",
    "unstable": "Evolution leaves it after a small push.",
}


class PopulationData:
    def __init__(self, summary: dict[str, Any], folder: Path) -> None:
        self.summary, self.folder = summary, folder

    @property
    def title(self) -> str:
        game, players = find_game(self.summary["game"]).title, self.summary["options"]["players"]
        return str(self.summary["title"] or f"Which bots survive in {game}, {players} players")

    @property
    def equilibrium(self) -> dict[str, float]:
        """By label, the shares at which no bot does better than the average."""
        return dict(self.summary["equilibrium"])

    @property
    def ranking(self) -> list[str]:
        """The labels by alpha-rank, the highest first."""
        return list(self.summary["ranking"])

    @property
    def answer(self) -> list[str]:
        """The result in a few sentences."""
        summary, mix = self.summary, mix_in_words(self.equilibrium)
        if not summary["is_exact"]:
            return [f"The closest to an equilibrium is {mix}."]
        which = "One" if summary["other_equilibria"] else "The"
        sentences = [f"{which} equilibrium is {mix}.", _STABILITY[summary["stability"]]]
        if (agrees := summary["stability_agrees"]) is not None and agrees < 0.95:
            sentences.append(f"That holds in only {agrees:.0%} of the resamples of the deals.")
        return sentences

    @property
    def payoffs(self) -> pl.DataFrame:
        """A row for each bot of each line-up played: `line_up`, `bot`, `copies`, `value`, `low`, `high`."""
        rows = [
            {"line_up": own["bots"], "bot": label, "copies": own["bots"].count(label), **estimate}
            for own in self.summary["line_ups"]
            for label, estimate in own["payoffs"].items()
        ]
        return pl.DataFrame(rows, schema_overrides=dict.fromkeys(("value", "low", "high"), pl.Float64))
