"""Judging clues and guesses against a slip.

Stored games replay under the edition that judged them, so an edition's rulings never change.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from hatsim.games.hat_game import morphology, titles
from hatsim.games.hat_game.wording import UNSPACED, pieces_in, without_clitics, words_in
from hatsim.util.text import tidy

__all__ = ["FoulIndex", "GuessIndex", "edition_for", "foul", "foul_pairs", "matches", "words_in"]

FIRST, LATEST = 1, 2

_ARTICLES = ("a", "an", "the")
_BETWEEN_LETTERS = ("and", "then", "plus", "dash", "dot")


class _Slip(NamedTuple):
    words: frozenset[str]  # its content words
    family: frozenset[str]  # their dictionary forms and roots
    spellings: frozenset[str]  # strings that adjacent pieces of a clue may not spell
    longest: int
    unspaced: tuple[str, ...]  # its words in a script without spaces


@lru_cache(maxsize=32)
def edition_for(slips: tuple[str, ...]) -> int:
    """The latest if a slip needs its rulings. Other lists keep the first, and so match stored games."""
    for slip in slips:
        pieces = _pieces(slip)
        if (
            titles.wordings(slip) != [slip]
            or titles.foreign_articles(pieces)
            or titles.pet_names(pieces)
            or UNSPACED.search("".join(pieces))
        ):
            return LATEST
    return FIRST


@lru_cache(maxsize=2**14)
def foul(clue: str, slip: str, edition: int = LATEST) -> str | None:
    """Why the words of a clue foul against a slip, or None if they do not.

    The reason quotes the clue and so gives the slip away: it is for the describer alone.
    """
    banned = _slip(slip, edition)
    pieces = _pieces(clue)
    target = "the word" if len(_pieces(slip)) == 1 else "a word of the slip"
    for piece in _clue_words(pieces, edition):
        if piece in banned.words:
            return f"{piece!r} is {target}"
        if not banned.family.isdisjoint(morphology.family(piece)):
            return f"{piece!r} is a form of {target}"
        if not banned.family.isdisjoint(morphology.built_on(piece)):
            return f"{piece!r} is built on {target}"
        if any(word in piece for word in banned.unspaced):
            return f"{piece!r} contains {target}"
    for joined, run in _runs(pieces, banned.longest):
        if joined in banned.spellings:
            return f"{' '.join(run)!r} spells {target}"
    return None


class FoulIndex:
    """Finds the slips of a list on which a clue is a foul."""

    def __init__(self, slips: Iterable[str], edition: int = LATEST) -> None:
        self._edition = edition
        self._by_family: defaultdict[str, list[int]] = defaultdict(list)
        self._by_spelling: defaultdict[str, list[int]] = defaultdict(list)
        self._by_unspaced: defaultdict[str, list[int]] = defaultdict(list)
        for index, slip in enumerate(slips):
            banned = _slip(slip, edition)
            for key in banned.family:
                self._by_family[key].append(index)
            for key in banned.spellings:
                self._by_spelling[key].append(index)
            for key in banned.unspaced:
                self._by_unspaced[key].append(index)
        self._longest = max(map(len, self._by_spelling), default=0)

    def find(self, clue: str) -> list[int]:
        """Their indices, sorted."""
        pieces, found = _pieces(clue), set[int]()
        for piece in _clue_words(pieces, self._edition):
            for key in morphology.family(piece) | morphology.built_on(piece):
                found.update(self._by_family.get(key, ()))
            for key in self._by_unspaced if not piece.isascii() else ():
                found.update(self._by_unspaced[key] if key in piece else ())
        for joined, _ in _runs(pieces, self._longest):
            found.update(self._by_spelling.get(joined, ()))
        return sorted(found)


def foul_pairs(slips: Sequence[str], tokens: Sequence[str], edition: int = LATEST) -> list[tuple[int, int]]:
    """Every (slip index, token index) for which the token is a foul, sorted."""
    index = FoulIndex(slips, edition)
    return sorted((slip, token) for token, text in enumerate(tokens) for slip in index.find(text))


def matches(guess: str, slip: str, edition: int = LATEST) -> bool:
    """Whether a guess is the slip, apart from case, accents, spacing, punctuation, article and plural."""
    wordings = titles.wordings(slip) if edition > FIRST else ()
    return any(not _answers(guess).isdisjoint(_answers(text)) for text in (slip, *wordings))


class GuessIndex:
    """Finds the word of a list that a guess matches."""

    def __init__(self, words: Iterable[str], edition: int = LATEST) -> None:
        self._first: dict[tuple[int, str], int] = {}
        for index, word in enumerate(words):
            others = titles.wordings(word) if edition > FIRST else ()
            loosest = [key for text in others if text != word for key in _answers(text)]
            for closeness, keys in enumerate([*_readings(word), loosest]):
                for key in keys:
                    self._first.setdefault((closeness, key), index)

    def find(self, guess: str) -> int | None:
        """The index of the matching word that is spelled most like the guess; the first in a tie."""
        for closeness, keys in enumerate([*_readings(guess), _answers(guess)]):
            if found := [self._first[closeness, key] for key in keys if (closeness, key) in self._first]:
                return min(found)
        return None


def _pieces(text: str) -> list[str]:
    return [part for piece in pieces_in(text) for part in without_clitics(piece)]


def _clue_words(pieces: list[str], edition: int) -> Iterable[str]:
    """The pieces, and the words in other scripts that stand inside one without spaces."""
    inner = (word for piece in pieces if edition > FIRST for word in UNSPACED.split(piece) if word)
    return dict.fromkeys([*pieces, *inner])


@lru_cache(maxsize=2**13)
def _slip(slip: str, edition: int) -> _Slip:
    is_revised = edition > FIRST
    wordings = titles.wordings(slip) if is_revised else [slip]
    pieces = _pieces(wordings[0])
    small = morphology.SMALL_WORDS.union(titles.foreign_articles(pieces) if is_revised else ())
    words = (
        [word for word in pieces if word not in small and not _is_letter(word)]
        or [word for word in pieces if word not in _ARTICLES]  # "The Who"
        or pieces
    )
    if len(words) > 1 and all(map(_is_letter, pieces)):  # "U.S.A."
        words = ["".join(pieces)]
    names = titles.pet_names(pieces) if is_revised else set()
    family = {key for word in words for key in ([word] if word in names else morphology.slip_family(word))}
    if is_revised:
        others = (titles.equivalents(pieces, at) for at, piece in enumerate(pieces) if piece in words)
        family.update(word for group in others for word in group if not _is_letter(word))
    spellings = frozenset[str]().union(*map(_answers, wordings), *map(morphology.singulars, words))
    unspaced = tuple(word for word in words if is_revised and UNSPACED.search(word))
    longest = max(map(len, spellings), default=0)
    return _Slip(frozenset(words), frozenset(family), spellings, longest, unspaced)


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
