"""A model of sb3-contrib's MaskablePPO as a bot."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from hatsim import InputError, View
from hatsim.sdk import Array, Parameters
from hatsim.sdk.agents import needs
from hatsim_agents.policies.policy import NetworkBot, Sampling


class ModelSettings(Sampling):
    path: Path = Field(description="the model's zip file, which holds pickles: load only your own")
    memory: str | None = Field(None, description="as in the environment that it was trained in")
    encoding: str = Field("features", description="as in that environment")
    history: int | None = Field(None, description="as in that environment")
    objects: bool | None = Field(None, description="as in that environment")


class _Shared:
    def __init__(self, policy: Any) -> None:
        self.policy = policy

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


class MaskablePpo(NetworkBot):
    """Plays a MaskablePPO model that was trained in one of hatsim's environments."""

    Settings: ClassVar[type[Parameters]] = ModelSettings
    name = "maskable_ppo"

    def __init__(self, **parameters: Any) -> None:
        super().__init__(**parameters)
        with needs("sb3"):
            import torch
            from sb3_contrib import MaskablePPO
        path = self.settings.path.expanduser()
        if path.suffix == ".npz" or path.is_dir():
            raise InputError(
                f"{path} is no model's zip file; a run of hatsim train plays as policy(path=...)"
            )
        if not path.exists() and not (path := Path(f"{path}.zip")).exists():
            raise InputError(f"there is no file {self.settings.path}")
        try:
            # With the model's own seed, loading would reseed the caller's global generators.
            with path.open("rb") as file, torch.random.fork_rng(devices=[]):
                self._model = _Shared(MaskablePPO.load(file, device="cpu", seed=None).policy.eval())
        except Exception as error:  # unpickling can raise anything
            raise InputError(f"cannot read {path} as a MaskablePPO model: {error}") from None
        self.view_memory = self.settings.memory
        self._encoding = self.settings.model_dump(
            include={"encoding", "history", "objects"}, exclude_none=True
        )

    @classmethod
    def for_rerun(cls, arguments: dict[str, Any]) -> None:
        """Refuses reruns: a stored run must not trigger loading a model file, which holds pickles."""

    def prepare(self, view: View) -> None:
        policy, encoder = self._model.policy, view.raw.setup.encoder_for(view.seat, self._encoding)
        space = policy.observation_space
        theirs = (space["observation"] if space.shape is None else space).shape[0], int(policy.action_space.n)
        if theirs != (encoder.layout.size, encoder.action_count):
            raise InputError(
                f"{self.settings.path} takes {theirs[0]} values and has {theirs[1]} actions, but this table "
                f"gives {encoder.layout.size} and has {encoder.action_count}. Use the game options of its "
                "training, and give the bot the same memory, encoding and history"
            )

    def logits(self, bots: Sequence[Any], views: Sequence[View]) -> Array:
        import torch

        policy = self._model.policy
        seen: Any = np.stack([view.observation(**self._encoding) for view in views])
        if policy.observation_space.shape is None:
            masks = np.stack([view.raw.mask[: policy.action_space.n] for view in views])
            seen = {"observation": seen, "action_mask": masks}
        with torch.no_grad():
            return np.asarray(policy.get_distribution(policy.obs_to_tensor(seen)[0]).distribution.logits)
