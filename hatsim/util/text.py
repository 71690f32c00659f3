"""Reading text as people type and save it."""

import unicodedata
from pathlib import Path

from hatsim.util.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def tidy(text: str) -> str:
    """Normalizes letter case, spacing and Unicode form."""
    if not text.isascii():
        visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(text.lower().split())


def printable(text: str) -> str:
    """Text with control characters escaped, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text in UTF-8, UTF-16, UTF-32 or Windows-1252, with line ends as newlines."""
    import charset_normalizer  # slow to import, and most commands read no file

    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes // 2**20} MiB; split it")
    # The default threshold, 0.2, refuses short lists with many accents.
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise InputError(f"{path} is not text in a known encoding; save it as UTF-8")
    text = str(match)
    if "\0" in text:
        raise InputError(f"{path} is not a text file")
    # Files that were joined together carry a byte-order mark at each seam.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
