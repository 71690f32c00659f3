"""What a kind of run declares. `hatsim.runs.lifecycle` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from hatsim.runs.folders import OutputFolder
from hatsim.runs.forecast import Need
from hatsim.runs.progress import Advance
from hatsim.runs.results import RunResults
from hatsim.runs.workers import Workers
from hatsim.util.errors import HatsimError

ResultsT = TypeVar("ResultsT", bound=RunResults, covariant=True)

Finished = Mapping[str, Any]
"""By name, what each job so far has given: the value of a `Work`, or the results of a `Part`."""


@dataclass(frozen=True)
class Workplace:
    """What a job works with."""

    folder: Path
    workers: Workers
    advance: Advance
    """Moves the progress bar on by so many of the run's `size`."""
    say: Callable[[str], None]
    """Prints a line above the progress bar, if that is shown."""
    is_part: bool
    output: OutputFolder | None = None
    """The folder of the whole run. If it is temporary, it lasts as long as any results that keep it."""
    restart: Callable[[int], None] = lambda size: None
    """Empties the progress bar and gives it a new size, for a run that begins again."""


@dataclass(frozen=True)
class Work:
    """A job in the run's own folder. It goes on from whatever an earlier try left there."""

    name: str
    do: Callable[[Workplace], Any]


@dataclass(frozen=True)
class Part:
    """A job that is a whole run itself, in the subfolder `name`."""

    name: str
    run: "Run[RunResults]"
    tolerates: Callable[[HatsimError], bool] | None = None
    """If it is true of the part's error, the larger run goes on, and the error is what the part gave."""


@dataclass(frozen=True)
class SideBySide:
    """Parts that each take one worker."""

    parts: Sequence[Part]


Job = Work | Part | SideBySide


class Run(ABC, Generic[ResultsT]):
    """A run that has been checked and not yet started. Making one writes nothing."""

    results_class: type[ResultsT]
    activity: ClassVar[str] = "Playing"
    """The progress bar's title."""
    incidental: ClassVar[tuple[str, ...]] = ("title", "config", "release", "versions")
    """The keys of the description that do not decide the results, and so may differ on resuming."""
    growing: ClassVar[tuple[str, ...]] = ()
    """The keys that `continuing` may add to, such as seeds or tasks. It must keep all that was stored."""
    checks_stored_work: ClassVar[bool] = False
    """Whether its jobs refuse another run's work by themselves, so that it can resume a cut-off run.json."""

    @property
    @abstractmethod
    def folder_name(self) -> str:
        """How the name of a new folder under runs/ begins."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The games or decisions of all its jobs, for the progress bar."""

    @abstractmethod
    def description(self) -> dict[str, Any]:
        """Returns all that decides the results, with the `format` first. It is stored as run.json."""

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        """Returns this run as it goes on in a folder with this description, which may be of another run.

        It takes over the defaults that the stored run was begun with, and whatever it grows from.
        """
        return self

    @property
    def asks_a_model(self) -> bool:
        """Whether it seats a bot with an account, and so has `needs`."""
        return False

    def needs(self, folder: Path | None) -> Iterable[Need]:
        """Gives what it will draw from the accounts of its bots, going on from what `folder` holds."""
        return ()

    @abstractmethod
    def jobs(self, finished: Finished) -> Iterable[Job]:
        """Gives the jobs. They are taken one at a time, so a generator may look at those `finished`."""

    @abstractmethod
    def summary(self, finished: Finished) -> dict[str, Any]:
        """Returns what is stored as summary.json."""

    def results(self, summary: dict[str, Any], folder: Path, finished: Finished) -> ResultsT:
        """Returns the results of a run that has just ended, which may hold more than its folder does."""
        return self.results_class(summary, folder)
