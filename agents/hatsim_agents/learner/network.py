"""The actor and the critic. `policies/inference.py` is the actor again, in NumPy."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from hatsim_agents.learner.settings import Tuning
from hatsim_agents.learner.wiring import Wiring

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
            values = layer(values.relu_() if number else values)
        return values


class Scorer(nn.Module):
    """Gives each legal action its logit, from the values wired to it and the actor's sense of the whole."""

    reads: Tensor
    traits: Tensor

    def __init__(self, wiring: Wiring, widths: list[int]) -> None:
        super().__init__()
        self.register_buffer("reads", torch.tensor(wiring.reads, dtype=torch.float32))  # as checkpoints are
        self.register_buffer("traits", torch.tensor(wiring.traits))
        self.first = nn.Linear(wiring.reads.shape[1] + wiring.traits.shape[1], widths[0])
        nn.init.normal_(self.first.weight, std=0.7)  # most inputs are small fractions
        self.rest = Tower([*widths, 1], last_gain=0.01)

    def forward(self, observations: Tensor, masks: Tensor, context: Tensor) -> Tensor:
        rows, actions = masks.nonzero(as_tuple=True)
        padded = nn.functional.pad(observations, (1, 0))
        places = (self.reads + 1).long().index_select(0, actions).add_(rows[:, None] * padded.shape[1])
        inputs = torch.cat([padded.take(places), self.traits.index_select(0, actions)], dim=1)
        scores = self.rest(self.first(inputs).add_(context.index_select(0, rows)).relu_())[:, 0]
        return torch.index_put(scores.new_full(masks.shape, ILLEGAL), (rows, actions), scores)


class Network(nn.Module):
    """Two towers. If it is recurrent, they share their first layer and a GRU after it."""

    def __init__(self, inputs: int, actions: int, tuning: Tuning, wiring: Wiring | None = None) -> None:
        super().__init__()
        widths = [inputs, *tuning.hidden]
        self.memory_size = widths[1] if tuning.recurrent else 0
        if tuning.recurrent:
            self.encoder = nn.Linear(inputs, self.memory_size)
            self.core = nn.GRU(self.memory_size, self.memory_size)
            widths = [2 * self.memory_size, *widths[2:]]
        self.scorer = Scorer(wiring, tuning.scorer) if wiring else None
        self.actor = Tower([*widths, tuning.scorer[0] if self.scorer else actions], last_gain=0.01)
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
        output = self.actor(features)
        logits = self.scorer(observations, masks, output) if self.scorer else output.where(masks, ILLEGAL)
        return logits.log_softmax(dim=1), self.critic(features)[:, 0], memories
