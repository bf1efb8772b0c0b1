"""Variables that keep one value for as long as a throw is looked at, so that its questions can read them.

    target = roll(d6) + 3
    return len([face for face in throw(12, d10) if face >= target])

asks only for one count, once `target` is known. A throw that comes before such a variable can be put off.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from deerstalker.script.procedures.uses import assigned, is_rebound, place_among, statement_of
from deerstalker.script.syntax.parser import walk
from deerstalker.script.syntax.scopes import Scope

_PLAIN = (ast.Assign, ast.AnnAssign, ast.AugAssign)


def put_off(statements: list[Any], throw: Any, wanted: set[str], changing: frozenset[str]) -> list[Any]:
    """`statements`, with the one that holds `throw` moved below those that give the `wanted` names."""
    moved = statement_of(throw)
    if not (name := assigned(moved)):
        return statements
    if (read := {node.id for node in _variables(walk(moved), name.scope)}) & changing:
        return statements
    start = stop = statements.index(moved)
    for at, statement in enumerate(statements[start + 1 :], start + 1):
        names = _variables(walk(statement), name.scope)
        stored = {each.id for each in names if type(each.ctx) is ast.Store}
        if type(statement) not in _PLAIN or stored & read or any(each.id == name.id for each in names):
            break
        stop = at if stored & wanted else stop
    return [*statements[:start], *statements[start + 1 : stop + 1], moved, *statements[stop + 1 :]]


def _variables(nodes: list[Any], function: Scope) -> list[Any]:
    return [node for node in nodes if type(node) is ast.Name and node.scope is function]


def unsettled(function: Scope, statements: list[Any], holders: set[str], read: set[str]) -> set[str]:
    """Those of the names `read` that may change while a throw is looked at.

    The first of the `statements` makes the throw, and its faces pass through the variables called `holders`.
    """
    places = {statement: at for at, statement in enumerate(statements)}

    def where(nodes: Iterable[Any]) -> list[int]:
        return [place_among(node, places) for node in nodes]

    last = 0
    for name in holders:
        loads, stores = function.loads.get(name, []), function.stores[name]
        if min(uses := where(loads), default=0) < 0:
            return read
        last = max([last, *uses])
        is_new = any(
            assigned(store.parent) and places.get(store.parent, last) < min(uses, default=0)
            for store in stores
        )
        if _is_in_a_loop(statements[0]) and not (is_new or all(map(is_rebound, loads))):
            return read  # it may hold the faces of an earlier turn
    last += type(statements[last]) not in _PLAIN  # an assignment stores only once it has looked
    return {
        name for name in read if name in holders or any(0 <= at < last for at in where(function.stores[name]))
    }


def _is_in_a_loop(node: Any) -> bool:
    while type(node) not in (ast.For, ast.While, ast.FunctionDef):
        node = node.parent
    return type(node) is not ast.FunctionDef
