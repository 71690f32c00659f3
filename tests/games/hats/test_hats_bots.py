import math

import numpy as np
import polars as pl
import pytest
from hats_histories import chances, play_plan
from hats_support import after_main_action, favourite_score, hats_game, open_scores, outcome, sides_of
from support import play_randomly

import hatsim


def figure(results, bot, name="win_rate"):
    return results.summary["bots"][bot][name]


@pytest.mark.parametrize(
    ("bot", "rival", "players", "games", "bar"),
    [
        ("greedy", "random", 2, 2000, 0.9),
        ("perfect", "greedy", 2, 1000, 0.5),
        ("ismcts(simulations=1000)", "greedy", 2, 60, 0.75),
        ("ismcts(simulations=300)", "greedy", 3, 60, 1 / 3),
        ("ismcts(simulations=300)", "greedy", 4, 96, 1 / 2),
    ],
)
@pytest.mark.slow
def test_the_whole_interval_of_the_stronger_bot_clears_the_bar(bot, rival, players, games, bar):
    results = hatsim.tournament("hats", [bot, rival], players=players, games=games)
    assert figure(results, bot)["low"] > bar


def margin_after(view, move):
    spaces, collections, black_hats, hand = after_main_action(view, move)
    scores = open_scores(spaces, collections, black_hats)
    totals = [sum(scores[seat] for seat in side) for side in sides_of(view.players)]
    own = totals.pop(view.seat % len(totals))
    favourite = max(favourite_score(collections[view.seat], card) for card in hand)
    return own + favourite - max(totals)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_greedy_takes_the_best_immediate_margin(players):
    game, bot = hatsim.Game("hats", players=players, seed=1), hatsim.make_bot("hats", "greedy")
    rng, checked = np.random.default_rng(0), 0
    while not game.is_over:
        view = game.view()
        main = [move for move in view.legal_moves if move.startswith(("exchange", "black"))]
        if main:
            margins = {move: margin_after(view, move) for move in main}
            assert margins[game.action_name(bot.act(view, rng))] == max(margins.values())
            checked += 1
        play_randomly(game, 1)
    assert checked >= 8 * players


def test_feints_come_only_at_the_set_rate():
    bots = {"never": "bluffer(feints=0)", "some": "bluffer(feints=0.3)", "always": "bluffer(feints=1)"}
    results = hatsim.tournament("hats", bots | {"perfect": "perfect"}, games=1200)
    assert figure(results, "never", "feints")["value"] == figure(results, "perfect", "feints")["value"] == 0
    some, always = figure(results, "some", "feints"), figure(results, "always", "feints")
    assert 0 < some["low"] < some["high"] < always["low"]
    assert some["low"] < 0.3 * 7  # the last of eight turns has none
    assert results.rows["feints"].max() <= 7


@pytest.mark.parametrize(
    ("plan", "players", "seed"),
    [("x x " * 7 + "x r", 2, 3), ("x x x x " * 7 + "x x x s", 4, 23)],  # close games
    ids=["alone", "in a team"],
)
def test_advice_on_the_last_move_gives_the_sides_chance_to_win(plan, players, seed):
    game, steps = play_plan(plan, players, players - 1, seed)
    view = game.view()
    arrangements = chances(view, steps)
    bot = hatsim.make_bot("hats", "ismcts(simulations=20000, exploration=10)")
    advice = bot.advise(view, np.random.default_rng(0))
    assert sorted(entry.move for entry in advice) == sorted(view.legal_moves)
    exact = []
    for entry in advice:
        *table, (last,) = after_main_action(view, entry.move)
        share = 0
        for now, chance in arrangements.items():
            _, winners = outcome(*table, [*(min(hand) for hand in now.hands[:-1]), last])
            share += chance * (view.seat in winners) / sum(side[0] in winners for side in sides_of(players))
        assert entry.win_share == pytest.approx(share, abs=4 * math.sqrt(0.25 / entry.visits))
        exact.append(share)
    assert max(exact) - min(exact) > 0.2  # or any advice would pass
    assert exact[0] == pytest.approx(max(exact))


def test_advice_lists_every_move_by_visits_and_marks_those_not_tried():
    view = hats_game().view()
    advice = hatsim.make_bot("hats", "ismcts(simulations=10)").advise(view, np.random.default_rng(0))
    assert [entry.visits for entry in advice] == [1] * 10 + [0] * (len(view.legal_moves) - 10)
    assert all((entry.win_share is None) == (entry.visits == 0) for entry in advice)


def test_advice_cannot_depend_on_a_secret():
    bot = hatsim.make_bot("hats", "ismcts(simulations=200)")
    views = [hats_game(f"swap 1, give {card}", 4).view() for card in ("A1", "E6")]
    one, two = (bot.advise(view, np.random.default_rng(0)) for view in views)
    assert one == two


def test_a_waiting_seat_gets_no_advice():
    with pytest.raises(hatsim.IllegalMoveError, match="seat 1 is not to move"):
        hatsim.make_bot("hats", "ismcts").advise(hats_game().view(1))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_figures_are_the_means_of_rows_that_add_up(players):
    results = hatsim.tournament("hats", ["greedy", "random"], players=players, games=240)
    rows, parts = (
        results.rows,
        ["collection_points", "black_hats_points", "favourite_points", "cookie_points"],
    )
    assert (rows.select(pl.sum_horizontal(parts)).to_series() == rows["score"]).all()
    assert (rows["cookie_points"] == 5 * rows["cookies"]).all()
    assert rows.group_by("game").agg(pl.sum("cookies"))["cookies"].max() == 1
    greedy = rows.filter(bot="greedy")
    for name, column in {
        "win_rate": "win",
        "cookie_rate": "cookies",
        **{part: part for part in parts},
    }.items():
        assert figure(results, "greedy", name)["value"] == pytest.approx(greedy[column].mean())
    assert greedy["optional_actions"].max() == 0 < rows["optional_actions"].max() <= 8
    assert results.summary["win_rate_by_seat"][0]["value"] == pytest.approx(rows.filter(seat=0)["win"].mean())
