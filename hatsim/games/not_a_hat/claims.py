"""A game of That's Not a Hat as one row per answered claim."""

from collections.abc import Iterator
from typing import Any

from hatsim.core.records import parse_record
from hatsim.core.replay import replay_steps, setup_of
from hatsim.core.session import Session
from hatsim.engine.decision import probe_columns
from hatsim.games.not_a_hat.probes import delay_of


def claim_rows(stored: dict[str, Any]) -> Iterator[dict[str, Any]]:
    record = parse_record(stored)
    session = Session(setup_of(record, {}), 0)
    givers_delay = 0
    for number in replay_steps(session, record):
        if number == len(record.moves):
            continue
        view: Any = session.view()
        if view.claim is None:
            givers_delay = delay_of(session.state)
            continue
        truth = view.objects[session.state["item"][view.gift.id]]
        declared = record.annotations.get(number - 1, {})
        by_receiver = record.annotations.get(number, {})
        names = record.carried["players"]
        yield {
            "move": number,
            "round": view.round,
            "giver": view.giver,
            "receiver": view.seat,
            "giver_bot": names[view.giver],
            "receiver_bot": names[view.seat],
            "claim": view.claim,
            "truth": truth,
            "is_true": view.claim == truth,
            "tone": view.tone,
            "accepted": record.moves[number] == "accept",
            "intent": declared.get("intent"),
            "believed": declared.get("believed"),
            "delay": givers_delay,
            **probe_columns(declared),
            "receiver_believed": by_receiver.get("believed"),
            "receiver_delay": delay_of(session.state),
            **{f"receiver_{name}": value for name, value in probe_columns(by_receiver).items()},
        }
