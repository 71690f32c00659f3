"""Trains recurrent and feed-forward policies at That's Not a Hat with no memory model, all else equal.

python experiments/training/train_memory.py
"""

from train_runs import CURVE, NO_CURVE, SEEDS, judge, plot_curves, train

ARGUMENTS = (
    "--players 3 --set items=7 --set penalties=2 --memory none "
    "--against bluffer --tune unroll=16 --steps 600000"
)


def main() -> None:
    groups = {
        label: [train(label.lower(), f"{ARGUMENTS} --set history=4 {flag} {CURVE}", seed) for seed in SEEDS]
        for label, flag in (("Recurrent", "--recurrent"), ("Feed-forward", ""))
    }
    for runs in groups.values():
        for run in runs:
            judge(run, "bluffer")
    judge(train("more_events", f"{ARGUMENTS} --set history=12 {NO_CURVE}"), "bluffer")
    plot_curves("memory", "No memory model, against two of bluffer", groups, par=1 / 3)


if __name__ == "__main__":
    main()
