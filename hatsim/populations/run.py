"""A population as a kind of run: a tournament for each line-up, and the analysis of their payoffs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from hatsim.populations.analysis import analysis_of
from hatsim.populations.line_ups import LineUps, folder_of, schedule_of
from hatsim.populations.payoffs import PAYOFFS, PayoffTable
from hatsim.populations.results import PopulationResults
from hatsim.runs.folders import FAILURE, SUMMARY
from hatsim.runs.forecast import Need
from hatsim.runs.run import Finished, Job, Part, Run
from hatsim.runs.workers import Workers
from hatsim.tournaments.docstrings import docstrings_of
from hatsim.tournaments.planning import check_precision, sized
from hatsim.tournaments.rehearsal import accounts_in, needs_of
from hatsim.tournaments.results import Results
from hatsim.tournaments.run import TournamentRun
from hatsim.tournaments.schedule import Schedule
from hatsim.util.parameters import one_of

MAX_BOT_WARNINGS = 32
REHEARSED_LINE_UPS = 16


class PopulationRun(Run[PopulationResults]):
    """Plays the mixes of some bots. `everyone` has all the bots, and the games of one line-up."""

    results_class = PopulationResults
    checks_stored_work = True

    def __init__(self, everyone: Schedule, payoff: str, line_ups: int, title: str | None = None) -> None:
        self._everyone = everyone
        self._payoff = one_of("payoff", payoff, PAYOFFS)
        self._line_ups = LineUps(len(everyone.roster.labels), everyone.setup.options.sides, line_ups)
        self._title = title

    @property
    def folder_name(self) -> str:
        return f"population-{self._everyone.setup.definition.name}"

    @property
    def size(self) -> int:
        return self._line_ups.count * self._everyone.games

    def outline(self, precision: float | None) -> str:
        """Says what would be played, for a dry run."""
        if precision is None:
            games = f"{self._everyone.games:,} games each: {self.size:,} games"
        else:
            games = f"each with the games that a pilot finds enough for a precision of {precision:g}"
        line_ups = f"{self._line_ups.count:,} of {len(self._line_ups.mixes):,} mixed line-ups"
        return f"{line_ups}, {games}. Nothing was played."

    def with_precision(self, precision: float, workers: Workers, progress: bool) -> Self:
        """Returns the run with enough games for the lone invaders, whose win rates are the least precise."""
        pilots = [schedule_of(mix, self._everyone) for mix in self._line_ups.with_a_lone_invader()]
        deals = sized(pilots, check_precision(precision), workers, progress)[0].deals
        return self._with(replace(self._everyone, deals=deals))

    def _with(self, everyone: Schedule) -> Self:
        return type(self)(everyone, self._payoff, self._line_ups.count, self._title)

    def description(self) -> dict[str, Any]:
        """The payoff and the number of line-ups decide no game, so a folder's games serve any of them."""
        return {
            "format": PopulationResults.FORMAT,
            "title": self._title,
            "seals_by_default": self._everyone.seals_by_default,
            "runs": {"all": TournamentRun(self._everyone).essentials()},
        }

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        begun = stored["runs"]["all"] | {"seals_by_default": stored["seals_by_default"]}
        return self._with(TournamentRun(self._everyone).continuing(begun).schedule)

    @property
    def asks_a_model(self) -> bool:
        return TournamentRun(self._everyone).asks_a_model

    def needs(self, folder: Path | None) -> Iterator[Need]:
        """Rehearses evenly spaced line-ups, each of which stands for its share of the unplayed ones."""
        mixes = self._line_ups.mixes
        unplayed = [mix for mix in mixes if not (folder and _is_finished(folder / folder_of(mix)))]
        to_play = self._line_ups.count - (len(mixes) - len(unplayed))
        if to_play <= 0:
            return
        seating_a_model = [mix for mix in unplayed if accounts_in(schedule_of(mix, self._everyone))]
        sample = seating_a_model[:: 1 + len(seating_a_model) // REHEARSED_LINE_UPS]
        for mix in sample:
            times = to_play / len(unplayed) * len(seating_a_model) / len(sample)
            for need in needs_of(schedule_of(mix, self._everyone), folder and folder / folder_of(mix)):
                yield replace(need, times=times)

    def jobs(self, finished: Finished) -> Iterator[Job]:
        self._table = PayoffTable(self._everyone, self._payoff)
        for mix in self._line_ups.chosen(self._table, self._everyone.seed):
            name = folder_of(mix)
            yield Part(name, TournamentRun(schedule_of(mix, self._everyone)))
            self._table.add(mix, finished[name])

    def summary(self, finished: Finished) -> dict[str, Any]:
        tournament = TournamentRun(self._everyone, self._title).description()
        line_ups = self._played_line_ups(finished)
        analysis = analysis_of(self._table, self._everyone.roster.labels, line_ups, self._everyone.seed)
        analysis["warnings"] += _warnings_about_bots(finished)
        return {
            "format": PopulationResults.FORMAT,
            **{key: tournament[key] for key in ("title", "game", "options", "seed", "specs", "versions")},
            "memories": tournament["memories"],
            "docstrings": docstrings_of(self._everyone.roster),
            "payoff": self._payoff,
            "mixes": len(self._line_ups.mixes),
            "line_ups": line_ups,
            **analysis,
        }

    def _played_line_ups(self, finished: Mapping[str, Results]) -> list[dict[str, Any]]:
        labels = self._everyone.roster.labels
        line_ups = []
        for mix in sorted(self._table.estimates):
            folder = folder_of(mix)
            line_ups.append(
                {
                    "bots": [labels[bot] for bot in mix],
                    "payoffs": self._table.estimates[mix],
                    "folder": folder,
                    "games": finished[folder].summary["games"],
                    "capped": finished[folder].summary["capped"],
                }
            )
        return line_ups


def _is_finished(folder: Path) -> bool:
    return (folder / SUMMARY).exists() and not (folder / FAILURE).exists()


def _warnings_about_bots(finished: Mapping[str, Results]) -> list[str]:
    """Collects what the line-ups' tournaments found about their bots, each warning once."""
    warnings = []
    for results in finished.values():
        warnings += results.notes_warnings + results.unchecked_warnings
        if any(counts["substitutes"] for counts in results.summary["replies"].values()):
            warnings.append("Some of a model's moves were random substitutes; see its line-ups.")
    return list(dict.fromkeys(warnings))[:MAX_BOT_WARNINGS]
