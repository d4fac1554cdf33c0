"""What the benchmark scripts share: running the program, and printing tables."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def binary() -> str:
    """The program on PATH, or else the one that scripts/run built."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
    found = shutil.which("subgroup-bench") or shutil.which("subgroup-bench", path=target / "release")
    return found or sys.exit("subgroup-bench is neither on PATH nor built; run scripts/run first")


def run(arguments: Sequence[str], saved: Path, env: Mapping[str, str] | None = None, under: Sequence[str] = ()) -> Json:
    """Runs the program, under a wrapper if given. Returns its results, with `wall_s` and `printed` added."""
    start = time.monotonic()
    command = [*under, binary(), *arguments, "--json", str(saved)]
    done = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True, text=True, check=False)
    seconds = time.monotonic() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return {**json.loads(saved.read_text(encoding="utf-8")), "wall_s": seconds, "printed": done.stdout}


def build_cuda(name: str, folder: Path, flags: Sequence[str] = ()) -> Path:
    """Builds one of the CUDA programs beside this file in `folder`."""
    nvcc = shutil.which("nvcc") or sys.exit("nvcc isn't on PATH; install the CUDA toolkit")
    source, program = Path(__file__).with_name(f"{name}.cu"), folder / name
    subprocess.run([nvcc, "-O3", "-std=c++17", "-arch=native", *flags, source, "-o", program], check=True)
    return program


def run_peer(name: str, folder: Path, arguments: Sequence[object]) -> list[Json]:
    """What one of those prints with the toolkit's CUB, and with that of the folder that the variable CCCL names.

    No one release of CUB is the fastest at everything.
    """
    builds: list[list[str]] = [[]]
    if cccl := os.environ.get("CCCL"):
        builds.append(["-I", cccl, "-DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK"])
    printed = ""
    for flags in builds:
        printed += subprocess.check_output([build_cuda(name, folder, flags), *map(str, arguments)], text=True)
    return [json.loads(line) for line in printed.splitlines()]


def fastest(peer: Iterable[Json]) -> Json:
    return min(peer, key=lambda result: result["median_ns"])


def print_heading(ours: Json, peer: Iterable[Json], unit: str) -> None:
    numbers = sorted({result["cub"] for result in peer})
    releases = " and ".join(f"{it // 100_000}.{it // 100 % 1000}.{it % 100}" for it in numbers)
    print(f"{ours['device']['name']}, {ours['device']['driver']}, CUB {releases}; {unit}\n")


def rates(results: Json) -> dict[str, float]:
    return {case["id"]: case["elements_per_second"] for case in results["cases"] if case["status"] == "pass"}


def figures(case: Json) -> dict[str, float]:
    """A timed case's rate in each situation."""
    later = {name: case[name]["elements_per_second"] for name in ("latency", "once", "cold") if name in case}
    return {"repeated": case["elements_per_second"], **later}


def gaps(old: Json, new: Json, unmarked_only: bool = False) -> str:
    """The largest gap between two runs in each situation."""
    before = {case["id"]: figures(case) for case in old["cases"]}
    largest: dict[str, float] = {}
    for case in new["cases"]:
        if not (unmarked_only and is_marked(case)):
            for name, rate in figures(case).items():
                largest[name] = max(largest.get(name, 0.0), abs(rate / before[case["id"]][name] - 1))
    return ", ".join(f"{gap:.2%} {name}" for name, gap in largest.items())


def is_marked(case: Json) -> bool:
    return not {"clock", "shared_device"}.isdisjoint(case.get("warning_kinds", []))


def compare(old: Path, new: Path) -> tuple[int, list[str]]:
    """The exit status of `compare`, and its line for each case."""
    done = subprocess.run([binary(), "compare", old, new], capture_output=True, text=True, check=False)
    return done.returncode, [line for line in done.stdout.splitlines() if "% to " in line]


def verdicts(lines: Iterable[str]) -> dict[str, int]:
    return dict(Counter(line.split("  ")[-1].strip() for line in lines))


def winners(results: Json) -> list[str]:
    """The variant that each line of the advice picks."""
    return re.findall(r"(?:items?|elements)  (?:ship |too noisy[^;]*; )?(\w+)", results["printed"].split("\nNeeds")[0])


def forms(results: Json) -> list[str]:
    return [case["form"] for case in results["cases"] if "form" in case]


def count_same(new: Sequence[str], old: Sequence[str]) -> str:
    return f"{sum(a == b for a, b in zip(new, old, strict=False))} of {len(old)}"


def calm_run(flags: Sequence[str], path: Path) -> Json:
    results = run(flags, path)
    marked = sum(map(is_marked, results["cases"]))
    print(f"calm, {results['wall_s']:.1f} s: {marked} marked; {' '.join(winners(results))}", flush=True)
    return {**results, "path": path}


def against_calm(folder: Path, name: str, flags: Sequence[str], count: int, under: Sequence[str], calm: Json) -> None:
    for index in range(count):
        path = folder / f"{name}{index}.json"
        results = run(flags, path, under=under)
        cases = results["cases"]
        status, lines = compare(calm["path"], path)
        print(
            f"{name}, {results['wall_s']:.1f} s: {sum(not is_marked(case) for case in cases)} of {len(cases)} "
            f"unmarked, within {gaps(calm, results, unmarked_only=True)}; "
            f"{count_same(winners(results), winners(calm))} winners and {count_same(forms(results), forms(calm))} "
            f"forms the same; compare exits {status} with {verdicts(lines)}",
            flush=True,
        )


def run_experiments(description: str | None, experiments: Sequence[Callable[[Path], None]]) -> None:
    """Runs those that the command line names, or else all."""
    named = {experiment.__name__: experiment for experiment in experiments}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a folder to leave the runs in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.only:
            named[name](folder)


def giga(per_second: float) -> str:
    return f"{per_second / 1e9:,.0f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
