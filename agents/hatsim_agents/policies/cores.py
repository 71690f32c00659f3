"""The layers of `learner/cores.py` again, in NumPy, for one decision of each sequence."""

import numpy as np
from scipy.special import softmax

from hatsim.sdk import Array
from hatsim_agents.policies.reading import HEADS, LAYERS, WINDOW, Stream, attention_bias, recent_tokens


def _sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))  # several times faster than SciPy's expit


class Weights(dict[str, Array]):
    """A checkpoint's arrays, under PyTorch's names."""

    def linear(self, name: str, inputs: Array, suffix: str = "") -> Array:
        return np.asarray(inputs @ self[f"{name}.weight{suffix}"].T + self[f"{name}.bias{suffix}"])

    def mlp(self, name: str, x: Array) -> Array:
        x, layer = self.linear(f"{name}.0", x), 1
        while f"{name}.{layer}.bias" in self:
            x, layer = self.linear(f"{name}.{layer}", np.maximum(x, 0)), layer + 1
        return x

    def state_size(self, core: str) -> int:
        if core == "attention":
            return LAYERS * WINDOW * 2 * len(self["core.embed.bias"])
        return 0 if core == "mlp" else int(self["core.weight_hh_l0"].shape[1]) * (1 + (core == "lstm"))

    def core(self, kind: str, tokens: Array, stream: Stream, states: Array) -> tuple[Array, Array]:
        """Each sequence's output after its last token, and its next state."""
        if kind == "mlp":
            recent = np.pad(tokens, ((1, 0), (0, 0)))[recent_tokens(stream)].reshape(len(states), -1)
            return np.maximum(self.linear("core", recent), 0), states
        if kind == "attention":
            return self._attend(tokens, stream, states)
        cell, states = self._gru if kind == "gru" else self._lstm, states.copy()
        gates, by_time = self.linear("core", tokens, "_ih_l0"), np.argsort(stream.time, kind="stable")
        for step in np.split(by_time, np.bincount(stream.time).cumsum()[:-1]):
            states[stream.sequence[step]] = cell(gates[step], states[stream.sequence[step]])
        return states[:, : self["core.weight_hh_l0"].shape[1]], states

    def _gru(self, from_input: Array, hidden: Array) -> Array:
        """PyTorch stacks the reset, update and new gates."""
        from_hidden, width = self.linear("core", hidden, "_hh_l0"), hidden.shape[1]
        gates = _sigmoid(from_input[:, :-width] + from_hidden[:, :-width])
        reset, update = gates[:, :width], gates[:, width:]
        new = np.tanh(from_input[:, -width:] + reset * from_hidden[:, -width:])
        return np.asarray(update * hidden + (1 - update) * new)

    def _lstm(self, from_input: Array, state: Array) -> Array:
        hidden, cell = np.split(state, 2, axis=1)
        write, keep, new, show = np.split(from_input + self.linear("core", hidden, "_hh_l0"), 4, axis=1)
        cell = _sigmoid(keep) * cell + _sigmoid(write) * np.tanh(new)
        return np.concatenate([_sigmoid(show) * np.tanh(cell), cell], axis=1)

    def _norm(self, name: str, x: Array) -> Array:
        scaled = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        return np.asarray(scaled * self[f"{name}.weight"] + self[f"{name}.bias"])

    def _attend(self, tokens: Array, stream: Stream, states: Array) -> tuple[Array, Array]:
        x, count, lengths = self.linear("core.embed", tokens), len(states), np.bincount(stream.sequence)
        steps, width = lengths.max(), x.shape[1]
        past, kept, bias = states.reshape(count, LAYERS, WINDOW, -1), [], attention_bias(steps)
        for layer in range(LAYERS):
            name, new = f"core.blocks.{layer}", np.zeros((count, steps, 3 * width), np.float32)
            new[stream.sequence, stream.time] = self.linear(
                f"{name}.project", self._norm(f"{name}.before", x)
            )
            cache = np.concatenate([past[:, layer], new[:, :, width:]], axis=1)
            queries, keys, values = (
                part.reshape(count, -1, HEADS, width // HEADS).transpose(0, 2, 1, 3)
                for part in (new[:, :, :width], cache[:, :, :width], cache[:, :, width:])
            )
            scores = queries @ keys.transpose(0, 1, 3, 2) * (width // HEADS) ** -0.5 + bias
            mixed = (softmax(scores, axis=3) @ values)[stream.sequence, :, stream.time].reshape(-1, width)
            x = x + self.linear(f"{name}.merge", mixed)
            x = x + self.mlp(f"{name}.feed", self._norm(f"{name}.between", x))
            kept.append(cache[np.arange(count)[:, None], lengths[:, None] + np.arange(WINDOW)])
        return self._norm("core.norm", x[stream.ends]), np.stack(kept, axis=1).reshape(count, -1)
