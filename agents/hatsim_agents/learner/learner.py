"""A network in training, with all that must survive a restart."""

from collections.abc import Mapping

import numpy as np
import torch

from hatsim.compiled.jit import Array
from hatsim.errors import InputError, quoted
from hatsim_agents.learner import ppo
from hatsim_agents.learner.network import Network
from hatsim_agents.learner.rollouts import Rollouts
from hatsim_agents.learner.settings import Tuning
from hatsim_agents.learner.tables import Tables
from hatsim_agents.learner.wiring import wiring_of


def usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        raise InputError(f"cannot use the device {quoted(name)}: {str(error).splitlines()[0]}") from None
    return device


class Learner:
    def __init__(
        self, tables: Tables, tuning: Tuning, seed: int, device: torch.device, updates: int = 0
    ) -> None:
        self.tuning, self.updates, self._rng = tuning, updates, np.random.default_rng([seed, updates])
        setup = tables._setup
        wiring = wiring_of(setup) if tuning.scorer else None
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = Network(setup.layout.size, setup.action_count, tuning, wiring).to(device)
        self._optimiser = torch.optim.Adam(self.network.parameters(), eps=1e-5, fused=True)
        self.rollouts = Rollouts(tables, self.network, tuning, self._rng)

    def learn(self, remaining: float) -> tuple[int, dict[str, float]]:
        """Plays and updates once, with this share of the run to go. Returns the decisions, and measures."""
        if self.updates % self.tuning.pool_every == 0:
            self.rollouts.add_past_self(self.updates // self.tuning.pool_every)
        decisions, returns = self.rollouts.collect()
        self._optimiser.param_groups[0]["lr"] = self.tuning.learning_rate * remaining
        measures = ppo.update(self.network, self._optimiser, self.rollouts.experience, self.tuning, self._rng)
        self.updates += 1
        return decisions, measures | ({"mean_return": float(np.mean(returns))} if returns else {})

    def arrays(self) -> dict[str, Array]:
        """The network's weights by their own names, and the rest under prefixes that end in a slash."""
        tensors = dict(self.network.state_dict())
        for name, weight in self.network.named_parameters():
            tensors |= {f"adam/{name}/{key}": value for key, value in self._optimiser.state[weight].items()}
        for number, past in enumerate(self.rollouts.pool):
            tensors |= past.state_dict(prefix=f"pool/{number}/")
        return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        device = next(self.network.parameters()).device

        def under(prefix: str) -> dict[str, torch.Tensor]:
            inside = {
                name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)
            }
            return {
                name: torch.tensor(array, device=device) for name, array in inside.items() if "/" not in name
            }

        self.start_from(arrays)
        for name, weight in self.network.named_parameters():
            self._optimiser.state[weight] = under(f"adam/{name}/")
        while weights := under(f"pool/{len(self.rollouts.pool)}/"):
            self.rollouts.add_past_self(len(self.rollouts.pool))
            self.rollouts.pool[-1].load_state_dict(weights)

    def start_from(self, arrays: Mapping[str, Array]) -> None:
        """Takes a checkpoint's weights. A policy file has no critic, which then starts afresh."""
        weights = self.network.state_dict()
        for name in {*weights, *(name for name in arrays if "/" not in name)}:
            if name not in arrays and name.startswith("critic."):
                continue
            if name not in arrays or name not in weights or arrays[name].shape != weights[name].shape:
                raise InputError(
                    f"its network differs in {name}; give the hidden, scorer and recurrent that it had"
                )
            weights[name].copy_(torch.tensor(arrays[name]))
