"""Known deals of Hats, and its scoring written again in plain Python from the rules."""

from pathlib import Path

import hatsim

CASES = hatsim.read_records(Path(__file__).parents[2] / "cases/hats.jsonl")

TABLE = "A2 B5 C5 D1 E4 F3"
HANDS = [
    "A1 A3 B2 B6 C1 C4 D3 E2 E6",
    "A4 A5 B1 B3 C2 C6 D2 D5 E1",
    "A6 B4 C3 D4 F1 F2 G1 G2 G3",
    "D6 E3 E5 F4 F5 F6 G4 G5 G6",  # with three players, the pile
]
PILE_OF_TWO = "A6 B4 C3 D4 D6 E3 E5"


def deck(players):
    return [kind + value for kind in ("ABCDE" if players == 2 else "ABCDEFG") for value in "123456"]


def draws_for(players):
    parts = [TABLE.removesuffix(" F3"), *HANDS[:2], PILE_OF_TWO] if players == 2 else [TABLE, *HANDS]
    return " ".join(parts).split()


def hats_record(moves="", players=2, draws=None, **options):
    return {
        "format": "hatsim-record/1",
        "game": "hats",
        "options": {"players": players} | options,
        "draws": draws_for(players) if draws is None else draws,
        "moves": moves.split(", ") if moves else [],
    }


def hats_game(moves="", players=2, draws=None, seed=0, **settings):
    """A game with known cards, after some moves that are separated by commas."""
    return hatsim.Game.from_record(hats_record(moves, players, draws), seed=seed, **settings)


def value(card):
    return int(card[1])


def cookie_of(collections, black_hats):
    # Lower is better. The 7 makes a player who has run out of cards lose the comparison.
    ranks = [
        (-len({card[0] for card in cards}) - bool(black), [*sorted(map(value, cards)), 7])
        for cards, black in zip(collections, black_hats, strict=True)
    ]
    return ranks.index(min(ranks)) if ranks.count(min(ranks)) == 1 else None


def open_scores(spaces, collections, black_hats):
    """By seat, all points but the favourite's."""
    kinds, cookie = [card[0] for card in spaces], cookie_of(collections, black_hats)
    return [
        sum(kinds.index(card[0]) + 1 for card in cards if card[0] in kinds)
        + black_hats[seat]
        + 5 * (seat == cookie)
        for seat, cards in enumerate(collections)
    ]


def favourite_score(collection, last):
    return sum(value(card) for card in collection if card[0] == last[0]) - value(last)


def sides_of(players):
    return [[0, 2], [1, 3]] if players == 4 else [[seat] for seat in range(players)]


def outcome(spaces, collections, black_hats, favourites):
    """The scores and the winners."""
    scores, cookie = open_scores(spaces, collections, black_hats), cookie_of(collections, black_hats)
    for seat, last in enumerate(favourites):
        scores[seat] += favourite_score(collections[seat], last)
    ranks = {
        seat: (sum(scores[s] for s in side), sum(black_hats[s] for s in side), cookie in side)
        for side in sides_of(len(scores))
        for seat in side
    }
    return scores, sorted(seat for seat in ranks if ranks[seat] == max(ranks.values()))


def after_main_action(view, move):
    """The spaces, collections, black hats and the mover's hand."""
    verb, card, *space = move.split()
    spaces, collections, black_hats = view.spaces, view.collections, view.black_hats
    if verb == "black":
        black_hats[view.seat] += 1
    else:
        collections[view.seat].append(spaces[int(space[0]) - 1])
        spaces[int(space[0]) - 1] = card
    return spaces, collections, black_hats, [held for held in view.hand if held != card]
