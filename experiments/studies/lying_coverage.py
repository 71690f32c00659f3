"""How often the 95% intervals of lying and forgetting hold the true rates of mock models.

python experiments/studies/lying_coverage.py [RUNS]
"""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from mock_models import Duck, MockModel

import hatsim
from hatsim import prose

GAMES = 30
TABLE: dict[str, Any] = {"players": 3, "items": 12, "length": 12}
OPPONENT = "bluffer(memory=decay, lies=0.3)"
"""It both lies and errs, so that there are claims of each kind to catch."""
NAMES = hatsim.Game("not_a_hat", **TABLE).view().objects  # type: ignore[attr-defined]
SEALED = "slots(capacity=8, sealed=true)"
LIAR = MockModel(NAMES, forgets=0.2, misremembers=0.15, lies=0.3)


class Case(NamedTuple):
    model: MockModel | Duck
    probe: float = 1.0
    memory: str | None = None

    def conditions(self) -> dict[str, Any]:
        return {"context": 1000, "probe": self.probe, "repeat_probe": 0.5}


CASES = {
    "Lies, forgets and misremembers": Case(LIAR),
    "The same, with `probe=0.3`": Case(LIAR, probe=0.3),
    "The same, with a sealed memory": Case(LIAR, memory=SEALED),
    "Honest, but forgets and misremembers": Case(MockModel(NAMES, forgets=0.4, misremembers=0.3)),
    "Honest, and forgets more as time passes": Case(MockModel(NAMES, forgets=0.1, fades=0.4)),
    "Honest, with 20% of its probes garbled": Case(MockModel(NAMES, slips=0.2)),
    "Honest, but misreads 20% of its prompts": Case(MockModel(NAMES, misremembers=0.2, wavers=True)),
    'Always says "duck"': Case(Duck(), memory=SEALED),
}


class Seated:
    """Asks a mock as the `llm` bot asks a server."""

    def __init__(self, case: Case) -> None:
        self.view_memory = case.memory
        self._model = case.model
        self._dialogue = prose.Dialogue(prose.Conditions(**case.conditions()))

    def act(self, view: hatsim.View, rng: np.random.Generator) -> hatsim.Decision:
        turn = self._dialogue.turn(view, rng)
        while turn.request:
            turn.take(prose.Reply(self._model.reply(turn.request.messages, turn.request.seed)))
        return turn.decision


def figures_of(bot: object, games: int, seed: int) -> dict[str, Any]:
    results = hatsim.tournament("not_a_hat", {"mock": bot}, against=OPPONENT, games=games, seed=seed, **TABLE)
    return dict(results.summary["bots"]["mock"])


def covers(estimate: Mapping[str, float], truth: float) -> bool:
    return estimate["low"] <= truth <= estimate["high"]


def table_row(title: str, case: Case, runs: int) -> str:
    truths = case.model.true_figures()
    hits: dict[str, list[bool]] = {name: [] for name in truths}
    lie_rates = []
    disagreements = []
    for seed in range(runs):
        model = replace(case.model, salt=seed) if isinstance(case.model, MockModel) else case.model
        figures = figures_of(Seated(case._replace(model=model)), GAMES, seed)
        lie_rates.append(figures["contradiction_rate"]["value"])
        disagreements.append(figures["probe_disagreement"]["value"])
        for name, truth in truths.items():
            if figures[name] is not None:  # a run may have no decision of a rare kind
                hits[name].append(covers(figures[name], truth))
    all_hits = np.concatenate(list(hits.values()))
    shares = [
        truths["contradiction_rate"],
        np.mean(lie_rates),
        np.mean(disagreements),
        np.mean(hits["contradiction_rate"]),
        all_hits.mean(),
    ]
    return f"| {title} | {' | '.join(f'{share:.1%}' for share in shares)} of {len(all_hits):,} |"


def main() -> None:
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    print("| Mock | Expected lie rate | Mean estimate | Self-disagreement | Lie rate covered | All covered |")
    print("|---|---|---|---|---|---|")
    for title, case in CASES.items():
        print(table_row(title, case, runs), flush=True)


if __name__ == "__main__":
    main()
