import pytest
from matplotlib import pyplot
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.figure import Figure
from support import every_game_one_quickly

import hatsim
from hatsim.plots.canvas import notes_of


@pytest.fixture(scope="module")
def results():
    return hatsim.tournament(bots=["random", "perfect", "bluffer", "counter"], games=200)


def drawn(plot, results):
    ax = Figure().add_subplot()
    assert plot(results, ax) is ax
    return ax


def containers(ax, kind):
    return [container for container in ax.containers if isinstance(container, kind)]


@every_game_one_quickly
def test_each_plot_draws_on_the_axes_given_with_labels(name):
    results = hatsim.tournament(name, games=12)
    for plot in results.plot_names:
        ax = Figure().add_subplot()
        assert results.plot(plot, ax) is ax
        assert ax.get_title()
        assert ax.get_xlabel()
    assert not pyplot.get_fignums()


@pytest.mark.lowest
def test_bars_show_the_figures_and_their_intervals(results):
    ax = drawn(hatsim.plots.win_rates, results)
    bars, errors = containers(ax, BarContainer)[0], containers(ax, ErrorbarContainer)[0]
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert sorted(labels) == ["bluffer", "counter", "perfect", "random"]
    for label, bar, line in zip(labels, bars, errors.lines[2][0].get_segments(), strict=True):
        expected = results.summary["bots"][label]["win_rate"]
        assert [bar.get_width(), *line[:, 0]] == pytest.approx(list(expected.values()))


def test_the_matrix_has_bluffers_in_rows_and_callers_in_columns(results):
    ax = drawn(hatsim.plots.bluffer_against_caller, results)
    rows, columns = (
        [label.get_text() for label in labels] for labels in (ax.get_yticklabels(), ax.get_xticklabels())
    )
    cells = ax.images[0].get_array()
    assert cells[rows.index("random"), columns.index("perfect")] == 0
    assert cells.mask[rows.index("perfect")].all()
    assert (ax.get_ylabel(), ax.get_xlabel().split()[0]) == ("Bluffer", "Caller")


def test_the_histogram_counts_every_game(results):
    assert drawn(hatsim.plots.game_length, results).patches[0].get_data().values.sum() == 200


@pytest.mark.parametrize(
    "lengths", [{"6": 199, "6000": 1}, {"2": 200}, dict.fromkeys(map(str, range(2, 400, 20)), 10)]
)
def test_game_length_starts_at_zero_or_later(results, lengths, monkeypatch):
    monkeypatch.setitem(results.summary, "games_by_length", lengths)
    ax = drawn(hatsim.plots.game_length, results)
    assert 0 <= ax.get_xlim()[0] <= min(map(int, lengths))
    assert ax.patches[0].get_data().values.sum() == 200


def test_a_label_sits_at_its_value(results):
    ax = drawn(hatsim.plots.win_rates, results)
    rates = [results.rows.filter(bot=label)["win"].mean() for label in results.ranking]
    assert [text.xy[0] for text in ax.texts if text not in notes_of(ax)] == pytest.approx(rates)


def test_any_label_can_be_printed_and_drawn(tmp_path):
    labels = [r"$\frac{$", "[/bold] _x", "a\x1b[2J\nb", "long " * 200, "机器人 🎩", "../up"]
    results = hatsim.tournament(bots=dict.fromkeys(labels, "random"), games=24, out=tmp_path)
    assert set(results.summary["bots"]) == set(results.rows["bot"]) == set(labels)
    assert "[/bold] _x" in str(results)
    assert "\x1b" not in str(results)


def test_a_single_deal_of_capped_games_can_be_drawn():
    results = hatsim.tournament(bots=["perfect"], games=1, max_passes=1)
    for name in results.plot_names:
        hatsim.plots.figure_of(results, name).draw_without_rendering()


def test_an_unknown_plot(results):
    with pytest.raises(hatsim.InputError, match="Did you mean 'win_rates'"):
        results.plot("win_rate")


def test_head_to_head_has_the_winner_in_the_row(results):
    ax = drawn(hatsim.plots.head_to_head, results)
    labels, cells = [label.get_text() for label in ax.get_yticklabels()], ax.images[0].get_array()
    expected = results.summary["head_to_head"]["perfect"]["random"]["value"]
    assert cells[labels.index("perfect"), labels.index("random")] == expected > 0.9
    assert cells.mask.diagonal().all()


def test_an_unbounded_rating_ends_in_an_arrow():
    results = hatsim.tournament(bots=dict.fromkeys("abcd", "random"), games=8)
    bounds = [(300, 100, None), (0, -50, 50), (-300, None, -100)]
    figures = [dict(zip(("value", "low", "high"), each, strict=True)) for each in bounds]
    results.summary["ratings"] = dict(zip(results.ranking, [*figures, None], strict=True))
    ax = drawn(hatsim.plots.ratings, results)
    marks = {line.get_marker(): line.get_xydata().tolist() for line in ax.lines}
    assert marks["o"][:3] == [[300, 0], [0, 1], [-300, 2]]
    assert (marks[">"], marks["<"]) == ([[390, 0]], [[-390, 2]])
    lines = [line[:, 0].tolist() for line in ax.collections[0].get_segments()]
    assert lines == [[100, 390], [-50, 50], [-390, -100]]
    assert ax.texts[3].get_text() == "no data"


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("not_a_hat", ["a", "W" * 90]),
        ("not_a_hat", [f"bot number {number}" for number in range(13)]),
        ("hats", ["a", "bluffer(capacity=5, memory=decay)"]),
    ],
)
def test_nothing_is_cut_off_at_the_edges(name, labels):
    results = hatsim.tournament(name, dict.fromkeys(labels, "random"), games=52)
    for plot in results.plot_names:
        figure = hatsim.plots.figure_of(results, plot)
        assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners()), plot
