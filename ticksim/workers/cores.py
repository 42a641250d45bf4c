"""How many processes can work at once."""

import os
import sys


def usable_cores() -> int:
    """Unlike os.cpu_count, this leaves out those that the process may not run on."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
