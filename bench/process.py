"""Runs a command and takes its time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from typing import NamedTuple


class Finished(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float  # Linux reports no less than this process held, so keep that small


def measure(*command: object, environment: Mapping[str, str] | None = None) -> Finished:
    words, start = list(map(str, command)), time.perf_counter()
    variables = {**os.environ, **(environment or {})}
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", env=variables) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(words)}")
    seconds = time.perf_counter() - start
    return Finished(output, seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
