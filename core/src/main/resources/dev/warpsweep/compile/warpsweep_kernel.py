"""Finds a kernel in a file, with what its decorators say about it."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Callable
from typing import Any

import triton
from triton.runtime.autotuner import Autotuner, Heuristics
from warpsweep_loader import LoadError, Source
from warpsweep_statements import CONFIGS_OF, last_name

# The parameters of a workload that go to the compiler.
OPTIONS = ("num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion")


def definitions(source: Source) -> dict[str, ast.FunctionDef]:
    """The @triton.jit functions of a file. Finding them runs nothing."""
    return {
        node.name: node
        for node in ast.walk(source.tree)
        if isinstance(node, ast.FunctionDef) and "jit" in map(last_name, node.decorator_list)
    }


class Kernel:
    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        self.name = name
        self.heuristics: dict[str, Callable[[dict[str, Any]], Any]] = {}
        self._configs: list[Any] = []
        names = list(definitions(source))
        function = getattr(source.module, name, None)
        while not isinstance(function, triton.JITFunction):
            if isinstance(function, Heuristics):
                self.heuristics |= function.values
            elif isinstance(function, Autotuner):
                self._configs = function.configs
            elif "fn" not in dir(function):
                close = difflib.get_close_matches(name, names, 1) or names
                raise LoadError(
                    f"{source.name} has no @triton.jit function '{name}' at its top level"
                    + (f"; it has {', '.join(close)}" if close and name not in names else "")
                )
            function = function.fn  # type: ignore[union-attr]
        self.function: Any = function

    def configs(self) -> list[Any]:
        """Those of @triton.autotune. Raises a LoadError if the code that lists them fails."""
        return list(getattr(self.source.module, CONFIGS_OF + self.name, self._configs))
