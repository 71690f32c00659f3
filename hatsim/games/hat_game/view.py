"""A seat's view of The Hat Game, in words."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hatsim.compiled.jit import Record
from hatsim.engine import scene
from hatsim.engine.state import NONE, PLAYING
from hatsim.engine.view import NoMemoryError, View
from hatsim.engine.view_text import ViewText
from hatsim.games.hat_game import lexicon, referee
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.briefing import briefing
from hatsim.games.hat_game.clues import Clue, clue_of, parts_of
from hatsim.games.hat_game.notation import PHASE_RULES, HatGameNotation, tell
from hatsim.util.english import counted
from hatsim.util.text import printable

KINDS = {
    codes.ROUND: "round",
    codes.PHASE: "phase",
    codes.TURN: "turn",
    codes.DREW: "draw",
    codes.CLUE_END: "clue",
    codes.WAITED: "wait",
    codes.WRONG: "guess",
    codes.PASSED: "no_idea",
    codes.RIGHT: "right",
    codes.SKIPPED: "skip",
    codes.FOULED: "foul",
    codes.TIME: "time",
}
_CODES = {kind: code for code, kind in KINDS.items()}
CONTEXT_PER_SLIP = 20
"""The events in a prompt for each slip, so that it reaches back to where the last phase showed them."""
MOST_CONTEXT = 1000


def _as_data(text: str) -> str:
    """Quotes and escapes a player's text, so that it cannot break out of the quotes."""
    return printable(json.dumps(text, ensure_ascii=False))


class Event(NamedTuple):
    kind: str
    seat: int
    """Who acted; the describer, if nobody did."""
    word: str | None = None
    """A wrong guess as it was said, or the slip that a right one won."""
    clue: Clue | None = None
    phase: int | None = None
    """The phase that begins, from 1."""


class HatGameView(View):
    @property
    def words(self) -> tuple[str, ...]:
        """Every word that can be on a slip."""
        notation: HatGameNotation = self.raw.notation
        return notation.vocabulary.words

    @property
    def gestures(self) -> tuple[str, ...]:
        """Every gesture that a free-text clue may use."""
        return lexicon.gestures()

    @property
    def slip(self) -> str | None:
        """The word on the slip; None for all but the describer."""
        word = int(self.raw.record["word"])
        return None if word == NONE else self.words[word]

    @property
    def describer(self) -> int:
        return int(self.raw.public["describer"])

    @property
    def phase(self) -> int:
        """1, 2 or 3."""
        return int(self.raw.public["phase"]) + 1

    @property
    def round(self) -> int:
        """Counted from 0."""
        return int(self.raw.public["round"])

    @property
    def clock(self) -> int:
        """Seconds left in the turn."""
        return int(self.raw.public["clock"])

    @property
    def hat_size(self) -> int:
        """Slips not yet won in this phase, the describer's included."""
        return int(self.raw.public["hat_size"])

    @property
    def scores(self) -> list[int]:
        """By seat, its team's points."""
        public = self.raw.public
        return [int(public["scores"][seat % public["sides"]]) for seat in range(self.players)]

    @property
    def clues(self) -> list[Clue]:
        """The clues since the slip was drawn, oldest first; in phase 2, its one word from this turn."""
        public = self.raw.public
        heard = public["heard"][: public["heard_count"]].tolist()
        return [
            self._clue(number, [token for token, _ in tokens])
            for number, tokens in groupby(heard, key=lambda entry: entry[1])
        ]

    @property
    def wrong_guesses(self) -> list[str]:
        """The latest words of the list that were guessed since the slip was drawn."""
        return [
            self.words[word] for word in self.raw.public["wrong"][: self.raw.public["wrong_count"]].tolist()
        ]

    @property
    def recalled(self) -> dict[str, bool]:
        """The slips shown in this round that the memory model recalls, and whether each is out of the hat."""
        if self.insists_on_memory and not self.has_memory:
            raise NoMemoryError
        slips = self.raw.record["recalled"].tolist() if self.has_memory else []
        return {self.words[word]: is_won for word, is_won in slips if word != NONE}

    @property
    def events(self) -> Sequence[Event]:
        return list(self._events())

    def _events(self) -> Iterator[Event]:
        record = self.raw.record
        tokens = []
        logged = record["events"][: record["event_count"]].tolist()
        for number, (kind, seat, value) in enumerate(logged, int(record["first_event"])):
            if kind == codes.TOKEN:
                tokens.append(value)
            elif kind == codes.CLUE_END:
                yield Event("clue", seat, clue=self._clue(number - len(tokens), tokens))
                tokens = []
            elif kind == codes.WRONG:
                listed = self.words[value] if value < len(self.words) else "?"
                yield Event("guess", seat, self.raw.said.get(number) or listed)
            elif kind == codes.RIGHT:
                yield Event("right", seat, self.words[value])
            else:
                yield Event(KINDS[kind], seat, phase=value + 1 if kind == codes.PHASE else None)

    def _clue(self, number: int, tokens: list[int]) -> Clue:
        parts = list(map(self.raw.notation.part, tokens))
        text = self.raw.said.get(number)
        if text:
            return clue_of(parts_of(text, is_mime=all(part.is_gesture for part in parts)), text)
        return clue_of(parts)


class HatGameText(ViewText):
    free_verbs = ("clue", "guess")
    word_verbs = ("say", "gesture", "guess")
    plain_moves = ("skip", "wait", "done", "no idea")
    end_of_speech = "done"

    def rules(self) -> str:
        return briefing(self.view.raw.notation.options, self.view.raw.record["remembers"])

    def table(self, seats: Sequence[str]) -> str:
        return super().table(seats) + self._earlier_clues()

    def _earlier_clues(self) -> str:
        earlier = ", ".join(_as_data(clue.text) for clue in self.view.clues[:-1])
        return f"\nEarlier clues for this slip: {earlier}" if earlier else ""

    def events(self, seats: Sequence[str]) -> list[str]:
        lines = []
        for event in self.view.events:
            who = seats[event.seat]
            number = (event.phase or 1) - 1
            if event.clue:
                lines.append(f"{who} gives the clue {_as_data(event.clue.text)}.")
            else:
                lines.append(tell(_CODES[event.kind], who, number, _as_data(event.word or "")))
        return lines

    def default_context(self) -> int:
        slips: int = self.view.raw.notation.options.slips
        return min(CONTEXT_PER_SLIP * slips, MOST_CONTEXT)

    def free_verb(self) -> str | None:
        stage = self.view.raw.public["stage"]
        if stage == codes.ANSWERING:
            return "guess"
        return "clue" if stage == codes.CHOOSING and not self.view.raw.mask[codes.WAIT] else None

    def can_be_said(self, text: str) -> bool:
        return bool(referee.words_in(text))

    def choices(self) -> str:
        plain = [
            self.view.raw.notation.action_name(action)
            for action in range(1, codes.FIRST_TOKEN)
            if self.view.raw.mask[action]
        ]
        if self.view.raw.public["stage"] == codes.SPEAKING:
            return ", ".join([*plain, "say WORD", "gesture NAME"])
        if self.free_verb() != "clue":
            return ", ".join(["guess WORD", *plain] if self.free_verb() else plain)
        clue = ("clue TEXT", "clue WORD", "clue [GESTURE] [GESTURE]")[self.view.phase - 1]
        choices = ", ".join([clue, *plain])
        if self.view.phase == codes.PHASES:
            choices += f". The gestures: {', '.join(sorted(self.view.gestures))}"
        return choices


def draw_scene(view: HatGameView, seats: Sequence[str], state: Record | None) -> scene.Scene:
    public = view.raw.public
    options = view.raw.notation.options
    is_playing = public["status"] == PLAYING
    describer = seats[view.describer]
    slip = view.slip
    if state is not None and state["slip"] != NONE:
        slip = view.words[state["slips"]["word"][state["slip"]]]
    slips = sorted(view.recalled.items()) if view.has_memory else []
    recalled = (scene.Card(word, note="won" if is_won else "") for word, is_won in slips)
    left = "slip left" if view.hat_size == 1 else "slips left"
    middle = (
        scene.Row("slip", (scene.Card(slip or "", slip is not None),) if is_playing else ()),
        scene.Row("hat", (scene.Card(f"{view.hat_size} {left}", False),)),
        scene.Row("wrong guesses", tuple(map(scene.Card, sorted(set(view.wrong_guesses))))),
        scene.Row("recalled", tuple(recalled)),
    )

    def place(seat: int) -> scene.Area:
        you = " (you)" if state is None and seat == view.seat else ""
        rows = (
            scene.Row(f"team {seat % options.teams}", (scene.Card(counted(view.scores[seat], "point")),)),
            scene.Row("role", (scene.Card("describer"),) if is_playing and seat == view.describer else ()),
        )
        return scene.Area(seats[seat] + you, rows, seat == view.to_move)

    clues = view.clues
    clue = f" {_as_data(clues[-1].text)}" if clues else ""
    if not is_playing:
        action = "The game is over."
    elif public["stage"] == codes.ANSWERING:
        action = f"{seats[public['to_move']]} must answer the clue{clue}"
    elif public["stage"] == codes.SPEAKING:
        action = f"{describer} is saying{clue}"
    elif clue:
        action = f"{describer} is to describe further, after{clue}"
    else:
        action = f"{describer} is to describe."
    when = f"Round {view.round + 1}, phase {view.phase} ({PHASE_RULES[view.phase - 1]}), {view.clock} s left."
    return scene.Scene(
        f"{when} {action}", scene.Area("table", middle), tuple(map(place, range(view.players)))
    )
