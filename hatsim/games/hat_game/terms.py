"""The words of The Hat Game that reports define."""

TERMS = {
    "Slip": "A word in the hat. A describer draws it, and the team wins it by guessing it.",
    "Describer": "The player whose turn it is to draw slips and give clues.",
    "Foul": "A clue that the rules of the phase forbid.",
    "Skip": "The describer gives up on a slip, and draws another.",
}
