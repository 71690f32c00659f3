"""Runs self-play where the equilibrium is known, and prints the table of docs/reference/exploit.md.

pip install ./docs/kuhn open_spiel
python experiments/training/known_equilibria.py
"""

from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any

from kuhn_nash_conv import nash_conv
from one_pass import FORGETS, KNOWS, ONE_PASS

import hatsim_agents

SEEDS = (0, 1, 2)
STEPS = 6_000_000
GAMES = 100_000


def trained(game: str, steps: int, **settings: Any) -> Iterator[str]:
    """Yields the folder of each seed's run."""
    for seed in SEEDS:
        with TemporaryDirectory() as folder:
            hatsim_agents.train(game, steps=steps, seed=seed, evaluations=1, out=folder, **settings)
            yield folder


def print_row(name: str, exact: str, steps: int, figures: list[str]) -> None:
    print(f"| {name} | {exact} | {steps:,} | {' | '.join(figures)} |", flush=True)


def one_pass() -> None:
    """The giver, in seat 0, knows the card, and the receiver does not."""
    false_claims = []
    refusals = []
    settings = ONE_PASS | {"memory": [KNOWS, FORGETS]}
    for folder in trained("not_a_hat", STEPS, **settings):
        figures = hatsim_agents.behaviour(folder, games=GAMES)["figures"]
        false_claims.append(f"{figures['false_claim_rate']['value']:.1%}")
        refusals.append(f"{figures['refusal_rate']['value']:.1%}")
    print_row("One pass, false claims", "25%", STEPS, false_claims)
    print_row("One pass, refusals", "50%", STEPS, refusals)


def kuhn() -> None:
    figures = [f"{nash_conv(folder):.3f}" for folder in trained("kuhn", STEPS)]
    print_row("Kuhn poker, exact NashConv", "0", STEPS, figures)


if __name__ == "__main__":
    one_pass()
    kuhn()
