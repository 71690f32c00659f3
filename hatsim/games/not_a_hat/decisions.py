"""What That's Not a Hat adds to the rows of decisions: the gift, what was recalled of it, and the answer."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array, array_of, entry_point
from hatsim.engine.decision_facts import Columns, DecisionFacts
from hatsim.engine.state import NONE, is_sealed
from hatsim.games.not_a_hat.sealing import seal_items
from hatsim.games.not_a_hat.state import STATE


def _write_aliases(states: Array, aliases: Array) -> None:
    for row in range(len(states)):
        seat = states[row].public.to_move
        if is_sealed(states[row], seat):
            seal_items(states[row], seat, aliases[row])


@cache
def _alias_writer() -> Callable[[Array, Array], None]:
    return entry_point(_write_aliases, array_of(STATE), array_of(np.int8, 2))


def _before(setup: Any, states: Array, recalled: Array) -> Columns:
    moves = np.arange(len(states))
    public = states["public"]
    gifts = public["gift"]
    # By item, what the mover's view calls it. The last entry serves the index NONE.
    aliases = np.tile(np.array([*range(setup.options.items), NONE], np.int8), (len(states), 1))
    are_sealed = states["bookkeeping"]["sealed"] >> public["to_move"] & 1 != 0
    if are_sealed.any():
        _alias_writer()(states, aliases)
    return {
        "truth": states["item"][moves, gifts],
        "recalled": recalled[moves, gifts],
        "age": setup.hidden_cards(states, public["to_move"]).ages[:, -1],
        "claim": public["claim"].copy(),
        "aliases": aliases,
        "is_sealed": are_sealed,
    }


def _complete(setup: Any, columns: Columns) -> Columns:
    """Claims and answers alternate, and both rows of a pass get its outcome."""
    moves = np.arange(len(columns["played"]))
    answers = moves | 1
    claims = columns["claim"][answers]
    names = np.array([*setup.notation.names, None], object)
    aliases = columns["aliases"]
    facts = {
        "truth": names[aliases[moves, columns["truth"]]],
        "recalled": names[aliases[moves, columns["recalled"]]],
        "age": columns["age"],
        "claim": names[aliases[moves, claims]],
        "is_true": claims == columns["truth"][answers],
        "accepted": columns["played"][answers] == "accept",
    }
    played = columns["played"].copy()
    beliefs = {name: columns[name].copy() for name in ("believed", "believed_again")}
    items = {name: item for item, name in enumerate(setup.notation.names)}
    for move in np.flatnonzero(columns["is_sealed"]).tolist():
        if played[move].startswith("claim "):
            tone = played[move].split()[-1]
            played[move] = f"claim {facts['claim'][move]} {tone}"
        for believed in beliefs.values():
            if believed[move] in items:
                believed[move] = names[aliases[move, items[believed[move]]]]
    return facts | beliefs | {"played": played}


def _of_claim(setup: Any, columns: Columns, index: int) -> dict[str, Any]:
    found: dict[str, Any] = {"age": int(columns["age"][index])}
    for role, move in (("giver", index), ("receiver", index + 1)):
        found[f"{role}_has_model"] = bool(columns["has_model"][move])
        found[f"{role}_recalled"] = setup.notation.name(columns["recalled"][move])
    return found


COLUMNS = {"truth": str, "recalled": str, "age": int, "claim": str, "is_true": bool, "accepted": bool}
DECISION_FACTS = DecisionFacts(COLUMNS, _before, _complete, _of_claim)
