"""What a terminal and a report show of a population."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from hatsim.core.registry import find_game
from hatsim.populations.labels import matrix_headings
from hatsim.reports.contents import Contents, Picture, Standings
from hatsim.reports.method import merged_values
from hatsim.reports.table import (
    MEAN,
    MEAN_CHANGE,
    MISSING,
    SHARE,
    SHARE_CHANGE,
    TERMINAL,
    Cell,
    DataTable,
    EstimateCell,
    Style,
)
from hatsim.statistics.capped import capped_share
from hatsim.tournaments.memories import MEMORY_TERM, NOT_RECORDED
from hatsim.tournaments.report.method import specs_of
from hatsim.tournaments.report.tables import capped_rows, capped_table
from hatsim.util.english import counted

if TYPE_CHECKING:
    from hatsim.populations.results import PopulationResults

Summary = Mapping[str, Any]


class _Payoff(NamedTuple):
    """How a kind of payoff is named and written."""

    name: str
    style: Style
    change_style: Style


_PAYOFFS = {
    "win": _Payoff("win rate", SHARE, SHARE_CHANGE),
    "margin": _Payoff("margin: the score's lead over the other sides' mean", MEAN, MEAN_CHANGE),
}
_TERMS = {
    "Equilibrium share": "A bot's part of a mix in which no bot does better than the average.",
    "Gain": "What a bot gets among the equilibrium's players, beyond their average. "
    "It is zero for the bots in the mix; below zero, a bot cannot enter it.",
    "Alpha-rank": "The share of time that a bot has a population to itself, as others keep trying to invade.",
    "Memory": MEMORY_TERM,
    "Par": "What a bot gets among its own kind.",
    "Line-up": "The bots at one table, in any order. In a team game each of them is a team of its copies.",
    "Replicator dynamics": "Evolution in which each bot's share grows by what it gets beyond the average.",
}


def standings_of(results: "PopulationResults") -> Standings:
    summary = results.summary
    table = _equilibrium_table(summary)
    capped = [summary["capped_by_bot"][label] for label in results.ranking]
    if any(counts["capped"] for counts in capped):
        rows = [[*row, capped_share(counts)] for row, counts in zip(table.rows, capped, strict=True)]
        table = replace(table, headings=[*table.headings, "Capped games"], rows=rows)
    notes = [table.note, " ".join(results.answer)]
    # A figure with no interval is often exact here, so its interval is not called unknown.
    symbols = TERMINAL._replace(no_interval="none")
    table = replace(table, title=results.title, note="")
    return Standings(table, notes, summary["warnings"], symbols=symbols)


def contents_of(results: "PopulationResults") -> Contents:
    summary = results.summary
    line_ups = summary["line_ups"]
    games = sum(line_up["games"] for line_up in line_ups)
    mixes = counted(summary["mixes"], "mixed line-up")
    return Contents(
        title=results.title,
        counts=f"{counted(games, 'game')} in {len(line_ups):,} of {mixes}",
        answer=results.answer,
        terms=_TERMS | dict(find_game(summary["game"]).terms),
        legends={"Bots": summary.get("docstrings", {})},
        tables=[
            _equilibrium_table(summary),
            capped_table(capped_rows(summary["capped_by_bot"])),
            _invasions_table(summary),
            _payoffs_table(summary),
        ],
        pictures=[
            Picture("invasions", "Heat map of the table of invasions.", partial(results.figure, "invasions")),
            Picture(
                "shares", "Each bot's share of the population over time.", partial(results.figure, "shares")
            ),
        ],
        method=_method(summary),
        warnings=summary["warnings"],
    )


def _equilibrium_table(summary: Summary) -> DataTable:
    note = (
        "The highest alpha-rank comes first, and the intervals are 95%. A share's interval covers every mix "
        "that could be an equilibrium, given these games. A bot that has the whole equilibrium gains zero by "
        "definition. An alpha-rank has no interval if it is 0 or 100% under all plausible payoffs."
    )
    if summary["payoff"] == "win":
        note += " pp is percentage points."
    rows: list[list[Cell]] = []
    for label in summary["ranking"]:
        bot = summary["bots"][label]
        share = EstimateCell.of(bot["share"], SHARE)
        gain = EstimateCell.of(bot["gain"], _PAYOFFS[summary["payoff"]].change_style)
        alpha_rank = EstimateCell.of(bot["rank_mass"], SHARE)
        memory = summary.get("memories", {}).get(label, NOT_RECORDED)
        rows.append([label, memory, share, gain, alpha_rank])
    return DataTable(
        "equilibrium", "Equilibrium", note, ["Bot", "Memory", "Equilibrium share", "Gain", "Alpha-rank"], rows
    )


def _invasions_table(summary: Summary) -> DataTable:
    note = (
        "How much more than par one invader gets among copies of another bot. If that is above zero, the "
        f"invader spreads under replicator dynamics. The intervals are 95%, and {MISSING} marks a bot among "
        "its own copies."
    )
    labels = summary["ranking"]
    style = _PAYOFFS[summary["payoff"]].change_style
    row_headings, column_headings = matrix_headings(labels)
    rows: list[list[Cell]] = []
    for heading, invader in zip(row_headings, labels, strict=True):
        by_resident = summary["invasions"][invader]
        cells = [EstimateCell.of(by_resident.get(resident), style) for resident in labels]
        rows.append([heading, *cells])
    headings = ["Invader", *(f"Among {heading}" for heading in column_headings)]
    return DataTable("invasions", "Invasions", note, headings, rows)


def _payoffs_table(summary: Summary) -> DataTable:
    payoff = _PAYOFFS[summary["payoff"]]
    rows: list[list[Cell]] = []
    for line_up in summary["line_ups"]:
        mix = " + ".join(f"{copies} {label}" for label, copies in Counter(line_up["bots"]).items())
        for label, estimate in line_up["payoffs"].items():
            rows.append([mix, label, EstimateCell.of(estimate, payoff.style)])
    note = f"Each bot's {payoff.name}. With 95% intervals over deals."
    return DataTable("payoffs", "Payoffs", note, ["Line-up", "Bot", "Payoff"], rows, is_folded=True)


def _method(summary: Summary) -> dict[str, list[str]]:
    return {
        "Game": [find_game(summary["game"]).title],
        "Options": [", ".join(merged_values([summary], "options", " = "))],
        "Bots": specs_of([summary]),
        "Seed": [str(summary["seed"])],
        "Payoffs": [
            f"The {_PAYOFFS[summary['payoff']].name}. Each line-up is a tournament on the same deals, with "
            "seatings drawn anew for each deal. A table of one bot alone gets par, and is not played."
        ],
        "Versions": [", ".join(merged_values([summary], "versions", " "))],
    }
