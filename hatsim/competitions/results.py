"""The results of a competition: those of its tournament, and the entries that were set aside."""

import json
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatsim.competitions.entries import EntryFolder, Limits
from hatsim.competitions.messages import Order, Traits
from hatsim.competitions.remote_bot import RemoteBot, load
from hatsim.competitions.set_aside import LOGS, SET_ASIDE, SetAside
from hatsim.core.settings import make_setup
from hatsim.reports.table import DataTable
from hatsim.tournaments.rerun import memory_for, schedule_of
from hatsim.tournaments.results import Results
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.summaries import Summary
from hatsim.util.english import counted, listed
from hatsim.util.errors import HatsimError, InputError, quoted

if TYPE_CHECKING:
    from hatsim.reports.contents import Contents, Replays, Standings

NO_DEFENCE = (
    "Each entry ran in a process of its own. That contains accidents, and is no defence against a hostile "
    "file, which can do all that its user can."
)


class _Summary(Summary):
    """It also requires what a migration adds to the summaries of older tournaments."""

    intervals: int
    replies: dict[str, Any]
    tied: int
    memories: dict[str, str]
    seals_by_default: bool
    entries: list[str]
    set_aside: list[SetAside]
    not_entered: list[str]
    limits: dict[str, float]


class CompetitionResults(Results):
    """A tournament's results, with the entries that took no part in it."""

    FORMAT = "hatsim-competition/1"
    SHAPE = _Summary

    @property
    def set_aside(self) -> list[SetAside]:
        return [SetAside(**failed) for failed in self.summary["set_aside"]]

    def standings(self) -> "Standings":
        standings = super().standings()
        notes = [*standings.notes, *set_aside_lines(self.set_aside, self.folder), *self._remarks()]
        return replace(standings, notes=notes)

    def _remarks(self) -> list[str]:
        others = self.summary["not_entered"]
        remarks = (
            [f"Not entered, as they are helper modules or no Python files: {listed(others)}."]
            if others
            else []
        )
        return [*remarks, NO_DEFENCE]

    def contents(self) -> "Contents":
        contents = super().contents()
        answer = list(contents.answer)
        if self.set_aside:
            labels = [failed.label for failed in self.set_aside]
            answer.append(f"Set aside, and in none of these figures: {listed(labels)}.")
        limits = Limits(**self.summary["limits"])
        allowed = (
            f"An entry had {limits.move_seconds:g} s for a move, {limits.mean_seconds:g} s on average, and "
            f"{limits.megabytes:,} MB of memory. What it printed is in the folder {LOGS}."
        )
        tables = list(contents.tables)
        tables.insert(contents.lead, self._set_aside_table())
        return replace(
            contents,
            answer=answer,
            tables=tables,
            lead=contents.lead + bool(self.set_aside),
            method={"Entries": [allowed, *self._remarks()], **contents.method},
            write_replays=partial(self._write_replays, contents),
        )

    def _set_aside_table(self) -> DataTable:
        rows = []
        for failed in self.set_aside:
            position = f"Move {failed.move} of {failed.position}" if failed.position else "Before any game"
            rows.append([failed.label, failed.reason, failed.where, failed.source or "", position])
        note = "The other bots' figures are those of a folder without these files."
        return DataTable(SET_ASIDE, "Set aside", note, ["Entry", "Fault", "Where", "Code", "When"], rows)

    def _write_replays(self, contents: "Contents", folder: Path) -> "Replays":
        """Adds a page for each game in which an entry failed to those of the sample games."""
        from hatsim.viewer import write_page

        assert contents.write_replays is not None
        samples = contents.write_replays(folder)
        captions = dict(samples.captions)
        for failed in self.set_aside:
            if failed.position is None:
                continue
            page = f"games/set-aside-{len(captions) - len(samples.captions) + 1}.html"
            with suppress(HatsimError, OSError, ValueError):  # the report matters more than a lost record
                record = json.loads((self.folder / failed.position).read_bytes())
                write_page(record, folder / page, report="../report.html")
                captions[page] = f"{failed.label}: the game up to move {failed.move}, where it failed"
        return samples._replace(captions=captions)

    def use_entries(self, folder: str | PathLike[str], bots: Mapping[str, Any] | None = None) -> None:
        """Lets a loaded run play games again, with this folder's entries and any `bots` of yours."""
        entries = {entry.label: entry for entry in EntryFolder.read(Path(folder)).entries}
        setup = make_setup(self.game.definition, self.summary["options"])
        limits = Limits(**self.summary["limits"])
        given = dict(bots or {})
        for label in self.summary["entries"]:
            if label not in entries:
                raise InputError(f"{folder} has no entry {quoted(label)}")
            order = Order(entries[label], setup, memory_for(self.summary, given), limits, log=None)
            reply = load(order)
            if not isinstance(reply, Traits):
                raise InputError(f"the entry {quoted(label)} {reply.reason}")
            given[label] = RemoteBot(order, reply)
        self._schedule = schedule_of(self.summary, given)

    def _schedule_with(self, bots: Mapping[str, Any] | None) -> Schedule:
        if self._schedule is None:
            raise InputError(
                "a stored run never chooses what code runs, so name the folder of its entries: "
                "results.use_entries(FOLDER) in Python, or --bots FOLDER"
            )
        return self._schedule


def set_aside_lines(entries: Sequence[SetAside], folder: Path) -> list[str]:
    """Lists the entries for a terminal, each with the command that shows its last position."""
    if not entries:
        return []
    lines = [f"Set aside, and in none of the figures: {counted(len(entries), 'entry', 'entries')}"]
    for failed in entries:
        lines.append(f"  {failed.label} {failed.reason}")
        lines.append(f"      {failed.where}: {failed.source}" if failed.source else f"      {failed.where}")
        if failed.position:
            path = folder / failed.position
            if path.is_relative_to(Path.cwd()):
                path = path.relative_to(Path.cwd())
            lines.append(f"      hatsim replay {shlex.quote(str(path))}")
    return lines
