import numpy as np
import pytest
from hats_support import CASES, HANDS, deck, draws_for, hats_game, hats_record, sides_of
from support import parts_of

import hatsim

OPENING = "exchange B6 2, redraw A1, black A4, redraw B1"  # seat 0 draws A6, and seat 1 B4


def environment(moves, players=2, draws=None, **settings):
    env = hatsim.env("hats", players=players, **settings)
    env.reset(seed=0, options={"record": hats_record(moves, players, draws)})
    return env


def observed(moves, seat, players=2, **settings):
    env = environment(moves, players, **settings)
    return parts_of(env, env.observe(f"player_{seat}")["observation"])


def flags(cards, players=2):
    return [card in cards.split() for card in deck(players)]


def test_ids_written_out():
    parts = {name: part.tolist() for name, part in observed(OPENING, 1, encoding="ids").items()}
    assert parts.pop("cards") == [
        *(0, 7, 0, 3, 1, 0),  # A2 on space 1, A4 its black hat
        *(4, 0, 1, 1, 14, 8),  # B1 its discard, B5 collected by the next seat, B6 on space 2
        *(0, 1, 0, 0, 9, 1),
        *(10, 1, 0, 0, 1, 0),
        *(1, 0, 0, 11, 0, 0),
    ]
    assert parts.pop("events") == [[3, 1, 7, 0, 0], [4, 1, 10, 0, 0], *[[0] * 5] * 4]
    assert {name: np.ravel(part).tolist() for name, part in parts.items()} == {
        "to_move": [2],
        "owner": [2],
        "phase": [0],
        "main_done": [0],
        "optional_done": [0],
        "signal": [0],
        "turn": [2],
        "pile_size": [5],
        "hand_sizes": [8, 8],
        "black_hats": [1, 0],
        "missed_events": [0],
    }


def test_features_written_out():
    parts = observed(OPENING + ", exchange E6 4", 0)
    # Kind (9), seat (2), played type and value (7 + 6), taken type and value, space.
    assert [row.nonzero()[0].tolist() for row in parts.pop("events")] == [
        [0, 9, 11 + 4, 18 + 5, 24 + 3, 31 + 0, 37 + 3],
        *[[]] * 5,
    ]
    type_facts = np.array(
        [
            [1, 0, 1, 2, 3, 0, 0, 0, 0],
            [2, 0, 1, 1, 2, 1, 5, 0, 0],
            [3, 0, 1, 2, 1, 0, 0, 0, 0],
            [0, 0, 0, 1, 3, 1, 1, 0, 0],
            [4, 5, 2, 1, 2, 0, 0, 0, 0],
        ]
    ) / [6, 6, 8, 6, 6, 6, 21, 6, 21]
    expected = {
        "to_move": [1, 0],
        "main_done": 1,
        "optional_done": 0,
        "turn": 2 / 16,
        "pile_size": 5 / 9,
        "hand_sizes": [7 / 9, 8 / 9],
        "black_hats": [0, 1 / 8],
        "hand": flags("A3 A6 B2 C1 C4 D3 E2"),
        "spaces": [flags(card) for card in ("A2", "B6", "C5", "E6", "E4")],
        "type_points": [1 / 6, 2 / 6, 3 / 6, 0, 4 / 6],
        "collections": [flags("B5 D1"), flags("")],
        "type_facts": type_facts,
        "space_facts": np.column_stack([type_facts[[0, 1, 2, 4, 4]], np.array([2, 6, 5, 6, 4]) / 6]),
        "space_types": np.eye(5)[[0, 1, 2, 4, 4]],
        "variety": [2 / 8, 1 / 8],
        "open_points": [(2 + 5) / 53, 1 / 53],
        "favourites": np.zeros((2, 13)),
        "recalled": [flags(""), flags("A1"), flags(""), flags("")],
        "missed_events": 0,
    }
    assert {name for name, part in parts.items() if part.size} == set(expected)
    for name, values in expected.items():
        assert parts[name].ravel() == pytest.approx(np.ravel(values).astype(float)), name


def test_a_swap_shows_its_signal_to_all_and_the_pick_to_the_asker():
    for seat in range(4):
        parts = observed("swap 2, give A1", seat, players=4)
        assert (parts["signal"].tolist(), parts["phase"].tolist()) == ([0, 1, 0], [0, 0, 1])
        assert (parts["owner"].argmax(), parts["to_move"].argmax()) == (-seat % 4, (2 - seat) % 4)
        assert parts["offered"].tolist() == flags("A1" if seat == 0 else "", 4)


def test_events_name_only_ones_own_face_down_cards():
    assert [event[:3] for event in hats_game(OPENING).view(0).events] == [
        ("discard", 0, "A1"),
        ("draw", 0, "A6"),
        ("black", 1, None),
        ("discard", 1, None),
        ("draw", 1, None),
    ]


def test_the_state_holds_the_hidden_cards():
    env = environment(OPENING)
    state = {name: env.state()[part].tolist() for name, part in env.state_layout.items()}
    assert state["hands"] == flags("A3 A6 B2 C1 C4 D3 E2 E6") + flags("A5 B3 B4 C2 C6 D2 D5 E1")
    assert (state["pile"], state["discards"]) == (flags("C3 D4 D6 E3 E5"), flags("A1 B1"))


def traded(players, one, other):
    return [{one: other, other: one}.get(card, card) for card in draws_for(players)]


@pytest.mark.parametrize("memory", ["perfect", "none", "slots(capacity=1)"])
@pytest.mark.parametrize(
    ("players", "moves", "other_moves", "other_draws", "blind"),
    [
        pytest.param(3, "", "", traded(3, "A4", "G1"), [0], id="hands"),
        pytest.param(3, "", "", traded(3, "A4", "G6"), [0, 2], id="hand and pile"),
        pytest.param(3, "redraw A1", "redraw A1", traded(3, "D6", "G6"), [1, 2], id="the card drawn"),
        pytest.param(3, "black A1", "black E6", None, [1, 2], id="a black hat"),
        pytest.param(3, "redraw A1", "redraw E6", None, [1, 2], id="a discard"),
        pytest.param(4, "black A1", "black E6", None, [1, 2, 3], id="a partner's black hat"),
        pytest.param(4, "swap 1, give A1", "swap 1, give E6", None, [1, 2, 3], id="the asker's pick"),
        pytest.param(4, "swap 1, give A1, give G1", "swap 1, give E6, give F1", None, [1, 3], id="a swap"),
    ],
)
def test_a_secret_changes_nothing_for_those_who_do_not_share_it(
    players, moves, other_moves, other_draws, blind, memory
):
    for encoding in ("ids", "features"):
        one = hats_game(moves, players, memory=memory, encoding=encoding)
        two = hats_game(other_moves, players, other_draws, memory=memory, encoding=encoding)
        for seat in range(players):
            assert (one.view(seat) == two.view(seat)) == (seat in blind)
            assert (str(one.view(seat)) == str(two.view(seat))) == (seat in blind)
            assert np.array_equal(one.observation(seat), two.observation(seat)) == (seat in blind)


def kept(game, seat):
    return {place: " ".join(cards) for place, cards in game.view(seat).recalled.items() if cards}


REDRAWS = (
    "redraw A1, black A3, redraw A4, black A5, redraw B2, exchange B6 2, redraw B1, black B3, "
    "redraw C1, exchange C4 3, redraw C2, black C6"
)
RESHUFFLE = REDRAWS + ", redraw D3, exchange E2 5"


def test_a_seat_keeps_its_black_hats_and_discards():
    game = hats_game(REDRAWS)
    assert kept(game, 0) == {"black_hats": "A3", "discards": "A1 B2 C1"}
    assert kept(game, 1) == {"black_hats": "A5 B3 C6", "discards": "A4 B1 C2"}


def test_reshuffled_discards_are_kept_until_they_are_seen_again():
    assert kept(hats_game(RESHUFFLE), 0) == {"black_hats": "A3", "reshuffled": "A1 B2 C1 D3"}
    game = hats_game(RESHUFFLE + ", redraw D2, exchange A1 1, redraw E6", draws=[*draws_for(2), "A1", "C1"])
    assert kept(game, 0) == {"black_hats": "A3", "discards": "E6", "reshuffled": "B2 D3"}


def test_a_gift_is_kept_until_it_is_played_or_returned():
    swap = "swap 1, give A1, give G1, black A3, black A4"
    assert kept(hats_game(swap, 4), 2) == {"given": "G1"}
    for moves, gifts in [
        ("black A1", {"given": "A1"}),
        ("exchange A1 1", {}),
        ("end, swap 3, give A1, give E6", {"given": "E6"}),
    ]:
        assert kept(hats_game(f"{swap}, {moves}", 4), 0) == {"black_hats": "A3"} | gifts


def test_a_card_shown_as_a_favourite_is_no_longer_kept_as_hidden():
    for case in CASES:
        game = hatsim.Game.from_record(case)
        views = [game.view(seat) for seat in range(game.players)]
        recalled = {card for view in views for cards in view.recalled.values() for card in cards}
        assert recalled.isdisjoint(view.hand[0] for view in views)


@pytest.mark.parametrize(
    ("memory", "cards"),
    [
        ("none", {}),
        ("slots(capacity=0)", {}),
        ("slots(capacity=2, evict=oldest)", {"discards": "B2 C1"}),
        ("slots(capacity=4)", {"black_hats": "A3", "discards": "A1 B2 C1"}),
    ],
)
def test_memory_limits_what_a_seat_keeps(memory, cards):
    game = hats_game(REDRAWS, memory=memory, encoding="ids")
    assert kept(game, 0) == cards
    places = observed(REDRAWS, 0, memory=memory, encoding="ids")["cards"]
    assert ((places >= 3) & (places <= 6)).tolist() == flags(" ".join(cards.values()))


@pytest.mark.parametrize(("memory", "card"), [("none", "A1"), ("slots(capacity=0)", None)])
def test_a_limited_memory_cannot_read_a_forgotten_card_in_the_events(memory, card):
    assert hats_game("black A1", memory=memory).view(0).events[0].card == card


def test_a_rendered_seat_shows_its_hand_and_no_other():
    words = set(environment("", 4, render_mode="ansi", render_from=1).render().replace("[", " ").split())
    shown = {card for card in deck(4) if any(card in word for word in words)}
    assert shown == {*draws_for(4)[:6], *HANDS[1].split()}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("reward", ["win", "score"])
def test_rewards_come_at_the_end_and_partners_get_the_same(players, reward):
    env, sides = hatsim.env("hats", players=players, reward=reward), sides_of(players)
    for case in (case for case in CASES if case["options"]["players"] == players):
        env.reset(seed=0, options={"record": case | {"moves": [], "result": None}})
        for move in case["moves"]:
            assert not any(env.rewards.values())
            env.step(move)
        scores, winners = case["result"]["scores"], case["result"]["winners"]
        winning_sides = sum(side[0] in winners for side in sides)
        for side in sides:
            share = (side[0] in winners) / winning_sides - 1 / len(sides)
            expected = share if reward == "win" else sum(scores[seat] for seat in side)
            assert [env.rewards[f"player_{seat}"] for seat in side] == pytest.approx([expected] * len(side))
