"""The learner's networks, forward only and one decision at a time, in NumPy."""

from collections.abc import Mapping

import numpy as np
from scipy.special import logsumexp, softmax

from hatsim.sdk import Array
from hatsim_agents.policies.cores import Weights
from hatsim_agents.policies.reading import LOG_FLOOR, Events, Reader, stream_of, tracks_of
from hatsim_agents.policies.spec import NetworkSpec


class Actor:
    """The policy of a network that reads `features`."""

    def __init__(self, weights: Mapping[str, Array], network: str) -> None:
        self._weights, self._network = Weights(weights), network
        self.hidden_size = 0 if network == "mlp" else self._weights.state_size(network)

    def _score(self, observations: Array, masks: Array, context: Array) -> Array:
        weights = self._weights
        reads, traits = weights["scorer.reads"].astype(np.intp), weights["scorer.traits"]
        logits = np.zeros((len(observations), len(reads)), np.float32)
        rows, actions = np.nonzero(masks)
        read = np.pad(observations, ((0, 0), (1, 0)))[rows[:, None], reads[actions] + 1]
        first = weights.linear("scorer.first", np.concatenate([read, traits[actions]], axis=1))
        logits[rows, actions] = weights.mlp("scorer.rest", np.maximum(first + context[rows], 0))[:, 0]
        return logits

    def __call__(self, observations: Array, masks: Array, hidden_states: Array) -> tuple[Array, Array]:
        """Returns the logits, which the caller masks, and the next hidden states."""
        x, weights = observations, self._weights
        if self.hidden_size:
            encoded = np.maximum(weights.linear("encoder", observations), 0)
            stream = stream_of(np.ones(len(x), np.int64), None)
            outputs, hidden_states = weights.core(self._network, encoded, stream, hidden_states)
            x = np.concatenate([encoded, outputs], axis=1)
        x = weights.mlp("actor", x)
        return self._score(observations, masks, x) if "scorer.reads" in weights else x, hidden_states


class EventActor:
    """The policy of a network that reads `ids`."""

    def __init__(self, weights: Mapping[str, Array], network: str, spec: NetworkSpec) -> None:
        self._weights, self._network, self._spec, self._reader = Weights(weights), network, spec, Reader(spec)
        if network == "objects":
            self.hidden_size = (spec.objects + 1) * (self._weights.state_size("gru") + 1)
        else:
            self.hidden_size = self._weights.state_size(network)

    def _by_object(self, events: Events, hidden_states: Array) -> tuple[Array, Array, Array]:
        weights, states = self._weights, hidden_states.reshape(len(hidden_states), self._spec.objects + 1, -1)
        tracks, states = tracks_of(events, states[:, :, 0] > 0), states.copy()
        own = tracks.sequences, tracks.objects
        tokens = weights["codes.weight"][tracks.codes]
        outputs, _ = weights.core("gru", tokens, tracks.stream, states[*own, 1:])
        states[*own, 0], states[*own, 1:] = 1, outputs
        context = states[:, 0, 1:]
        scores = weights.linear("recall", context)[:, :, None].repeat(self._spec.objects + 1, axis=2)
        scores[tracks.sequences, :, tracks.objects] = weights.linear("recall", outputs)
        return context, scores[:, :, 1:], states.reshape(hidden_states.shape)

    def _by_sequence(self, events: Events, hidden_states: Array) -> tuple[Array, Array, Array]:
        weights, embeddings = self._weights, self._weights["objects.weight"]
        tokens = np.concatenate([weights["codes.weight"][events.codes], embeddings[events.objects]], axis=1)
        context, hidden_states = weights.core(self._network, tokens, events.stream, hidden_states)
        queries = weights.linear("recall", context).reshape(-1, embeddings.shape[1])
        return (
            context,
            (queries @ embeddings[1:].T).reshape(len(context), self._spec.cards, -1),
            hidden_states,
        )

    def __call__(self, observations: Array, masks: Array, hidden_states: Array) -> tuple[Array, Array]:
        spec, reader, rows = self._spec, self._reader, len(observations)
        remember = self._by_object if self._network == "objects" else self._by_sequence
        context, scores, hidden_states = remember(reader.events(observations, None), hidden_states)
        beliefs, asked = softmax(scores, axis=2), reader.asked(observations)
        fit = beliefs[np.arange(rows), :, asked - 1] * (asked > 0)[:, None]
        parts = (
            reader.table(observations),
            context,
            fit,
            0.25 * np.log1p(fit / LOG_FLOOR),
            beliefs.max(axis=2),
        )
        output = self._weights.mlp("actor", np.concatenate(parts, axis=1))
        logits, count = np.empty((rows, spec.actions), np.float32), len(reader.other_actions)
        logits[:, reader.other_actions] = output[:, :count]
        if spec.variants:
            choice = output[:, count:].reshape(rows, spec.variants, spec.cards + 1)
            shares = softmax(choice, axis=2)
            names = shares[:, :, 1:] @ beliefs + shares[:, :, :1] / spec.objects
            names = np.log(names + 1e-20) + logsumexp(choice, axis=2, keepdims=True)
            logits[:, spec.named > 0] = names.transpose(0, 2, 1).reshape(rows, -1)
        return logits, hidden_states
