"""One update of proximal policy optimisation."""

import numpy as np
import torch

from hatsim_agents.learner.experience import Experience, minibatches
from hatsim_agents.learner.network import Network
from hatsim_agents.learner.settings import Tuning

VALUE_WEIGHT, MAX_GRADIENT = 0.5, 0.5
MEASURES = ("policy_loss", "value_loss", "entropy", "approximate_kl")


def update(
    network: Network,
    optimiser: torch.optim.Optimizer,
    played: Experience,
    tuning: Tuning,
    rng: np.random.Generator,
) -> dict[str, float]:
    """Returns the means of `MEASURES`."""
    if not len(played.closed()):
        return {}
    device, count = next(network.parameters()).device, len(played)
    advantages = played.advantages(tuning.discount, tuning.gae_lambda)
    columns = (
        played.observations,
        played.masks,
        played.actions,
        played.log_chances,
        played.values,
        advantages,
    )
    data = [torch.as_tensor(column[:count], device=device) for column in columns]
    memories = torch.as_tensor(played.memories[:count], device=device)
    runs = played.runs(tuning.unroll) if network.memory_size else played.closed()[:, None]
    measures = []
    for _ in range(tuning.epochs):
        for packed, lengths in minibatches(runs, tuning.batch, rng):
            rows = torch.as_tensor(packed, device=device)
            seen, masks, actions, old_log_chances, old_values, advantage = (
                part.index_select(0, rows) for part in data
            )
            log_chances, values, _ = network(
                seen, masks, memories[rows[: lengths[0]]], torch.as_tensor(lengths)
            )
            log_ratio = log_chances.gather(1, actions[:, None])[:, 0] - old_log_chances
            ratio = log_ratio.exp()
            scaled = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
            clipped = ratio.clamp(1 - tuning.clip, 1 + tuning.clip)
            policy_loss = -torch.minimum(ratio * scaled, clipped * scaled).mean()
            value_loss = (values - old_values - advantage).square().mean()
            chances = log_chances.softmax(dim=1)  # `exp` is several times slower on illegal actions
            entropy = -(chances * log_chances).sum(dim=1).mean()
            optimiser.zero_grad()
            (policy_loss + VALUE_WEIGHT * value_loss - tuning.entropy * entropy).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT, foreach=True)
            optimiser.step()
            measures.append(
                torch.stack([policy_loss, value_loss, entropy, (ratio - 1 - log_ratio).mean()]).detach()
            )
    return dict(zip(MEASURES, torch.stack(measures).mean(dim=0).tolist(), strict=True))
