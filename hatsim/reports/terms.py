"""The terms that a report defines, and finding them in its text."""

import re
from collections.abc import Iterable, Mapping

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
    "pp": "Percentage points: from 20% to 25% is +5 pp.",
    "p": "The chance of a difference at least this large if there were none, adjusted for the number of "
    "comparisons.",
}
_WIN_RATE = "The bot's share of a win for each seat that it played. Sides that tie split the win."


def which_way(statistics: Statistics) -> str:
    return f"A {'lower' if statistics.lower_is_better else 'higher'} score is better."


def metric_terms(declared: Iterable[Statistics], with_names: bool = True) -> dict[str, str]:
    """What a game says of its metrics, under their headings and, `with_names`, their own names too."""
    terms = {"Win rate": _WIN_RATE} | ({"win_rate": _WIN_RATE} if with_names else {})
    for statistics in declared:
        score = statistics.meanings.get("mean_score", "A seat's score in a game.")
        meanings = dict(statistics.meanings) | {"mean_score": f"{score} {which_way(statistics)}"}
        terms |= {
            heading: meanings[name] for heading, name in statistics.headline.items() if name in meanings
        }
        if with_names:
            terms |= {"Mean score": meanings["mean_score"]} | meanings
    return terms


class Glossary:
    """Terms with the same definition share an entry. Entries are numbered from 1."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self.entries: dict[str, list[str]] = {}
        for term, definition in terms.items():
            self.entries.setdefault(definition, []).append(term)
        numbers = {definition: number for number, definition in enumerate(self.entries, 1)}
        longest_first = sorted(filter(None, terms), key=len, reverse=True)
        self._found = [(numbers[terms[term]], terms[term]) for term in longest_first]
        self._exact = dict(zip(longest_first, self._found, strict=True))
        choices = "|".join(f"({re.escape(term)}{'s?' * (len(term) > 2)})" for term in longest_first)
        # Not within a spec or the name of an axis, such as `subject.p`.
        self._pattern = re.compile(rf"(?<![\w.=(-])(?:{choices or '(?!)'})(?![\w=(-]|\.\w)", re.IGNORECASE)

    def marked(self, text: str, whole: bool = False) -> list[tuple[str, int, str]]:
        """The text in pieces, each with its entry's number and definition, or 0. An entry is marked once.

        A cell of a table is marked only if it is a term as a `whole`.
        """
        if whole:
            return [(text, *self._exact.get(text, (0, "")))]
        pieces, seen, end = [], set(), 0
        for match in self._pattern.finditer(text):
            number, definition = self._found[(match.lastindex or 0) - 1]
            if number not in seen:
                pieces += [(text[end : match.start()], 0, ""), (match[0], number, definition)]
                end = match.end()
                seen.add(number)
        return [*pieces, (text[end:], 0, "")]
