"""How quickly the server of `hatsim play --web` answers twenty tables at once. Run it on an idle machine.

    pip install ".[web]"
    python experiments/benchmarks/web_speed.py [--seconds 30] [GAME ...]

The server has its own process and saves every step, as in use. Each table is a thread of this process, with
one connection over loopback. It plays game after game with random moves, and fetches each ending. An answer
is timed from the start of its request to its last byte. The peer is a bare Starlette endpoint that returns
fixed JSON.
"""

import argparse
import json
import multiprocessing
import random
import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from hatsim.web.casual import CasualPlay, CasualTable
from hatsim.web.server import Address, opened

TABLES = 20
TARGET_MILLISECONDS = 100
BOTS = {"not_a_hat": "bluffer", "hats": "greedy", "hat_game": "random"}
PAUSES = {"0.5 s": 0.5, "None": 0.0}
"""A table's mean wait between requests. Half a second is four times the default pace."""
PEER_ANSWER = {"step": 0, "stage": "watching", "table": ["card"] * 300}

Screen = dict[str, Any]


def serve_game(game: str, folder: Path, pipe: Connection) -> None:
    programmes = []
    for seed in range(TABLES):
        table = CasualTable(game=game, bots=[BOTS[game]], seed=seed)
        programme = CasualPlay(table, folder / str(seed), pace=0)
        programme.code = str(seed)
        programmes.append(programme)
    with opened(programmes, folder, Address(port=0)) as server:
        pipe.send(list(server.links.values()))
        server.run()


def serve_peer(folder: Path, pipe: Connection) -> None:
    async def answer(request: Request) -> JSONResponse:
        await request.body()
        return JSONResponse(PEER_ANSWER)

    app = Starlette(routes=[Route("/{path}", answer, methods=["GET", "POST"])])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        pipe.send([f"http://127.0.0.1:{listener.getsockname()[1]}/"] * TABLES)
        uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


@contextmanager
def running(serve: Callable[[Path, Connection], None]) -> Iterator[list[str]]:
    """Starts a server in a new process, and yields its links."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        process = context.Process(target=serve, args=(Path(folder), sender))
        process.start()
        sender.close()  # A server that fails to start then ends the wait for its links.
        try:
            yield receiver.recv()
        finally:
            process.terminate()
            process.join()


def random_move(controls: dict[str, Any], rng: random.Random) -> str:
    moves = [button["move"] for button in controls["buttons"]]
    for card in controls["cards"]:
        moves += [button["move"] for button in card["buttons"]]
    picker = controls["picker"]
    if picker:
        moves.append(" ".join([picker["verb"], rng.choice(picker["names"]), *picker["manners"][:1]]))
    return str(rng.choice(moves))


class Player:
    """Plays at one link, and times each answer."""

    def __init__(self, link: str, seed: int) -> None:
        address = urlsplit(link)
        self.connection = HTTPConnection(address.netloc)
        self.path = address.path
        self.rng = random.Random(seed)
        self.milliseconds: list[float] = []

    def ask(self, path: str, body: dict[str, Any] | None = None) -> Screen:
        method = "GET" if body is None else "POST"
        content = None if body is None else json.dumps(body).encode()
        start = time.perf_counter()
        self.connection.request(method, self.path + path, content, {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        answer = response.read()
        self.milliseconds.append(1000 * (time.perf_counter() - start))
        if response.status != 200:
            raise RuntimeError(f"{path} was answered with {response.status}: {answer!r}")
        screen: Screen = json.loads(answer)
        return screen

    def answer(self, screen: Screen) -> Screen:
        step = {"step": screen["step"]}
        if screen["stage"] == "welcome":
            return self.ask("start", step)
        if screen["stage"] == "move":
            return self.ask("move", step | {"move": random_move(screen["controls"], self.rng)})
        if screen["stage"] == "over":
            self.ask("ending")
        return self.ask("next", step)

    def play(self, seconds: float, pause: float) -> list[float]:
        end = time.monotonic() + seconds
        with closing(self.connection):
            time.sleep(self.rng.uniform(0, 2 * pause))
            screen = self.ask("state")
            while time.monotonic() < end:
                time.sleep(self.rng.uniform(0, 2 * pause))
                screen = self.answer(screen)
        return self.milliseconds


def measure(links: list[str], seconds: float, pause: float) -> list[float]:
    players = [Player(link, seed) for seed, link in enumerate(links)]
    with ThreadPoolExecutor(len(players)) as threads:
        by_table = threads.map(lambda player: player.play(seconds, pause), players)
        return [milliseconds for answers in by_table for milliseconds in answers]


def row(name: str, pause: str, milliseconds: list[float]) -> str:
    percentiles = [f"{value:.1f}" for value in np.percentile(milliseconds, [50, 99, 100])]
    late = sum(value > TARGET_MILLISECONDS for value in milliseconds)
    return f"| {' | '.join([name, pause, f'{len(milliseconds):,}', *percentiles, f'{late:,}'])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"By default {', '.join(BOTS)}.")
    parser.add_argument("--seconds", type=float, default=30, help="For each row.")
    arguments = parser.parse_args()
    servers: dict[str, Callable[[Path, Connection], None]] = {"Bare Starlette": serve_peer}
    for game in arguments.games or BOTS:
        if game not in BOTS:
            parser.error(f"the games are {', '.join(BOTS)}, not {game}")
        servers[f"`{game}` against `{BOTS[game]}`"] = partial(serve_game, game)

    print(
        f"| Server | Pause | Answers | Median, ms | 99th percentile | Worst | Over {TARGET_MILLISECONDS} ms |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, serve in servers.items():
        with running(serve) as links:
            # Without pauses first, which leaves the tables at different points of their games.
            rows = {}
            for pause in reversed(PAUSES):
                rows[pause] = row(name, pause, measure(links, arguments.seconds, PAUSES[pause]))
        print(*(rows[pause] for pause in PAUSES), sep="\n", flush=True)


if __name__ == "__main__":
    main()
