"""The learner's network, forward only, in NumPy."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from hatsim.compiled.jit import Array


class Actor:
    """Never changed once made, so that all seats can share one."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights
        self.memory_size = weights["core.weight_hh_l0"].shape[1] if "core.weight_hh_l0" in weights else 0

    def __deepcopy__(self, memo: object) -> "Actor":
        return self

    def _linear(self, name: str, inputs: Array, ending: str = "") -> Array:
        weights = self._weights
        return np.asarray(inputs @ weights[f"{name}.weight{ending}"].T + weights[f"{name}.bias{ending}"])

    def _tower(self, name: str, values: Array) -> Array:
        values, layer = self._linear(f"{name}.0", values), 1
        while f"{name}.{layer}.bias" in self._weights:
            values, layer = self._linear(f"{name}.{layer}", np.maximum(values, 0)), layer + 1
        return values

    def _score(self, observations: Array, masks: Array | None, context: Array) -> Array:
        reads, traits = self._weights["scorer.reads"].astype(np.intp), self._weights["scorer.traits"]
        logits = np.zeros((len(observations), len(reads)), np.float32)
        rows, actions = np.nonzero(np.ones_like(logits) if masks is None else masks)
        read = np.pad(observations, ((0, 0), (1, 0)))[rows[:, None], reads[actions] + 1]
        first = self._linear("scorer.first", np.concatenate([read, traits[actions]], axis=1))
        logits[rows, actions] = self._tower("scorer.rest", np.maximum(first + context[rows], 0))[:, 0]
        return logits

    def __call__(
        self, observations: Array, memories: Array, masks: Array | None = None
    ) -> tuple[Array, Array]:
        """The logits, and the memories for each seat's next decision. `masks` only saves work."""
        values = observations
        if self.memory_size:
            seen = np.maximum(self._linear("encoder", observations), 0)
            new_reset, new_keep, new = np.split(self._linear("core", seen, "_ih_l0"), 3, axis=1)
            old_reset, old_keep, old = np.split(self._linear("core", memories, "_hh_l0"), 3, axis=1)
            keep = expit(new_keep + old_keep)
            memories = keep * memories + (1 - keep) * np.tanh(new + expit(new_reset + old_reset) * old)
            values = np.concatenate([seen, memories], axis=1)
        values = self._tower("actor", values)
        is_scored = "scorer.reads" in self._weights
        return self._score(observations, masks, values) if is_scored else values, memories
