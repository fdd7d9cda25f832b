"""Finds a kernel in a file, with what its decorators say about it."""

from __future__ import annotations

import ast
import difflib
from collections.abc import Callable
from typing import Any

import triton
from triton.runtime.autotuner import Autotuner, Heuristics
from warpsweep_loader import LoadError, Source
from warpsweep_statements import last_name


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
        """Those of @triton.autotune. Raises whatever the code that lists them raises."""
        definition = definitions(self.source).get(self.name)
        for decorator in definition.decorator_list if definition else []:
            if isinstance(decorator, ast.Call) and last_name(decorator) == "autotune":
                named = [each.value for each in decorator.keywords if each.arg == "configs"]
                return list(self.source.evaluate([*named, *decorator.args][0]))
        return self._configs
