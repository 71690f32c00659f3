"""Runs `hatsim exploit` where the best response is known, and prints the table of docs/reference/exploit.md.

pip install ./docs/kuhn open_spiel
python experiments/training/known_gains.py
"""

from tempfile import TemporaryDirectory

from kuhn_nash_conv import GAME, nash_conv, nash_conv_of
from one_pass import KnownGain, against_a_doubter, against_a_liar
from open_spiel.python.policy import TabularPolicy

import hatsim_agents

STEPS = {"not_a_hat": 100_000, "kuhn": 600_000}


def print_row(name: str, game: str, known: KnownGain) -> None:
    gain = hatsim_agents.exploit(game=game, steps=STEPS[game], **known.attack).gain
    found = f"{gain['value']:z.3f} ({gain['low']:z.3f} to {gain['high']:z.3f})"
    print(f"| {name} | {known.gain:z.3f} | {found} |", flush=True)


def main() -> None:
    for doubts in (0.3, 0.5, 0.7):
        print_row(f"One pass, refuses {doubts:.0%}", "not_a_hat", against_a_doubter(doubts))
    for lies in (0.1, 0.25, 0.4):
        print_row(f"One pass, lies {lies:.0%}", "not_a_hat", against_a_liar(lies))

    print_row("Kuhn, `equilibrium`", "kuhn", KnownGain(0, {"bot": "equilibrium"}))
    print_row("Kuhn, `random`", "kuhn", KnownGain(nash_conv_of(TabularPolicy(GAME)), {"bot": "random"}))
    with TemporaryDirectory() as folder:
        hatsim_agents.train("kuhn", against="random", steps=50_000, evaluations=1, out=folder)
        trained = KnownGain(nash_conv(folder), {"bot": folder})
        print_row("Kuhn, a policy trained against `random`", "kuhn", trained)


if __name__ == "__main__":
    main()
