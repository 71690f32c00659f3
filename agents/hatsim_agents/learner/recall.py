"""How well a network recalls the hidden cards, by how long ago each was shown."""

from typing import Any

import numpy as np
import torch

from hatsim.sdk.sweeps import share_by_group
from hatsim_agents.learner.rollouts import sample

AGES = {"0": 0, "1": 1, "2": 2, "3-4": 3, "5-8": 5, "9-16": 9, "17-32": 17, "33+": 33}
"""By name, the fewest passes of each group."""
TABLES, STEPS = 256, 64


@torch.inference_mode()
def recall_by_age(network: Any, env: Any, seed: int) -> dict[str, Any]:
    """Plays fresh games. A table is one observation of an estimate."""
    step, rng, tables = env.reset(seed=seed), np.random.default_rng(seed), np.arange(env.num_envs)
    device = next(network.parameters()).device
    states = torch.zeros(env.num_envs, env.players, network.hidden_state_size, device=device)
    right, asked = np.zeros((2, env.num_envs, len(AGES)), np.int64)
    for _ in range(STEPS):
        movers = tuple(torch.as_tensor(index, device=device) for index in (tables, step.seat))
        inputs = (torch.as_tensor(part, device=device) for part in (step.observation, step.action_mask != 0))
        log_probs, _, states[movers], recall = network(*inputs, states[movers])
        objects, ages = env.hidden_cards()
        table, card = np.nonzero(objects >= 0)
        group = np.searchsorted(list(AGES.values()), ages[table, card], side="right") - 1
        np.add.at(asked, (table, group), 1)
        np.add.at(right, (table, group), (recall.argmax(dim=2).cpu().numpy() == objects)[table, card])
        step = env.step(sample(log_probs.cpu().numpy(), rng))
        states[torch.as_tensor(step.ended, device=device)] = 0
    return {age: share_by_group(right[:, group], asked[:, group]) for group, age in enumerate(AGES)}
