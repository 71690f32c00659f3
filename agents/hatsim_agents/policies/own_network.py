"""A user's own `torch.nn.Module`, for the learner and as a bot's actor."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from hatsim import InputError
from hatsim.sdk import Array, quoted
from hatsim.sdk.agents import make_own
from hatsim_agents.policies.spec import NetworkSpec

MASKED_LOGIT = -1e9


class Outputs(NamedTuple):
    log_probs: Tensor
    values: Tensor
    hidden_states: Tensor
    recall: Tensor | None = None
    """Logits over the objects for each hidden card, as [rows, cards, objects]."""


class OwnNetwork(nn.Module):
    """The module sees one decision per row. This unrolls it over time, and masks its logits."""

    def __init__(self, name: str, spec: NetworkSpec) -> None:
        super().__init__()
        self.module, self._name = make_own(name, spec), quoted(name, 200)
        if not isinstance(self.module, nn.Module):
            raise InputError(f"the network {self._name} must be a torch.nn.Module")
        self.module.eval()  # dropout or batch statistics would make PPO's ratios wrong
        self.hidden_state_size = int(getattr(self.module, "state_size", 0))
        self._dtype = torch.int64 if spec.encoding == "ids" else torch.float32
        self.has_recall = self._check_outputs(spec) > 3

    def _check_outputs(self, spec: NetworkSpec) -> int:
        rows, size = 3, self.hidden_state_size
        try:
            outputs = self.module(torch.zeros(rows, spec.size, dtype=self._dtype), torch.zeros(rows, size))
            shapes = [tuple(output.shape) for output in outputs]
        except Exception as error:
            raise InputError(
                f"the network {self._name} failed in forward(observations, state), with "
                f"encoding={spec.encoding}: {type(error).__name__}: {error}"
            ) from error
        wanted = [(rows, spec.actions), (rows,), (rows, size), (rows, spec.cards, spec.objects)]
        if shapes not in (wanted, wanted[:3]):
            raise InputError(
                f"for {rows} rows the network {self._name} must return logits, values, the next state and "
                f"perhaps recall, of the shapes {wanted}, not {shapes}"
            )
        return len(shapes)

    def forward(
        self, observations: Tensor, masks: Tensor, hidden_states: Tensor, lengths: Tensor | None = None
    ) -> Outputs:
        steps = []
        for rows in torch.split(
            observations.to(self._dtype), len(masks) if lengths is None else lengths.tolist()
        ):
            logits, values, hidden_states, *recall = self.module(rows, hidden_states[: len(rows)])
            steps.append((logits, values, *recall))
        logits, values, *recall = (torch.cat(column) for column in zip(*steps, strict=True))
        return Outputs(logits.where(masks, MASKED_LOGIT).log_softmax(dim=1), values, hidden_states, *recall)


class OwnActor:
    def __init__(self, weights: Mapping[str, Array], name: str, spec: NetworkSpec) -> None:
        with torch.random.fork_rng(devices=[]):
            self._network = OwnNetwork(name, spec)
        try:
            self._network.load_state_dict({key: torch.tensor(array) for key, array in weights.items()})
        except RuntimeError as error:
            raise InputError(f"the checkpoint is not of the network {quoted(name, 200)}: {error}") from None
        self.hidden_size = self._network.hidden_state_size

    @torch.inference_mode()
    def __call__(self, observations: Array, masks: Array, hidden_states: Array) -> tuple[Any, Any]:
        outputs = self._network(*map(torch.as_tensor, (observations, masks, hidden_states)))
        return outputs.log_probs.numpy(), outputs.hidden_states.numpy()
