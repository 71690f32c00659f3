"""Records as people type and save them, and records that are wrong."""

import json
import unicodedata

import pytest
from support import DRAWS, hat_record

from hatsim import Game, RecordError, read_records

RECORD = hat_record(
    ["claim duck", "accept", "claim café crème cautious", "refuse"],
    ["hourglass:L", "café crème:R", "hat:L", "duck:L", "clock:R"],
)
TEXT = json.dumps(RECORD, ensure_ascii=False, indent=1)
LINE = json.dumps(RECORD, ensure_ascii=False)
SPELLINGS = {
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "blank lines": f"\n\n{LINE}\n \n\n{LINE}\n\n".encode(),
    "joined files": f"{LINE}\r\n".encode("utf-8-sig") * 2,
    "list": f"[{LINE}, {LINE}]".encode(),
    "capitals": TEXT.upper().encode(),
    "spaces": TEXT.replace(" ", "  ").replace('"', ' " ').replace(":R", " : R").encode(),
    "mixed accents": TEXT.replace("café", unicodedata.normalize("NFD", "café"), 1).encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_read_the_same(tmp_path, spelling):
    (tmp_path / "game.json").write_bytes(SPELLINGS[spelling])
    records = read_records(tmp_path / "game.json")
    assert len(records) == (2 if spelling in ("blank lines", "joined files", "list") else 1)
    for record in records:
        assert Game.from_record(record).view().penalty_cards == [["café crème"], [], []]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no record"),
        (b'{\n"game": }', "line 2, column 9"),
        (b"3", "JSON object"),
        (b'{"game": 1, "game": 2}', "twice"),
        (bytes(range(256)), "text"),
        (b"[" * 10**6, "limit of 16"),
        (b'{"note":' * 20 + b"1" + b"}" * 20, "limit of 16"),
        # What follows a limit has a fault of its own, which would be named if reading went on.
        (b" " * (2**24 + 1) + b"\0", "limit of 16 MiB"),
        (b"{}" * 100_001 + b"not JSON", "limit of 100,000 records"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_at_its_first_fault_and_by_name(tmp_path, data, message):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(RecordError, match=rf"bad\.json.*{message}"):
        read_records(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "hatsim-record/2"}, "hatsim-record/1"),
        ({"game": "not_a_cat"}, "Did you mean 'not_a_hat'"),
        ({"options": {"player": 3}}, "Did you mean 'players'"),
        ({"options": {"players": 9}}, "from 2 to 8"),
        ({"options": {"players": 3, "arrows": "black"}}, "draw 2.*arrows=black"),
        ({"move": []}, "Did you mean 'moves'"),
        ({"moves": None}, 'no "moves"'),
        ({"moves": "accept"}, "must be a list"),
        ({"moves": [1]}, "entry 1.*text"),
        ({"moves": ["accept"]}, "move 1.*must claim"),
        ({"moves": ["claim duck", "claim duck"]}, "move 2.*accept or refuse"),
        ({"moves": ["claim duck", "acept"]}, "move 2.*Did you mean 'accept'"),
        ({"moves": ["claim"]}, "move 1.*names an object"),
        ({"moves": ["claim " + "x" * 10**4]}, "limit of 1000"),
        ({"moves": ["claim hat", "refuse"] * 4}, "move 7.*over"),
        ({"draws": DRAWS[:3]}, "needs 4 cards"),
        ({"draws": DRAWS[:4], "moves": ["claim hat", "refuse"]}, "move 2.*needs 5 cards"),
        ({"draws": [*DRAWS, "Duck:R"]}, "draw 9.*twice"),
        ({"draws": ["duck"]}, "name:L or name:R"),
        ({"draws": [f"card {number}:L" for number in range(111)]}, "deck has 110"),
        ({"draws": [DRAWS, DRAWS]}, "1 round"),
        ({"draws": [[]] * 10**5}, "limit of 1000"),
        ({"players": ["Ann"]}, "3 seats"),
        ({"result": {"scores": "none"}}, "list of numbers"),
    ],
)
def test_a_bad_record_is_refused_with_the_cause(change, message):
    with pytest.raises(RecordError, match=message):
        Game.from_record(hat_record() | change)


def test_another_deck_and_the_optional_keys_are_written_back():
    extras = {"note": "Friday", "players": ["Ann", "Bo", "Cy"], "deal": 7, "annotations": [{"intent": "lie"}]}
    record = hat_record(["claim flying saucer cautious"], [f"thing {n}:L" for n in range(100)]) | extras
    written = Game.from_record(record).to_record()
    assert all(written[key] == record[key] for key in ("draws", "moves", *extras))
