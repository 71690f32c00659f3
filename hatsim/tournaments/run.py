"""A tournament as a kind of run. It plays the chunks of its schedule that its folder lacks."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from hatsim.bots.notes import notes_warning
from hatsim.runs.descriptions import stored_description
from hatsim.runs.folders import FAILURE, RUN, SUMMARY, is_cut_off
from hatsim.runs.forecast import Need
from hatsim.runs.identity import versions
from hatsim.runs.run import Finished, Run, Work, Workplace
from hatsim.tournaments import folder as store
from hatsim.tournaments.accumulator import Accumulator
from hatsim.tournaments.docstrings import own_docstrings
from hatsim.tournaments.kept_moves import ACTIONS
from hatsim.tournaments.kept_state import KeptStateError, unchecked_warnings
from hatsim.tournaments.planning import refuse_missing_recall
from hatsim.tournaments.play import is_compiled, new_accumulator
from hatsim.tournaments.rehearsal import accounts_in, needs_of, with_game_costs
from hatsim.tournaments.replies import columns_for
from hatsim.tournaments.results import Results
from hatsim.tournaments.resuming import as_begun, confirm_rows
from hatsim.tournaments.rows import columns_of
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.spreading import play_chunks
from hatsim.util.errors import BotError, HatsimError, InputError
from hatsim.util.files import write_json
from hatsim.util.text import printable

GAMES = "games"
"""The name of a tournament's only job."""


@dataclass
class Tally:
    """What the games so far have shown."""

    accumulator: Accumulator
    failures: dict[int, BotError] = field(default_factory=dict)
    """The bots' failures, by the first deal of their chunk."""
    drawing: set[int] = field(default_factory=set)
    """The numbers of the bots that were seen to use global random numbers."""
    maybe_relative: set[int] = field(default_factory=set)
    """The numbers of the bots whose moves look like relative actions."""
    notes_warnings: list[str] = field(default_factory=list)
    unchecked_warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class TournamentRun(Run[Results]):
    schedule: Schedule
    title: str | None = None
    config: str | None = None
    """The text of the study file that asked for it."""

    results_class = Results
    incidental = (*Run.incidental, "compiled", "memories", "sealed", "seals_by_default")
    checks_stored_work = True

    @property
    def folder_name(self) -> str:
        return self.schedule.setup.definition.name

    @property
    def size(self) -> int:
        return self.schedule.games

    def description(self) -> dict[str, Any]:
        schedule = self.schedule
        setup = schedule.setup
        roster = schedule.roster
        description = {
            "format": Results.FORMAT,
            "game": setup.definition.name,
            "game_version": setup.definition.version,
            "options": setup.options.model_dump(),
            "seed": schedule.seed,
            "planned_games": schedule.games,
            "specs": dict(zip(roster.labels, roster.descriptions, strict=True)),
            "entrants": [[roster.labels[number] for number in entrant] for entrant in roster.entrants],
            "against": None if roster.opponent is None else roster.labels[roster.opponent],
            "fingerprints": dict(zip(roster.labels, roster.fingerprints, strict=True)),
            "instances": list(roster.instances),
            "memories": schedule.memories_in_words(),
            "sealed": schedule.sealed_labels(),
            "seals_by_default": schedule.seals_by_default,
            "release": versions()["hatsim"],
            "compiled": is_compiled(schedule),
            "versions": versions(),
            "title": self.title,
            "config": self.config,
        }
        if schedule.memory:
            description["memory"] = schedule.memory.label
        if schedule.once_per_deal:
            description["once_per_deal"] = True
        return description

    def essentials(self) -> dict[str, Any]:
        """Returns the keys of the description that decide the games, which a larger run stores of a part."""
        left_out = ("format", *self.incidental)
        return {key: value for key, value in self.description().items() if key not in left_out}

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        return replace(self, schedule=as_begun(self.schedule, stored))

    @property
    def asks_a_model(self) -> bool:
        return bool(accounts_in(self.schedule))

    def needs(self, folder: Path | None) -> Iterable[Need]:
        return needs_of(self.schedule, folder)

    def jobs(self, finished: Finished) -> list[Work]:
        return [Work(GAMES, self._resume)]

    def summary(self, finished: Finished) -> dict[str, Any]:
        tally: Tally = finished[GAMES]
        summary = self.description()
        docstrings = own_docstrings(self.schedule.roster)
        if docstrings:
            summary["docstrings"] = docstrings
        summary["complete"] = not tally.failures
        summary |= tally.accumulator.summary()
        summary["warnings"] += tally.notes_warnings + tally.unchecked_warnings
        return summary

    def results(self, summary: dict[str, Any], folder: Path, finished: Finished) -> Results:
        tally: Tally = finished[GAMES]
        results = Results(summary, folder, self.schedule)
        results.notes_warnings = tally.notes_warnings
        results.unchecked_warnings = tally.unchecked_warnings
        return results

    def _resume(self, place: Workplace) -> Tally:
        refuse_missing_recall(self.schedule)
        has_description = not is_cut_off(place.folder / RUN, Results.FORMAT)
        stored = stored_description(self, place.folder) if has_description else None
        confirm_rows(place.folder, self.schedule, stored)
        tally = self.play(place)
        if tally.failures:
            raise self._stored_failure(place.folder, tally)
        return tally

    def play(self, place: Workplace) -> Tally:
        """Plays the games that a folder lacks, until a bot fails. Its rows must be of this schedule."""
        tally = Tally(new_accumulator(self.schedule))
        kept = self._recover_chunks(place, tally)
        try:
            self._play_missing_chunks(place, tally, kept)
        except KeptStateError:
            store.discard_chunks(place.folder, kept)  # or a later try would take these games for sound ones
            raise
        except InputError:
            raise
        except HatsimError as error:
            error.args = (f"{error}\nThe finished games are kept, and the same command resumes the run.",)
            raise
        if not is_compiled(self.schedule):
            store.give_all_chunks_the_same_columns(place.folder)
        self._print_remarks()
        unchecked = unchecked_warnings(self.schedule, tally.drawing, tally.maybe_relative)
        tally.unchecked_warnings = list(unchecked)
        if tally.failures:
            return tally
        tally.notes_warnings = self._notes_warnings()
        (place.folder / FAILURE).unlink(missing_ok=True)
        return tally

    def _recover_chunks(self, place: Workplace, tally: Tally) -> set[int]:
        """Counts the sound chunks of an earlier try, and returns their first deals."""
        schedule = self.schedule
        rows_per_deal = schedule.games_per_deal * schedule.setup.players
        sizes = {deals.start: len(deals) * rows_per_deal for deals in schedule.chunks()}
        columns = columns_of(schedule.setup) + columns_for(schedule.roster.bots)
        if schedule.kept_games:
            columns.append(ACTIONS)
        rare_columns = schedule.setup.definition.statistics(schedule.setup.options).rare_columns
        kept = store.recover(place.folder, sizes, columns, tally.accumulator.add, rare_columns)
        games = tally.accumulator.games
        if kept and not place.is_part:
            message = f"hatsim: {place.folder} already holds {games:,} of these games, which are kept."
            print(message, file=sys.stderr)
        place.advance(games)
        return kept

    def _play_missing_chunks(self, place: Workplace, tally: Tally, kept: set[int]) -> None:
        missing = [deals for deals in self.schedule.chunks() if deals.start not in kept]
        if not missing:
            return
        for chunk in play_chunks(with_game_costs(self.schedule), missing, place.workers):
            if chunk.games or chunk.deals.start == 0:  # even with no game, the columns can be read
                store.write_chunk(place.folder, chunk.deals.start, chunk.parquet)
            tally.accumulator.merge(chunk.accumulator)
            tally.drawing |= chunk.drawing
            tally.maybe_relative |= chunk.maybe_relative
            if chunk.failure:
                tally.failures[chunk.deals.start] = chunk.failure
            place.advance(chunk.games)

    def _print_remarks(self) -> None:
        roster = self.schedule.roster
        for label, bot in zip(roster.labels, roster.bots, strict=True):
            remark = getattr(bot, "remark", None)
            if callable(remark):
                print(printable(f"hatsim: {label}, {remark()}"), file=sys.stderr)

    def _notes_warnings(self) -> list[str]:
        schedule = self.schedule
        warnings = []
        roster = schedule.roster
        for label, bot, held in zip(roster.labels, roster.bots, schedule.view_memories(), strict=True):
            warning = notes_warning(bot, label, schedule.setup, held)
            if warning:
                warnings.append(warning)
        return warnings

    def _stored_failure(self, folder: Path, tally: Tally) -> BotError:
        """Stores the first failure's game and a summary of the finished games, and returns that failure."""
        failure = tally.failures[min(tally.failures)]
        summary = self.summary({GAMES: tally})
        if self.asks_a_model:
            done = f"{summary['games']:,} of this tournament's {self.size:,} games"
            failure.args = (f"{failure}\n{done} were finished in whole deals.",)
        write_json(folder / SUMMARY, summary)
        write_json(folder / FAILURE, failure.record)
        failure.results = self.results(summary, folder, {GAMES: tally})
        return failure
