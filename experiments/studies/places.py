"""Splits win rates at a table of four by place, counted from the bot `strong` or else from the starter.

    python experiments/studies/places.py DIR

DIR holds the results of seats.toml or neighbours.toml. Differences are paired by deal, and their 95%
intervals hold together.
"""

import argparse
from itertools import combinations

import polars as pl
from scipy import stats

import hatsim

PLACES = ("itself", "left", "opposite", "right")


def wins_by_place(rows: pl.DataFrame) -> pl.DataFrame:
    """A row per deal, with the win rate of each place."""
    origin = pl.col("seat").filter(pl.col("bot") == "strong").first().over("game").fill_null(0)
    place = (pl.col("seat").cast(pl.Int64) - origin) % 4
    return (
        rows.with_columns(place=place)
        .group_by("deal")
        .agg(pl.col("win").filter(pl.col("place") == n).mean().alias(name) for n, name in enumerate(PLACES))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR")
    results = hatsim.StudyResults.load(parser.parse_args().folder)
    pairs = list(combinations(PLACES, 2))
    level = 1 - 0.05 / (len(pairs) * len(results.cells))
    for cell in results.cells:
        wins = wins_by_place(cell.rows)
        print(cell.summary["title"])
        for name in PLACES:
            low, high = stats.ttest_1samp(wins[name], 0).confidence_interval()
            print(f"  {name}: {wins[name].to_numpy().mean():.1%} ({100 * low:.1f} to {100 * high:.1f})")
        for first, second in pairs:
            points = 100 * (wins[first] - wins[second]).to_numpy()
            low, high = stats.ttest_1samp(points, 0).confidence_interval(level)
            print(f"  {first} less {second}: {points.mean():+.1f} ({low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()
