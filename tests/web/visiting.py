"""A server in a thread, and a visitor who speaks its protocol without a browser."""

import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from hatsim.web.casual import CasualTable, casual_play
from hatsim.web.server import Address, opened


@contextmanager
def serving(programmes, folder):
    """Yields the links by code."""
    with opened(programmes, folder, Address(port=0)) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server.links
        finally:
            server.stop()
            thread.join()


@contextmanager
def casual_link(folder, pace=0, **table):
    """Yields the link of casual play. The keywords are those of `CasualTable`."""
    with casual_play(CasualTable(**table), folder, pace) as programme, serving([programme], folder) as links:
        yield links[programme.code]


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    def json(self):
        return json.loads(self.body)


class Visitor:
    def __init__(self, link):
        self.address = urlsplit(link)

    def request(self, method, path, body=None, headers=None):
        """A path that starts with a slash leaves out the link's secret."""
        if not path.startswith("/"):
            path = self.address.path + path
        with closing(HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request(method, path, body, {"Content-Type": "application/json", **(headers or {})})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path):
        answer = self.request("GET", path)
        assert answer.status == 200, answer.body
        return answer.json()

    def post(self, path, screen, **fields):
        return self.request("POST", path, json.dumps({"step": screen["step"], **fields}))

    def send(self, path, screen, **fields):
        answer = self.post(path, screen, **fields)
        assert answer.status == 200, answer.body
        return answer.json()

    def act(self, screen):
        """Answers a screen in the simplest way."""
        if screen["stage"] == "welcome":
            return self.send("start", screen)
        if screen["stage"] == "belief":
            return self.send("belief", screen, answer=None)
        if screen["stage"] == "move":
            return self.send("move", screen, move=simple_move(screen["controls"]))
        return self.send("next", screen)

    def play_until(self, stage, screen=None):
        """Returns the screens up to the next one of this stage."""
        screens = [self.act(screen or self.get("state"))]
        while screens[-1]["stage"] != stage:
            screens.append(self.act(screens[-1]))
        return screens


def simple_move(controls):
    """Returns a move that the controls offer."""
    if controls["cards"]:
        return controls["cards"][0]["buttons"][0]["move"]
    if controls["buttons"]:
        return controls["buttons"][-1]["move"]
    picker = controls["picker"]
    return " ".join([picker["verb"], picker["names"][0], *picker["manners"][:1]]).strip()
