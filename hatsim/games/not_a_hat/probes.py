"""Judging a move by what its player said, when asked apart, that the gift is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from hatsim.compiled.jit import Array, Record
from hatsim.engine.decision import INTENTS, UNKNOWN, probes_in
from hatsim.engine.probing import Probing, delay_group
from hatsim.engine.state import NONE, UNDECLARED
from hatsim.games.not_a_hat.counters import DELAY_SUFFIXES, RARE_COLUMNS
from hatsim.games.not_a_hat.state import ACCEPTED, CLAIMED, DREW, REFUSED, TURNED
from hatsim.util.text import tidy


def delay_of(state: Record, is_hearsay_useful: bool = True) -> int:
    """Counts the mover's decisions since the gift was shown, or was accepted under its true name.

    Without `is_hearsay_useful`, an acceptance tells the name only if the claim was the mover's own.
    """
    mover = int(state["public"]["to_move"])
    gift = int(state["public"]["gift"])
    truth = int(state["item"][gift])
    log = state["log"]
    logged = int(state["bookkeeping"]["logged"])
    decisions = 0
    for number in reversed(range(max(0, logged - len(log)), logged)):
        kind, seat, other, card, item, *_ = log.item(number % len(log))
        is_heard = kind == ACCEPTED and item == truth and (is_hearsay_useful or other == mover)
        if card == gift and (is_heard or kind in (DREW, TURNED)):
            break
        if seat == mover and kind in (CLAIMED, ACCEPTED, REFUSED):
            decisions += 1
    return decisions


@contextmanager
def _judging(notation: Any, state: Record, note: dict[str, Any], counter_rows: Array) -> Iterator[None]:
    public = state["public"]
    seat = int(public["to_move"])
    is_claim = public["claim"] == NONE
    answers = [answer and tidy(answer) for answer in probes_in(note)]
    truth = notation.name(state["item"][public["gift"]])
    counted = _probe_columns(answers, truth, delay_of(state)) if answers else []

    yield  # Only a claim that has been played shows the item that it named or pointed at.

    if answers and answers[0]:
        note["believed"] = answers[0]
    if is_claim:
        if answers and note.get("intent", UNKNOWN) == UNKNOWN:
            note["intent"] = intent_of(notation.name(public["claim"]), answers[0])
        intent = tidy(str(note["intent"]))
        counter_rows["intent"] = INTENTS.index(intent) if intent in INTENTS else UNDECLARED
        counter_rows["inferred"] = UNDECLARED
        if intent not in INTENTS:
            counted.append("claims_of_unknown_intent")
    elif note.get("intent") == UNKNOWN:
        del note["intent"]  # an answer has none
    for column in counted:
        counter_rows["has_rare"] = True
        counter_rows["rare"][:, seat, RARE_COLUMNS.index(column)] += 1


def intent_of(claim: str, belief: str | None) -> Literal["sincere", "guess", "lie"]:
    if not belief:
        return "guess"
    return "sincere" if claim == belief else "lie"


def _probe_columns(answers: Sequence[str | None], truth: str, delay: int) -> list[str]:
    """Returns the columns that a probe adds one to."""
    suffix = DELAY_SUFFIXES[delay_group(delay)]
    columns = [f"probes_{suffix}"]
    if answers[0] == truth:
        columns.append(f"right_probes_{suffix}")
    if not answers[0]:
        columns.append("dont_know_probes")
    if len(answers) > 1:
        columns.append("repeated_probes")
        if answers[1] != answers[0]:
            columns.append("disagreeing_probes")
    return columns


PROBING = Probing(_judging, delay_of)
