#!/usr/bin/env python3
"""Times the library through DXC and as WGSL, in the same runs, and prints WGSL's share of DXC's speed."""

import statistics
import tempfile
from pathlib import Path

from common import Json, print_table, run

BUFFER = ["--scope", "device", "--scan", "inclusive", "--variant", "tuned"]
WHOLE = {
    "Sum of 2^28": [*BUFFER, "--op", "plus", "--size", "2^28"],
    "Compaction of 2^28": [*BUFFER, "--op", "compact", "--size", "2^28"],
    "Sort of 2^26 keys": [*BUFFER, "--op", "sort", "--size", "2^26"],
}
WITHIN_LIMITS = {
    "Sum of 2^28": ["--workgroup", "256"],
    "Sort of 2^26 keys": ["--workgroup", "256", "--items", "13"],
}


def timed(flags: list[str], compilers: str) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        results = run(["--headless", "--compiler", compilers, *flags], Path(folder) / "run.json")
    print(f"{results['device']['name']}, {results['device']['driver']}: {results['wall_s']:.0f} s", flush=True)
    return list(results["cases"])


def share(ours: Json, theirs: Json) -> float:
    return float(ours["elements_per_second"] / theirs["elements_per_second"])


def default_run() -> None:
    cases = {case["id"]: case for case in timed([], "dxc,wgsl")}
    pairs = [(it, cases[name.replace("-wgsl-", "-dxc-")]) for name, it in cases.items() if it["compiler"] == "wgsl"]
    rows = []
    for variant in ("native", "emulated", "tuned"):
        shares = sorted((share(ours, theirs), ours["id"]) for ours, theirs in pairs if ours["variant"] == variant)
        median = statistics.median(each for each, _ in shares)
        under = sum(each < 0.9 for each, _ in shares)
        rows.append([variant, f"{median:.1%}", f"{under} of {len(shares)}", f"{shares[0][0]:.1%}", shares[0][1]])
    print_table(["Variant", "Median", "Under 90%", "Least", "Its case"], rows)


def whole_buffers() -> None:
    rows = []
    for name, flags in WHOLE.items():
        dxc, wgsl = timed(flags, "dxc,wgsl")
        ways = [(name, wgsl)]
        if name in WITHIN_LIMITS:
            ways.append((f"{name}, within the default limits", timed(flags + WITHIN_LIMITS[name], "wgsl")[0]))
        for label, ours in ways:
            rates = [f"{it['elements_per_second'] / 1e9:.1f}" for it in (dxc, ours)]
            rows.append([label, *rates, f"{share(ours, dxc):.1%}", dxc["form"], ours["form"]])
    print_table(["Work", "DXC, G/s", "WGSL, G/s", "Share", "DXC's form", "WGSL's form"], rows)


if __name__ == "__main__":
    default_run()
    whole_buffers()
