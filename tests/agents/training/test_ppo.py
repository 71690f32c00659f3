"""PPO's loss and its gradients, against calculations by hand."""

from math import log

import pytest

from hatsim_agents.learner.settings import PPOConfig

pytestmark = pytest.mark.slow

# The ratios are 1.5, 0.5, 1.5 and 0.5.
# The advantages have mean 1 and deviation 2, so they become 1, 1, -1, -1.
PROBS = [[0.75, 0.25], [0.75, 0.25], [0.5, 0.5], [0.5, 0.5]]
ACTIONS = [0, 1, 0, 1]
OLD_PROBS = [0.5, 0.5, 1 / 3, 1.0]
ADVANTAGES = [3.0, 3.0, -1.0, -1.0]
OLD_VALUES = [1.0, 0.0, 2.0, -1.0]  # so the returns are 4, 3, 1, -2
VALUES = [2.0, 3.0, 2.0, 1.0]


def loss_of(**config):
    """The loss, the metrics, and the gradients by the logits and by the values. A third action is illegal."""
    import torch

    from hatsim_agents.learner.network import MASKED_LOGIT
    from hatsim_agents.learner.ppo import ppo_loss

    logits = torch.tensor([[*map(log, row), MASKED_LOGIT] for row in PROBS], requires_grad=True)
    values = torch.tensor(VALUES, requires_grad=True)
    loss, metrics = ppo_loss(
        logits.log_softmax(dim=1),
        values,
        torch.tensor(ACTIONS),
        torch.tensor(OLD_PROBS).log(),
        torch.tensor(OLD_VALUES),
        torch.tensor(ADVANTAGES),
        PPOConfig(**config),
    )
    loss.backward()
    return loss.item(), {name: x.item() for name, x in metrics._asdict().items()}, logits.grad, values.grad


@pytest.mark.parametrize(
    ("clip", "surrogates"),
    [(0.2, [1.2, 0.5, -1.5, -0.8]), (0.4, [1.4, 0.5, -1.5, -0.6]), (0.6, [1.5, 0.5, -1.5, -0.5])],
)
def test_the_loss_and_its_terms(clip, surrogates):
    loss, metrics, _, _ = loss_of(clip=clip, entropy=0.1)
    policy_loss = -sum(surrogates) / 4
    value_loss = (4 + 0 + 1 + 9) / 4
    entropy = (-0.75 * log(0.75) - 0.25 * log(0.25) + log(2)) / 2
    kl = ((0.5 - log(1.5)) + (-0.5 - log(0.5))) / 2
    assert metrics == pytest.approx(
        {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, "approximate_kl": kl},
        abs=1e-6,
    )
    assert loss == pytest.approx(policy_loss + 0.5 * value_loss - 0.1 * entropy, abs=1e-6)


def test_a_clipped_decision_and_an_illegal_action_get_no_gradient():
    _, _, by_logits, by_values = loss_of(clip=0.2, entropy=0)
    # Unclipped, it is -advantage * ratio / 4 * (one-hot action - probabilities).
    expected = [[0, 0, 0], [0.09375, -0.09375, 0], [0.1875, -0.1875, 0], [0, 0, 0]]
    assert by_logits.tolist() == [pytest.approx(row, abs=1e-6) for row in expected]
    # 0.5 * 2 * (value - return) / 4
    assert by_values.tolist() == pytest.approx([-0.5, 0, 0.25, 0.75])
