"""Guesses at the kinds of values. Each is checked in play, so only speed depends on them."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from typing import Any

from deerstalker.odds import DieRoll, Roll
from deerstalker.odds.symbol_dice import SymbolRoll
from deerstalker.script.procedures.uses import gives_a_list
from deerstalker.script.syntax.kinds import (
    ANY,
    BOOL,
    INT,
    LIST,
    SIMPLE,
    TUPLE,
    WORD,
    holding,
    join,
    kind_of,
    kind_of_all,
)
from deerstalker.script.syntax.parser import walk
from deerstalker.script.syntax.scopes import (
    builtin,
    function_named,
    given,
    plays,
    returned,
)

_OF_NUMBERS = (ast.Sub, ast.FloorDiv, ast.Mod, ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Guesses:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}  # the arguments and outer values of a call, to guess kinds from
        self.learnt: dict[Any, int] = {}  # the true kinds, where a guess was wrong

    def answer(self, verb: str, node: Any) -> int:
        """The kind of a verb's answer."""
        if node in self.learnt:
            return self.learnt[node]
        if type(node) is ast.Name:  # each face of a throw
            source = node.parent.iter
            return self._results(source.args[-1], 0) if type(source) is ast.Call else INT
        rolls = [node] if type(node) is ast.Call else [n for n in walk(node.elt) if builtin(n) == "roll"]
        arguments = rolls[0].args
        if not arguments:
            return ANY
        kind = self._results(arguments[-1 if verb in ("roll", "throw") else 0], 0)
        return holding(LIST, kind) if gives_a_list(node) else kind

    def _results(self, node: Any, depth: int) -> int:
        """The kind of a die's faces, a deck's cards or a list's options."""
        if hasattr(node, "dice") or depth > 3:
            return INT
        if type(node) is ast.Name and node.scope:
            if node.id in self.values:
                return _kind_inside(self.values[node.id])
            return self._results(given(node.scope.stores[node.id][0]), depth + 1)
        if callee := function_named(getattr(node, "func", None)):
            kinds = [_looks_like(result) for result in returned(callee)] or [INT]
            return max(kinds) if callee.verbs else LIST | INT
        if builtin(node) in ("deck", "die_faces", "weighted", "pool_of") and node.args:
            return self._results(node.args[-1], depth + 1)
        if type(node) in (ast.List, ast.Tuple, ast.Dict):
            parts = node.keys if type(node) is ast.Dict else node.elts
            return _joined([*map(_looks_like, parts)])
        if type(node) is ast.BinOp:
            left = self._results(node.left, depth)
            return left if type(node.op) is ast.Mult else join(left, self._results(node.right, depth))
        return (
            _looks_like(node.elt)
            if type(node) is ast.ListComp
            else BOOL
            if type(node) is ast.Compare
            else INT
        )

    def value(self, name: Any, known: int | None) -> int:
        """The kind of a value that is given to a variable which so far has the `known` kind."""
        if name in self.learnt:
            kind = self.learnt[name]
            return kind if kind <= SIMPLE else ANY
        if known is not None:
            return INT if known == INT else ANY
        value = given(name)
        if value and any(
            type(part) is ast.Div or (hasattr(part, "dice") and not plays(value)) for part in walk(value)
        ):
            return ANY
        if callee := function_named(getattr(value, "func", None)):
            is_int = not callee.verbs and all(_looks_like(result, ANY) == INT for result in returned(callee))
            if is_int:
                return INT
        return INT if any(map(_is_used_as_a_number, name.scope.loads.get(name.id, ()))) else ANY


def _is_used_as_a_number(load: Any) -> bool:
    use = load.parent
    if type(use) is ast.Compare:
        return type(use.ops[0]) in _OF_NUMBERS
    if type(use) is ast.BinOp:
        return type(use.op) in _OF_NUMBERS or type(getattr(use.right, "value", None)) is int
    return type(use) is ast.AugAssign and type(use.op) is ast.Sub


def _joined(kinds: list[int]) -> int:
    found = kinds[0] if kinds else INT
    for kind in kinds:
        found = join(found, kind)
    return found


def _looks_like(node: Any, otherwise: int = INT) -> int:
    kind = type(node)
    if kind is ast.Constant:
        return kind_of(node.value) if type(node.value) is not bool else BOOL
    if kind is ast.IfExp:
        return join(_looks_like(node.body, otherwise), _looks_like(node.orelse, otherwise))
    if kind is ast.BoolOp:
        return _looks_like(node.values[-1], otherwise)
    if kind is ast.Tuple or kind is ast.List:
        return holding(TUPLE, _joined([*map(_looks_like, node.elts)]))
    if kind is ast.Compare or (kind is ast.UnaryOp and type(node.op) is ast.Not):
        return BOOL
    return INT if builtin(node) in ("int", "len", "sum") else otherwise


def _kind_inside(value: Any) -> int:
    if type(value) is SymbolRoll:
        return TUPLE | WORD
    if type(value) is Roll:
        return kind_of_all(value.values[:100])
    if type(value) in (list, tuple, dict) and len(value) < 1000:
        return kind_of_all([*value])
    return (
        INT if type(value) is DieRoll or not hasattr(value, "groups") else _kind_inside(value.groups[0].die)
    )
