"""A record as frames: one for each step and point of view.

A seat's frames are made from its own views and declarations. `viewer.js` reads these tuples by position.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hatsim import prose
from hatsim.core import replay
from hatsim.core.records import ParsedRecord
from hatsim.core.session import Session
from hatsim.engine import scene
from hatsim.engine.highlights import Mark
from hatsim.engine.view import View, scene_of
from hatsim.util.text import printable
from hatsim.viewer.beliefs import Beliefs, CardMove, Name, Spot, Trail

MAX_DECLARED = 300
FALSE_NAME = Mark("≠", "False claim")
LIE = Mark("!", "Declared lie")


class FrameCard(NamedTuple):
    label: str
    face_up: bool
    note: str
    names: tuple[Name, ...]


class FrameArea(NamedTuple):
    title: str
    is_active: bool
    rows: tuple[tuple[str, tuple[FrameCard, ...]], ...]


class Frame(NamedTuple):
    caption: str
    areas: tuple[FrameArea, ...]
    """The middle, then the seats."""
    lines: tuple[str, ...]
    declared: str
    marks: tuple[Mark, ...]
    trail: Trail | None


class Replay(NamedTuple):
    title: str
    seats: tuple[str, ...]
    note: str
    ending: tuple[str, ...]
    sheet: tuple[tuple[str, ...], ...]
    steps: tuple[tuple[Frame, ...], ...]
    """For the deal and each move: the truth, then each seat's view."""
    score_notes: tuple[str, ...]


def replay_of(record: ParsedRecord, max_moves: int) -> Replay:
    session = Session(replay.setup_of(record, {}), 0)
    recorder, steps = _Recorder(session, record), []
    for number in replay.replay_steps(session, record):
        if number <= max_moves:
            steps.append(recorder.capture(record.annotations.get(number - 1, {})))
    ending, sheet, notes = tuple(replay.outcome(session, recorder.seats)), [], []
    if len(record.moves) > max_moves:
        ending = (f"This page holds the first {max_moves:,} of the game's {len(record.moves):,} moves.",)
    else:
        if recorder.is_behind:  # a last move that a record may leave out
            steps.append(recorder.capture({}))
        if session.is_finished:
            sheet = session.notation.score_sheet(session.state, recorder.seats)
            notes = session.notation.score_notes(session.state, recorder.seats)
    title = f"{session.setup.definition.title}, {session.players} players"
    note = printable(str(record.carried.get("note", "")))
    return Replay(
        title, tuple(recorder.seats), note, ending, tuple(map(tuple, sheet)), tuple(steps), tuple(notes)
    )


class _Recorder:
    """Watches a game while it is replayed."""

    def __init__(self, session: Session, record: ParsedRecord) -> None:
        self.seats = replay.shown_names(record, session.players)
        self._session, self._highlights, self._beliefs = (
            session,
            session.setup.definition.highlights,
            Beliefs(self.seats),
        )
        self._events_shown = self._played = self._mover = 0
        session.before_move = self._note_mover

    def _note_mover(self, action: int, intent: str | None) -> None:
        """The seat to move after one step need not make the next, as records may leave moves out."""
        self._mover = self._session.mover

    @property
    def is_behind(self) -> bool:
        return self._played < len(self._session.actions)

    def capture(self, annotation: Mapping[str, Any]) -> tuple[Frame, ...]:
        session, highlights, state = self._session, self._highlights, self._session.state
        declared = {printable(key): _short(value) for key, value in annotation.items()}
        views = [_since(session.view(seat), self._events_shown) for seat in range(session.players)]
        events = [view.events for view in views]
        remark = next(filter(None, map(highlights.remark, events[self._mover])), None)
        move = remark and CardMove(
            self._mover, remark, declared.get("believed", ""), declared.get("intent", "")
        )
        self._beliefs.advance(move, highlights.followed(views[0], state))
        marks = [list(filter(None, map(highlights.mark, of_seat))) for of_seat in events]
        all_marks = [mark for of_seat in marks for mark in of_seat]
        if self._beliefs.was_false:
            all_marks.append(FALSE_NAME)
        frames = [
            self._frame(None, scene_of(views[0], self.seats, state), self._narrate(), all_marks, declared)
        ]
        for seat, view in enumerate(views):
            own = declared if seat == self._mover else {}
            lines = prose.events(view, self.seats)
            frames.append(self._frame(seat, scene_of(view, self.seats), lines, marks[seat], own))
        self._events_shown, self._played = int(state["bookkeeping"]["logged"]), len(session.actions)
        return tuple(frames)

    def _narrate(self) -> list[str]:
        session, state = self._session, self._session.state
        events = state["log"].take(range(self._events_shown, state["bookkeeping"]["logged"]), mode="wrap")
        lines = session.notation.narrate(state, events, self.seats)
        if speech := session.speeches.get(len(session.actions) - 1):
            lines[0] = printable(f"{self.seats[self._mover]} {speech.told}")
        return lines

    def _frame(
        self,
        viewer: int | None,
        table: scene.Scene,
        lines: list[str],
        marks: list[Mark],
        declared: dict[str, str],
    ) -> Frame:
        names = self._beliefs.names(viewer)
        areas = (
            _area(table.middle, None, names),
            *(_area(at, n, names) for n, at in enumerate(table.seats)),
        )
        listed = ", ".join(f"{key}: {value}" for key, value in declared.items())
        if declared.get("intent") == "lie":
            marks = [*marks, LIE]
        return Frame(
            table.caption,
            areas,
            tuple(lines),
            listed and f"Declared by {self.seats[self._mover]} ({listed})",
            tuple(dict.fromkeys(marks)),
            self._beliefs.trail(viewer),
        )


def _short(value: object) -> str:
    text = str(value)
    return printable(text if len(text) <= MAX_DECLARED else text[: MAX_DECLARED - 1] + "…")


def _since(view: View, first: int) -> View:
    """Drops from a view the events before number `first`."""
    record = view.raw.record
    count = int(record["event_count"])
    old = min(count, max(0, first - int(record["first_event"])))
    record["events"][: count - old] = record["events"][old:count]
    record["event_count"], record["missed"] = count - old, 0
    record["first_event"] += old
    return view


def _area(area: scene.Area, seat: int | None, names: Mapping[Spot, tuple[Name, ...]]) -> FrameArea:
    def cards(row: scene.Row) -> Iterator[FrameCard]:
        for index, card in enumerate(row.cards):
            yield FrameCard(
                card.label, bool(card.face_up), card.note, names.get((seat, row.title, index), ())
            )

    rows = tuple((row.title, tuple(cards(row))) for row in area.rows if row.cards)
    return FrameArea(area.title, bool(area.is_active), rows)
