"""A record as frames: one for each step and point of view.

A seat's frames are made from its own views and declarations. The scripts read these tuples by position.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from hatsim import prose
from hatsim.core import replay
from hatsim.core.records import ParsedRecord
from hatsim.core.session import Session
from hatsim.engine import scene
from hatsim.engine.decision import in_brief, texts_in
from hatsim.engine.highlights import Mark
from hatsim.engine.view import View, scene_of
from hatsim.util.english import counted
from hatsim.util.text import printable
from hatsim.viewer.beliefs import Beliefs, CardMove, Name, Spot, Trail

MAX_DECLARED = 300
MAX_TEXT = 20_000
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
    texts: tuple[tuple[str, str], ...] = ()
    """The mover's reasoning and notepad, each under its heading. Only the truth has them."""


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
    """Plays a record through, and keeps the frames of its first `max_moves` moves."""
    session = Session(replay.setup_of(record, {}), 0)
    recorder = _Recorder(session, record)
    steps = []
    for moves_played in replay.replay_steps(session, record):
        if moves_played <= max_moves:
            steps.append(recorder.capture(record.annotations.get(moves_played - 1, {})))

    ending = tuple(replay.outcome(session, recorder.seats))
    sheet: Sequence[Sequence[str]] = ()
    score_notes: Sequence[str] = ()
    if len(record.moves) > max_moves:
        all_moves = counted(len(record.moves), "move")
        ending = (f"This page holds the first {max_moves:,} of the game's {all_moves}.",)
    else:
        if recorder.is_behind:  # A record may leave out a last move.
            steps.append(recorder.capture({}))
        if session.is_finished:
            sheet = session.notation.score_sheet(session.state, recorder.seats)
            score_notes = session.notation.score_notes(session.state, recorder.seats)
    return Replay(
        title=f"{session.setup.definition.title}, {session.players} players",
        seats=tuple(recorder.seats),
        note=printable(str(record.carried.get("note", ""))),
        ending=ending,
        sheet=tuple(map(tuple, sheet)),
        steps=tuple(steps),
        score_notes=tuple(score_notes),
    )


class _Recorder:
    """Watches a game while it is replayed."""

    def __init__(self, session: Session, record: ParsedRecord) -> None:
        self.seats = replay.shown_names(record, session.players)
        self._session = session
        self._highlights = session.setup.definition.highlights
        self._beliefs = Beliefs(self.seats)
        self._events_shown = 0
        self._moves_shown = 0
        self._mover = 0
        session.before_move = self._note_mover

    def _note_mover(self, action: int, intent: str | None) -> None:
        """The seat to move after one step need not make the next, as records may leave moves out."""
        self._mover = self._session.mover

    @property
    def is_behind(self) -> bool:
        """Whether a move has been played since the last capture."""
        return self._moves_shown < len(self._session.actions)

    def capture(self, annotation: Mapping[str, Any]) -> tuple[Frame, ...]:
        """Returns the frames of the game as it stands: the truth, and then each seat's view."""
        session = self._session
        declared = {printable(key): _short(value) for key, value in in_brief(annotation).items()}
        views = [since(session.view(seat), self._events_shown) for seat in range(session.players)]
        cards = self._highlights.followed(views[0], session.state)
        self._beliefs.advance(self._card_move(views[self._mover], declared), cards)

        marks_by_seat = [self._marks(view) for view in views]
        all_marks = list(chain.from_iterable(marks_by_seat))
        if self._beliefs.was_false:
            all_marks.append(FALSE_NAME)
        true_scene = scene_of(views[0], self.seats, session.state)
        truth = self._frame(None, true_scene, self._narrate(), all_marks, declared)
        texts = []
        for heading, text in texts_in(annotation).items():
            texts.append((f"{heading} of {self.seats[self._mover]}", _paragraphs(text)))
        frames = [truth._replace(texts=tuple(texts))]
        for seat, view in enumerate(views):
            lines = prose.events(view, self.seats)
            declared_by_seat = declared if seat == self._mover else {}
            seats_scene = scene_of(view, self.seats)
            frames.append(self._frame(seat, seats_scene, lines, marks_by_seat[seat], declared_by_seat))

        self._events_shown = int(session.state["bookkeeping"]["logged"])
        self._moves_shown = len(session.actions)
        return tuple(frames)

    def _card_move(self, movers_view: View, declared: Mapping[str, str]) -> CardMove | None:
        """Returns what the mover just said about a card, if anything."""
        for event in movers_view.events:
            remark = self._highlights.remark(event)
            if remark:
                return CardMove(self._mover, remark, declared.get("believed", ""), declared.get("intent", ""))
        return None

    def _marks(self, view: View) -> list[Mark]:
        return [mark for mark in map(self._highlights.mark, view.events) if mark]

    def _narrate(self) -> list[str]:
        session = self._session
        new_events = range(self._events_shown, session.state["bookkeeping"]["logged"])
        events = session.state["log"].take(new_events, mode="wrap")
        lines = session.notation.narrate(session.state, events, self.seats)
        speech = session.speeches.get(len(session.actions) - 1)
        if speech:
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
        listed = ", ".join(f"{key}: {value}" for key, value in declared.items())
        if declared.get("intent") == "lie":
            marks = [*marks, LIE]
        return Frame(
            caption=table.caption,
            areas=areas_of(table, self._beliefs.names(viewer)),
            lines=tuple(lines),
            declared=f"Declared by {self.seats[self._mover]} ({listed})" if listed else "",
            marks=tuple(dict.fromkeys(marks)),
            trail=self._beliefs.trail(viewer),
        )


def _short(value: object) -> str:
    text = str(value)
    return printable(text if len(text) <= MAX_DECLARED else text[: MAX_DECLARED - 1] + "…")


def _paragraphs(text: str) -> str:
    if len(text) > MAX_TEXT:
        text = f"{text[:MAX_TEXT]}… (the record holds all {len(text):,} characters)"
    return "\n".join(printable(line) for line in text.strip().expandtabs(4).splitlines())


def since(view: View, first: int) -> View:
    """Drops from a view the events before number `first`."""
    record = view.raw.record
    count = int(record["event_count"])
    old = min(count, max(0, first - int(record["first_event"])))
    record["events"][: count - old] = record["events"][old:count]
    record["event_count"] = count - old
    record["missed"] = 0
    record["first_event"] += old
    return view


def areas_of(table: scene.Scene, names: Mapping[Spot, tuple[Name, ...]]) -> tuple[FrameArea, ...]:
    """Returns the middle and then the seats, with `names` beside the cards."""
    seats = [_area(area, seat, names) for seat, area in enumerate(table.seats)]
    return (_area(table.middle, None, names), *seats)


def _area(area: scene.Area, seat: int | None, names: Mapping[Spot, tuple[Name, ...]]) -> FrameArea:
    rows = []
    for row in area.rows:
        cards = []
        for place, card in enumerate(row.cards):
            card_names = names.get((seat, row.title, place), ())
            cards.append(FrameCard(card.label, bool(card.face_up), card.note, card_names))
        if cards:
            rows.append((row.title, tuple(cards)))
    return FrameArea(area.title, bool(area.is_active), tuple(rows))
