#!/usr/bin/env python3
"""Times `check` at all six widths on dispatches of 64, 640 and 6,400 workgroups of 256. Needs no GPU."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import binary, print_table

GROUPS = (64, 640, 6400)
START = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) coherent buffer Results { uint results[]; };
layout(binding = 2) buffer State { uint finished, total; };
shared uint tile[256];
void main() {
    const uint own = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID, id = gl_WorkGroupID.x * 256u + own;
    tile[own] = values[id];
"""
BODIES = {
    "A scan of 8 steps in shared memory": """
    for (uint gap = 1u; gap < 256u; gap *= 2u) {
        barrier();
        const uint before = own >= gap ? tile[own - gap] : 0u;
        barrier();
        tile[own] += before;
    }
    results[id] = tile[own];
}""",
    "A sum that the last workgroup finishes": """
    results[id] = tile[own];
    memoryBarrierBuffer();
    barrier();
    if (own == 0u) tile[0] = atomicAdd(finished, 1u);
    barrier();
    if (tile[0] != gl_NumWorkGroups.x - 1u) return;
    memoryBarrierBuffer();
    for (uint at = own; at < gl_NumWorkGroups.x * 256u; at += 256u) atomicAdd(total, results[at]);
}""",
    "A bitonic sort of 36 steps": """
    for (uint run = 2u; run <= 256u; run *= 2u) {
        for (uint gap = run / 2u; gap > 0u; gap /= 2u) {
            barrier();
            const uint a = tile[own], b = tile[own ^ gap];
            barrier();
            tile[own] = ((own & run) == 0u) == ((own & gap) == 0u) ? min(a, b) : max(a, b);
        }
    }
    results[id] = tile[own];
}""",
}


def measure(shader: Path, groups: int) -> str:
    """The wall time, and the most memory that the program or a child of it held."""
    start = time.monotonic()
    command = [binary(), "check", str(shader), "--groups", str(groups), "--no-device"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return f"{time.monotonic() - start:.1f} s, {usage.ru_maxrss // 1024} MiB"


def main() -> None:
    counts = [int(word) for word in sys.argv[1:]] or GROUPS
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        shader = Path(folder) / "it.comp"
        for name, body in BODIES.items():
            shader.write_text(START + body, encoding="utf-8")
            rows.append([name, *(measure(shader, groups) for groups in counts)])
    print_table(["Shader", *(f"{groups:,} workgroups" for groups in counts)], rows)


if __name__ == "__main__":
    main()
