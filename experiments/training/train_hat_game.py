"""Trains Hat Game teams in self-play, and measures how often their first guess is right.

python experiments/training/train_hat_game.py
"""

from train_runs import FRESH_SEED, GAMES, NO_CURVE, SEEDS, shown, spec, train

import hatsim

ARGUMENTS = "--game hat_game --set vocabulary=8 --set words_per_player=1 --steps 500000"


def measure(bots: list[str], games: int, partners: list[list[str]] | None = None) -> None:
    summary = hatsim.tournament(
        "hat_game", bots, games=games, seed=FRESH_SEED, partners=partners, vocabulary=8, words_per_player=1
    ).summary
    for bot, figures in summary["bots"].items():
        shares = (
            shown(figures[f"first_guess_accuracy{end}"]) for end in ("", "_phase1", "_phase2", "_phase3")
        )
        print(f"  {bot}, {summary['games']:,} games, in all and by phase: {', '.join(shares)}", flush=True)


def main() -> None:
    policies = [spec(train("hat_game", f"{ARGUMENTS} {NO_CURVE}", seed)) for seed in SEEDS]
    for bot in (*policies, "random"):
        measure([bot], GAMES)
    print("With a partner from another seed:")
    measure(policies[:2], 200, partners=[policies[:2]])


if __name__ == "__main__":
    main()
