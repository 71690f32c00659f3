"""What the terminal and the report show of training runs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from hatsim.core.registry import find_game
from hatsim.reports.answers import beside_par, rate_in_words
from hatsim.reports.as_run import as_run, options_of
from hatsim.reports.contents import Contents, Standings, first_few
from hatsim.reports.method import merged_values
from hatsim.reports.table import MISSING, SHARE, Cell, DataTable, EstimateCell, setting, style_of
from hatsim.reports.terms import COMMON_TERMS, metric_terms
from hatsim.statistics.capped import capped_warnings
from hatsim.studies.axes import short_settings
from hatsim.studies.grids import name_of
from hatsim.studies.report.method import shortened
from hatsim.sweeps.behaviour_report import (
    behaviour_notes,
    behaviour_table,
    behaviour_terms,
    collapse_warnings,
    is_of_memory_tasks,
)
from hatsim.sweeps.summaries import Metric, headline_metrics, statistics_of
from hatsim.util.english import counted

Summary = Mapping[str, Any]

_ACROSS_SEEDS = "95% intervals across seeds"
_METHOD = (
    "A figure is the mean over the seeds, with Student's t interval. That is never narrower than the luck of "
    "the games alone, and one seed gets none. No two seeds share a deal, in training or in evaluation."
)
_TERMS = {
    "Seed": "One training from its own random start, with its own deals.",
    "Cell": "One combination of the grid's values, trained once for each seed.",
    "Evaluated against": "The bot whose copies fill the other seats when a policy is evaluated.",
    "Parameters": "The number of weights in the whole network, with its critic.",
    "Decisions": "The moves that the policy made in training.",
}


def standings_of(title: str, summary: Summary) -> Standings:
    metrics = _metrics(summary)
    seeds = len(summary["cells"][0]["runs"])
    rows = []
    for cell in summary["cells"]:
        source = cell if seeds > 1 else cell["runs"][0]["evaluations"][-1]
        for judge, estimates in source["against"].items():
            rows.append([*_axis_cells(cell), judge, *_estimate_cells(estimates, metrics)])
    warnings = first_few(_warnings(summary))
    if not rows:  # its only judge is itself
        return Standings(replace(behaviour_table(summary), title=title), warnings=warnings)
    over = f"across {seeds} seeds" if seeds > 1 else "over the games of one seed"
    headings = [*summary["grid"], "Evaluated against", *_headings(metrics)]
    table = DataTable("standings", title, f"Below each figure is its 95% interval {over}.", headings, rows)
    return Standings(table, first_few(behaviour_notes(summary)), warnings)


def contents_of(title: str, summary: Summary) -> Contents:
    from hatsim.sweeps.pictures import pictures_of  # it imports Matplotlib, which a terminal does not need

    cells = summary["cells"]
    definition = find_game(summary["game"])
    options = [definition.options.checked(cell["options"], "option") for cell in cells]
    pars = [1 / cell_options.sides for cell_options in options]
    metrics = _metrics(summary)
    tables = [
        _cells_table(summary, metrics),
        behaviour_table(summary),
        _recall_table(summary),
        _runs_table(summary, metrics),
    ]
    game_terms = metric_terms(map(definition.statistics, options), with_names=False)
    return Contents(
        title=title,
        counts=_counts(len(cells), len(cells[0]["runs"])),
        tables=[table for table in tables if table.rows],
        pictures=pictures_of(summary, metrics, pars[0]),
        method=_method(summary),
        warnings=_warnings(summary),
        config=_config_as_run(summary),
        answer=_answer(summary, pars),
        terms=behaviour_terms(summary) | COMMON_TERMS | _TERMS | dict(definition.terms) | game_terms,
    )


def _metrics(summary: Summary) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for cell in summary["cells"]:
        metrics |= headline_metrics(summary["game"], cell["options"])
    if is_of_memory_tasks(summary):
        # A game's shares describe a style of play, and its means the outcome.
        return {name: metric for name, metric in metrics.items() if name == "win_rate" or not metric.is_share}
    return metrics


def _warnings(summary: Summary) -> list[str]:
    """Warns of a collapse at the end of each run, and of capped games in its last evaluation."""
    warnings = []
    for cell in summary["cells"]:
        counts = {}
        for run in cell["runs"]:
            final = run["evaluations"][-1]
            for judge, capped in final["capped"].items():
                counts[f"seed {run['seed']} against {judge}"] = {"games": final["games"], "capped": capped}
        where = f"With {name_of(cell['settings'])}: " if cell["settings"] else ""
        why = statistics_of(summary["game"], cell["options"]).why_capped
        of_the_cell = [*collapse_warnings(cell), *capped_warnings(counts, why)]
        warnings += [where + warning for warning in of_the_cell]
    return warnings


def _counts(cells: int, seeds: int) -> str:
    seeds_in_words = counted(seeds, "seed")
    if cells == 1:
        return seeds_in_words
    return f"{cells * seeds:,} runs: {seeds_in_words} in each of {cells:,} cells"


def _method(summary: Summary) -> dict[str, list[str]]:
    cells = summary["cells"]
    runs = [run for cell in cells for run in cell["runs"]]
    evaluation = []
    if any(cell["against"] for cell in cells):
        evaluation.append("The last policy of each run plays alone among copies of a bot, in every seat.")
    if any("self_play" in cell for cell in cells):
        evaluation.append("The last policy of each run plays among copies of itself.")
    return {
        "Game": [find_game(summary["game"]).title],
        "Grid": [f"{axis}: {', '.join(map(str, values))}" for axis, values in summary["grid"].items()],
        "Labels": shortened(summary["grid"]),
        "Seeds": [", ".join(str(run["seed"]) for run in cells[0]["runs"])],
        "Options": [", ".join(merged_values(cells, "options", " = "))],
        "Training": [", ".join(merged_values(runs, "hyperparameters", " = "))],
        "Evaluation": evaluation,
        "Intervals": [_METHOD],
    }


def _config_as_run(summary: Summary) -> str | None:
    """Gives the sweep's file with the values that really ran, since flags can override it."""
    if not summary["config"]:
        return None
    cells = summary["cells"]
    ran = options_of(cells)
    by_cell = [cell["runs"][0]["hyperparameters"] for cell in cells]
    for name, value in by_cell[0].items():
        if isinstance(value, int | float):
            values = [hyperparameters.get(name) for hyperparameters in by_cell]
            ran[name] = values
            ran[f"tune.{name}"] = values
    ran["seed"] = [cells[0]["runs"][0]["seed"]]
    ran["seeds"] = [len(cells[0]["runs"])]
    ran["game"] = [summary["game"]]
    return as_run(summary["config"], ran, summary["grid"])


class _WinRate(NamedTuple):
    estimate: Mapping[str, Any]
    judge: str
    settings: dict[str, str]
    par: float


def _answer(summary: Summary, pars: Sequence[float]) -> list[str]:
    """Says which cell wins most against its first judge, and how sure that is."""
    rates = []
    for cell, settings, par in zip(summary["cells"], short_settings(summary), pars, strict=True):
        judge = next(iter(cell["against"]), None)
        if judge is not None and cell["against"][judge].get("win_rate"):
            rates.append(_WinRate(cell["against"][judge]["win_rate"], judge, settings, par))
    if not rates:
        return []
    best, *others = sorted(rates, key=lambda rate: rate.estimate["value"], reverse=True)
    subject = "The trained policy's win rate"
    if others:
        subject = f"The highest win rate, with {name_of(best.settings)},"
    opening = f"{subject} is {rate_in_words(best.estimate)} against {best.judge}"
    low = best.estimate["low"]
    if low is None:
        return [f"{opening}.", "It has no interval across seeds, so another training may differ."]
    opening += f", {beside_par(best.estimate, best.par)}."
    if not others:
        return [opening]
    close = [rate for rate in others if rate.estimate["high"] is None or rate.estimate["high"] >= low]
    if close:
        return [opening, f"It may not be the best cell: its interval overlaps {len(close):,} of the others'."]
    return [opening, "Its interval lies above that of every other cell."]


def _cells_table(summary: Summary, metrics: Mapping[str, Metric]) -> DataTable:
    rows = []
    for cell in summary["cells"]:
        for judge, estimates in cell["against"].items():
            rows.append([*_axis_cells(cell), judge, *_estimate_cells(estimates, metrics), _parameters(cell)])
    headings = [*summary["grid"], "Evaluated against", *_headings(metrics), "Parameters"]
    return DataTable("cells", "Results", f"With {_ACROSS_SEEDS}.", headings, rows)


def _parameters(cell: Mapping[str, Any]) -> Cell:
    """Earlier releases did not record the number."""
    return cell["runs"][0].get("parameters") or MISSING


def _recall_table(summary: Summary) -> DataTable:
    cells = [cell for cell in summary["cells"] if cell["recall"]]
    ages = list(dict.fromkeys(age for cell in cells for age in cell["recall"]))
    rows = []
    for cell in cells:
        shares = [EstimateCell.of(cell["recall"].get(age), SHARE) for age in ages]
        rows.append([*_axis_cells(cell), *shares])
    note = (
        f"How often the likeliest object is right, by the passes since the card was shown. {_ACROSS_SEEDS}."
    )
    return DataTable("recall", "Recall", note, [*summary["grid"], *ages], rows)


def _runs_table(summary: Summary, metrics: Mapping[str, Metric]) -> DataTable:
    rows = []
    for cell in summary["cells"]:
        for run in cell["runs"]:
            final = run["evaluations"][-1]
            cost = [final["steps"], round(final.get("cpu_seconds", 0))]
            for judge, estimates in final["against"].items():
                figures = _estimate_cells(estimates, metrics)
                rows.append([*_axis_cells(cell), run["seed"], judge, *cost, *figures])
    labels = [*summary["grid"], "Seed", "Evaluated against", "Decisions", "CPU seconds"]
    note = (
        "With 95% intervals over deals. The seconds are those of training on one core, without evaluations."
    )
    return DataTable("runs", "Runs", note, [*labels, *_headings(metrics)], rows)


def _headings(metrics: Mapping[str, Metric]) -> list[str]:
    return [metric.heading for metric in metrics.values()]


def _axis_cells(cell: Mapping[str, Any]) -> list[Cell]:
    return [setting(value) for value in cell["settings"].values()]


def _estimate_cells(estimates: Mapping[str, Any], metrics: Mapping[str, Metric]) -> list[Cell]:
    return [
        EstimateCell.of(estimates.get(name), style_of(metric.is_share)) for name, metric in metrics.items()
    ]
