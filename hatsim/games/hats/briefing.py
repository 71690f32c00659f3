"""The rules of Hats in brief, for a person or a language model."""


def briefing(players: int) -> str:
    optional = (
        "swap: name a signal from 1 to 3, and you and your partner opposite each give the other a card. "
        "Partners add their scores."
        if players == 4
        else "redraw: discard a card and draw one."
    )
    return (
        f"Hats is a card game for {players} players. A card is a type (a letter) and a value from 1 to 6. "
        "You have eight turns, each with one main action:\n"
        "exchange CARD SPACE: play a hand card onto a space whose card has the same type or a lower value, "
        "and collect that card. Or black CARD: collect a hand card face down as a black hat.\n"
        f"Once a turn, before or after that, you may {optional} "
        "To do without, say end after the main action.\n"
        "At the end, each collected card scores the number of the lowest space that shows its type, or 0. "
        "A black hat scores 1. Your last hand card is your favourite: add the values of your collected cards "
        "of its type, and take off its own value. Most different types earn 5 more. The highest score wins.\n"
        "On the table, [cards] are face up and (cards) are hidden from the others."
    )
