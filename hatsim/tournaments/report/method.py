"""The report's account of what was played and how it was analysed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hatsim.reports.as_run import as_run, options_of
from hatsim.reports.method import distinct_values, merged_values
from hatsim.tournaments.caveats import METHOD
from hatsim.util.english import counted

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

_SEATING = (
    "Each deal, one shuffle of the cards, gets a newly drawn seating and is played once in every rotation of "
    "that seating. Bots take turns to fill spare seats or to sit out."
)
_INTERVALS = (
    "Games on one deal are correlated, so a deal is one observation. A figure is a ratio of sums with a "
    "cluster-robust variance. A mean gets Student's t interval, and a share Wilson's for the effective "
    "number of trials. Intervals are 95%, corrected for multiple comparisons only where a table says so."
)
_UNSEEN = (
    "Each interval is widened to allow for kinds of deal that are too rare to have come up. A figure has no "
    "interval if the deals that were played give no basis for one."
)


def counts_of(results: Results) -> str:
    summary = results.summary
    games = counted(summary["games"], "game")
    deals = counted(summary["deals"], "deal")
    return f"{games} on {deals}, {summary['capped']:,} capped"


def method_of(tournaments: Sequence[Results], size: str) -> dict[str, list[str]]:
    """Returns the lines under each heading. What differs between the tournaments is given with all values."""
    summaries = [results.summary for results in tournaments]
    has_todays_method = all(summary["intervals"] == METHOD for summary in summaries)
    return {
        "Game": list(dict.fromkeys(map(_game, tournaments))),
        "Options": [", ".join(merged_values(summaries, "options", " = "))],
        "Bots": specs_of(summaries),
        "Teams": _teams(summaries),
        "Seed": [distinct_values(summary["seed"] for summary in summaries)],
        "Size": [size],
        "Seating": [_seating(summaries)],
        "Intervals": [_INTERVALS, _UNSEEN] if has_todays_method else [_INTERVALS],
        "Versions": [", ".join(merged_values(summaries, "versions", " "))],
    }


def specs_of(summaries: Sequence[Mapping[str, Any]]) -> list[str]:
    """Lists the bots' specs, each after its label unless that is the spec itself."""
    specs_by_label: dict[str, list[str]] = {}
    for summary in summaries:
        for label, spec in summary["specs"].items():
            specs_by_label.setdefault(label, []).append(spec)
    lines = []
    for label, specs in specs_by_label.items():
        text = distinct_values(specs, " / ")
        lines.append(label if text == label else f"{label}: {text}")
    return lines


def _game(results: Results) -> str:
    summary = results.summary
    return f"{results.game.definition.title} ({summary['game']}, version {summary['game_version']})"


def _teams(summaries: Sequence[Mapping[str, Any]]) -> list[str]:
    teams = []
    for summary in summaries:
        teams += [" + ".join(team) for team in summary["entrants"] if len(team) > 1]
    return list(dict.fromkeys(teams))


def _seating(summaries: Sequence[Mapping[str, Any]]) -> str:
    opponents = [summary["specs"][summary["against"]] for summary in summaries if _has_opponent(summary)]
    if not opponents:
        return _SEATING
    return (
        f"Each bot plays alone among copies of {distinct_values(opponents, ' / ')}. All play the same deals, "
        "each a shuffle of the cards, once in every seat."
    )


def _has_opponent(summary: Mapping[str, Any]) -> bool:
    return summary["against"] is not None


def config_as_run(text: str | None, tournaments: Sequence[Results], grid: Mapping[str, Any]) -> str | None:
    """Returns the study file that these tournaments came from, if any, with the values that really ran."""
    if not text:
        return None
    summaries = [results.summary for results in tournaments]
    ran = options_of(summaries)
    ran["game"] = [summary["game"] for summary in summaries]
    ran["seed"] = [summary["seed"] for summary in summaries]
    ran["games"] = [_games_asked_for(summary) for summary in summaries]
    return as_run(text, ran, grid, rotations=max(ran["players"]))


def _games_asked_for(summary: Mapping[str, Any]) -> int:
    """Against a fixed opponent, the file's number of games is played by each entrant."""
    games: int = summary["planned_games"]
    return games // len(summary["entrants"]) if _has_opponent(summary) else games
