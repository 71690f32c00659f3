"""Measures hatsim and its peers in one run, and prints the ratios and the start-up times.

    pip install ".[benchmark]"
    python experiments/speed.py [WORD ...]      # only the rows whose name holds a word, such as start-up

Each case runs in a fresh process, pinned to one core. A step is one decision with its observation and
mask; resets and sampling are timed but not counted. A rate is the median per CPU second of five repeats.
Threads are compared by the clock, and not pinned. A batch's limit is the rate at which one core can merely
write as many bytes as a step returns. Start-up is timed by the clock, from the launch of Python.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from speed_cases import CASES, COMPARISONS, HAT, HAT_GAME, HATS, Comparison

REPEATS = 5
SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
GAMES = {HAT: "not_a_hat", HATS: "hats", HAT_GAME: "hat_game"}
WARM_TARGET, COMPILE_TARGET = "about 3", "under 30"
FIRST_STEP = "import hatsim; env = hatsim.batch_env({!r}, 1); env.reset(); env.step(env.sample_actions())"


def rate_of(work: Callable[[], int], seconds: float, clock: Callable[[], float]) -> float:
    work()
    work()
    rates = []
    for _ in range(REPEATS):
        units, start = 0, clock()
        while (spent := clock() - start) < seconds:
            units += work()
        rates.append(units / spent)
    return statistics.median(rates)


def measure(name: str, seconds: float, is_threaded: bool) -> dict[str, Any]:
    if hasattr(os, "sched_setaffinity") and not is_threaded:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    clock = time.perf_counter if is_threaded else time.process_time
    work, sizes, limit = CASES[name]()
    return {
        "rate": rate_of(work, seconds, clock),
        "sizes": sizes and [int(size) for size in sizes],
        "limit": rate_of(limit, seconds / 4, clock) if limit and not is_threaded else None,
    }


def run_python(name: str, arguments: list[str], variables: dict[str, str]) -> str:
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{name} failed: {''.join(done.stderr.strip().splitlines()[-1:])}")
    return done.stdout


@cache
def measure_apart(name: str, seconds: float, is_threaded: bool) -> dict[str, Any]:
    arguments = [__file__, "--case", name, "--seconds", str(seconds), *["--threaded"] * is_threaded]
    printed = run_python(name, arguments, SINGLE_THREADED | {"JAX_PLATFORMS": "cpu"})
    result: dict[str, Any] = json.loads(printed.splitlines()[-1])
    return result


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_ratios(comparisons: list[Comparison], seconds: float) -> None:
    side = ("Values, actions", "Per second")
    print_row("Work", *side, "Against", *side, "Ratio", "Target", "Share of limit")
    print("|---|--:|--:|---|--:|--:|--:|--:|--:|")
    for name, _, against, target, is_threaded in comparisons:
        ours, theirs = (measure_apart(case, seconds, is_threaded) for case in (name, against))
        print_row(
            name,
            *cells_of(ours),
            against,
            *cells_of(theirs),
            f"{ours['rate'] / theirs['rate']:.2f}",
            f"{target:g}" if target else "",
            f"{ours['rate'] / ours['limit']:.0%}" if ours["limit"] else "",
        )


def cells_of(result: dict[str, Any]) -> tuple[str, str]:
    rounded = float(f"{result['rate']:.3g}")
    return ", ".join(map(str, result["sizes"] or ())), f"{rounded:,.0f}"


def seconds_of(name: str, arguments: list[str], compile_cache: Path) -> float:
    start = time.perf_counter()
    run_python(name, arguments, {"HATSIM_CACHE": str(compile_cache)})
    return time.perf_counter() - start


def print_start_up(titles: list[str]) -> None:
    print_row("Start-up", "Game", "Seconds", "Target")
    print("|---|---|--:|--:|")
    for title in titles:
        game = GAMES[title]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            tournament = ["-m", "hatsim", "tournament", "--game", game, "--games", "1000", "--out"]
            cold, *warm = (
                seconds_of(title, [*tournament, str(folder / str(run))], folder / "tournament")
                for run in range(1 + REPEATS)
            )
            batch = seconds_of(title, ["-c", FIRST_STEP.format(game)], folder / "batch")
        print_row("1,000 games with plots, warm", title, f"{statistics.median(warm):.1f}", WARM_TARGET)
        print_row("1,000 games with plots, empty cache", title, f"{cold:.1f}", COMPILE_TARGET)
        print_row("First step of `batch_env`, empty cache", title, f"{batch:.1f}", COMPILE_TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=0.6, help="seconds per repeat")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    parser.add_argument("--threaded", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.case:
        print(json.dumps(measure(arguments.case, arguments.seconds, arguments.threaded)))
        return

    def is_wanted(name: str) -> bool:
        return not arguments.words or any(word.lower() in name.lower() for word in arguments.words)

    comparisons = [comparison for comparison in COMPARISONS if is_wanted(comparison.name)]
    titles = [title for title in GAMES if is_wanted(f"Start-up, {title}")]
    if not comparisons and not titles:
        parser.error("no row's name holds any of these words")
    if comparisons:
        print_ratios(comparisons, arguments.seconds)
    if comparisons and titles:
        print()
    if titles:
        print_start_up(titles)


if __name__ == "__main__":
    main()
