#!/usr/bin/env python3
"""Runs config/sort.toml and the CUB peer on one NVIDIA GPU, and prints the ratios.

Needs nvcc. Set CCCL to the folder that holds a second `cub`, and each row takes the faster of the two. Extra
arguments go to subgroup-bench, such as `--keys skewed --size 2^28`. Exits 1 if any key or value differs from CUB's.
"""

import sys
import tempfile
from pathlib import Path

from common import Json, fastest, print_heading, print_table, run, run_peer

WORK = ("keys", "values", "elements")


def row_of(tuned: Json, cases: list[Json], peer: list[Json]) -> list[object]:
    variants, theirs = ([it for it in each if all(it[key] == tuned[key] for key in WORK)] for each in (cases, peer))
    if not theirs or len({(it.get("checksum"), it.get("values_checksum")) for it in variants + theirs}) != 1:
        sys.exit(f"CUB has no output, or another one, for {tuned['id']}")
    cub = fastest(theirs)
    rates = [f"{tuned['elements'] / result['median_ns']:.1f}" for result in [*variants, cub]]
    ratio = cub["median_ns"] / tuned["median_ns"]
    copy = tuned.get("ceiling")
    share = f"{tuned['elements_per_second'] / copy['elements_per_second']:.0%}" if copy else ""
    work = [tuned[key] for key in WORK]
    return [*work, *rates, f"{ratio:.3f}", share, tuned["form"], tuned["schedule"]["groups"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        ours = run(["--headless", "--config", "sort", *sys.argv[1:]], Path(name) / "sort.json")
        lengths = sorted({case["elements"] for case in ours["cases"]})
        peer = run_peer("cub_sort_peer", Path(name), [ours["settings"]["seed"], *lengths])
    print_heading(ours, peer, "G keys/s")

    cases = ours["cases"]
    rows = [row_of(case, cases, peer) for case in cases if case["variant"] == "tuned"]
    names = ours["settings"]["variant"]
    print_table(["Keys", "Values", "Elements", *names, "CUB", "tuned / CUB", "Of a copy", "Form", "Workgroups"], rows)
    print("Every checksum matches CUB's.")


if __name__ == "__main__":
    main()
