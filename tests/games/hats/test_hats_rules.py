import random

import pytest
from hats_support import CASES, HANDS, deck, draws_for, hats_game, hats_record, outcome, value
from hypothesis import given
from hypothesis import strategies as st

import hatsim
from hatsim import Game


def inferable(moves, index):
    return moves[index] == "end" and (index + 1 == len(moves) or moves[index + 1][:5] in ("excha", "black"))


@pytest.mark.parametrize("number", range(len(CASES)))
def test_a_refereed_game_has_its_result_with_and_without_inferable_ends(number):
    case = CASES[number]
    terse = [move for index, move in enumerate(case["moves"]) if not inferable(case["moves"], index)]
    for moves in (case["moves"], terse):
        game = Game.from_record(case | {"moves": moves})
        assert {"scores": game.scores, "winners": game.winners} == case["result"]
        assert game.to_record()["moves"] == case["moves"]


@pytest.mark.parametrize(("players", "spaces", "pile"), [(2, 5, 7), (3, 6, 9), (4, 6, 0)])
def test_the_deal_fills_the_table_and_then_each_hand(players, spaces, pile):
    views = [hats_game(players=players).view(seat) for seat in range(players)]
    assert [view.hand for view in views] == [hand.split() for hand in HANDS[:players]]
    assert (views[0].spaces, views[0].pile_size) == (draws_for(players)[:spaces], pile)


def test_first_starts_and_turns_go_left():
    game = Game.from_record(hats_record(players=3, first=2))
    assert game.to_move == 2
    game.play("black A6")
    game.play("end")
    assert game.to_move == 0


def test_a_card_discarded_with_the_piles_last_draw_is_in_the_new_pile():
    turns = ["A1, black A3", "A4, black A5", "B2, black B6", "B1, black B3", "C1, black C4", "C2, black C6"]
    moves = ", ".join(f"redraw {turn}" for turn in turns) + ", redraw D3, black E2, redraw D2"
    game = hats_game(moves, draws=[*draws_for(2), "D3"])
    assert "D3" in game.view(1).hand
    assert game.view().pile_size == 6


def moves_by_the_rules(hand, spaces, players, main_done, optional_done):
    moves = set()
    if not main_done:
        moves |= {f"black {card}" for card in hand}
        moves |= {
            f"exchange {card} {space}"
            for card in hand
            for space, other in enumerate(spaces, 1)
            if card[0] == other[0] or value(card) > value(other)
        }
    if not optional_done:
        moves |= {"swap 1", "swap 2", "swap 3"} if players == 4 else {f"redraw {card}" for card in hand}
        moves |= {"end"} if main_done else set()
    return moves


@given(players=st.integers(2, 4), seed=st.integers(0, 2**32))
def test_random_games_keep_every_card_and_agree_with_a_plain_referee(players, seed):
    game, rng = Game("hats", players=players, seed=seed), random.Random(seed)
    spaces, hands = game.view().spaces, [set(game.view(seat).hand) for seat in range(players)]
    collections, black_hats = [[] for _ in hands], [[] for _ in hands]
    pile, discards = set(deck(players)).difference(spaces, *hands), set()
    for turn in range(8 * players):
        seat, main_done, optional_done = turn % players, False, False
        while not (main_done and optional_done):
            legal = moves_by_the_rules(hands[seat], spaces, players, main_done, optional_done)
            assert (game.to_move, set(game.legal_moves()), game.scores) == (seat, legal, None)
            game.play(move := rng.choice(sorted(legal)))
            verb, *words = move.split()
            if verb == "exchange":
                collections[seat].append(spaces[int(words[1]) - 1])
                spaces[int(words[1]) - 1] = words[0]
            elif verb == "black":
                black_hats[seat].append(words[0])
            elif verb == "redraw":
                (drawn,) = set(game.view(seat).hand) - hands[seat]
                pile.remove(drawn)
                hands[seat] ^= {words[0], drawn}
                discards.add(words[0])
                pile, discards = (pile, discards) if pile else (discards, set())
            elif verb == "swap":
                pair, picks = (seat, (seat + 2) % 4), set()
                for giver in pair:
                    assert game.legal_moves() == [f"give {card}" for card in sorted(hands[giver])]
                    game.play(f"give {(pick := rng.choice(sorted(hands[giver])))}")
                    picks.add(pick)
                for giver in pair:
                    hands[giver] ^= picks
            if verb in ("exchange", "black"):
                hands[seat].remove(words[0])
                main_done = True
            else:
                optional_done = True
        views = [game.view(seat) for seat in range(players)]
        view = views[0]
        assert (view.spaces, view.collections) == (spaces, list(map(sorted, collections)))
        assert (view.pile_size, view.black_hats) == (len(pile), list(map(len, black_hats)))
        assert [set(view.hand) for view in views] == hands
        places = [view.spaces, *view.collections, pile, *(own.hand for own in views)]
        places += [own.recalled[place] for own in views for place in ("black_hats", "discards")]
        assert sorted(card for place in places for card in place) == deck(players)
    last = [hand.pop() for hand in hands]
    assert (game.scores, game.winners) == outcome(spaces, collections, list(map(len, black_hats)), last)


@pytest.mark.parametrize(
    ("players", "moves", "move", "reason"),
    [
        (2, "", "exchange B2 3", "B2 cannot take C5: another type, and not higher"),
        (2, "", "exchange C4 5", "C4 cannot take E4: another type, and not higher"),
        (2, "", "exchange A4 1", "A4 is not in seat 0's hand"),
        (2, "", "black A4", "A4 is not in seat 0's hand"),
        (2, "", "redraw A4", "A4 is not in seat 0's hand"),
        (2, "", "exchange B6 6", "there is no space 6: they run from 1 to 5"),
        (3, "", "exchange B6 0", "there is no space '0': they run from 1 to 6"),
        (2, "", "black H1", "is no card: with 2 players they run from A1 to E6"),
        (2, "", "black F1", "is no card: with 2 players they run from A1 to E6"),
        (2, "", "exchange B6", "write it as exchange CARD SPACE"),
        (2, "", "exhange B6 1", "unknown move 'exhange'.*exchange"),
        (2, "", "end", "cannot end its turn before its main action"),
        (2, "redraw A1", "end", "cannot end its turn before its main action"),
        (2, "redraw A1", "redraw A3", "already used this turn's one optional action"),
        (2, "black A1", "black A3", "already made this turn's one main action"),
        (2, "black A1", "redraw A4", "A4 is not in seat 0's hand; its turn lasts until 'end'"),
        (3, "", "swap 1", "only partners swap"),
        (4, "", "redraw A1", "four players have no pile"),
        (4, "", "swap 4", "a signal from 1 to 3"),
        (4, "", "give A1", "given only in a swap"),
        (4, "swap 1", "black A1", "a swap is under way, and seat 0 must give a card"),
        (4, "swap 1, give A1", "give A1", "A1 is not in seat 2's hand$"),
        (4, "swap 1, give A1, give G1", "swap 2", "already used this turn's one optional action"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(players, moves, move, reason):
    game = hats_game(moves, players)
    before = game.view()
    with pytest.raises(hatsim.IllegalMoveError, match=reason):
        game.play(move)
    assert game.view() == before
