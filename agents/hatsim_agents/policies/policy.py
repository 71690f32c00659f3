"""Bots that play a trained network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from hatsim import InputError, View
from hatsim.sdk import Array, Parameters
from hatsim_agents.policies import checkpoint
from hatsim_agents.policies.inference import Actor

POLICY_FILE = "policy.npz"


class Sampling(Parameters):
    temperature: float = Field(1.0, ge=0, le=100, description="0 always plays the likeliest action")


class NetworkBot(ABC):
    """Samples its moves from a network's logits, for many tables at once."""

    Settings: ClassVar[type[Parameters]] = Sampling
    name: ClassVar[str]
    tables = 256

    def __init__(self, **parameters: Any) -> None:
        self.settings: Any = self.Settings.checked(parameters, f"{self.name} parameter")
        self._checked: tuple[object, int] | None = None
        self.reset()

    def reset(self) -> None:
        self.hidden_state: Array | None = None

    @abstractmethod
    def prepare(self, view: View) -> None: ...

    @abstractmethod
    def logits(self, bots: Sequence[Any], views: Sequence[View]) -> Array: ...

    def act(self, view: View, rng: np.random.Generator) -> int:
        place = view.raw.setup, view.seat
        if self._checked != place:  # a caller that steps the game itself may have skipped `prepare`
            self.prepare(view)
            self._checked = place
        return self.act_together([(self, view, rng)])[0]

    def act_together(self, questions: Sequence[tuple[Any, View, np.random.Generator]]) -> list[int]:
        bots, views, rngs = zip(*questions, strict=True)
        logits = self.logits(bots, views).astype(np.float64)
        # Another seat's memory model may add actions that this network lacks.
        masks = np.stack([view.raw.mask[: logits.shape[1]] for view in views]) != 0
        logits = np.where(masks, logits, -np.inf)
        if self.settings.temperature == 0:
            return list(logits.argmax(axis=1).tolist())
        with np.errstate(over="ignore"):  # at a temperature near zero
            scaled = (logits - logits.max(axis=1, keepdims=True)) / self.settings.temperature
        odds = np.exp(scaled).cumsum(axis=1)
        points = np.array([rng.random() for rng in rngs]) * odds[:, -1]
        return list((odds > points[:, None]).argmax(axis=1).tolist())


class PolicySettings(Sampling):
    path: Path = Field(description="a checkpoint, or the folder of a training run")


class Stored:
    """A checkpoint's actor and description, shared by all copies of a bot."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.about, arrays = checkpoint.load(path)
        try:
            self.actor = Actor({name: array for name, array in arrays.items() if "/" not in name})
        except IndexError:
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"{self.path} is damaged: its weights do not fit its description")

    def __deepcopy__(self, memo: object) -> "Stored":
        return self

    def check(self, view: View) -> None:
        about = self.about
        try:
            checkpoint.check_fit(about, view.raw.setup, ("game", "game_version", "options"))
            encoder = view.raw.setup.encoder_for(view.seat, about["encoding"])
            checkpoint.check_fit(about, encoder, ("memory", "layout", "actions"))
        except InputError as error:
            raise InputError(f"{self.path} does not fit: {error}") from None
        try:
            blank = (
                np.zeros((1, encoder.layout.size), np.float32),
                np.zeros((1, self.actor.hidden_state_size)),
            )
            fits = self.actor(*blank)[0].shape == (1, encoder.action_count)
        except (IndexError, KeyError, ValueError):
            fits = False
        if not fits:
            raise self._damaged()


class Policy(NetworkBot):
    """Plays a checkpoint of `hatsim train`."""

    Settings: ClassVar[type[Parameters]] = PolicySettings
    name = "policy"

    def __init__(self, **parameters: Any) -> None:
        super().__init__(**parameters)
        path = self._path().expanduser()
        if path.suffix == ".zip":
            raise InputError(
                f"{path} is no hatsim checkpoint; a MaskablePPO model plays as maskable_ppo(path=...)"
            )
        self._stored = Stored(path / POLICY_FILE if path.is_dir() else path)
        self.view_memory = self._stored.about["memory"]

    def _path(self) -> Path:
        return Path(self.settings.path)

    def prepare(self, view: View) -> None:
        self._stored.check(view)

    def logits(self, bots: Sequence[Any], views: Sequence[View]) -> Array:
        actor, encoding = self._stored.actor, self._stored.about["encoding"]
        blank = np.zeros(actor.hidden_state_size, np.float32)
        hidden_states = np.stack([blank if bot.hidden_state is None else bot.hidden_state for bot in bots])
        observations = np.stack([view.observation(**encoding) for view in views])
        masks = np.stack([view.raw.mask[: self._stored.about["actions"]] for view in views])
        logits, hidden_states = actor(observations, hidden_states, masks)
        for bot, hidden_state in zip(bots, hidden_states, strict=True):
            bot.hidden_state = hidden_state
        return logits
