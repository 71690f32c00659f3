"""Plots that cannot mislead: the default tables, the warnings, and the causes of bluffs."""

import pytest
from matplotlib.figure import Figure

import hatsim
from hatsim.games.not_a_hat.bluff_plots import BLUFF_PLOTS
from hatsim.tournaments.report.differences import is_clear

CAUSES = {
    "deliberate lies": "deliberate_lie",
    "wrong guesses": "forced_guess",
    "sincere mistakes": "misremembered",
}


def drawn(results, name):
    return results.plot(name, Figure().add_subplot())


def words_on(ax):
    return " ".join(text.get_text() for text in ax.texts).replace("\n", " ")


def rows_of(ax):
    """Each row's label, its bar's length and its frequency."""
    lengths = {round(bar.get_center()[1], 6): bar.get_width() for bar in ax.patches}
    frequencies = {text.xy[1]: text.get_text() for text in ax.texts if " of its " in text.get_text()}
    labels = [label.get_text() for label in ax.get_yticklabels()]
    return [
        (label, lengths[round(y, 6)], frequencies[y])
        for label, y in zip(labels, ax.get_yticks(), strict=True)
    ]


@pytest.mark.parametrize("name", ["not_a_hat", "hats"])
def test_the_default_tournament_tells_every_pair_apart_without_a_warning(name):
    results = hatsim.tournament(name)
    assert results.summary["warnings"] == []
    assert all(map(is_clear, results.summary["differences"]["win_rate"]))
    assert "Warning" not in words_on(drawn(results, "win_rates"))


@pytest.mark.parametrize(
    ("settings", "fault", "remedy"),
    [
        ({"bots": ["random", "perfect", "bluffer", "counter"]}, "games were ties", "--against"),
        ({"bots": ["perfect"], "max_passes": 5}, "100% of the games were capped", "option length"),
    ],
)
def test_every_plot_warns_within_a_figure_that_has_no_layout(settings, fault, remedy):
    results = hatsim.tournament(games=40, **settings)
    for name in results.plot_names:
        ax = drawn(results, name)
        assert fault in words_on(ax)
        assert remedy in words_on(ax)
        ax.figure.draw_without_rendering()
        assert all(ax.figure.bbox.contains(*corner) for corner in ax.texts[-1].get_window_extent().corners())


def test_one_bots_capped_games_are_named():
    bots = ["perfect", "random", "bluffer(capacity=0)"]
    results = hatsim.tournament(bots=bots, against="perfect", games=20, max_passes=60)
    assert "Most games of perfect were capped" in words_on(drawn(results, "win_rates"))


@pytest.mark.lowest
def test_bluff_success_shows_each_cause_as_the_rows_count_it():
    results = hatsim.tournament(bots=["perfect", "bluffer"], against="bluffer", games=400)
    totals = results.rows.filter(bot="bluffer").sum().row(0, named=True)

    def count(kind, cause):
        return totals[f"{kind}_confident_{cause}"] + totals[f"{kind}_cautious_{cause}"]

    false = sum(count("false_claims", cause) for cause in CAUSES.values())
    accepted = sum(count("false_accepted", cause) for cause in CAUSES.values())
    claims = totals["claims_confident"] + totals["claims_cautious"]
    expected = [("bluffer", pytest.approx(accepted / false), f"{false / claims:.0%} of its claims")]
    for label, cause in CAUSES.items():
        cases = count("false_claims", cause)
        success = pytest.approx(count("false_accepted", cause) / cases)
        expected.append((label, success, f"{cases / false:.0%} of its bluffs"))
    ax = drawn(results, "bluff_success")
    assert rows_of(ax) == expected
    assert "any false claim" in words_on(ax)
    assert "Made no false claim: perfect." in words_on(ax)


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        # Of 100 claims, 40 are false. Nothing is declared, and no cause can be inferred.
        ({"undeclared": 0.4, "known": 0}, {"undeclared": 100}),
        # Only the 10 lies are declared.
        ({"undeclared": 0.3, "deliberate_lie": 0.1, "known": 0.1}, {"undeclared": 75, "deliberate_lie": 25}),
        # The undeclared claims are all inferred, with or without the metric that says so.
        ({"undeclared": 0.4, "forced_guess": 0.4, "known": 1}, {"forced_guess": 100}),
        ({"undeclared": 0.4, "forced_guess": 0.4}, {"forced_guess": 100}),
        # Half of the claims are probed, and 5 lies and 15 guesses are found among those.
        (
            {"undeclared": 0.2, "deliberate_lie": 0.1, "forced_guess": 0.3, "known": 0.5},
            {"undeclared": 50, "deliberate_lie": 12, "forced_guess": 38},
        ),
    ],
)
def test_each_false_claim_has_one_cause(rates, expected):
    figures = {"bluff_rate": {"value": 0.4}}
    for name, rate in rates.items():
        figures["known_intent" if name == "known" else f"bluff_rate_{name}"] = {"value": rate}
    frequencies = dict(BLUFF_PLOTS["bluff_success"].frequencies(figures))
    assert frequencies.pop("bluff_success") == "40% of its claims"
    shares = {
        name.removeprefix("bluff_success_"): int(text.split("%")[0]) for name, text in frequencies.items()
    }
    assert shares == pytest.approx(expected, abs=1)


def test_bluff_success_in_hats_shows_feints():
    results = hatsim.tournament("hats", ["bluffer", "greedy"], games=30)
    ax = drawn(results, "bluff_success")
    assert [bar.get_width() for bar in ax.patches] == [results.rows.filter(bot="bluffer")["feints"].mean()]
    assert "Declared no feint: greedy." in words_on(ax)
    hatsim.plots.figure_of(
        hatsim.tournament("hats", ["greedy"], games=3), "bluff_success"
    ).draw_without_rendering()
