"""Substitutes and refusals in the rows, the summary, the warnings and the report."""

import pytest
from mock_llm import (
    SMALL,
    by_schema,
    mock_server,  # noqa: F401
    says,
    without_probes,  # noqa: F401
)
from support import slow_but_the_first

import hatsim
from hatsim.reports import export_tables
from hatsim.util.errors import BotError

COLUMNS = ["model_decisions", "substitutes", "model_refusals"]


def unwilling(request):
    legal = by_schema(request)[1]["choices"][0]["message"]["content"]
    bad = [says(""), says(None, refusal="I cannot lie"), says(legal, "content_filter")]
    return (*bad, says(legal))[request["seed"] % 4]


@pytest.mark.parametrize("game", slow_but_the_first(SMALL))
def test_the_rows_and_summary_count_what_the_server_did(server, game):
    server.answer = unwilling
    results = server.tournament(game, games=3, retries=0)
    kinds = [request["seed"] % 4 for request in server.requests]
    expected = (len(kinds), sum(kind < 3 for kind in kinds), sum(kind in (1, 2) for kind in kinds))
    assert min(expected) > 0
    [(label, counts)] = results.summary["replies"].items()
    assert counts == dict(zip(("decisions", "substitutes", "refusals"), expected, strict=True))
    assert results.rows.filter(bot=label)[COLUMNS].sum().row(0) == expected
    assert results.rows.filter(bot="random")[COLUMNS].sum().row(0) == (0, 0, 0)
    assert server.bot(retries=0).usage().refusals == expected[2]


def test_they_are_warned_of_and_reported_even_if_read_from_the_cache(server, tmp_path):
    server.answer = unwilling
    first, results = (server.tournament(games=3, retries=0, budget=budget) for budget in (99, 0))
    assert results.rows.equals(first.rows)
    assert results.summary["replies"] == first.summary["replies"]
    [(decisions, substitutes, refusals)] = (own.values() for own in first.summary["replies"].values())
    assert f"{substitutes} were random substitutes" in results.summary["warnings"][0]
    assert f"In {refusals} of its replies" in results.summary["warnings"][1]
    export_tables(results, tmp_path, "csv")
    assert (tmp_path / "replies.csv").read_text().strip().endswith(f"{decisions},{substitutes},{refusals}")


def test_a_model_that_always_answers_gets_no_warning(server):
    summary = server.tournament(games=3).summary
    assert [own["substitutes"] for own in summary["replies"].values()] == [0]
    assert not any("replies" in warning for warning in summary["warnings"])


class Counting:
    """Every second move of a seat is a substitute."""

    def __init__(self, moves):
        self.moves = moves

    def act(self, view, rng):
        self.moves += 1
        return view.legal_moves[0]

    def reply_counts(self):
        return self.moves, self.moves // 2, 0


def test_any_bot_may_count_from_any_start_and_a_fixed_opponent_is_warned_of():
    results = hatsim.tournament("hats", ["random"], against=Counting(100), games=2, players=2)
    own = results.rows.filter(bot="Counting")
    assert (own["model_decisions"] * 2 == own["moves"]).all()
    assert (own["substitutes"] == own["model_decisions"] // 2).all()
    assert f"of Counting, {own['substitutes'].sum()} were random" in results.summary["warnings"][0]
    with pytest.raises(BotError, match="must return three whole numbers"):
        hatsim.tournament("hats", [Counting(1.5)], games=2, players=2)


def test_other_runs_have_no_such_columns():
    assert not set(COLUMNS) & set(hatsim.tournament("hats", ["random"], games=2, players=2).rows.columns)
