#!/usr/bin/env python3
"""Runs config/peak.toml and the CUB peer on one NVIDIA GPU, and prints the ratios.

Needs nvcc. Set CCCL to the folder that holds a second `cub`, and each row takes the faster of the two. Extra
arguments go to subgroup-bench. Exits 1 if any output differs from CUB's.
"""

import sys
import tempfile
from pathlib import Path

from common import giga, print_heading, print_table, run, run_peer


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        ours = run(["--headless", "--config", "peak", *sys.argv[1:]], Path(name) / "peak.json")
        peer = run_peer("cub_peer", Path(name), [ours["settings"][key] for key in ("elements", "loops", "seed")])
    print_heading(ours, peer, "G elements/s")

    rows = []
    for tuned in (case for case in ours["cases"] if case["variant"] == "tuned"):
        shape = (tuned["scope"], tuned["items"])
        variants = [case for case in ours["cases"] if (case["scope"], case["items"]) == shape]
        theirs = [result for result in peer if (result["scope"], result["items"]) == shape]
        if not theirs or len({result.get("checksum") for result in variants + theirs}) != 1:
            sys.exit(f"CUB has no output, or another one, for {tuned['id']}")
        usual = [result for result in theirs if result["algorithm"] != "total first"]
        cub, reordered = (max(result["elements_per_second"] for result in some) for some in (usual, theirs))
        rate = tuned["elements_per_second"]
        speeds = [giga(case["elements_per_second"]) for case in variants]
        rows.append([*shape, *speeds, giga(cub), f"{rate / cub:.2f}", f"{rate / reordered:.2f}", tuned["form"]])
    names = ours["settings"]["variant"]
    print_table(["Scope", "Items", *names, "CUB", "tuned / CUB", "/ CUB in either order", "Form"], rows)
    print("Every checksum matches CUB's.")


if __name__ == "__main__":
    main()
