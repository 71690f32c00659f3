"""Plots and tables as files of their own."""

from os import PathLike
from pathlib import Path

from hatsim import plots
from hatsim.reports.formats import FORMATS
from hatsim.reports.kinds import Reported, contents_of
from hatsim.util.errors import InputError, unknown
from hatsim.util.files import atomically

FIGURE_KINDS = ("svg", "pdf")
TABLE_KINDS = tuple(FORMATS)


def export_figures(results: Reported, folder: str | PathLike[str], kind: str) -> list[Path]:
    """Writes each plot as NAME.svg or NAME.pdf, and returns the paths."""
    if kind not in FIGURE_KINDS:
        raise InputError(unknown("figure format", kind, FIGURE_KINDS))
    folder, paths = made(folder), []
    for picture in contents_of(results).pictures:
        paths.append(folder / f"{picture.name}.{kind}")
        plots.save(picture.draw(), paths[-1])
    return paths


def export_tables(results: Reported, folder: str | PathLike[str], kind: str) -> list[Path]:
    """Writes each table as NAME.csv, NAME.md or NAME.tex, and returns the paths."""
    if kind not in TABLE_KINDS:
        raise InputError(unknown("table format", kind, TABLE_KINDS))
    folder, paths = made(folder), []
    for table in contents_of(results).tables:
        paths.append(folder / f"{table.name}.{kind}")
        write_text(paths[-1], FORMATS[kind](table))
    return paths


def made(folder: str | PathLike[str]) -> Path:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return Path(folder)


def write_text(path: Path, text: str) -> None:
    with atomically(path) as file:
        file.write(text.encode(errors="backslashreplace"))
