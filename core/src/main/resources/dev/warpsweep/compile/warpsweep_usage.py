"""Reads from a file's text what a kernel does with its parameters, and how it is launched."""

from __future__ import annotations

import ast
import re

from warpsweep_statements import last_name

_TAKES_POINTER = re.compile(r"load|store|atomic_\w+|make_block_ptr|make_tensor_descriptor")
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "/"}


def uses(function: ast.FunctionDef, others: dict[str, ast.FunctionDef]) -> dict[str, set[str]]:
    """For each name, what is done through it: "load", "store", "descriptor" and the like."""
    callees = {name: each for name, each in others.items() if each is not function}
    found: dict[str, set[str]] = {}
    for call in (node for node in ast.walk(function) if isinstance(node, ast.Call)):
        name = last_name(call)
        if name in callees and isinstance(call.func, ast.Name):
            inner = uses(callees[name], callees)
            for parameter, value in zip(callees[name].args.args, call.args, strict=False):
                found.setdefault(_base(value), set()).update(inner.get(parameter.arg, ()))
        elif _TAKES_POINTER.fullmatch(name):
            operands = [*call.args, *(each.value for each in call.keywords)]
            if operands and isinstance(operands[0], ast.List | ast.Tuple):
                found.setdefault(_base(call.func), set()).update([name, "descriptor"])
            elif operands:
                found.setdefault(_base(operands[0]), set()).add(name)
    assignments = [node for node in ast.walk(function) if isinstance(node, ast.Assign)]
    for node in sorted(assignments, key=lambda each: -each.lineno):
        through = found.get(_base(node.targets[0]), set())
        if isinstance(node.value, ast.Call) and last_name(node.value) == "make_tensor_descriptor":
            through = through - {"descriptor"}
        found.setdefault(_base(node.value), set()).update(through)
    return found


def _base(node: ast.AST) -> str:
    """The pointer of `pointer + offsets`: by custom it comes first."""
    if isinstance(node, ast.BinOp):
        return _base(node.left)
    if isinstance(node, ast.Subscript | ast.Attribute):
        return _base(node.value)
    if isinstance(node, ast.Call) and last_name(node) != "load":
        operands = [*node.args, *(each.value for each in node.keywords)]
        return _base(operands[0] if operands and last_name(node) != "to" else node.func)
    return node.id if isinstance(node, ast.Name) else ""


class Launch:
    """The first `kernel[grid](...)` of a file."""

    def __init__(self, tree: ast.Module, kernel: str, parameters: list[str]) -> None:
        self.passed: dict[str, ast.expr] = {}
        self._grid: ast.AST | None = None
        self._assigned: dict[str, ast.AST] = {}
        self._parameters = parameters
        for scope in [
            *(each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef)),
            tree,
        ]:
            for node in ast.walk(scope):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Subscript):
                    if last_name(node.func.value) == kernel:
                        self._grid = node.func.slice
                        self._read(scope, node)
                        return

    def _read(self, scope: ast.AST, call: ast.Call) -> None:
        self.passed = dict(zip(self._parameters, call.args, strict=False))
        self.passed |= {each.arg: each.value for each in call.keywords if each.arg}
        if isinstance(scope, ast.FunctionDef):
            names = (each.arg for each in reversed(scope.args.args))
            defaults = dict(zip(names, reversed(scope.args.defaults), strict=False))
            for parameter, value in self.passed.items():
                self.passed[parameter] = defaults.get(getattr(value, "id", ""), value)
        for node in ast.walk(scope):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self._assigned[node.targets[0].id] = node.value
            elif isinstance(node, ast.FunctionDef) and isinstance(node.body[-1], ast.Return):
                self._assigned[node.name] = node.body[-1].value or node

    def literal(self, parameter: str) -> str | None:
        """What is passed for it, if that is a number, a truth value, a word or None."""
        node = self.passed.get(parameter)
        if isinstance(node, ast.Constant) and re.fullmatch(r"[\w.+-]+", str(node.value)):
            return str(node.value)
        return None

    def grid(self) -> list[str] | None:
        """Its sides as a workload writes them, or None if they cannot be told."""
        node = self._assigned.get(self._grid.id) if isinstance(self._grid, ast.Name) else self._grid
        node = node.body if isinstance(node, ast.Lambda) else node
        try:
            sides = node.elts if isinstance(node, ast.Tuple | ast.List) else []
            return [self._spell(side) for side in sides] or None
        except (ValueError, RecursionError):
            return None

    def _spell(self, node: ast.AST) -> str:
        for parameter, value in self.passed.items():
            if not isinstance(value, ast.Constant) and ast.dump(value) == ast.dump(node):
                if parameter in self._parameters and "stride" not in parameter:
                    return parameter
        match node:
            case ast.Constant(int(number)):
                return str(number)
            case ast.Subscript(ast.Name(), ast.Constant(str(key))):
                return key
            case ast.Name(name) if isinstance(
                self._assigned.get(name), ast.BinOp | ast.Constant
            ) or _is_lookup_or_division(self._assigned.get(name)):
                return self._operand(self._assigned[name])
            case ast.Name(name):
                return name
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return f"{self._operand(left)} {_OPERATORS[type(operator)]} {self._operand(right)}"
            case ast.Call(_, [left, right]) if last_name(node) in ("cdiv", "min", "max"):
                name = last_name(node).replace("cdiv", "ceil_div")
                return f"{name}({self._spell(left)}, {self._spell(right)})"
        raise ValueError(node)

    def _operand(self, node: ast.AST) -> str:
        return f"({self._spell(node)})" if isinstance(node, ast.BinOp) else self._spell(node)


def _is_lookup_or_division(node: ast.AST | None) -> bool:
    """Whether it is such as `META["BLOCK"]` or `triton.cdiv(n, BLOCK)`."""
    if isinstance(node, ast.Subscript):
        return isinstance(getattr(node.slice, "value", None), str)
    return isinstance(node, ast.Call) and last_name(node) == "cdiv"
