"""Encodes a view into a zeroed tensor. `docs/reference/hat_game.md` explains each slice."""

from hatsim.compiled.jit import Array, Record, inlined, kernel
from hatsim.engine.layout import MAX_MISSED, Slice, mark, offsets_record, put, shown_events
from hatsim.engine.options import EncodingOptions
from hatsim.engine.state import NONE, PLAYING, relative
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.options import Options
from hatsim.games.hat_game.turns import team_of
from hatsim.games.hat_game.vocabulary import vocabulary_of
from hatsim.memory.choice import MemoryChoice
from hatsim.memory.state import MAX_CARDS

OFFSETS = offsets_record(
    "to_move",
    "describer",
    "teammates",
    "stage",
    "phase",
    "round",
    "turns",
    "clock",
    "hat_size",
    "set_aside",
    "scores",
    "slip",
    "clue",
    "heard",
    "wrong_guesses",
    "recalled",
    "recalled_won",
    "missed_events",
    "events",
)

ID_COLUMNS = 3
"""An event's kind, seat and value."""
LOWEST_SCORE = -30_000
MAX_HISTORY = 512


def default_history(options: Options) -> int:
    """Makes room for the other teams' fastest turns, at four events in three seconds, and a few more."""
    return min(MAX_HISTORY, (options.teams - 1) * (4 * options.turn_seconds // 3 + 8) + 24)


def slices(options: Options, encoding: EncodingOptions, memory: MemoryChoice) -> list[Slice]:
    vocabulary = vocabulary_of(options)
    players = options.players
    words = len(vocabulary.words)
    tokens = len(vocabulary.tokens)
    history = default_history(options) if encoding.history is None else encoding.history
    values = max(words + 1, tokens + 1, options.rounds)
    most = codes.PHASES * options.slips * options.rounds
    least = max(LOWEST_SCORE, -codes.MAX_DRAWS * options.rounds) if options.skips == "minus" else 0
    uneven = players if players % options.teams else 0
    if encoding.encoding == "ids":
        return [
            Slice("to_move", high=players),
            Slice("describer", high=players),
            Slice("teammates", (uneven,)),
            Slice("stage", high=codes.STAGES - 1),
            Slice("phase", high=codes.PHASES - 1),
            Slice("round", high=options.rounds),
            Slice("turns", high=options.max_turns),
            Slice("clock", high=options.turn_seconds),
            Slice("hat_size", high=options.slips),
            Slice("set_aside", high=options.slips),
            Slice("scores", (options.teams,), most, least),
            Slice("slip", high=words),
            Slice("clue", (codes.MAX_CLUE,), tokens + 1),
            Slice("heard", (codes.MAX_HEARD,), tokens + 1),
            Slice("wrong_guesses", (codes.MAX_WRONG,), words),
            Slice("recalled", (options.slips if memory.is_on else 0,), words),
            Slice("recalled_won", (options.slips if memory.is_on else 0,)),
            Slice("missed_events", high=MAX_MISSED),
            Slice("events", (history, ID_COLUMNS), max(values, players, codes.EVENT_KINDS)),
        ]
    return [
        Slice("to_move", (players,)),
        Slice("describer", (players,)),
        Slice("teammates", (uneven,)),
        Slice("stage", (codes.STAGES,)),
        Slice("phase", (codes.PHASES,)),
        Slice("round", (1 if options.rounds > 1 else 0,)),
        Slice("turns"),
        Slice("clock"),
        Slice("hat_size"),
        Slice("set_aside"),
        Slice("scores", (options.teams,), low=least // most),
        Slice("slip", (words,)),
        Slice("clue", (codes.MAX_CLUE, (tokens + 1).bit_length())),
        Slice("heard", (tokens + 1,)),
        Slice("wrong_guesses", (words,)),
        Slice("recalled", (words if memory.is_on else 0,)),
        Slice("recalled_won", (words if memory.is_on else 0,)),
        Slice("missed_events"),
        Slice("events", (history, codes.EVENT_KINDS + players + values.bit_length())),
    ]


@inlined
def _score(view: Record, teams_later: int) -> int:
    """Returns the score of the team that plays `teams_later` turns after the viewer's."""
    public = view.public
    team = team_of(public, team_of(public, view.seat) + teams_later)
    return int(max(LOWEST_SCORE, public.scores[team]))


@inlined
def _mark_teammates(view: Record, offsets: Record, out: Array) -> None:
    for seat in range(team_of(view.public, view.seat), view.public.players, view.public.sides):
        put(out, offsets.teammates, relative(view, seat), 1.0)


@kernel
def encode_ids(view: Record, offsets: Record, out: Array) -> None:
    """Words, tokens and seats count from 1, so that 0 is "none"."""
    public = view.public
    if public.status == PLAYING:
        out[offsets.to_move.at] = relative(view, public.to_move) + 1
    out[offsets.describer.at] = relative(view, public.describer) + 1
    _mark_teammates(view, offsets, out)
    out[offsets.stage.at] = public.stage
    out[offsets.phase.at] = public.phase
    out[offsets.round.at] = public.round
    out[offsets.turns.at] = public.turns
    out[offsets.clock.at] = public.clock
    out[offsets.hat_size.at] = public.hat_size
    out[offsets.set_aside.at] = public.set_aside
    for team in range(public.sides):
        out[offsets.scores.at + team] = _score(view, team)
    out[offsets.slip.at] = view.word + 1
    for index in range(min(public.clue_length, codes.MAX_CLUE)):
        out[offsets.clue.at + index] = public.heard[public.heard_count - public.clue_length + index].token + 1
    for index in range(public.heard_count):
        out[offsets.heard.at + index] = public.heard[index].token + 1
    for index in range(public.wrong_count):
        out[offsets.wrong_guesses.at + index] = public.wrong[index] + 1
    place = 0
    if view.remembers:
        for slip in range(MAX_CARDS):
            if view.recalled[slip].word != NONE:
                put(out, offsets.recalled, place, view.recalled[slip].word + 1)
                put(out, offsets.recalled_won, place, view.recalled[slip].is_won)
                place += 1
    first, missed = shown_events(view, offsets)
    out[offsets.missed_events.at] = missed
    for index in range(first, view.event_count):
        event = view.events[index]
        at = offsets.events.at + (index - first) * ID_COLUMNS
        out[at] = event.kind + 1
        out[at + 1] = relative(view, event.seat) + 1
        out[at + 2] = event.value + 1


@inlined
def _mark_binary(out: Array, part: Record, row: int, column: int, number: int) -> None:
    """Writes a number in binary. One-hot tokens would make an observation a hundred times as long."""
    for bit in range(part.width - column):
        out[part.at + row * part.width + column + bit] = number >> bit & 1


@kernel
def encode_features(view: Record, offsets: Record, out: Array) -> None:
    public = view.public
    options = public.options
    put(out, offsets.to_move, relative(view, public.to_move), public.status == PLAYING)
    put(out, offsets.describer, relative(view, public.describer), 1.0)
    _mark_teammates(view, offsets, out)
    put(out, offsets.stage, public.stage, 1.0)
    put(out, offsets.phase, public.phase, 1.0)
    put(out, offsets.round, 0, public.round / options.rounds)
    out[offsets.turns.at] = public.turns / options.max_turns
    out[offsets.clock.at] = public.clock / options.turn_seconds
    out[offsets.hat_size.at] = public.hat_size / options.slips
    out[offsets.set_aside.at] = public.set_aside / options.slips
    for team in range(public.sides):
        out[offsets.scores.at + team] = _score(view, team) / (codes.PHASES * options.slips * options.rounds)
    put(out, offsets.slip, view.word, 1.0)
    for index in range(min(public.clue_length, codes.MAX_CLUE)):
        token = public.heard[public.heard_count - public.clue_length + index].token
        _mark_binary(out, offsets.clue, index, 0, token + 1)
    for index in range(public.heard_count):
        put(out, offsets.heard, public.heard[index].token, 1.0)
    for index in range(public.wrong_count):
        put(out, offsets.wrong_guesses, public.wrong[index], 1.0)
    if view.remembers:
        for slip in range(MAX_CARDS):
            put(out, offsets.recalled, view.recalled[slip].word, 1.0)
            put(out, offsets.recalled_won, view.recalled[slip].word, view.recalled[slip].is_won)
    first, missed = shown_events(view, offsets)
    out[offsets.missed_events.at] = missed / MAX_MISSED
    for index in range(first, view.event_count):
        event = view.events[index]
        row = index - first
        mark(out, offsets.events, row, event.kind)
        mark(out, offsets.events, row, codes.EVENT_KINDS + relative(view, event.seat))
        _mark_binary(out, offsets.events, row, codes.EVENT_KINDS + public.players, event.value + 1)
