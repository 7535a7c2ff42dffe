"""The time of a `foodrisk` command, from start to exit."""

import os
import resource
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.server import FOODRISK


class Timing(NamedTuple):
    elapsed: float  # seconds
    processor: float  # seconds of user and system time, over all threads


def time_command(home: Path, *arguments: str | Path) -> Timing:
    """Run the command in the folder `home`, and on the workspace there."""
    variables = {**os.environ, "FOODRISK_HOME": str(home)}
    start, before = time.perf_counter(), _children_seconds()
    subprocess.run([FOODRISK, *arguments], cwd=home, env=variables, check=True, capture_output=True)
    return Timing(time.perf_counter() - start, _children_seconds() - before)


def cpu_seconds(home: Path, *arguments: str | Path) -> float:
    return time_command(home, *arguments).processor


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
