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
    assert lines[-5:] == [
        "Collection Black hats Favourite Cookie Total",
        "Ann 2 7 -2 0 7",
        "Bo 3 6 3 5 17",
        "Scores: Ann 7, Bo 17.",
        "Won by Bo.",
    ]


def test_the_sheet_of_four_players_adds_up_the_teams(tmp_path, capsys):
    (path := tmp_path / "game.json").write_text(json.dumps(CASES[1]))
    replay(path)
    heading, *rows = (line.split() for line in capsys.readouterr().out.strip().splitlines()[-7:-2])
    scores = CASES[1]["result"]["scores"]
    assert heading[-2:] == ["Total", "Team"]
    assert [list(map(int, row[-2:])) for row in rows] == [
        [scores[seat], scores[seat] + scores[seat - 2]] for seat in range(4)
    ]
