"""What a bot remembers of a round. All of it was said aloud at the table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from numpy.random import Generator

from hatsim.games.hat_game.clues import Clue, Part
from hatsim.games.hat_game.view import HatGameView

Kept = TypeVar("Kept")


def parts_in(clues: Iterable[Clue]) -> list[Part]:
    """The words and gestures of some clues, without repeats."""
    parts: list[Part] = []
    for clue in clues:
        parts += [Part(word, False) for word in clue.words] + [Part(name, True) for name in clue.gestures]
    return list(dict.fromkeys(parts))


@dataclass
class Slip:
    won_in: int = 0
    """The latest phase in which it was guessed."""
    parts: set[Part] = field(default_factory=set)
    """Of the clues that led to it."""


class Notes:
    """Holds up to `capacity` slips, and as many unsolved clues. None is no limit."""

    def __init__(self, capacity: int | None) -> None:
        self.capacity = capacity
        self.slips: dict[str, Slip] = {}
        self.dead_ends: dict[str, set[str]] = {}
        """The wrong guesses that followed an opening clue, for when its slip comes out again."""
        self._round = 0
        self._clues: list[Clue] = []

    def catch_up(self, view: HatGameView, rng: Generator) -> None:
        events = view.events
        if view.missed_events:
            self._clues = []
        if view.round != self._round:
            self._round, self.slips, self.dead_ends = view.round, {}, {}
        start = max((index for index, event in enumerate(events) if event.kind == "round"), default=0)
        # Counted back from the view, in case the start of a phase was among the missed events.
        phase = next((event.phase - 1 for event in events[start:] if event.phase), view.phase)
        for event in events[start:]:
            if event.phase:
                phase, self.dead_ends = event.phase, {}
            elif event.kind == "draw":
                self._clues = []
            elif event.clue:
                self._clues.append(event.clue)
            elif event.kind == "guess" and event.word and self._clues:
                self._keep(self.dead_ends, self._clues[0].text, set(), rng).add(event.word)
            elif event.kind == "right" and event.word:
                slip = self._keep(self.slips, event.word, Slip(), rng)
                slip.won_in = phase
                slip.parts.update(parts_in(self._clues))
                if self._clues:
                    self.dead_ends.pop(self._clues[0].text, None)

    def _keep(self, store: dict[str, Kept], key: str, blank: Kept, rng: Generator) -> Kept:
        """The entry for `key`. When the store is full, a new one takes the place of one chosen at random."""
        if self.capacity == 0:
            return blank
        if key not in store and len(store) == self.capacity:
            del store[list(store)[rng.integers(len(store))]]
        return store.setdefault(key, blank)
