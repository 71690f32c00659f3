"""Playing a record through the rules."""

from collections.abc import Iterator
from typing import Any

from hatsim.core.player_names import distinct
from hatsim.core.records import ParsedRecord
from hatsim.core.registry import find_game
from hatsim.core.session import Session
from hatsim.core.settings import make_setup
from hatsim.engine.decision import in_brief, texts_in
from hatsim.engine.definition import GameDefinition
from hatsim.engine.setup import Setup
from hatsim.engine.view import seat_names
from hatsim.util.english import counted, listed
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
    rulings = _rulings_of(record, definition, options | chosen)
    setup = make_setup(definition, options | rulings | settings)
    _check_options(record, setup)
    if chosen.keys() & options.keys():
        check_fit(record, setup)
    return setup


def _rulings_of(record: ParsedRecord, definition: GameDefinition, options: dict[str, Any]) -> dict[str, Any]:
    """Chooses the revised options that a record leaves out. An empty answer means today's rulings.

    Such a record may have been stored by the first release, or newly typed, so both readings are tried.
    """
    first_rulings = {name: value for name, value in definition.options.revised if name not in options}
    if not first_rulings:
        return {}
    latest = make_setup(definition, options)
    if all(getattr(latest.options, name) == value for name, value in first_rulings.items()):
        return {}
    under_first = _attempt(record, make_setup(definition, options | first_rulings))
    if under_first is None:
        return {}
    if record.result and disagreement(under_first, record) is None:
        return first_rulings
    under_latest = _attempt(record, latest)
    if under_latest is None:
        return first_rulings
    result_confirms_latest = record.result and disagreement(under_latest, record) is None
    if under_latest.actions != under_first.actions and not result_confirms_latest:
        name = next(iter(first_rulings))
        warn(
            f"the record does not name its {name}, and plays differently under {name}={first_rulings[name]}; "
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
        records_setup = setup_of(record, {})
        needed = getattr(records_setup.options, name)
        present = getattr(setup.options, name)
        if needed == present:
            continue
        as_recorded = _attempt(record, records_setup)
        at_this_table = _attempt(record, setup)
        if as_recorded and (at_this_table is None or at_this_table.actions != as_recorded.actions):
            raise RecordError(f"the record needs {name}={needed}, but this table has {name}={present}")


def _check_options(record: ParsedRecord, setup: Setup) -> None:
    definition = setup.definition
    if find_game(record.game).name != definition.name:
        raise RecordError(f"the record is of {quoted(record.game)}, not of {definition.name}")
    ours = setup.options.model_dump()
    options = definition.options.of_record(record.options, record.draws)
    unstated_caps = [name for name in setup.options.caps if name not in options]
    may_differ = (*unstated_caps, *dict(setup.options.revised))
    for name, value in definition.options.checked(options, f"{definition.name} option").model_dump().items():
        if value != ours[name] and name not in may_differ:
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
        lists = counted(len(record.draws), "list")
        raise RecordError(f'"draws" has {lists}, but the game has {counted(deals, "round")}')
    session.notation = session.setup.new_notation()
    session.scripts = session.notation.read_draws(record.draws, record.moves)
    limit = session.states["script"].shape[1]
    if any(len(script) > limit for script in session.scripts):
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
        annotation = record.annotations.get(index, {})
        try:
            with session.judging(annotation):
                _play_recorded(session, move, intent=tidy(str(annotation.get("intent"))))
        except InputError as error:
            raise RecordError(f"{where}: {error}") from None
        if index in record.annotations:
            session.annotations[len(session.actions) - 1] = record.annotations[index]
        if session.deals == deal:  # a record may stop as a round ends, with the next one not yet listed
            _check_draws(session, where)
        yield index + 1
    if not session.is_over:
        _play_implied(session, next_action=None)


def _play_recorded(session: Session, move: str, intent: str) -> None:
    speech = session.speech_of(move)
    if speech:
        session.speak(speech, intent)
        return
    action = session.action_number(move)
    _play_implied(session, next_action=action)
    session.play_action(action, intent)


def _play_implied(session: Session, next_action: int | None) -> None:
    """Plays the move that a record may leave out before its next one, if the game has such a move."""
    implied = session.notation.implied_action(session.views[0], next_action)
    if implied is not None:
        session.play(implied)


def _check_draws(session: Session, where: str) -> None:
    """Refuses a game that has gone on with a card other than the record's."""
    deal = session.deals - 1
    script = session.scripts[deal] if deal < len(session.scripts) else ()
    needed = session.draws()[: session.state["bookkeeping"]["needed"]]
    if needed == script[: len(needed)]:
        return
    for number, (card, scripted) in enumerate(zip(needed, script, strict=False), 1):
        if card != scripted:
            name = session.notation.card_name(scripted)
            raise RecordError(f"{where}: draw {number} is {name}, which is not in the pile then")
    of_round = f" in round {deal + 1}" if session.setup.options.deals > 1 else ""
    raise RecordError(f'{where} needs {len(needed)} cards{of_round}, but "draws" lists {len(script)}')


def result_of(session: Session) -> dict[str, Any]:
    return {"finished": session.is_finished, "scores": session.scores, "winners": session.winners}


def disagreement(session: Session, record: ParsedRecord) -> str | None:
    """How the record's stored result differs from the rules' result, if it does."""
    stored = record.result or {}
    actual = result_of(session)
    differences = []
    if "scores" in stored and list(stored["scores"]) != actual["scores"]:
        differences.append(f"scores {quoted(stored['scores'])}, but the moves give {actual['scores']}")
    if "winners" in stored and sorted(stored["winners"]) != actual["winners"]:
        differences.append(f"winners {quoted(stored['winners'])}, but the moves give {actual['winners']}")
    return f"the stored result has {'; and '.join(differences)}" if differences else None


def names_in(record: ParsedRecord, players: int) -> list[str]:
    return [printable(name.strip()) for name in record.carried.get("players", ())] or seat_names(players)


def shown_names(record: ParsedRecord, players: int) -> list[str]:
    return distinct(names_in(record, players))


def narration(session: Session, record: ParsedRecord) -> Iterator[str]:
    """Plays a record on an undealt game, and describes each move."""
    seats = shown_names(record, session.players)
    narrated = 0
    mover = 0
    for number in replay_steps(session, record):
        state = session.state
        logged = int(state["bookkeeping"]["logged"])
        events = state["log"].take(range(narrated, logged), mode="wrap")
        narrated = logged
        lines = session.notation.narrate(state, events, seats)
        speech = session.speeches.get(len(session.actions) - 1)
        if speech:
            lines[0] = printable(f"{seats[mover]} {speech.told}")
        mover = session.mover
        note = record.annotations.get(number - 1, {})
        declared = ", ".join(f"{key}: {value}" for key, value in in_brief(note).items())
        if lines and declared:
            lines[0] += printable(f" [{declared}]")
        for heading, text in texts_in(note).items():
            lines.append(printable(f"  {heading}: {' '.join(text.split())}"))
        margin = str(number) if number else ""  # the deal has no number
        for line in lines:
            yield f"{margin:>4}  {line}"
            margin = ""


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
            if name:
                yield name
            if numbers:
                yield numbers


def outcome(session: Session, seats: list[str]) -> Iterator[str]:
    scores = session.scores
    if scores is not None:
        sides = session.setup.options.sides if session.notation.has_team_scores else len(seats)
        by_side = [f"{scores[side]} for {listed(seats[side::sides])}" for side in range(sides)]
        separator = "; " if len(seats) > 2 * sides else ", "  # A team of three has commas of its own.
        yield f"{session.setup.score_name}: {separator.join(by_side)}."
    if session.is_finished:
        yield f"Won by {listed(seats[seat] for seat in session.winners)}."
    elif session.is_capped:
        yield "The game was cut off at its limit."
    else:
        yield "The game is unfinished."
