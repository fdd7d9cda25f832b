"""Runs warpsweep from a notebook, in a folder that is deleted when the kernel ends."""

import os
import subprocess
import tempfile
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
TRACES = HOME / "traces"
_scratch = tempfile.TemporaryDirectory(prefix="warpsweep-notebook-")
WORK = Path(_scratch.name)


def warpsweep(*arguments):
    """Returns what the command printed. $WARPSWEEP names another launcher than the one in bin/."""
    command = [os.environ.get("WARPSWEEP", HOME / "bin" / "warpsweep"), *arguments]
    done = subprocess.run(command, cwd=WORK, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout
