"""Runs a command and takes its time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Finished(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float  # Linux reports no less than this process held, so keep that small


def clock(threads: int) -> Callable[[], float]:
    """One thread is timed by the CPU's clock, which other work on the machine disturbs less."""
    return time.process_time if threads == 1 else time.perf_counter


def seconds_of(timing: Mapping[str, float], threads: int) -> float:
    """The same choice, from a benchmark program's JSON."""
    return timing["cpu_seconds" if threads == 1 else "seconds"]


def measure(*command: object, **environment: str) -> Finished:
    words, start = list(map(str, command)), time.perf_counter()
    variables = {**os.environ, **environment}
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", env=variables) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(words)}")
    seconds = time.perf_counter() - start
    return Finished(output, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
