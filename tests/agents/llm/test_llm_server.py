"""The llm bot against llama.cpp's server with a real model. `.ci/model-server` installs both."""

import os
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest

import hatsim
from hatsim_agents.llm import Llm

pytestmark = pytest.mark.slow

INSTALLED = Path(__file__).parents[3] / ".venv-model-server"
PROGRAM, MODEL = INSTALLED / "llama/bin/llama-server", INSTALLED / "SmolLM2-135M-Instruct.gguf"
KEY = "made-up-key-0123456789"
START_SECONDS, CONTEXT_TOKENS = 120, 2048


def is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        with suppress(OSError):
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        return False
    finally:
        connection.close()


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    assert MODEL.exists(), "run .ci/model-server first"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = {"model": MODEL, "host": "127.0.0.1", "port": port, "api-key": KEY, "ctx-size": CONTEXT_TOKENS}
    flags |= {"threads": 1, "parallel": 1, "flash-attn": "off", "cache-type-k": "f32", "cache-type-v": "f32"}
    command = [PROGRAM, *(part for name, value in flags.items() for part in (f"--{name}", str(value)))]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    log = tmp_path_factory.mktemp("llama") / "server.log"
    with (
        log.open("wb") as file,
        subprocess.Popen(command, stdout=file, stderr=file, env=environment) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_ready(port):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture
def llm(endpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("HATSIM_LLM_KEY", KEY)
    usual = {"endpoint": endpoint, "model": "smol", "cache": tmp_path, "temperature": 0, "max_tokens": 32}
    return lambda **parameters: Llm(**usual | parameters)


def test_it_plays_a_tournament_that_replays_from_the_cache(llm):
    bot = llm(context=4, concurrency=2)
    results = hatsim.tournament(
        "not_a_hat", [bot, "bluffer", "random"], games=3, players=3, items=6, penalties=1
    )
    totals = bot.usage()
    assert totals.requests == totals.decisions + totals.probes
    assert totals.probes >= totals.decisions > 0
    assert totals.bad_replies == totals.unconstrained == 0
    assert totals.prompt_tokens > totals.completion_tokens > 0
    for game in range(3):
        assert results.record(game)["result"]["scores"] == results.rows.filter(game=game)["score"].to_list()
    assert bot.usage() == totals


@pytest.mark.parametrize("name", ["hats", "hat_game"])
def test_the_server_holds_the_model_to_the_schemas_of_the_other_games(llm, name):
    # This model repeats itself until the schema ends its clue, so the longest clue needs room.
    game, bot = (
        hatsim.Game(name, seed=1),
        llm(retries=0, reasoning=20, notepad=20, max_tokens=700, timeout=900),
    )
    game.play(bot.act(game.view(), np.random.default_rng(0)))
    totals = bot.usage()
    assert (totals.requests, totals.unconstrained, totals.substitutes) == (1, 0, 0)


def test_a_reply_that_is_cut_off_is_replaced(llm):
    game, bot = hatsim.Game("hat_game", seed=1), llm(retries=0, max_tokens=2)
    assert bot.act(game.view(), np.random.default_rng(0)).move in game.view().legal_moves
    assert (bot.usage().substitutes, bot.usage().completion_tokens) == (1, 2)


def test_a_prompt_beyond_the_servers_context_stops_with_advice(llm):
    game = hatsim.Game("hat_game", seed=1, turn_seconds=10_000)
    for move in ["clue " + "zq7xj9kv3wq8zx5 " * 40, "no idea"] * 6:
        game.play(move)
    with pytest.raises(hatsim.HatsimError, match="smaller context"):
        llm().act(game.view(), np.random.default_rng(0))


def test_a_wrong_key_stops_at_the_first_request(llm, monkeypatch):
    monkeypatch.setenv("HATSIM_LLM_KEY", "another-made-up-key")
    with pytest.raises(hatsim.HatsimError, match="HTTP 401"):
        llm().act(hatsim.Game("not_a_hat").view(), np.random.default_rng(0))


def test_it_is_scored_on_the_suite(llm):
    bot = llm(context=2, probe=0)
    own = hatsim.evaluate(bot, "recall-easy", games=1).summary["tasks"]["recall-easy"]
    assert own["games"] == 1
    assert bot.usage().decisions >= 3  # a game is lost by three penalties, or won in more moves


@pytest.mark.filterwarnings("default")
def test_inspect_plays_a_task_with_it(endpoint, tmp_path, monkeypatch):
    from inspect_ai import eval as run_task

    monkeypatch.setenv("LOCAL_API_KEY", KEY)
    [log] = run_task(
        "hatsim/recall_easy",
        "openai-api/local/smol",
        endpoint,
        task_args={"games": 1, "context": 2, "retries": 0, "reasoning": 0, "probe": 0},
        max_tokens=16,
        log_dir=str(tmp_path),
        display="none",
    )
    assert log.status == "success", log.error
    assert sum(usage.input_tokens for usage in log.stats.model_usage.values()) > 100
    assert 0 <= log.results.scores[0].metrics["raw"].value <= 1
