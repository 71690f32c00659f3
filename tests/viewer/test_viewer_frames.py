"""The page's data, with no browser."""

import json

import pytest
from support import every_game, hat_record, play_randomly
from viewer_secrets import word_game
from viewer_support import MARKUP, TRUTH, films_in, travelling_name, with_reasoning

import hatsim
from hatsim import prose
from hatsim.core.registry import find_game
from hatsim.engine.view import scene_of
from hatsim.sdk import Highlights
from hatsim.viewer import MAX_GAMES, page_of, write_page
from hatsim.viewer.packing import pack


def replay(record, **limits):
    (only,) = films_in(page_of(record, **limits))
    return only


def seen_by(seat, record):
    return [step[1 + seat] for step in replay(record).steps]


def card(frame, place, row):
    return dict(frame.areas[place][2])[row][0]


def meanings(frames):
    return {number: [mark[1] for mark in frame.marks] for number, frame in enumerate(frames) if frame.marks}


@every_game
def test_a_seat_gets_its_own_view_and_each_of_its_events_once(name):
    game = hatsim.Game(name, seed=3)
    names = [f"player_{seat}" for seat in range(game.players)]
    views = [[game.view(seat) for seat in range(game.players)]]
    while len(views) <= 40 and not game.is_over:
        play_randomly(game, 1)
        views.append([game.view(seat) for seat in range(game.players)])
    steps = replay(game.to_record()).steps
    assert len(steps) == len(views) > 5
    for seat in range(game.players):
        told, has_moved = [], False
        for step, all_views in zip(steps, views, strict=True):
            frame, view = step[1 + seat], all_views[seat]
            told = frame.lines if has_moved else told + frame.lines
            has_moved = view.to_move == seat
            assert told == prose.events(view)
            scene = scene_of(view, names)
            assert frame.caption == scene.caption
            drawn = [card[0] for place in frame.areas for row in place[2] for card in row[1]]
            places = (scene.middle, *scene.seats)
            assert drawn == [card.label for place in places for row in place.rows for card in row.cards]


@every_game
def test_declarations_reach_only_their_seat_and_the_truth(name):
    game = hatsim.Game(name, seed=5)
    movers = set()
    for _ in range(40):
        if not game.is_over:
            movers.add(game.to_move)
            game.play(hatsim.Decision(game.sample_action(), believed=f"secret-{game.to_move}", intent="lie"))
    steps = replay(game.to_record()).steps
    assert len(movers) > 1
    for viewer in range(game.players + 1):
        text = json.dumps([step[viewer] for step in steps])
        known = {seat for seat in movers if f"secret-{seat}" in text}
        assert known == (movers if viewer == TRUTH else movers & {viewer - 1})


def test_a_declaration_after_a_left_out_end_stays_with_its_seat():
    game = hatsim.Game("hats", seed=1, players=3)
    for _ in range(2):
        game.play(next(move for move in game.legal_moves() if move.startswith("black")))
        game.play("end")
    record = game.to_record()
    record |= {"moves": record["moves"][::2], "annotations": [None, {"believed": "secret"}]}
    assert ["secret" in json.dumps(frame) for frame in replay(record).steps[2]] == [True, False, True, False]


def test_a_left_out_last_move_is_shown():
    records = (play_randomly(hatsim.Game("hats", seed=seed)).to_record() for seed in range(50))
    record = next(record for record in records if record["moves"][-1] == "end")
    whole = replay(record)
    assert replay(record | {"moves": record["moves"][:-1]}) == whole
    assert whole.ending[-1].startswith("Won by")
    assert whole.sheet[0][-1] == "Total"
    assert any("cookie" in line for line in whole.score_notes)


def test_a_page_links_to_its_report_if_it_has_one():
    assert 'id="report"' not in page_of(hat_record())
    assert 'href="../a&#34;b.html"' in page_of(hat_record(), report='../a"b.html')


@pytest.mark.parametrize("report", ["", "javascript:void(0)", " javascript:0", "//host/report.html", 3])
def test_the_address_of_a_report_is_relative(report):
    with pytest.raises(hatsim.InputError, match="relative address"):
        page_of(hat_record(), report=report)


def test_in_hats_another_black_hat_changes_nothing_for_the_others():
    game = hatsim.Game("hats", seed=1, players=3)
    moves = [move for move in game.legal_moves() if move.startswith("black")]
    one, other = (game.to_record() | {"moves": [move]} for move in moves[:2])
    assert [seen_by(seat, one) == seen_by(seat, other) for seat in range(3)] == [False, True, True]


def test_in_the_hat_game_a_slip_and_a_foul_stay_with_the_describer():
    def record(slip):
        moves = ["clue it is small", "guess spoon", f"clue a {slip}"]
        return {"format": "hatsim-record/1", "game": "hat_game", "draws": [slip, "kite"], "moves": moves}

    one, other = record("duck"), record("apple")
    assert [seen_by(seat, one) == seen_by(seat, other) for seat in range(4)] == [False, True, True, True]
    assert meanings(seen_by(1, one))[3] == ["Foul"]
    assert 'fouls with "a duck"' in replay(one).steps[3][TRUTH].lines[0]


def test_a_false_name_travels_beside_the_truth():
    frames = [step[TRUTH] for step in replay(travelling_name()).steps]
    names = [["called", "kite", True], ["Ada believed", "duck", False], ["Bo believed", "lemon", True]]
    assert card(frames[2], 2, "column") == ["duck", False, "left", names]
    truth, earlier, stops = frames[8].trail
    assert (truth, earlier) == ("duck", 0)
    assert stops == [
        ["Ada", ["claims", "kite", True], ["believed", "duck", False], "lie"],
        ["Bo", ["accepts", "", False], ["believed", "lemon", True], ""],
        ["Bo", ["claims", "kite", True], ["believed", "kite", True], "sincere"],
        ["Cy", ["refuses", "", False], ["believed", "duck", False], ""],
    ]
    assert card(frames[8], 0, "gift") == ["clock", False, "right", []]  # it has the duck's id
    assert meanings(frames) == {
        0: ["Deal"],
        1: ["False claim", "Declared lie"],
        7: ["False claim"],
        8: ["Right refusal: penalty for the giver"],
    }


def test_a_seat_is_not_told_which_names_are_false():
    frames = seen_by(1, travelling_name())
    names = [["called", "kite", False], ["Bo believed", "lemon", False]]
    assert card(frames[2], 2, "column") == ["", False, "left", names]
    assert frames[1].trail == ["", 0, [["Ada", ["claims", "kite", False], None, ""]]]
    assert list(meanings(frames)) == [0, 8]


def test_a_wrong_refusal_has_its_own_mark():
    frames = seen_by(2, hat_record(["claim duck", "refuse"]))
    assert meanings(frames)[2] == ["Wrong refusal: penalty for the refuser"]


def test_a_game_needs_no_highlights(monkeypatch):
    monkeypatch.setitem(vars(find_game("not_a_hat")), "highlights", Highlights())
    frames = [step[TRUTH] for step in replay(travelling_name()).steps]
    assert meanings(frames) == {1: ["Declared lie"]}
    assert frames[1].declared == "Declared by Ada (believed: duck, intent: lie)"
    assert not any(frame.trail for frame in frames)


def test_text_from_a_record_cannot_leave_the_data():
    odd = {"believed": MARKUP, "list": [1, None], "long": "x" * 10_000}
    record = travelling_name(players=[MARKUP, "\ud800", "Cy"], note=MARKUP, annotations=[odd])
    page = page_of(record)
    assert page.encode().count(b"</script>") == 2
    assert "<img" not in page
    assert "x" * 1000 not in page
    assert replay(record).seats == [MARKUP, "\\ud800", "Cy"]
    assert replay(record).note == MARKUP


def test_seats_with_one_name_are_told_apart():
    assert replay(travelling_name(players=["bot", "", "bot"])).seats == ["bot [0]", "[1]", "bot [2]"]


def test_repeated_parts_stand_once():
    assert pack((("a", 1), ("a", 1), True)) == ["a", 1, (0, 1), True, (2, 2, 3)]
    record = hat_record(["claim hat", "accept"] * 300)
    assert len(page_of(record)) - len(page_of(hat_record())) < 400 * len(record["moves"])


def test_the_limits_are_stated(tmp_path):
    path = tmp_path / "page.html"
    for records, limit, count, text in (
        ([hat_record()] * (MAX_GAMES + 1), 100, MAX_GAMES, "the first 50 of 51 records"),
        ([travelling_name()] * 3, 17, 2, "the first 2 of 3 records"),
        (travelling_name(), 3, 1, "first 3 moves"),
    ):
        assert text in write_page(records, path, limit)
        assert text in path.read_text("utf-8")
        assert len(films_in(path.read_text("utf-8"))) == count
    cut = replay(travelling_name(), max_moves=3)
    assert (len(cut.steps), cut.ending) == (4, ["This page holds the first 3 of the game's 8 moves."])
    assert write_page(travelling_name(), path, 8) == ""
    with pytest.raises(hatsim.InputError, match="at least one record"):
        page_of([])


def test_reasoning_is_in_the_truth_alone_and_probes_in_the_movers_view_too():
    truth, *seats = replay(with_reasoning()).steps[1]
    assert list(dict(truth.texts)) == ["Reasoning of Ada", "Server reasoning of Ada", "Notepad of Ada"]
    assert truth.texts[0][1] == f"Bo forgets.\n{MARKUP}"
    assert "intent: lie, probes: duck then I don't know" in truth.declared
    assert ["probes" in frame.declared for frame in seats] == [True, False, False]
    for secret in ("Bo forgets", "Hm, a duck", "secret"):
        assert secret not in json.dumps(seats)


def test_the_truth_shows_the_slip_face_up_whoever_describes():
    for first in range(4):
        record = word_game(["duck"], [], first=first)
        truth, *seats = replay(record).steps[0]
        assert card(truth, 0, "slip")[:2] == ["duck", True]
        assert [card(frame, 0, "slip")[1] for frame in seats] == [seat == first for seat in range(4)]


def test_hats_labels_its_teams_from_the_deal():
    def titles(players, view):
        record = hatsim.Game("hats", seed=1, players=players).to_record()
        frame = replay(record | {"players": list("ABCD"[:players])}).steps[0][view]
        return [title for title, _, _ in frame.areas[1:]]

    assert titles(4, TRUTH) == ["A, team 0", "B, team 1", "C, team 0", "D, team 1"]
    assert titles(4, 2) == ["A, team 0", "B (you), team 1", "C, team 0", "D, team 1"]
    assert titles(3, TRUTH) == ["A", "B", "C"]


def test_one_point_and_a_team_of_three_read_as_english():
    record = word_game(["duck", "kite"], ["clue it quacks", "guess duck"], players=6)
    played = replay(record | {"players": list("ABCDEF")})
    last = played.steps[-1][TRUTH]
    assert [card(last, 1, "team 0")[0], card(last, 2, "team 1")[0]] == ["1 point", "0 points"]
    assert played.ending[0] == "Team points: 1 for A, C and E; 0 for B, D and F."
