"""Proximal policy optimisation (Schulman et al., 2017): the loss, and one update."""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F  # noqa: N812
from torch import Tensor

from hatsim_agents.learner.buffer import RolloutBuffer, minibatches
from hatsim_agents.learner.network import Network
from hatsim_agents.learner.settings import PPOConfig

VF_COEF, MAX_GRAD_NORM = 0.5, 0.5


class Metrics(NamedTuple):
    """Means over a minibatch, logged under these names."""

    policy_loss: Tensor
    value_loss: Tensor
    entropy: Tensor
    approximate_kl: Tensor


def ppo_loss(
    log_probs: Tensor,
    values: Tensor,
    actions: Tensor,
    old_log_probs: Tensor,
    old_values: Tensor,
    advantages: Tensor,
    config: PPOConfig,
) -> tuple[Tensor, Metrics]:
    """The clipped surrogate loss, plus the value loss, minus the entropy bonus.

    `log_probs` has a column for every action. `old_log_probs` has only that of the action taken.
    """
    log_ratio = log_probs.gather(1, actions[:, None])[:, 0] - old_log_probs
    ratio = log_ratio.exp()
    clipped_ratio = ratio.clamp(1 - config.clip, 1 + config.clip)
    normalized = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
    policy_loss = -torch.minimum(ratio * normalized, clipped_ratio * normalized).mean()
    value_loss = F.mse_loss(values, old_values + advantages)
    probs = log_probs.softmax(dim=1)  # `exp` is several times slower on illegal actions
    entropy = -(probs * log_probs).sum(dim=1).mean()
    approximate_kl = (ratio - 1 - log_ratio).mean()
    loss = policy_loss + VF_COEF * value_loss - config.entropy * entropy
    return loss, Metrics(policy_loss, value_loss, entropy, approximate_kl)


def update(
    network: Network,
    optimizer: torch.optim.Optimizer,
    buffer: RolloutBuffer,
    config: PPOConfig,
    rng: np.random.Generator,
) -> dict[str, float]:
    """Trains for `config.epochs` on the buffer's closed rows. Returns the mean of each of `Metrics`."""
    if not len(buffer.closed()):
        return {}
    device = next(network.parameters()).device
    columns = (
        buffer.observations,
        buffer.masks,
        buffer.actions,
        buffer.log_probs,
        buffer.values,
        buffer.advantages(config.discount, config.gae_lambda),
    )
    batch = [torch.as_tensor(column[: len(buffer)], device=device) for column in columns]
    hidden_states = torch.as_tensor(buffer.hidden_states[: len(buffer)], device=device)
    sequences = buffer.sequences(config.unroll) if network.hidden_state_size else buffer.closed()[:, None]
    history = []
    for _ in range(config.epochs):
        for packed, lengths in minibatches(sequences, config.batch, rng):
            rows = torch.as_tensor(packed, device=device)
            observations, masks, actions, old_log_probs, old_values, advantages = (
                column.index_select(0, rows) for column in batch
            )
            initial_states = hidden_states[rows[: lengths[0]]]
            log_probs, values, _ = network(observations, masks, initial_states, torch.as_tensor(lengths))
            loss, metrics = ppo_loss(
                log_probs, values, actions, old_log_probs, old_values, advantages, config
            )
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
            optimizer.step()
            history.append(torch.stack(metrics).detach())
    return dict(zip(Metrics._fields, torch.stack(history).mean(dim=0).tolist(), strict=True))
