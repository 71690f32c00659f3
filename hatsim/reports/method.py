"""The report's account of what was played and how it was analysed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hatsim.reports.subjects import Subject, tournaments
from hatsim.reports.table import one_line, setting
from hatsim.studies.axes import short_labels, text_of
from hatsim.tournaments.caveats import outdated
from hatsim.tournaments.results import RunData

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
    "Each side is lengthened to allow for deals too rare to have come up. Where the deals cannot bound a "
    "figure, it has no interval."
)


def counts(results: Subject) -> str:
    summaries = [cell.summary for cell in tournaments(results)]
    games, deals, capped = (sum(each[key] for each in summaries) for key in ("games", "deals", "capped"))
    if isinstance(results, RunData):
        return f"{_count(games, 'game')} on {_count(deals, 'deal')}, {capped:,} capped"
    sizes = sorted({each["deals"] for each in summaries}) or [0]
    each = ("" if len(sizes) == 1 else f"{sizes[0]:,} to ") + _count(sizes[-1], "deal")
    return f"{_count(games, 'game')} in {_count(len(summaries), 'cell')} of {each}, {capped:,} capped"


def method_of(results: Subject) -> dict[str, list[str]]:
    """Lines by heading. In a study, what differs between cells is listed with all of its values."""
    cells = tournaments(results)
    summaries = [cell.summary for cell in cells]
    grid = {} if isinstance(results, RunData) else results.summary["grid"]
    teams = [" + ".join(team) for each in summaries for team in each["entrants"] if len(team) > 1]
    method = {
        "Game": [
            f"{cell.declared.definition.title} ({cell.summary['game']}, "
            f"version {cell.summary['game_version']})"
            for cell in {cell.summary["game"]: cell for cell in cells}.values()
        ],
        "Grid": [f"{axis}: {_values(values)}" for axis, values in grid.items()],
        "Labels": shortened(grid),
        "Options": [", ".join(merged_values(summaries, "options", " = "))],
        "Bots": merged_values(summaries, "specs", ": "),
        "Teams": list(dict.fromkeys(teams)),
        "Seed": [_values(each["seed"] for each in summaries)],
        "Size": [counts(results)],
        "Seating": [_seating(summaries) + (_pairing(summaries) if grid else "")],
        "Intervals": [_INTERVALS, "" if outdated(summaries) else _UNSEEN],
        "Versions": [", ".join(merged_values(summaries, "versions", " "))],
    }
    return {
        heading: [one_line(line) for line in lines if line] for heading, lines in method.items() if any(lines)
    }


def shortened(grid: Mapping[str, list[Any]]) -> list[str]:
    """The key to the labels that stand for long values in plots and sentences."""
    pairs = (pair for values in grid.values() for pair in zip(short_labels(values), values, strict=True))
    return list(
        dict.fromkeys(f"{label}: {text_of(value)}" for label, value in pairs if label != text_of(value))
    )


def _pairing(summaries: Sequence[Mapping[str, Any]]) -> str:
    if len({each["seed"] for each in summaries}) > 1:
        return " Steps pair cells of the same seed by deal, and take cells of different seeds as independent."
    return " All cells use the same seed, and steps pair them by deal."


def _seating(summaries: Sequence[Mapping[str, Any]]) -> str:
    opponents = [each["specs"][each["against"]] for each in summaries if each.get("against") is not None]
    if not opponents:
        return _SEATING
    return (
        f"Each bot plays alone among copies of {_values(opponents, ' / ')}. All play the same deals, each a "
        "shuffle of the cards, once in every seat."
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _values(values: Iterable[object], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(str(setting(value)) for value in values))


def merged_values(summaries: Sequence[Mapping[str, Any]], key: str, joint: str) -> list[str]:
    values: dict[str, list[object]] = {}
    for summary in summaries:
        for name, value in summary[key].items():
            values.setdefault(name, []).append(value)
    return [name + joint + _values(found, " / ") for name, found in values.items()]
