#!/usr/bin/env python3
"""Provokes the GPU into dropping its clocks, and holds the figures against a calm run's. For Linux."""

import contextlib
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from common import against_calm, calm_run, compare, run, run_experiments, verdicts

PAIRS = 30
# Its dispatches are short, and the host has much to check between them.
LIGHT = ["--headless", "--op", "plus", "--scan", "inclusive", "--items", "2,4,8,16", "--loops", "1"]
LIGHT += ["--elements", "2^28"]
ONE_CORE = ["taskset", "-c", "0"]
STALL = [sys.executable, str(Path(__file__).with_name("stall.py"))]


@contextlib.contextmanager
def busy_loops(count: int, under: Sequence[str] = ()) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            loop = stack.enter_context(subprocess.Popen([*under, "sh", "-c", "while :; do :; done"]))
            stack.callback(loop.kill)
        yield


def light_load(folder: Path) -> None:
    calm = calm_run(LIGHT, folder / "light.json")
    against_calm(folder, "idle", LIGHT, 1, [], calm)
    with busy_loops(1, ONE_CORE):
        against_calm(folder, "busy", LIGHT, 1, ONE_CORE, calm)


def stalled_host(folder: Path) -> None:
    flags = ["--headless", "--op", "plus"]
    calm = calm_run(flags, folder / "plus.json")
    against_calm(folder, "stalled", flags, 1, STALL, calm)


def stalled_device(folder: Path) -> None:
    flags = ["--headless", "--op", "plus", "--scan", "inclusive"]
    calm = calm_run(flags, folder / "inclusive.json")
    against_calm(folder, "suspended", flags, 1, [*STALL, "--children"], calm)


def loaded_pairs(folder: Path) -> None:
    """For a CPU driver, whose speed goes with the load."""
    flags = ["--headless", "--op", "plus", "--scan", "inclusive", "--items", "1,4"]
    draw, paths = random.Random(1), [folder / "old.json", folder / "new.json"]
    failed, lines = 0, []
    for _ in range(PAIRS):
        for path in paths:
            with busy_loops(draw.randint(0, 2)):
                run(flags, path)
        status, found = compare(*paths)
        failed += status != 0
        lines += found
    print(f"{PAIRS} pairs of runs beside up to two busy loops: compare fails {failed}, with {verdicts(lines)}")


if __name__ == "__main__":
    run_experiments(__doc__, [light_load, stalled_host, stalled_device, loaded_pairs])
