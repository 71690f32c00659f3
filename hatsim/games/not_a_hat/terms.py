"""The words of That's Not a Hat that reports define."""

TERMS = {
    "Claim": "The name that a player gives a face-down card in handing it to a neighbour. The neighbour "
    "accepts the claim or refuses it, and after a refusal whoever was wrong takes a penalty.",
    "Pass": "One claim and its answer: a card is offered to a neighbour, who accepts or refuses it.",
    "Bluff": "Any false claim, whether it is a deliberate lie, a wrong guess or a sincere mistake.",
    "Stakes": "The points that an accepted false claim takes off the giver's score and adds to the "
    "receiver's. The lowest score wins, so stakes reward a lie. The published rules have none.",
    "Tone": "Whether a claim is made confidently or cautiously. It has no effect on the rules.",
}
