"""`bluffing` pays for adapting to hidden types, and for nothing simpler."""

import runpy
from functools import cache
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from support import slow_but_the_first

import hatsim
from hatsim.bots.tensor import TensorSeats
from hatsim.core.tasks import TASKS
from hatsim.suite.single_game import TaskGame
from hatsim_agents.not_a_hat.typecast import TYPES

TASK = TASKS["bluffing"]
POINT_AT_GIFT = 11
ATTACKS = runpy.run_path(str(Path(__file__).parents[2] / "experiments/suite/attacks.py"))


def score(bot, games):
    return hatsim.evaluate(bot, "bluffing", games=games).summary["tasks"]["bluffing"]["score"]


@cache
def margin(bot, opponent_type):
    against = f"typecast(types=[{opponent_type}])"
    rows = hatsim.tournament(
        TASK.game, {"agent": bot}, against=against, games=800, seed=1, **TASK.options
    ).rows
    return rows.filter(rows["bot"] != "agent")["score"].mean() - rows.filter(bot="agent")["score"].mean()


@pytest.mark.parametrize(
    ("always", "never", "pays_against", "costs_against"),
    [
        ("boldness=1, suspicion=-1", "boldness=-1, suspicion=-1", "trusting", "doubting"),
        ("boldness=-1, suspicion=0.3", "boldness=-1, suspicion=-1", "lying", "trusting"),
    ],
)
def test_the_types_call_for_opposite_replies(always, never, pays_against, costs_against):
    always = f"profiler(adapts=false, {always})"
    never = f"profiler(adapts=false, {never})"
    assert margin(always, pays_against) > margin(never, pays_against) + 0.5
    assert margin(always, costs_against) < margin(never, costs_against) - 0.5


@pytest.mark.parametrize(
    "bot",
    slow_but_the_first(
        [
            "selfplay",
            "habitual(lies=0.2, doubts=0.2)",
            "habitual(lies=1)",
            "habitual(doubts=1)",
            "profiler(adapts=false)",
            "profiler(adapts=false, suspicion=-0.1)",
            "profiler(adapts=false, boldness=1, suspicion=-0.1)",
        ]
    ),
)
def test_a_rule_that_ignores_whom_it_faces_scores_low(bot):
    assert score(bot, 2000)["high"] < 0.6


@pytest.mark.slow
def test_lying_unless_the_card_was_just_shown_scores_low():
    assert score(ATTACKS["LieUnlessShown"], 300)["high"] < 0.6


def test_the_reference_adapts_with_a_sealed_view():
    assert score(TASK.strong, 2000)["low"] > 0.6


def test_each_seat_keeps_a_type_that_the_deal_does_not_decide():
    games = 120
    drawn = np.zeros((games, 4), int)
    rng = np.random.default_rng(0)
    bots = [hatsim.make_bot(TASK.game, TASK.opponent) for _ in range(4)]
    for number in range(games):
        game = hatsim.Game(TASK.game, memory=TASK.memory, seed=0, **TASK.options)
        for bot in bots:
            bot.reset()
        for _ in range(16):
            seat = game.to_move
            if seat is None:
                break
            game.play(bots[seat].act(game.view(), rng))
            [kept] = bots[seat].hidden_state
            assert drawn[number, seat] in (0, kept)
            drawn[number, seat] = kept
    # The deal is the same each time, so only the bots' private random numbers decide.
    shares = np.bincount(drawn[drawn > 0])[1:] / np.count_nonzero(drawn)
    assert shares == pytest.approx([1 / len(TYPES)] * len(TYPES), abs=0.08)


@pytest.mark.gymnasium
def test_the_seats_of_compiled_tables_draw_their_types_apart_and_anew(monkeypatch):
    seats = []
    begin = TensorSeats.__init__
    monkeypatch.setattr(
        TensorSeats, "__init__", lambda self, *rest: (begin(self, *rest), seats.append(self))[0]
    )
    tables = gymnasium.make_vec(TASK.gymnasium_id, 2000, actions="relative")
    games = []
    for seed in (0, 1):
        tables.reset(seed=seed)
        for _ in range(6):
            masks = tables.unwrapped.action_masks()
            tables.step(np.where(masks[:, POINT_AT_GIFT], POINT_AT_GIFT, masks.argmax(axis=1)))
        [states] = seats[-1]._hidden_states.values()
        games.append(states[:, :, 0].copy())
    for first, second in ((games[0][:, 0], games[0][:, 1]), (games[0][:, 2], games[1][:, 2])):
        have_drawn = (first > 0) & (second > 0)
        assert have_drawn.sum() > 300
        assert np.mean(first[have_drawn] == second[have_drawn]) == pytest.approx(1 / len(TYPES), abs=0.07)


def test_no_prompt_or_info_names_a_type():
    env = hatsim.text_env(task="bluffing")
    prompt, info = env.reset(seed=0)
    is_over = False
    while not is_over:
        assert not any(name in f"{prompt} {info}" for name in TYPES if name != "lying")
        prompt, _, is_over, _, info = env.step(f"Move: {info['legal_moves'][0]}")


@pytest.mark.parametrize("number", range(4))
def test_a_single_game_shows_the_agent_only_its_seat(number):
    game = TaskGame("bluffing", number)
    seats = set()
    while game.view:
        seats.add(game.view.seat)
        game.play(game.view.legal_moves[0])
    assert len(seats) == 1


def test_the_results_ask_for_the_gain_beside_the_score():
    assert "hatsim exploit" in " ".join(str(hatsim.evaluate("careful", "bluffing", games=8)).split())
    assert "exploit" not in str(hatsim.evaluate("careful", "calling", games=8))
