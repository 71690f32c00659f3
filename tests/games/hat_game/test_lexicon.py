"""The shipped nouns, clue words and gestures."""

import re

import pytest

from hatsim.games.hat_game import lexicon, referee

NOUNS = lexicon.nouns()
# All occur in WordNet beside everyday nouns.
UNFIT = "ass idiot horny erectile sexually cervix sphincter mescal marijuana heroin eskimo oriental retards"


def test_there_are_enough_plain_nouns():
    assert len(set(NOUNS)) == len(NOUNS) >= 500
    assert all(re.fullmatch("[a-z]+", noun) for noun in NOUNS)
    assert {"hat", "mouse", "body"} <= set(NOUNS)


@pytest.mark.slow
def test_no_guess_matches_two_nouns():
    assert [(a, b) for a in NOUNS for b in NOUNS if a < b and referee.matches(a, b)] == []


@pytest.mark.parametrize(
    ("noun", "phrase"),
    [("mouse", "rodents"), ("table", "furniture"), ("kite", "plaything"), ("tiger", "stripes")],
)
def test_glosses_are_of_the_everyday_sense(noun, phrase):
    assert phrase in lexicon.entry(noun).gloss


def test_entries_are_fit_for_a_family_and_related_words_are_fair():
    for noun in NOUNS:
        gloss, related = lexicon.entry(noun)
        assert gloss
        assert set(re.findall("[a-z]+", " ".join([gloss, *related]).lower())).isdisjoint(UNFIT.split()), noun
        assert not any(referee.foul(word, noun) for word in related), noun


@pytest.mark.parametrize("vocabulary", [8, 50, len(NOUNS)])
def test_clue_words_are_the_nouns_and_then_related_words(vocabulary):
    words = lexicon.clue_words(vocabulary)
    assert words[:vocabulary] == NOUNS[:vocabulary]
    assert vocabulary < len(set(words)) == len(words) <= 3 * vocabulary
    related = {word for noun in NOUNS[:vocabulary] for word in lexicon.entry(noun).related}
    assert all(word in related and word.isalpha() for word in words[vocabulary:])


def test_gestures_are_documented_and_name_no_noun():
    gestures = lexicon.gestures()
    assert len(set(gestures)) == len(gestures) == 150
    assert {"flap arms", "buzz", "big", "round"} <= set(gestures)
    assert all(re.fullmatch("[a-z]+( [a-z]+)*", gesture) and lexicon.meaning(gesture) for gesture in gestures)
    assert referee.foul_pairs(NOUNS, gestures) == []


def test_stored_fouls_are_the_referees():
    words = lexicon.clue_words(len(NOUNS))
    verdicts = {(NOUNS[noun], words[word]) for noun, word in referee.foul_pairs(NOUNS, words)}
    assert lexicon.shipped_fouls() == verdicts, "run experiments/lexicon/extract_lexicon.py again"
    assert {("hat", "hat"), ("tooth", "toothbrush")} <= verdicts


def test_wordnets_notice_is_shipped():
    notice = (lexicon.DATA / "WORDNET_LICENSE").read_text()
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in notice
