"""Trains two-player Hats against greedy and in self-play.

python experiments/training/train_hats.py
"""

from train_runs import CURVE, SEEDS, judge, plot_curves, train

ARGUMENTS = f"--game hats --players 2 {CURVE}"
AGAINST = f"{ARGUMENTS} --against greedy --steps 500000"


def main() -> None:
    alone = train("hats_self", ARGUMENTS)
    against = [train("hats", AGAINST, seed) for seed in SEEDS]
    flat = train("hats_flat", f"{AGAINST} --tune scorer=[]")
    for run in (*against, alone, flat):
        judge(run, "greedy")
    groups = {"Trained against it": against, "Self-play": [alone], "Against it, with no scorer": [flat]}
    plot_curves("hats", "Two-player Hats, against greedy", groups, par=1 / 2)


if __name__ == "__main__":
    main()
