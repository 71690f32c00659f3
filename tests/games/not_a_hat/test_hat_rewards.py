import numpy as np
import pytest
from support import DRAWS, hat_record

import hatsim


def played(moves, start=(), draws=DRAWS, reward=None, **options):
    """The environment, and its rewards after each move."""
    env, rewards = hatsim.env(players=3, reward=reward, **options), []
    env.reset(seed=0, options={"record": hat_record(start, draws, **options)})
    for move in moves:
        env.step(move)
        rewards.append(list(env.rewards.values()))
    return env, rewards


def test_a_shared_win_is_paid_at_the_end_and_sums_to_zero():
    env, rewards = played(["claim hat", "refuse"] * 2, penalties=2)
    assert rewards[:3] == [[0, 0, 0]] * 3
    assert rewards[3] == pytest.approx([-1 / 3, 1 / 6, 1 / 6])
    assert all(env.terminations.values())


def test_the_score_reward_is_minus_one_for_each_penalty_when_it_is_taken():
    _, rewards = played(["claim hat", "refuse", "claim clock", "refuse", "claim hat"], reward="score")
    assert rewards == [[0, 0, 0], [-1, 0, 0], [0, 0, 0], [0, 0, -1], [0, 0, 0]]


def test_penalties_in_the_starting_record_are_not_paid_again():
    assert played(["claim clock"], ["claim hat", "refuse"], reward="score")[1] == [[0, 0, 0]]


def test_a_new_round_pays_nothing_back():
    moves = ["claim hat", "refuse"] * 2
    _, rewards = played(moves, draws=[DRAWS] * 2, reward="score", rounds=2, penalties=1)
    assert rewards == [[0, 0, 0], [-1, 0, 0], [0, 0, 0], [0, -1, 0]]


def test_a_capped_game_is_truncated_and_pays_no_win():
    env, rewards = played(["claim hat", "refuse"], max_passes=1)
    assert rewards[-1] == [0, 0, 0]
    assert (list(env.truncations.values()), list(env.terminations.values())) == ([True] * 3, [False] * 3)
    batch = hatsim.batch_env(num_envs=8, max_passes=1)
    batch.reset(seed=0)
    step = [batch.step(batch.sample_actions()) for _ in range(2)][-1]
    assert step.truncated.all()
    assert not step.terminated.any()
    assert not step.rewards.any()


def test_a_batch_pays_each_penalty_once_through_several_rounds():
    batch = hatsim.batch_env(num_envs=4, rounds=3, penalties=1, reward="score")
    batch.reset(seed=0)
    paid, games = np.zeros(4), 0
    for _ in range(100):
        step = batch.step(batch.sample_actions())
        paid += step.rewards.sum(axis=1)
        assert (paid[step.ended] == -3).all()
        paid[step.ended], games = 0, games + len(step.ended)
    assert games > 10
