"""What a network is told about its inputs and outputs."""

from typing import Any

import numpy as np

from hatsim.sdk import Array
from hatsim.sdk.agents import Naming, Setup

NETWORKS = ("mlp", "gru", "lstm", "attention", "objects")


class NetworkSpec:
    def __init__(self, setup: Setup) -> None:
        layout, definition = setup.layout, setup.definition
        self.encoding: str = setup.encoding.encoding
        self.size, self.actions = layout.size, setup.env_action_count
        self.slices, self.shapes = layout.slices, layout.shapes
        self.high: Array = layout.high
        """The largest value of each entry of an observation."""
        self.naming: Naming | None = None
        self.objects = self.cards = self.variants = 0
        """How many objects there are, positions in `hidden_cards()`, and actions that name each object."""
        self.named: Array = np.zeros(self.actions, np.int64)
        """By action, the id of the object that it names, counted from 1 as in `ids`; 0 for none."""
        if definition.training.naming and definition.hidden_card_count:
            self.naming = naming = definition.training.naming(setup.options)
            self.objects, self.cards = naming.objects, definition.hidden_card_count(setup.options)
            self.variants = 0 if setup.relative_actions else naming.variants
            ids = np.arange(1, self.objects + 1).repeat(self.variants)
            self.named[naming.first_action : naming.first_action + len(ids)] = ids

    def part(self, observations: Any, name: str) -> Any:
        """One slice of a batch of observations, in its shape."""
        return observations[:, self.slices[name]].reshape(len(observations), *self.shapes[name])
