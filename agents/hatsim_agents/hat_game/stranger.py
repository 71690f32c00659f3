"""A bot whose clues are in no table: it describes and guesses by embedding alone."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator
from pydantic import Field

from hatsim import InputError
from hatsim.games.hat_game import morphology, referee
from hatsim.games.hat_game.clues import Part, clue_of
from hatsim.games.hat_game.view import HatGameView
from hatsim_agents.hat_game import associations
from hatsim_agents.hat_game.embeddings import Floats
from hatsim_agents.hat_game.guessing import RULED_OUT, Listener, listener_for
from hatsim_agents.hat_game.notes import Notes, parts_in
from hatsim_agents.hat_game.players import EmbeddingSettings, refuse_limit

OPENING_PARTS = 3
PATIENCE = 3
"""Wrong guesses before a free skip. Going through the list therefore wins little."""
CLUE_WEIGHT = 2.0
"""How much the clues count against what it remembers of the hat."""
RANK_COST = 0.4
"""Each step down the list of closest words lowers the log odds of being picked by this much."""


class Stranger:
    """Describes with a random few of the words closest in meaning, but none that the lexicon links to the
    slip. Guesses by meaning, and takes no hint from spelling."""

    class Settings(EmbeddingSettings):
        half: int | None = Field(
            None, ge=1, le=2, description="the half of all words and gestures that it keeps to: 1 or 2"
        )

    game = "hat_game"
    carries = "notes of all slips"

    def __init__(self, **parameters: Any) -> None:
        self.settings = self.Settings.checked(parameters, "stranger parameter")
        self.reset()

    def reset(self) -> None:
        self.notes = Notes(None)

    def take_memory(self, memory: Any) -> None:
        refuse_limit(memory)

    def prepare(self, view: HatGameView) -> None:
        """Loads the model."""
        if view.game != self.game:
            raise InputError(f"{type(self).__name__} plays {self.game}, not {view.game}")
        self._listener(view)

    def _listener(self, view: HatGameView) -> Listener:
        return listener_for(self.settings.embedding, view.words, view.raw.notation.options.referee)

    def act(self, view: HatGameView, rng: Generator) -> str:
        self.notes.catch_up(view, rng)
        slip = view.slip
        return self._guess(view) if slip is None else self._describe(view, slip, rng)

    def _describe(self, view: HatGameView, slip: str, rng: Generator) -> str:
        if len(view.wrong_guesses) >= PATIENCE and view.options["skips"] == "free" and view.hat_size > 1:
            return "skip"
        clues = view.clues
        if clues and view.phase == 2:
            return "wait"
        listener = self._listener(view)
        half = self.settings.half
        if view.phase == 3:
            closest = associations.closest_gestures(listener, half, slip)
        else:
            closest = associations.closest_words(self.settings.embedding, half, slip, listener.edition)
        used = parts_in(clues)
        unused = [part for part in closest if part not in used] or closest
        odds = rng.gumbel(size=len(unused)) - RANK_COST * np.arange(len(unused))
        count = 1 if clues or view.phase == 2 else OPENING_PARTS
        parts = [unused[index] for index in np.argsort(-odds)[:count]]
        # Words that are fair one by one may spell the slip together.
        if view.phase == 1 and referee.foul(clue_of(parts).text, slip, listener.edition):
            parts = parts[:1]
        return f"clue {clue_of(parts).text}"

    def _guess(self, view: HatGameView) -> str:
        parts = [part for part in parts_in(view.clues) if part.is_gesture or _is_english(part.name)]
        if not parts:
            return "no idea"
        listener = self._listener(view)
        fits = [_fit_by_meaning(listener, part) for part in parts]
        odds = listener.prior(view, self.notes) + listener.hints(parts, self.notes).sum(0)
        odds += CLUE_WEIGHT * np.sum(fits, 0) / np.sqrt(len(fits))
        odds[[listener.numbers[word] for word in view.wrong_guesses]] += RULED_OUT
        return f"guess {listener.words[odds.argmax()]}"


def _is_english(word: str) -> bool:
    return len(word) > 2 and morphology.is_word(word)


@lru_cache(maxsize=2**12)
def _fit_by_meaning(listener: Listener, part: Part) -> Floats:
    """An embedding puts words with common fragments close together, so such a pair counts for nothing."""
    fit = listener.fit(part)
    if part.is_gesture:
        return fit
    return np.where([associations.look_alike(part.name, word) for word in listener.words], 0, fit)
