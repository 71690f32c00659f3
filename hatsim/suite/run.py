"""An evaluation as a kind of run: a tournament for each task and each seed of an agent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from hatsim.core.tasks import SUITE, find_task
from hatsim.runs.descriptions import first_difference
from hatsim.runs.folders import FAILURE, SUMMARY
from hatsim.runs.forecast import Need
from hatsim.runs.identity import versions
from hatsim.runs.run import Finished, Job, Part, Run, Work, Workplace
from hatsim.suite.agents import bots_in
from hatsim.suite.combining import combined
from hatsim.suite.planning import TaskPlan, plan_task, plan_tasks, specs_in
from hatsim.suite.reader import reader_beside
from hatsim.suite.recall import kept_games, recall_in
from hatsim.suite.results import SuiteResults
from hatsim.suite.scores import references_of, scored
from hatsim.suite.seating import AGENT
from hatsim.suite.seeds import training_warnings
from hatsim.suite.tracks import background, check_declaration
from hatsim.tournaments.kept_state import KeptStateError
from hatsim.tournaments.rehearsal import accounts_in, needs_of
from hatsim.tournaments.results import Results
from hatsim.tournaments.run import TournamentRun
from hatsim.util.english import counted
from hatsim.util.errors import BotError, HatsimError, InputError

UNFINISHED = "unfinished"
"""The name of the job that finds the earlier tasks that were not played to their end."""
_HOW_TO_SKIP = (
    "If the bot does not play this task, name the tasks that it does, "
    "or let its prepare(view) raise hatsim.InputError."
)


@dataclass(frozen=True, kw_only=True)
class EvaluationRun(Run[SuiteResults]):
    """Scores an agent on some tasks. They add to those that it has played in the same folder."""

    bots: list[Any]
    """A bot for each seed of the agent."""
    specs: list[str]
    training_warnings: list[list[str]]
    declared: dict[str, Any]
    """What the user says of the agent's track, decisions and parameters."""
    name: str
    is_named: bool
    games: int | None
    move_seconds: float | None
    asked: list[TaskPlan]
    are_tasks_named: bool
    skipped: dict[str, str]
    """Why the agent does not fit each of the other tasks."""
    stored_tasks: dict[str, Any] = field(default_factory=dict)
    earlier: list[TaskPlan] = field(default_factory=list)
    """The tasks that the folder has, and that were not asked for this time."""

    results_class = SuiteResults
    growing = ("name", "declared", "tasks", "skipped")

    @classmethod
    def planned(
        cls,
        bot: Any,
        tasks: Sequence[str] | str | None = None,
        games: int | None = None,
        name: str | None = None,
        move_seconds: float | None = None,
        declared: Mapping[str, Any] | None = None,
    ) -> Self:
        """Checks the arguments of `hatsim.evaluate`, and seats the agent wherever it fits."""
        bots = list(bots_in(bot))
        warnings = [training_warnings(seed) for seed in bots]
        plans = plan_tasks(tasks, bots, games, move_seconds)
        specs = specs_in(plans, len(bots))
        declared = dict(declared or {})
        backgrounds = []
        for plan in plans:
            plan.check_seeds(is_declared="track" in declared)
            backgrounds += [background(plan.task, schedule, declared) for schedule in plan.schedules.values()]
        check_declaration(declared, backgrounds)
        return cls(
            bots=bots,
            specs=specs,
            training_warnings=warnings,
            declared=declared,
            name=name or _default_name(specs),
            is_named=bool(name),
            games=games,
            move_seconds=move_seconds,
            asked=[plan for plan in plans if plan.schedules],
            are_tasks_named=tasks is not None,
            skipped={plan.task.name: str(plan.first_refusal) for plan in plans if not plan.schedules},
        )

    @property
    def folder_name(self) -> str:
        return "suite"

    @property
    def size(self) -> int:
        return sum(plan.games for plan in self.earlier + self.asked)

    def outline(self) -> Iterator[str]:
        """Says what would be played, for a dry run."""
        total = 0
        for plan in self.asked:
            decisions = round(plan.games * references_of(plan.task)["decisions"])
            total += decisions
            yield f"{plan.task.name}: {counted(plan.games, 'game')}, about {decisions:,} decisions"
        for name, reason in self.skipped.items():
            yield f"Skipped {name}: {reason}"
        yield f"In all: about {total:,} decisions."
        yield "Nothing was played."

    def description(self) -> dict[str, Any]:
        return {
            "format": SUITE,
            "bots": self.specs,
            "name": self.name,
            "declared": self.declared,
            "tasks": {plan.task.name: plan.description() for plan in self.asked} | self.stored_tasks,
            "skipped": self.skipped,
        }

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        if stored["bots"] != self.specs:
            return self  # which is refused, with this difference
        asked = {plan.task.name for plan in self.asked}
        earlier = [
            plan_task(find_task(name), self.bots, task["games"], self.move_seconds)
            for name, task in stored["tasks"].items()
            if name not in asked
        ]
        self._check_same_settings(stored["tasks"], earlier)
        return replace(
            self,
            name=self.name if self.is_named else stored["name"] or self.name,
            skipped=stored["skipped"] | self.skipped,
            stored_tasks=stored["tasks"],
            earlier=earlier,
            declared=stored["declared"] | self.declared,
        )

    def _check_same_settings(self, stored_tasks: Mapping[str, Any], earlier: list[TaskPlan]) -> None:
        """Refuses a bot that has changed since the folder's tasks were begun, or another number of games."""
        repeated = [plan for plan in self.asked if plan.task.name in stored_tasks]
        if earlier and not repeated:
            # The earlier tasks were planned with their stored games, so they cannot show another number.
            repeated = [plan_task(earlier[0].task, self.bots, self.games, self.move_seconds)]
        for plan in earlier + repeated:
            difference = first_difference(stored_tasks[plan.task.name], plan.description())
            if difference is not None:
                raise InputError(
                    "the folder holds another run, which is never overwritten: "
                    f"in the task {plan.task.name}, {difference}; choose another folder"
                )

    @property
    def asks_a_model(self) -> bool:
        return any(accounts_in(schedule) for plan in self.asked for schedule in plan.schedules.values())

    def needs(self, folder: Path | None) -> Iterator[Need]:
        for plan in self.asked:
            for seed, schedule in plan.schedules.items():
                for need in needs_of(schedule, folder and folder / plan.folder_of(seed)):
                    yield replace(need, length_option=None)  # a task's options are fixed

    def jobs(self, finished: Finished) -> Iterator[Job]:
        yield Work(UNFINISHED, self._find_unfinished)
        for plan in self._plans_to_score(finished):
            for seed, schedule in plan.schedules.items():
                name = plan.folder_of(seed)
                run = TournamentRun(replace(schedule, kept_games=kept_games(plan.task)), plan.task.name)
                yield Part(name, run, tolerates=_is_a_bots_failure)
                if isinstance(finished[name], BotError):
                    raise self._explained(finished[name], plan)

    def _find_unfinished(self, place: Workplace) -> list[str]:
        """Returns the earlier tasks that were cut short. They were not asked for, and so are not played."""
        unfinished = []
        for plan in self.earlier:
            folders = [place.folder / plan.folder_of(seed) for seed in plan.schedules]
            if any((folder / FAILURE).exists() or not (folder / SUMMARY).exists() for folder in folders):
                unfinished.append(plan.task.name)
                place.advance(plan.games)
        return unfinished

    def _plans_to_score(self, finished: Finished) -> list[TaskPlan]:
        return [plan for plan in self.earlier + self.asked if plan.task.name not in finished[UNFINISHED]]

    def _explained(self, failure: BotError, plan: TaskPlan) -> BotError:
        message = f"in the task {plan.task.name}: {failure}"
        if not self.are_tasks_named and not isinstance(failure, KeptStateError):
            message += f"\n{_HOW_TO_SKIP}"
        failure.args = (message,)
        return failure

    def summary(self, finished: Finished) -> dict[str, Any]:
        runs_by_task = {}
        for plan in self._plans_to_score(finished):
            runs = [self._run_of(plan, seed, finished[plan.folder_of(seed)]) for seed in plan.schedules]
            runs_by_task[plan.task.name] = runs
        return {
            "format": SUITE,
            "bots": self.specs,
            "name": self.name,
            "versions": versions(),
            "skipped": {name: reason for name, reason in self.skipped.items() if name not in runs_by_task},
            "unfinished": finished[UNFINISHED],
            **combined(runs_by_task, finished[UNFINISHED]),
        }

    def _run_of(self, plan: TaskPlan, seed: int, results: Results) -> dict[str, Any]:
        """Returns what the summary keeps of one seed's tournament."""
        schedule = plan.schedules[seed]
        run = {"bot": seed, **background(plan.task, schedule, self.declared)}
        warnings = self.training_warnings[seed] + results.unchecked_warnings
        if seed in plan.repeats.values():
            warnings.append(f"bot {seed} was given more than once, and counts once.")
        if warnings:
            run["warnings"] = warnings
        rows = results.rows
        run["recall"] = recall_in(plan.task, schedule, rows)
        reader = reader_beside(plan.task, schedule)
        if reader:
            run["reader"] = reader
        return run | scored(plan.task, rows.filter(bot=AGENT)) | {"capped": results.summary["capped"]}


def _default_name(specs: Sequence[str]) -> str:
    first, *others = dict.fromkeys(specs)
    return f"{first} and {len(others)} more" if others else first


def _is_a_bots_failure(error: HatsimError) -> bool:
    return isinstance(error, BotError)
