#!/usr/bin/env python3
"""Times the dashboard's frames with a run of 2,016 cases. It needs a display, which may be Xvfb's."""

import itertools
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import Json, binary, print_table

SAVED = Path(__file__).parents[2] / "tests/data/situations.json"
FRAMES = 100


def large_run() -> Json:
    """The 18 cases of a saved run, again under each of 112 other settings."""
    run: Json = json.loads(SAVED.read_text(encoding="utf-8"))
    types = ["u32", "i32", "f32", "u64", "u16", "f16", "f32x4"]
    settings = itertools.product(types, ["strided", "vector", "blocked", "ordered"], [64, 128, 256, 512])
    run["cases"] = [
        {**case, "id": f"{case['id']}-{index}", "type": ty, "layout": layout, "workgroup": workgroup}
        for index, (ty, layout, workgroup) in enumerate(settings)
        for case in run["cases"]
    ]
    return run


def main() -> None:
    run = large_run()
    with tempfile.TemporaryDirectory() as folder:
        saved, trace = Path(folder) / "run.json", Path(folder) / "trace.json"
        saved.write_text(json.dumps(run), encoding="utf-8")
        subprocess.run([binary(), "--open", saved, "--frames", str(FRAMES), "--trace", trace], check=True)
        events = json.loads(trace.read_text(encoding="utf-8"))["traceEvents"]
    rows = []
    for name in ("lay out", "present"):
        first, *later = (event["dur"] / 1e3 for event in events if event["name"] == name)
        rows.append([name, f"{first:.1f}", f"{statistics.median(later):.1f}"])
    print_table([f"{len(run['cases']):,} cases", "First frame, ms", "Later ones, median"], rows)


if __name__ == "__main__":
    main()
