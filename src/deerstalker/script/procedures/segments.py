"""Runs of statements in a loop that can be played apart from most of the state, and so just once.

    if roll(d20) >= 8:
        foe -= roll(d8) + 3

does the same to `foe` whatever the state holds. It is played once from 0, and its changes are then added.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from deerstalker.script.syntax.parser import walk
from deerstalker.script.syntax.scopes import Scope, builtin, plays

_APART = (ast.Return, ast.Break, ast.FunctionDef, ast.Lambda)
_SURE = (ast.Call, ast.BinOp, ast.Attribute, ast.Subscript, ast.Tuple, ast.List)
_STATEMENTS = (ast.Assign, ast.AugAssign)


class Segment(NamedTuple):
    length: int  # in statements
    early: list[
        Any
    ]  # numbers of dice, which are worked out first so that what they are made from is not read
    stored: set[str]  # the variables that it may change
    sums: set[str]  # those of them that it only adds to
    is_long: bool  # whether it has several verbs, or a throw


def segment(
    statements: list[Any], function: Scope, fixed: set[str], changing: frozenset[str], is_body: bool
) -> Segment | None:
    """The longest run from the first statement in which the later ones read no more of the state.

    Only the whole body of a loop can hold a `continue`.
    """
    early: list[Any] = []
    read: set[str] = set()
    assigned: set[str] = set()
    added: set[str] = set()
    length = weight = 0
    for statement in statements:
        nodes = walk(statement)
        names = [node for node in nodes if type(node) is ast.Name and node.scope is function]
        verbs = [node for node in nodes if node in function.verbs] if plays(statement) else []
        if any(type(node) in _APART for node in nodes) or any(name.id in changing for name in names):
            break
        if ast.Continue in map(type, nodes) and not is_body:
            break
        if any(builtin(verb) not in ("roll", "throw") for verb in verbs):
            break
        counts = [verb.args[0] for verb in verbs if len(verb.args) == 2 and _is_sure(verb, statement)]
        counts = [count for count in counts if _can_be_early(count, assigned | added)]
        within = {node for count in counts if type(count) is not ast.Name for node in walk(count)}
        within |= set(map(_added_to, nodes))
        loads = {name.id for name in names if type(name.ctx) is ast.Load and name not in within}
        stores = [name for name in names if type(name.ctx) is ast.Store]
        adds = {name.id for name in stores if _adds(name.parent)}
        sets = {name.id for name in stores if not _adds(name.parent)}
        inner = sets if type(statement) is not ast.Assign else set()
        if length and loads - read - assigned - inner - fixed - {
            getattr(count, "id", "") for count in counts
        }:
            break
        early += counts
        read, assigned, added = read | loads, assigned | sets, added | adds
        length, weight = length + 1, weight + sum([1 + (builtin(verb) == "throw") for verb in verbs])
    return Segment(length, early, assigned | added, added - assigned - read, weight > 1) if length else None


def _adds(statement: Any) -> bool:
    if type(statement) is ast.AugAssign:
        return type(statement.op) in (ast.Add, ast.Sub)
    return _added_to(statement) is not None


def _added_to(statement: Any) -> Any:
    """The second `total` of `total = total + 1`."""
    if type(statement) is not ast.Assign or len(statement.targets) > 1:
        return None
    node = statement.value
    while type(node) is ast.BinOp and type(node.op) in (ast.Add, ast.Sub):
        node = node.left
    is_same = type(node) is ast.Name and node.id == getattr(statement.targets[0], "id", "")
    return node if is_same else None


def _is_sure(node: Any, statement: Any) -> bool:
    """Whether `node` is worked out just once each time that `statement` is."""
    while type(node) in _SURE:
        node = node.parent
    return node is statement and type(node) in _STATEMENTS and type(node.parent) in (ast.For, ast.While)


def _can_be_early(count: Any, changed: set[str]) -> bool:
    if plays(count) or type(count) is ast.Starred or hasattr(count, "dice"):
        return False
    return not any(type(node) is ast.Name and node.id in changed for node in walk(count))
