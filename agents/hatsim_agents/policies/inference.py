"""The learner's network, forward only, in NumPy."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from hatsim.sdk import Array


class Actor:
    """The policy of a checkpoint. It is immutable, so all seats can share one."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights
        self.hidden_state_size = (
            weights["core.weight_hh_l0"].shape[1] if "core.weight_hh_l0" in weights else 0
        )

    def __deepcopy__(self, memo: object) -> "Actor":
        return self

    def _linear(self, name: str, inputs: Array, suffix: str = "") -> Array:
        weights = self._weights
        return np.asarray(inputs @ weights[f"{name}.weight{suffix}"].T + weights[f"{name}.bias{suffix}"])

    def _mlp(self, name: str, x: Array) -> Array:
        x, layer = self._linear(f"{name}.0", x), 1
        while f"{name}.{layer}.bias" in self._weights:
            x, layer = self._linear(f"{name}.{layer}", np.maximum(x, 0)), layer + 1
        return x

    def _gru(self, x: Array, hidden: Array) -> Array:
        """One step of `torch.nn.GRU`, whose weights stack the reset, update and new gates."""
        x_reset, x_update, x_new = np.split(self._linear("core", x, "_ih_l0"), 3, axis=1)
        h_reset, h_update, h_new = np.split(self._linear("core", hidden, "_hh_l0"), 3, axis=1)
        reset, update = expit(x_reset + h_reset), expit(x_update + h_update)
        return np.asarray(update * hidden + (1 - update) * np.tanh(x_new + reset * h_new))

    def _score(self, observations: Array, masks: Array | None, context: Array) -> Array:
        reads, traits = self._weights["scorer.reads"].astype(np.intp), self._weights["scorer.traits"]
        logits = np.zeros((len(observations), len(reads)), np.float32)
        rows, actions = np.nonzero(np.ones_like(logits) if masks is None else masks)
        read = np.pad(observations, ((0, 0), (1, 0)))[rows[:, None], reads[actions] + 1]
        first = self._linear("scorer.first", np.concatenate([read, traits[actions]], axis=1))
        logits[rows, actions] = self._mlp("scorer.rest", np.maximum(first + context[rows], 0))[:, 0]
        return logits

    def __call__(
        self, observations: Array, hidden_states: Array, masks: Array | None = None
    ) -> tuple[Array, Array]:
        """Returns the logits and the GRU's next hidden states.

        The caller masks the logits: `masks` only lets the scorer skip illegal actions.
        """
        x = observations
        if self.hidden_state_size:
            encoded = np.maximum(self._linear("encoder", observations), 0)
            hidden_states = self._gru(encoded, hidden_states)
            x = np.concatenate([encoded, hidden_states], axis=1)
        x = self._mlp("actor", x)
        is_scored = "scorer.reads" in self._weights
        return self._score(observations, masks, x) if is_scored else x, hidden_states
