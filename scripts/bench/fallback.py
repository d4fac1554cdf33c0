#!/usr/bin/env python3
"""Times the single passes with half of the totals withheld, as the tiles grow fourfold."""

import json
import statistics
from pathlib import Path

from common import print_table, run, run_experiments

TILE = 256 * 32
TILES = [128, 512, 2048]
RUNS = 9
FLAGS = ["--validate", "--scope", "device", "--op", "plus", "--scan", "inclusive", "--variant", "tuned"]
FLAGS += ["--tune", "all", "--workgroup", "256", "--items", "32", "--withhold", "2", "--loops", str(RUNS)]


def withheld(folder: Path) -> None:
    """A kernel's last checks are its runs over the whole buffer, so the trace has their times."""
    trace = folder / "withheld.trace.json"
    sizes = ",".join(str(TILE * tiles) for tiles in TILES)
    cases = run([*FLAGS, "--size", sizes, "--trace", str(trace)], folder / "withheld.json")["cases"]
    events = json.loads(trace.read_text(encoding="utf-8"))["traceEvents"]
    rows = []
    for algorithm in ("direct", "pipelined"):
        times = []
        for case in cases:
            if case["variant"] == f"tuned.{algorithm}.w256.i32.predicated":
                spans = [event["dur"] for event in events if event["name"] == f"{case['id']} (check)"]
                times.append(statistics.median(spans[-RUNS:]))
        growth = [f"{longer / shorter:.1f}" for shorter, longer in zip(times, times[1:], strict=False)]
        rows.append([algorithm, *(f"{us:.0f}" for us in times), " and ".join(growth)])
    print_table(["Algorithm", *(f"{tiles} tiles, us" for tiles in TILES), "Growth"], rows)


if __name__ == "__main__":
    run_experiments(__doc__, [withheld])
