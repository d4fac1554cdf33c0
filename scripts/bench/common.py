"""What the benchmark scripts share: running the program, and printing tables."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def binary() -> str:
    """The program on PATH, or else the one that scripts/run built."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
    found = shutil.which("subgroup-bench") or shutil.which("subgroup-bench", path=target / "release")
    return found or sys.exit("subgroup-bench is neither on PATH nor built; run scripts/run first")


def run(arguments: Sequence[str], saved: Path, env: Mapping[str, str] | None = None) -> Json:
    """Runs the program, and returns its results with the wall time added as `wall_s`."""
    start = time.monotonic()
    command = [binary(), *arguments, "--json", str(saved)]
    done = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True, text=True, check=False)
    seconds = time.monotonic() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return {**json.loads(saved.read_text(encoding="utf-8")), "wall_s": seconds}


def rates(results: Json) -> dict[str, float]:
    return {case["id"]: case["elements_per_second"] for case in results["cases"] if case["status"] == "pass"}


def giga(per_second: float) -> str:
    return f"{per_second / 1e9:,.0f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
