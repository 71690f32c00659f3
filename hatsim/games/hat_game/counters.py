"""The Hat Game's tournament counters and the metrics computed from them."""

from functools import partial
from itertools import permutations
from math import inf

from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.engine.metrics import NOT_NEGATIVE, Bars, Matrix, Pairing, Ratio, Statistics
from hatsim.engine.state import MAX_SEATS
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.options import Options
from hatsim.games.hat_game.rules import is_answer, is_right

BY_PHASE = ("i4", codes.PHASES)
BY_GUESSER = ("i4", (codes.PHASES, MAX_SEATS))
"""By phase, and by how many seats to the describer's left the guesser sits."""

COUNTS = record(
    turns=BY_PHASE,
    slips_won=BY_PHASE,
    fouls=BY_PHASE,
    skips=BY_PHASE,
    first_guesses=BY_PHASE,
    first_guesses_right=BY_PHASE,
    answered=BY_GUESSER,
    answered_right=BY_GUESSER,
)
COUNTERS = record(seats=(COUNTS, MAX_SEATS), counted_turn="i8", answered_draw="i8")
_PHASE_SUFFIXES = {f"Phase {phase}": f"_phase{phase}" for phase in range(1, codes.PHASES + 1)}
_MEANINGS = {
    "words_per_turn": "Slips won in a turn as describer",
    "fouls_per_turn": "Fouls in a turn as describer",
    "skips_per_turn": "Skips in a turn as describer",
    "first_guess_accuracy": "The share of the bot's first answers to a slip that were right",
}


@kernel
def count_move(state: Record, action: int, intent: int, counters: Record) -> None:
    """Counts a move before it is played. A first guess is the first answer after a slip is drawn."""
    public = state.public
    describer = counters.seats[public.describer]
    phase = public.phase
    turn = (public.round * codes.PHASES + phase) * public.options.max_turns + public.turns
    if turn != counters.counted_turn:
        counters.counted_turn = turn
        describer.turns[phase] += 1
    wins_slip = is_right(state, action)
    if wins_slip:
        describer.slips_won[phase] += 1
    elif action == codes.FOUL:
        describer.fouls[phase] += 1
    elif action == codes.SKIP:
        describer.skips[phase] += 1
    draw = public.round * codes.MAX_DRAWS + state.bookkeeping.drawn
    if is_answer(public, action) and draw != counters.answered_draw:
        counters.answered_draw = draw
        guesser = counters.seats[public.to_move]
        offset = (public.to_move - public.describer) % public.players
        guesser.first_guesses[phase] += 1
        describer.answered[phase, offset] += 1
        if wins_slip:
            guesser.first_guesses_right[phase] += 1
            describer.answered_right[phase, offset] += 1


@kernel
def count_end(state: Record, counters: Record) -> None:
    """Nothing to do: `count_move` counts everything."""


def _columns(offsets: list[int], seats: Array) -> dict[str, Array]:
    columns: dict[str, Array] = {}
    for phase in range(codes.PHASES):
        for name in COUNTS.names or ():
            counts = seats[name][:, :, phase]
            title = f"{name}_phase{phase + 1}"
            if counts.ndim > 2:  # also by guesser
                for offset in offsets:
                    columns[f"{title}_by{offset}"] = counts[..., offset]
            else:
                columns[title] = counts
    return columns


def _guesser_offsets(options: Options) -> list[int]:
    """Returns how many seats to the left of a describer its teammates may sit."""
    offsets = set()
    for describer, guesser in permutations(range(options.players), 2):
        if describer % options.teams == guesser % options.teams:
            offsets.add((guesser - describer) % options.players)
    return sorted(offsets)


def _summed(counter: str, suffix: str, ending: str = "") -> tuple[str, ...]:
    """Names a counter's column for the phase with this suffix, or for every phase if the suffix is empty."""
    suffixes = [suffix] if suffix else _PHASE_SUFFIXES.values()
    return tuple(f"{counter}{phase}{ending}" for phase in suffixes)


def _metrics(options: Options, suffix: str) -> dict[str, Ratio]:
    def per_turn(counter: str, limits: tuple[float, float]) -> Ratio:
        return Ratio(_summed(counter, suffix), _summed("turns", suffix), is_share=False, limits=limits)

    accuracy = Ratio(_summed("first_guesses_right", suffix), _summed("first_guesses", suffix))
    return {
        f"words_per_turn{suffix}": per_turn("slips_won", (0, options.slips)),
        f"fouls_per_turn{suffix}": per_turn("fouls", NOT_NEGATIVE),
        f"skips_per_turn{suffix}": per_turn("skips", NOT_NEGATIVE),
        f"first_guess_accuracy{suffix}": accuracy,
    }


def _accuracy_by_pair(offsets: list[int], suffix: str) -> Pairing:
    parts = []
    for offset in offsets:
        right = _summed("answered_right", suffix, f"_by{offset}")
        answered = _summed("answered", suffix, f"_by{offset}")
        parts.append((offset, Ratio(right, answered)))
    return Pairing("Describer", "Guesser", tuple(parts))


def statistics(options: Options) -> Statistics:
    offsets = _guesser_offsets(options)
    metrics: dict[str, Ratio] = {}
    pairings = {}
    plots: dict[str, Bars | Matrix] = {}
    meanings = {"mean_score": "The points of the bot's team in a game."}
    for label, suffix in {"All phases": "", **_PHASE_SUFFIXES}.items():
        accuracy = f"first_guess_accuracy{suffix}"
        metrics |= _metrics(options, suffix)
        pairings[accuracy] = _accuracy_by_pair(offsets, suffix)
        plots[f"cross_play{suffix}"] = Matrix(f"First-guess accuracy, {label.lower()}", accuracy)
        for metric, meaning in _MEANINGS.items():
            meanings[metric + suffix] = f"{meaning}, in {label.lower()}."

    for metric, title, axis in (
        ("words_per_turn", "Words per turn", "Slips won in a turn as describer"),
        ("first_guess_accuracy", "First-guess accuracy", "Right first answers as guesser"),
        ("fouls_per_turn", "Fouls", "Fouls in a turn as describer"),
        ("skips_per_turn", "Skips", "Skips in a turn as describer"),
    ):
        by_phase = {label: metric + suffix for label, suffix in _PHASE_SUFFIXES.items()}
        plots[metric] = Bars(title, axis, by_phase)

    headline = {"Team points": "mean_score", "Words per turn": "words_per_turn"}
    for label, suffix in _PHASE_SUFFIXES.items():
        headline[f"{label.replace(' ', '-')} accuracy"] = f"first_guess_accuracy{suffix}"

    lowest_score = -inf if options.skips == "minus" else 0
    highest_score = options.slips * codes.PHASES * options.rounds
    return Statistics(
        columns=partial(_columns, offsets),
        metrics=metrics,
        pairings=pairings,
        plots=plots,
        headline=headline,
        score_limits=(lowest_score, highest_score),
        meanings=meanings,
        why_capped="the hat was not emptied within max_turns. Raise that option, or leave out weak bots",
    )
