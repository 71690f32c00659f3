"""Playing a record through the rules."""

from collections.abc import Iterator
from typing import Any

from hatsim.core.player_names import distinct
from hatsim.core.records import ParsedRecord
from hatsim.core.registry import find_game
from hatsim.core.session import Session
from hatsim.core.settings import make_setup
from hatsim.engine.definition import GameDefinition
from hatsim.engine.setup import Setup
from hatsim.engine.view import seat_names
from hatsim.util.errors import InputError, RecordError, quoted, warn
from hatsim.util.text import printable, tidy

SHEET_WIDTH = 80


def setup_of(record: ParsedRecord, settings: dict[str, Any]) -> Setup:
    """The record's game and options, with the caller's memory and encoding."""
    try:
        definition = find_game(record.game)
        options = definition.options.of_record(record.options, record.draws)
        definition.options.checked(options, f"{definition.name} option")
    except InputError as error:
        raise RecordError(str(error)) from None
    chosen = {name: settings[name] for name, _ in definition.options.revised if name in settings}
    setup = make_setup(definition, options | _rulings_of(record, definition, options | chosen) | settings)
    _check_options(record, setup)
    if chosen.keys() & options.keys():
        check_fit(record, setup)
    return setup


def _rulings_of(record: ParsedRecord, definition: GameDefinition, options: dict[str, Any]) -> dict[str, Any]:
    """The revised options that a record leaves out. It may be stored by the first release, or newly typed."""
    first = {name: value for name, value in definition.options.revised if name not in options}
    if not first:
        return {}
    latest = make_setup(definition, options)
    if all(getattr(latest.options, name) == value for name, value in first.items()):
        return {}
    old = _attempt(record, make_setup(definition, options | first))
    if old is None:
        return {}
    if record.result and disagreement(old, record) is None:
        return first
    new = _attempt(record, latest)
    if new is None:
        return first
    if new.actions != old.actions and (not record.result or disagreement(new, record)):
        name = next(iter(first))
        warn(
            f"the record does not name its {name}, and plays differently under {name}={first[name]}; "
            f'{name}={getattr(latest.options, name)} was used. Add "{name}" to its options to choose'
        )
    return {}


def _attempt(record: ParsedRecord, setup: Setup) -> Session | None:
    """The replayed game, or None if the record breaks the rules of this table."""
    session = Session(setup, 0)
    try:
        for _ in replay_steps(session, record):
            pass
    except RecordError:
        return None
    return session


def check_fit(record: ParsedRecord, setup: Setup) -> None:
    """Refuses a record of another game or other options. A revised one may differ if no move turns on it."""
    _check_options(record, setup)
    for name, _ in setup.options.revised:
        if name not in record.options and not record.result:
            continue  # nothing in it tells against this table's value
        own = setup_of(record, {})
        if (theirs := getattr(own.options, name)) != (ours := getattr(setup.options, name)):
            there, here = _attempt(record, own), _attempt(record, setup)
            if there and (here is None or here.actions != there.actions):
                raise RecordError(f"the record needs {name}={theirs}, but this table has {name}={ours}")


def _check_options(record: ParsedRecord, setup: Setup) -> None:
    definition = setup.definition
    if find_game(record.game).name != definition.name:
        raise RecordError(f"the record is of {quoted(record.game)}, not of {definition.name}")
    ours = setup.options.model_dump()
    caps = {name: ours[name] for name in setup.options.caps}
    options = caps | definition.options.of_record(record.options, record.draws)
    for name, value in definition.options.checked(options, f"{definition.name} option").model_dump().items():
        if value != ours[name] and name not in dict(setup.options.revised):
            raise RecordError(
                f"the record has {name}={quoted(value)}, but this table has {name}={quoted(ours[name])}"
            )


def replayed(record: ParsedRecord, seed: int, settings: dict[str, Any]) -> Session:
    """Plays a record to its last move."""
    session = Session(setup_of(record, settings), seed)
    for _ in replay_steps(session, record):
        pass
    return session


def replay_steps(session: Session, record: ParsedRecord) -> Iterator[int]:
    """Plays a record on an undealt game. Yields after the deal (0) and after each move (its number)."""
    names = record.carried.get("players")
    if names is not None and len(names) != session.players:
        raise RecordError(f'"players" has {len(names)} names, but the game has {session.players} seats')
    deals = session.setup.options.deals
    if len(record.draws) > deals:
        raise RecordError(f'"draws" has {len(record.draws)} lists, but the game has {deals} round(s)')
    session.notation = notation = session.setup.new_notation()
    session.scripts = notation.read_draws(record.draws, record.moves)
    if max(map(len, session.scripts), default=0) > (limit := session.states["script"].shape[1]):
        raise RecordError(f'"draws" lists more than the {limit} cards that a deal can use')
    session.carried = record.carried
    with session.true_names():
        yield from _play_moves(session, record)


def _play_moves(session: Session, record: ParsedRecord) -> Iterator[int]:
    session.deal()
    _check_draws(session, "the deal")
    yield 0
    for index, move in enumerate(record.moves):
        where = f"move {index + 1} ({quoted(move)})"
        deal = session.deals
        _check_draws(session, where)
        try:
            _play_recorded(session, move, tidy(str(record.annotations.get(index, {}).get("intent"))))
        except InputError as error:
            raise RecordError(f"{where}: {error}") from None
        if index in record.annotations:
            session.annotations[len(session.actions) - 1] = record.annotations[index]
        if session.deals == deal:  # a record may stop as a round ends, with the next one not yet listed
            _check_draws(session, where)
        yield index + 1
    if (
        not session.is_over
        and (implied := session.notation.implied_action(session.views[0], None)) is not None
    ):
        session.play(implied)


def _play_recorded(session: Session, move: str, intent: str) -> None:
    if speech := session.speech_of(move):
        session.speak(speech, intent)
        return
    action = session.action_number(move)
    if (implied := session.notation.implied_action(session.views[0], action)) is not None:
        session.play(implied)
    session.play_action(action, intent)


def _check_draws(session: Session, where: str) -> None:
    """Refuses a game that has gone on with a card other than the record's."""
    deal = session.deals - 1
    script = session.scripts[deal] if deal < len(session.scripts) else ()
    needed = session.draws()[: session.state["bookkeeping"]["needed"]]
    if needed == script[: len(needed)]:
        return
    for number, (card, listed) in enumerate(zip(needed, script, strict=False), 1):
        if card != listed:
            name = session.notation.card_name(listed)
            raise RecordError(f"{where}: draw {number} is {name}, which is not in the pile then")
    of_round = f" in round {deal + 1}" if session.setup.options.deals > 1 else ""
    raise RecordError(f'{where} needs {len(needed)} cards{of_round}, but "draws" lists {len(script)}')


def result_of(session: Session) -> dict[str, Any]:
    return {"finished": session.is_finished, "scores": session.scores, "winners": session.winners}


def disagreement(session: Session, record: ParsedRecord) -> str | None:
    """How the record's stored result differs from the rules' result, if it does."""
    stored, actual = record.result or {}, result_of(session)
    differences = [
        f"{key} {quoted(stored[key])}, but the moves give {actual[key]}"
        for key, order in (("scores", list), ("winners", sorted))
        if key in stored and order(stored[key]) != actual[key]
    ]
    return f"the stored result has {'; and '.join(differences)}" if differences else None


def names_in(record: ParsedRecord, players: int) -> list[str]:
    return [printable(name.strip()) for name in record.carried.get("players", ())] or seat_names(players)


def shown_names(record: ParsedRecord, players: int) -> list[str]:
    return distinct(names_in(record, players))


def narration(session: Session, record: ParsedRecord) -> Iterator[str]:
    """Plays a record on an undealt game, and describes each move."""
    seats = shown_names(record, session.players)
    narrated = mover = 0
    for number in replay_steps(session, record):
        state = session.state
        logged = int(state["bookkeeping"]["logged"])
        events = state["log"].take(range(narrated, logged), mode="wrap")
        narrated = logged
        lines = session.notation.narrate(state, events, seats)
        if speech := session.speeches.get(len(session.actions) - 1):
            lines[0] = printable(f"{seats[mover]} {speech.told}")
        mover = session.mover
        if lines and (note := record.annotations.get(number - 1)):
            lines[0] += printable(f" [{', '.join(f'{key}: {value}' for key, value in note.items())}]")
        for index, line in enumerate(lines):
            yield f"{number if number and not index else '':>4}  {line}"


def ending(session: Session, seats: list[str]) -> Iterator[str]:
    """How the scores came about, the score sheet, the scores and who won."""
    if session.is_finished:
        yield from session.notation.score_notes(session.state, seats)
        yield from _sheet_lines(session.notation.score_sheet(session.state, seats))
    yield from outcome(session, seats)


def _sheet_lines(sheet: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*sheet, strict=True)]
    for name, *cells in sheet:
        numbers = "  ".join(["", *map(str.rjust, cells, widths[1:])])
        if widths[0] + len(numbers) <= SHEET_WIDTH:
            yield name.ljust(widths[0]) + numbers
        else:  # a terminal would break the row among its numbers
            yield from filter(None, (name, numbers))


def outcome(session: Session, seats: list[str]) -> Iterator[str]:
    if (scores := session.scores) is not None:
        sides = session.setup.options.sides if session.notation.has_team_scores else len(seats)
        listed = ", ".join(f"{scores[side]} for {' and '.join(seats[side::sides])}" for side in range(sides))
        yield f"{session.setup.score_name}: {listed}."
    if session.is_finished:
        yield f"Won by {' and '.join(seats[seat] for seat in session.winners)}."
    else:
        yield "The game was cut off at its limit." if session.is_capped else "The game is unfinished."
