"""The terms that a report defines, and finding them in its text."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hatsim.engine.metrics import Statistics
from hatsim.reports.table import MISSING

COMMON_TERMS = {
    "Par": "The win rate of an equal share: one over the number of sides.",
    "Deal": "One shuffle of the cards, played once in each rotation of the seats. It is one observation.",
    "Interval": "The small numbers below a figure. Such a range holds the true value 95 times in 100.",
    MISSING: "No value: there was nothing to count, or the figure does not apply.",
}
TOURNAMENT_TERMS = {
    "Capped": "Cut off at the game's limit on its length, and ranked as it stood.",
    "Clear": "Said of a difference whose interval leaves out zero and whose p is below 0.05.",
    "Rating": "A bot's strength, fitted to who finished ahead of whom. A bot that is 100 points above "
    "another is expected to finish ahead of it 64% of the time, and one that is 400 above, 91%.",
    "pp": "Percentage points: from 20% to 25% is +5 pp.",
    "p": "The chance of a difference at least this large if there were none, adjusted for the number of "
    "comparisons.",
}
_WIN_RATE = "The bot's share of a win for each seat that it played. Sides that tie split the win."
_MEAN_MARGIN = "The points by which the bot's side beat the other sides' mean in a game. Higher is better."


def which_way(statistics: Statistics) -> str:
    return f"A {'lower' if statistics.lower_is_better else 'higher'} score is better."


def metric_terms(declared: Iterable[Statistics], with_names: bool = True) -> dict[str, str]:
    """Returns what a game says of its metrics, under their headings and, `with_names`, their names too."""
    terms = {"Win rate": _WIN_RATE}
    if with_names:
        terms["win_rate"] = _WIN_RATE
        terms["mean_margin"] = _MEAN_MARGIN
    for statistics in declared:
        score = statistics.meanings.get("mean_score", "A seat's score in a game.")
        meanings = dict(statistics.meanings) | {"mean_score": f"{score} {which_way(statistics)}"}
        for heading, name in statistics.full_headline.items():
            if name in meanings:
                terms[heading] = meanings[name]
        if with_names:
            terms |= {"Mean score": meanings["mean_score"]} | meanings
    return terms


class Piece(NamedTuple):
    """A stretch of text, which may be a term."""

    text: str
    number: int = 0
    """The number of its entry in the glossary, or 0 if it is no term."""
    definition: str = ""


class Glossary:
    """Terms with the same definition share an entry. Entries are numbered from 1."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self.entries: dict[str, list[str]] = {}
        """The terms of each definition."""
        for term, definition in terms.items():
            self.entries.setdefault(definition, []).append(term)
        numbers = {definition: number for number, definition in enumerate(self.entries, 1)}
        self._terms = {
            term: Piece(term, numbers[meaning], meaning) for term, meaning in terms.items() if term
        }
        self._longest_first = sorted(self._terms, key=len, reverse=True)
        self._pattern = _pattern(self._longest_first)
        self._introduced: set[int] = set()

    def introduce(self, texts: Iterable[str]) -> list[Piece]:
        """Returns the terms in these texts that no earlier call returned, and those in their definitions."""
        new = []
        unread = list(texts)
        while unread:
            for match in self._pattern.finditer(unread.pop(0)):
                term = self._term_of(match)
                if term.number not in self._introduced:
                    self._introduced.add(term.number)
                    new.append(term)
                    unread.append(term.definition)
        return new

    def _term_of(self, match: re.Match[str]) -> Piece:
        assert match.lastindex is not None
        return self._terms[self._longest_first[match.lastindex - 1]]

    def marked(self, text: str, whole: bool = False) -> list[Piece]:
        """Cuts text into pieces, so that the first mention of each entry is one of them.

        With `whole`, as for the cell of a table, the text is marked only if all of it is a term.
        """
        if whole:
            return [self._terms.get(text, Piece(text))]
        pieces = []
        numbers_seen = set()
        end = 0
        for match in self._pattern.finditer(text):
            term = self._term_of(match)
            if term.number not in numbers_seen:
                numbers_seen.add(term.number)
                pieces.append(Piece(text[end : match.start()]))
                pieces.append(term._replace(text=match[0]))
                end = match.end()
        return [*pieces, Piece(text[end:])]


def _pattern(terms: Iterable[str]) -> re.Pattern[str]:
    """Has a group for each term. It finds none within a spec or the name of an axis, such as `subject.p`."""
    groups = []
    for term in terms:
        plural = "(?:e?s)?" if len(term) > 2 else ""
        groups.append(f"({re.escape(term)}{plural})")
    any_term = "|".join(groups) or "(?!)"  # With no terms, nothing matches.
    return re.compile(rf"(?<![\w.=(-])(?:{any_term})(?![\w=(-]|\.\w)", re.IGNORECASE)
