"""A person's game against bots, one move at a time, and what their seat sees of it."""

from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from hatsim import prose
from hatsim.bots.seats import plain_move
from hatsim.core.player_names import distinct
from hatsim.engine.controls import Controls
from hatsim.engine.decision import Decision
from hatsim.engine.view import View
from hatsim.util.errors import HatsimError, IllegalMoveError, warn
from hatsim.util.text import printable
from hatsim.viewer.frames import since
from hatsim.web.programme import Deal
from hatsim.web.progress import SavedMove
from hatsim.web.protocol import Beat

NEUTRAL_NAMES = ("Alex", "Blake", "Casey", "Dana", "Eden", "Fran", "Gale", "Hari", "Ines", "Jo", "Kai", "Lee")
"""By seat."""


def names_at_table(players: int, seat: int, shown_name: str | None) -> list[str]:
    names = list(NEUTRAL_NAMES[:players])
    if shown_name:
        names[seat] = printable(shown_name.strip())
    return distinct(names)


class Moment(NamedTuple):
    beat: Beat
    view: View
    """The view whose table goes with the beat."""


class PersonsTable:
    def __init__(self, deal: Deal, shown_name: str | None) -> None:
        self.session = deal.session
        self.seat = deal.seat
        self._seats = deal.seats
        self._players = list(deal.players)
        self.names = names_at_table(self.session.players, self.seat, shown_name)
        self.moves: list[SavedMove] = []
        self.moments: list[Moment] = []
        """All that has happened, oldest first. The latest may not have been sent yet."""
        self._events_told = 0
        self._view_before: View | None = None
        self._watch()

    @property
    def is_bots_turn(self) -> bool:
        return self.session.to_move not in (None, self.seat)

    def view(self) -> View:
        return self.session.view(self.seat)

    def record(self) -> dict[str, Any]:
        return self.session.to_record() | {"players": self._players}

    def play_bot(self) -> None:
        move = self._ask_bot()
        try:
            self._seats.answer(self.session, move)
        except HatsimError as error:
            self._seats.blame_memory(self.session, error)
        self._keep(move)

    def _ask_bot(self) -> Any:
        bot, view, rng = self._seats.question(self.session)
        return self._seats.call(self.session, lambda: bot.act(view, rng), moves=1)

    def play_person(self, move: str, probes: list[str | None], times: dict[str, float]) -> None:
        """Plays the person's move. An illegal one raises `IllegalMoveError`, and changes nothing."""
        session = self.session
        aside = Controls.of(self.view()).remark(move)
        # What a memory model recalls says nothing about what a person meant.
        has_intents = session.setup.definition.probing is not None
        session.play(Decision(move, intent="unknown" if has_intents else None, probes=tuple(probes)))
        if times:
            session.annotations.setdefault(len(session.actions) - 1, {}).update(times)
        told = len(self.moments)
        self._keep(move)
        if len(self.moments) > told:
            self.moments[told].beat.aside = aside

    def replay(self, moves: list[SavedMove]) -> None:
        """Plays saved moves. The bots are asked again, which restores their memories and random streams."""
        for saved in moves:
            if self.is_bots_turn and plain_move(self._ask_bot()) != saved.move:
                bot = self._players[self.session.mover]
                warn(f"the bot {bot} does not repeat its moves. Those that it made before the restart stand")
            try:
                self.session.play(saved.move)
            except IllegalMoveError as error:
                raise HatsimError(
                    f"the saved move {len(self.moves) + 1} cannot be played: {error}. "
                    "Have the game's rules or its files changed since it began?"
                ) from None
            if saved.annotation:
                self.session.annotations[len(self.session.actions) - 1] = saved.annotation
            self._keep(saved.move)

    def _keep(self, move: Any) -> None:
        annotation = self.session.annotations.get(len(self.session.actions) - 1)
        played = plain_move(move)
        assert played is not None  # It was legal.
        self.moves.append(SavedMove(move=played, annotation=annotation))
        self._watch()

    def _watch(self) -> None:
        """Adds a moment for each sentence that the seat has not been told yet."""
        view = since(self.view(), self._events_told)
        beats = _beats(view, self.names)
        if not beats:  # A clue that is said word by word is told once it is whole.
            return
        views = [view] * len(beats)
        if len(beats) > 1 and self._view_before:
            views[0] = self._view_before
        beats[-1].is_turn_next = self.session.to_move == self.seat
        self.moments.extend(map(Moment, beats, views))
        self._events_told = int(self.session.state["bookkeeping"]["logged"])
        self._view_before = view


def _beats(view: View, names: list[str]) -> list[Beat]:
    told_names = names.copy()
    told_names[view.seat] += " (you)"
    lines = prose.events(view, told_names)
    events = view.events
    if len(lines) != len(events):  # The game does not give each event a sentence of its own.
        return [Beat(line=line) for line in lines]
    return [_beat(view, line, event) for line, event in zip(lines, events, strict=True)]


def _beat(view: View, line: str, event: Any) -> Beat:
    beat = Beat(line=line, event=_named_fields(event))
    if isinstance(beat.event.get("seat"), int):
        beat.speaker = beat.event["seat"]
    remark = view.raw.setup.definition.highlights.remark(event)
    if remark:
        beat.remark = f"{remark.verb} {remark.name or ''}".strip()
    return beat


def _named_fields(event: Any) -> dict[str, Any]:
    if not hasattr(event, "_asdict"):
        return {}
    fields: dict[str, Any] = to_jsonable_python(event._asdict(), serialize_unknown=True)
    return fields
