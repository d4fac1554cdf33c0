#!/usr/bin/env python3
"""Runs config/device.toml and the CUB peer on one NVIDIA GPU, and prints the ratios.

Needs nvcc. Set CCCL to the folder that holds a second `cub`, and each row takes the faster of the two. Extra
arguments go to subgroup-bench. Exits 1 if any output differs from CUB's.
"""

import sys
import tempfile
from pathlib import Path

from common import Json, fastest, print_heading, print_table, run, run_peer


def row_of(tuned: Json, cases: list[Json], peer: list[Json]) -> list[object]:
    work = (tuned["op"], tuned["elements"])
    variants = [case for case in cases if (case["op"], case["elements"]) == work]
    theirs = [result for result in peer if (result["op"], result["elements"]) == work]
    if not theirs or len({result.get("checksum") for result in variants + theirs}) != 1:
        sys.exit(f"CUB has no output, or another one, for {tuned['id']}")
    cub = fastest(theirs)
    if tuned.get("kept", tuned["elements"]) != cub["length"]:
        sys.exit(f"CUB keeps another count for {tuned['id']}")
    times = [f"{result['median_ns'] / 1e3:,.1f}" for result in [*variants, cub]]
    share = tuned["elements_per_second"] / tuned["ceiling"]["elements_per_second"]
    ratio = cub["median_ns"] / tuned["median_ns"]
    return [*work, *times, f"{ratio:.3f}", f"{share:.1%}", tuned["form"], tuned["schedule"]["groups"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        ours = run(["--headless", "--config", "device", *sys.argv[1:]], Path(name) / "device.json")
        lengths = sorted({case["elements"] for case in ours["cases"]})
        peer = run_peer("cub_device_peer", Path(name), [ours["settings"]["seed"], *lengths])
    print_heading(ours, peer, "microseconds")

    cases = ours["cases"]
    rows = [row_of(case, cases, peer) for case in cases if case["variant"] == "tuned"]
    names = ours["settings"]["variant"]
    print_table(["Operator", "Elements", *names, "CUB", "tuned / CUB", "Of a copy", "Form", "Workgroups"], rows)
    print("Every checksum matches CUB's.")


if __name__ == "__main__":
    main()
