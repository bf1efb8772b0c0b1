"""A function that is called often is compiled again, for the kinds of value that it has been given.

The new code first checks those kinds. On any other it calls the old code, and so it does on a `Surprise`:
only a harmless function is compiled again, so it is safe to start it afresh.
"""

from __future__ import annotations

import ast
from types import CodeType, FunctionType
from typing import Any

from deerstalker.script.runtime.budget import Budget
from deerstalker.script.syntax.compiler import Program, Writer, patiently
from deerstalker.script.syntax.effects import is_harmless, is_tame
from deerstalker.script.syntax.kinds import ANY, INT, LIST, SMALL, TUPLE, join, kind_of
from deerstalker.script.syntax.listing import OURS, Listing, at
from deerstalker.script.syntax.scopes import Scope, builtin, function_named, method_name, parameters
from deerstalker.script.syntax.terms import spelt

_WARM = (200, 2000, 20_000)  # the calls of the old code at which to compile
_WITH_A_LOOP = 5  # what one call counts for, if the function has a loop
_SLIGHT = 80  # steps of the old code. What a caller pays covers so little, if it calls on no further
_CHECKS = {
    INT: f"$_type({{0}}) is $_int and {-SMALL} < {{0}} < {SMALL}",
    LIST | INT: "$holds_ints({0}, $_list)",
    TUPLE | INT: "$holds_ints({0}, $_tuple)",
}


class Hot:
    """The functions of one run that may be compiled again."""

    def __init__(self, program: Program, names: dict[str, Any], budget: Budget) -> None:
        self._program, self._names, self._tick = program, names, budget.tick
        self._calls = [0] * len(program.top.closures)
        self._loops = [function.loops for function in program.top.closures]
        self._latest: dict[int, FunctionType] = {}
        self._kinds: dict[int, list[int]] = {}
        self._codes: dict[int, CodeType] = {}

    def enlist(self, number: int, function: FunctionType) -> FunctionType:
        """Take note of a function that has just been made."""
        self._latest[number] = function
        if code := self._codes.get(number):
            function.__code__ = code
        return function

    def warm(self, number: int, steps: int, *arguments: Any) -> None:
        """Pay for one call of a function's old code."""
        self._tick(steps)
        self._calls[number] = calls = self._calls[number] + (_WITH_A_LOOP if self._loops[number] else 1)
        if calls in _WARM and is_harmless(function := self._program.top.closures[number]):
            kinds = [*map(kind_of, arguments)]
            self._kinds[number] = kinds = [*map(join, kinds, self._kinds.get(number, kinds))]
            self._compile(number, function, kinds)

    def cool(self, number: int) -> None:
        """Go back to a function's old code, since trying both doubles the work, or a recursion's depth."""
        self._codes.pop(number, None)
        self._latest[number].__code__ = self._names[f"{OURS}old{number}"].__code__

    def _compile(self, number: int, function: Scope, kinds: list[int]) -> None:
        names, latest, tame = self._names, self._latest[number], is_tame(function)
        given = zip(parameters(function), kinds, strict=True)
        known = {(function, name): kind for name, kind in given if kind == INT or (tame and kind in _CHECKS)}
        known |= {(top, name): INT for name, top in function.outer.items() if kind_of(names.get(name)) == INT}
        self._tick(10_000 + 500 * sum(map(len, function.loads.values())))
        lines = patiently(lambda: _written(self._program, function, known, tame))
        names.setdefault(f"{OURS}old{number}", FunctionType(latest.__code__, names))
        Listing(lines, f"{number}.{self._calls[number]}").run(names)
        code = names.pop(OURS + "new").__code__
        latest.__code__ = self._codes[number] = code


def _written(program: Program, function: Scope, known: dict[tuple[Scope, str], int], tame: bool) -> list[str]:
    node, kinds = function.node, {(function, name): ANY for name in parameters(function)} | known
    while True:
        writer = Writer(program.numbers, function)
        writer.kinds, writer.steady, writer.indent, writer.steps = kinds, tame, "   ", 4
        if type(node) is ast.Lambda:
            writer.line(f"return ({writer.text(node.body)})")
        else:
            writer.written(node.body)
            writer.line("return")
        if not writer.stale:
            break
    given = [*map(spelt, parameters(function))]
    checks = [_CHECKS[kind].format(spelt(name)) for (_, name), kind in known.items()]
    reset = [name for name in given if len(function.stores.get(name, ())) > 1]
    is_slight = writer.steps < _SLIGHT and all(builtin(call) or method_name(call) for call in function.calls)
    arguments = [f"$was_{name}" if name in reset else name for name in given]
    return [
        f"def $new({', '.join(given)}):",
        *[f" $was_{name} = {name}" for name in reset],
        f" if {' and '.join(checks) or 1}:",
        "  try:",
        *([] if is_slight else [f"   ({at(node)}$tick({4 + writer.steps // 2}))"]),
        *writer.lines,
        "  except $Surprise:",
        f"   $cool({node.number})",
        *([f" $cool({node.number})"] if _calls_itself(function) else []),
        f" return $old{node.number}({', '.join(arguments)})",
    ]


def _calls_itself(function: Scope) -> bool:
    reached = [function]
    for caller in reached:
        callees = {function_named(call.func) for call in caller.calls}
        if function in callees:
            return True
        reached += [callee for callee in callees if callee and callee not in reached]
    return False
