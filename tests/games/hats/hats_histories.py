"""Where the hidden cards can be, found by undoing a game in every way that fits what one seat saw.

If all choose their cards at random, every history is equally likely. The chance of an arrangement is then
in proportion to the number of histories that end in it.
"""

import random
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from hats_support import deck

import hatsim


class Arrangement(NamedTuple):
    hands: tuple[frozenset, ...]
    black_hats: tuple[frozenset, ...]
    discards: frozenset
    pile: frozenset


def play_plan(plan, players, viewer, seed):
    """Plays a word per turn, and returns the game with the steps as the viewer saw them.

    The letters: `b`lack hat, `r`edraw, `s`wap, e`x`change, and `X` to exchange a card that the viewer let go.
    """
    game, rng, steps, let_go = hatsim.Game("hats", players=players, seed=seed), random.Random(seed), [], set()

    def play(verb, among=None):
        seat = game.to_move
        moves = [move for move in game.legal_moves() if move.startswith(verb)]
        move = rng.choice([move for move in moves if among is None or move.split()[1] in among])
        game.play(move)
        if seat == viewer:
            let_go.add(move.split()[1])
        return move.split()[1]

    for word in plan.split():
        seat = game.to_move
        for letter in word:
            if letter in "xX":
                steps.append(("exchange", seat, play("exchange", let_go if letter == "X" else None)))
            elif letter == "b":
                card = play("black")
                steps.append(("black", seat, card if seat == viewer else None))
            elif letter == "r":
                before = game.view(seat)
                card = play("redraw")
                (drawn,) = set(game.view(seat).hand) - set(before.hand)
                seen = (card, drawn) if seat == viewer else (None, None)
                steps.append(("redraw", seat, *seen, before.pile_size == 1))
            else:
                play("swap")
                cards = play("give"), play("give")
                steps.append(("swap", seat, *(cards if seat % 2 == viewer % 2 else (None, None))))
        if "end" in game.legal_moves():
            game.play("end")
    return game, steps


def _changed(sets, seat, cards):
    return (*sets[:seat], sets[seat] ^ cards, *sets[seat + 1 :])


def _fitting(cards, seen):
    return cards if seen is None else cards & {seen}


def _before(now, verb, seat, *seen):
    hands, black_hats, discards, pile = now
    if verb == "exchange":
        yield now._replace(hands=_changed(hands, seat, {seen[0]}))
    elif verb == "black":
        for card in _fitting(black_hats[seat], seen[0]):
            yield Arrangement(_changed(hands, seat, {card}), _changed(black_hats, seat, {card}), *now[2:])
    elif verb == "swap":
        partner = (seat + 2) % 4
        for both in map(set, product(_fitting(hands[partner], seen[0]), _fitting(hands[seat], seen[1]))):
            yield now._replace(hands=_changed(_changed(hands, seat, both), partner, both))
    else:
        if seen[2]:  # the pile was reshuffled
            discards, pile = pile, frozenset()
        for card, drawn in product(_fitting(discards, seen[0]), _fitting(hands[seat], seen[1])):
            yield Arrangement(
                _changed(hands, seat, {card, drawn}), black_hats, discards - {card}, pile | {drawn}
            )


def _splits(cards, sizes):
    if not sizes:
        yield ()
        return
    for part in map(frozenset, combinations(sorted(cards), sizes[0])):
        for rest in _splits(cards - part, sizes[1:]):
            yield part, *rest


def out_of_the_open(view):
    return frozenset(deck(view.players)).difference(view.spaces, *view.collections)


def chances(view, steps):
    """Each possible arrangement with its chance."""

    @cache
    def histories(now, count):
        return sum(histories(past, count - 1) for past in _before(now, *steps[count - 1])) if count else 1

    players, unseen = view.players, out_of_the_open(view) - set(view.hand)
    sizes = [size * (seat != view.seat) for seat, size in enumerate(view.hand_sizes)] + view.black_hats
    counts = {}
    for parts in _splits(unseen, [*sizes, len(unseen) - sum(sizes) - view.pile_size, view.pile_size]):
        now = Arrangement(
            _changed(parts[:players], view.seat, set(view.hand)), parts[players:-2], *parts[-2:]
        )
        counts[now] = histories(now, len(steps))
    total = sum(counts.values())
    return {now: count / total for now, count in counts.items() if count}


def arrangement_of(game):
    views = [game.view(seat) for seat in range(game.players)]
    hands, recalled = tuple(frozenset(view.hand) for view in views), [view.recalled for view in views]
    black_hats = tuple(frozenset(cards["black_hats"]) for cards in recalled)
    discards = frozenset().union(*(cards["discards"] for cards in recalled))
    pile = out_of_the_open(views[0]).difference(*hands, *black_hats, discards)
    return Arrangement(hands, black_hats, discards, pile)
