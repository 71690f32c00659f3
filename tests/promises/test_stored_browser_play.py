"""A stored folder of casual play, in which Ada lost one game and stopped at her turn in the second."""

import json
import shutil
import socket
from pathlib import Path

import pytest

import hatsim
from hatsim.web.casual import CasualTable, casual_play
from hatsim.web.protocol import MoveRequest
from hatsim.web.server import Address, opened
from hatsim.web.visit import Visit

STORED = Path(__file__).with_name("stored") / "casual-play-1"
VISIT = "private/visits/casual.json"
TABLE = CasualTable(
    game="not_a_hat", options={"players": 3, "penalties": 2}, bots=["bluffer"], seed=1, name="Ada"
)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "play")


def stored_json(name):
    return json.loads((STORED / name).read_bytes())


def test_the_game_goes_on_where_it_stopped(folder):
    with casual_play(TABLE, folder) as programme:
        visit = Visit(programme, folder / VISIT)
        screen = visit.state()
        assert (screen.number, screen.stage, screen.endings) == (2, "move", [1])
        assert stored_json(VISIT) == json.loads((folder / VISIT).read_bytes())
        assert "claims acorn" in visit.replay(1)
        visit.move(MoveRequest(step=screen.step, move="claim lantern confident"))
    before = stored_json("records/002.json")
    (after,) = hatsim.read_records(folder / "records/002.json")
    assert after["draws"] == before["draws"]
    assert after["moves"] == [*before["moves"], "claim lantern confident"]
    assert after["annotations"][:2] == before["annotations"]


def test_the_link_keeps_its_port_and_its_secret(folder, monkeypatch):
    asked_for = []
    create_server = socket.create_server

    def on_a_free_port(address, **keywords):
        # The stored port may be in use on this machine.
        asked_for.append(address)
        return create_server((address[0], 0), **keywords)

    monkeypatch.setattr(socket, "create_server", on_a_free_port)
    with casual_play(TABLE, folder) as programme, opened([programme], folder, Address()) as server:
        assert server.links["casual"].endswith(f"/{stored_json(VISIT)['secret']}/")
    assert asked_for == [("127.0.0.1", stored_json("private/address.json")["port"])]
