"""Playing a record through the rules."""

from collections.abc import Iterator
from typing import Any, TypeVar

from hatsim.engine.setup import Setup, make_setup
from hatsim.errors import InputError, RecordError, quoted
from hatsim.game import Game
from hatsim.games import find_game
from hatsim.records import ParsedRecord
from hatsim.text import printable, tidy
from hatsim.view import seat_names

AnyGame = TypeVar("AnyGame", bound=Game)


def setup_of(record: ParsedRecord, settings: dict[str, Any]) -> Setup:
    """The record's game and options, with the caller's memory and encoding."""
    try:
        definition = find_game(record.game)
        options = definition.options.of_record(record.options, record.draws)
        definition.options.checked(options, f"{definition.name} option")
    except InputError as error:
        raise RecordError(str(error)) from None
    setup = make_setup(definition, options | settings)
    check_fit(record, setup)
    return setup


def check_fit(record: ParsedRecord, setup: Setup) -> None:
    """Refuses a record of another game or other options."""
    definition = setup.definition
    if find_game(record.game).name != definition.name:
        raise RecordError(f"the record is of {quoted(record.game)}, not of {definition.name}")
    ours = setup.options.model_dump()
    caps = {name: ours[name] for name in setup.options.caps}
    options = caps | definition.options.of_record(record.options, record.draws)
    for name, value in definition.options.checked(options, f"{definition.name} option").model_dump().items():
        if value != ours[name]:
            raise RecordError(
                f"the record has {name}={quoted(value)}, but this table has {name}={quoted(ours[name])}"
            )


def game_of(kind: type[AnyGame], record: ParsedRecord, seed: int, settings: dict[str, Any]) -> AnyGame:
    game = kind._undealt(setup_of(record, settings), seed)
    for _ in replay_steps(game, record):
        pass
    return game


def replay_steps(game: Game, record: ParsedRecord) -> Iterator[int]:
    """Plays a record on an undealt game. Yields after the deal (0) and after each move (its number)."""
    names = record.carried.get("players")
    if names is not None and len(names) != game.players:
        raise RecordError(f'"players" has {len(names)} names, but the game has {game.players} seats')
    deals = game._setup.options.deals
    if len(record.draws) > deals:
        raise RecordError(f'"draws" has {len(record.draws)} lists, but the game has {deals} round(s)')
    game._notation = notation = game._setup.new_notation()
    game._scripts = notation.read_draws(record.draws, record.moves)
    game._carried = record.carried
    game._deal()
    _check_draws(game, "the deal")
    yield 0
    for index, move in enumerate(record.moves):
        where = f"move {index + 1} ({quoted(move)})"
        deal = game._deals
        _check_draws(game, where)
        try:
            _play_recorded(game, move, tidy(str(record.annotations.get(index, {}).get("intent"))))
        except InputError as error:
            raise RecordError(f"{where}: {error}") from None
        if index in record.annotations:
            game._annotations[len(game._actions) - 1] = record.annotations[index]
        if game._deals == deal:  # a record may stop as a round ends, with the next one not yet listed
            _check_draws(game, where)
        yield index + 1
    if not game.is_over and (implied := notation.implied_action(game._views[0], None)) is not None:
        game.play(implied)


def _play_recorded(game: Game, move: str, intent: str) -> None:
    if speech := game._speech_of(move):
        game._speak(speech, intent)
        return
    action = game.action_number(move)
    if (implied := game._notation.implied_action(game._views[0], action)) is not None:
        game.play(implied)
    game._play(action, intent)


def _check_draws(game: Game, where: str) -> None:
    """Refuses a game that has gone on with a card other than the record's."""
    deal = game._deals - 1
    script = game._scripts[deal] if deal < len(game._scripts) else ()
    needed = game._draws()[: game._states[0]["books"]["needed"]]
    if needed == script[: len(needed)]:
        return
    for number, (card, listed) in enumerate(zip(needed, script, strict=False), 1):
        if card != listed:
            name = game._notation.card_name(listed)
            raise RecordError(f"{where}: draw {number} is {name}, which is not in the pile then")
    of_round = f" in round {deal + 1}" if game._setup.options.deals > 1 else ""
    raise RecordError(f'{where} needs {len(needed)} cards{of_round}, but "draws" lists {len(script)}')


def result_of(game: Game) -> dict[str, Any]:
    return {"finished": game.is_finished, "scores": game.scores, "winners": game.winners}


def disagreement(game: Game, record: ParsedRecord) -> str | None:
    """How the record's stored result differs from the rules' result, if it does."""
    stored, actual = record.result or {}, result_of(game)
    differences = [
        f"{key} {quoted(stored[key])}, but the moves give {actual[key]}"
        for key, order in (("scores", list), ("winners", sorted))
        if key in stored and order(stored[key]) != actual[key]
    ]
    return f"the stored result has {'; and '.join(differences)}" if differences else None


def names_in(record: ParsedRecord, players: int) -> list[str]:
    return [printable(name.strip()) for name in record.carried.get("players", ())] or seat_names(players)


def tell(game: Game, record: ParsedRecord) -> Iterator[str]:
    """Plays a record on an undealt game, and tells it move by move."""
    seats = names_in(record, game.players)
    told = mover = 0
    for number in replay_steps(game, record):
        state = game._states[0]
        logged = int(state["books"]["logged"])
        events = state["log"].take(range(told, logged), mode="wrap")
        told = logged
        lines = game._notation.narrate(state, events, seats)
        if speech := game._speeches.get(len(game._actions) - 1):
            lines[0] = printable(f"{seats[mover]} {speech.told}")
        mover = game._mover
        if lines and (note := record.annotations.get(number - 1)):
            lines[0] += printable(f" [{', '.join(f'{key}: {value}' for key, value in note.items())}]")
        for index, line in enumerate(lines):
            yield f"{number if number and not index else '':>4}  {line}"


def ending(game: Game, seats: list[str]) -> Iterator[str]:
    """The score sheet, the scores and who won."""
    if game.is_finished:
        sheet = game._notation.score_sheet(game._states[0], seats)
        widths = [max(map(len, column)) for column in zip(*sheet, strict=True)]
        for name, *cells in sheet:
            yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    yield from outcome(game, seats)


def outcome(game: Game, seats: list[str]) -> Iterator[str]:
    if (scores := game.scores) is not None:
        listed = ", ".join(f"{seat} {score}" for seat, score in zip(seats, scores, strict=True))
        yield f"{game._setup.definition.score_name}: {listed}."
    if game.is_finished:
        yield f"Won by {' and '.join(seats[seat] for seat in game.winners)}."
    else:
        yield "The game was cut off at its limit." if game.is_capped else "The game is unfinished."
