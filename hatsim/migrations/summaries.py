"""The steps that upgrade a summary.json. Each leaves one of today's as it is."""

from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from typing import Any

from hatsim.compiled.jit import Array
from hatsim.statistics.capped import CappedGames, capped_warnings
from hatsim.util.forks import refuse_if_polars_would_hang

FIRST_METHOD = 1
"""The `intervals` of a summary that was stored before that key named the version of their method."""
_NARROW_INTERVALS = (
    "These results were stored with an earlier method: intervals of rare events or of few deals are too "
    "narrow, and the ratings' zero depends on the seed. The other values are right. For sound intervals, run "
    "the same command again."
)
_OVERCONFIDENT = (
    "These results were stored with an earlier method, whose intervals and verdict on stability were too "
    "sure, so they are left out. The same command computes them again from the stored games."
)
_INFERRED_LIES = (
    "The lies, guesses and mistakes of {label} were inferred from the recall in its prompt, which a model "
    "need not believe, so they do not show whether it lied. A new run asks the model for its belief."
)
_UNCOUNTED = (
    "{capped:,} of the {games:,} games were capped, and ranked as they stood. Without all of the rows it is "
    "not known whose they were; repeat the run's command to count them for each bot."
)


def with_warning_about_intervals(summary: dict[str, Any]) -> dict[str, Any]:
    """A tournament of release 0.1.0 keeps its intervals, and says what is wrong with them."""
    if "intervals" in summary:
        return summary
    return summary | {"intervals": FIRST_METHOD, "warnings": [_NARROW_INTERVALS, *summary["warnings"]]}


def with_warning_about_inferred_lies(summary: dict[str, Any]) -> dict[str, Any]:
    """Release 0.2.0 scored a language model as lying whenever it departed from its printed recall."""
    warnings = []
    for label, figures in summary["bots"].items():
        is_model = summary["specs"][label].partition("(")[0] == "llm"
        if is_model and "known_intent" not in figures and figures.get("bluff_rate_deliberate_lie"):
            warnings.append(_INFERRED_LIES.format(label=label))
    new_warnings = [warning for warning in warnings if warning not in summary["warnings"]]
    return summary | {"warnings": [*summary["warnings"], *new_warnings]}


def with_later_counts(summary: dict[str, Any]) -> dict[str, Any]:
    """What a tournament's release did not count is empty or None."""
    uncounted: dict[str, Any] = {"tied": None, "replies": {}, "capped_by_bot": {}}
    return summary | {key: empty for key, empty in uncounted.items() if key not in summary}


def with_capped_by_bot(summary: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Releases 0.1.0 and 0.2.0 stored only a total of capped games. The rows give each bot's."""
    if "capped_by_bot" in summary or not summary["capped"]:
        return summary
    labels = list(summary["seats_played"])
    players = summary["options"]["players"]
    counter = CappedGames(labels, players)
    rows_read = 0
    for path in folder.glob("rows/deals-*.parquet"):
        if _is_sound(path):
            bot_numbers, is_capped = _bots_and_caps(path, labels)
            counter.add(bot_numbers, is_capped)
            rows_read += len(bot_numbers)
    if rows_read != summary["games"] * players:
        return summary | {"warnings": [*summary["warnings"], _UNCOUNTED.format_map(summary)]}
    by_bot = counter.summary(list(summary["bots"]))
    others = [warning for warning in summary["warnings"] if "of the games were capped" not in warning]
    return summary | {"capped_by_bot": by_bot, "warnings": capped_warnings(by_bot) + others}


def _is_sound(path: Path) -> bool:
    """Whether a file of rows has the checksum with which those releases ended its name."""
    try:
        return path.stem.endswith(sha256(path.read_bytes()).hexdigest()[:12])
    except OSError:
        return False


def _bots_and_caps(path: Path, labels: list[str]) -> tuple[Array, Array]:
    import polars as pl  # an environment that opens an old model or cache does not need it

    refuse_if_polars_would_hang()
    rows = pl.read_parquet(path.read_bytes(), columns=["bot", "capped"])
    bot_numbers = rows["bot"].cast(pl.Enum(labels)).to_physical()
    return bot_numbers.to_numpy(), rows["capped"].to_numpy()


def with_figure_steps(summary: dict[str, Any]) -> dict[str, Any]:
    """A study of release 0.1.0 has the steps of the win rate alone."""
    if "figure_steps" in summary:
        return summary
    return summary | {"figure_steps": [step | {"figure": "win_rate"} for step in summary["steps"]]}


def without_overconfident_claims(summary: dict[str, Any]) -> dict[str, Any]:
    """A population of release 0.2.0 loses its intervals and its verdict on stability, which were too sure."""
    if "intervals" in summary:
        return summary
    bots = {}
    capped_by_bot = {}
    for label, figures in summary["bots"].items():
        bots[label] = dict(figures)
        for name in ("share", "gain", "rank_mass"):
            bots[label][name] = figures[name] | {"low": None, "high": None}
        line_ups = [line_up for line_up in summary["line_ups"] if label in line_up["bots"]]
        capped_by_bot[label] = {
            "games": sum(line_up["games"] for line_up in line_ups),
            "capped": sum(line_up["capped"] for line_up in line_ups),
        }
    return summary | {
        "intervals": FIRST_METHOD,
        "bots": bots,
        "stability": "unknown",
        "capped_by_bot": capped_by_bot,
        "warnings": [_OVERCONFIDENT, *summary["warnings"], *capped_warnings(capped_by_bot)],
    }


def with_capped_evaluations(summary: dict[str, Any]) -> dict[str, Any]:
    """The evaluations of a sweep of release 0.2.0 did not count capped games, so `capped` is empty."""
    upgraded = deepcopy(summary)
    for cell in upgraded["cells"]:
        for run in cell["runs"]:
            for evaluation in run["evaluations"]:
                evaluation.setdefault("capped", {})
    return upgraded
