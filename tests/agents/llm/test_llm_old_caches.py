"""Caches of the first release, which held failures, drafts and replies with no text."""

import json

import pytest
from mock_llm import (
    first_move,
    in_turn,
    mock_server,  # noqa: F401
    says,
)

from hatsim.util.errors import HatsimError, HatsimWarning


def cached_of_old(server, text, finish_reason="stop"):
    first_move(server.bot(retries=0))
    [path] = server.cache.glob("replies/*/*.json")
    entry = json.loads(path.read_text())
    del entry["reading"]
    entry["reply"] |= {"text": text, "finish_reason": finish_reason}
    path.write_text(json.dumps(entry))
    server.requests.clear()


@pytest.mark.parametrize("reason", ["error", "insufficient_system_resource"])
def test_a_failure_is_not_trusted(server, reason):
    cached_of_old(server, "claim duck", reason)
    with pytest.raises(HatsimError, match="failure that an older release cached is no reply"):
        first_move(server.bot(retries=0, budget=0))
    server.answer = in_turn(says("claim hat"))
    assert [first_move(server.bot(retries=0)) for _ in range(2)] == ["claim hat confident"] * 2
    assert len(server.requests) == 1


def test_a_draft_is_played_only_to_replay(server):
    cached_of_old(server, '{"move": "claim duck"} No: {"move": "claim hat"}')
    with pytest.raises(HatsimError, match=r"played a draft.*Name a new cache"):
        first_move(server.bot(retries=0))
    with pytest.warns(HatsimWarning, match="played a draft"):
        assert first_move(server.bot(retries=0, budget=0)) == "claim duck confident"


def test_a_reply_with_no_text_is_a_substitute_as_it_was(server):
    cached_of_old(server, "", "length")
    with pytest.warns(HatsimWarning, match="cut off with no text"):
        first_move(bot := server.bot(retries=0))
    assert (bot.reply_counts(), server.requests) == ((1, 1, 0), [])
