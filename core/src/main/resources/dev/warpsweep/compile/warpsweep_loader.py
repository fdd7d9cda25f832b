"""Imports people's modules, and runs only those of their statements that a wanted name needs.

A file of kernels also makes tensors, runs tests and draws plots. None of that works without
PyTorch and a GPU, and a kernel needs none of it.
"""

from __future__ import annotations

import ast
import builtins
import importlib
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from warpsweep_statements import Statement, statements_of

# What the loaded code depends on: the paths of files, and "$NAME" for environment variables.
inputs: set[str] = set()

_STANDARD = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
_running: list[Statement] = []
_failures: dict[str, str] = {}


class LoadError(Exception):
    """A statement that the kernel needs has failed. The message has its file and line."""


class Source:
    """The statements of one module, each of which runs once at most."""

    def __init__(self, module: ModuleType, path: str) -> None:
        inputs.add(path)
        self.module = module
        self.name = Path(path).name
        self.path = path
        try:
            self.tree = ast.parse(Path(path).read_bytes(), path)
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", None) or 1
            raise LoadError(f"{self.name}:{line}: {getattr(error, 'msg', error)}") from error
        self.statements = statements_of(self.tree, path)
        self.started: set[Statement] = set()
        self.failures: dict[str, str] = {}
        # Python calls a module's __getattr__ for each name that the module lacks.
        vars(module).update(__getattr__=self.get, __warpsweep__=self)

    def get(self, name: str) -> Any:
        self.need([name])
        if name in self.failures:
            raise LoadError(self.failures[name])
        if name not in vars(self.module):
            raise AttributeError(f"{self.name} does not define {name}")
        return vars(self.module)[name]

    def need(self, names: Iterable[str]) -> None:
        """Runs what gives these names their final values, in the order of the file."""
        wanted = {each for each in self.statements if each.sets_up}
        waiting = [*names, *(name for each in wanted for name in each.reads)]
        seen: set[str] = set()
        while waiting:
            name = waiting.pop()
            if name not in seen:
                seen.add(name)
                for each in self._shaping(name):
                    wanted.add(each)
                    waiting += each.reads | each.writes
        for each in self.statements:
            if each in wanted and each not in self.started:
                self.started.add(each)
                self._run(each)

    def _shaping(self, name: str) -> list[Statement]:
        """The writers of a name, and those that must read it before it has its last value."""
        places = [at for at, each in enumerate(self.statements) if name in each.writes]
        if not places:
            self._take_from_star_import(name)
            return []
        between = self.statements[places[0] : places[-1] + 1]
        return [each for each in between if name in each.writes or name in each.reads_at_once]

    def _take_from_star_import(self, name: str) -> None:
        if name.startswith("_") or hasattr(builtins, name):
            return
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                try:
                    origin = "." * node.level + (node.module or "")
                    module = importlib.import_module(origin, self.module.__package__)
                    vars(self.module)[name] = getattr(module, name)
                except (ImportError, AttributeError):
                    pass

    def _run(self, statement: Statement) -> None:
        _running.append(statement)
        try:
            exec(statement.code, vars(self.module))
        except (Exception, SystemExit) as error:
            # The kernel may never use these names. If it does, no older value may stand in.
            cause = cause_of(str(error)) or str(error)
            if cause == str(error) and not isinstance(error, LoadError):
                cause = f"{self.name}:{statement.line}: {type(error).__name__}: {error}"
            for name in () if statement.sets_up else statement.writes:
                vars(self.module).pop(name, None)
                self.failures[name] = _failures[name] = cause
        finally:
            _running.pop()


def cause_of(message: str) -> str | None:
    """Why a name is missing, given a message that says that it is not defined."""
    missing = re.search(r"(\w+)'? is not defined", message)
    return _failures.get(missing[1]) if missing else None


class _Importer(MetaPathFinder, Loader):
    """Takes the user's own modules, and installed ones that import PyTorch or Triton."""

    def __init__(self, folders: Sequence[str]) -> None:
        self.folders = folders

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package == "triton" or package in sys.stdlib_module_names:
            return None
        # A file that appears in one of these places would be imported in place of today's.
        for folder in path or self.folders:
            stem = os.path.join(folder, name.rpartition(".")[2])
            inputs.update([stem + ".py", os.path.join(stem, "__init__.py")])
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or not spec.origin.endswith(".py"):
            return None
        inputs.add(spec.origin)
        if _is_installed(spec.origin) and not re.search(
            rb"(?m)^\s*(import|from) .*\b(torch|triton)", Path(spec.origin).read_bytes()
        ):
            return None
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        Source(module, str(module.__file__))


def load(path: str, include: Sequence[str]) -> Source:
    """Opens a file as a module of its package, if it lies in one. Nothing in it runs yet."""
    file = Path(path)
    root, packages = file.parent, list[str]()
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, packages = root.parent, [root.name, *packages]
    # Inside a package, a sibling such as "types.py" must not hide a module of the same name.
    sys.path[:0] = [*include, str(root)]
    sys.path.append(str(file.parent))
    importer = _Importer([*include, str(root), str(file.parent)])
    sys.meta_path.insert(sys.meta_path.index(PathFinder), importer)
    _watch_reads()
    sys.dont_write_bytecode = True

    name = ".".join([*packages, re.sub(r"\W", "_", file.stem)])
    if name in sys.modules or name in sys.stdlib_module_names:
        name += "_kernels"
    spec = spec_from_file_location(name, path, loader=importer)
    assert spec is not None
    sys.modules[name] = module_from_spec(spec)
    return Source(sys.modules[name], path)


def _is_installed(path: str) -> bool:
    return "-packages" + os.sep in path


def _watch_reads() -> None:
    """Adds the files and environment variables that statements read to the inputs."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if _running and event == "open" and isinstance(arguments[0], str):
            path = os.path.abspath(arguments[0])
            reads = arguments[2] & (os.O_WRONLY | os.O_RDWR) == 0
            if reads and not path.startswith((*_STANDARD, "/proc/", "/sys/", "/dev/")):
                inputs.add(path)

    def read_variable(environment: Any, name: Any) -> Any:
        if _running and isinstance(name, str):
            inputs.add("$" + name)
        return plain_read(environment, name)

    environment_type: Any = type(os.environ)
    plain_read = environment_type.__getitem__
    environment_type.__getitem__ = read_variable
    sys.addaudithook(on_event)
