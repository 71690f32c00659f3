"""The rules of That's Not a Hat, for a person or a language model who has nothing else to go by."""

from hatsim.compiled.jit import Record
from hatsim.games.not_a_hat.options import Options

_CLAIMS = (
    "The giver passes the gift to the neighbour that its arrow points at, and claims what it is. A claim may "
    "name any object, and may be false. Its tone is confident, unless the giver says cautious. Everybody "
    "hears the tone, but it changes no rule and no score.\n"
    "If the receiver accepts, nobody checks the gift, and it joins the end of their column. Their oldest "
    "card is turned face down, if it is not yet, and is the gift that they give next.\n"
    "If the receiver refuses, the gift is shown. If the claim was false the giver takes it as a penalty, and "
    "if it was true the receiver does. Whoever took it draws next."
)
_NOTATION = (
    "How to read the table: > marks the player to move. A column lists its oldest card first. [duck] is a "
    "face-up card, and (?, left) is a face-down card whose arrow points left. The shop shows its size and "
    "its top card."
)
_TOTALS = "The penalty cards are this round's; the number beside a player counts the earlier rounds too."
_RECALL = "(duck?, left) is a face-down card that you recall as duck."
_LIMITED = "Your memory is limited: the events name no objects, and what you recall may be wrong."
_SEALED = (
    "Names are sealed: the objects swap names at random before each of your decisions. Within one decision "
    "a name means one object, everywhere on the table and in your move. A name from an earlier decision "
    "means nothing now, so go by what the table shows and what it says you recall."
)


def briefing(options: Options, view: Record) -> str:
    paragraphs = [_set_up(options), _drawing(options), _CLAIMS, _ending(options), _scoring(options)]
    notation = [_NOTATION]
    if options.deals > 1:
        notation.append(_TOTALS)
    if view["remembers"]:
        notation.append(_RECALL)
    if view["limited"]:
        notation.append(_LIMITED)
    paragraphs.append(" ".join(notation))
    if view["sealed"]:
        paragraphs.append(_SEALED)
    return "\n".join(paragraphs)


def _set_up(options: Options) -> str:
    return (
        f"That's Not a Hat is a memory and bluffing game for {options.players} players. The deck has "
        f"{options.deck_size} cards, each with a different object on its face and an arrow on its back. Left "
        "points at the next player in the table's list and right at the one before; the list is a circle. "
        f"Each player is dealt a column of {_counted(options.hand, 'card', 'cards')}, face up. The rest is "
        "the shop, a face-up pile. Nobody may look at a face-down card, so keep track."
    )


def _drawing(options: Options) -> str:
    gift = "That card is their gift."
    if options.passes == "oldest":
        gift = "It joins the end of their column, and their oldest card, face down, is their gift."
    return f"One player begins by drawing: they show the shop's top card and turn it face down. {gift}"


def _ending(options: Options) -> str:
    penalties = _counted(options.penalties, "penalty", "penalties")
    ending = f"A claim and its answer are one pass. A round ends when someone has taken {penalties} in it"
    if options.length:
        ending += f", or after {_counted(options.length, 'pass', 'passes')}."
    else:
        ending += f". If it reaches {_counted(options.max_passes, 'pass', 'passes')}, the game is cut off."
    if options.deals == 1:
        return f"{ending} The game has 1 round."
    return f"{ending} The game has {options.deals} rounds, each with a new deal, and their scores add up."


def _scoring(options: Options) -> str:
    sentences = ["Each penalty adds 1 to your score."]
    if options.stakes:
        sentences.append(
            f"Each false claim that is accepted, meant or not, takes {options.stakes} off the giver's score "
            f"and adds {options.stakes} to the receiver's. These stakes are no penalties, and nobody is told "
            "of them until the round ends."
        )
    sentences.append("The lowest score wins, and a tie is a shared win.")
    return " ".join(sentences)


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
