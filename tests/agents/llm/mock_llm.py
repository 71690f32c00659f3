"""An OpenAI-compatible server on loopback, whose answers a test scripts."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import hatsim
from hatsim.util.specs import Spec

PROMPT_TOKENS, COMPLETION_TOKENS = 100, 7
SMALL = {
    "not_a_hat": {"players": 3, "items": 12, "penalties": 2},
    "hats": {"players": 2},
    "hat_game": {"words_per_player": 1, "vocabulary": 20, "turn_seconds": 8, "max_turns": 2},
}


def says(text, finish_reason="stop", refusal=None, **more):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason} | more
    counts = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return 200, {"object": "chat.completion", "choices": [choice], "usage": counts}, {}


def fails(status, message="no", **headers):
    return status, {"error": {"message": message}}, headers


def fields_of(request):
    return request["response_format"]["json_schema"]["schema"]["properties"]


def is_probe(request):
    return "This is a question, not a move." in request["messages"][1]["content"]


def by_schema(request):
    """A legal move or a possible belief, which depends on the request alone."""
    fields = fields_of(request)
    name = "belief" if "belief" in fields else "move"
    answers = fields[name]["enum"]
    reply = {name: answers[request["seed"] % len(answers)]}
    return says(json.dumps(reply | ({"text": "[swing]"} if "text" in fields else {})))


def in_turn(*answers):
    """These answers, and then legal moves."""
    left = list(answers)
    return lambda request: left.pop(0) if left else by_schema(request)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"])
        self.respond(*self.server.greeting)

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.append(self.headers["Authorization"])
        self.server.requests.append(request)
        self.respond(*self.server.answer(request))

    def respond(self, status, body, headers):
        self.server.headers.append(dict(self.headers))
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(data)}.items():
                self.send_header(name, value)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class Mock(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, cache):
        super().__init__(("127.0.0.1", 0), Handler)
        self.endpoint, self.cache = f"http://127.0.0.1:{self.server_port}/v1", cache
        self.requests, self.keys, self.headers = [], [], []
        self.answer, self.greeting = by_schema, (200, {"object": "list", "data": []}, {})
        self.usual = {"endpoint": self.endpoint, "model": "mock", "cache": str(cache), "backoff": 0}

    def spec(self, **parameters):
        return str(Spec("llm", self.usual | parameters))

    def bot(self, **parameters):
        return hatsim.make_bot("not_a_hat", self.spec(**parameters))

    def tournament(self, game="not_a_hat", *, games=12, out=None, workers=1, **parameters):
        bots = [self.spec(**parameters), "random"]
        return hatsim.tournament(game, bots, games=games, out=out, workers=workers, **SMALL[game])

    def go_down(self):
        """Stops listening, so that connections are refused."""
        self.shutdown()
        self.server_close()


@pytest.fixture(name="server")
def mock_server(tmp_path, monkeypatch):
    monkeypatch.delenv("HATSIM_LLM_KEY", raising=False)
    server = Mock(tmp_path / "cache")
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.go_down()


@pytest.fixture(autouse=True)
def without_probes(server):
    """A module that imports this gets one request for each decision."""
    server.usual["probe"] = 0


def first_move(bot, game="not_a_hat", seed=0):
    return bot.act(hatsim.Game(game, seed=1, **SMALL[game]).view(), np.random.default_rng(seed)).move
