"""The entries that have failed, and the files that say how."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hatsim.competitions.entries import Entry, shown_name, text_of
from hatsim.competitions.faults import Fault, first_within, shortened
from hatsim.util.files import atomically, write_json

SET_ASIDE = "set_aside"
LOGS = "logs"


class SetAside(BaseModel, strict=True):
    """An entry that has failed, as the summary lists it."""

    label: str
    reason: str
    file: str
    """Where it failed, which may be in a module that the entry imports."""
    line: int | None
    source: str | None
    move: int | None
    """The number of the move at which it failed; None if it never played."""

    @property
    def where(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"

    @property
    def position(self) -> str | None:
        """The path of the game's record within the run's folder."""
        return None if self.move is None else f"{SET_ASIDE}/{_file_stem(self.label)}.json"


def log_of(folder: Path, entry: Entry) -> Path:
    return folder.resolve() / LOGS / f"{_file_stem(entry.label)}.log"


def _file_stem(label: str) -> str:
    """A label is a file's name, but that of a stored run may have been edited."""
    return label.replace("/", "_").replace("\\", "_")


def set_aside(folder: Path, entry: Entry, fault: Fault, record: dict[str, Any] | None = None) -> SetAside:
    """Stores the game in which an entry failed, and its traceback."""
    home = entry.path.parent
    place = first_within(home, [fault.place] if fault.place else [])
    path = entry.path if place is None else Path(place[0])
    line = None if place is None else place[1]
    failed = SetAside(
        label=entry.label,
        reason=fault.reason.encode(errors="replace").decode(),
        file=shown_name(str(path.relative_to(home))),
        line=line,
        source=None if line is None else _source_line(path, line),
        move=None if record is None else len(record["moves"]) + 1,
    )
    if failed.position:
        write_json(folder / failed.position, record)
    if fault.details:
        with atomically(folder / SET_ASIDE / f"{_file_stem(entry.label)}.txt") as file:
            file.write(fault.details.encode(errors="replace"))
    return failed


def _source_line(path: Path, number: int) -> str | None:
    lines = text_of(path).split("\n")
    return shortened(lines[number - 1]) if 0 < number <= len(lines) else None
