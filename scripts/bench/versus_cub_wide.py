#!/usr/bin/env python3
"""Times segments, other types and operators, and a total over 1 GiB on one NVIDIA GPU, beside CUB.

Needs nvcc. Set CCCL to the folder that holds a second `cub`, and each row takes the faster of the two. Extra
arguments go to subgroup-bench. Exits 1 if any output differs from CUB's.
"""

import sys
import tempfile
from pathlib import Path

from common import Json, fastest, print_heading, print_table, run, run_peer

WORDS = 1 << 28
RUNS = [
    f"--op plus --scan inclusive --segments 4,64,4096,2^20 --size {WORDS}",
    f"--op plus --scan inclusive --type f32x4 --size {WORDS // 4}",
    f"--op affine --scan inclusive --size {WORDS // 2}",
    f"--op plus --scan inclusive --type u16 --size {WORDS * 2}",
    f"--op plus --scan total --size {WORDS}",
]


def name_of(case: Json) -> str:
    """As the peer calls its work."""
    if case["segments"]:
        return f"segments of {case['segments']}"
    if case["scan"] == "total":
        return "total"
    return str(case["op"] if case["op"] == "affine" else case["type"])


def row_of(tuned: Json, cases: list[Json], peer: list[Json]) -> list[object]:
    work = name_of(tuned)
    variants = [case for case in cases if name_of(case) == work]
    theirs = [result for result in peer if result["work"] == work]
    ran = [case for case in variants if case["status"] == "pass"]
    if not theirs or len({result["checksum"] for result in ran + theirs}) != 1:
        sys.exit(f"CUB has no output, or another one, for {tuned['id']}")
    cub = fastest(theirs)
    times = [f"{result['median_ns'] / 1e3:,.1f}" if "median_ns" in result else "" for result in [*variants, cub]]
    share = tuned["elements_per_second"] / tuned["ceiling"]["elements_per_second"]
    ratio = cub["median_ns"] / tuned["median_ns"]
    return [work, *times, f"{ratio:.3f}", f"{share:.1%}", cub["way"], tuned["form"], tuned["schedule"]["groups"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        common = ["--headless", "--scope", "device", *sys.argv[1:]]
        runs = [run([*common, *axes.split()], Path(name) / f"{index}.json") for index, axes in enumerate(RUNS)]
        ours = runs[0]
        peer = run_peer("cub_wide_peer", Path(name), [ours["settings"]["seed"], WORDS])
    print_heading(ours, peer, "microseconds")

    cases = [case for each in runs for case in each["cases"]]
    rows = [row_of(case, cases, peer) for case in cases if case["variant"] == "tuned"]
    names = ours["settings"]["variant"]
    print_table(["Work", *names, "CUB", "tuned / CUB", "Of a copy", "CUB's faster way", "Form", "Workgroups"], rows)
    print("Every checksum matches CUB's.")


if __name__ == "__main__":
    main()
