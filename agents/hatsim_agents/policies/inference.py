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
        self._depth = sum(name.startswith("actor.") and name.endswith(".bias") for name in weights)

    def __deepcopy__(self, memo: object) -> "Actor":
        return self

    def _linear(self, name: str, inputs: Array, ending: str = "") -> Array:
        weights = self._weights
        return np.asarray(inputs @ weights[f"{name}.weight{ending}"].T + weights[f"{name}.bias{ending}"])

    def __call__(self, observations: Array, memories: Array) -> tuple[Array, Array]:
        """The logits, and the memories for each seat's next decision."""
        values = observations
        if self.memory_size:
            seen = np.maximum(self._linear("encoder", observations), 0)
            new_reset, new_keep, new = np.split(self._linear("core", seen, "_ih_l0"), 3, axis=1)
            old_reset, old_keep, old = np.split(self._linear("core", memories, "_hh_l0"), 3, axis=1)
            keep = expit(new_keep + old_keep)
            memories = keep * memories + (1 - keep) * np.tanh(new + expit(new_reset + old_reset) * old)
            values = np.concatenate([seen, memories], axis=1)
        for layer in range(self._depth):
            values = self._linear(f"actor.{layer}", np.maximum(values, 0) if layer else values)
        return values, memories
