"""The suite as tasks of Inspect AI, which finds this module through its entry point group."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError

from hatsim.core.tasks import SUITE, TASKS
from hatsim.util.errors import InputError, quoted
from hatsim.util.parameters import whole_number

# The rest is imported where it is used: Inspect loads this module for other people's tasks too.


@solver
def play_game(name: str, conditions: dict[str, Any], constrained: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from hatsim.prose import Conditions
        from hatsim.suite.inspect_play import play
        from hatsim.suite.scores import WORST
        from hatsim.suite.single_game import TaskGame

        # A limit may stop the game at any moment, so it stands as lost until it ends.
        state.metadata |= {"outcome": WORST, "is_substituted": False, "is_stopped": True}
        try:
            game = TaskGame(name, state.metadata["game"], conditions["memory"])
            ending = await play(state, game, Conditions(**conditions), constrained)
        except LimitExceededError:
            raise
        except Exception:
            del state.metadata["outcome"]  # an error is no loss, even with --score-on-error
            raise
        state.metadata |= ending | {"is_stopped": False}
        return state

    return solve


@scorer(metrics=[])
def outcome() -> Scorer:
    """The model's win or points in one game. A game that ended in an error has no score."""

    async def score(state: TaskState, target: Target) -> Score | None:
        if "outcome" not in state.metadata:
            return None
        endings = {name: bool(state.metadata.get(name)) for name in ("is_substituted", "is_stopped")}
        return Score(value=state.metadata["outcome"], metadata=endings | {"rows": state.metadata.get("rows")})

    return score


def _logged_outcome() -> Scorer:
    return outcome()


# A log names its scorer without the package, and `inspect score` looks for that name. Inspect registers a
# function under a name without a package only if it belongs to none.
_logged_outcome.__module__ = ""
scorer(metrics=[], name="outcome")(_logged_outcome)


@metric(scores="unreduced")
def suite_score(name: str) -> Metric:
    def compute(scores: list[SampleScore]) -> dict[str, float]:
        if not scores:  # Inspect's progress display asks before any game has ended
            return {}
        by_game = defaultdict(list)
        for sample in scores:
            by_game[sample.sample_id].append(sample.score.as_float())
        missing = _games_missing(scores)
        # Long games fail more often than short ones, so the games that are left are no fair sample.
        if missing:
            estimates = dict.fromkeys(("score", "low", "high", "raw"), np.nan)
        else:
            estimates = _estimates(name, list(by_game.values()))
        return estimates | {
            "games_lost_to_substitutes": _count(scores, "is_substituted"),
            "games_lost_to_limits": _count(scores, "is_stopped"),
            "games_missing": missing,
        }

    return compute


@metric(scores="unreduced")
def game_figures(name: str) -> Metric:
    """The game's own figures, such as lies and recall, over the games that were played to their end."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        import polars as pl

        from hatsim.suite.single_game import agent_figures

        stored = [(sample.score.metadata or {}).get("rows") for sample in scores]
        games = [pl.DataFrame(rows, strict=False) for rows in stored if rows]
        if not games or _games_missing(scores):
            return {}
        numbers: dict[str, float] = {}
        for figure, estimate in agent_figures(name, games).items():
            numbers |= _numbers_of(figure, estimate)
        return numbers

    return compute


@metric(scores="unreduced")
def flawless_reader(name: str, context: int, games: int) -> Metric:
    """What a reader that makes no slip scores in the same games, with the same context."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from hatsim.suite.reader import reader_score

        if not scores or _games_missing(scores):
            return {}
        return _numbers_of("reader_score", reader_score(name, context, games)) | {"reader_context": context}

    return compute


def _numbers_of(figure: str, estimate: dict[str, Any] | None) -> dict[str, float]:
    """Gives an estimate as Inspect's metrics, which are plain numbers."""
    if estimate is None:
        return {}
    numbers = {
        figure: estimate["value"],
        f"{figure}_low": estimate["low"],
        f"{figure}_high": estimate["high"],
    }
    return {key: np.nan if number is None else number for key, number in numbers.items()}


def _games_missing(scores: list[SampleScore]) -> int:
    epochs_by_game = Counter(sample.sample_id for sample in scores)
    games: int = (scores[0].sample_metadata or {}).get("games", len(epochs_by_game))
    return games * max(epochs_by_game.values()) - len(scores)


def _count(scores: list[SampleScore], ending: str) -> int:
    """Counts the games that ended in this way."""
    return sum(1 for sample in scores if (sample.score.metadata or {}).get(ending))


def _estimates(name: str, outcomes: list[list[float]]) -> dict[str, float]:
    """`outcomes` has a row for each game and a column for each epoch."""
    from hatsim.suite.scores import raw_estimate, scaled

    raw = raw_estimate(TASKS[name], np.array(outcomes))
    score = scaled(TASKS[name], raw)
    numbers = {"score": score["value"], "low": score["low"], "high": score["high"], "raw": raw["value"]}
    return {key: np.nan if number is None else number for key, number in numbers.items()}


def _as_typed(text: Any) -> Any:
    """Joins what Inspect's `-T` has split at its commas."""
    return ",".join(map(str, text)) if isinstance(text, list) else text


def _register(name: str) -> None:
    @task(name=name.replace("-", "_"))
    def suite_task(
        games: int | None = None,
        context: int | None = None,
        retries: int | None = None,
        instructions: str | list[str] | None = None,
        reasoning: int | None = None,
        notepad: int | None = None,
        probe: float | None = None,
        repeat_probe: float | None = None,
        memory: str | list[str] | None = None,
        constrained: bool = False,
    ) -> Task:
        """The parameters are those of the `llm` bot, and None stands for its default."""
        from hatsim.prose import Conditions
        from hatsim.suite.reader import default_context
        from hatsim.suite.single_game import schedule_of

        spec = TASKS[name]
        count = spec.model_games if games is None else whole_number("games", games, 1, spec.games)
        chosen = {
            "context": context,
            "retries": retries,
            "instructions": _as_typed(instructions),
            "reasoning": reasoning,
            "notepad": notepad,
            "probe": probe,
            "repeat_probe": repeat_probe,
            "memory": _as_typed(memory),
        }
        given = {key: value for key, value in chosen.items() if value is not None}
        conditions = Conditions.checked(given, "task parameter")
        schedule_of(name, conditions.memory)  # It refuses a memory model before any request.
        if not isinstance(constrained, bool):
            raise InputError(f"constrained must be true or false, not {quoted(constrained)}")
        metrics = [suite_score(name), game_figures(name)]
        if spec.reader and not conditions.notepad and conditions.memory is None:
            shown = default_context(name) if conditions.context is None else conditions.context
            metrics.append(flawless_reader(name, shown, count))
        samples = [
            Sample(f"Game {game} of {name}", id=game + 1, metadata={"game": game, "games": count})
            for game in range(count)
        ]
        return Task(
            dataset=samples,
            solver=play_game(name, conditions.model_dump(), constrained),
            scorer=outcome(),
            metrics=metrics,
            version=SUITE,
        )


for _name in TASKS:
    _register(_name)
