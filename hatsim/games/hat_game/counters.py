"""The Hat Game's tournament counters and the metrics computed from them."""

from functools import partial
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
    describer, phase = counters.seats[public.describer], public.phase
    turn = (public.round * codes.PHASES + phase) * public.options.max_turns + public.turns
    describer.turns[phase] += turn != counters.counted_turn
    counters.counted_turn = turn
    describer.fouls[phase] += action == codes.FOUL
    describer.skips[phase] += action == codes.SKIP
    describer.slips_won[phase] += is_right(state, action)
    draw = public.round * codes.MAX_DRAWS + state.bookkeeping.drawn
    if is_answer(public, action) and draw != counters.answered_draw:
        counters.answered_draw = draw
        guesser, offset = counters.seats[public.to_move], (public.to_move - public.describer) % public.players
        guesser.first_guesses[phase] += 1
        guesser.first_guesses_right[phase] += is_right(state, action)
        describer.answered[phase, offset] += 1
        describer.answered_right[phase, offset] += is_right(state, action)


@kernel
def count_end(state: Record, counters: Record) -> None:
    """Nothing to do: `count_move` counts everything."""


def _columns(offsets: list[int], seats: Array) -> dict[str, Array]:
    columns: dict[str, Array] = {}
    for phase in range(codes.PHASES):
        for name in COUNTS.names or ():
            counts, title = seats[name][:, :, phase], f"{name}_phase{phase + 1}"
            by_guesser = counts.ndim > 2
            columns |= (
                {f"{title}_by{at}": counts[..., at] for at in offsets} if by_guesser else {title: counts}
            )
    return columns


def statistics(options: Options) -> Statistics:
    seats = range(options.players)
    offsets = sorted(
        {(b - a) % options.players for a in seats for b in seats if a != b and (a - b) % options.teams == 0}
    )
    phases = {f"Phase {phase}": f"_phase{phase}" for phase in range(1, codes.PHASES + 1)}
    metrics, pairings = {}, {}
    plots: dict[str, Bars | Matrix] = {}
    for title, suffix in {"": "", **phases}.items():
        of = [suffix] if suffix else list(phases.values())

        def total(name: str, ending: str = "", of: list[str] = of) -> tuple[str, ...]:
            return tuple(f"{name}{part}{ending}" for part in of)

        for metric, name in (("words", "slips_won"), ("fouls", "fouls"), ("skips", "skips")):
            limits = (0, options.slips) if metric == "words" else NOT_NEGATIVE
            metrics[f"{metric}_per_turn{suffix}"] = Ratio(
                total(name), total("turns"), is_share=False, limits=limits
            )
        metrics[f"first_guess_accuracy{suffix}"] = Ratio(total("first_guesses_right"), total("first_guesses"))
        parts = [
            (at, Ratio(total("answered_right", f"_by{at}"), total("answered", f"_by{at}"))) for at in offsets
        ]
        pairings[f"first_guess_accuracy{suffix}"] = Pairing("Describer", "Guesser", tuple(parts))
        plots[f"cross_play{suffix}"] = Matrix(
            f"First-guess accuracy, {title.lower() or 'all phases'}", f"first_guess_accuracy{suffix}"
        )
    for metric, title, axis in (
        ("words_per_turn", "Words per turn", "Slips won in a turn as describer"),
        ("first_guess_accuracy", "First-guess accuracy", "Right first answers as guesser"),
        ("fouls_per_turn", "Fouls", "Fouls in a turn as describer"),
        ("skips_per_turn", "Skips", "Skips in a turn as describer"),
    ):
        plots[metric] = Bars(title, axis, {label: metric + suffix for label, suffix in phases.items()})
    headline = {"Team points": "mean_score", "Words per turn": "words_per_turn"}
    headline |= {
        f"{label.replace(' ', '-')} accuracy": f"first_guess_accuracy{end}" for label, end in phases.items()
    }
    scores = (-inf if options.skips == "minus" else 0, options.slips * codes.PHASES * options.rounds)
    meanings = {"mean_score": "The points of the bot's team in a game."} | {
        name + suffix: f"{meaning}, in {title.lower()}."
        for title, suffix in {"all phases": "", **phases}.items()
        for name, meaning in _MEANINGS.items()
    }
    return Statistics(
        partial(_columns, offsets),
        metrics,
        pairings,
        plots,
        headline,
        score_limits=scores,
        meanings=meanings,
    )
