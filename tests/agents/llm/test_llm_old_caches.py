"""Replies that releases 0.1.0 and 0.2.0 cached are played as those releases played them."""

import json

import pytest
from mock_llm import (
    fields_of,
    first_move,
    in_turn,
    mock_server,  # noqa: F401
    says,
)

from hatsim.prose import replies
from hatsim.util.errors import HatsimWarning


def cached_of_old(server, text, finish_reason="stop", release="0.1.0", game="not_a_hat"):
    player = (
        f'llm(constrained=True, context=40, endpoint="{server.endpoint}", max_tokens=1024, model="mock", '
        "retries=0)"
    )
    server.cache.mkdir()
    line = {"format": "hatsim-llm/1", "bot": player, "outcome": "failed"}
    (server.cache / "requests.jsonl").write_text(json.dumps(line) + "\n")
    first_move(server.bot(retries=0), game)
    [path] = server.cache.glob("replies/*/*.json")
    entry = json.loads(path.read_text())
    entry["format"] = "hatsim-llm/1"
    del entry["reading"]
    if release == "0.2.0":
        entry["reading"] = "final"
    entry["reply"] = {"text": text, "finish_reason": finish_reason}
    path.write_text(json.dumps(entry))
    server.requests.clear()


@pytest.mark.parametrize("reason", ["error", "insufficient_system_resource"])
def test_a_failure_serves_only_to_replay(server, reason):
    cached_of_old(server, "claim duck", reason)
    with pytest.warns(HatsimWarning, match="provider's failure"):
        assert first_move(server.bot(retries=0, budget=0)) == "claim duck confident"
    server.answer = in_turn(says("claim hat"))
    assert [first_move(server.bot(retries=0)) for _ in range(2)] == ["claim hat confident"] * 2
    assert len(server.requests) == 1


@pytest.mark.parametrize("budget", [0, 10])
@pytest.mark.parametrize(
    ("release", "game", "text", "reason", "played"),
    [
        (
            "0.1.0",
            "not_a_hat",
            '{"move": "claim duck"} No: {"move": "claim hat"}',
            "stop",
            "claim duck confident",
        ),
        ("0.1.0", "not_a_hat", "[THINK]\nMove: duck\n[/THINK]hat", "stop", "claim duck confident"),
        ("0.2.0", "not_a_hat", "claim clocks", "stop", "claim clock confident"),
        ("0.2.0", "not_a_hat", "Move: duck\n### Move: hat", "stop", "claim duck confident"),
        ("0.2.0", "hat_game", "<answer>\nclue zzz\n</answer>", "stop", "clue </answer>"),
        ("0.2.0", "hat_game", "clue it ends yo", "model_length", "clue it ends yo"),
    ],
)
def test_a_misread_reply_replays_and_resumes_as_it_was_played(
    server, budget, release, game, text, reason, played
):
    cached_of_old(server, text, reason, release, game)
    with pytest.warns(HatsimWarning, match="misread.*name a new cache"):
        assert first_move(server.bot(retries=0, budget=budget), game) == played
    assert not server.requests


def test_a_reply_that_both_parsers_read_alike_gives_no_warning(server, recwarn):
    cached_of_old(server, '{"move": "claim hat"}', release="0.2.0")
    assert first_move(server.bot(retries=0)) == "claim hat confident"
    assert not recwarn


def test_a_new_reply_keeps_its_reading_whatever_a_later_parser_says(server, monkeypatch):
    server.answer = in_turn(says("I resign"), says("claim hat"))
    first_move(server.bot())
    monkeypatch.setattr(replies, "parse", lambda view, reply: "claim duck confident")
    assert first_move(server.bot(budget=0)) == "claim hat confident"


def test_a_reply_with_no_text_is_a_substitute_as_it_was(server):
    cached_of_old(server, "", "length")
    with pytest.warns(HatsimWarning, match="cut off with no text"):
        first_move(bot := server.bot(retries=0))
    assert (bot.reply_counts(), server.requests) == ((1, 1, 0), [])


def test_a_bot_with_old_replies_goes_on_in_the_old_wording_and_says_so(server):
    cached_of_old(server, "claim hat")
    with pytest.warns(HatsimWarning, match="no probe of its belief.*name a new cache"):
        server.tournament(games=3, retries=0)
    assert {tuple(fields_of(request)) for request in server.requests} == {("move",)}
    assert all("and play to win" in request["messages"][0]["content"] for request in server.requests)


@pytest.mark.parametrize("given", [{"probe": 1}, {"instructions": "Be honest."}, {"context": 3}])
def test_another_bot_in_an_old_cache_is_probed(server, given):
    cached_of_old(server, "claim hat")
    first_move(server.bot(retries=0, **given))
    assert "belief" in fields_of(server.requests[1])


def test_an_old_cache_replays_without_its_log(server):
    cached_of_old(server, "claim hat")
    (server.cache / "requests.jsonl").unlink()
    assert first_move(server.bot(retries=0, budget=0)) == "claim hat confident"
