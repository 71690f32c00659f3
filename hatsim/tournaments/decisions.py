"""A run's decisions as frames, from the moves that were noted while its games were played again."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.engine.decision import TEXTS
from hatsim.engine.decision_facts import Columns
from hatsim.engine.setup import Setup
from hatsim.engine.state import NONE
from hatsim.tournaments.list_columns import as_lists, joined, lists_of_structs
from hatsim.tournaments.notebook import DECLARED, Noted, bits_of
from hatsim.tournaments.rerun import Replayed

FRAME_BYTES = 2**25
ROW_BYTES = 2000
"""Room for all of a row but its observation."""
_RECALLED = pl.Struct({"card": pl.Int8, "item": pl.String, "sureness": pl.Float32, "heard": pl.Boolean})
_TENSORS = ("observation", "action_mask")
_KINDS = {str: pl.String, int: pl.Int64, bool: pl.Boolean}
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("game", "deal", "move", "seat"), pl.Int64),
    "bot": pl.String,
    "observation": pl.List(pl.Float32),
    "action_mask": pl.List(pl.Int8),
    "action": pl.Int64,
    "played": pl.String,
    "recall": pl.List(_RECALLED),
    **dict.fromkeys(("believed", "intent"), pl.String),
    "times_probed": pl.Int64,
    **dict.fromkeys(("believed_again", *TEXTS), pl.String),
    "win": pl.Float64,
    "score": pl.Int64,
}


def frames_of(setup: Setup, batches: Iterable[Replayed]) -> Iterator[pl.DataFrame]:
    """Yields whole games in frames of a bounded size. With no games, it yields one empty frame."""
    schema = dict(_SCHEMA)
    if setup.definition.decision_facts:
        for name, column_type in setup.definition.decision_facts.columns.items():
            schema[name] = _KINDS[column_type]
    ragged: set[str] = set()
    has_yielded = False
    frames = (
        (_frame(setup, batch.noted, batch.rows, schema), batch.starts)
        for batch in batches
        if batch.noted and batch.noted.tensors
    )
    for parts in _regrouped(frames):
        columns = {name: joined([part[name] for part in parts]) for name in schema}
        # Files can be read together only if their types agree, so a column that was ragged once stays so.
        ragged |= {name for name in _TENSORS if columns[name].dtype == pl.List}
        for name in ragged:
            columns[name] = as_lists(columns[name])
        yield _in_chunks(pl.DataFrame(list(columns.values())), columns["observation"].chunk_lengths())
        has_yielded = True
    if not has_yielded:
        yield pl.DataFrame(schema=schema)


def _in_chunks(frame: pl.DataFrame, lengths: list[int]) -> pl.DataFrame:
    """Cuts all columns alike. Polars would otherwise copy the observations before it writes them."""
    whole = pl.DataFrame([column if column.name == "observation" else column.rechunk() for column in frame])
    edges = [0, *accumulate(lengths)]
    return pl.concat([whole[start:end] for start, end in pairwise(edges)], rechunk=False)


def _regrouped(frames: Iterable[tuple[pl.DataFrame, Array]]) -> Iterator[list[pl.DataFrame]]:
    """Cuts frames, given with the starts of their games, into groups of just over `FRAME_BYTES`."""
    parts: list[pl.DataFrame] = []
    size = 0
    for frame, starts in frames:
        observations = frame["observation"]
        lengths = observations.arr.len() if observations.dtype == pl.Array else observations.list.len()
        row_bytes = ROW_BYTES + 4 * lengths.to_numpy()
        first_unused = 0
        for start, end in pairwise(starts.tolist()):
            size += int(row_bytes[start:end].sum())
            if size > FRAME_BYTES:
                yield [*parts, frame[first_unused:end]]
                first_unused = end
                parts = []
                size = 0
        if first_unused < len(frame):
            parts.append(frame[first_unused:])
    if parts:
        yield parts


def _frame(setup: Setup, noted: Noted, seat_rows: pl.DataFrame, schema: Mapping[str, Any]) -> pl.DataFrame:
    """Returns the decisions of some games, given the tournament's rows for them."""
    games = noted.columns["game"]
    of_movers = seat_rows.select("game", "deal", "seat", "bot", "win", "score")
    of_movers = of_movers[games * setup.players + noted.columns["seat"]]
    arrays = {name: noted.columns[name] for name in DECLARED}
    arrays["move"] = 1 + np.arange(len(games)) - np.searchsorted(games, games)
    if setup.definition.decision_facts:
        arrays |= setup.definition.decision_facts.complete(setup, noted.columns)
    columns = {column.name: column.cast(schema[column.name]) for column in of_movers}
    for name, array in arrays.items():
        columns[name] = pl.Series(array.tolist() if array.dtype == object else array, dtype=schema[name])
    actions = noted.columns["action"]
    columns["action"] = pl.Series(actions).scatter(np.flatnonzero(actions == NONE), None)
    columns["recall"] = _recall_column(setup, noted.columns)
    for name in _TENSORS:
        columns[name] = joined([part[name] for part in noted.tensors])
    return pl.DataFrame([column.alias(name) for name, column in columns.items()])


def _recall_column(setup: Setup, columns: Columns) -> pl.Series:
    moves, cards = np.nonzero(bits_of(columns["recall.cards"]))
    items, item_places = np.unique(columns["recall.item"][moves, cards], return_inverse=True)
    names = pl.Series([setup.notation.belief_name(item) for item in items.tolist()], dtype=pl.String)
    fields = {
        "card": cards.astype(np.int8),
        "item": names.gather(item_places),
        "sureness": columns["recall.sureness"][moves, cards],
        "heard": columns["recall.heard"][moves] >> cards & 1 != 0,
    }
    entries = pl.DataFrame([pl.Series(name, values) for name, values in fields.items()])
    return lists_of_structs(entries, moves, columns["has_model"])
