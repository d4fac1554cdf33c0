#!/usr/bin/env python3
"""Measures shader builds for docs/results.md: the cache, the cores, and growth. It needs no GPU."""

import math
import os
import statistics
import tempfile
from pathlib import Path

from common import Json, print_table, run


def build(folder: Path, *flags: str, cores: int = 0) -> Json:
    env = {"SUBGROUP_BENCH_CACHE": str(folder / "cache"), "RAYON_NUM_THREADS": str(cores)}
    # With a driver, `compile` would also open the device and create pipelines.
    env |= dict.fromkeys(("VK_DRIVER_FILES", "VK_ICD_FILENAMES"), str(folder / "no-driver.json"))
    return run(["compile", "--subgroup", "32", "--out", str(folder / "out"), *flags], folder / "build.json", env)


def exponent(cases: list[Json], stages: tuple[str, ...]) -> float:
    sizes = [math.log(case["build"]["after"]["bytes"]) for case in cases]
    times = [math.log(sum(case["build"][stage] for stage in stages)) for case in cases]
    return statistics.linear_regression(sizes, times).slope


def main() -> None:
    times, growth = [], []
    stages = [("front_end_ms",), ("optimize_ms",), ("front_end_ms", "optimize_ms", "validate_ms")]
    for compiler in ("dxc", "shaderc"):
        with tempfile.TemporaryDirectory() as name:
            folder, flags = Path(name), ("--compiler", compiler)
            one = build(folder, *flags, "--no-cache", cores=1)["wall_s"]
            cold, warm = (build(folder, *flags)["wall_s"] for _ in range(2))
            times.append(
                [compiler, f"{one:.2f}", f"{cold:.2f}", f"{warm:.3f}", f"{one / cold:.1f}", f"{cold / warm:.1f}"]
            )
            cases = build(folder, *flags, "--no-cache", "--items", "4,8,16,32,64", cores=2)["cases"]
        sweeps: dict[tuple[str, ...], list[Json]] = {}
        for case in cases:
            sweeps.setdefault((case["op"], case["scan"], case["variant"]), []).append(case)
        fits = [[exponent(sweep, stage) for sweep in sweeps.values()] for stage in stages]
        growth.append([compiler, *(f"{min(fit):.2f} to {max(fit):.2f}" for fit in fits)])
    print_table(
        ["Compiler", "Cold, 1 core (s)", f"Cold, {os.cpu_count()} cores (s)", "Warm (s)", "Cores gain", "Cache gain"],
        times,
    )
    print_table(["Exponent, 4 to 64 items", "Front end", "Optimizer", "Total"], growth)


if __name__ == "__main__":
    main()
