"""Servers that are slow, busy, limited or gone, and the key."""

import sys
import threading
import traceback

import cloudpickle
import pytest
from mock_llm import (
    by_schema,
    fails,
    first_move,
    in_turn,
    mock_server,  # noqa: F401
    says,
    without_probes,  # noqa: F401
)

import hatsim
from hatsim.util.errors import BotError, HatsimError, InputError
from hatsim_agents.llm import session, usage

KEY = "made-up-key-0123456789"


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(fails(429), id="429"),
        pytest.param(fails(500), id="500"),
        pytest.param(fails(503), id="503"),
        pytest.param((200, "<html>", {}), id="a page"),
        pytest.param((200, {"choices": []}, {}), id="no choices"),
        pytest.param(says("claim hat", "error", error={"code": 502, "message": "gone"}), id="OpenRouter"),
        pytest.param(says("", None, error={"message": "gone"}), id="an error alone"),
        pytest.param(says("claim hat", "insufficient_system_resource"), id="DeepSeek"),
        pytest.param((200, says("claim hat")[1] | {"error": "gone"}, {}), id="an error beside the choices"),
    ],
)
def test_a_passing_failure_is_tried_again_and_is_no_bad_reply(server, answer):
    server.answer, bot = in_turn(answer, answer, says("claim duck")), server.bot(retries=0)
    assert first_move(bot) == "claim duck confident"
    assert server.requests == [server.requests[0]] * 3
    assert (bot.usage().failures, bot.usage().bad_replies) == (2, 0)


def test_a_timeout_is_tried_again(server):
    is_over = threading.Event()
    server.answer, bot = lambda request: is_over.wait() and fails(500), server.bot(timeout=0.05, tries=2)
    try:
        with pytest.raises(HatsimError, match=r"no reply in 2 tries \(last: timed out\)"):
            first_move(bot)
    finally:
        is_over.set()
    assert (bot.usage().failures, bot.usage().decisions) == (2, 0)


def test_pauses_double_up_to_a_limit_and_respect_retry_after(server, monkeypatch):
    pauses, pause = [], session.pause
    monkeypatch.setattr(session, "pause", lambda *arguments: pauses.append(pause(*arguments)) or 0)
    late, unreadable = fails(429, Retry_After="100"), fails(429, Retry_After="soon")
    server.answer = in_turn(fails(500), unreadable, fails(500), fails(500), late)
    first_move(server.bot(backoff=10))
    for waited, least in zip(pauses, (10, 20, 40, 60, 100), strict=True):
        assert least <= waited <= 1.25 * least


@pytest.mark.parametrize(
    "refusal", [fails(400, "unknown field"), fails(422), fails(500, "response_format is not supported")]
)
def test_without_schemas_it_falls_back_once_and_replays_from_the_cache(server, refusal):
    server.answer = lambda request: refusal if "response_format" in request else says("claim duck")
    bot = server.bot(tries=1)
    assert {first_move(bot, seed=seed) for seed in range(3)} == {"claim duck confident"}
    # The schema is tried once more without its limits on length.
    assert ["response_format" in request for request in server.requests] == [True] * 2 + [False] * 3
    assert bot.usage().unconstrained == 3
    assert first_move(server.bot(budget=0)) == "claim duck confident"


def test_one_refused_schema_does_not_end_the_use_of_schemas(server):
    server.answer = in_turn(says("claim duck"), fails(400), says("claim duck"))
    bot = server.bot(reasoning=0)
    for seed in range(3):
        first_move(bot, seed=seed)
    assert ["response_format" in request for request in server.requests] == [True, True, False, True]


def test_other_fields_that_a_server_refuses_are_renamed_or_left_out(server):
    def answer(request):
        if "max_tokens" in request:
            return fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return fails(422, "unknown field: seed") if "seed" in request else says("claim duck")

    server.answer = answer
    first_move(server.bot())
    assert server.requests[2].keys() == {"model", "messages", "max_completion_tokens", "response_format"}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (fails(404, "no such model"), "refused the request: HTTP 404, 'no such model'"),
        (fails(400, "the request exceeds the available context size"), "smaller context"),
        (fails(400, "prompt is too long: 9 tokens > 8 maximum"), "smaller context"),
        (fails(401, "bad key"), "wants a valid key in HATSIM_LLM_KEY: HTTP 401"),
        (
            (429, {"error": {"message": "See your plan", "code": "insufficient_quota"}}, {}),
            "quota .* is spent",
        ),
        (fails(402), "quota .* is spent"),
        (says("", "error", error={"code": 402, "message": "no credits"}), "quota .* is spent"),
    ],
)
def test_a_lasting_refusal_stops_at_once(server, answer, message):
    server.answer = lambda request: answer
    with pytest.raises(HatsimError, match=message):
        first_move(server.bot())
    assert len(server.requests) == 1


def test_an_unreachable_endpoint_is_one_line_before_any_play(server, run, tmp_path):
    server.go_down()
    status, _, errors = run("tournament", "--bot", server.spec())
    assert (status, errors.count("\n")) == (1, 1)
    assert f"cannot reach {server.endpoint}" in errors
    assert list(tmp_path.iterdir()) == []


def test_a_missing_extra_is_one_line_before_any_play(server, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    status, _, errors = run("tournament", "--bot", server.spec())
    assert (status, errors.count("\n")) == (1, 1)
    assert 'pip install ".[llm]"' in errors


@pytest.mark.parametrize("greeting", [fails(404), fails(401), (999_999, "no HTTP", {})])
def test_a_server_need_not_list_its_models(server, greeting):
    server.greeting = greeting
    assert server.tournament(games=3).summary["complete"]


@pytest.mark.parametrize("given", [{}, {"model": "mock"}])
def test_there_is_no_default_endpoint(given):
    with pytest.raises(InputError, match="endpoint is required"):
        hatsim.make_bot("hats", f"llm({', '.join(f'{key}={value}' for key, value in given.items())})")


@pytest.mark.parametrize(
    ("parameter", "value", "message"),
    [
        ("endpoint", f"http://me:{KEY}@HOST/v1", "no user, password or query"),
        ("endpoint", f"http://HOST/v1?key={KEY}", "no user, password or query"),
        ("endpoint", KEY, "is a URL such as"),
        ("key_variable", KEY, "not the key"),
        ("api_key", KEY, "unknown llm parameter"),
    ],
)
def test_a_key_among_the_parameters_is_refused_and_not_repeated(server, parameter, value, message):
    with pytest.raises(InputError, match=message) as refusal:
        server.bot(**{parameter: value.replace("HOST", f"127.0.0.1:{server.server_port}")})
    assert KEY not in "".join(traceback.format_exception(refusal.value))


def test_only_the_named_variable_is_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    first_move(server.bot())
    first_move(server.bot(key_variable="OPENAI_API_KEY"), seed=1)
    assert server.keys == ["Bearer none", f"Bearer {KEY}"]


def test_a_key_that_is_missing_mistyped_or_refused_is_reported_before_any_move(server, monkeypatch):
    monkeypatch.delenv("MY_KEY", raising=False)
    server.answer = lambda request: fails(401, f"{KEY} is wrong")
    for key, message in ((None, "is not set"), (f"{KEY}\nx", "no key has"), (KEY, "a valid key in MY_KEY")):
        assert server.requests == []
        if key:
            monkeypatch.setenv("MY_KEY", key)
        with pytest.raises(HatsimError, match=message) as refusal:
            server.tournament(key_variable="MY_KEY", concurrency=1)
        assert KEY not in "".join(traceback.format_exception(refusal.value))
    assert len(server.requests) == 1


def test_the_clients_own_variables_are_sent_only_if_asked_for(server, monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, f"private-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private-team\nAuthorization: Bearer private-key")
    server.tournament(games=3)
    assert "private" not in str(server.headers)
    assert set(server.keys) == {"Bearer none"}
    first_move(server.bot(openai_headers=True))
    assert "private-OPENAI_ORG_ID" in server.headers[-1].values()


def test_a_providers_failure_is_an_outage_and_is_not_cached(server):
    server.answer = lambda request: says("claim hat", "error", error={"message": "gone"})
    with pytest.raises(HatsimError, match=r"no reply in 2 tries \(last: the provider failed: 'gone'\)"):
        first_move(server.bot(tries=2))
    assert not list(server.cache.glob("replies/*/*"))


def test_a_limit_on_text_that_the_server_refuses_is_left_out_before_the_schema(server):
    server.answer = lambda request: fails(400) if "maxLength" in str(request) else by_schema(request)
    first_move(bot := server.bot(), "hat_game")
    assert (bot.usage().requests, bot.usage().unconstrained, bot.usage().substitutes) == (2, 0, 0)


def test_the_key_is_stored_nowhere_even_if_the_server_repeats_it(server, monkeypatch, tmp_path, capsys):
    def answer(request):
        count = len(server.requests)
        return says(KEY) if count == 1 else by_schema(request) if count < 20 else fails(500, f"bad: {KEY}")

    monkeypatch.setenv("HATSIM_LLM_KEY", KEY)
    server.answer, bot = answer, server.bot(concurrency=1)
    with pytest.raises(BotError, match=r"bad: \[key\]") as failure:
        hatsim.tournament("not_a_hat", [bot, "random"], games=40, out=tmp_path / "out")
    assert set(server.keys) == {f"Bearer {KEY}"}
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    texts = [*traceback.format_exception(failure.value), *capsys.readouterr(), repr(vars(bot))]
    pickles = map(cloudpickle.dumps, (bot, failure.value))
    assert len(files) > 20
    assert not any(KEY.encode() in data for data in (*files, *pickles, *map(str.encode, texts)))


def test_a_cache_that_cannot_be_made_or_has_gone_is_reported(server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HatsimError, match=r"cannot use .* as a cache"):
        server.tournament(cache=str(tmp_path / "file"))
    first_move(bot := server.bot())
    server.cache.rename(tmp_path / "elsewhere")
    with pytest.raises(HatsimError, match="is not shared with this worker"):
        first_move(bot)


def test_a_log_is_read_despite_a_torn_line_but_not_in_another_format(server):
    first_move(server.bot())
    log = server.cache / "requests.jsonl"
    log.write_text(log.read_text() + '{"format": "hats')
    assert [totals.requests for totals in usage(server.cache).values()] == [1]
    log.write_text('{"format": "hatsim-llm/3"}\n')
    with pytest.raises(InputError, match="has the format 'hatsim-llm/3'"):
        usage(server.cache)
