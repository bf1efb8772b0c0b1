"""What the dialect allows, and that every name is bound somewhere. Both are settled before anything runs."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from deerstalker.script.syntax.effects import CHANGERS
from deerstalker.script.syntax.notation import explain_bad_dice
from deerstalker.script.syntax.parser import HIDDEN, error_at
from deerstalker.script.syntax.scopes import COMPREHENSIONS, FUNCTIONS, VERBS, Scope, builtin
from deerstalker.text.names import did_you_mean

# Each node that may appear, with the fields that may be filled. Anything that a newer Python adds is refused.
_ALLOWED = {
    name: {*fields.split(), "ctx", "type_comment"}
    for names, fields in {
        "Module": "body",
        "Expr Return Starred": "value",
        "Assign": "targets value",
        "AugAssign": "target op value",
        "AnnAssign": "target annotation value simple",
        "If IfExp": "test body orelse",
        "For": "target iter body",
        "While": "test body",
        "FunctionDef": "name args body returns",
        "Lambda": "args body",
        "arguments": "posonlyargs args vararg kwonlyargs kw_defaults kwarg defaults",
        "arg": "arg annotation",
        "BoolOp": "op values",
        "BinOp": "left op right",
        "UnaryOp": "op operand",
        "Compare": "left ops comparators",
        "Call": "func args keywords",
        "keyword": "arg value",
        "Attribute": "value attr",
        "Subscript": "value slice",
        "Slice": "lower upper step",
        "List Tuple": "elts",
        "Dict": "keys values",
        "ListComp GeneratorExp": "elt generators",
        "DictComp": "key value generators",
        "comprehension": "target iter ifs",
        "JoinedStr": "values",
        "FormattedValue": "value conversion format_spec",
        "Constant": "value",
        "Name": "id",
        "Pass Break Continue And Or Not UAdd USub Invert Add Sub Mult Div FloorDiv Mod Pow": "",
        "LShift RShift BitOr BitXor BitAnd Eq NotEq Lt LtE Gt GtE In NotIn": "",
    }.items()
    for name in names.split()
}
_INSTEAD = {
    name: message
    for names, message in {
        "While": "A while loop cannot have an else.",
        "Import ImportFrom": "A script cannot import anything. Every dice function is ready to use as it is.",
        "Is IsNot": "There is no `is`. Compare with == or !=.",
        "Set SetComp": "There are no sets. Use a list, or the keys of a dict.",
        "Global Nonlocal": "A function cannot rebind an outer name. Return the value, "
        "or keep it in a list or dict.",
        "Assert Raise": 'To stop with a message, write `if …: fail("why")`.',
        "Delete": "There is no del. Use the pop method of a list or dict.",
        "For": "A for loop cannot have an else.",
        "FunctionDef": "A function cannot have a decorator or type parameters.",
        "MatMult": "There is no @. For several of one die, write sum(pool_of(count, roll)).",
    }.items()
    for name in names.split()
}
_NOT_BUILT_IN = {
    "load": "A script cannot load other files.",
    "true": "Write True, with a capital.",
    "false": "Write False, with a capital.",
    "pow": "Use ** for powers.",
    "isinstance": 'Write type(x) == "int".',
    "map": "Use a comprehension such as [f(x) for x in xs], or a roll's own map method.",
    "filter": "Use a comprehension such as [x for x in xs if x > 3].",
    "dF": "Fudge dice need a count, as in 4dF or 1dF.",
}
_NOT_OURS = "Python has this, but the dice language does not."
_EXAMPLES = {
    "roll": "roll(d6)",
    "throw": "throw(3d6)",
    "draw": "draw(bag)",
    "choose": 'choose(["stop", "go"])',
    "require": "require(total > 2)",
}
_RESERVED = ("load", "__builtins__", "__debug__")
_NOT_NODES = {"ctx", "type_comment", "attr", "id", "name", "arg", "simple", "conversion"}
# For each type of node, the fields that hold its children and the fields that must be empty.
_FIELDS = {
    kind: (
        [] if kind is ast.Constant else [field for field in kind._fields if field in fields - _NOT_NODES],
        [field for field in kind._fields if field not in fields],
    )
    for name, fields in _ALLOWED.items()
    for kind in [getattr(ast, name)]
}
_SUSPECTS = {
    ast.AnnAssign,
    ast.Attribute,
    ast.Starred,
    ast.Slice,
    ast.Dict,
    ast.Compare,
    ast.Break,
    ast.Continue,
}
_CONSTANTS = {int, str, bool, Fraction, type(None)}
_NAMED = {ast.Name: "id", ast.FunctionDef: "name", ast.arg: "arg"}
_DOUBTED = {*_SUSPECTS, *_NAMED, ast.Constant}
_CHANGING = (ast.Attribute, ast.Subscript, ast.AugAssign)
_NO_WHILE = (
    "There is no while here: it is for a function that uses roll, throw, draw or choose. "
    "Use `for _ in range(100):` with `break`."
)


def check(tree: ast.Module, builtins: Collection[str]) -> Scope:
    """Refuse the first thing that is not in the dialect, and return the top scope with its facts."""
    top = Scope(tree, None)
    reads: list[tuple[Any, Scope]] = []
    loops: list[tuple[Any, Scope]] = []
    faults: list[tuple[Any, str]] = []
    queue: list[tuple[Any, Scope, Any]] = [(node, top, tree) for node in tree.body]
    for node, scope, parent in queue:
        kind = type(node)
        if kind is ast.Name and type(node.ctx) is ast.Load and node.id not in _RESERVED:
            node.parent = parent
            reads.append((node, scope))
            continue
        fields, empty = _FIELDS.get(kind) or ((), None)
        if (kind in _DOUBTED or empty is None or empty) and (fault := _fault(node, kind, parent, empty)):
            faults.append((node if hasattr(node, "lineno") else getattr(node, "target", parent), fault))
            continue
        if not kind._attributes and not fields:  # Python shares its operators among all trees
            continue
        node.parent = parent
        if kind in _NAMED:
            node.scope = scope
            scope.stores.setdefault(getattr(node, _NAMED[kind]), []).append(node)
        elif kind is ast.Call or (kind in _CHANGING and _changes(node, kind)):
            for outer in scope.chain():
                (outer.calls if kind is ast.Call else outer.changes).append(node)
        elif kind is ast.For or kind in COMPREHENSIONS:
            scope.function.loops = True
        elif kind is ast.While:
            loops.append((node, scope))
        if kind in FUNCTIONS or kind in COMPREHENSIONS:
            queue += _inside(node, scope, top)
            continue
        for field in fields:
            if type(value := getattr(node, field)) is list:
                queue += [(child, scope, node) for child in value]
            elif value is not None:
                queue.append((value, scope, node))
    if not faults:
        faults = [(node, fault) for node, scope in reads if (fault := _resolve(node, scope, builtins))]
        faults += [(node, _NO_WHILE) for node, scope in loops if not scope.verbs]
        faults += filter(None, map(_ill_matched, top.closures))
    if faults:
        node, fault = min(faults, key=lambda found: (found[0].lineno, found[0].col_offset))
        if fault is _UNKNOWN:
            scope = next(scope for read, scope in reads if read is node)
            fault = _unknown(node.id, [*builtins, *(name for s in scope.chain() for name in s.stores)])
        raise error_at(node, fault)
    for node, scope in loops:
        _mark(node, scope)
    return top


def _changes(node: Any, kind: type) -> bool:
    if kind is ast.Attribute:
        return node.attr in CHANGERS
    if kind is ast.Subscript:
        return type(node.ctx) is ast.Store
    return kind is ast.AugAssign and type(node.op) in (ast.Add, ast.BitOr)


def _inside(node: Any, scope: Scope, top: Scope) -> list[tuple[Any, Scope, Any]]:
    """The nodes under a function or comprehension, each with the scope that it is in and its parent."""
    inner = node.inner = Scope(node, scope)
    if type(node) in FUNCTIONS:
        node.number, spec = len(top.closures), node.args
        for outer in scope.chain():
            outer.closures.append(inner)
        inside = [*spec.posonlyargs, *spec.args, spec.vararg, *spec.kwonlyargs, spec.kwarg]
        inside += node.body if type(node.body) is list else [node.body]
        outside = [*spec.defaults, *spec.kw_defaults]
        return [(n, scope, node) for n in outside if n] + [(n, inner, node) for n in inside if n]
    first, *others = node.generators
    first.parent = node
    if first.is_async:
        raise error_at(first.target, _NOT_OURS)
    results = [node.key, node.value] if type(node) is ast.DictComp else [node.elt]
    found = [(first.iter, scope, first), *[(n, inner, first) for n in (first.target, *first.ifs)]]
    return found + [(n, inner, node) for n in (*others, *results)]


_UNKNOWN = "unknown"


def _resolve(node: Any, scope: Scope, builtins: Collection[str]) -> str | None:
    """Find whose name this is, and say what is wrong with reading it here."""
    name = node.id
    owner: Scope | None = scope
    while owner and name not in owner.stores:
        owner = owner.parent
    node.scope = owner
    if owner:
        owner.loads.setdefault(name, []).append(node)
        while scope is not owner:
            scope.outer[name] = owner
            scope = scope.parent or owner
        return None
    if name not in VERBS:
        return None if name in builtins or name[0] == HIDDEN else _UNKNOWN
    function, call = scope.function, node.parent
    if type(call) is not ast.Call or call.func is not node:
        return f"{name} can only be called, as in {_EXAMPLES[name]}."
    if type(function.node) is ast.Lambda:
        return f"{name} cannot be used in a lambda. Write the lambda as a function, with def."
    if not function.parent:
        return (
            f"{name} can be used only inside a function, which is then played in every way that it can go. "
            "Put these lines under `def play():`, end them with `return`, and write output(play())."
        )
    if _is_in_a_loops_target(call):
        return f"{name} cannot be used between `for` and `in`. Put it on a line inside the loop."
    if _is_in_a_later_target(call):
        return (
            f"{name} cannot be used here, after the line has begun to give out its values. "
            "Put it on the line before, and give its result a name."
        )
    function.verbs.append(call)
    _mark(call, function)
    return None


def _is_in_a_loops_target(node: Any) -> bool:
    while isinstance(node.parent, ast.expr):
        node = node.parent
    return type(node.parent) in (ast.For, ast.comprehension) and node.parent.target is node


def _is_in_a_later_target(node: Any) -> bool:
    """Verbs are played before a line assigns anything, so they could not see an earlier target's value."""
    is_later = False
    while isinstance(holder := node.parent, ast.expr):
        is_shared_out = type(holder) in (ast.Tuple, ast.List) and type(holder.ctx) is ast.Store
        is_later, node = is_later or (is_shared_out and node is not holder.elts[0]), holder
    return is_later or (type(holder) is ast.Assign and node in holder.targets[1:])


def _mark(node: Any, function: Scope) -> None:
    while node is not function.node and not hasattr(node, "plays"):
        node.plays, node = True, node.parent


def _ill_matched(function: Scope) -> tuple[Any, str] | None:
    verbs = {builtin(call): call for call in function.verbs}
    if "require" in verbs and "choose" in verbs:
        return verbs["require"], (
            "require cannot be used beside choose, since a choice could then steer toward plays that are "
            "thrown away. Move the require into a function of its own, and roll that."
        )
    return None


def _unknown(name: str, names: list[str]) -> str:
    if re.fullmatch(r"[dD]\d+(r|ro|k|[kd][hl])\d*", name):
        return explain_bad_dice(name)
    hint = f" {_NOT_BUILT_IN[name]}" if name in _NOT_BUILT_IN else did_you_mean(name, names)
    return f"Nothing is called {name}.{hint}"


def _fault(node: Any, kind: type, parent: Any, empty: list[str] | None) -> str | None:
    if empty is None or (empty and any(getattr(node, field, None) for field in empty)):
        return _INSTEAD.get(kind.__name__, _NOT_OURS)
    if kind in _NAMED:
        if (name := getattr(node, _NAMED[kind])) in _RESERVED:
            return _NOT_BUILT_IN.get(name, f"{name} cannot be used as a name.")
    elif kind is ast.Constant and type(node.value) not in _CONSTANTS:
        return "This is not a value of the dice language."
    if kind not in _SUSPECTS:
        return None
    match node:
        case ast.Break() | ast.Continue():
            while type(parent) is ast.If:
                parent = parent.parent
            if type(parent) not in (ast.For, ast.While):
                return f"{kind.__name__.lower()} can be used only in a loop."
        case ast.AnnAssign(value=None):
            return "To give a name a value, use = and not a colon."
        case ast.Attribute(ctx=ast.Store()):
            return "Nothing after a dot can be assigned to. Keep values in a dict."
        case ast.Starred() if not isinstance(parent, ast.Call):
            return "* can spread a list only among the arguments of a call."
        case ast.Slice() if not isinstance(parent, ast.Subscript) or not isinstance(parent.ctx, ast.Load):
            return "A slice can be read, but not assigned to or put in a tuple."
        case ast.Dict(keys=keys) if None in keys:
            return "** cannot spread into a dict. Join dicts with |."
        case ast.Compare(ops=[_, _, *_] as ops) if any(isinstance(op, (ast.In, ast.NotIn)) for op in ops):
            return "`in` cannot be part of a chain of comparisons. Join them with `and`."
    return None
