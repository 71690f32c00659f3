import numpy as np
import pytest

from hatsim.engine.state import NONE
from hatsim.games.hats.cards import NAMES
from hatsim.games.hats.explanation import explain
from hatsim.games.hats.state import PUBLIC


def explained(collections, favourites):
    """With only Es on the table, and black hats for the rest of each collection."""
    players = len(collections)
    public = np.zeros(1, PUBLIC)[0]
    public["players"], public["sides"], public["spaces"] = players, 2 if players == 4 else players, NONE
    public["spaces"][:5] = [NAMES.index(f"E{value}") for value in range(1, 6)]
    for seat, (cards, favourite) in enumerate(zip(collections, favourites.split(), strict=True)):
        public["collections"][seat] = sum(1 << NAMES.index(card) for card in cards.split())
        public["black_hats"][seat] = 8 - len(cards.split())
        public["favourites"][seat] = NAMES.index(favourite)
    return explain(public, ["Ann", "Bo", "Cy", "Di"][:players])


@pytest.mark.parametrize(
    ("collections", "favourites", "start", "end"),
    [
        (["A1 B1", "A5 B5 C5"], "F1 F6", "Bo has most types (4,", "gets the cookie's 5 points."),
        (
            ["A2 B2", "A1 B5"],
            "F1 F2",
            "values decide (2 2 for Ann; 1 5 for Bo)",
            "Bo gets the cookie's 5 points.",
        ),
        (["", ""], "F1 F2", "(none for Ann; none for Bo)", "nobody gets the cookie."),
        (["A1 A2", "A3"], "C5 C1", "Ann and Bo tie on 6 points", "break the tie: 6 for Ann, 7 for Bo."),
        (["A1", "A3"], "C6 C1", "leave a tie (7 for Ann, 7 for Bo)", "the cookie breaks it for Ann."),
        (["A1", "B1", "C1"], "D6 F6 D5", "Ann, Bo and Cy tie for most", "nobody gets the cookie."),
        (["A1", "B1"], "C6 D6", "Ann and Bo tie on 1 point.", "the win is shared."),
        (["A1", "B1"], "C2 D2", "tie on 5 points", "the win is shared."),
        (["A1", "A2", "A3 A5", "A4"], "C1 C2 C6 F1", "tie on 11 points", "13 for Team 0, 14 for Team 1."),
        (["A3", "A2", "A1", "A4"], "C3 C1 C5 C2", "Team 0 and Team 1 tie", "cookie breaks it for Team 0."),
    ],
)
def test_the_last_note_is_the_cookie_or_else_the_tie_break(collections, favourites, start, end):
    last = explained(collections, favourites)[-1]
    assert start in last
    assert last.endswith(end)
