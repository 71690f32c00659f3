"""Populations, on games whose answers are known."""

import math
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import hatsim
from hatsim.statistics.evolution import POPULATION, SELECTION, SymmetricGame

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0.0]])
BOTS = ["careful", "bluffer", "random"]


def table_of(game, payoff):
    return np.array([[payoff(bot, others) for others in game.others] for bot in range(game.bots)], float)


def test_rock_paper_scissors_is_a_neutral_cycle_of_equals():
    game, payoffs = SymmetricGame(3, 2), ROCK_PAPER_SCISSORS
    assert game.equilibrium(payoffs) == pytest.approx([1 / 3] * 3)
    assert game.alpha_rank(payoffs) == pytest.approx([1 / 3] * 3)
    assert game.stability(payoffs, np.full(3, 1 / 3)) == "neutral"


def test_weighted_rock_paper_scissors_with_a_dominated_bot():
    game, payoffs = SymmetricGame(4, 2), np.zeros((4, 4))
    payoffs[:3, :3], payoffs[:3, 3], payoffs[3, :3] = [[0, -1, 2], [1, 0, -3], [-2, 3, 0]], 1, -1
    shares = game.equilibrium(payoffs)
    assert shares == pytest.approx([3 / 6, 2 / 6, 1 / 6, 0], abs=1e-6)
    assert game.gains(payoffs, shares) == pytest.approx([0, 0, 0, -1], abs=1e-6)
    assert game.alpha_rank(payoffs).argmin() == 3
    assert game.other_equilibria(payoffs, shares) == []


def test_bots_whose_shares_all_round_to_zero_are_still_ranked():
    game, strengths = SymmetricGame(4, 2), [10, 30, 0, 20]
    payoffs = table_of(game, lambda bot, others: strengths[bot] - strengths[others[0]])
    assert game.alpha_rank(payoffs).tolist() == [0, 1, 0, 0]
    assert game.ranking(payoffs) == [1, 3, 0, 2]


def test_the_volunteers_dilemma_is_no_sum_of_duels():
    """Volunteering costs 0.2, and all get 1 if anyone does: the others all abstain with chance 0.2."""
    game = SymmetricGame(2, 4)
    payoffs = table_of(game, lambda bot, others: 0.8 if bot == 0 else 0 in others)
    shares = game.equilibrium(payoffs)
    assert shares[1] == pytest.approx(0.2 ** (1 / 3), abs=1e-6)
    assert game.stability(payoffs, shares) == "stable"
    assert game.trajectory(payoffs, np.array([0, 200.0]))[-1] == pytest.approx(shares, abs=1e-4)


def test_a_coordination_game_has_more_equilibria_and_the_mixed_one_is_unstable():
    game, payoffs = SymmetricGame(2, 2), np.diag([2.0, 1.0])
    assert game.equilibrium(payoffs) == pytest.approx([1, 0])
    assert [0, 1] in [
        shares.round(6).tolist() for shares in game.other_equilibria(payoffs, np.array([1.0, 0]))
    ]
    assert game.stability(payoffs, np.array([1 / 3, 2 / 3])) == "unstable"


def test_a_stable_equilibrium_comes_before_the_unstable_one_that_equal_shares_rest_on():
    first, *others = SymmetricGame(2, 2).equilibria(np.eye(2))
    assert sorted(first) == pytest.approx([0, 1])
    assert sorted(shares[0] for shares in (first, *others)) == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize(("stakes", "recall"), [(1, 0), (1, 0.4), (2, 0.5), (1, 0.8)])
def test_the_one_pass_formula(stakes, recall):
    def giver_gets(lies, doubts):
        refused = (recall if lies else 0) + (1 - recall) * doubts
        return -refused + (1 - refused) * 2 * stakes if lies else refused

    kinds = list(product((0, 1), repeat=2))
    payoffs = np.array([[giver_gets(a[0], b[1]) - giver_gets(b[0], a[1]) for b in kinds] for a in kinds])
    lies, doubts = SymmetricGame(4, 2).equilibrium(payoffs) @ kinds
    expected = 1 / (2 + 2 * stakes), (2 * stakes - recall / (1 - recall)) / (2 + 2 * stakes)
    pays = recall < 2 * stakes / (1 + 2 * stakes)
    assert (lies, doubts) == pytest.approx(expected if pays else (0, 0), abs=1e-5)


def test_fixation_under_a_constant_lead_is_morans():
    game, fitness = SymmetricGame(2, 3), math.exp(SELECTION * 0.01)
    found = np.exp(game.fixation(table_of(game, lambda bot, _: 0.01 * bot)))
    assert found[1, 0] == pytest.approx((1 - 1 / fitness) / (1 - fitness**-POPULATION))
    assert found[0, 0] == pytest.approx(1 / POPULATION)


@pytest.mark.parametrize("seed", range(8))
def test_no_bot_gains_in_a_random_game_when_every_table_is_counted(seed):
    rng = np.random.default_rng(seed)
    game = SymmetricGame(int(rng.integers(2, 6)), int(rng.integers(2, 5)))
    payoffs = rng.random((game.bots, len(game.others)))
    shares = game.equilibrium(payoffs)
    fitness = sum(
        payoffs[:, game.others.index(tuple(sorted(seats)))] * shares[list(seats)].prod()
        for seats in product(range(game.bots), repeat=game.sides - 1)
    )
    assert fitness.max() == pytest.approx(shares @ fitness, abs=1e-4)


class OnePass:
    def __init__(self, lies, doubts):
        self.lies, self.doubts = lies, doubts

    def act(self, view, rng):
        if view.claim:
            return "refuse" if self.doubts else "accept"
        return f"claim {view.shop_top if self.lies else view.events[-1].shown}"


def test_played_passes_give_the_formula():
    kinds = list(product((0, 1), repeat=2))
    bots = {str(kind): OnePass(*kind) for kind in kinds}
    results = hatsim.population(bots=bots, games=20, payoff="margin", players=2, max_passes=1, stakes=1)
    assert np.array(list(results.equilibrium.values())) @ kinds == pytest.approx([1 / 4, 1 / 2], abs=1e-5)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return hatsim.population("not_a_hat", BOTS, games=240, players=3, out=tmp_path_factory.mktemp("run"))


def test_the_dominant_bot_is_the_equilibrium_and_payoffs_are_the_rows(played):
    assert played.equilibrium == {"careful": 1, "bluffer": 0, "random": 0}
    assert played.ranking == BOTS
    assert len(played.summary["line_ups"]) == math.comb(5, 3) - 3
    rows = hatsim.Results.load(played.folder / "line-ups/0-0-1").rows
    assert rows.group_by("game").agg(pl.col("bot").eq("careful").sum())["bot"].unique().to_list() == [2]
    rate, gain = rows.filter(bot="bluffer")["win"].mean(), played.summary["bots"]["bluffer"]["gain"]
    invasion = played.summary["invasions"]["bluffer"]["careful"]
    assert (gain["value"], invasion["value"]) == pytest.approx((rate - 1 / 3,) * 2)
    # Among one bot a gain is an invasion, so it must be no surer than that tournament's interval.
    reach = max(invasion["high"] - invasion["value"], invasion["value"] - invasion["low"])
    assert gain["high"] - gain["value"] == pytest.approx(reach)
    assert gain["low"] <= invasion["low"] + 1e-9
    assert played.payoffs.group_by("line_up").agg(pl.col("value").dot("copies"))["value"].to_list() == (
        pytest.approx([1] * 7)
    )


@pytest.mark.slow
def test_it_resumes_on_workers(played):
    next(played.folder.glob("line-ups/0-1-2/rows/*.parquet")).unlink()
    again = hatsim.population("not_a_hat", BOTS, games=240, players=3, out=played.folder, workers=2)
    assert again.summary == played.summary
    assert "100% careful" in (played.folder / "report.html").read_text("utf-8")


def test_another_payoff_keeps_the_games(tmp_path):
    settings = {"bots": BOTS[:2], "games": 6, "players": 2, "out": tmp_path}
    hatsim.population(**settings)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    margins = hatsim.population(**settings, payoff="margin").payoffs
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == written
    rows = hatsim.Results.load(tmp_path / "line-ups/0-1").rows
    lead = rows.filter(bot="bluffer")["score"].mean() - rows.filter(bot="careful")["score"].mean()
    assert margins["value"].to_list() == pytest.approx([lead, -lead])  # fewer penalties are better


def test_bots_that_play_alike_get_no_verdict():
    results = hatsim.population(bots={"a": "careful", "b": "careful"}, games=100, players=2)
    assert "do not settle the equilibrium" in str(results)
    assert results.summary["stability"] == "unknown"


@pytest.mark.parametrize("seed", [0, 1])
def test_close_bots_get_intervals_that_hold_either_seeds_winner(seed):
    bots = ["habitual(doubts=0.2)", "habitual(doubts=0.3)"]
    results = hatsim.population(bots=bots, games=200, stakes=1, seed=seed)
    assert results.summary["stability"] == "unknown"
    assert results.answer[0].startswith("The best guess")
    assert all(bot["share"]["low"] < 0.5 < bot["share"]["high"] for bot in results.summary["bots"].values())


def test_a_clear_winner_is_stable_and_no_interval_is_a_point(played):
    assert played.summary["stability"] == "stable"
    assert 0.7 < played.summary["bots"]["careful"]["share"]["low"] < 1
    for bot in played.summary["bots"].values():
        for name in ("share", "gain", "rank_mass"):
            assert bot[name]["low"] is bot[name]["high"] is None or bot[name]["low"] < bot[name]["high"]


def test_capped_games_are_counted_for_each_bot():
    results = hatsim.population(bots=["perfect", "attentive", "random"], games=4, players=2, max_passes=200)
    for label, counts in results.summary["capped_by_bot"].items():
        tables = map(hatsim.Results.load, results.folder.glob("line-ups/*"))
        rows = pl.concat(table.rows for table in tables).filter(bot=label)
        assert counts == {"games": 8, "capped": rows["capped"].sum()}
    assert "50% of the games were capped for perfect (4 of 8)" in str(results)
    assert any("The option length" in warning for warning in results.summary["warnings"])


def test_precision_is_sized_by_every_lone_invader(monkeypatch):
    piloted = []

    def sized(schedules, *_):
        piloted.extend(one.roster.entrants for one in schedules)
        return [replace(schedules[0], deals=2)]

    monkeypatch.setattr("hatsim.populations.run.sized", sized)
    results = hatsim.population(bots=BOTS[:2], precision=0.1)
    assert sorted(sum(entrants, ()) for entrants in piloted) == [(0, 0, 0, 1), (0, 1, 1, 1)]
    assert "under 10 deals" in str(results)


def test_a_run_that_a_bot_stopped_is_unfinished(tmp_path):
    class Stubborn:
        def act(self, view, rng):
            return "accept"

    with pytest.raises(hatsim.BotError, match="Stubborn"):
        hatsim.population(bots=[Stubborn(), "careful"], games=4, out=tmp_path)
    with pytest.raises(hatsim.InputError, match="unfinished"):
        hatsim.PopulationResults.load(tmp_path)


def test_too_many_line_ups_are_sampled_and_said_to_be():
    bots = [*BOTS, "careful(capacity=2)", "careful(capacity=1)"]
    results = hatsim.population(bots=bots, games=6, players=3, line_ups=24)
    assert (len(results.summary["line_ups"]), results.summary["mixes"]) == (24, 30)
    assert "Only a sample" in str(results)


def test_shares_that_rest_on_estimated_line_ups_have_no_intervals(tmp_path):
    bots = [*BOTS, "careful(capacity=1)"]
    results = hatsim.population(bots=bots, games=30, players=3, line_ups=13, out=tmp_path)
    assert all(
        bot["share"]["low"] is bot["share"]["high"] is None for bot in results.summary["bots"].values()
    )
    for text in (str(results), (tmp_path / "report.html").read_text("utf-8")):
        assert "so the shares" in text


@pytest.mark.real_plots
def test_the_command_plays_a_game_of_teams(run):
    line = ["population", "--game=hats", "--players=4", "--bot=greedy", "--bot=random", "--games=40"]
    assert "1 of 1 mixed line-ups" in run(*line, "--dry-run")[1]
    assert "a pilot" in run(*line[:-1], "--precision=0.01", "--dry-run")[1]
    status, output, _ = run(*line, "--out=out")
    assert (status, "100% greedy" in output) == (0, True)
    assert {path.name for path in Path("out").glob("*.png")} == {"invasions.png", "shares.png"}
    assert "name its folder" in run("report", "out", "--decisions")[2]
    assert run("report", "out/line-ups/0-1", "--record=0")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": ["careful", "careful"]}, "from 2 to 32 different bots, not 1"),
        ({"bots": [f"careful(capacity={n})" for n in range(12)], "players": 8}, "limit of 25,000"),
        ({"bots": BOTS, "against": "random"}, "takes no against"),
        ({"bots": BOTS, "line_ups": 3}, "raise line_ups"),
        ({"bots": BOTS, "payoff": "wins"}, "Did you mean 'win'"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(hatsim.InputError, match=message):
        hatsim.population(**arguments)
