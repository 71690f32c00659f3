"""The files in a folder of entries, and the limits that they run under. Nothing here runs their code."""

import re
import unicodedata
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from hatsim.util.errors import InputError, quoted
from hatsim.util.plugins import source_of
from hatsim.util.text import printable

MAX_FILES = 250
LOAD_MOVES = 6
"""Loading an entry may take as long as this many moves."""
SPARE_MOVES = 4
"""An entry may fall behind the mean time by as long as this many moves take at most."""


@dataclass(frozen=True)
class Limits:
    """What each entry's process may use."""

    move_seconds: float = 5
    mean_seconds: float = 0.05
    megabytes: int = 2048

    @property
    def load_seconds(self) -> float:
        return LOAD_MOVES * self.move_seconds

    def __post_init__(self) -> None:
        ranges = {"move_seconds": (0.001, 86_400), "mean_seconds": (0.001, 86_400), "megabytes": (256, 2**24)}
        for name, (low, high) in ranges.items():
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
                raise InputError(f"{name} is a number from {low} to {high:,}, not {quoted(value)}")


@dataclass(frozen=True)
class Entry:
    """A Python file that may hold a bot."""

    label: str
    path: Path
    digest: str

    @property
    def file_name(self) -> str:
        return shown_name(self.path.name)


@dataclass(frozen=True)
class EntryFolder:
    path: Path
    entries: tuple[Entry, ...]
    others: tuple[str, ...]
    """The names of what is no Python file, and so is not entered."""
    code: dict[str, str]
    """A hash of each Python file, those that begin with an underscore included."""

    @classmethod
    def read(cls, folder: Path) -> "EntryFolder":
        folder = folder.expanduser().resolve()
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder; give the one that holds the entries' .py files")
        visible = [path for path in folder.iterdir() if not _is_litter(path.name)]
        visible.sort(key=lambda path: (shown_name(path.stem), path.name))
        files = [path for path in visible if path.suffix.lower() == ".py" and not path.is_dir()]
        if len(files) > MAX_FILES:
            raise InputError(f"{folder} has {len(files):,} Python files, and the limit is {MAX_FILES}")
        entries: dict[str, Entry] = {}
        for path in files:
            if not path.name.startswith("_"):
                label = shown_name(path.stem).strip() or shown_name(path.name)
                while label.casefold() in entries:  # their logs would be one file on some systems
                    label += "+"
                entries[label.casefold()] = Entry(label, path, _digest_of(path))
        if not entries:
            raise InputError(f"{folder} has no .py files to enter. Its subfolders are not searched")
        entered = {entry.path for entry in entries.values()}
        others = tuple(shown_name(path.name) for path in visible if path not in entered)
        code = {shown_name(path.name): _digest_of(path) for path in files}
        return cls(folder, tuple(entries.values()), others, code)

    def is_imported(self, entry: Entry) -> bool:
        """Whether another file has a line that imports this one."""
        name = re.escape(entry.path.stem)
        importing = re.compile(rf"^[ \t]*(from +|import [\w .,]*)\b{name}\b", re.MULTILINE)
        others = [other.path for other in self.entries if other != entry]
        return any(importing.search(text_of(path)) for path in others)


def shown_name(name: str) -> str:
    """A file's name as text that is alike on all systems: macOS stores accents apart from their letters."""
    return printable(unicodedata.normalize("NFC", name))


def text_of(path: Path) -> str:
    """A file's code, or nothing if it cannot be read. Loading the file then says why."""
    try:
        return source_of(path) if path.is_file() else ""
    except (OSError, InputError):
        return ""


def _is_litter(name: str) -> bool:
    """Whether Python, an editor or an archiver left it, as with `__pycache__` and `._bot.py`."""
    return name.startswith((".", "__", "~", "#")) or name.endswith("~")


def _digest_of(path: Path) -> str:
    return sha256(text_of(path).encode(errors="replace")).hexdigest()[:16]
