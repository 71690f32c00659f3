"""A study of people as it is played: its conditions, and each participant's games."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from hatsim.core.registry import DEFAULT_GAME, find_game
from hatsim.core.settings import make_setup
from hatsim.core.tasks import find_task
from hatsim.engine.options import GameOptions
from hatsim.envs.opponents import Opponents
from hatsim.people.orders import order_of
from hatsim.people.study_file import MAX_GAMES, ONLY_CONDITION, HumanStudy, Settings
from hatsim.studies.paths import located, with_files_located
from hatsim.suite.single_game import schedule_of
from hatsim.tournaments.entrants import gather
from hatsim.util.english import counted
from hatsim.util.errors import InputError, quoted
from hatsim.util.parameters import seed_key
from hatsim.util.seeds import spread_seeds

FIRST_PRACTICE_DEAL = 10**6
"""It lies beyond every deal that is scored, in a task too."""


class Condition(BaseModel):
    """A table, and how it is presented. All its defaults are filled in."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    game: str
    options: dict[str, Any]
    against: list[str]
    fingerprints: dict[str, str]
    task: str | None
    games: int
    pace: float | None
    belief: bool
    advice: bool
    instructions: str
    seed: int
    first_deal: int = 0


class PlannedGame(NamedTuple):
    """One of a participant's games."""

    number: int
    """Its place among that participant's games, from 1."""
    condition: str
    deal: int
    is_practice: bool


class Design(BaseModel):
    """All that decides what participants are shown. A study's folder stores it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    title: str | None
    config: str | None
    participants: int
    design: str
    order: str
    practice: int
    guided: bool
    ending: bool
    instructions: str
    farewell: str
    seed: int
    conditions: dict[str, Condition]

    @property
    def codes(self) -> list[str]:
        return [f"P{number:03d}" for number in range(1, self.participants + 1)]

    def conditions_of(self, participant: int) -> list[str]:
        """Returns the conditions that a participant plays, in order. Participants count from 0."""
        names = list(self.conditions)
        numbers = order_of(participant, len(names), self.design, self.order, self.seed)
        return [names[number] for number in numbers]

    def games_of(self, participant: int) -> list[PlannedGame]:
        """Lists a participant's games. No deal comes twice, for one person or for two."""
        names = self.conditions_of(participant)
        games: list[PlannedGame] = []
        for turn in range(self.practice):
            deal = FIRST_PRACTICE_DEAL + participant * MAX_GAMES + turn
            games.append(PlannedGame(len(games) + 1, names[0], deal, is_practice=True))
        # Between participants, a condition has one person of each block. Its deals still follow one
        # another, as the deal's number decides the seat.
        place = participant // len(self.conditions) if self.design == "between" else participant
        for name in names:
            condition = self.conditions[name]
            for turn in range(condition.games):
                deal = condition.first_deal + place * condition.games + turn
                games.append(PlannedGame(len(games) + 1, name, deal, is_practice=False))
        return games

    @classmethod
    def of(cls, study: HumanStudy, seed: int | None = None) -> Self:
        """Checks all that can be checked before play. `seed` is used if the file gives none."""
        seed = seed_key(seed if study.seed is None else study.seed)
        conditions = {}
        seeds = spread_seeds(seed, len(study.conditions))
        for name, condition_seed in zip(study.conditions, seeds, strict=True):
            try:
                conditions[name] = _condition(*study.settings_of(name), study.home, condition_seed)
            except InputError as error:
                if list(study.conditions) == [ONLY_CONDITION]:
                    raise
                raise InputError(f"in the condition {quoted(name)}: {error}") from None
        if study.guided and not study.practice:
            raise InputError("guided makes the first practice game a guided one, so it needs practice = 1")
        if study.belief and not any(condition.belief for condition in conditions.values()):
            raise InputError("belief = true, but no condition has a game with a question about belief")
        from_file = study.model_dump(include=cls.model_fields.keys() - {"seed", "conditions"})
        return cls(
            **from_file, config=study.text, seed=seed, conditions=_with_deals_shared(conditions, study)
        )


def _condition(settings: Settings, options: dict[str, Any], home: Path, seed: int) -> Condition:
    table: dict[str, Any]
    if settings.task is None:
        table = _own_table(settings, options, home) | {"task": None, "seed": seed}
    else:
        table = _table_of_task(settings, options)
    definition = find_game(table["game"])
    # A study of several games may ask for beliefs at its top, though only some games have a question.
    belief = settings.belief and definition.probing is not None
    presentation = settings.model_dump(include={"games", "pace", "advice", "instructions"})
    return Condition(**table, **presentation, belief=belief)


def _stored(options: GameOptions) -> dict[str, Any]:
    """Returns the options that a record has, and the revised ones, whose defaults change."""
    names = {*options.for_record(), *dict(options.revised)}
    return options.model_dump(mode="json", include=names)


def _own_table(settings: Settings, options: dict[str, Any], home: Path) -> dict[str, Any]:
    definition = find_game(settings.game or DEFAULT_GAME)
    for name in definition.options.files:
        if isinstance(options.get(name), str):
            options[name] = located(home, options[name])
    definition.options.checked(options, f"{definition.name} option")
    setup = make_setup(definition, options)
    specs = settings.against or [definition.default_opponent]
    against = [with_files_located(home, definition.name, spec) for spec in specs]
    if len(against) >= setup.players:
        raise InputError(f"against has {len(against)} bots, for {counted(setup.players - 1, 'other seat')}")
    Opponents(setup, against, pool=None, partner=None, seat=None)  # refuses a bot that cannot sit there
    roster = gather(definition, against)
    return {
        "game": definition.name,
        "options": _stored(setup.options),
        "against": against,
        "fingerprints": dict(zip(roster.labels, roster.fingerprints, strict=True)),
    }


def _table_of_task(settings: Settings, options: dict[str, Any]) -> dict[str, Any]:
    task = find_task(settings.task)
    changed = [key for key in ("game", "against", "advice") if getattr(settings, key)]
    changed += options
    if changed:
        raise InputError(
            f"the task {task.name} is played as in the suite, so {changed[0]} cannot be set for it. "
            "Set that in the conditions that need it, and not at the top"
        )
    schedule = schedule_of(task.name)
    return {
        "game": task.game,
        "options": _stored(schedule.setup.options),
        "against": list(schedule.roster.descriptions[1:]),
        "fingerprints": {},
        "task": task.name,
        "seed": task.seed,
    }


def _with_deals_shared(conditions: dict[str, Condition], study: HumanStudy) -> dict[str, Condition]:
    """Divides a task's deals among the conditions that play it or its twin, so that nobody knows a deal."""
    sharing = Counter(condition.seed for condition in conditions.values())
    earlier: Counter[int] = Counter()
    groups = len(conditions) if study.design == "between" else 1
    shared = dict(conditions)
    for name, condition in conditions.items():
        if condition.task is None:
            continue
        deals = find_task(condition.task).games // sharing[condition.seed]
        most = deals // condition.games * groups
        if study.participants > most:
            raise InputError(
                f"the task {condition.task} has deals for {counted(most, 'participant')} "
                f"with {counted(condition.games, 'game')} each, not for {study.participants}"
            )
        shared[name] = condition.model_copy(update={"first_deal": earlier[condition.seed] * deals})
        earlier[condition.seed] += 1
    return shared
