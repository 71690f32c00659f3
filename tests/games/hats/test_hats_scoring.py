import pytest

from hatsim import InputError, score_hats

EXAMPLE = {
    "table": "A2 B5 A6 C3 D1 E4",
    "collections": ["C1 C6 E2 A4 F3 B1", "G1 G2", "G3 G4"],
    "favourites": "C2 G5 D6",
}


def test_the_worked_example():
    sheet = score_hats(**EXAMPLE)
    # Seat 1 has no G on the table, six black hats, and 1 + 2 - 5 for its favourite.
    assert sheet.seats == [(17, 2, 5, 5), (0, 6, -2, 0), (0, 6, -6, 0)]
    assert (sheet.scores, sheet.winners) == ([29, 4, 0], [0])


def test_the_worked_example_without_the_cookie():
    collections = [EXAMPLE["collections"][0], "A1 B2 C4 D2 E1 F1 G1", ""]
    assert score_hats(**EXAMPLE | {"collections": collections}).scores[0] == 24


def test_cards_may_be_lists_or_loosely_typed():
    typed = ("a2, b5,A6  c3 D1 e4", [["c1", "C6", " E2", "A4", "F3", "B1"], "g1 g2", ("G3", "G4")])
    assert score_hats(*typed, ["C2", "G5", "D6"], [2, 6, 6]) == score_hats(**EXAMPLE)


@pytest.mark.parametrize(
    ("collections", "cookies"),
    [
        pytest.param(["A1 B1", "A5 B5 C5"], [0, 5], id="most types"),
        pytest.param(["A1 A2 A3 A4 B1 B2 B3 B4", "A5 B5"], [0, 5], id="black hats are one type"),
        pytest.param(["A2 B2", "A1 B5"], [0, 5], id="lowest value"),
        pytest.param(["A1 B3 C3", "B1 A2 C5"], [0, 5], id="second lowest value"),
        pytest.param(["A1 B2", "B1 A2 A5"], [0, 5], id="a card left beats none"),
        pytest.param(["A1 B2", "B1 A2"], [0, 0], id="an unbroken tie"),
        pytest.param(["", ""], [0, 0], id="only black hats"),
        pytest.param(["A1 B2", "B1 A2", "C1"], [0, 0, 0], id="the runner-up does not inherit it"),
        pytest.param(["A1 B2", "B1 A2", "C1 D1"], [0, 0, 5], id="a tie below the best"),
        pytest.param(["A1 B2", "C1", "B1 A2", "D1"], [0, 0, 0, 0], id="partners tie too"),
    ],
)
def test_the_cookie(collections, cookies):
    players = len(collections)
    table = "E1 E2 E3 E4 E5" + " E6" * (players > 2)
    sheet = score_hats(table, collections, ["A6", "B6", "C6", "D6"][:players])
    assert [seat.cookie for seat in sheet.seats] == cookies


# Only E is on the table, and nobody collects it or their favourite's type. So a seat scores its black hats
# and the cookie, less its last card.
@pytest.mark.parametrize(
    ("collections", "favourites", "scores", "winners"),
    [
        pytest.param(["A1 A2", "A3"], "C5 C2", [6, 5], [0], id="the score comes first"),
        pytest.param(["A1 A2", "A3"], "C5 C1", [6, 6], [1], id="then black hats, before the cookie"),
        pytest.param(["A1", "A3"], "C6 C1", [6, 6], [0], id="then the cookie"),
        pytest.param(["A1", "B1"], "C2 D2", [5, 5], [0, 1], id="then it is shared"),
        pytest.param(["A1 B2 B3 B4", "A2", "D2"], "C6 F1 G1", [3, 6, 6], [1, 2], id="another's cookie"),
        pytest.param(["A1", "A2", "A3", "A4"], "C3 C1 C6 C2", [9, 6, 1, 5], [1, 3], id="teams add scores"),
        pytest.param(["A1", "A2", "A3 A5", "A4"], "C1 C2 C6 F1", [11, 5, 0, 6], [1, 3], id="and black hats"),
        pytest.param(["A3", "A2", "A1", "A4"], "C3 C1 C5 C2", [4, 6, 7, 5], [0, 2], id="a partner's cookie"),
        pytest.param(["A1", "B1", "A3", "A4"], "C1 C2 C4 C3", [6, 5, 3, 4], [0, 1, 2, 3], id="teams share"),
    ],
)
def test_who_wins(collections, favourites, scores, winners):
    sheet = score_hats("E1 E2 E3 E4 E5" + " E6" * (len(collections) > 2), collections, favourites)
    assert (sheet.scores, sheet.winners) == (scores, winners)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"table": "A2 B5 A6 C3 D1"}, "the table has 6 cards"),
        ({"table": None}, "the table has 6 cards"),
        ({"table": "A2 B5 A6 C3 D1 E7"}, "'E7' is no card"),
        ({"table": [1, 2, 3, 4, 5, 6]}, "1 is no card"),
        ({"favourites": "C2 G5"}, "favourites has 3 cards"),
        ({"favourites": "C2 G5 A2"}, "A2 is listed twice"),
        ({"collections": "C1 C6"}, "a list with each seat's cards"),
        ({"collections": None}, "a list with each seat's cards"),
        ({"collections": {"Ann": "C1", "Bo": "C6", "Cy": ""}}, "a list with each seat's cards"),
        ({"collections": ["C1"]}, "2 to 4"),
        ({"collections": ["F1 F2 F3 F4 F5 F6 G1 G2 G3", "", ""]}, "up to 8 cards"),
        ({"table": "A2 B5 A6 C3 D1", "collections": ["F1", ""], "favourites": "C2 D6"}, "A1 to E6"),
        ({"black_hats": [2, 6]}, "each of the 3 seats"),
        ({"black_hats": 2}, "each of the 3 seats"),
        ({"black_hats": [3, 6, 6]}, "seat 0's black hats must be a whole number from 0 to 2"),
        ({"black_hats": [2, -1, 6]}, "seat 1's black hats"),
    ],
)
def test_an_impossible_position_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        score_hats(**EXAMPLE | change)
