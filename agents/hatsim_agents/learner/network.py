"""The actor and the critic. `policies/inference.py` is the actor again, in NumPy."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from hatsim_agents.learner.settings import Tuning

ILLEGAL = -1e9


class Tower(nn.ModuleList):
    def __init__(self, widths: list[int], last_gain: float) -> None:
        layers = [nn.Linear(*pair) for pair in pairwise(widths)]
        for layer in layers:
            nn.init.orthogonal_(layer.weight, last_gain if layer is layers[-1] else 2**0.5)
            nn.init.zeros_(layer.bias)
        super().__init__(layers)

    def forward(self, values: Tensor) -> Tensor:
        for number, layer in enumerate(self):
            values = layer(values.relu() if number else values)
        return values


class Network(nn.Module):
    """Two towers. If it is recurrent, they share their first layer and a GRU after it."""

    def __init__(self, inputs: int, actions: int, tuning: Tuning) -> None:
        super().__init__()
        widths = [inputs, *tuning.hidden]
        self.memory_size = widths[1] if tuning.recurrent else 0
        if tuning.recurrent:
            self.encoder = nn.Linear(inputs, self.memory_size)
            self.core = nn.GRU(self.memory_size, self.memory_size)
            widths = [2 * self.memory_size, *widths[2:]]
        self.actor = Tower([*widths, actions], last_gain=0.01)
        self.critic = Tower([*widths, 1], last_gain=1.0)

    def forward(
        self, observations: Tensor, masks: Tensor, memories: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each decision's log-probabilities and value, and the memories after.

        With `lengths`, the rows are runs of one seat's decisions, packed as PyTorch packs sequences: the
        first decision of each run, then the second of each that has one, `lengths[t]` rows at a time.
        """
        features = observations
        if self.memory_size:
            seen = self.encoder(observations).relu()
            packed = nn.utils.rnn.PackedSequence(
                seen, torch.tensor([len(seen)]) if lengths is None else lengths
            )
            recalled, last = self.core(packed, memories[None])
            features, memories = torch.cat([seen, recalled.data], dim=1), last[0]
        logits = torch.where(masks, self.actor(features), ILLEGAL)
        return logits.log_softmax(dim=1), self.critic(features)[:, 0], memories
