"""A tournament's statistics for recorded games, whoever played them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from hatsim.engine.matches import OUTCOME
from hatsim.errors import InputError, RecordError
from hatsim.files import write_json
from hatsim.game import Game
from hatsim.records import ParsedRecord, parse_record, read_numbered_records
from hatsim.replay import disagreement, names_in, replay_steps, setup_of
from hatsim.tournaments import folder as store
from hatsim.tournaments.entrants import MAX_BOTS
from hatsim.tournaments.identity import versions
from hatsim.tournaments.referee import count_moves, write_outcome
from hatsim.tournaments.results import Results
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.run import claiming
from hatsim.tournaments.schedule import MAX_CHUNK_DEALS
from hatsim.tournaments.statistics import Tally
from hatsim.tournaments.tournament import Place

Source = str | PathLike[str] | Iterable[Mapping[str, Any]]


def _located(source: Source) -> Iterator[tuple[str, Any]]:
    if not isinstance(source, str | PathLike):
        yield from ((f"record {number}", record) for number, record in enumerate(source, 1))
        return
    root = Path(source)
    inside = (path for path in sorted(root.rglob("*")) if path.suffix.lower() in (".json", ".jsonl"))
    for path in (path for path in inside if path.name[0] != ".") if root.is_dir() else [root]:
        yield from ((f"{path}, line {line}", record) for line, record in read_numbered_records(path))


class _Games:
    """The games of records that are over, counted as a tournament counts its own."""

    def __init__(self) -> None:
        self.deals: dict[object, list[tuple[list[int], Any, Any]]] = {}
        self.labels: dict[str, int] = {}
        self.unfinished, self.digest = 0, sha256()
        self.first: tuple[str, Game] | None = None

    def add(self, where: str, record: ParsedRecord) -> None:
        game = Game._undealt(setup_of(record, {}), 0)
        rules = game._setup.definition.kernels
        outcomes, ledgers = np.zeros(1, OUTCOME), np.zeros(1, rules.LEDGER)
        count_moves(game, ledgers)
        for _ in replay_steps(game, record):
            pass
        if wrong := disagreement(game, record):
            raise RecordError(wrong)
        if not game.is_over:
            self.unfinished += 1
            return
        self._check_alike(where, game)
        game._calls.close_ledger(game._states, ledgers)
        write_outcome(game, outcomes[0])
        line_up = [self.labels.setdefault(name, len(self.labels)) for name in names_in(record, game.players)]
        if len(self.labels) > MAX_BOTS:
            raise RecordError(f"the records name more than the limit of {MAX_BOTS} players")
        # Games of one deal count as one observation.
        deal = json.dumps(record.carried["deal"]) if "deal" in record.carried else object()
        self.deals.setdefault(deal, []).append((line_up, outcomes, ledgers))
        self.digest.update(json.dumps(game.to_record()).encode())

    def _check_alike(self, where: str, game: Game) -> None:
        place, first = self.first = self.first or (where, game)
        ours, theirs = {"game": game.name} | game.options, {"game": first.name} | first.options
        free = ("first", *game._setup.options.caps, *game._setup.options.files)
        for name in ours:
            if name not in free and ours[name] != theirs[name]:
                raise RecordError(
                    f"it has {name}={ours[name]}, but {place} has {name}={theirs[name]}; "
                    "figures are for one kind of table, so keep such records apart"
                )


def results_of_records(source: Source, out: str | PathLike[str] | None) -> Results:
    games = _Games()
    for where, stored in _located(source):
        try:
            games.add(where, parse_record(stored))
        except InputError as error:
            raise RecordError(f"{where}: {error}") from None
    if games.first is None:
        raise RecordError(f"there is no record of a whole game; {games.unfinished} unfinished were found")
    setup, labels, deals = games.first[1]._setup, list(games.labels), list(games.deals.values())
    description = {
        "format": store.FORMAT,
        "game": setup.definition.name,
        "game_version": setup.definition.version,
        "options": setup.options.model_dump(),
        "seed": None,
        "planned_games": sum(map(len, deals)),
        "specs": dict.fromkeys(labels, "recorded"),
        "entrants": [],
        "records": games.digest.hexdigest()[:16],
        "versions": versions(),
        "title": None,
        "config": None,
    }
    place = Place(out)
    tally = Tally(setup.definition.statistics(setup.options), labels, setup.players, setup.options.sides)
    with claiming(place.path, description):
        for start in range(0, len(deals), MAX_CHUNK_DEALS):
            chunk = list(enumerate(deals[start : start + MAX_CHUNK_DEALS], start))
            line_ups, outcomes, ledgers = zip(*(game for _, deal in chunk for game in deal), strict=True)
            within = [(number, turn % 128) for number, deal in chunk for turn in range(len(deal))]
            places = np.vstack([tally.games + np.arange(len(within)), np.transpose(within)])
            rows = rows_of(setup, labels, places, np.array(line_ups), np.hstack(outcomes), np.hstack(ledgers))
            store.write_chunk(place.path, start, store.as_parquet(rows))
            tally.add(rows)
        summary: dict[str, Any] = description | {"complete": True} | tally.summary()
        summary["warnings"] += [f"{games.unfinished} unfinished games are left out."] * bool(games.unfinished)
        write_json(place.path / store.SUMMARY, summary)
        results = Results(summary, place.path)
        results._owner = place
        if out is not None:
            results.save_report(place.path)
    return results
