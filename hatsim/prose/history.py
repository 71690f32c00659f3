"""Which of a game's past events a model is shown."""

from collections.abc import Sequence

from hatsim.engine.view import View
from hatsim.prose.conditions import Conditions
from hatsim.prose.prompts import default_context


class History:
    """The events of one seat in one game, a sentence each."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._events: list[str] = []

    def add(self, events: Sequence[str]) -> None:
        self._events += events

    def take(self, view: View) -> list[str]:
        """Returns the events to show now, and lets go of those that are never shown again."""
        events = self._events
        if self._conditions.shows_only_new_events:
            self._events = []
            return events
        self._events = events[max(0, len(events) - self.context_at(view)) :]
        return list(self._events)

    def context_at(self, view: View) -> int:
        context = self._conditions.context
        return default_context(view) if context is None else context
