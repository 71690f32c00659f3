"""`hatsim replay`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hatsim.errors import InputError, RecordError

if TYPE_CHECKING:
    pass


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One record, or one per line.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only a line with each record's result.")
    ] = False,
) -> None:
    """Check game records and tell them move by move."""
    from hatsim.records import read_numbered_records

    records = read_numbered_records(file)
    differences = []
    for number, (line, record) in enumerate(records, 1):
        where = f"{file}, record {number} (line {line})" if len(records) > 1 else str(file)
        try:
            difference = _replay(record, as_json, f"Record {number}: " if len(records) > 1 else "")
        except InputError as error:
            raise RecordError(f"{where}: {error}") from None
        if difference:
            differences.append(f"{where}: {difference}")
    if differences:
        raise RecordError("\n".join(differences))


def _replay(stored: dict[str, Any], as_json: bool, heading: str) -> str | None:
    """Prints one record, and returns how its stored result differs."""
    from hatsim import replay as replaying
    from hatsim.game import Game
    from hatsim.records import parse_record
    from hatsim.text import printable

    record = parse_record(stored)
    if as_json:
        game = replaying.game_of(Game, record, 0, {})
        print(json.dumps(replaying.result_of(game)))
    else:
        game = Game._undealt(replaying.setup_of(record, {}), 0)
        note = printable(f" ({record.carried['note']})") if "note" in record.carried else ""
        print(f"{heading}{game._setup.definition.title}, {game.players} players{note}")
        for line in replaying.tell(game, record):
            print(line)
        print("\n".join(replaying.ending(game, replaying.names_in(record, game.players))), end="\n\n")
    return replaying.disagreement(game, record)
