"""The networks for `ids`: a memory reads the events and says what it believes of each hidden card.

The actor never learns a name. It weighs those beliefs against the object in question, and names an object
by choosing whose belief to draw from. `policies/inference.py` has it again, in NumPy.
"""

import numpy as np
import torch
from torch import Tensor, nn

from hatsim_agents.learner.cores import CORES, GRU, MLP, rows_of
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.policies.own_network import MASKED_LOGIT, Outputs
from hatsim_agents.policies.reading import LOG_FLOOR, Events, Reader, tracks_of
from hatsim_agents.policies.spec import NetworkSpec

EMBEDDING = 16


class EventNetwork(nn.Module):
    has_recall = True
    hidden_state_size: int

    def __init__(self, spec: NetworkSpec, config: PPOConfig) -> None:
        super().__init__()
        self._spec, self._reader = spec, Reader(spec)
        width, *rest = config.hidden
        widths = [self._reader.table_size + width + 3 * spec.cards, *rest]
        outputs = len(self._reader.other_actions) + spec.variants * (spec.cards + 1)
        self.actor = MLP([*widths, outputs], output_gain=0.01)
        self.critic = MLP([*widths, 1], output_gain=1.0)

    def remember(self, events: Events, hidden_states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """By decision, the memory's output and its scores as [cards, objects]; and the next states."""
        raise NotImplementedError

    def forward(
        self, observations: Tensor, masks: Tensor, hidden_states: Tensor, lengths: Tensor | None = None
    ) -> Outputs:
        """The rows are laid out as for `Network`."""
        reader, ids = self._reader, observations.cpu().numpy()
        events = reader.events(ids, None if lengths is None else lengths.numpy())
        context, scores, hidden_states = self.remember(events, hidden_states)
        table, asked = (
            torch.as_tensor(read(ids), device=masks.device) for read in (reader.table, reader.asked)
        )
        beliefs, asked = scores.softmax(dim=2), asked[:, None, None].expand(-1, scores.shape[1], 1)
        fit = (beliefs.gather(2, (asked - 1).clamp(min=0)) * (asked > 0))[:, :, 0]
        sureness = beliefs.detach().amax(dim=2)
        features = torch.cat([table, context, fit, 0.25 * (fit / LOG_FLOOR).log1p(), sureness], dim=1)
        logits = self._logits(self.actor(features), beliefs).where(masks, MASKED_LOGIT)
        return Outputs(logits.log_softmax(dim=1), self.critic(features)[:, 0], hidden_states, scores)

    def _logits(self, output: Tensor, beliefs: Tensor) -> Tensor:
        """A name comes from one card's belief, or from all objects alike."""
        spec, count = self._spec, len(self._reader.other_actions)
        if not spec.variants:
            return output
        choice = output[:, count:].view(-1, spec.variants, spec.cards + 1)
        shares = choice.softmax(dim=2)
        names = shares[:, :, 1:] @ beliefs + shares[:, :, :1] / spec.objects
        names = (names + 1e-20).log() + choice.logsumexp(dim=2, keepdim=True)
        first = int(np.argmax(spec.named > 0))
        return torch.cat([output[:, :first], names.transpose(1, 2).flatten(1), output[:, first:count]], dim=1)


class SequenceNetwork(EventNetwork):
    """A general memory over all events. The objects' embeddings are tied to its output."""

    def __init__(self, spec: NetworkSpec, config: PPOConfig) -> None:
        super().__init__(spec, config)
        self.codes = nn.Embedding(self._reader.codes, EMBEDDING)
        self.objects = nn.Embedding(spec.objects + 1, EMBEDDING)
        self.core = CORES[config.network](2 * EMBEDDING, config.hidden[0])
        self.recall = nn.Linear(config.hidden[0], spec.cards * EMBEDDING)
        self.hidden_state_size = self.core.state_size

    def remember(self, events: Events, hidden_states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        parts = rows_of(self.codes.weight, events.codes), rows_of(self.objects.weight, events.objects)
        context, hidden_states = self.core.run(torch.cat(parts, dim=1), events.stream, hidden_states)
        scores = self.recall(context).view(len(context), -1, EMBEDDING) @ self.objects.weight[1:].T
        return context, scores, hidden_states


class ObjectNetwork(EventNetwork):
    """One small GRU follows each object, and is told of an event only whether it is about that object."""

    def __init__(self, spec: NetworkSpec, config: PPOConfig) -> None:
        super().__init__(spec, config)
        self.codes = nn.Embedding(2 * self._reader.codes, EMBEDDING)
        self.core = GRU(EMBEDDING, config.hidden[0])
        self.recall = nn.Linear(config.hidden[0], spec.cards)
        self.hidden_state_size = (spec.objects + 1) * (config.hidden[0] + 1)  # a flag, then the GRU's state

    def remember(self, events: Events, hidden_states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        ids, device = self._spec.objects + 1, hidden_states.device
        states = hidden_states.view(len(hidden_states) * ids, -1)
        tracks = tracks_of(events, states[:, 0].view(-1, ids).cpu().numpy() > 0)
        own = torch.as_tensor(tracks.sequences * ids + tracks.objects, device=device)
        tokens = rows_of(self.codes.weight, tracks.codes)
        outputs, last = self.core.run(tokens, tracks.stream, states.index_select(0, own)[:, 1:].contiguous())
        objects = tracks.objects[tracks.stream.sequence[tracks.stream.ends]]
        unmentioned = np.flatnonzero(objects == 0)
        context = rows_of(outputs, unmentioned[np.argsort(tracks.decisions[unmentioned])])
        scores = self.recall(context)[:, :, None].repeat(1, 1, ids)
        rows, columns = (torch.as_tensor(index, device=device) for index in (tracks.decisions, objects))
        scores[rows, :, columns] = self.recall(outputs)
        states = states.index_copy(0, own, nn.functional.pad(last.detach(), (1, 0), value=1.0))
        return context, scores[:, :, 1:], states.view_as(hidden_states)
