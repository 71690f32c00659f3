import base64
import copy

import pytest
from report_support import LABELS, page_in
from support import every_game_one_quickly

import hatsim
from hatsim.reports import page as page_module
from hatsim.reports import table, write_report


@pytest.fixture(scope="module")
def played():
    return hatsim.tournament(bots=["perfect", "random"], games=200, seed=77)


@pytest.fixture
def results(played):
    """A copy whose summary a test may change."""
    results = copy.copy(played)
    results.summary = copy.deepcopy(played.summary)
    return results


def report(results, folder):
    assert write_report(results, folder) == folder / "report.html"
    return page_in(folder)


@every_game_one_quickly
def test_the_page_holds_every_plot_and_asks_for_nothing(name, tmp_path):
    results = hatsim.tournament(name, games=8)
    page = report(results, tmp_path / "new")
    for plot, image in zip(results.plot_names, page.all("img"), strict=True):
        kind, data = image.attributes["src"].split(",")
        assert kind == "data:image/png;base64"
        assert base64.b64decode(data) == (tmp_path / "new" / f"{plot}.png").read_bytes()
        assert image.attributes["alt"]
    assert not page.all("script", "iframe", "object")
    assert [link.attributes["href"] for link in page.all("link")] == ["data:,"]
    assert not any(word in page.all("style")[0].text for word in ("url(", "@import"))
    assert all(page.by_id(link.attributes["href"].removeprefix("#")) for link in page.all("a"))
    assert [row[0] for row in page.by_id("figures").rows[1:]].count("win_rate") == 1
    of_probes = set(results.game.statistics.rare_metrics)  # no bot here is probed
    assert {row[0] for row in page.by_id("figures").rows[1:]} == set(results.figures["figure"]) - of_probes


def test_the_tables_show_the_summary(results, tmp_path):
    summary = results.summary
    summary["bots"]["perfect"]["win_rate"] = {"value": 0.4567, "low": 0.44, "high": 0.47}
    summary["differences"] = {
        "win_rate": [
            {
                "first": "random",
                "second": "perfect",
                "value": -0.25,
                "low": -0.5,
                "high": -0.0001,
                "p": 0.0312,
            }
        ],
        "mean_score": [
            {"first": "random", "second": "perfect", "value": 2, "low": None, "high": None, "p": 0}
        ],
    }
    summary["ratings"] = {
        "perfect": {"value": 400.2, "low": 120, "high": None},
        "random": {"value": -0.2, "low": None, "high": 30},
    }
    summary["head_to_head"]["perfect"]["random"] = {"value": 0.75, "low": 0.7, "high": 0.8}
    page = report(results, tmp_path)
    assert page.by_id("standings").rows[1][:3] == ["perfect", "perfect", "45.7% 44.0 to 47.0"]
    assert page.by_id("differences").rows[1:] == [
        ["perfect", "random", "Win rate", "+25.0 pp +0.0 to +50.0", "0.031"],
        ["perfect", "random", "Mean score", "-2.000", "<0.001"],
    ]
    assert page.by_id("ratings").rows[1:] == [["perfect", "400 120 to ∞"], ["random", "0 -∞ to 30"]]
    assert page.by_id("head_to_head").rows[1] == ["perfect", "\N{EN DASH}", "75.0% 70.0 to 80.0"]
    assert "perfect 45.7%" in page.all("img")[0].attributes["alt"]


def test_the_method_says_what_was_played(results, tmp_path):
    results.summary["warnings"] = []  # two copies of perfect mostly tie
    page = report(results, tmp_path)
    lines = [line.text for line in page.by_id("method").all("dd")]
    assert {"77", "200 games on 50 deals, 0 capped"} <= set(lines)
    assert "perfect" in lines
    assert any("players = 4" in line for line in lines)
    assert any(f"numba {results.summary['versions']['numba']}" in line for line in lines)
    assert page.by_id("warnings") is None


def test_users_text_stays_text(tmp_path):
    results = hatsim.tournament(bots=dict.fromkeys(LABELS, "random"), games=88)
    markup = "</title></pre></script><b>&lt;{{ 1 }}"
    results.summary |= {"title": markup, "warnings": [markup], "config": f"\n# {markup}\nseed = 0\n"}
    page, shown = report(results, tmp_path), [LABELS[label] for label in results.ranking]
    assert page.all("title")[0].text == page.all("h1")[0].text == markup
    assert page.all("main")[0].all("section")[0] is page.by_id("warnings")
    assert page.by_id("warnings").all("p")[0].text == markup
    assert page.all("pre")[0].text == results.summary["config"]
    assert [row[0] for row in page.by_id("standings").rows[1:]] == shown
    assert page.by_id("head_to_head").rows[0][1:] == shown
    assert all(label in page.all("img")[0].attributes["alt"] for label in shown)
    assert len(page.all("img")) == len(results.plot_names)
    assert not page.all("b", "script")


@pytest.mark.slow
def test_plots_in_the_folder_are_kept_only_if_that_is_asked_for_and_they_are_whole(results, tmp_path):
    write_report(results, tmp_path)
    path, other = tmp_path / "win_rates.png", (tmp_path / "seats.png").read_bytes()
    drawn = path.read_bytes()
    for content, settings, expected in (
        (other, {"redraw": False}, other),
        (other, {}, drawn),
        (drawn[:2000], {"redraw": False}, drawn),
    ):
        path.write_bytes(content)
        write_report(results, tmp_path, **settings)
        assert path.read_bytes() == expected


def test_rounding_never_makes_an_interval_a_point():
    assert table.shown(table.EstimateCell(1.0, 0.9998, 1.0, table.SHARE)) == ("100.0%", "99.98 to 100.00")
    assert table.shown(table.EstimateCell(0.5, 0.25, 0.75, table.SHARE)) == ("50.0%", "25.0 to 75.0")


def test_replay_pages_are_written_and_linked_only_on_request(results, tmp_path):
    write_report(results, tmp_path)
    assert not (tmp_path / "games").exists()
    page = write_report(results, tmp_path, redraw=False, replays=True).read_text("utf-8")
    replays = list(tmp_path.glob("games/*.html"))
    assert replays
    assert all(f'href="games/{path.name}"' in page for path in replays)


def test_a_run_that_stopped_before_any_game_ended(tmp_path):
    class Broken:
        def act(self, view, rng):
            raise RuntimeError

    with pytest.raises(hatsim.BotError) as caught:
        hatsim.tournament(bots={"a": Broken(), "b": Broken()}, games=8)
    page = report(caught.value.results, tmp_path)
    assert "did not finish" in page.by_id("warnings").text
    assert set(page.by_id("standings").rows[1][2:]) == {"\N{EN DASH}"}


def test_one_bot_is_compared_with_nothing(tmp_path):
    page = report(hatsim.tournament(bots=["random"], games=1), tmp_path)
    sections = [section.attributes["id"] for section in page.all("section")]
    assert sections == ["standings", "about-bots", "plots", "causes", "figures", "terms", "method"]


@pytest.mark.slow
def test_a_long_table_is_cut_and_says_so(results, tmp_path):
    results.summary["differences"]["win_rate"] *= page_module.MAX_ROWS
    section = report(results, tmp_path).by_id("differences")
    assert len(section.rows) == 1 + page_module.MAX_ROWS
    assert f"of {page_module.MAX_ROWS + 1} rows" in section.text
