"""Finds the user's own line for each line of Triton's PTX.

A cubin's lines stop inside library functions such as tl.sum. Only the PTX's comments say where
those were called: `.loc 3 293 36  // standard.py:293:36 @[ rows.py:6:45 ]`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import triton

_LOCATION = re.compile(r"\s*\.loc\s+(\d+)\s+(\d+)[^/]*(?://(.*))?")
_CALLER = re.compile(r"@\[ (.+?):(\d+)")


def places(ptx: str, loaded: Iterable[str]) -> list[dict[str, Any]]:
    """Each place holds from its `ptx_line` on. `loaded` are the paths of the user's files."""
    library = str(Path(triton.__file__).parent / "language")
    paths = {index: _unescaped(path) for index, path in re.findall(r'\.file\s+(\d+)\s+"(.*)"', ptx)}
    by_name = {
        Path(path).name: path
        for path in [*loaded, *paths.values()]
        if not path.startswith(library) and Path(path).is_file()
    }
    found = []
    for number, text in enumerate(ptx.split("\n"), 1):
        if location := _LOCATION.match(text):
            callers = _CALLER.findall(location[3] or "")
            frames = [(paths[location[1]], location[2])]
            frames += [(by_name.get(name, library), line) for name, line in callers]
            # Line 0 marks code that belongs to no one line. The line before is the best guess.
            own = [each for each in frames if not each[0].startswith(library) and each[1] != "0"]
            found += [
                {"ptx_line": number, "file": path, "line": int(line)} for path, line in own[:1]
            ]
    return found


def _unescaped(path: str) -> str:
    """PTX is ASCII, with other bytes in octal."""
    return path.encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
