"""The bot that plays a checkpoint."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from hatsim import HatsimError, InputError, View
from hatsim.sdk import Array, Parameters, quoted
from hatsim.sdk.agents import Sampling, Setup, TensorBot, needs
from hatsim_agents.policies import checkpoint
from hatsim_agents.policies.checkpoint import POLICY_FILE, Checkpoint
from hatsim_agents.policies.cores import Weights
from hatsim_agents.policies.inference import Actor, EventActor
from hatsim_agents.policies.registry import NETWORKS, USER_CORE
from hatsim_agents.policies.spec import NetworkSpec


class PolicySettings(Sampling):
    path: Path = Field(description="a checkpoint, or the folder of a training run")
    network: str | None = Field(None, description="FILE:CLASS, if it was trained with a network of your own")
    core: str | None = Field(None, description="FILE:CLASS, if it was trained with a core of your own")
    memory: str | None = Field(None, description="another memory model than that of its training")


class Stored:
    """A checkpoint's actors and description, shared by all copies of a bot."""

    def __init__(
        self, path: Path, user_network: str | None, user_core: str | None, memory: str | None
    ) -> None:
        self.path = path
        self.checkpoint = checkpoint.load(path).for_playing()
        self.about, self._arrays = self.checkpoint
        self.actors: dict[bytes, Any] = {}
        """By the ranges of a table's observations, since an actor may scale its inputs by them."""
        self._user_network = user_network
        self._memory = memory
        self._user_core = user_core
        self._check_code_is_named()

    def _check_code_is_named(self) -> None:
        """A checkpoint never imports a user's class, so the spec must name it, and by the right word."""
        network = self.about["network"]
        given = {"network": self._user_network, "core": self._user_core}
        named = [role for role, name in given.items() if name]
        if network in NETWORKS:
            if named:
                raise InputError(f"{self.path} holds the built-in network {network}, so leave out {named[0]}")
            return
        role = "core" if network == USER_CORE else "network"
        if named != [role]:
            name = self.about.get("training", {}).get(role, network)
            raise InputError(
                f"{self.path} was trained with the {role} {quoted(name, 200)}, and a checkpoint runs no "
                f'code. If you trust that code, name it and no other: policy(path=..., {role}="FILE:CLASS"), '
                f"or --{role} FILE:CLASS for hatsim evaluate"
            )

    def __deepcopy__(self, memo: object) -> "Stored":
        return self

    def check(self, bot: TensorBot, view: View, takes_any_memory: bool = False) -> bytes:
        """Refuses a table that does not fit. Returns the key of the actor for one that does."""
        observation_keys = ["layout", "actions"]
        if not (self._memory or takes_any_memory):
            observation_keys.insert(0, "memory")
        try:
            checkpoint.check_fit(self.about, view.raw.setup, ["game", "game_version", "options"])
            encoder = bot.encoder(view.raw.setup, view.seat)
            checkpoint.check_fit(self.about, encoder, observation_keys)
        except InputError as error:
            raise InputError(f"{self.path} does not fit: {error}") from None
        ranges = encoder.layout.high.tobytes()
        if ranges in self.actors:
            return ranges
        if self._user_network:
            self.actors[ranges] = self._user_actor(self._user_network, encoder)
        else:
            self.actors[ranges] = self._built_in_actor(encoder)
        return ranges

    def _user_actor(self, network: str, encoder: Setup) -> Any:
        with needs("train"):
            from hatsim_agents.policies.own_network import OwnActor
        try:
            hidden = self.about.get("training", {}).get("hidden", ())
            return OwnActor(self._arrays, network, NetworkSpec(encoder, hidden))
        except InputError as error:
            raise InputError(f"cannot play {self.path}: {error}") from None

    def _weights(self) -> Weights:
        network = self.about["network"]
        if network in NETWORKS and NETWORKS[network].plays_in_numpy:
            return Weights(self._arrays)
        core = self._user_core or network
        try:
            with needs("train"):
                from hatsim_agents.policies.torch_core import TorchCoreWeights
        except HatsimError as error:
            error.args = (f"cannot play {self.path}, since its core, {core}, runs only in PyTorch: {error}",)
            raise
        try:
            return TorchCoreWeights(self._arrays, core)
        except InputError as error:
            raise InputError(f"cannot play {self.path}: {error}") from None

    def _built_in_actor(self, encoder: Setup) -> Any:
        """Tries the actor on a blank observation, so that a damaged file is refused before any game."""
        spec = NetworkSpec(encoder)
        network = self.about["network"]
        observations = np.zeros((1, spec.size), encoder.layout.dtype)
        masks = np.ones((1, spec.actions), np.bool_)
        weights = self._weights()
        with suppress(LookupError, TypeError, ValueError):
            reads_ids = spec.encoding == "ids"
            actor = EventActor(weights, network, spec) if reads_ids else Actor(weights, network)
            logits, _ = actor(observations, masks, np.zeros((1, actor.hidden_size), np.float32))
            if logits.shape == (1, spec.actions):
                return actor
        raise InputError(f"{self.path} is damaged: its weights do not fit its description")


class Policy(TensorBot):
    """Plays a checkpoint of `hatsim train`."""

    Settings: ClassVar[type[Parameters]] = PolicySettings
    name = "policy"
    _has_given_memory = False

    def __init__(self, **parameters: Any) -> None:
        super().__init__(**parameters)
        path = self._path().expanduser()
        memory = getattr(self.settings, "memory", None)
        if path.suffix == ".zip":
            raise InputError(
                f"{path} is no hatsim checkpoint; a MaskablePPO model plays as maskable_ppo(path=...)"
            )
        path = path / POLICY_FILE if path.is_dir() else path
        user_network = getattr(self.settings, "network", None)
        user_core = getattr(self.settings, "core", None)
        self._stored = Stored(path, user_network, user_core, memory)
        self.view_memory = memory or self._stored.about["memory"]
        self.encoding = self._stored.about["encoding"]

    @classmethod
    def for_rerun(cls, arguments: dict[str, Any]) -> dict[str, Any] | None:
        names_user_code = (
            arguments.get("network") or arguments.get("core") or ":" in str(arguments.get("memory"))
        )
        return None if names_user_code else arguments

    def _path(self) -> Path:
        return Path(self.settings.path)

    @property
    def about(self) -> Mapping[str, Any]:
        """Its checkpoint's description."""
        return self._stored.about

    @property
    def seals_by_default(self) -> bool:
        """The model of its training is sealed as it was then. One given in its place is like any other."""
        is_replaced = self._has_given_memory or getattr(self.settings, "memory", None)
        return bool(is_replaced or self._stored.about["seals_by_default"])

    @property
    def checkpoint(self) -> Checkpoint:
        return self._stored.checkpoint

    @property
    def hidden_size(self) -> int:
        return int(self._actor.hidden_size)

    def take_memory(self, memory: Any) -> None:
        """Plays with another model than that of its training, if the observations still fit."""
        self._has_given_memory = True

    def prepare(self, view: View) -> None:
        self._ranges = self._stored.check(self, view, self._has_given_memory)

    @property
    def _actor(self) -> Any:
        return self._stored.actors[self._ranges]

    def logits(self, observations: Array, masks: Array, hidden_states: Array) -> tuple[Array, Array]:
        outputs: tuple[Array, Array] = self._actor(observations, masks, hidden_states)
        return outputs

    def choose_in_place(
        self, observations: Array, masks: Array, hidden_states: Array, rows: Array, fractions: Array
    ) -> Array:
        is_unchanged = type(self).logits is Policy.logits and type(self).choose is Policy.choose
        if is_unchanged and isinstance(self._actor, EventActor):
            return self.sample(self._actor.advance(observations, hidden_states, rows), masks, fractions)
        return super().choose_in_place(observations, masks, hidden_states, rows, fractions)
