"""The order of play: rounds, phases, turns and slips."""

from hatsim.compiled.intrinsics import fill_bytes
from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.engine.parts import CAPPED, DEALING, FINISHED, NONE, begin_deal, next_event
from hatsim.games.hat_game import hat
from hatsim.games.hat_game import state as codes


@kernel
def announce(state: Record, kind: int, seat: int, value: int) -> None:
    event = next_event(state)
    event.kind, event.seat, event.value = kind, seat, value


@inlined
def team_of(table: Record, seat: int) -> int:
    return int(seat % table.sides)


@inlined
def next_teammate(table: Record, seat: int) -> int:
    return int(seat + table.sides if seat + table.sides < table.players else team_of(table, seat))


@kernel
def start(state: Record) -> None:
    """Each team's first describer is its first seat from `first` on, going left."""
    table = state.table
    table.round = 0
    fill_bytes(table.scores, 0)
    fill_bytes(state.used, 0)
    for offset in range(table.players - 1, -1, -1):
        seat = (table.options.first + offset) % table.players
        table.next_describer[team_of(table, seat)] = seat
    table.describer = NONE


@kernel
def deal(state: Record) -> None:
    table = state.table
    begin_deal(state, table.round)
    hat.fill(state)
    table.shown = 0
    _pass_the_hat(table)
    announce(state, codes.ROUND, table.describer, table.round)
    _begin_phase(state, codes.ANY_WORDS)


@kernel
def _pass_the_hat(table: Record) -> None:
    team = team_of(
        table, table.options.first if table.describer == NONE else team_of(table, table.describer) + 1
    )
    table.describer = table.next_describer[team]
    table.next_describer[team] = next_teammate(table, table.describer)
    table.clock = table.options.turn_seconds


@kernel
def _begin_phase(state: Record, phase: int) -> None:
    table = state.table
    table.phase, table.turns, table.hat_size = phase, 0, table.options.slips
    for slip in range(table.options.slips):
        state.slips[slip].is_won = False
    announce(state, codes.PHASE, table.describer, phase)
    _begin_turn(state)


@kernel
def _begin_turn(state: Record) -> None:
    table = state.table
    table.turns += 1
    table.set_aside = 0
    for slip in range(table.options.slips):
        state.slips[slip].is_aside = False
        state.slips[slip].one_word.token = NONE
    announce(state, codes.TURN, table.describer, NONE)
    next_slip(state)


@kernel
def _put_slip_down(state: Record) -> None:
    table = state.table
    state.slip = NONE
    table.stage, table.to_move = codes.CHOOSING, table.describer
    table.clue_length = table.heard_count = table.wrong_count = 0
    fill_bytes(table.heard, NONE)
    fill_bytes(table.wrong, NONE)


@kernel
def next_slip(state: Record) -> None:
    table = state.table
    _put_slip_down(state)
    if state.books.drawn == codes.MAX_DRAWS:
        table.status = CAPPED
        return
    hat.draw(state)
    announce(state, codes.DREW, table.describer, NONE)
    if state.slips[state.slip].one_word.token != NONE:  # it stands for the whole turn
        table.heard[0] = state.slips[state.slip].one_word
        table.heard_count = table.clue_length = 1


@kernel
def end_turn(state: Record) -> None:
    table = state.table
    announce(state, codes.TIME, table.describer, NONE)
    if table.turns == table.options.max_turns:
        end_phase(state, False)
    else:
        _pass_the_hat(table)
        _begin_turn(state)


@kernel
def end_phase(state: Record, carries_time: bool) -> None:
    table = state.table
    if table.phase != codes.GESTURES_ONLY:
        if not carries_time:
            _pass_the_hat(table)
        _begin_phase(state, table.phase + 1)
    elif table.round + 1 < table.options.rounds:
        table.round += 1
        table.status = DEALING
    else:
        _put_slip_down(state)
        table.status = FINISHED
