"""Models that think before they answer, and the fields that steer them."""

import pytest
from mock_llm import (
    COMPLETION_TOKENS,
    by_schema,
    fails,
    first_move,
    in_turn,
    mock_server,  # noqa: F401
    says,
    without_probes,  # noqa: F401
)

from hatsim.util.errors import BotError, HatsimError, InputError


def thinking(tokens, cut_off=""):
    return lambda request: by_schema(request) if request["max_tokens"] > tokens else says(cut_off, "length")


@pytest.mark.parametrize("cut_off", ["", None, '<think>{"move": "claim duck"}', "<think>Hm.</think>\n"])
def test_the_room_grows_until_the_answer_fits_and_then_stays(server, cut_off):
    server.answer, bot = thinking(5000, cut_off), server.bot()
    moves = [first_move(bot, seed=seed) for seed in range(2)]
    assert [request["max_tokens"] for request in server.requests] == [1024, 4096, 16384, 16384]
    totals = bot.usage()
    assert (totals.decisions, totals.bad_replies, totals.completion_tokens) == (2, 0, 4 * COMPLETION_TOKENS)
    assert [first_move(server.bot(budget=0), seed=seed) for seed in range(2)] == moves


@pytest.mark.parametrize(
    ("given", "offered"), [({}, [1024, 4096, 16384, 32768]), ({"max_tokens": 1024}, [1024])]
)
def test_at_the_limit_the_run_stops_and_nothing_is_cached(server, given, offered):
    server.answer = thinking(10**6)
    with pytest.raises(BotError, match=rf"cut off at {offered[-1]:,} tokens with no text.*larger max_tokens"):
        server.tournament(concurrency=1, **given)
    assert [request["max_tokens"] for request in server.requests] == offered
    assert not list(server.cache.glob("replies/*/*"))


def test_a_server_that_refuses_more_room_is_explained(server):
    server.answer = in_turn(says("", "length"), fails(400, "max_tokens is too large"))
    with pytest.raises(HatsimError, match="asked for 4,096 tokens, as a reply was cut off with no text"):
        first_move(server.bot())


def test_running_out_of_tokens_may_be_http_400(server):
    message = "Could not finish the message because max_tokens or model output limit was reached. Try again."
    server.answer = in_turn(fails(400, message), says("claim hat"))
    assert first_move(server.bot()) == "claim hat confident"
    assert [request["max_tokens"] for request in server.requests] == [1024, 4096]
    assert "response_format" in server.requests[1]


def test_the_end_of_the_context_cuts_a_reply_off(server):
    server.answer = in_turn(says("clue it ends yo", "model_length"), says("clue zzz"))
    assert first_move(server.bot(), "hat_game") == "clue zzz"
    assert "cut off" in server.requests[1]["messages"][-1]["content"]
    server.answer = in_turn(says("", "model_length"))
    with pytest.raises(HatsimError, match=r"end of the model's context.*smaller context"):
        first_move(server.bot())
    assert len(server.requests) == 3


def test_parts_that_hold_thinking_are_not_read(server):
    parts = [{"type": "reasoning", "text": '{"move": "claim duck"}'}, {"type": "text", "text": "claim hat"}]
    server.answer = in_turn(says(parts))
    assert first_move(server.bot()) == "claim hat confident"


def test_fields_are_passed_on_and_keep_replies_apart(server):
    first_move(server.bot())
    first_move(server.bot(reasoning_effort="none"))
    first_move(server.bot(extra_body='{"top_p": 0.5, "reasoning": {"enabled": false}}'))
    first_move(server.bot(extra_body='{"reasoning":{"enabled":false},"top_p":0.5}'))
    plain, *others = server.requests
    assert others == [
        plain | {"reasoning_effort": "none"},
        plain | {"top_p": 0.5, "reasoning": {"enabled": False}},
    ]


def test_a_field_that_was_asked_for_is_never_dropped(server):
    server.answer = lambda request: fails(400, "Unknown parameter: reasoning_effort")
    with pytest.raises(HatsimError, match=r"refused the request.*reasoning_effort"):
        first_move(server.bot(reasoning_effort="low"))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("top_p", "a JSON object"),
        ("[1]", "a JSON object"),
        ('{"a": NaN}', "a JSON object"),
        ('{"stream": true}', "not set stream"),
    ],
)
def test_a_bad_extra_body_is_refused(server, body, message):
    with pytest.raises(InputError, match=message):
        server.bot(extra_body=body)
