"""The Hat Game in the browser: typed clues and guesses, gestures to pick, and the clock."""

from collections.abc import Sequence
from functools import cache

from hatsim.engine.controls import Button, Controls, Gauge, Hint, Lesson, Panel, Phrase, Standing, TextBox
from hatsim.games.hat_game import lexicon
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.clues import parts_of
from hatsim.games.hat_game.speech import why_foul
from hatsim.games.hat_game.view import HatGameView
from hatsim.util.english import counted

_PLAIN = {codes.WAIT: "Wait for more guesses", codes.NO_IDEA: "No idea", codes.SKIP: "Skip this slip"}
_TASKS = ("Describe {slip} without saying it.", "Give one word for {slip}.", "Mime {slip} with gestures.")
_CLOCK = (
    "The clock counts moves, not real time. A word or gesture takes 1 second, an answer 2, a skip 3 and a "
    "foul 5."
)
_HINTS = {
    "describe": (
        "Only you see the slip. Type a clue that makes your team say its word. Using the word itself, or "
        "a form or part of it, is a foul."
    ),
    "clock": f"{_CLOCK} So think as long as you like, and keep your clues short.",
    "again": "Your team has not found it yet. Add another clue, or skip the slip.",
    "remember": "A right guess scores 1 point. Remember the word: the same slips come back in each phase.",
    "guess": "Your teammate is describing. Type the word that you think is on the slip, or say No idea.",
    "one word": "Phase 2 has the same slips again, and a clue is exactly one word.",
    "mime": "Phase 3 has the same slips once more, and a clue is only gestures, picked from a list.",
}
_ABOUT_THE_MOVE = ("describe", "again", "guess")


@cache
def _gestures() -> tuple[Phrase, ...]:
    return tuple(Phrase(name, f"[{name}]", lexicon.meaning(name)) for name in sorted(lexicon.gestures()))


class HatGameControls(Controls):
    view: HatGameView
    lesson = Lesson({"words_per_player": 1, "turn_seconds": 15, "max_turns": 4}, "perfect")

    def panel(self, seats: Sequence[str]) -> Panel:
        view = self.view
        buttons = []
        for action, label in _PLAIN.items():
            if view.raw.mask[action]:
                buttons.append(Button(label, view.raw.notation.action_name(action)))
        verb = self.text.free_verb()
        if verb == "guess":
            clues = "; ".join(clue.text for clue in view.clues)
            prompt = f"What is on the slip? The clues from {seats[view.describer]}: {clues}"
            return Panel(prompt, tuple(buttons), text_box=TextBox("Your guess", verb))
        if verb == "clue":
            prompt = _TASKS[view.phase - 1].format(slip=f'"{view.slip}"')
            return Panel(prompt, tuple(buttons), text_box=self._clue_box())
        if view.raw.mask[codes.WAIT]:
            return Panel(f'You have given your one word for "{view.slip}".', tuple(buttons))
        return super().panel(seats)  # a clue that was begun token by token

    def _clue_box(self) -> TextBox:
        phase = self.view.raw.public["phase"]
        if phase == codes.ONE_WORD:
            return TextBox("Your one word", "clue")
        is_mime = bool(phase == codes.GESTURES_ONLY)
        return TextBox("Your clue", "clue", _gestures(), "Gestures", needs_phrases=is_mime)

    def remark(self, move: str) -> str | None:
        verb, _, text = move.partition(" ")
        slip = self.view.slip
        if verb != "clue" or slip is None:
            return None
        public = self.view.raw.public
        parts = parts_of(text, public["phase"] == codes.GESTURES_ONLY)
        reason = why_foul(public, parts, text, slip, self.view.raw.notation.vocabulary.edition)
        return f"That was a foul, and nobody heard it: {reason}." if reason else None

    def standing(self, seats: Sequence[str]) -> Standing | None:
        if self.view.to_move is None:
            return None
        seconds = self.view.raw.notation.options.turn_seconds
        left = max(self.view.clock, 0)
        return Standing(gauge=Gauge(f"{counted(left, 'second')} left in this turn", left, seconds))

    def rules(self) -> list[str]:
        options = self.view.raw.notation.options
        after_foul = {
            "free": "After a foul or a skip, another slip is drawn.",
            "none": "A foul ends the turn, and there is no skipping.",
            "minus": "A foul or a skip costs 1 point, and another slip is drawn.",
        }
        return [
            f"The hat holds {options.slips} slips, each with a word. Teams take turns. One member draws a "
            "slip and gives clues, and the others guess. A right guess scores 1, and the most points win.",
            "The same slips are played three times: first with any words, then with one word for each "
            "slip, and then with gestures alone.",
            "Saying or spelling the word, or a form or part of it, is a foul. So is a clue that the phase "
            f"forbids. {after_foul[options.skips]}",
            f"A turn has {counted(options.turn_seconds, 'second')}. {_CLOCK}",
        ]

    def hints(self) -> list[Hint]:
        view = self.view
        verb = self.text.free_verb() if view.to_move == view.seat else None
        applies = {
            "describe": verb == "clue",
            "clock": view.clock < view.raw.notation.options.turn_seconds,
            "again": verb == "clue" and bool(view.clues),
            "remember": any(event.kind == "right" for event in view.events),
            "guess": verb == "guess",
            "one word": view.phase == 2,
            "mime": view.phase == 3,
        }
        return [Hint(name, _HINTS[name], name in _ABOUT_THE_MOVE) for name in applies if applies[name]]
