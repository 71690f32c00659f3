"""A study's records as rows: one for each game that was begun, and one for each move of a participant's."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hatsim.core.records import ParsedRecord, parse_record, read_records
from hatsim.core.replay import disagreement, replay_steps, setup_of
from hatsim.core.session import Session
from hatsim.engine.tournament_loop import OUTCOME
from hatsim.people.design import Design, PlannedGame
from hatsim.people.folder import record_path
from hatsim.tournaments.rows import rows_of
from hatsim.util.errors import InputError, RecordError, quoted

Row = dict[str, Any]
_TIMES = ("seconds", "belief_seconds")


class StudyRows(NamedTuple):
    """Every row begins with the participant, the game's number, its condition, `practice` and `finished`."""

    games: list[Row]
    moves: list[Row]
    claims: list[Row]


def rows_in(folder: Path, design: Design) -> StudyRows:
    """Plays every record of a study through the rules."""
    rows = StudyRows([], [], [])
    for participant, code in enumerate(design.codes):
        for game in design.games_of(participant):
            path = record_path(folder, code, game.number)
            if not path.exists():
                continue
            records = read_records(path)
            try:
                if len(records) != 1:
                    raise RecordError(f"it holds {len(records)} records, not one")
                _add_game(rows, records[0], code, game)
            except InputError as error:
                raise RecordError(f"{path}: {error}") from None
    return rows


def _add_game(rows: StudyRows, stored: dict[str, Any], code: str, game: PlannedGame) -> None:
    record = parse_record(stored)
    players = list(record.carried.get("players", ()))
    if code not in players or record.carried.get("deal") != game.deal:
        raise RecordError(f"it is not game {game.number} of {code}, which is deal {game.deal}")
    seat = players.index(code)
    session = Session(setup_of(record, {}), 0)
    session.counter_rows = np.zeros(1, session.setup.rules.COUNTERS)
    moves = _replayed_moves(session, record, seat)
    problem = disagreement(session, record)
    if problem:
        raise RecordError(problem)

    place = {
        "participant": code,
        "game": game.number,
        "condition": game.condition,
        "practice": game.is_practice,
        "finished": session.is_over,
    }
    counts = _counts(session, seat) if session.is_over else {}
    rows.games.append(place | {"deal": game.deal, "seat": seat} | counts)
    rows.moves.extend(place | move for move in moves)
    claims_in = session.setup.definition.statistics(session.setup.options).claims
    if claims_in is not None:
        rows.claims.extend(place | claim for claim in claims_in(stored))


def _replayed_moves(session: Session, record: ParsedRecord, seat: int) -> list[Row]:
    """Plays a record, and returns a row for each move of this seat."""
    moves = []
    mover = None
    for number in replay_steps(session, record):
        if mover == seat:
            note = record.annotations.get(number - 1, {})
            row = {"move": number, "played": record.moves[number - 1]}
            row |= {"believed": note.get("believed"), "intent": note.get("intent")}
            row |= {key: _seconds(note, key, number) for key in _TIMES}
            moves.append(row)
        mover = session.to_move
    return moves


def _seconds(note: dict[str, Any], key: str, move: int) -> float | None:
    value = note.get(key)
    if value is None:
        return None
    if not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise RecordError(f"move {move}: {key} must be a number from 0 up, not {quoted(value)}")
    return float(value)


def _counts(session: Session, seat: int) -> Row:
    """Returns the seat's row of a finished game as a tournament has it, from `win` on."""
    outcomes = np.zeros(1, OUTCOME)
    session.write_outcome(outcomes, 0)
    no_ids = np.zeros((3, 1), np.int64)
    line_up = np.zeros((1, session.players), np.int64)
    table = rows_of(session.setup, [""], no_ids, line_up, outcomes, session.counter_rows, with_rare=True)
    return table.drop("game", "deal", "rotation", "seat", "bot").row(seat, named=True)
