"""Extract from WordNet 3.0 how English words are formed, for The Hat Game's referee.

    python experiments/extract_derivations.py WORDNET_FOLDER

Spelling cannot tell hat-box from hat-red, so a word counts as made from another only on WordNet's evidence:
a link between the two, or a definition of the one that mentions the other.
"""

import argparse
import gzip
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hatsim.games.hat_game.morphology import PREFIXES, SMALL_WORDS, SUFFIXES, TABLE, without_suffix

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
ENDINGS = {
    *SUFFIXES,
    *"al ial an ian ist ism ic ous ery ry age en ette ess ling let dom ion ation ant".split(),
}
ENDINGS |= {*"ment ity ive or ure ate ary ize ise ify eer ship hood ie ling ly".split()}

# Model-labelled corrections, from reading the output for everyday words.
OPAQUE = set("awful business grateful hapless listless ruthless".split())


@dataclass
class Sense:
    words: list[str]
    definition: str
    pointers: list[tuple[str, tuple[str, str], int, int]]  # symbol, target, word here, word there


@dataclass
class Word:
    kinds: set[str] = field(default_factory=set)
    senses: list[tuple[str, str]] = field(default_factory=list)
    main_senses: set[tuple[str, str]] = field(default_factory=set)
    uses: int = 0
    name_only: bool = True
    mentions: set[str] = field(default_factory=set)
    singulars: set[str] = field(default_factory=set)
    roots: set[str] = field(default_factory=set)
    parts: set[str] = field(default_factory=set)


def rows(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def read_senses(folder: Path) -> dict[tuple[str, str], Sense]:
    senses = {}
    for kind, name in FILES.items():
        for line in rows(folder / f"data.{name}"):
            head, _, gloss = line.partition(" | ")
            cells = head.split()
            end = 4 + 2 * int(cells[3], 16)
            links = [cells[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(cells[end]), 4)]
            senses[kind, cells[0]] = Sense(
                [word.partition("(")[0] for word in cells[4:end:2]],
                gloss.partition('"')[0].lower(),
                [(s, (k.replace("s", "a"), at), int(w[:2], 16), int(w[2:], 16)) for s, at, k, w in links],
            )
    return senses


def read_words(folder: Path, senses: dict[tuple[str, str], Sense]) -> dict[str, Word]:
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, number, count in map(str.split, rows(folder / "cntlist.rev")):
        lemma, _, rest = key.partition("%")
        uses[lemma, "nvara"[int(rest[0]) - 1], int(number)] += int(count)
    words: defaultdict[str, Word] = defaultdict(Word)
    for (lemma, _, _), times in uses.items():
        words[lemma].uses += times
    for kind, name in FILES.items():
        for cells in map(str.split, rows(folder / f"index.{name}")):
            word = words[cells[0]]
            word.kinds.add(kind)
            for number, offset in enumerate(cells[-int(cells[2]) :], 1):
                word.senses.append((kind, offset))
                word.name_only &= cells[0] not in senses[kind, offset].words
                share = uses[cells[0], kind, number] / max(word.uses, 1)
                if share >= 0.25 or (number == 1 and (share >= 0.1 or word.uses < 3)):
                    word.main_senses.add((kind, offset))
    return {lemma: word for lemma, word in words.items() if word.kinds}


def add_plurals(folder: Path, words: dict[str, Word]) -> None:
    plurals = [line.split() for line in rows(folder / "noun.exc")] + [["people", "person"]]
    for plural, *singulars in plurals:
        if plural.isalpha() and plural not in SMALL_WORDS:
            if known := {one for one in singulars if one in words and one != plural and one.isalpha()}:
                words.setdefault(plural, Word()).singulars |= known


def add_mentions(words: dict[str, Word], senses: dict[tuple[str, str], Sense]) -> None:
    for lemma, word in words.items():
        for sense in map(senses.__getitem__, word.senses):
            broader = [name for s, to, _, _ in sense.pointers if s == "@" for name in senses[to].words]
            for said in re.findall("[a-z]+", " ".join([sense.definition, *sense.words, *broader]).lower()):
                if said != lemma:
                    word.mentions |= {said, *(words[said].singulars if said in words else ())}
                    word.mentions.update(b for end in ("s", "ed", "ing") for b in without_suffix(said, end))
        word.mentions -= SMALL_WORDS


def add_linked_roots(words: dict[str, Word], senses: dict[tuple[str, str], Sense]) -> None:
    for key, sense in senses.items():
        for symbol, target, here, there in sense.pointers:
            if symbol not in ("+", "\\", "<") or not here:
                continue
            ends = [(sense.words[here - 1].lower(), key), (senses[target].words[there - 1].lower(), target)]
            (root, _), (derived, used) = sorted(ends, key=lambda end: (len(end[0]), end[0][-1] != "e", end))
            shared = len(os.path.commonprefix([root, derived]))  # noqa: RUF071
            # Some links join words that are related in meaning alone, as "dental" is to "tooth".
            alike = shared >= 1 if symbol == "+" else shared >= max(2, len(root) - 2)
            if root != derived and (root + derived).isalpha() and alike:
                word = words[derived]
                # A "shower" is seldom one who shows, so "show" is a fair clue for it.
                (word.roots if used in word.main_senses else word.parts).add(root)


def add_affixed_roots(words: dict[str, Word], plain: dict[str, Word]) -> None:
    for lemma, word in plain.items():
        for ending in ENDINGS:
            for root in without_suffix(lemma, ending):
                certain = ending in ("less", "like", "ful") or (ending == "ish" and word.kinds == {"a"})
                if len(root) > 2 and root in plain and (certain or root in word.mentions):
                    (word.parts if root in word.parts else word.roots).add(root)
        for prefix in PREFIXES:
            root = lemma.removeprefix(prefix)
            if root != lemma and len(root) > 2 and root in plain:
                certain = prefix in ("un", "non") and bool(word.kinds & words[root].kinds - {"n"})
                if certain or root in word.mentions:
                    word.parts.add(root)


def halves(lemma: str, plain: dict[str, Word]) -> Iterator[tuple[str, str]]:
    for cut in range(2, len(lemma) - 1):
        front, back = lemma[:cut], lemma[cut:]
        # In "barring" and "thinking" a suffix only looks like a word.
        suffixed = any(
            "v" in plain[root].kinds and len(root) >= cut
            for end in ("ing", "ed", "er")
            for root in without_suffix(lemma, end)
            if root in plain and len(lemma) - len(root) >= len(back) - 1
        )
        if back in plain and back not in ENDINGS and not suffixed:
            for first in {front, front.removesuffix("s")} & plain.keys():
                if all(len(half) > 2 or half in ("ox", "up", "ax") for half in (first, back)):
                    yield first, back


def add_compounds(words: dict[str, Word], plain: dict[str, Word]) -> None:
    splits = {lemma: list(halves(lemma, plain)) for lemma in plain}
    fronts: Counter[str] = Counter()
    backs: Counter[str] = Counter()
    found = set()
    for lemma, word in plain.items():
        for front, back in splits[lemma]:
            apart = f"{front}_{back}" in words or f"{front}-{back}" in words
            # The "pen" of "penal" is no word of its own, though "al" is one too.
            one = (front in word.mentions and front not in word.roots) or back in word.mentions
            if apart or one:
                word.parts |= {front, back}
                fronts[front] += 1
                backs[back] += 1
                found.add(lemma)
    for lemma, word in plain.items():
        if lemma in found:
            continue
        # No definition of "butterfly" mentions a half, but both halves form many other compounds.
        for front, back in splits[lemma]:
            if fronts[front] >= 1 and backs[back] >= (2 if len(back) > 3 else 8) and front not in PREFIXES:
                word.parts |= {front, back}
        for cut in range(3, len(lemma) - 3):  # "cranberry"
            if backs[lemma[cut:]] >= 5 and lemma[cut:] in word.mentions:
                word.parts.add(lemma[cut:])


def extract(folder: Path) -> str:
    senses = read_senses(folder)
    words = read_words(folder, senses)
    add_plurals(folder, words)
    add_mentions(words, senses)
    plain = {lemma: word for lemma, word in words.items() if lemma.isalpha() and not word.name_only}
    add_linked_roots(words, senses)
    add_affixed_roots(words, plain)
    add_compounds(words, plain)
    lines = []
    for lemma, word in sorted(words.items()):
        if re.fullmatch("[a-z]+(-[a-z]+)*", lemma):
            flags = ("n" if "n" in word.kinds else "") + ("w" if lemma in plain else "")
            roots, parts = (set(), set()) if lemma in OPAQUE else (word.roots, word.parts - word.roots)
            links = [" ".join(sorted(links)) for links in (word.singulars, roots, parts)]
            lines.append("\t".join([lemma, flags, *links]).rstrip("\t"))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Extract the referee's table of word forms from WordNet.")
    parser.add_argument("wordnet", type=Path, help="the folder that holds data.noun")
    parser.add_argument("--output", type=Path, default=TABLE)
    arguments = parser.parse_args()
    arguments.output.write_bytes(gzip.compress(extract(arguments.wordnet).encode(), mtime=0))


if __name__ == "__main__":
    main()
