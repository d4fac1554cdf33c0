#!/usr/bin/env python3
"""Measures time and peak memory at ten times the elements and the cases, and what tracing costs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from common import binary, print_table


def measure(*flags: str) -> tuple[float, float]:
    """Seconds, and the peak MiB of the largest process."""
    start = time.monotonic()
    child = subprocess.Popen([binary(), *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"subgroup-bench {' '.join(flags)} failed")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def main() -> None:
    few = ["--validate", "--op", "plus", "--scan", "inclusive", "--items", "4"]
    fresh = ["--validate", "--no-cache", "--tune", "off", "--workgroup"]
    runs = {
        "3 cases, 2^24 elements": [*few, "--elements", "2^24"],
        "3 cases, 10 x 2^24 elements": [*few, "--elements", "160M"],
        "54 cases": [*fresh, "256"],
        "540 cases": [*fresh, ",".join(str(32 * n) for n in range(3, 13))],
    }
    measure(*few)  # Fills the cache.
    print_table(
        ["Run", "Seconds", "Peak MiB"], [[name, *(f"{x:.1f}" for x in measure(*flags))] for name, flags in runs.items()]
    )

    with tempfile.TemporaryDirectory() as folder:
        pairs = [[measure(*few, *extra)[0] for extra in ([], ["--trace", f"{folder}/trace.json"])] for _ in range(5)]
    plain, traced = (statistics.median(column) for column in zip(*pairs, strict=True))
    print(f"Median of 5 runs: {plain:.3f} s without --trace, {traced:.3f} s with it")


if __name__ == "__main__":
    main()
