#!/usr/bin/env python3
"""Runs beside other programs on an NVIDIA GPU, and holds the figures against a calm run's. Needs nvcc."""

import contextlib
import functools
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from common import against_calm, build_cuda, calm_run, run_experiments

RUNS = 3
# Microseconds of work, in every so many.
NEIGHBOURS = {"compositor": (300, 16667), "fifth": (1500, 6944), "half": (8000, 16667)}
LONGEST_S = 900
TILES = ["--headless", "--op", "plus", "--scan", "inclusive,exclusive", "--items", "1,4,16"]


@contextlib.contextmanager
def neighbour(program: Path, timing: tuple[int, int]) -> Iterator[None]:
    with subprocess.Popen([program, *map(str, timing), str(LONGEST_S)], stdout=subprocess.PIPE) as process:
        try:
            if not process.stdout or not process.stdout.readline():
                raise SystemExit("the neighbour didn't start")
            yield
        finally:
            process.kill()


@functools.cache
def built_neighbour(folder: Path) -> Path:
    return build_cuda("neighbour", folder)


def beside_each(folder: Path, name: str, flags: Sequence[str], runs: int) -> None:
    program = built_neighbour(folder)
    calm = calm_run(flags, folder / f"{name}.json")
    for kind, timing in NEIGHBOURS.items():
        with neighbour(program, timing):
            against_calm(folder, f"{name}-{kind}", flags, runs, [], calm)


def tiles(folder: Path) -> None:
    beside_each(folder, "tiles", TILES, RUNS)


def buffers(folder: Path) -> None:
    beside_each(folder, "buffers", ["--headless", "--config", "device", "--size", "2^20,2^24"], 1)


def given_loops(folder: Path) -> None:
    """Dispatches of 1.4 to 28 ms, which can't be shortened."""
    flags = ["--headless", "--op", "plus", "--scan", "inclusive", "--items", "1,16", "--loops", "1000"]
    beside_each(folder, "loops", flags, 1)


if __name__ == "__main__":
    run_experiments(__doc__, [tiles, buffers, given_loops])
