"""Trains That's Not a Hat against bluffers and in self-play, and counts what the policies do.

python experiments/training/train_not_a_hat.py
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from train_runs import CURVE, FRESH_SEED, SEEDS, judge, plot_curves, shown, train

import hatsim
from hatsim.bots.protocol import Question
from hatsim_agents.policies.policy import Policy

RIVAL = "bluffer(capacity=3)"
FIGURES = (
    *("bluff_rate", "bluff_rate_confident", "bluff_rate_cautious"),
    *("bluff_success", "call_precision", "call_recall"),
)
REFUSE, FIRST_CLAIM = 2, 3
WATCHED_GAMES = 2000


def relation(view: Any, name: str) -> str:
    """What a name is to the seat."""
    cards = [card for column in view.columns for card in column]
    penalties = (card for row in view.penalty_cards for card in row)
    if name in (view.shop_top, *penalties, *(card.face for card in cards)):
        return "in sight"
    if name == view.gift.recalled:
        return "the gift"
    return "another card" if name in (card.recalled for card in cards) else "unknown"


def name_claimed(view: Any, action: int) -> str:
    number, columns = (action - FIRST_CLAIM) // 2, view.columns
    cards = [*(card for column in columns[view.seat :] + columns[: view.seat] for card in column), view.gift]
    return str([*view.objects, *(card.face or card.recalled for card in cards)][number])


class Watched(Policy):
    cases: ClassVar[Counter[str]] = Counter()
    hits: ClassVar[Counter[str]] = Counter()

    def act_together(self, questions: Sequence[Question]) -> list[int]:
        actions = super().act_together(questions)
        for (_, view, _), action in zip(questions, actions, strict=True):
            self.count(view, action)
        return actions

    def count(self, view: Any, action: int) -> None:
        gift = "forgotten" if view.gift.recalled is None else "heard" if view.gift.heard else "seen"
        if view.claim is None:
            named = relation(view, name_claimed(view, action))
            marks = {
                f"gift {gift}, names {kind}": named == kind
                for kind in ("the gift", "another card", "unknown", "in sight")
            }
            marks[f"gift {gift}, is confident"] = (action - FIRST_CLAIM) % 2 == 0
        else:
            case = f"gift {gift}, told {relation(view, view.claim)}"
            marks = {f"{case}{tone}, refuses": action == REFUSE for tone in ("", f" {view.tone}")}
        self.cases.update(marks.keys())
        self.hits.update(case for case, is_hit in marks.items() if is_hit)


class Scripted:
    """The learned rules as a script, with the same memory. It shows how much of the win rate they explain."""

    view_memory = "slots(capacity=3)"

    def __init__(self, invents: str) -> None:
        self.invents = invents

    def act(self, view: Any, rng: np.random.Generator) -> str:
        recalled = view.gift.recalled
        if view.claim is not None:
            return (
                "accept"
                if relation(view, view.claim) == ("the gift" if recalled else "unknown")
                else "refuse"
            )
        if recalled:
            return f"claim {recalled}"
        names = [view.objects[number] for number in rng.permutation(len(view.objects))[:4]]
        if self.invents == "another card":
            names = [card.recalled for column in view.columns for card in column if card.recalled] + names
        return f"claim {next((name for name in names if relation(view, name) == self.invents), names[-1])}"


def compare_scripts() -> None:
    for invents in ("unknown", "another card"):
        bots = [Scripted(invents), *[RIVAL] * 3]
        summary = hatsim.tournament("not_a_hat", bots, games=WATCHED_GAMES, seed=FRESH_SEED).summary
        print(f"A script whose bluffs name {invents}: wins {shown(summary['bots']['Scripted']['win_rate'])}")


def watch(runs: list[Path]) -> None:
    columns = []
    for run in runs:
        Watched.cases, Watched.hits = Counter(), Counter()
        hatsim.tournament(
            "not_a_hat", [Watched(path=run), *[RIVAL] * 3], games=WATCHED_GAMES, seed=FRESH_SEED
        )
        columns.append({case: f"{Watched.hits[case] / n:.0%} of {n:,}" for case, n in Watched.cases.items()})
    for case in sorted({case for column in columns for case in column}):
        print(f"{case:60}", *(f"{column.get(case, ''):>16}" for column in columns))


def main() -> None:
    against = [train("not_a_hat", f"--against {RIVAL} --steps 500000 {CURVE}", seed) for seed in SEEDS]
    alone = train("not_a_hat_self", CURVE)
    for run in (*against, alone):
        figures = judge(run, RIVAL)
        print("   ", ", ".join(f"{name} {shown(figures[name])}" for name in FIGURES if figures[name]))
    watch([*against, alone])
    compare_scripts()
    groups = {"Trained against them": against, "Self-play": [alone]}
    plot_curves("not_a_hat", "That's Not a Hat, against three of bluffer", groups, par=1 / 4)


if __name__ == "__main__":
    main()
