"""Recall by delay: how often an agent names its gift correctly, worked out from its moves alone.

A name's *delay* is the number of decisions that the seat has made since the name was last shown, or usefully
heard. At a delay of 0 it is in the view at hand.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hatsim.core.session import Session
from hatsim.core.tasks import Task
from hatsim.engine.probing import DELAYS, delay_group
from hatsim.statistics.intervals import SHARE, Estimate, share_by_group
from hatsim.statistics.seeds import across_seeds
from hatsim.suite.seating import AGENT
from hatsim.tournaments.kept_moves import ACTIONS
from hatsim.tournaments.schedule import Schedule

SAMPLED_GAMES = 200


class Need(NamedTuple):
    """A decision of the agent's. Each turns on the name of the gift."""

    delay: int
    is_claim: bool
    is_named_correctly: bool


def kept_games(task: Task) -> int:
    """Returns how many of the task's games an evaluation must keep the moves of."""
    return SAMPLED_GAMES if task.cards else 0


def needs_in(session: Session, actions: Sequence[int], seat: int, is_hearsay_useful: bool) -> Iterator[Need]:
    """Plays a game's actions in a session that has just been dealt, and yields the seat's decisions."""
    probing = session.setup.definition.probing
    assert probing is not None  # every memory task is of a game that has it
    for action in actions:
        if session.mover == seat:
            view: Any = session.view()
            truth = view.objects[session.state["item"][view.gift.id]]
            said, _, _ = session.action_name(action).rpartition(" ")  # without the tone
            delay = probing.delay(session.state, is_hearsay_useful)
            yield Need(delay, view.claim is None, said == f"claim {truth}")
        session.play(action)


def needs_by_game(task: Task, schedule: Schedule, rows: pl.DataFrame) -> Iterator[list[Need]]:
    """Yields the agent's decisions in each game whose moves the rows keep."""
    games = rows.select("deal", ACTIONS).drop_nulls()
    seats = dict(rows.filter(bot=AGENT).select("deal", "seat").iter_rows())
    session = Session(schedule.setup, schedule.seed)
    for deal, actions in games.iter_rows():
        session.begin(schedule.seed, deal)
        session.deal()
        yield list(needs_in(session, actions, seats[deal], task.is_hearsay_useful))


def recall_in(task: Task, schedule: Schedule, rows: pl.DataFrame) -> dict[str, Any] | None:
    """Returns the share of true claims in one tournament: in all, and by delay. A game is one observation."""
    if not kept_games(task):
        return None
    games = list(needs_by_game(task, schedule, rows))
    claims = np.zeros((len(games), len(DELAYS)), np.int64)
    correct = np.zeros_like(claims)
    for game, needs in enumerate(games):
        for need in needs:
            column = delay_group(need.delay)
            claims[game, column] += need.is_claim
            correct[game, column] += need.is_named_correctly
    return {
        "games": len(games),
        "accuracy": share_by_group(correct.sum(axis=1), claims.sum(axis=1)),
        "by_delay": dict(zip(DELAYS, map(share_by_group, correct.T, claims.T), strict=True)),
        "claims": dict(zip(DELAYS, claims.sum(axis=0).tolist(), strict=True)),
    }


def combined_recall(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any] | None:
    """Combines the seeds of an agent, as their scores are."""
    recalls = [run["recall"] for run in runs if run.get("recall")]
    if not recalls:
        return None
    return {
        "games": min(recall["games"] for recall in recalls),
        "accuracy": _mean([recall["accuracy"] for recall in recalls]),
        "by_delay": {delay: _mean([recall["by_delay"][delay] for recall in recalls]) for delay in DELAYS},
        "claims": {delay: sum(recall["claims"][delay] for recall in recalls) for delay in DELAYS},
    }


def _mean(estimates: Sequence[Estimate | None]) -> Estimate | None:
    if len(estimates) == 1:
        return estimates[0]
    return across_seeds(estimates, SHARE, same_deals=True)
