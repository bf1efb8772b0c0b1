"""What a function might change, judged from its text. Every answer errs toward "it might"."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from typing import Any

from deerstalker.script.syntax.scopes import (
    COMPREHENSIONS,
    Scope,
    builtin,
    function_named,
    given,
    is_plain,
    method_name,
    parameters,
)

CHANGERS = frozenset(
    ["append", "extend", "clear", "insert", "pop", "remove", "popitem", "setdefault", "update"]
)
# These call whatever function they are given, or show something.
_OPEN_ENDED = frozenset(
    [
        "map",
        "p",
        "pool_map",
        "pool_fold",
        "joint_map",
        "classify",
        "joint_classify",
        "repeat_until",
        "expected_rounds",
        "best_play",
        "choice",
        "values",
        "getattr",
        "print",
        "output",
    ]
)
_NUMBERS = frozenset(["len", "int", "abs", "round", "float", "$d", "$sum"])
# These neither give back a list that they are given, nor keep it.
_COPYING = frozenset(
    [
        "len",
        "sum",
        "sorted",
        "list",
        "tuple",
        "reversed",
        "any",
        "all",
        "enumerate",
        "zip",
        "str",
        "bool",
        "draw",
        "deck",
    ]
)
_PICKING = ("min", "max", "choose")
_NEW = _COPYING | _NUMBERS | {"throw", "roll", "range", "dict"}
_MADE_HERE = (
    ast.Constant,
    ast.List,
    ast.Tuple,
    ast.Dict,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    *COMPREHENSIONS,
)


def is_number(node: Any, trail: tuple[Any, ...] = ()) -> bool:
    """Whether `node` cannot be a list, a tuple or a dict."""
    kind = type(node)
    if kind is ast.Constant or kind is ast.UnaryOp or kind is ast.Compare:
        return True
    if kind is ast.BinOp:
        if type(node.op) in (ast.Add, ast.BitOr):
            return is_number(node.right, trail) or is_number(node.left, trail)
        return type(node.op) is not ast.Mult or (is_number(node.left, trail) and is_number(node.right, trail))
    if kind is ast.IfExp:
        return is_number(node.body, trail) and is_number(node.orelse, trail)
    if kind is ast.Name and node.scope:
        if (stores := node.scope.stores[node.id]) in trail:
            return True
        return len(trail) < 3 and all(_stores_a_number(store, (*trail, stores)) for store in stores)
    name = builtin(node)
    if name == "roll":
        return bool(node.args) and hasattr(node.args[-1], "dice")
    if name in ("min", "max"):
        return len(node.args) > 1 and any(is_number(argument, trail) for argument in node.args)
    return name in _NUMBERS or name == "sum" or method_name(node) == "count"


def _stores_a_number(store: Any, trail: tuple[Any, ...]) -> bool:
    holder = store.parent
    if type(holder) is ast.AugAssign:
        return type(holder.op) is not ast.Mult or is_number(holder.value, trail)
    if type(holder) in (ast.For, ast.comprehension) and holder.target is store:
        name, arguments = builtin(holder.iter), getattr(holder.iter, "args", [])
        return name == "range" or (
            name == "throw" and len(arguments) in (1, 2) and hasattr(arguments[-1], "dice")
        )
    return is_number(given(store), trail) or is_number(unpacked(store), trail)


def unpacked(store: Any) -> Any:
    """What a name is given by a line such as `a, b = 1, 2`."""
    targets = store.parent
    if type(targets) is ast.Tuple and type(targets.parent) is ast.Assign:
        values = targets.parent.value
        if type(values) is ast.Tuple and len(values.elts) == len(targets.elts):
            return values.elts[targets.elts.index(store)]
    return None


def is_new(node: Any) -> bool:
    """Whether nothing else can hold the value of `node`."""
    if type(node) is ast.IfExp:
        return is_new(node.body) and is_new(node.orelse)
    sliced = type(node) is ast.Subscript and type(node.slice) is ast.Slice
    return type(node) in _MADE_HERE or sliced or builtin(node) in _NEW


def is_own(name: Any, function: Scope) -> bool:
    """Whether `name` only ever holds what `function` has just made for it."""
    if type(name) is not ast.Name or name.scope is not function:
        return False
    return all(
        type(holder := store.parent) is ast.AugAssign
        or (is_new(given(store)) and len(getattr(holder, "targets", "1")) == 1)
        or (is_new(unpacked(store)) and len(holder.parent.targets) == 1)
        for store in function.stores[name.id]
    )


def changed(function: Scope) -> list[Any]:
    """The expressions whose values a function might change."""
    found = [call.args[0] for call in function.verbs if builtin(call) == "draw" and call.args]
    found = [deck for deck in found if builtin(deck) != "deck"]
    for node in function.changes:
        if type(node) is not ast.AugAssign:
            found.append(node.value)
        elif not (is_number(node.value) or is_number(node.target)):
            found.append(node.target)
    return found


def is_harmless(function: Scope) -> bool:
    """Whether it shows nothing, and changes nothing but what it has made."""
    if function.harmless is None:
        function.harmless = True  # for a function that calls itself
        function.harmless = all(is_own(name, function) for name in changed(function)) and all(
            map(_is_harmless_call, function.calls)
        )
        if not function.harmless:  # those that were judged meanwhile may have leant on it
            for other in [*function.chain()][-1].closures:
                other.harmless = other.harmless and None
    return function.harmless


def _is_harmless_call(call: Any) -> bool:
    if name := builtin(call) or method_name(call):
        keys = [word.value for word in call.keywords if word.arg in ("key", None)]
        return name not in _OPEN_ENDED and all(type(key) is ast.Lambda for key in keys)
    callee = function_named(call.func)
    return callee is not None and (bool(callee.verbs) or is_harmless(callee))


def is_private(name: str, function: Scope, depth: int = 0) -> bool:
    """Whether what `name` holds is never given a second name, nor put inside anything."""
    return all(_stays(load, depth) for load in function.loads.get(name, ()))


def _stays(node: Any, depth: int) -> bool:
    holder = node.parent
    kind = type(holder)
    if kind is ast.Attribute:
        return type(holder.parent) is ast.Call and holder.parent.func is holder
    if kind is ast.BoolOp or (kind is ast.IfExp and holder.test is not node):
        return _stays(holder, depth)
    if kind is ast.Call and node in holder.args:
        if builtin(holder) in _COPYING or (builtin(holder) in _PICKING and len(holder.args) == 1):
            return True
        callee, at = function_named(holder.func), holder.args.index(node)
        if not callee or depth > 2 or not is_plain(holder) or at >= len(callee.node.args.args):
            return False
        return bool(callee.verbs) or (
            not callee.closures and is_private(parameters(callee)[at], callee, depth + 1)
        )
    if kind is ast.Return:
        return not depth
    if kind is ast.comprehension or kind is ast.For:
        return True
    return kind in (
        ast.Subscript,
        ast.BinOp,
        ast.UnaryOp,
        ast.Compare,
        ast.If,
        ast.IfExp,
        ast.While,
        ast.AugAssign,
    )


def _may_be(node: Any, name: str) -> bool:
    if type(node) in (ast.BoolOp, ast.IfExp):
        return any(_may_be(part, name) for part in ast.iter_child_nodes(node))
    return type(node) is ast.Name and node.id == name


def _changes_a_loop(targets: list[Any]) -> bool:
    """Whether a list is changed inside a loop that goes through it."""
    for target in targets:
        node = target
        while node := getattr(node, "parent", None):
            loops = [node] if type(node) is ast.For else getattr(node, "generators", ())
            if any(_may_be(loop.iter, target.id) for loop in loops):
                return True
    return False


def _shares_a_function(function: Scope) -> bool:
    """Whether a function that it makes is used as a value, which `==` could tell from a copy."""
    for loads in function.loads.values():
        for load in loads if function_named(loads[0]) else ():
            callee = function_named(getattr(load.parent, "func", None))
            if not (callee and (load is load.parent.func or callee.verbs)):
                return True
    return False


def is_tame(function: Scope) -> bool:
    """Whether each list, dict or deck that it changes has one name only, so that a copy is as good."""
    targets = changed(function)
    return (
        is_harmless(function)
        and all(is_private(name.id, function) for name in targets)
        and not _changes_a_loop(targets)
        and not _shares_a_function(function)
    )
