"""The bots that describe from glosses and guess by embedding."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

from numpy.random import Generator
from pydantic import Field, field_validator

from hatsim import InputError
from hatsim.games.hat_game.state import MAX_WRONG
from hatsim.games.hat_game.view import HatGameView
from hatsim.games.hat_game.word_lists import read_glosses
from hatsim.sdk import Parameters, tidy, unknown
from hatsim_agents.hat_game import describing, embeddings, glossary, guessing
from hatsim_agents.hat_game.notes import Notes


class EmbeddingSettings(Parameters):
    embedding: str = Field("wordllama", description="wordllama, minilm, or a folder that holds MiniLM")

    @field_validator("embedding", "glosses", mode="before", check_fields=False)
    @classmethod
    def _path_as_text(cls, given: Any) -> Any:
        return fspath(given) if isinstance(given, PathLike) else given

    @field_validator("embedding")
    @classmethod
    def _name_or_folder(cls, given: str) -> str:
        if tidy(given) in embeddings.NAMES:
            return tidy(given)
        folder = Path(given).expanduser()
        if not folder.is_dir():
            raise ValueError(f"{unknown('embedding', given, embeddings.NAMES)} Or give a folder with MiniLM.")
        embeddings.files_in(folder)
        return str(folder.resolve())


class WordSettings(EmbeddingSettings):
    glosses: str | None = Field(None, description="a CSV file of words and descriptions, for your own slips")
    gestures: int = Field(3, ge=0, le=10, description="gestures that it adds to an opening clue in phase 1")
    patience: int = Field(16, ge=1, le=MAX_WRONG, description="wrong guesses before it takes a free skip")


def refuse_limit(memory: Any) -> None:
    """These bots remember clues as well as slips, which no memory model holds."""
    if memory.is_limited:
        raise InputError("it plays from notes of its own, which no model limits; try forgetful(capacity=N)")


class Perfect:
    """Describes from glosses and guesses by embedding. Remembers every slip shown in the round, the clues
    that led to it and whether it is gone."""

    Settings: type[WordSettings] = WordSettings
    game = "hat_game"
    files = ("glosses",)

    def __init__(self, **parameters: Any) -> None:
        self.settings = self.Settings.checked(parameters, f"{type(self).__name__.lower()} parameter")
        path = self.settings.glosses
        self._glosses = {} if path is None else read_glosses(Path(path).expanduser())
        self.reset()

    def reset(self) -> None:
        self.notes = Notes(getattr(self.settings, "capacity", None))

    @property
    def carries(self) -> str:
        capacity = self.notes.capacity
        return "notes of all slips" if capacity is None else f"notes of {capacity} of the slips"

    def take_memory(self, memory: Any) -> None:
        refuse_limit(memory)

    def prepare(self, view: HatGameView) -> None:
        """Loads the model, and raises `InputError` if the list has words that the bot cannot describe."""
        if view.game != self.game:
            raise InputError(f"{type(self).__name__} plays {self.game}, not {view.game}")
        glossary.check_describable(view.words, self._glosses, view.options["referee"])
        self._listener(view)

    def _listener(self, view: HatGameView) -> guessing.Listener:
        return guessing.listener_for(self.settings.embedding, view.words, view.raw.notation.options.referee)

    def act(self, view: HatGameView, rng: Generator) -> str:
        self.notes.catch_up(view, rng)
        listener = self._listener(view)
        slip = view.slip
        if slip is None:
            return guessing.guess(view, self.notes, listener)
        if not view.wrong_guesses:  # a caller that steps the game itself may have skipped `prepare`
            glossary.check_describable([slip], self._glosses, listener.edition)
        text = glossary.description(slip, self._glosses)
        style = describing.Style(self.settings.gestures, self.settings.patience)
        return describing.describe(view, self.notes, listener, text, style, rng)


class Forgetful(Perfect):
    """Plays as `perfect` does, but remembers only some slips. A new one takes the place of a random one."""

    class Settings(WordSettings):
        capacity: int = Field(10, ge=0, le=1000, description="slips that it remembers, with their clues")
