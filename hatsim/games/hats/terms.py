"""The words of Hats that reports define."""

TERMS = {
    "Feint": "A move that a bot declares to be meant to mislead the others about its favourite.",
    "Favourite": "The type of the last card in a player's hand. Collected hats of that type score extra.",
    "Black hat": "A card that a player collects face down. It is worth one point.",
}
