"""Writes a script's statements as Python. `terms` and `calls` write the expressions in them."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from deerstalker.script.syntax.calls import Calls
from deerstalker.script.syntax.kinds import (
    ANY,
    INT,
    LIST,
    LISTS,
    SMALL,
    WIDE,
    entries,
    is_sequence,
    join,
    shape,
)
from deerstalker.script.syntax.listing import Listing, at
from deerstalker.script.syntax.scopes import Scope, parameters
from deerstalker.script.syntax.terms import OPERATORS, Term, enclosed, shape_of, spelt

T = TypeVar("T")

_IN_PLACE = {ast.Add: "add_in_place", ast.BitOr: "or_in_place"}
_FRAMES = 10_000  # enough to write any tree that Python's parser can read


class Program:
    """A checked script: its top scope, and the exact numbers that its listings expect among their globals."""

    def __init__(self, top: Scope) -> None:
        self.top = top
        self.numbers: dict[Fraction, str] = {}
        self.listing = Listing(patiently(lambda: Writer(self.numbers).written(top.node.body)), "")


def patiently(write: Callable[[], T]) -> T:
    """`write()`, with room to go deeper if it needs that."""
    try:
        return write()
    except RecursionError:
        sys.setrecursionlimit((limit := sys.getrecursionlimit()) + _FRAMES)
        try:
            return write()
        finally:
            sys.setrecursionlimit(limit)


def can_warm(function: Scope) -> bool:
    """Whether a function is simple enough to be compiled again for the kinds of its arguments."""
    spec = function.node.args
    return (
        bool(spec.args)
        and not (spec.posonlyargs or spec.vararg or spec.kwonlyargs or spec.kwarg or spec.defaults)
        and not (function.closures or function.verbs or (function.parent and function.parent.parent))
    )


def _leaves(statements: list[Any]) -> bool:
    """Whether running these may break out of the loop that holds them."""
    return any(
        _leaves(node.body + node.orelse)
        if type(node) in (ast.If, ast.For)
        else type(node) in (ast.Break, ast.Return)
        for node in statements
    )


class Writer(Calls):
    """One method for each kind of statement, which adds to `lines`."""

    def __init__(self, numbers: dict[Fraction, str], typed: Scope | None = None) -> None:
        super().__init__(numbers, typed)
        self.lines: list[Any] = []
        self.indent = ""

    def written(self, statements: list[Any]) -> list[Any]:
        for node in statements:
            self.steps += 1
            getattr(self, type(node).__name__)(node)
        return self.lines

    def line(self, text: str) -> None:
        self.lines.append(self.indent + text)

    def block(self, head: str, statements: list[Any]) -> None:
        self.line(head)
        self.indent += " "
        self.written(statements)
        self.indent = self.indent[:-1]

    def Expr(self, node: Any) -> None:
        self.line(enclosed(self.term(node.value)[0]))

    def Pass(self, node: Any) -> None:
        self.line(at(node) + self.indent + type(node).__name__.lower())

    Break = Continue = Pass

    def Return(self, node: Any) -> None:
        self.line(f"{at(node)}{self.indent}return {enclosed(self.text(node.value)) if node.value else None}")

    def Assign(self, node: Any) -> None:
        targets, value = node.targets if type(node) is ast.Assign else [node.target], node.value
        names = getattr(targets[0], "elts", ()) if len(targets) == 1 else ()
        pairs_off = type(value) is ast.Tuple and value not in self.held and 0 < len(value.elts) == len(names)
        if pairs_off and all(type(name) is ast.Name for name in names):
            return self.assign(list(names), [*map(self.value, value.elts)])
        term = self.value(value)
        if len(targets) == 1 and type(targets[0]) is ast.Name:
            return self.assign(targets, [term])
        text, kind = self.kept(term)
        for parts in map(shape_of, targets):
            if parts is not None:
                fits = (
                    f"{text} if $_len({text}) == {len(parts)} else "
                    if is_sequence(kind) and text.isidentifier() and not any(parts)
                    else ""
                )
                text = f"{fits}{at(node)}$unpacked({text}, {parts})"
        return self.line("".join([f"({self.target(target, kind)}) = " for target in targets]) + f"({text})")

    AnnAssign = Assign

    def assign(self, names: list[Any], terms: list[Term]) -> None:
        """Give names their values, all at once. A number that may have grown is then checked."""
        terms = [self.expected(name, term) for name, term in zip(names, terms, strict=True)]
        targets = [
            self.target(name, INT if kind == WIDE else kind)
            for name, (_, kind) in zip(names, terms, strict=True)
        ]
        self.line(f"{', '.join(targets)} = {', '.join([enclosed(text) for text, _ in terms])}")
        for name, target, (_, kind) in zip(names, targets, terms, strict=True):
            if kind == WIDE and name.scope.function is self.typed:
                self.line(f"if not {-SMALL} < {target} < {SMALL}: raise $Surprise")

    def expected(self, name: Any, term: Term) -> Term:
        """A chance to guess the kind of a value that is not known."""
        return term

    def AugAssign(self, node: Any) -> None:
        target, op = node.target, type(node.op)
        if type(target) is ast.Name:
            return self.assign([target], [self._updated(node, self.Name(target))])
        # The list and the index are each worked out once, and held under names of our own.
        self.steps += 3
        holder, kind = self.value(target.value)
        self.line(f"$holder, $index = ({at(target)}$changeable({holder})), ({self.key(target.slice)})")
        old = self.term(target) if target in self.held else (f"{at(target)}$holder[$index]", entries(kind))
        text, kind = self.kept(self._updated(node, old))
        self.put_into(target.value, kind if op in OPERATORS else ANY)
        return self.line(f"$holder[$index] = ({text})")

    def _updated(self, node: Any, old: Term) -> Term:
        more, helper = self.value(node.value), _IN_PLACE.get(type(node.op))
        own = type(node.op) is ast.Add and shape(old[1]) == shape(more[1]) == LIST  # and so has no other name
        if own or not helper or old[1] == INT or (is_sequence(old[1]) and shape(old[1]) != LIST):
            return self.operation(node, old, more)
        self.steps += 3
        text = f"{at(node)}${helper}({old[0]}, {more[0]})"
        if type(node.op) is ast.Add and shape(old[1]) == LIST and is_sequence(more[1]):
            return f"$short({text})", old[1] | entries(more[1])
        return text, join(old[1], more[1]) if type(node.op) is ast.Add and old[1] >= LISTS else ANY

    def If(self, node: Any) -> None:
        word, most = "if", 0
        while True:
            head = f"{at(node.test)}{self.indent}{word} {enclosed(self.test(node.test))}:"
            tests = self.steps
            self.branch(head, node.body)
            most, self.steps = max(most, self.steps), tests
            if len(node.orelse) != 1 or type(node.orelse[0]) is not ast.If:
                break
            word, node = "elif", node.orelse[0]
        if node.orelse:
            self.branch("else:", node.orelse)
        self.steps = max(most, self.steps)

    def branch(self, head: str, statements: list[Any]) -> None:
        self.block(head, statements)

    def For(self, node: Any) -> None:
        source = self.value(node.iter)
        outside, self.steps = self.steps + 24, 3
        head, target = len(self.lines), self.target(node.target, entries(source[1]))
        self.block("", node.body)
        turns = self.turns(node, source, self.steps, _leaves(node.body))
        self.lines[head] = f"{self.indent}for ({target}) in ({turns}):"
        self.steps = outside

    # Functions

    def _signature(self, spec: Any) -> str:
        def written(parameter: Any, default: Any) -> str:
            return at(parameter) + spelt(parameter.arg) + (f"={self.text(default)}" if default else "")

        placed = [*spec.posonlyargs, *spec.args]
        parts = [*map(written, placed, [None] * (len(placed) - len(spec.defaults)) + spec.defaults)]
        if spec.posonlyargs:
            parts.insert(len(spec.posonlyargs), "/")
        if spec.vararg or spec.kwonlyargs:
            parts.append("*" + (written(spec.vararg, None) if spec.vararg else ""))
        parts += map(written, spec.kwonlyargs, spec.kw_defaults)
        return ", ".join([*parts, "**" + written(spec.kwarg, None)] if spec.kwarg else parts)

    def _entering(self, function: Scope, steps: int) -> str:
        """What a function does first: it pays for one call."""
        if can_warm(function):
            return f"$warm({function.node.number}, {steps}, {', '.join(map(spelt, parameters(function)))})"
        return f"$tick({steps})"

    def inside(self, function: Scope) -> Writer:
        """A writer for the body of a function."""
        inner = Writer(self.numbers)
        inner.indent, inner.held, inner.steps = self.indent + " ", self.held, 4
        inner._nesting = self._nesting
        return inner

    def Lambda(self, node: Any) -> Term:
        self.steps += 29
        inner = self.inside(node.inner)
        body = inner.text(node.body)
        text = f"(lambda {self._signature(node.args)}: {self._entering(node.inner, inner.steps)} or {body})"
        return f"$enlist({node.number}, {text})" if can_warm(node.inner) else text, ANY

    def FunctionDef(self, node: Any) -> None:
        self.steps += 29
        function, owner, name = node.inner, node.inner.parent, spelt(node.name)
        inner, is_boxed = self.inside(function), node.name in owner.boxed
        self.learn(owner, node.name, ANY)
        self.line(
            f"{at(node)}{self.indent}def {'$made' if is_boxed else name}({self._signature(node.args)}):"
        )
        if function.verbs:  # its body is compiled when it is called. The lambda shows what it reads
            given = "".join([spelt(name) + ", " for name in parameters(function)])
            outer = "".join([scope.tag + spelt(name) + ", " for name, scope in function.outer.items()])
            self.line(f" return ({at(node)}$play({node.number}, ({given}), lambda: ({outer})))")
        else:
            body = inner.written(node.body)
            self.line(f" ({at(node)}{self._entering(function, inner.steps)})")
            self.lines += body
        if is_boxed:
            self.line(f"{name}[0] = $made")
        elif can_warm(function):
            self.line(f"$enlist({node.number}, {name})")
