#!/usr/bin/env python3
"""Runs a command in bursts, with pauses long enough for an idle GPU to drop its clocks. For Linux."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

RUN_S = 0.7
PAUSE_S = 2.5


def children(pid: int) -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{pid}\n".encode() in status.read_bytes():
                found.append(int(status.parent.name))
    return found


def send(pids: Iterable[int], number: signal.Signals) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", action="store_true", help="also pause the process that keeps the GPU busy")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    with subprocess.Popen(options.command) as job:
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return job.wait(RUN_S)
            pids = [job.pid, *(children(job.pid) if options.children else [])]
            try:
                send(pids, signal.SIGSTOP)
                time.sleep(PAUSE_S)
            finally:
                send(pids, signal.SIGCONT)


if __name__ == "__main__":
    sys.exit(main())
