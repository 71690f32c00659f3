"""What a report says in words: its answer, its terms and the settings that ran."""

import copy
import tomllib

import pytest
from support import every_game

import hatsim
from hatsim.reports.as_run import as_run
from hatsim.reports.terms import Glossary


@pytest.fixture(scope="module")
def played():
    return hatsim.tournament(bots=dict.fromkeys("cba", "random"), players=3, games=6)


def with_leads(played, over_b, over_c):
    """`a` ranks first. The summary has each pair the other way round."""
    results = copy.copy(played)
    summary = results.summary = copy.deepcopy(played.summary)
    for label, rate in zip("abc", (0.5, 0.3, 0.2), strict=True):
        summary["bots"][label]["win_rate"] = {"value": rate, "low": rate - 0.1, "high": rate + 0.1}
    summary["differences"]["win_rate"] = [
        {"first": label, "second": "a", "value": -lead, "low": -0.4, "high": -low, "p": p}
        for label, lead, (low, p) in (("c", 0.3, over_c), ("b", 0.2, over_b))
    ]
    return results


@pytest.mark.parametrize(
    ("over_b", "over_c", "second"),
    [
        (
            (0.05, 0.01),
            (0.1, 0.01),
            "It is clearly ahead of b, by +20.0 pp (+5.0 to +40.0), and of every other bot.",
        ),
        ((0.05, 0.01), (-0.1, 0.2), "These games do not show that it is better than c."),
        ((0.05, 0.2), (-0.1, 0.01), "These games do not show that it is better than b or c."),
    ],
)
def test_the_answer_claims_no_more_than_the_intervals(played, over_b, over_c, second):
    answer = with_leads(played, over_b, over_c).contents().answer
    assert answer == ["a has the highest win rate, 50.0% (95% interval 40.0 to 60.0).", second]


def test_the_terminal_gives_the_lead_over_the_next_bot(played):
    assert "a over b: +20.0 pp (-1.0 to +40.0), which could be chance" in str(
        with_leads(played, (-0.01, 0.1), (0.1, 0))
    )


@every_game
def test_every_figure_is_defined(name):
    results = hatsim.tournament(name, games=4)
    contents = results.contents()
    assert {*contents.tables[0].headings[1:], *results.figures["figure"], "Capped"} <= set(contents.terms)
    way = "lower" if results.game.statistics.lower_is_better else "higher"
    assert f"A {way} score is better" in contents.terms["mean_score"]


def test_terms_are_marked_as_whole_words():
    glossary = Glossary({"Recall": "one", "Call recall": "two", "call_recall": "two", "p": "three"})
    text = "Call recall, recalls, subject.p, f(p=1), apple and p."
    pieces = glossary.marked(text)
    assert "".join(piece for piece, _, _ in pieces) == text
    assert [piece[:2] for piece in pieces if piece[1]] == [("Call recall", 2), ("recalls", 1), ("p", 3)]
    assert pieces[-1][0] == "."
    assert Glossary({}).marked(text) == [(text, 0, "")]


def test_the_study_file_is_shown_as_it_ran(tmp_path):
    text = (
        'games = 12_000\r\nseed = 1\r\nbots = ["random"]\r\n[options]\r\nhand = 2\r\n'
        "[grid]\r\nplayers = [\r\n3, 4]\r\nstakes = [0, 1]\r\n"
    )
    (tmp_path / "s.toml").write_bytes(text.encode())
    shown = hatsim.study(tmp_path / "s.toml", games=8, players=4, options={"hand": 1}).contents().config
    assert tomllib.loads(shown) == {
        "games": 8,
        "seed": 1,
        "bots": ["random"],
        "options": {"hand": 1},
        "grid": {"stakes": [0, 1]},
    }
    assert "# overridden: games = 12_000" in shown


def test_games_that_were_only_rounded_up_are_not_overridden():
    assert as_run("games = 10", {"games": [12]}, {}, rotations=4) == "games = 10"
