#!/usr/bin/env python3
"""Times exports, at the width that they are for, against the cases that they came from.

Needs DXC, a C compiler and Vulkan's headers. Exits 1 if an export's own test fails.
"""

import re
import shutil
import subprocess
from pathlib import Path

from common import Json, binary, giga, print_table, run, run_experiments

PEAK = ["--headless", "--config", "peak", "--variant", "tuned", "--compiler", "dxc"]
DEVICE = ["--headless", "--config", "device", "--variant", "tuned"]
# The lane is made once, as the top of a shader would. The last argument is for subgroups that aren't full.
KERNEL = """// subgroup-bench: --scope {scope} --items {items}
#include "{name}.hlsli"
static const SgbLane place = sgb_workgroup_lane(WaveGetLaneIndex(), bench.one, WaveGetLaneIndex());
void custom_scan(inout Element items[ITEMS], uint lane) {{ {name}_{scope}_scan(items, place); }}
"""


def export(saved: Path, case: Json, name: str, *flags: str) -> None:
    command = [binary(), "export", str(saved), "--case", case["id"], "--name", name, "--out", str(saved.parent)]
    subprocess.run([*command, *flags], check=True, capture_output=True)


def tiles(folder: Path) -> None:
    """Each winner of the peak preset as a kernel file, sampled beside the case itself."""
    saved = folder / "peak.json"
    kernels = []
    for case in run(PEAK, saved)["cases"]:
        name = f"{case['scope']}{case['items']}"
        export(saved, case, name)
        kernel = folder / f"{name}.hlsl"
        kernel.write_text(KERNEL.format(name=name, scope=case["scope"], items=case["items"]), encoding="utf-8")
        kernels += ["--kernel", str(kernel)]
    cases = [case for case in run([*PEAK, *kernels], folder / "both.json")["cases"] if case["status"] == "pass"]
    rows = []
    for tuned, exported in zip(cases[::2], cases[1::2], strict=True):
        rates = [case["elements_per_second"] for case in (tuned, exported)]
        rows.append([tuned["scope"], tuned["items"], *map(giga, rates), f"{rates[1] / rates[0]:.3f}"])
    print_table(["Scope", "Items", "Case, G/s", "Export, G/s", "Export / case"], rows)


def buffers(folder: Path) -> None:
    """Each winner of the device preset through the test program that --host writes."""
    saved = folder / "device.json"
    flags = [*DEVICE, "--size", "2^16,2^20,2^24,2^28"]
    rows = []
    for case in run(flags, saved)["cases"]:
        name = f"{case['op']}{case['size']}"
        export(saved, case, name, "--host")
        subprocess.run(["cc", "-O2", folder / f"{name}_test.c", "-lvulkan", "-o", folder / name], check=True)
        printed = subprocess.check_output([folder / name, "--time"], text=True)
        ours, theirs = case["median_ns"] / 1e3, float(re.findall(r"take (\S+) microseconds", printed)[0])
        rows.append([case["op"], case["size"], case["form"], f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.3f}"])
    print_table(["Operator", "Elements", "Form", "Case, us", "Export, us", "Export's speed / case's"], rows)


def kernel_of(case: Json, folder: Path) -> Path:
    """The SPIR-V of a tuned case at device scope."""
    axes = {**{name: case[name] for name in ("scope", "op", "scan", "size", "subgroup")}, **case["schedule"]}
    flags = [f"--{name}={value}" for name, value in axes.items() if name not in {"algorithm", "groups"}]
    command = [binary(), "compile", "--variant", "tuned", "--tune", "all", "--out", str(folder), *flags]
    subprocess.run(command, check=True, capture_output=True)
    return next(folder.glob(f"*.{case['form']}.spv"))


def short_buffers(folder: Path) -> None:
    """Two programs time one kernel of 6 us a percent apart, so here the export's times the case's kernel too."""
    saved = folder / "short.json"
    source, program = shutil.copy(Path(__file__).with_name("beside_case.c"), folder), folder / "beside_case"
    rows = []
    for case in run([*DEVICE, "--size", "2^16,2^20"], saved)["cases"]:
        export(saved, case, "scan", "--host")
        subprocess.run(["cc", "-O2", source, "-lvulkan", "-o", program], check=True)
        printed = subprocess.check_output([program, kernel_of(case, folder / case["id"])], text=True)
        ours, theirs = map(float, printed.split())
        rows.append([case["op"], case["size"], case["form"], f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.3f}"])
    print_table(["Operator", "Elements", "Form", "Case, us", "Export, us", "Export's speed / case's"], rows)


if __name__ == "__main__":
    run_experiments(__doc__, [tiles, buffers, short_buffers])
