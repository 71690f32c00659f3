"""A competition as a kind of run: a tournament that begins again whenever an entry is set aside.

Seatings depend on who is entered, so no game of an earlier try could be kept. Each try also has new
processes. The last is therefore the very tournament of a folder that never held the broken files.
"""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from hatsim.competitions.entries import Entry, EntryFolder, Limits
from hatsim.competitions.faults import EntryError, Fault
from hatsim.competitions.messages import Order, Traits
from hatsim.competitions.remote_bot import EntrySeats, RemoteBot, load
from hatsim.competitions.results import CompetitionResults, set_aside_lines
from hatsim.competitions.set_aside import LOGS, SET_ASIDE, SetAside, log_of, set_aside
from hatsim.engine.definition import RANDOM_BOT
from hatsim.runs.folders import FAILURE, SUMMARY
from hatsim.runs.identity import versions
from hatsim.runs.run import Finished, Run, Work, Workplace
from hatsim.tournaments import folder as store
from hatsim.tournaments.planning import check_precision, plan, sized
from hatsim.tournaments.rehearsal import accounts_in
from hatsim.tournaments.run import GAMES, Tally, TournamentRun
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import BotError, HatsimError, InputError
from hatsim.util.files import write_json

STANDING = "entries.json"
"""Who has been set aside, and whose games the rows are of. A resumed run goes on from it."""
_KEEPS_STATE = (
    "moved differently when a game was repeated: it keeps state across games, or takes randomness from "
    "elsewhere than rng, random and numpy.random's functions"
)


class Outcome(NamedTuple):
    tournament: TournamentRun
    tally: Tally
    failed: list[SetAside]
    helpers: list[str]


@dataclass(frozen=True)
class CompetitionRun(Run[CompetitionResults]):
    folder: EntryFolder
    game: str
    options: dict[str, Any]
    bots: Sequence[str] = ()
    """The specs of further bots, which are trusted and run in the run's own process."""
    against: str | None = None
    partners: str | None = None
    memory: str | None = None
    games: int | None = None
    precision: float | None = None
    seed: int = 0
    limits: Limits = field(default_factory=Limits)
    sample: Schedule = field(init=False)
    """The tournament of the further bots alone, by which all else is checked before any entry runs."""

    results_class = CompetitionResults

    def __post_init__(self) -> None:
        if not hasattr(os, "waitid"):
            raise InputError("a competition needs Linux, or macOS with Python 3.13; on Windows, use WSL")
        if self.precision is not None:
            check_precision(self.precision)
            if self.games is not None:
                raise InputError("give games or precision, not both")
        sample = self._plan(self.bots or [RANDOM_BOT])
        if accounts_in(sample):
            raise InputError(
                "a language model cannot join a competition, which may play its games many times"
            )
        object.__setattr__(self, "sample", sample)

    def _plan(self, bots: Sequence[str] | Mapping[str, Any]) -> Schedule:
        return plan(
            self.game,
            bots,
            self.games,
            self.seed,
            self.options,
            self.partners,
            self.against,
            memory=self.memory,
        )

    @property
    def folder_name(self) -> str:
        return self.sample.setup.definition.name

    @property
    def size(self) -> int:
        return self.sample.games

    def description(self) -> dict[str, Any]:
        others = TournamentRun(self.sample).essentials()
        return {
            "format": CompetitionResults.FORMAT,
            **others,
            "bots": list(self.bots),
            "files": self.folder.code,
            "precision": self.precision,
            "limits": asdict(self.limits),
            "release": versions()["hatsim"],
        }

    def jobs(self, finished: Finished) -> list[Work]:
        return [Work(GAMES, self._compete)]

    def summary(self, finished: Finished) -> dict[str, Any]:
        outcome: Outcome = finished[GAMES]
        return outcome.tournament.summary({GAMES: outcome.tally}) | {
            "format": CompetitionResults.FORMAT,
            "entries": [label for label, _ in _remote_bots(outcome.tournament.schedule)],
            "set_aside": [failed.model_dump() for failed in outcome.failed],
            "not_entered": sorted([*self.folder.others, *outcome.helpers]),
            "limits": asdict(self.limits),
        }

    def results(self, summary: dict[str, Any], folder: Path, finished: Finished) -> CompetitionResults:
        schedule = finished[GAMES].tournament.schedule
        roster = schedule.roster
        # The processes that played have ended. A game that is played again gets new ones.
        bots = tuple(bot.anew() if isinstance(bot, RemoteBot) else bot for bot in roster.bots)
        return CompetitionResults(summary, folder, replace(schedule, roster=replace(roster, bots=bots)))

    def _compete(self, place: Workplace) -> Outcome:
        (place.folder / LOGS).mkdir(exist_ok=True)
        failed = _stored_failures(place.folder)
        admitted, helpers = self._admit(place, failed)
        while admitted:
            _store_standing(place.folder, failed, admitted)
            bots = {entry.label: RemoteBot(self._order(place, entry), admitted[entry]) for entry in admitted}
            try:
                tournament, tally = self._play(place, bots)
            except BotError as error:
                culprit = next((entry for entry in admitted if entry.label == error.label), None)
                if culprit is None:  # one of the further bots
                    write_json(place.folder / FAILURE, error.record)
                    error.args = (
                        f"{error}\nOnly the folder's entries are set aside, so this stops the run.",
                    )
                    raise
                fault = _fault_in(error, admitted.pop(culprit))
                failed.append(set_aside(place.folder, culprit, fault, error.record))
                place.say(f"Set aside {culprit.label}. The games begin again without it.")
            else:
                return Outcome(tournament, tally, sorted(failed, key=lambda one: one.label), helpers)
            finally:
                for bot in bots.values():
                    bot.link.close()
        _store_standing(place.folder, failed, admitted)
        raise HatsimError("\n".join(["no entry is left to rank.", *set_aside_lines(failed, place.folder)]))

    def _order(self, place: Workplace, entry: Entry) -> Order:
        return Order(entry, self.sample.setup, self.sample.memory, self.limits, log_of(place.folder, entry))

    def _admit(self, place: Workplace, failed: list[SetAside]) -> tuple[dict[Entry, Traits], list[str]]:
        """Returns the entries that load and the names of their helper modules. The rest go to `failed`."""
        labels = {one.label for one in failed}
        admitted = {}
        helpers = []
        for entry in self.folder.entries:
            if entry.label in labels:
                continue
            reply = load(self._order(place, entry))
            if isinstance(reply, Traits):
                admitted[entry] = reply
            elif reply.has_no_bot and self.folder.is_imported(entry):
                helpers.append(entry.file_name)
            else:
                failed.append(set_aside(place.folder, entry, reply))
                place.say(f"Set aside {entry.label}, which could not be loaded.")
        return admitted, helpers

    def _play(self, place: Workplace, entries: dict[str, RemoteBot]) -> tuple[TournamentRun, Tally]:
        bots: dict[str, Any] = dict(entries)
        for spec in dict.fromkeys(spec.strip() for spec in self.bots):
            bots[f"{spec} (added)" if spec in entries else spec] = spec
        schedule = self._plan(bots)
        roster = schedule.roster
        descriptions = list(roster.descriptions)
        for number, bot in enumerate(entries.values()):
            descriptions[number] = bot.link.order.entry.file_name
        roster = replace(roster, descriptions=tuple(descriptions))
        schedule = replace(schedule, roster=roster, seats=EntrySeats)
        if self.precision is not None:
            place.say("Playing a pilot, to choose the number of games.")
            [schedule] = sized([schedule], self.precision, place.workers, progress=False)
        place.restart(schedule.games)
        tournament = TournamentRun(schedule)
        tally = tournament.play(place)
        if tally.failures:
            raise tally.failures[min(tally.failures)]
        tally.notes_warnings += filter(None, (bot.notes_warning() for bot in entries.values()))
        return tournament, tally


def _remote_bots(schedule: Schedule) -> list[tuple[str, RemoteBot]]:
    seated = zip(schedule.roster.labels, schedule.roster.bots, strict=True)
    return [(label, bot) for label, bot in seated if isinstance(bot, RemoteBot)]


def _fault_in(error: BotError, traits: Traits) -> Fault:
    if isinstance(error, EntryError):
        return replace(error.fault, place=error.fault.place or traits.act_place)
    return Fault(_KEEPS_STATE, traits.act_place, details=str(error))  # no other error has a label


def _read_standing(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / STANDING).read_bytes()))
    except (OSError, ValueError):  # the entries then fail again, and all games are played again
        return {"playing": None, SET_ASIDE: []}


def _stored_failures(folder: Path) -> list[SetAside]:
    return [SetAside(**failed) for failed in _read_standing(folder)[SET_ASIDE]]


def _store_standing(folder: Path, failed: list[SetAside], admitted: Mapping[Entry, Traits]) -> None:
    """Deletes the rows of any other field first, or a run cut short here would take them for its own."""
    playing = {entry.label: traits.view_memory for entry, traits in admitted.items()}
    if _read_standing(folder)["playing"] != playing:
        (folder / SUMMARY).unlink(missing_ok=True)
        store.discard_chunks(folder, kept=())
    write_json(folder / STANDING, {"playing": playing, SET_ASIDE: [one.model_dump() for one in failed]})
