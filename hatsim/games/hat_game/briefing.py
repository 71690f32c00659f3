"""The rules of The Hat Game, for a person or a language model who has nothing else to go by."""

import json

from hatsim.games.hat_game.options import Options
from hatsim.games.hat_game.referee import WITH_MISSPELLINGS
from hatsim.util.english import counted
from hatsim.util.text import printable

MAX_LISTED = 100
_SKIPS = {
    "free": "After a skip or a foul the slip goes back and another is drawn. Neither costs a point.",
    "none": "There is no skipping. A foul ends the turn, but costs no point.",
    "minus": "After a skip or a foul the slip goes back and another is drawn. Each costs the team 1 point.",
}
_PLAY = (
    "Teams take turns, and a team's members take turns as its describer. The describer draws a slip, which "
    "nobody else sees, and gives a clue. Each teammate answers once, with a guess or no idea. If none is "
    "right, the describer goes on. A right guess scores 1 point for the team, and the next slip is drawn. "
    "Its letter case, article and plural do not matter. Everybody hears all clues and guesses."
)
_NOTATION = (
    "How to read the table: > marks the player to move, and each player's row has their team and its "
    "points. The slip is (?) unless you describe it. The hat's count includes that slip."
)
_RECALL = "The row recalled has the slips that you recall; those marked won are out of the hat in this phase."


def briefing(options: Options, remembers: bool) -> str:
    rounds = "1 round" if options.rounds == 1 else f"{options.rounds} rounds, each with new slips"
    paragraphs = [
        f"The Hat Game is a word game for {options.teams} teams. The hat holds {options.slips} slips with a "
        f"word each. The game has {rounds}. The team with the most points wins, and a tie is a shared win.",
        _PLAY,
        _phases(options),
        _fouls(options),
        _clock(options),
        f"{_NOTATION} {_RECALL}" if remembers else _NOTATION,
    ]
    # Bots read the list from their views, so a language model is told it too, where it is short.
    if options.words is not None and len(options.words) <= MAX_LISTED:
        listed = printable(json.dumps(options.words, ensure_ascii=False))
        paragraphs.append(f"Every slip is one of these: {listed}")
    return "\n".join(paragraphs)


def _phases(options: Options) -> str:
    return (
        "A round has three phases, all with the same slips, so remember them. Phase 1: any words and "
        "gestures. Phase 2: exactly one word for a slip; after it the describer may wait for more guesses. "
        "Phase 3: only gestures and noises. A gesture or noise is written in square brackets. A phase ends "
        f"when the hat is empty, or after {counted(options.max_turns, 'turn')} of all teams together."
    )


def _fouls(options: Options) -> str:
    misspelling = " So is misspelling or padding it." if options.referee >= WITH_MISSPELLINGS else ""
    return (
        "Saying or spelling the slip's word, a form of it, a part of it or a compound of it is a foul."
        f"{misspelling} So is a clue that the phase forbids. A foul is not heard. {_SKIPS[options.skips]}"
    )


def _clock(options: Options) -> str:
    if options.carry_time:
        next_phase = "Whoever empties the hat opens the round's next phase with the time that is left."
    else:
        next_phase = "The next team opens the next phase."
    return (
        f"A turn has {counted(options.turn_seconds, 'second')} of game time. "
        "A word, gesture or wait takes 1, an answer 2, a skip 3 and a foul 5. "
        "When time runs out the slip goes back, so a clue that uses up the time gets no answer. "
        f"{next_phase}"
    )
