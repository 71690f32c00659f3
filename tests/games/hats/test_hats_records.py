import json

import pytest
from hats_support import CASES, draws_for, hats_game, hats_record

from hatsim import Game, RecordError
from hatsim.cli.replay import replay

DRAWS = draws_for(2)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (hats_record("exchange B2 3"), r"move 1 \('exchange B2 3'\): B2 cannot take C5: another type"),
        (hats_record("black A1, black A3"), "move 2 .*A3 is not in seat 1's hand"),
        (hats_record(draws=["F1", *DRAWS[1:]]), "draw 1: 'F1' is no card"),
        (hats_record(draws=[*DRAWS[:-1], "A2"]), "draw 30: A2 is drawn twice"),
        (hats_record(players=4, draws=[*draws_for(4), "A1"]), "draw 43: A1 is drawn twice"),
        (hats_record(draws=DRAWS[:22]), "the deal needs 23 cards"),
        (hats_record(draws=[]), "the deal needs 23 cards"),
        (hats_record("redraw A1", draws=DRAWS[:23]), "move 1 .* needs 24 cards"),
        (hats_record(draws=DRAWS * 3), "more than a game can draw"),
        (hats_record(draws=[DRAWS, DRAWS]), "2 lists"),
        (hats_record(players=5), "players"),
        (hats_record(first=2), "first"),
        (CASES[0] | {"moves": [*CASES[0]["moves"], "end"]}, "move 33 .*the game is over"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(record, message):
    with pytest.raises(RecordError, match=message):
        Game.from_record(record)


def test_a_draw_after_a_reshuffle_must_be_one_of_the_discards():
    case = next(case for case in CASES if case["options"]["players"] == 2 and len(case["draws"]) > 30)
    never_discarded = case["draws"][0]
    with pytest.raises(RecordError, match=f"draw 31 is {never_discarded}, which is not in the pile"):
        Game.from_record(case | {"draws": [*case["draws"][:30], never_discarded]})


def test_an_unfinished_record_stops_in_the_middle_of_its_turn():
    game = hats_game("black A1, black A4")
    assert (game.to_move, game.scores, game.winners) == (1, None, [])
    assert game.to_record()["moves"] == ["black A1", "end", "black A4"]


def test_case_and_spacing_do_not_matter():
    loose = hats_game(" Exchange  b6 2, REDRAW a1", draws=[f"{card.lower()} " for card in DRAWS])
    assert loose.to_record() == hats_game("exchange B6 2, redraw A1").to_record()


def test_replay_tells_the_moves_and_prints_the_score_sheet(tmp_path, capsys):
    turns = [
        "exchange B6 2, exchange D5 5, black A1, black A4",
        "black A3, black A5, black B2, black B1",
        "black C1, black B3, black C4, black D2",
        "black D3, exchange C6 3, black E6, black E1",
    ]
    record = hats_record(", ".join(turns)) | {"players": ["Ann", "Bo"]}
    (path := tmp_path / "game.json").write_text(json.dumps(record))
    replay(path)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.strip().splitlines()]
    assert "1 Ann plays B6 on space 2 and collects B5." in lines
    # The table ends A2 B6 C6 D1 D5. Ann has B5 and keeps E2; Bo has E4 and C5, and keeps C2.
    assert lines[-9:] == [
        "A collected card scores the number of the lowest space that shows its type: "
        "1 for A, 2 for B, 3 for C, 4 for D, 0 for any other. A black hat scores 1.",
        "Ann: collection B5 scores 2; favourite E2 scores 0 (no E collected) - 2 (its own value) = -2.",
        "Bo: collection C5 E4 scores 3 + 0 = 3; favourite C2 scores 5 (C5) - 2 (its own value) = 3.",
        "Bo has most types (3, where black hats count as one) and gets the cookie's 5 points.",
        "Collection Black hats Favourite Cookie Total",
        "Ann 2 7 -2 0 7",
        "Bo 3 6 3 5 17",
        "Scores: 7 for Ann, 17 for Bo.",
        "Won by Bo.",
    ]


def test_the_sheet_of_four_players_adds_up_the_teams(tmp_path, capsys):
    (path := tmp_path / "game.json").write_text(json.dumps(CASES[1]))
    replay(path)
    output = capsys.readouterr().out
    rows = [line.split() for line in output.strip().splitlines()[-8:-2]]
    a, b, c, d = CASES[1]["result"]["scores"]
    assert [(" ".join(row[:-5]), int(row[-1])) for row in rows] == [
        *(("player_0", a), ("player_2", c), ("Team 0 total", a + c)),
        *(("player_1", b), ("player_3", d), ("Team 1 total", b + d)),
    ]
    assert "Team 0 is player_0 and player_2. Team 1 is player_1 and player_3." in output


def test_a_long_name_gets_its_own_line_on_the_sheet(tmp_path, capsys):
    (path := tmp_path / "game.json").write_text(json.dumps(CASES[1] | {"players": ["W" * 60, "x", "x", "y"]}))
    replay(path)
    sheet = capsys.readouterr().out.strip().splitlines()[-15:-2]
    assert sheet[1:7:2] == ["W" * 60, "x [2]", "Team 0 total"]
    assert {len(line) for line in sheet[::2]} == {len("  Collection  Black hats  Favourite  Cookie  Total")}
