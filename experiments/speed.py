"""Measures hatsim and its peers in one run, and prints the ratios.

    pip install ".[benchmark]"
    python experiments/speed.py [WORD ...]      # only the comparisons whose name holds a word

Each case runs in a fresh process, pinned to one core. A step is one decision with its observation and
mask; resets and sampling are timed but not counted. A rate is the median per CPU second of five repeats.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from typing import Any

from speed_cases import CASES, COMPARISONS

REPEATS = 5
SINGLE_THREADED = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


def measure(name: str, seconds: float) -> dict[str, Any]:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    work, sizes = CASES[name]()
    work()
    work()
    rates = []
    for _ in range(REPEATS):
        units, start = 0, time.process_time()
        while (spent := time.process_time() - start) < seconds:
            units += work()
        rates.append(units / spent)
    return {"rate": statistics.median(rates), "sizes": sizes}


def measure_apart(name: str, seconds: float) -> dict[str, Any]:
    command = [sys.executable, __file__, "--case", name, "--seconds", str(seconds)]
    environment = os.environ | SINGLE_THREADED | {"JAX_PLATFORMS": "cpu"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{name} failed: {done.stderr.strip().splitlines()[-1:]}")
    result: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=0.6, help="CPU seconds per repeat")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.case:
        print(json.dumps(measure(arguments.case, arguments.seconds)))
        return
    results: dict[str, dict[str, Any]] = {}
    print("| Work | Per second | Against | Per second | Ratio |\n|---|--:|---|--:|--:|")
    for pair in COMPARISONS:
        if arguments.words and not any(word.lower() in pair[0].lower() for word in arguments.words):
            continue
        cells = []
        for name in pair:
            result = results[name] = results.get(name) or measure_apart(name, arguments.seconds)
            rounded = float(f"{result['rate']:.3g}")
            cells += [f"{name} ({result['sizes']})" if result["sizes"] else name, f"{rounded:,.0f}"]
        print(
            f"| {' | '.join(cells)} | {results[pair[0]]['rate'] / results[pair[1]]['rate']:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
