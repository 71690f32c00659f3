"""Judging clues and guesses against a slip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hatsim.games.hat_game import morphology
from hatsim.games.hat_game.wording import pieces_in, without_clitics, words_in
from hatsim.util.text import tidy

__all__ = ["GuessIndex", "foul", "foul_pairs", "matches", "words_in"]

_ARTICLES = ("a", "an", "the")
_BETWEEN_LETTERS = ("and", "then", "plus", "dash", "dot")


class _Slip(NamedTuple):
    words: frozenset[str]  # its content words
    family: frozenset[str]  # their dictionary forms and roots
    spellings: frozenset[str]  # strings that adjacent pieces of a clue may not spell
    longest: int


@lru_cache(maxsize=2**14)
def foul(clue: str, slip: str) -> str | None:
    """Why the words of a clue foul against a slip, or None if they do not.

    The reason quotes the clue and so gives the slip away: it is for the describer alone.
    """
    banned = _slip(slip)
    pieces = _pieces(clue)
    target = "the word" if len(_pieces(slip)) == 1 else "a word of the slip"
    for piece in dict.fromkeys(pieces):
        if piece in banned.words:
            return f"{piece!r} is {target}"
        if not banned.family.isdisjoint(morphology.family(piece)):
            return f"{piece!r} is a form of {target}"
        if not banned.family.isdisjoint(morphology.built_on(piece)):
            return f"{piece!r} is built on {target}"
    for joined, run in _runs(pieces, banned.longest):
        if joined in banned.spellings:
            return f"{' '.join(run)!r} spells {target}"
    return None


def foul_pairs(slips: Sequence[str], tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Every (slip index, token index) for which the token is a foul, sorted."""
    by_family: defaultdict[str, list[int]] = defaultdict(list)
    by_spelling: defaultdict[str, list[int]] = defaultdict(list)
    for index, banned in enumerate(map(_slip, slips)):
        for key in banned.family:
            by_family[key].append(index)
        for key in banned.spellings:
            by_spelling[key].append(index)
    longest = max(map(len, by_spelling), default=0)
    pairs: set[tuple[int, int]] = set()
    for token, pieces in enumerate(map(_pieces, tokens)):
        for piece in pieces:
            for key in morphology.family(piece) | morphology.built_on(piece):
                pairs.update((index, token) for index in by_family.get(key, ()))
        for joined, _ in _runs(pieces, longest):
            pairs.update((index, token) for index in by_spelling.get(joined, ()))
    return sorted(pairs)


def matches(guess: str, slip: str) -> bool:
    """Whether a guess is the slip, apart from case, accents, spacing, punctuation, article and plural."""
    return not _answers(guess).isdisjoint(_answers(slip))


class GuessIndex:
    """Finds the word of a list that a guess matches."""

    def __init__(self, words: Iterable[str]) -> None:
        self._first: dict[tuple[int, str], int] = {}
        for index, word in enumerate(words):
            for closeness, keys in enumerate(_readings(word)):
                for key in keys:
                    self._first.setdefault((closeness, key), index)

    def find(self, guess: str) -> int | None:
        """The index of the matching word that is spelled most like the guess; the first in a tie."""
        for closeness, keys in enumerate(_readings(guess)):
            if found := [self._first[closeness, key] for key in keys if (closeness, key) in self._first]:
                return min(found)
        return None


def _pieces(text: str) -> list[str]:
    return [part for piece in pieces_in(text) for part in without_clitics(piece)]


@lru_cache(maxsize=2**13)
def _slip(slip: str) -> _Slip:
    pieces = _pieces(slip)
    words = (
        [word for word in pieces if word not in morphology.SMALL_WORDS and not _is_letter(word)]
        or [word for word in pieces if word not in _ARTICLES]  # "The Who"
        or pieces
    )
    if len(words) > 1 and all(map(_is_letter, pieces)):  # "U.S.A."
        words = ["".join(pieces)]
    family = frozenset(key for word in words for key in morphology.slip_family(word))
    spellings = _answers(slip).union(*map(morphology.singulars, words))
    return _Slip(frozenset(words), family, spellings, max(map(len, spellings), default=0))


def _is_letter(piece: str) -> bool:
    return len(piece) == 1 and piece.isascii() and piece.isalpha()


def _runs(pieces: list[str], longest: int) -> Iterator[tuple[str, list[str]]]:
    """Yields each run of adjacent pieces as (joined text, pieces)."""
    letters = [piece for piece in pieces if piece not in _BETWEEN_LETTERS]
    for sequence in [pieces] if letters == pieces else [pieces, letters]:
        for start in range(len(sequence)):
            joined = ""
            for end in range(start, len(sequence)):
                last = sequence[end]
                if len(joined) >= longest or (sequence is letters and len(last) > 1):
                    break
                run = sequence[start : end + 1]
                if len(run) == len(sequence) or not _is_plain_english(run):
                    yield from ((joined + form, run) for form in morphology.singulars(last))
                joined += last


def _is_plain_english(run: list[str]) -> bool:
    """Whether two words of a sentence may well meet by chance, as "be an" does in a clue for "bean"."""
    return (
        len(run) == 2
        and not morphology.SMALL_WORDS.isdisjoint(run)
        and all(
            word in morphology.SMALL_WORDS or (len(word) > 1 and morphology.is_listed(word)) for word in run
        )
    )


def _bare_words(text: str) -> list[str]:
    first, _, rest = tidy(text).partition(" ")
    after_article = pieces_in(rest) if "".join(pieces_in(first)) in _ARTICLES else []
    return [piece.replace("'", "") for piece in after_article or pieces_in(text)]


@lru_cache(maxsize=2**14)
def _answers(text: str) -> frozenset[str]:
    """Normalised spellings. A guess matches a slip if they have one in common."""
    words = _bare_words(text)
    if not words:
        return frozenset({tidy(text)} - {""})
    # With its spaces and article, so that "a frame" is "A-frame" while "a corn" is not "acorn".
    answers = {
        " ".join(pieces_in(text)),
        "".join(min(morphology.singulars(word), key=_size) for word in words),
    }
    for index, word in enumerate(words):  # the plural may be anywhere: "mothers-in-law"
        before, after = "".join(words[:index]), "".join(words[index + 1 :])
        answers.update(before + form + after for form in morphology.singulars(word))
    return frozenset(answers)


def _size(word: str) -> tuple[int, str]:
    return len(word), word


def _readings(text: str) -> list[Iterable[str]]:
    """The spellings of a guess or a word, from the strictest match to the loosest."""
    return [{tidy(text)} - {""}, {"".join(_bare_words(text))} - {""}, _answers(text)]
