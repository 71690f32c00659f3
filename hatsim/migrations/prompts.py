"""How releases 0.1.0 and 0.2.0 worded a prompt.

A cached reply is found by the whole text of its request, so not a character here may change.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hatsim import prose
from hatsim.engine.scene import Scene
from hatsim.engine.view import View, scene_of, seat_names
from hatsim.engine.view_text import ViewText
from hatsim.util.text import printable

_SEALED = (
    "The objects get new names, at random, for each of your decisions. A name from an earlier decision means "
    "nothing now: go by what the table shows and what it says you recall.\n"
)
_TEAM_POINTS = re.compile(r"^(?P<seat>[> ] player_[^:]+: )\[(?P<number>[-\d,]+) points?\]", re.MULTILINE)
_SKIPS = {
    "free": "Skipping is free.",
    "none": "There is no skipping, and a foul ends the turn.",
    "minus": "A skip or a foul costs a point.",
}


def old_rules(view: View) -> str:
    options = view.raw.setup.options
    if view.game == "not_a_hat":
        return _not_a_hat(options, view.raw.record["sealed"])
    if view.game == "hats":
        return _hats(view.players)
    if view.game == "hat_game":
        return _hat_game(options)
    return prose.rules(view)


def old_events(view: View) -> list[str]:
    """The events are still told as they were."""
    return prose.events(view)


def old_prompt(view: View, history: Sequence[str]) -> str:
    parts = ["Events:\n" + "\n".join(history)] if history else []
    table = "\n".join(map(printable, _old_table(view).split("\n")))
    return "\n\n".join([*parts, f"Table:\n{table}", f"Your legal moves: {prose.moves(view)}"])


def _old_table(view: View) -> str:
    if view.game == "not_a_hat":
        return str(_with_scores_in_all(scene_of(view)))
    if view.game == "hats":
        return str(_without_teams(scene_of(view)))
    table = ViewText.of(view).prompt_table(seat_names(view.players))
    if view.game != "hat_game":
        return table
    # Only the second line holds the hat. A clue in the first may look like it.
    caption, middle, rest = table.split("\n", 2)
    middle = re.sub(r"hat: \((\d+) slips? left\)", r"hat: (\1 to win)", middle, count=1)
    rest = _TEAM_POINTS.sub(_as_plain_points, rest)
    return f"{caption}\n{middle}\n{rest}"


def _as_plain_points(match: re.Match[str]) -> str:
    """The releases wrote "1 points", and no comma in a thousand."""
    number = match["number"].replace(",", "")
    return f"{match['seat']}[{number} points]"


def _without_teams(scene: Scene) -> Scene:
    seats = [replace(seat, title=re.sub(r", team \d$", "", seat.title)) for seat in scene.seats]
    return replace(scene, seats=tuple(seats))


def _with_scores_in_all(scene: Scene) -> Scene:
    seats = []
    for seat in scene.seats:
        title = re.sub(r", (?:score|total penalties): (-?\d+)$", r", \1 in all", seat.title)
        seats.append(replace(seat, title=title))
    return replace(scene, seats=tuple(seats))


def _not_a_hat(options: Any, is_sealed: bool) -> str:
    rounds = f" Penalties add up over {options.deals} rounds." if options.deals > 1 else ""
    drawn = (
        "adds it to their column and gives their oldest card" if options.passes == "oldest" else "gives it"
    )
    # No release had `length`, but a bot with an old cache may be seated at such a table.
    or_length = f", or after {options.length} pass(es), each a claim and its answer" if options.length else ""
    winner = "The fewest penalties win."
    if options.stakes:
        winner = (
            f"Your score starts as your penalties. Each false claim that is accepted moves {options.stakes} "
            "point(s) from the giver's score to the receiver's, but nobody is told until the round ends. "
            "The lowest score wins."
        )
    return (
        f"That's Not a Hat is a memory and bluffing game for {options.players} players. Every card shows a "
        "different object. Once a card is turned face down nobody may look at it, so keep track.\n"
        "The giver passes a face-down gift to the neighbour that its arrow points at, and claims what it is. "
        "A claim may be false.\n"
        "If the receiver accepts, the gift joins their column, and they give their oldest card next.\n"
        "If the receiver refuses, the gift is shown. A false claim costs the giver a penalty, and a true one "
        f"the receiver. That player shows the shop's top card, turns it down and {drawn}.\n"
        f"Play stops when someone has {options.penalties} penalties{or_length}. {winner}{rounds}\n"
        f"{_SEALED if is_sealed else ''}"
        "On the table, [cards] are face up and (cards) face down."
    )


def _hats(players: int) -> str:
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


def _hat_game(options: Any) -> str:
    return (
        f"The Hat Game is a word game for {options.teams} teams. The hat holds {options.slips} slips with a "
        "word each. The describer sees a slip and gives clues, and teammates guess. A right guess scores a "
        "point, and most points win.\n"
        "The same slips are played three times. Phase 1: any words and gestures. Phase 2: exactly one word "
        "for a slip. Phase 3: only gestures and noises, written in square brackets.\n"
        "Saying the slip's word, a form of it or a part of it is a foul, and is not heard.\n"
        f"A turn has {options.turn_seconds} seconds of game time. A word or gesture takes 1, an answer 2, "
        f"a skip 3 and a foul 5. {_SKIPS[options.skips]}"
    )
