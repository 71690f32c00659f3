"""The rules of Hats, for a person or a language model who has nothing else to go by."""

from hatsim.games.hats.cards import deck, names, space_count

_MAIN_ACTIONS = (
    "Players take eight turns each, in the order of the table's list. A turn has one main action:\n"
    "exchange CARD SPACE: play a hand card onto a space whose card has the same type, or a lower value in "
    "any type. You collect that card face up, and yours takes its space.\n"
    "black CARD: collect a hand card face down as a black hat. Its type and value no longer count."
)
_REDRAW = (
    "Once a turn, before or after the main action, you may redraw CARD: discard it face down and draw a "
    "card. When the pile runs out, the discards are shuffled into a new one."
)
_SWAP = (
    "The first and third players in the list are partners, as are the second and fourth. Once a turn, before "
    "or after the main action, you may swap SIGNAL: announce a signal from 1 to 3, which has no set meaning. "
    "Then you and your partner each give CARD to the other, neither seeing the other's choice."
)
_SCORING = (
    "At the end you score the sum of these:\n"
    "Collection: each face-up card that you collected scores the number of the lowest space that then shows "
    "its type, or 0 if no space does. Each black hat scores 1.\n"
    "Favourite: the one card left in your hand. Add the values of your face-up collected cards of its type, "
    "and take off its own value. The result may be negative.\n"
    "Cookie: 5 points to the one player who collected the most different types. Black hats count as one more "
    "type. Tied players compare the values of their face-up collected cards from the lowest up: the first "
    "lower value wins, and having a card left to compare beats having none. If they are still tied, nobody "
    "gets the cookie."
)
_NOTATION = (
    "How to read the table: > marks the player to move. [C4] is face up, (C4) is a hidden card that you "
    "know, and (?) one that you do not. Empty rows are left out."
)


def briefing(players: int) -> str:
    cards = names(deck(players))
    set_up = (
        f"Hats is a card game for {players} players. A card is a type and a value, such as C4. The deck has "
        f"{len(cards)} cards: one of each value from 1 to 6 in each type from A to {cards[-1][0]}. "
        f"The spaces 1 to {space_count(players)} each show a card, and each player is dealt nine."
    )
    if players == 4:
        optional = _SWAP
        winner = "Partners add their scores, and their black hats. The team with the highest score wins."
        rows = "The row given has cards that you gave to your partner, and picked marks the one you now give."
    else:
        set_up += " The rest is the face-down pile."
        optional = _REDRAW
        winner = "The highest score wins."
        rows = "The row reshuffled has discards of yours that went back into the pile."
    paragraphs = [
        set_up,
        _MAIN_ACTIONS,
        f"{optional} To do without, say end after the main action.",
        _SCORING,
        f"{winner} A tie goes to the most black hats, then to the holder of the cookie, and is then shared.",
        f"{_NOTATION} {rows}",
    ]
    return "\n".join(paragraphs)
