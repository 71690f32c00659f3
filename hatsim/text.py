"""Reading text as people type and save it."""

import codecs
import unicodedata
from pathlib import Path

from hatsim.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def tidy(text: str) -> str:
    """One spelling for text that differs only in letter case, spacing or Unicode form."""
    if not text.isascii():
        visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(text.lower().split())


def printable(text: str) -> str:
    """Text with control characters escaped, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def read_text(path: Path, max_bytes: int) -> str:
    """A file's text in any common encoding, with line ends as newlines."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes // 2**20} MiB; split it")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not text in a known encoding; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path} is not a text file")
    # Files that were joined together carry a byte-order mark at each seam.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    head = data[:200]
    if head.count(0) > len(head) // 4:  # UTF-16 with no mark: Latin letters have a zero byte each
        return data.decode("utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
