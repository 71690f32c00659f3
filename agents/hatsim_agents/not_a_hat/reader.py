"""The yardstick of a language model's context: a bot that reads the same events and makes no slip."""

from collections import deque
from itertools import chain
from typing import Any

from numpy.random import Generator
from pydantic import Field

from hatsim import Decision, prose
from hatsim.games.not_a_hat.view import Event, HatView
from hatsim.sdk import Parameters


class Reader:
    """Knows only the table and the last `context` events, as a language model does, and reads them
    flawlessly. Tells the truth, and refuses the claims that contradict what it has read."""

    game = "not_a_hat"
    is_fixture = True

    class Settings(Parameters):
        context: int | None = Field(
            None, ge=0, le=100_000, description="the latest events that it reads; by default as for llm"
        )
        listens: bool = Field(True, description="whether it believes others about a card that it has lost")
        doubts: float = Field(0.0, ge=0, le=1, description="chance of refusing a claim that it cannot check")
        checks: float = Field(
            1.0, ge=0, le=1, description="chance of refusing a claim that it knows is false"
        )

    def __init__(self, **parameters: Any) -> None:
        self.settings = self.Settings.checked(parameters, "reader parameter")
        self._events: deque[Event] | None = None

    @property
    def carries(self) -> str:
        context = self.settings.context
        return "the latest events" if context is None else f"the latest {context:,} events"

    def act(self, view: HatView, rng: Generator) -> Decision:
        if self._events is None or view.raw.record["first_event"] == 0:
            context = self.settings.context
            self._events = deque(maxlen=prose.default_context(view) if context is None else context)
        self._events.extend(view.events)
        assert view.gift is not None
        in_sight = _in_sight(view)
        beliefs = {}
        for card, name in self._names_by_card(view, self._events).items():
            if name not in in_sight:
                beliefs[card] = name
        believed = beliefs.get(view.gift.id)
        taken = in_sight | set(beliefs.values())
        if view.claim is not None:
            chance = self._chance_of_refusing(view.claim, believed, taken)
            refuses = rng.random() < chance if 0 < chance < 1 else chance == 1
            return Decision("refuse" if refuses else "accept", believed)
        if believed is not None:
            return Decision(f"claim {believed}", believed, "sincere")
        possible = [name for name in view.objects if name not in taken] or view.objects
        return Decision(f"claim {possible[rng.integers(len(possible))]}", None, "guess")

    def _chance_of_refusing(self, claim: str, believed: str | None, taken: set[str | None]) -> float:
        if claim == believed:
            return 0.0
        is_contradicted = believed is not None or claim in taken
        return self.settings.checks if is_contradicted else self.settings.doubts

    def _names_by_card(self, view: HatView, events: deque[Event]) -> dict[int | None, str]:
        """Goes by what was shown, else by its view's recall, its own claims, or the first accepted one."""
        shown: dict[int | None, str] = {}
        said: dict[int | None, str] = {}
        heard: dict[int | None, str] = {}
        for event in events:
            if event.kind == "deal":
                for names in (shown, said, heard):
                    names.clear()
            elif event.kind == "refuse":
                for names in (shown, said, heard):
                    names.pop(event.card, None)
            elif event.shown:
                shown[event.card] = event.shown
            elif event.claim and event.kind == "claim" and event.seat == view.seat:
                said.setdefault(event.card, event.claim)
            elif event.claim and event.kind == "accept" and self.settings.listens:
                heard.setdefault(event.card, event.claim)
        cards = [*chain.from_iterable(view.columns), view.gift] if view.has_memory else []
        recalled = {card.id: card.recalled for card in cards if card and card.recalled}
        return heard | said | recalled | shown


def _in_sight(view: HatView) -> set[str | None]:
    faces = [card.face for column in view.columns for card in column]
    return {*faces, view.shop_top, *chain.from_iterable(view.penalty_cards)}
