"""The rows in a tournament's folder: Parquet files that each hold one chunk of deals."""

import io
from bisect import bisect
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import polars as pl

from hatsim.util.errors import InputError
from hatsim.util.files import atomically
from hatsim.util.forks import refuse_if_polars_would_hang

ROWS = "rows"


def as_parquet(rows: pl.DataFrame) -> bytes:
    refuse_if_polars_would_hang()
    data = io.BytesIO()
    rows.write_parquet(data, compression="lz4", statistics=False)
    return data.getvalue()


def from_parquet(parquet: bytes) -> pl.DataFrame:
    refuse_if_polars_would_hang()
    return pl.read_parquet(parquet)


def _chunk_name(first_deal: int, parquet: bytes) -> str:
    """Names a chunk's file. The name carries a checksum, as Parquet does not notice a flipped bit."""
    return f"deals-{first_deal:010d}-{sha256(parquet).hexdigest()[:12]}.parquet"


def first_deal_of(path: Path) -> int:
    return int(path.name.split("-")[1])


def chunk_files(folder: Path) -> list[Path]:
    return sorted((folder / ROWS).glob(f"deals-{'[0-9]' * 10}-*.parquet"))


def write_chunk(folder: Path, first_deal: int, parquet: bytes) -> None:
    with atomically(folder / ROWS / _chunk_name(first_deal, parquet)) as file:
        file.write(parquet)


def discard_chunks(folder: Path, kept: Container[int]) -> None:
    """Deletes all chunks but those whose first deals are in `kept`."""
    for path in chunk_files(folder):
        if first_deal_of(path) not in kept:
            path.unlink()


def read_chunk(path: Path) -> pl.DataFrame | None:
    """Returns a chunk's rows, or None if it is damaged."""
    try:
        parquet = path.read_bytes()
    except OSError:
        return None
    if path.name != _chunk_name(first_deal_of(path), parquet):
        return None
    return from_parquet(parquet)


def sound_chunk(path: Path) -> pl.DataFrame:
    """Returns a chunk's rows, and refuses a damaged one."""
    rows = read_chunk(path)
    if rows is None:
        raise InputError(f"{path} is damaged; repeat the run's command, which plays that part again")
    return rows


def recover(
    folder: Path,
    sizes: Mapping[int, int],
    columns: list[str],
    take: Callable[[pl.DataFrame], None],
    rare_columns: Container[str] = (),
) -> set[int]:
    """Passes the complete chunks to `take`, returns their first deals, and deletes the other chunks.

    `sizes` has the number of rows of each chunk, by its first deal. Beside `columns`, it may have rare ones.
    """
    kept = set()
    for path in chunk_files(folder):
        first_deal = first_deal_of(path)
        rows = read_chunk(path)
        is_wanted = first_deal in sizes and first_deal not in kept
        found = [] if rows is None else [name for name in rows.columns if name not in rare_columns]
        # Rows from before a column was added are played again, to the same games.
        if is_wanted and rows is not None and found == columns and len(rows) == sizes[first_deal]:
            kept.add(first_deal)
            take(rows)
        else:
            path.unlink()
    return kept


def rows_of_deals(folder: Path, deals: Iterable[int]) -> list[pl.DataFrame]:
    """Reads the chunks that would hold these deals."""
    files = chunk_files(folder)
    first_deals = [first_deal_of(path) for path in files]
    indices = {bisect(first_deals, deal) - 1 for deal in deals}
    return [sound_chunk(files[index]) for index in sorted(indices) if index >= 0]


def stacked(chunks: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Joins chunks of rows. The rare columns that some of them lack are zero there."""
    widest = max(chunks, key=lambda chunk: chunk.width).schema
    return pl.concat([_widened(chunk, widest) for chunk in chunks])


def _widened(chunk: pl.DataFrame, schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    zeros = [pl.lit(0, kind).alias(name) for name, kind in schema.items() if name not in chunk.columns]
    return chunk.with_columns(zeros).select(list(schema)) if zeros else chunk


def give_all_chunks_the_same_columns(folder: Path) -> None:
    """Rewrites the chunks that lack another's rare columns, so that one scan can read all the files."""
    schemas = {path: pl.read_parquet_schema(path.read_bytes()) for path in chunk_files(folder)}
    if not schemas:
        return
    widest = max(schemas.values(), key=len)
    for path, schema in schemas.items():
        if len(schema) < len(widest):
            write_chunk(folder, first_deal_of(path), as_parquet(_widened(sound_chunk(path), widest)))
            path.unlink()


def read_rows(folder: Path, at_least: int) -> pl.DataFrame:
    files = chunk_files(folder)
    if not files:
        raise InputError(f"the rows in {folder} are gone; a tournament keeps them if it is given out=FOLDER")
    rows = stacked([sound_chunk(path) for path in files])
    if len(rows) < at_least:
        raise InputError(f"rows are missing from {folder}; repeat the run's command, which plays them again")
    return rows
