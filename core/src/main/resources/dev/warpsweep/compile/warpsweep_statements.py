"""Splits a module into statements that can run alone, with the names that each reads and writes."""

from __future__ import annotations
import __future__

import ast
import copy
import dis
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

# With a kernel's name, the variable that holds its configurations.
CONFIGS_OF = "_configs_of_"

_MUTATORS = {"add", "append", "extend", "insert", "pop", "remove", "setdefault", "sort", "update"}

# Projects such as vLLM hand these on through a module that hides them where there is no GPU.
_TRITON_NAMES = {
    "triton": "triton",
    "tl": "triton.language",
    "tldevice": "triton.language.extra.libdevice",
}


@dataclass(eq=False)
class Statement:
    line: int
    code: CodeType
    reads: set[str]
    # Those that are read when the statement runs, and not later by a function that it defines.
    reads_at_once: set[str]
    writes: set[str]
    # Whether it changes sys.path or os.environ, on which any other statement may depend.
    sets_up: bool


def statements_of(tree: ast.Module, path: str) -> list[Statement]:
    postponed = any(
        isinstance(node, ast.ImportFrom) and node.module == "__future__" for node in tree.body
    )
    flags = __future__.annotations.compiler_flag if postponed else 0
    statements = []
    globals_set_by: dict[str, set[str]] = {}
    for node in _split(copy.deepcopy(tree.body)):
        module = ast.fix_missing_locations(ast.Module([node], []))
        code = compile(module, path, "exec", flags, dont_inherit=True)
        private = {
            name.id
            for loop in _at_top(node)
            if isinstance(loop, ast.For | ast.comprehension)
            for name in ast.walk(loop.target)
            if isinstance(name, ast.Name)
        }
        at_once = _names(code, "LOAD_NAME") - private
        changed = set(_changed(node))
        writes = (_names(code, "STORE_NAME") | changed) - private
        if isinstance(node, ast.FunctionDef):
            declared = (each for each in ast.walk(node) if isinstance(each, ast.Global))
            globals_set_by[node.name] = {name for each in declared for name in each.names}
        else:
            writes = writes.union(*(globals_set_by.get(name, ()) for name in at_once))
        sets_up = bool(changed & {"os", "sys"})
        reads = _names_read(code) - private
        statements.append(Statement(node.lineno, code, reads, at_once, writes, sets_up))
    return statements


def _names_read(code: CodeType) -> set[str]:
    """The global names that the code or a function inside it reads."""
    inner = (_names_read(each) for each in code.co_consts if isinstance(each, CodeType))
    return _names(code, "LOAD_NAME").union(_names(code, "LOAD_GLOBAL"), *inner)


def last_name(node: ast.expr) -> str:
    """The "jit" of `triton.jit`, `jit` or `triton.jit(debug=True)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return str(getattr(node, "attr", getattr(node, "id", "")))


def _names(code: CodeType, operation: str) -> set[str]:
    return {each.argval for each in dis.get_instructions(code) if each.opname == operation}


def _split(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If):
            # The condition is worked out once, and then guards each statement by itself.
            flag = f"_condition_{node.lineno}_{node.col_offset}"
            yield ast.copy_location(ast.Assign([ast.Name(flag, ast.Store())], node.test), node)
            holds = ast.Name(flag, ast.Load())
            for each in _split(node.body):
                yield ast.copy_location(ast.If(holds, [each], []), each)
            for each in _split(node.orelse):
                yield ast.copy_location(ast.If(holds, [ast.Pass()], [each]), each)
        elif isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                if name.name in _TRITON_NAMES:
                    real = ast.alias(_TRITON_NAMES[name.name], name.asname or name.name)
                    yield ast.copy_location(ast.Import([real]), node)
                elif name.name != "*":
                    yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            if isinstance(node, ast.FunctionDef):
                yield from _take_configs(node)
            yield node


def _take_configs(function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """Makes a statement of @triton.autotune's list, so that the kernel loads even if that fails."""
    for decorator in list(function.decorator_list):
        if isinstance(decorator, ast.Call) and last_name(decorator) == "autotune":
            function.decorator_list.remove(decorator)
            named = [each.value for each in decorator.keywords if each.arg == "configs"]
            for configs in [*named, *decorator.args][:1]:
                target = ast.Name(CONFIGS_OF + function.name, ast.Store())
                yield ast.copy_location(ast.Assign([target], configs), decorator)


def _at_top(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it that is outside any function or class."""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _at_top(child)


def _changed(node: ast.stmt) -> Iterator[str]:
    """The names whose objects it changes, as `table[key] = value` and `configs.append(one)` do."""
    for each in _at_top(node):
        stores = isinstance(getattr(each, "ctx", None), ast.Store)
        if isinstance(each, ast.Attribute | ast.Subscript):
            if stores or getattr(each, "attr", "") in _MUTATORS:
                while isinstance(each, ast.Attribute | ast.Subscript):
                    each = each.value
                # torch.add makes a tensor, and PyTorch's settings mean nothing to a compilation.
                if isinstance(each, ast.Name) and each.id != "torch":
                    yield each.id
