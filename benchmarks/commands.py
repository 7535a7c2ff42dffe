"""The processor time of a `foodrisk` command, from start to exit."""

import os
import resource
import subprocess
from pathlib import Path

from benchmarks.server import FOODRISK


def cpu_seconds(home: Path, *arguments: str | Path) -> float:
    """Run the command on the workspace in `home`, and return its user and system time."""
    variables = {**os.environ, "FOODRISK_HOME": str(home)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([FOODRISK, *arguments], env=variables, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
