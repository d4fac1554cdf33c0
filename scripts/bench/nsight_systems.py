#!/usr/bin/env python3
"""Sets each case's median against the GPU time that Nsight Systems gives its label."""

import csv
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from common import Json, print_table, run, run_experiments

REPORT = "vulkan_gpu_marker_sum"
TRACE = ["--sample=none", "--cpuctxsw=none", "--trace=vulkan,vulkan-annotations", "--vulkan-gpu-workload=individual"]


def profile(arguments: Sequence[str], name: Path) -> tuple[Json, dict[str, float]]:
    """The run's results, and the median nanoseconds of each label."""
    nsys = shutil.which("nsys") or sys.exit("nsys isn't on PATH; install Nsight Systems")
    results = run(arguments, name.with_suffix(".json"), under=[nsys, "profile", *TRACE, "-o", str(name)])
    stats = [nsys, "stats", "-r", REPORT, "-f", "csv", "-o", str(name), f"{name}.nsys-rep"]
    subprocess.run(stats, check=True, stdout=subprocess.DEVNULL)
    with open(f"{name}_{REPORT}.csv", encoding="utf-8", newline="") as file:
        return results, {row["Range"]: float(row["Med (ns)"]) for row in csv.DictReader(file)}


def row(name: str, size: int, timed: Json, labels: dict[str, float]) -> list[str]:
    cases = [case for case in timed["cases"] if case["status"] == "pass" and case["size"] == size]
    pairs = [(labels[case["id"]], case["median_ns"]) for case in cases if case["id"] in labels]
    if not pairs:
        sys.exit(f"{name}: Nsight Systems lists no case")
    shares, gaps = [theirs / ours - 1 for theirs, ours in pairs], [(theirs - ours) / 1e3 for theirs, ours in pairs]
    spans = [f"{min(shares):+.2%} to {max(shares):+.2%}", f"{min(gaps):+.1f} to {max(gaps):+.1f}"]
    return [name, str(size or ""), f"{len(pairs)} of {len(cases)}", *spans]


def measure(flags: Sequence[str], folder: Path) -> None:
    folder.mkdir()
    saved = folder / "plain.json"
    plain = run(["--headless", *flags], saved)
    timed, labels = profile(["--headless", *flags], folder / "timed")
    capture = ["--capture", "--headless", "--from", str(saved), "--frames"]
    _, in_frames = profile([*capture, "50"], folder / "frames")
    rows = []
    for size in sorted({case["size"] for case in plain["cases"]}):
        rows.append(row("Timed, against itself", size, timed, labels))
        rows.append(row("Frames, against the saved run", size, plain, in_frames))
    print_table(["Run", "Buffer", "Labels found", "Over our median", "In microseconds"], rows)
    seconds = run([*capture, "1"], folder / "one.json")["wall_s"]
    print(f"A capture of one frame from the saved run takes {seconds:.1f} s\n")


def default(folder: Path) -> None:
    measure([], folder / "default")


def whole_buffers(folder: Path) -> None:
    measure(["--config", "device", "--size", "2^20,2^24,2^28", "--variant", "tuned"], folder / "whole_buffers")


if __name__ == "__main__":
    run_experiments(__doc__, [default, whole_buffers])
