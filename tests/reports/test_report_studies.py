import copy

import polars as pl
import pytest
from matplotlib.text import Text
from report_support import LABELS, page_in

import hatsim
from hatsim import StudyResults
from hatsim.plots.panels import PANELS_PER_PAGE
from hatsim.reports import export_figures, export_tables, study_figure, write_report
from hatsim.studies.report.pictures import pictures_of


@pytest.fixture(scope="module")
def results():
    grid = {"me.capacity": [4, 1, 2], "players": [3, 4]}
    return hatsim.study({"games": 48, "bots": {"me": "bluffer", "_other": "counter"}, "grid": grid})


def regridded(results, **grid):
    """The first cell, over and over, under one or two other axes."""
    (first, values), *rest = grid.items()
    others = [{axis: value} for axis, values in rest for value in values] or [{}]
    cells = [{"settings": {first: value} | other} for value in values for other in others]
    summary = results.summary | {"grid": grid, "cells": cells, "steps": [], "figure_steps": [], "effects": []}
    return StudyResults(summary, results.folder, results.cells[:1] * len(cells))


def test_a_figure_shows_itself_in_a_notebook(results):
    assert study_figure(results, "win_rate")._repr_png_().startswith(b"\x89PNG")


def test_a_line_per_bot_and_a_panel_per_value(results):
    figure = study_figure(results, "win_rate")
    assert [ax.get_title() for ax in figure.axes] == ["players = 3", "players = 4"]
    labels = [text.get_text() for text in figure.legends[0].get_texts()]
    assert labels == ["me", "_other"]
    for players, ax in zip((3, 4), figure.axes, strict=True):
        bottom, top = ax.get_ylim()
        for label, line, bars in zip(labels, ax.lines, ax.collections, strict=True):
            rows = results.figures.filter(players=players, bot=label, figure="win_rate").sort("me.capacity")
            assert line.get_xydata().tolist() == rows.select("me.capacity", "value").to_numpy().tolist()
            assert [tuple(bar[:, 1]) for bar in bars.get_segments()] == rows.select("low", "high").rows()
            assert bottom <= rows["low"].min() <= rows["high"].max() <= top


@pytest.mark.parametrize(
    ("values", "places", "names"),
    [
        ([1, 2, 4], [1, 2, 4], ["1", "2", "4"]),
        ([1000, 1, 10], [0, 1, 2], ["1", "10", "1000"]),
        ([5], [0], ["5"]),
    ],
)
def test_where_values_lie_on_the_axis(results, values, places, names):
    (ax,) = study_figure(regridded(results, x=values), "win_rate").axes
    assert list(ax.lines[0].get_xdata()) == list(ax.get_xticks()) == places
    assert [label.get_text() for label in ax.get_xticklabels()] == names


@pytest.mark.parametrize(
    ("axis", "values", "names"),
    [
        ("x", [True, False], ["true", "false"]),
        ("x", [2, "all", 2.0], ["2", "all", "2.0"]),
        ("seed", [7, 3], ["7", "3"]),
    ],
)
def test_categories_are_rows_of_a_heat_map(results, axis, values, names):
    (ax,) = study_figure(regridded(results, **{axis: values}), "win_rate").axes
    assert (len(ax.lines), len(ax.images)) == (0, 1)
    assert [label.get_text() for label in ax.get_yticklabels()] == names
    assert [label.get_text() for label in ax.get_xticklabels()] == ["me", "_other"]


def test_two_axes_of_categories_give_a_map_for_each_bot(results):
    specs = [f'policy(path="runs/a long name/step-{step}.npz")' for step in (1, 2, 3)]
    cells = [{"settings": {"x": spec, "y": y}} for spec in specs for y in "ab"]
    summary = results.summary | {"grid": {"x": specs, "y": ["a", "b"]}, "cells": cells}
    figure = study_figure(StudyResults(summary, results.folder, results.cells), "win_rate")
    for bot, ax in zip(("me", "_other"), figure.axes, strict=True):
        rates = [cell.rows.filter(bot=bot)["win"].mean() for cell in results.cells]
        assert (ax.get_title(), ax.get_xlabel(), ax.images[0].get_array().shape) == (bot, "y", (3, 2))
        assert ax.images[0].get_array().ravel().tolist() == pytest.approx(rates)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["step-1", "step-2", "step-3"]


def test_no_panel_is_dropped_and_those_with_clear_steps_come_first(results):
    count = PANELS_PER_PAGE + 2
    study = regridded(results, x=[1, 2], y=list(range(count)))
    clear = {"bot": "me", "value": 0.2, "low": 0.1, "high": 0.3, "p": 0.001}
    study.summary["steps"] = [
        clear | {"axis": "y", "from": 5, "to": 6},
        clear | {"axis": "x", "from": count - 1, "to": 2 * count - 1, "value": 0.25},
        clear | {"axis": "x", "from": 9, "to": count + 9, "low": -0.1},
    ]
    order = [count - 1, 5, 6, *(y for y in range(count - 1) if y not in (5, 6))]
    titles = [f"y = {y}" for y in order]
    assert [ax.get_title() for ax in study_figure(study, "win_rate").axes] == titles
    pictures = pictures_of(study)[:2]
    assert [picture.name for picture in pictures] == ["win_rate", "win_rate-2"]
    first, second = (picture.draw() for picture in pictures)
    assert [ax.get_title() for ax in first.axes + second.axes] == titles
    assert "Page 2 of 2" in second.get_suptitle()
    assert first.axes[0].get_ylim() == second.axes[0].get_ylim()


@pytest.mark.parametrize(("values", "mark"), [([1, 2, 3], "shaded"), (["a", "b", "c"], "outlined")])
def test_cells_of_mostly_tied_or_capped_games_are_marked(results, values, mark):
    study = regridded(results, x=values)
    for number, counts in enumerate([{"tied": 24}, {"tied": 25}, {"tied": 0, "capped": 25}]):
        study.cells[number] = copy.copy(study.cells[number])
        study.cells[number].summary = study.cells[number].summary | counts
    figure = study_figure(study, "win_rate")
    (ax,) = figure.axes
    marks = [patch.get_window_extent().transformed(ax.transData.inverted()) for patch in ax.patches]
    if mark == "shaded":
        assert [round(box.intervalx.mean()) for box in marks] == [2, 3]
    else:
        assert {round(box.intervaly.mean()) for box in marks} == {1, 2}
    words = " ".join(text.get_text() for text in figure.texts).replace("\n", " ")
    assert f"where {mark}: most games were ties or capped" in words


def test_an_unknown_figure(results):
    with pytest.raises(hatsim.InputError, match="Did you mean 'win_rate'"):
        study_figure(results, "winrate")


def test_the_page_has_cells_steps_and_the_cells_warnings(results, tmp_path):
    cells = [*results.cells[:5], copy.copy(results.cells[5])]
    cells[5].summary = cells[5].summary | {"warnings": ["Cyclic."]}
    write_report(StudyResults(results.summary, results.folder, cells), tmp_path)
    page = page_in(tmp_path)
    assert "With me.capacity = 2, players = 4: Cyclic." in page.by_id("warnings").text
    assert len(page.all("img")) == len(list(tmp_path.rglob("*.png"))) == 8
    assert (tmp_path / "win_rate.png").exists()
    assert page.by_id("cells").rows[0][:5] == ["me.capacity", "players", "Bot", "Memory", "Win rate"]
    assert len(page.by_id("cells").rows) == 1 + 6 * 2
    assert len(page.by_id("steps").rows) == 1 + len(results.summary["steps"])
    assert "players = 3 / 4" in page.by_id("method").text


def test_exported_cells_and_steps(results, tmp_path):
    tables = {path.stem: pl.read_csv(path) for path in export_tables(results, tmp_path, "csv")}
    cells, steps, others = (tables[name] for name in ("cells", "steps", "figure_steps"))
    expected = results.figures.filter(figure="win_rate").drop("figure")
    assert sorted(cells.drop("Memory")[:, :6].rows()) == sorted(expected.rows())
    assert cells["Bot"].to_list() == ["me", "_other"] * 6
    assert sorted(others.select("Figure", "Bot", "Change").rows()) == sorted(
        results.figure_steps.filter(pl.col("figure") != "win_rate").select("figure", "bot", "value").rows()
    )
    for step, row in zip(results.summary["steps"], steps.rows(), strict=True):
        start, end = (results.summary["cells"][step[key]]["settings"] for key in ("from", "to"))
        axis, (other,) = step["axis"], set(start) - {step["axis"]}
        assert row[:4] == (axis, start[axis], end[axis], f"{other} = {start[other]}")
        assert row[4:] == tuple(step[key] for key in ("bot", "value", "low", "high", "p"))


@pytest.mark.slow
def test_axes_and_their_values_stay_text(results, tmp_path):
    study = regridded(results, **{"=$<b>_$": list(LABELS), "$y$": [r"$\oops$"]})
    write_report(study, tmp_path)
    rows = page_in(tmp_path).by_id("cells").rows
    assert [row[0] for row in rows[::2]] == ["=$<b>_$", *LABELS.values()]
    figure = study_figure(study, "win_rate")
    assert figure.axes[0].get_xlabel() == r"\$y\$"
    lines = study_figure(regridded(results, **{"x": [1], "$y$": [r"$\oops$"]}), "win_rate")
    assert lines.axes[0].get_title() == r"\$y\$ = \$\oops\$"
    assert not any("$" in text.get_text().replace(r"\$", "") for text in figure.findobj(Text))
    assert export_figures(study, tmp_path, "svg")[0] == tmp_path / "win_rate.svg"
    (cells,) = export_tables(study, tmp_path, "csv")
    assert pl.read_csv(cells)["'=$<b>_$"][2] == "'=1+1"


def test_nothing_is_cut_off_at_the_edges(results):
    long = [f"{number} " + "long value " * 9 for number in range(5)]
    axes = [(long, long), ([1, 10**12], long), (list(map(str, range(30))), ["a"])]
    for study in (results, *(regridded(results, **{"an axis " * 9: x, "y": y}) for x, y in axes)):
        figure = study_figure(study, "mean_score")
        drawn = figure.get_tightbbox()
        assert all(figure.bbox_inches.contains(*corner) for corner in drawn.corners())
        for above in (*figure.legends, *figure.texts):
            assert not any(above.get_window_extent().overlaps(ax.get_tightbbox()) for ax in figure.axes)
