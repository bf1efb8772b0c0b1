"""Small facts about how a procedure's text uses a name or a call."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from typing import Any

from deerstalker.script.syntax.effects import is_harmless, unpacked
from deerstalker.script.syntax.scopes import (
    COMPREHENSIONS,
    Scope,
    builtin,
    function_named,
    given,
    method_name,
)

_CALM = {"abs", "all", "any", "bool", "int", "len", "list", "max", "min", "range", "str", "sum", "tuple"}
_CALM |= {"type", "at_least", "at_most", "through"}
_LIGHT = _CALM | {"$at_least", "$at_most", "$through", "dict", "enumerate", "float", "reversed", "round"}
_LIGHT |= {"fail", "sorted", "zip"}


def assigned(statement: Any) -> Any:
    """The one name that a statement assigns to, if that is what it does."""
    if type(statement) not in (ast.Assign, ast.AnnAssign):
        return None
    targets = statement.targets if type(statement) is ast.Assign else [statement.target]
    return targets[0] if len(targets) == 1 and type(targets[0]) is ast.Name else None


def is_same(node: Any, name: Any) -> bool:
    return type(node) is type(name) is ast.Name and (node.scope, node.id) == (name.scope, name.id)


def counts_each(made: Any, faces: Any) -> bool:
    """Whether `made` is a comprehension that uses its variable only to count it among `faces`."""
    if type(made) not in (ast.ListComp, ast.GeneratorExp) or made.generators[1:]:
        return False
    if type(name := made.generators[0].target) is not ast.Name or not all(map(is_calm, made.inner.calls)):
        return False
    uses = [load.parent for load in made.inner.loads.get(name.id, ())]
    return bool(uses) and all(
        method_name(use) == "count" and len(use.args) == 1 and is_same(use.func.value, faces) for use in uses
    )


def is_only_summed(node: Any) -> bool:
    name = assigned(node.parent)
    if name and not is_updated(name):
        return all(builtin(load.parent) == "sum" for load in name.scope.loads.get(name.id, ()))
    return builtin(node.parent) == "sum"


def is_a_counter(function: Scope, name: str) -> bool:
    """Whether a variable is only ever set to an int that is written out, and then updated."""
    values = [given(s) or unpacked(s) for s in function.stores[name] if type(s.parent) is not ast.AugAssign]
    return all(type(value) is ast.Constant and type(value.value) is int for value in values)


def is_updated(name: Any) -> bool:
    return any(type(store.parent) is ast.AugAssign for store in name.scope.stores[name.id])


def is_rebound(load: Any, unless: Any = None) -> bool:
    """Whether a name is read inside a loop that has just given it a value."""
    node = load
    while hasattr(node, "parent"):
        below, node = node, node.parent
        if type(node) is ast.For and below in node.body and is_same(node.target, load):
            loops = [store.parent for store in load.scope.stores[load.id] if type(store.parent) is ast.For]
            is_given_again = any(is_within(loop.parent, node) for loop in loops)
            return not (node is unless or is_given_again or load.id in load.scope.boxed)
    return False


def is_counted(loop: Any) -> bool:
    """Whether a loop's variable is never read, so that only the number of turns matters."""
    name = loop.target
    if type(name) is not ast.Name or is_updated(name):
        return False
    return all(is_rebound(load, loop) for load in name.scope.loads.get(name.id, ()))


def is_calm(call: Any) -> bool:
    """Whether making a call that play might not make can do no harm, and takes little work."""
    if name := builtin(call):
        return name[0] == "$" or name in _CALM
    if name := method_name(call):
        return name in ("count", "get", "index", "startswith", "endswith", "split")
    callee = function_named(call.func)
    return bool(callee and not callee.verbs and not callee.parent.parent and is_harmless(callee))


def is_light(node: Any, within: tuple[Scope, ...] = ()) -> bool:
    """Whether a step is still little work for a value that an `if` would have kept from it.

    One that makes dice, plays a procedure or recurses may not be.
    """
    if type(node) in COMPREHENSIONS:
        return all(is_light(call, within) for call in node.inner.calls)
    if type(node) is not ast.Call or method_name(node):
        return True
    if name := builtin(node):
        return name in _LIGHT
    callee = function_named(node.func)
    if not callee or callee.verbs or callee in within or len(within) > 3:
        return False
    return all(is_light(call, (*within, callee)) for call in callee.calls)


def gives_a_list(node: Any) -> bool:
    if type(node) in COMPREHENSIONS or builtin(node) == "throw":
        return True
    return builtin(node) == "draw" and len(node.args) + len(node.keywords) > 1


def statement_of(node: Any) -> Any:
    while not isinstance(node, ast.stmt):
        node = node.parent
    return node


def body_of(statement: Any) -> list[Any]:
    """The statements that `statement` is one of."""
    holder = statement.parent
    return holder.body if statement in holder.body else holder.orelse  # type: ignore[no-any-return]


def is_within(node: Any, holder: Any) -> bool:
    while node is not holder and hasattr(node, "parent"):
        node = node.parent
    return node is holder


def place_among(node: Any, places: dict[Any, int]) -> int:
    """The place of the statement that holds `node`, or -1."""
    while node not in places and hasattr(node, "parent"):
        node = node.parent
    return places.get(node, -1)
