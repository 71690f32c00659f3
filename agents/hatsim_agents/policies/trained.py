"""The trained baselines that hatsim ships. Each file records the command that made it."""

from pathlib import Path
from typing import ClassVar

from hatsim.sdk import Parameters
from hatsim.sdk.agents import Sampling
from hatsim_agents.policies.policy import Policy

FOLDER = Path(__file__).parent / "baselines"


class NotAHat(Policy):
    """A network trained for four players with three slots of memory."""

    Settings: ClassVar[type[Parameters]] = Sampling
    name = "trained"

    def _path(self) -> Path:
        return FOLDER / "not_a_hat.npz"


class Hats(Policy):
    """A network trained for two players."""

    Settings: ClassVar[type[Parameters]] = Sampling
    name = "trained"

    def _path(self) -> Path:
        return FOLDER / "hats.npz"


class Tracker(Policy):
    """A network trained for four players and the full deck. It has no memory model."""

    Settings: ClassVar[type[Parameters]] = Sampling
    name = "tracker"

    def _path(self) -> Path:
        return FOLDER / "tracker.npz"


class Expert(Policy):
    """A network trained for two players, for longer than `trained`."""

    Settings: ClassVar[type[Parameters]] = Sampling
    name = "expert"

    def _path(self) -> Path:
        return FOLDER / "hats_expert.npz"
