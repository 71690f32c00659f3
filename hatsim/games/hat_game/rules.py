"""The moves of The Hat Game, and its scores."""

from hatsim.compiled.intrinsics import fill_bytes, lowest_bit
from hatsim.compiled.jit import Array, Record, inlined, kernel
from hatsim.engine.parts import NONE, mark_decision
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.state import FIRST_TOKEN, first_guess, has_slip_clue
from hatsim.games.hat_game.turns import announce, end_phase, end_turn, next_slip, team_of
from hatsim.memory.mind import NO_MODEL
from hatsim.memory.models import refresh, see, tick


@kernel
def legal(view: Record, mask: Array) -> None:
    """Tokens that would be fouls are not offered."""
    table, options = view.table, view.table.options
    if table.stage == codes.ANSWERING:
        mask[codes.NO_IDEA] = 1
        fill_bytes(mask[first_guess(table) :], 1)
        return
    is_speaking, is_said = (
        table.stage == codes.SPEAKING,
        table.phase == codes.ONE_WORD and has_slip_clue(table),
    )
    mask[codes.DONE] = is_speaking
    mask[codes.SKIP] = not is_speaking and options.skips != codes.NO_SKIPS
    mask[codes.WAIT] = not is_speaking and is_said
    if is_said or (is_speaking and table.clue_length == codes.MAX_CLUE):
        return
    first = options.clue_words if table.phase == codes.GESTURES_ONLY else 0
    end = options.clue_words if table.phase == codes.ONE_WORD else options.tokens
    fill_bytes(mask[FIRST_TOKEN + first : FIRST_TOKEN + end], 1)
    for index in range(len(view.forbidden)):
        tokens = view.forbidden[index]
        while tokens:
            mask[FIRST_TOKEN + index * codes.SET_BITS + lowest_bit(tokens)] = 0
            tokens &= tokens - 1


@inlined
def is_answer(table: Record, action: int) -> bool:
    return action in (codes.NO_IDEA, codes.GUESS_OTHER) or action >= first_guess(table)


@inlined
def is_right(state: Record, action: int) -> bool:
    return bool(action == first_guess(state.table) + state.slips[state.slip].word)


@kernel
def step(state: Record, action: int) -> int:
    table = state.table
    mark_decision(state)
    if is_right(state, action):
        _win_slip(state)
    elif is_answer(table, action):
        _miss(state, action)
    elif action == codes.DONE:
        _finish_clue(state)
    elif action == codes.WAIT:
        _spend(table, codes.WAIT_SECONDS)
        announce(state, codes.WAITED, table.describer, NONE)
        _ask_from(state, team_of(table, table.describer))
    elif action in (codes.SKIP, codes.FOUL):
        _set_aside(state, action == codes.FOUL)
    else:
        _say(state, table.options.tokens if action == codes.SAY_OTHER else action - FIRST_TOKEN)
    return action


@inlined
def _spend(table: Record, seconds: int) -> None:
    table.clock = max(0, table.clock - seconds)


@kernel
def _say(state: Record, token: int) -> None:
    """A clue that was begun may be finished, whatever the clock says."""
    table = state.table
    _spend(table, codes.TOKEN_SECONDS)
    if table.stage == codes.CHOOSING:
        table.stage, table.clue_length = codes.SPEAKING, 0
    if table.heard_count == codes.MAX_HEARD:
        table.heard_count -= 1
        for index in range(table.heard_count):
            table.heard[index] = table.heard[index + 1]
    latest = table.heard[table.heard_count]
    latest.token, latest.clue = token, state.books.logged
    table.heard_count += 1
    table.clue_length = min(table.clue_length + 1, codes.MAX_HEARD)


@kernel
def _finish_clue(state: Record) -> None:
    table = state.table
    for index in range(table.heard_count - table.clue_length, table.heard_count):
        announce(state, codes.TOKEN, table.describer, table.heard[index].token)
    announce(state, codes.CLUE_END, table.describer, NONE)
    if table.phase == codes.ONE_WORD:
        state.slips[state.slip].one_word = table.heard[0]
    _ask_from(state, team_of(table, table.describer))


@kernel
def _ask_from(state: Record, seat: int) -> None:
    """Asks the first teammate from `seat` on, or the describer again when all have answered."""
    table = state.table
    if seat == table.describer:
        seat += table.sides
    if table.clock == 0:
        end_turn(state)
    elif seat < table.players:
        table.stage, table.to_move = codes.ANSWERING, seat
    else:
        table.stage, table.to_move = codes.CHOOSING, table.describer


@kernel
def _miss(state: Record, action: int) -> None:
    table = state.table
    _spend(table, codes.ANSWER_SECONDS)
    if action == codes.NO_IDEA:
        announce(state, codes.PASSED, table.to_move, NONE)
    elif action == codes.GUESS_OTHER:
        announce(state, codes.WRONG, table.to_move, table.options.words)
    else:
        announce(state, codes.WRONG, table.to_move, action - first_guess(table))
        _note_wrong_guess(table, action - first_guess(table))
    _ask_from(state, table.to_move + table.sides)


@inlined
def _note_wrong_guess(table: Record, word: int) -> None:
    if table.wrong_count == codes.MAX_WRONG:
        table.wrong_count -= 1
        for index in range(table.wrong_count):
            table.wrong[index] = table.wrong[index + 1]
    table.wrong[table.wrong_count] = word
    table.wrong_count += 1


@kernel
def _win_slip(state: Record) -> None:
    table, paper = state.table, state.slips[state.slip]
    _spend(table, codes.ANSWER_SECONDS)
    announce(state, codes.RIGHT, table.to_move, paper.word)
    table.scores[team_of(table, table.describer)] += 1
    table.hat_size -= 1
    table.set_aside -= paper.is_aside
    paper.is_won, paper.is_aside = True, False
    _show_slip(state)
    if table.hat_size == 0:
        end_phase(state, table.options.carry_time and table.clock > 0)
    elif table.clock == 0:
        end_turn(state)
    else:
        next_slip(state)


@kernel
def _show_slip(state: Record) -> None:
    """A slip shown for the first time moves to the front, where a memory model can follow it."""
    table, slip = state.table, state.slip
    if slip >= table.shown:
        word = state.slips[slip].word
        state.slips[slip] = state.slips[table.shown]
        slip = table.shown
        paper = state.slips[slip]
        paper.word, paper.is_won, paper.is_aside = word, True, False
        table.shown += 1
    for seat in range(table.players if table.memory_on else 0):
        mind = state.minds[seat]
        if mind.model.kind != NO_MODEL:
            see(mind, slip, slip, table.describer, table.phase)
            tick(mind)
            refresh(mind)


@kernel
def _set_aside(state: Record, is_foul: bool) -> None:
    table, paper = state.table, state.slips[state.slip]
    _spend(table, codes.FOUL_SECONDS if is_foul else codes.SKIP_SECONDS)
    announce(state, codes.FOULED if is_foul else codes.SKIPPED, table.describer, NONE)
    table.scores[team_of(table, table.describer)] -= table.options.skips == codes.COSTLY_SKIPS
    table.set_aside += not paper.is_aside
    paper.is_aside = True
    if table.clock == 0 or table.options.skips == codes.NO_SKIPS:
        end_turn(state)
    else:
        next_slip(state)


@inlined
def score(state: Record, seat: int) -> int:
    return int(state.table.scores[team_of(state.table, seat)])


@inlined
def points(state: Record, seat: int) -> int:
    return score(state, seat)


@kernel
def winners(state: Record) -> int:
    most, seats = score(state, 0), 0
    for seat in range(state.table.players):
        if score(state, seat) > most:
            most, seats = score(state, seat), 0
        if score(state, seat) == most:
            seats |= 1 << seat
    return seats
