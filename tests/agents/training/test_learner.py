"""The network and its rollouts."""

import numpy as np
import pytest

from hatsim_agents.learner.buffer import ENDED
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import make_tables
from hatsim_agents.policies.inference import Actor

pytestmark = pytest.mark.slow


def new_learner(against=(), settings=None, **config):
    import torch

    from hatsim_agents.learner.learner import Learner

    config = PPOConfig(**{"hidden": [16, 16], "tables": 8, "horizon": 40, "reward": "win"} | config)
    tables = make_tables("not_a_hat", against, {"memory": "slots"} | (settings or {}), config)
    return Learner(tables, config, 0, torch.device("cpu"))


@pytest.mark.parametrize("hidden", [[8], [8, 6, 7]])
@pytest.mark.parametrize("recurrent", [False, True])
def test_the_numpy_actor_equals_the_network(hidden, recurrent):
    import torch

    from hatsim_agents.learner.network import Network

    torch.manual_seed(0)
    network = Network(5, 4, PPOConfig(hidden=hidden, recurrent=recurrent)).requires_grad_(False)
    for weight in network.parameters():
        weight.normal_(std=0.5)
    actor = Actor({name: weight.numpy() for name, weight in network.state_dict().items()})
    ours = np.zeros((3, actor.hidden_state_size), np.float32)
    theirs = torch.zeros(3, network.hidden_state_size)
    for observations in torch.randn(4, 3, 5):
        log_probs, _, theirs = network(observations, torch.ones(3, 4, dtype=torch.bool), theirs)
        logits, ours = actor(observations.numpy(), ours)
        np.testing.assert_allclose(torch.tensor(logits).log_softmax(dim=1), log_probs, atol=1e-5)
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
    assert ours.any() == recurrent


@pytest.mark.parametrize("recurrent", [False, True])
def test_an_update_sees_the_probabilities_of_the_rollout(recurrent):
    """With no learning, packed sequences must reproduce what was computed one decision at a time."""
    import torch

    torch.manual_seed(0)
    learner = new_learner(recurrent=recurrent, learning_rate=0, unroll=3, batch=50)
    for weight in learner.network.actor.parameters():
        weight.data.normal_()
    for _ in range(3):
        assert learner.learn(1.0)[1]["approximate_kl"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("against", [[], ["bluffer"]])
@pytest.mark.parametrize(("max_passes", "worth"), [(2, 7), (1000, 0)])
def test_only_a_game_that_was_cut_off_is_worth_the_critics_value(against, max_passes, worth):
    # Nobody can take three penalties in two passes.
    learner = new_learner(against, {"max_passes": max_passes, "penalties": 3})
    last = learner.network.critic[-1].requires_grad_(False)
    last.weight.zero_()
    last.bias.fill_(7)
    learner.rollouts.collect()
    buffer = learner.rollouts.buffer
    ends = np.flatnonzero(buffer.next_row[: len(buffer)] == ENDED)
    assert len(ends) > 0
    assert buffer.advantages(0.5, 0.9)[ends] == pytest.approx(buffer.rewards[ends] + 0.5 * worth - 7)


def test_in_self_play_the_seats_last_decisions_get_the_payoffs():
    learner = new_learner(settings={"players": 2}, past_share=0, horizon=100)
    learner.rollouts.collect()
    buffer = learner.rollouts.buffer
    rewards, is_last = buffer.rewards[: len(buffer)], buffer.next_row[: len(buffer)] == ENDED
    assert not rewards[~is_last].any()
    assert (rewards[is_last] == 0.5).sum() == (rewards[is_last] == -0.5).sum() > 8


def test_a_past_selfs_decisions_are_not_learned_from():
    alone, mixed = (new_learner(past_share=share, horizon=100) for share in (0, 1))
    for learner in (alone, mixed):
        learner.learn(1.0)  # the first games are all the learner's
    assert alone.learn(1.0)[0] == 8 * 100
    assert 0.15 < mixed.learn(1.0)[0] / (8 * 100) < 0.35  # one seat of four


@pytest.mark.parametrize("against", [[], ["bluffer"]])
def test_the_size_of_a_checkpoint_is_known_beforehand(against):
    from hatsim_agents.learner.sizes import checkpoint_bytes

    learner = new_learner(against, pool_every=1, pool_size=2, recurrent=True)
    for _ in range(3):
        learner.learn(1.0)
    size = sum(array.nbytes for array in learner.arrays().values() if array.ndim)
    assert checkpoint_bytes(learner.rollouts._tables.setup, learner.config, not against) == size


def test_restoring_brings_back_the_weights_the_optimiser_and_the_pool():
    first, second = (new_learner(pool_every=1, pool_size=2, recurrent=True) for _ in range(2))
    for _ in range(3):
        first.learn(1.0)
    second.restore(stored := first.arrays())
    assert {name.split("/")[1] for name in stored if name.startswith("pool/")} == {"0", "1"}
    assert any(name.startswith("adam/") for name in stored)
    np.testing.assert_equal(second.arrays(), stored)
