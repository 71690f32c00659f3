"""The trained baselines that hatsim ships. Each file records the command that made it."""

from pathlib import Path
from typing import ClassVar

from hatsim.sdk import Parameters
from hatsim_agents.policies.policy import Policy, Sampling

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
