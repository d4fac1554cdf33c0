#!/usr/bin/env python3
"""Measures how far this GPU's timings can be trusted, for docs/results.md. It takes some minutes."""

import itertools
import time
from pathlib import Path

from common import Json, compare, gaps, rates, run, run_experiments, verdicts

RUNS = 5
IDLE_S = 10
CASES = ["--headless", "--scan", "inclusive", "--items", "1,4,16"]
KERNEL = """#define SGB_NAME sum
#define SGB_OP (SGB_PLUS + SCAN_OP - SCAN_PLUS)
#define SGB_KIND SGB_INCLUSIVE
#define SGB_TYPE SGB_U32
#define SGB_ITEMS ITEMS
#define SGB_ACTIVE SGB_ACTIVE_ALL
#define SGB_SUBGROUP_SIZE SUBGROUP_SIZE
#define SGB_LANES SGB_LANES_PREDICATED
#include "sgb_scan.h"
void custom_scan(inout Element items[ITEMS], uint index) {
    sum_subgroup_scan(items, sgb_lane(index, bench.one));
    %s
}
"""
# Six shuffles that change nothing, in one round of 32, cost about 3%.
EXTRA = """static uint calls = 0;
    [branch] if (++calls % 32 == 0) {
        [unroll] for (uint k = 0; k < 6; ++k) items[0] = WaveReadLaneAt(items[0], index * bench.one);
    }"""


def largest_gap(a: Json, b: Json) -> float:
    return max(abs(rate / rates(b)[name] - 1) for name, rate in rates(a).items())


def against_reference(results: Json) -> dict[str, float]:
    return {case["id"]: case["elements_per_second"] / case["reference"]["adds_per_second"] for case in results["cases"]}


def identical_runs(folder: Path) -> None:
    paths = [folder / f"{index}.json" for index in range(RUNS)]
    runs = [run(CASES, path) for path in paths]
    lines = [line for a, b in itertools.combinations(paths, 2) for line in compare(a, b)[1]]
    gap = max(largest_gap(a, b) for a, b in itertools.combinations(runs, 2))
    print(f"{RUNS} identical runs, pairwise: {verdicts(lines)}; largest gap {gap:.2%}")
    shares = [case["elements_per_second"] / case["ceiling"]["elements_per_second"] for r in runs for case in r["cases"]]
    print(f"Highest share of a ceiling: {max(shares):.1%}; ceilings: {runs[0]['ceilings']}")


def real_slowdown(folder: Path) -> None:
    kernel = folder / "mine.hlsl"
    flags = ["--headless", "--op", "plus", "--scan", "inclusive", "--items", "1", "--kernel", str(kernel)]
    for name, extra in (("before", ""), ("after", EXTRA)):
        kernel.write_text(KERNEL % extra, encoding="utf-8")
        run(flags, folder / f"{name}.json")
    status, lines = compare(folder / "before.json", folder / "after.json")
    print(f"A kernel with extra shuffles: compare exits {status}")
    print("\n".join(lines))


def both_orders(folder: Path) -> None:
    axes = {"--op": ["plus", "ballot"], "--items": ["1", "4", "16"], "--variant": ["native", "emulated", "tuned"]}
    runs = []
    for step in (1, -1):
        time.sleep(IDLE_S)
        flags = [word for flag, values in axes.items() for word in (flag, ",".join(values[::step]))]
        runs.append(run(["--headless", *flags], folder / f"order{step:+}.json"))
    seconds = " and ".join(f"{each['wall_s']:.1f}" for each in runs)
    forward, backward = map(against_reference, runs)
    gap = max(abs(rate / backward[name] - 1) for name, rate in forward.items())
    print(f"Forward and reversed, each after {IDLE_S} s idle, in {seconds} s: {gaps(runs[0], runs[1])}")
    print(f"  Repeated, against the reference: {gap:.2%}")


def doubled_loops(folder: Path) -> None:
    once, twice = (
        run(["--headless", "--items", "4", "--loops", loops], folder / "loops.json") for loops in ("1000", "2000")
    )
    pairs = list(zip(once["cases"], twice["cases"], strict=True))
    factors = [b["median_ns"] / a["median_ns"] for a, b in pairs]
    changed = sum(a["checksum"] != b["checksum"] for a, b in pairs)
    print(
        f"Twice the loops: {min(factors):.3f} to {max(factors):.3f} times the time; "
        f"{changed} of {len(pairs)} outputs change"
    )


if __name__ == "__main__":
    run_experiments(__doc__, [identical_runs, real_slowdown, both_orders, doubled_loops])
