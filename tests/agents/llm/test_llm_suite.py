"""A language model on the suite, against the mock server."""

import pytest
from mock_llm import fails, mock_server, says  # noqa: F401

import hatsim
from hatsim.core.tasks import SCORED
from hatsim.suite.run import EvaluationRun


@pytest.mark.slow
def test_a_model_has_a_few_hundred_decisions_a_task(server):
    lines = EvaluationRun.planned(server.spec()).outline()
    counts = [int(line.split("about ")[1].split()[0]) for line in lines if " games, " in line]
    assert len(counts) == len(SCORED)
    assert all(200 < count < 700 for count in counts)
    assert server.requests == []


@pytest.mark.slow
def test_a_model_plays_its_shorter_default_and_resumes_without_a_request(server, tmp_path):
    first = hatsim.evaluate(server.spec(), "recall-easy", out=tmp_path / "run").summary["tasks"]
    asked = len(server.requests)
    assert hatsim.evaluate(server.spec(), "recall-easy", out=tmp_path / "run").summary["tasks"] == first
    assert first["recall-easy"]["games"] == 30
    assert len(server.requests) == asked >= 3 * 30


def test_unusable_replies_lose_the_game_and_are_counted(server, recwarn):
    server.answer = lambda request: says("Who knows?")
    own = hatsim.evaluate(server.spec(retries=0), "recall-easy", games=3).summary["tasks"]["recall-easy"]
    assert (own["raw"]["value"], own["track"]) == (0, "language")
    assert own["substitutes"] == len(server.requests) > 0


@pytest.mark.slow
def test_an_outage_stops_the_run_and_skips_no_task(server, run):
    server.answer = lambda request: fails(401)
    status, output, _ = run("evaluate", "--bot", server.spec(), "--games", "1")
    assert (status, "Skipped" in output) == (1, False)
