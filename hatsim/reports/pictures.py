"""Which plots a report has, and what they show, in words."""

from functools import partial

from hatsim import plots
from hatsim.engine.metrics import Bars
from hatsim.reports.contents import Picture
from hatsim.reports.curves import draw_study, layout_of
from hatsim.reports.subjects import Subject, headline
from hatsim.reports.table import MEAN, RATING, SHARE, EstimateCell, Style, one_line, shown
from hatsim.statistics.intervals import Estimate
from hatsim.tournaments.results import RunData

_MAX_NAMED = 12


def pictures_of(results: Subject) -> list[Picture]:
    if isinstance(results, RunData):
        return [
            Picture(name, _describe(results, name), partial(plots.figure_of, results, name))
            for name in results.plot_names
        ]
    if not results.summary["grid"]:
        return []
    layout = one_line(layout_of(results.summary["grid"]))
    return [
        Picture(
            name,
            f"{measure.heading} {layout}. The numbers are in the table of cells.",
            partial(draw_study, results, name, False),
            partial(draw_study, results, name, True),
        )
        for name, measure in headline(results).items()
    ]


def _describe(results: RunData, name: str) -> str:
    summary, labels = results.summary, results.ranking
    if name == "win_rates":
        rates = {label: summary["bots"][label]["win_rate"] for label in labels}
        return f"Bar chart of win rates: {_listed(rates, SHARE)}."
    if name == "ratings":
        return f"Ratings with their intervals: {_listed({a: summary['ratings'][a] for a in labels}, RATING)}."
    if name == "seats":
        seats = {f"seat {seat}": rate for seat, rate in enumerate(summary["win_rate_by_seat"])}
        return f"Bar chart of win rates by seat: {_listed(seats, SHARE)}."
    if name == "game_length":
        return f"Histogram of the moves in a game: {_listed({'mean': summary['game_length']}, MEAN)}."
    if name == "head_to_head":
        return "Heat map of how often each bot finishes ahead of each other. The numbers are in its table."
    declared = results.declared.statistics.plots[name]
    if isinstance(declared, Bars):
        series, metric = next(iter(declared.series.items()))
        style = SHARE if results.declared.metrics[metric].is_share else MEAN
        values = _listed({label: summary["bots"][label][metric] for label in labels}, style)
        return f"Bar chart: {declared.title}. {series}: {values}. The rest is under All figures."
    pairing, cells = (
        results.declared.statistics.pairings[declared.pairing],
        summary["pairings"][declared.pairing],
    )
    pairs = {f"{a} with {b}": cells[a][b] for a in labels for b in labels if cells[a][b]}
    roles = f"{pairing.row_role} with {pairing.column_role.lower()}"
    return f"Heat map: {declared.title}. {roles}: {_listed(pairs, SHARE) or 'no data'}."


def _listed(estimates: dict[str, Estimate | None], style: Style) -> str:
    named = [
        f"{one_line(label)} {shown(EstimateCell.of(estimate, style))[0] if estimate else 'no data'}"
        for label, estimate in list(estimates.items())[:_MAX_NAMED]
    ]
    more = len(estimates) - len(named)
    return ", ".join(named) + (f" and {more} more" if more else "")
