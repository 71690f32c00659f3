"""Bots for That's Not a Hat with one deliberate fault each."""

import os
import random
import sys
import threading
from typing import ClassVar

import numpy as np

from hatsim.checks.faults import Fault
from hatsim_agents.not_a_hat.bluffer import Bluffer

BROKEN_BOTS = {}
"""By name: the class, the kind of fault and a phrase of the report."""


def broken(kind, phrase):
    def register(bot):
        BROKEN_BOTS[bot.__name__] = (bot, kind, phrase)
        return bot

    return register


def pick(view, number):
    """A legal action that depends on `number`. The chance of a refusal ends every game."""
    return view.legal_actions[number % len(view.legal_actions)]


class Sound:
    """Keeps count of its moves, and has no fault."""

    moves = 0

    def act(self, view, rng):
        self.moves += 1
        return pick(view, self.moves + int(rng.integers(1000)))


@broken(Fault.BOT_RAISED, "ZeroDivisionError")
class Raises(Sound):
    def act(self, view, rng):
        return super().act(view, rng) // (self.moves < 3)


@broken(Fault.ILLEGAL_MOVE, "'accept'")
class AlwaysAccepts:
    def act(self, view, rng):
        return "accept"


@broken(Fault.SEEDING, "numpy.random")
class UsesGlobalRandom:
    def act(self, view, rng):
        return random.choice(view.legal_actions)


@broken(Fault.SEEDING, "numpy.random")
class UsesGlobalNumpy:
    def act(self, view, rng):
        return np.random.choice(view.legal_actions)


@broken(Fault.SEEDING, "elsewhere than rng")
class UsesFreshEntropy:
    def act(self, view, rng):
        return np.random.default_rng().choice(view.legal_actions)


@broken(Fault.SEEDING, "elsewhere than rng")
class UsesItsOwnGenerator:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def act(self, view, rng):
        return self.rng.choice(view.legal_actions)


@broken(Fault.SEEDING, "outside its instance")
class CountsInItsClass:
    moves = 0

    def act(self, view, rng):
        CountsInItsClass.moves += 1
        return pick(view, CountsInItsClass.moves + int(rng.integers(1000)))


@broken(Fault.SHARED_STATE, "reset()")
class ForgetsToReset(Sound):
    def reset(self):
        pass


@broken(Fault.SHARED_STATE, "seats share")
class TellsTheOtherSeats:
    notes: ClassVar[list[int]] = []

    def reset(self):
        self.notes.clear()

    def act(self, view, rng):
        self.notes.append(view.seat)
        return pick(view, len(self.notes) + int(rng.integers(1000)))


@broken(Fault.CHANGED_VIEW, "wrote to the view")
class WritesToItsView(Sound):
    def act(self, view, rng):
        view.raw.public["passes"] = 99
        return super().act(view, rng)


@broken(Fault.COPYING, "deepcopy plays on differently")
class LosesItsCountWhenCopied(Sound):
    def __deepcopy__(self, memo):
        return type(self)()


@broken(Fault.COPYING, "pickle plays on differently")
class LosesItsCountWhenPickled(Sound):
    def __deepcopy__(self, memo):
        twin = type(self)()
        twin.moves = self.moves
        return twin

    def __getstate__(self):
        return {}


@broken(Fault.COPYING, "cannot pickle")
class HoldsALock(Sound):
    def __init__(self):
        self.lock = threading.Lock()


@broken(Fault.HIDDEN, "cannot see")
class Peeks:
    def act(self, view, rng):
        state = sys._getframe(1).f_locals["session"].state
        return pick(view, int(state["item"][view.gift.id]) + int(rng.integers(1000)))


@broken(Fault.COMPILED_PATH, "compiled and Python paths")
class LiesOnlyFromPython(Bluffer):
    def _attach(self):
        self._bot_state.view(self.BOT_STATE)["lies"] = 1


class DependsOnItsProcess(Sound):
    def __init__(self):
        self.home = os.getpid()

    def act(self, view, rng):
        return pick(view, super().act(view, rng) + (os.getpid() != self.home))
