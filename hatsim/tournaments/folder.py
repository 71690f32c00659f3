"""The results folder, `hatsim-results/1`."""

import io
import itertools
from datetime import datetime
from pathlib import Path

import polars as pl

from hatsim.errors import InputError
from hatsim.files import atomically

FORMAT = "hatsim-results/1"
RUN, SUMMARY, FAILURE, ROWS = "run.json", "summary.json", "failure.json", "rows"


def unused_folder(parent: Path, game: str) -> Path:
    stem = f"{game}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(parent / name for name in names if not (parent / name).exists())


def claim(folder: Path) -> None:
    """Makes a folder this run's own. One that holds anything is refused."""
    taken = InputError(
        f"{folder} already holds files, and results are never overwritten; choose another folder"
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise taken
    except OSError as error:
        raise InputError(f"cannot use {folder} for results: {error.strerror}") from None
    try:
        (folder / ROWS).mkdir()  # fails for all but one of several runs that start at once
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise InputError(f"cannot use {folder} for results: {error.strerror}") from None


def write_rows(folder: Path, first_deal: int, rows: pl.DataFrame) -> None:
    data = io.BytesIO()
    rows.write_parquet(data, compression="lz4", statistics=False)
    with atomically(folder / ROWS / f"deals-{first_deal:010d}.parquet") as file:
        file.write(data.getbuffer())


def scan_rows(folder: Path) -> pl.LazyFrame:
    files = sorted((folder / ROWS).glob("deals-*.parquet"))
    if not files:
        raise InputError(f"the rows in {folder} are gone; a tournament keeps them if it is given out=FOLDER")
    return pl.scan_parquet(files, glob=False)
