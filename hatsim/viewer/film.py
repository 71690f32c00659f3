"""A record as frames: one for each step and point of view.

A seat's frames are made from its own views and declarations. `viewer.js` reads these tuples by position.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from hatsim import prose, replay
from hatsim.engine import scene
from hatsim.game import Game
from hatsim.records import ParsedRecord
from hatsim.text import printable
from hatsim.view import View
from hatsim.viewer.beliefs import Beliefs, Deed, Name, Spot, Trail
from hatsim.viewer.highlights import Mark, highlights_of

MAX_DECLARED = 300
FALSE_NAME = Mark("≠", "False claim")
LIE = Mark("!", "Declared lie")


class Card(NamedTuple):
    label: str
    face_up: bool
    note: str
    names: tuple[Name, ...]


class Place(NamedTuple):
    title: str
    is_active: bool
    rows: tuple[tuple[str, tuple[Card, ...]], ...]


class Frame(NamedTuple):
    caption: str
    places: tuple[Place, ...]
    """The middle, then the seats."""
    lines: tuple[str, ...]
    declared: str
    marks: tuple[Mark, ...]
    trail: Trail | None


class Film(NamedTuple):
    title: str
    seats: tuple[str, ...]
    note: str
    ending: tuple[str, ...]
    sheet: tuple[tuple[str, ...], ...]
    steps: tuple[tuple[Frame, ...], ...]
    """For the deal and each move: the truth, then each seat's view."""


def film_of(record: ParsedRecord, max_moves: int) -> Film:
    game = Game._undealt(replay.setup_of(record, {}), 0)
    camera, steps = _Camera(game, record), []
    for number in replay.replay_steps(game, record):
        if number <= max_moves:
            steps.append(camera.shoot(record.annotations.get(number - 1, {})))
    ending, sheet = tuple(replay.outcome(game, camera.seats)), []
    if len(record.moves) > max_moves:
        ending = (f"This page holds the first {max_moves:,} of the game's {len(record.moves):,} moves.",)
    else:
        if camera.is_behind:  # a last move that a record may leave out
            steps.append(camera.shoot({}))
        if game.is_finished:
            sheet = game._notation.score_sheet(game._states[0], camera.seats)
    title = f"{game._setup.definition.title}, {game.players} players"
    note = printable(str(record.carried.get("note", "")))
    return Film(title, tuple(camera.seats), note, ending, tuple(map(tuple, sheet)), tuple(steps))


class _Camera:
    """Watches a game while it is replayed."""

    def __init__(self, game: Game, record: ParsedRecord) -> None:
        names = replay.names_in(record, game.players)
        counts = Counter(names)
        self.seats = [
            name if name and counts[name] == 1 else f"{name} [{seat}]".strip()
            for seat, name in enumerate(names)
        ]
        self._game, self._highlights, self._beliefs = game, highlights_of(game.name), Beliefs(self.seats)
        self._told = self._played = self._mover = 0
        game._tally = self._note_mover

    def _note_mover(self, action: int, intent: str | None) -> None:
        """The seat to move after one step need not make the next, as records may leave moves out."""
        self._mover = self._game._mover

    @property
    def is_behind(self) -> bool:
        return self._played < len(self._game._actions)

    def shoot(self, annotation: Mapping[str, Any]) -> tuple[Frame, ...]:
        game, highlights, state = self._game, self._highlights, self._game._states[0]
        declared = {printable(key): _short(value) for key, value in annotation.items()}
        views = [_since(game.view(seat), self._told) for seat in range(game.players)]
        events = [view.events for view in views]
        remark = next(filter(None, map(highlights.remark, events[self._mover])), None)
        deed = remark and Deed(self._mover, remark, declared.get("believed", ""), declared.get("intent", ""))
        self._beliefs.advance(deed, highlights.followed(views[0], state))
        marks = [list(filter(None, map(highlights.mark, seen))) for seen in events]
        all_marks = [mark for seen in marks for mark in seen] + [FALSE_NAME] * self._beliefs.was_false
        frames = [self._frame(None, views[0]._scene(state, self.seats), self._narrate(), all_marks, declared)]
        for seat, view in enumerate(views):
            own = declared if seat == self._mover else {}
            lines = prose.events(view, self.seats)
            frames.append(self._frame(seat, view._scene(None, self.seats), lines, marks[seat], own))
        self._told, self._played = int(state["books"]["logged"]), len(game._actions)
        return tuple(frames)

    def _narrate(self) -> list[str]:
        game, state = self._game, self._game._states[0]
        events = state["log"].take(range(self._told, state["books"]["logged"]), mode="wrap")
        lines = game._notation.narrate(state, events, self.seats)
        if speech := game._speeches.get(len(game._actions) - 1):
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
        places = (
            _place(table.middle, None, names),
            *(_place(at, n, names) for n, at in enumerate(table.seats)),
        )
        listed = ", ".join(f"{key}: {value}" for key, value in declared.items())
        return Frame(
            table.caption,
            places,
            tuple(lines),
            listed and f"Declared by {self.seats[self._mover]} ({listed})",
            tuple(dict.fromkeys(marks + [LIE] * (declared.get("intent") == "lie"))),
            self._beliefs.trail(viewer),
        )


def _short(value: object) -> str:
    text = str(value)
    return printable(text if len(text) <= MAX_DECLARED else text[: MAX_DECLARED - 1] + "…")


def _since(view: View, told: int) -> View:
    """Drops from a view the events before number `told`."""
    record = view._record
    count = int(record["event_count"])
    old = min(count, max(0, told - int(record["first_event"])))
    record["events"][: count - old] = record["events"][old:count]
    record["event_count"], record["missed"] = count - old, 0
    record["first_event"] += old
    return view


def _place(place: scene.Place, seat: int | None, names: Mapping[Spot, tuple[Name, ...]]) -> Place:
    def cards(row: scene.Row) -> Iterator[Card]:
        for index, card in enumerate(row.cards):
            yield Card(card.label, bool(card.face_up), card.note, names.get((seat, row.title, index), ()))

    rows = tuple((row.title, tuple(cards(row))) for row in place.rows if row.cards)
    return Place(place.title, bool(place.is_active), rows)
