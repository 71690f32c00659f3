"""Describing: choosing, among the words of a slip's gloss and the gestures, what a listener would get."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp

from hatsim.errors import InputError, quoted
from hatsim.games.hat_game import lexicon, morphology, referee
from hatsim.games.hat_game.clues import Part, clue_of
from hatsim.games.hat_game.view import HatGameView
from hatsim.text import tidy
from hatsim_agents.hat_game.guessing import Listener
from hatsim_agents.hat_game.notes import Notes, parts_in

OPENING_WORDS, FURTHER_WORDS, MIME_LENGTH = 5, 2, 3
WORD_CHOICES, GESTURE_CHOICES = 10, 6
"""A clue comes from this many of the closest in meaning, so that it makes sense to any listener."""
PATIENCE = 8
"""Wrong guesses before a free skip."""
STRANGER = 0.3
"""The weight of a listener who remembers nothing, beside one who remembers what the describer does."""
WHIM = 0.1
"""Noise in the choice, so that a slip that comes out again may get another clue."""

_FILLER = morphology.SMALL_WORDS.union(
    ("any", "various", "numerous", "several", "usually", "typically", "especially", "often", "etc", "e.g"),
    ("having", "has", "have", "used", "which", "such", "some", "other", "consisting", "consists", "can"),
)


@cache
def _shipped() -> referee.GuessIndex:
    return referee.GuessIndex(lexicon.nouns())


def description(slip: str, glosses: Mapping[str, str]) -> str:
    """The user's description, or else the lexicon's, or else nothing."""
    if own := glosses.get(tidy(slip)):
        return own
    number = _shipped().find(slip)
    if number is None:
        return ""
    gloss, related = lexicon.entry(lexicon.nouns()[number])
    return ", ".join([gloss, *related])


def _fair_words(slip: str, text: str) -> Iterator[str]:
    for word in dict.fromkeys(referee.words_in(text)):
        if word not in _FILLER and not referee.foul(word, slip):
            yield word


def check_describable(words: Sequence[str], glosses: Mapping[str, str]) -> None:
    if lacking := [word for word in words if not any(_fair_words(word, description(word, glosses)))]:
        more = f" and {len(lacking) - 10} more" if len(lacking) > 10 else ""
        raise InputError(
            f"this bot cannot describe {', '.join(map(quoted, lacking[:10]))}{more}. Give it the parameter "
            'glosses="file.csv", with a word and a description in other words on each line'
        )


@lru_cache(maxsize=2**12)
def _material(listener: Listener, slip: str, text: str) -> tuple[list[Part], list[Part]]:
    """The fair words and gestures for a slip, closest in meaning first."""
    number = listener.numbers[slip]
    words = [Part(word, False) for word in _fair_words(slip, text)]
    fit = listener.gesture_fit(slip) + listener.gesture_fit(" ".join(part.name for part in words))
    gestures = [Part(lexicon.gestures()[index], True) for index in np.argsort(-fit, kind="stable")]
    return (
        sorted(words, key=lambda part: -listener.fit(part)[number]),
        [part for part in gestures if number not in listener.fouls(part)],
    )


def describe(view: HatGameView, notes: Notes, listener: Listener, text: str, mimes: int, rng: Generator) -> str:
    """The describer's move. `text` describes the slip, and `mimes` gestures join an opening clue of phase 1."""
    slip, clues = view.slip or "", view.clues
    if len(view.wrong_guesses) >= PATIENCE and view.options["skips"] == "free" and view.hat_size > 1:
        return "skip"
    if clues and view.phase == 2:
        return "wait"
    used = set(parts_in(clues))
    known = notes.slips[slip].parts if slip in notes.slips else set()

    def choose(parts: list[Part], choices: int, count: int) -> list[Part]:
        options = parts[:choices] + [part for part in parts[choices:] if part in known]
        return _most_telling([part for part in options if part not in used], count, view, notes, listener, rng)

    words, gestures = _material(listener, slip, text)
    if view.phase == 3:
        parts = choose(gestures, GESTURE_CHOICES, 1 if clues else MIME_LENGTH) or gestures[:1]
    elif view.phase == 2:
        heard = sorted(part for part in known if not part.is_gesture and part not in words)
        parts = choose(words + [part for part in heard if _is_fair_word(part, slip)], WORD_CHOICES, 1)
    else:
        parts = choose(words, WORD_CHOICES, FURTHER_WORDS if clues else OPENING_WORDS)
        order = referee.words_in(text)
        parts.sort(key=lambda part: order.index(part.name))
        while referee.foul(clue_of(parts).text, slip):  # fair words can spell the slip between them
            parts.pop()
        if not clues:
            parts += gestures[:mimes]
    # With nothing apt left to add, it repeats itself for another guess.
    return f"clue {clue_of(parts or words[:1]).text}"


def _is_fair_word(part: Part, slip: str) -> bool:
    return list(_fair_words(slip, part.name)) == [part.name]


def _most_telling(
    options: list[Part], count: int, view: HatGameView, notes: Notes, listener: Listener, rng: Generator
) -> list[Part]:
    """Adds one option at a time: the one that makes the slip likeliest beside its rivals."""
    if len(options) <= count:
        return options
    number = listener.numbers[view.slip or ""]
    fits = np.array([listener.fit(part) for part in options])
    hints = np.array([listener.hints(options, notes), listener.hints(options, None)])
    priors = np.array([listener.prior(view, notes), np.zeros(len(listener.words))])
    whims = rng.gumbel(scale=WHIM, size=len(options))
    chosen: list[int] = []
    for length in range(1, count + 1):
        so_far = priors + hints[:, chosen].sum(1)
        odds = so_far[:, None] + hints + (fits + fits[chosen].sum(0)) / np.sqrt(length)
        partner, stranger = odds[..., number] - logsumexp(odds, axis=-1)
        worth = partner + STRANGER * stranger + whims
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
    return [options[index] for index in chosen]
