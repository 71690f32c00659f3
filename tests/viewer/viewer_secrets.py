"""Pairs of records that differ only in what some seats cannot see."""

import re
from typing import NamedTuple

from support import hat_record

import hatsim
from hatsim.games.hats.cards import deck, names


class Twins(NamedTuple):
    one: dict
    other: dict
    blind_seats: list[int]
    """The seats that cannot tell the two apart. Every other seat can."""
    first_step: int = 0
    """Before this step, the card that differs was face up."""


def first_move(game, verb, index=0):
    return [move for move in game.legal_moves() if move.startswith(verb)][index]


def hats_swap(asked_card, answered_card, *, is_complete=True):
    """Seat 0 swaps with seat 2. Each gives the card at that index of its hand."""
    game = hatsim.Game("hats", seed=1, players=4)
    game.play("swap 2")
    game.play(first_move(game, "give", asked_card))
    if is_complete:
        game.play(first_move(game, "give", answered_card))
        game.play(first_move(game, "black", 4))
    return game.to_record()


def hats_swap_back(returns_the_gift):
    """Seat 0 gives a card to seat 2, which in its own turn may give the same card back."""
    game = hatsim.Game("hats", seed=1, players=4)
    gift = game.view(0).hand[0]
    askers_cards = game.view(0).hand[1:]
    partners_cards = game.view(2).hand
    moves = ["swap 1", f"give {gift}", f"give {partners_cards[0]}", f"black {askers_cards[0]}"]
    moves += [f"black {game.view(1).hand[0]}", "end"]
    moves += ["swap 3", f"give {gift if returns_the_gift else partners_cards[1]}", f"give {askers_cards[1]}"]
    for move in moves:
        game.play(move)
    return game.to_record()


def hats_redraw(discarded_card):
    game = hatsim.Game("hats", seed=1, players=3)
    game.play(first_move(game, "redraw", discarded_card))
    game.play(first_move(game, "black"))
    return game.to_record()


def hats_with_unseen_cards_exchanged(players, seat, seed):
    """Every turn but the last redraws or swaps. In the twin, each card that `seat` never saw is another."""
    game = hatsim.Game("hats", seed=seed, players=players)
    seen = set()
    while True:
        view = game.view(seat)
        seen.update(view.hand, view.spaces)
        if view.turn == 8 * players - 1:  # The end would show the favourites.
            break
        optional = [move for move in game.legal_moves() if move.startswith(("redraw", "swap"))]
        if optional:
            game.play(optional[view.turn % len(optional)])
        elif view.signal is None and view.turn % 3:
            game.play(first_move(game, "black"))
        else:
            game.play(game.sample_action())

    unseen = sorted(set(names(deck(players))) - seen)
    replacements = dict(zip(unseen, [*unseen[1:], unseen[0]], strict=True))

    def exchanged(text):
        return re.sub(r"[A-G][1-6]", lambda card: replacements.get(card[0], card[0]), text)

    one = game.to_record()
    other = one | {"draws": list(map(exchanged, one["draws"])), "moves": list(map(exchanged, one["moves"]))}
    return one, other


def word_game(slips, moves, **options):
    return {
        "format": "hatsim-record/1",
        "game": "hat_game",
        "options": options,
        "draws": slips,
        "moves": moves,
    }


def word_foul(slip, foul, players=4):
    """Seat 0 fouls after a wrong guess from each teammate, and then its team wins the kite."""
    guesses = ["guess spoon"] * (players // 2 - 1)
    moves = ["clue it is small", *guesses, f"clue {foul}", "clue it flies", "guess kite"]
    return word_game([slip, "kite", "anchor"], moves, players=players)


def word_skips(slips, **options):
    """Seat 0 skips and fouls until its turn is over. Seat 1 then draws the kite."""
    moves = ["skip", f"clue {slips[1]}", "skip", "clue it flies"]
    return word_game([*slips, "kite"], moves, turn_seconds=10, **options)


def eight_seats(gift="duck", shop=("anchor", "apple"), thought="kite", intent="sincere"):
    """Seat 0 calls the gift a duck, and seat 1 accepts it. Seat 1 passes a card on, and seat 2 accepts."""
    dealt = ["hourglass", "football", "hat", "candle", "flag", "rope", "harp", "glove"]
    draws = [f"{name}:L" for name in [*dealt, gift, "clock", *shop]]
    moves = ["claim duck", "accept", "claim football", "accept"]
    declared = {"believed": thought, "intent": intent, "reasoning": f"I think of a {thought}."}
    return hat_record(moves, draws, players=8, stakes=1) | {"annotations": {"2": declared}, "note": thought}


def all_but(seat, players):
    return [other for other in range(players) if other != seat]


LONG_WORD = "hippopotamus in a wheelbarrow with an umbrella"

TWINS = {
    "a card picked for a swap": lambda: Twins(
        hats_swap(0, 0, is_complete=False), hats_swap(1, 0, is_complete=False), [1, 2, 3]
    ),
    "a swap": lambda: Twins(hats_swap(0, 0), hats_swap(8, 8), [1, 3]),
    "a gift swapped back": lambda: Twins(hats_swap_back(True), hats_swap_back(False), [1, 3]),
    "a redraw": lambda: Twins(hats_redraw(0), hats_redraw(5), [1, 2]),
    "a foul": lambda: Twins(word_foul("duck", "a duck"), word_foul("apple", "two red apples"), [1, 2, 3]),
    "a foul at eight seats": lambda: Twins(
        word_foul("duck", "d u c k", 8), word_foul(LONG_WORD, "an umbrella", 8), all_but(0, 8)
    ),
    "skips": lambda: Twins(
        word_skips(["duck", "apple", "anchor"]), word_skips([LONG_WORD, "rope", "flag"]), [1, 2, 3]
    ),
    "costly skips at eight seats, one of the next describer's slip": lambda: Twins(
        word_skips(["kite", "apple", "anchor"], players=8, teams=4, skips="minus"),
        word_skips(["harp", "rope", "flag"], players=8, teams=4, skips="minus"),
        all_but(0, 8),
    ),
    "a declaration at eight seats": lambda: Twins(
        eight_seats(), eight_seats(shop=("teapot", "pillow"), thought=LONG_WORD, intent="lie"), all_but(1, 8)
    ),
    "a false claim with stakes at eight seats": lambda: Twins(
        eight_seats("duck"), eight_seats("teapot"), list(range(8)), first_step=1
    ),
}
