"""How English words are related in form."""

from functools import lru_cache

SMALL_WORDS = frozenset(["a", "an", "the", "of", "in", "on", "and", "to", "for"])
PREFIXES = ("anti", "non", "re", "un")


def is_listed(word: str) -> bool:
    import simplemma

    return bool(word) and simplemma.is_known(word, lang="en")


@lru_cache(maxsize=2**15)
def singulars(word: str) -> frozenset[str]:
    import simplemma

    return frozenset({word, simplemma.lemmatize(word, lang="en").lower()})


def built_on(word: str) -> frozenset[str]:
    return frozenset()


family = slip_family = singulars
