"""Numbers that are read off a list as soon as it is made, so that no state need hold the list.

    mine = throw(9d6)
    theirs = throw(8d6)
    return mine.count(5..) - theirs.count(5..)

counts each throw once, and not once for every throw that it meets. If a reading that play might never have
come to goes wrong, the procedure is played again without any.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from typing import Any, NamedTuple

from deerstalker.script.procedures.uses import assigned, body_of, gives_a_list, is_light, place_among
from deerstalker.script.procedures.views import View
from deerstalker.script.syntax.effects import is_number
from deerstalker.script.syntax.scopes import builtin, function_named, plays, returned


class Readings(NamedTuple):
    nodes: list[Any]  # the expressions, which between them hold every use of the variable
    wait: bool  # whether a verb is played before the last of them is wanted


def readings(store: Any, view: View) -> Readings | None:
    """What is read off the variable that `store` gives its first value, if it is only read so."""
    function, name = store.scope, store.id
    stores, loads = function.stores[name], function.loads.get(name)
    if not loads or not all(assigned(other.parent) is other for other in stores):
        return None
    if any(closure.outer.get(name) is function for closure in function.closures):
        return None
    body = body_of(store.parent)
    later = body[body.index(store.parent) + 1 :]
    places = {statement: at for at, statement in enumerate(later)}
    uses = [place_among(load, places) for load in loads]
    if min(uses) < 0:
        return None
    holds_faces = all(gives_a_list(other.parent.value) for other in stores)
    nodes = []
    for load in loads:
        if not (node := _widest_number(load, view, holds_faces)):
            return None
        nodes.append(node)
    return Readings([*dict.fromkeys(nodes)], any(map(plays, later[: max(uses) + 1])))


def _widest_number(load: Any, view: View, holds_faces: bool) -> Any:
    """The largest expression around `load` that gives no list, and depends on nothing else that varies."""
    found, node = None, load
    while not isinstance(above := node.parent, ast.stmt):
        above = above.parent if type(above) is ast.comprehension else above
        if plays(above) or not (view.is_fixed(above, node, (load.scope, load.id)) and is_light(above)):
            break
        is_a_face = holds_faces and node is load and _picks_one(above, load)
        found, node = above if is_a_face or _is_number(above) else found, above
    return found


def _picks_one(node: Any, entries: Any) -> bool:
    if type(node) is ast.Subscript:
        return node.value is entries and type(node.slice) is not ast.Slice
    return builtin(node) in ("min", "max") and len(node.args) == 1


def _is_number(node: Any) -> bool:
    if helper := function_named(getattr(node, "func", None)):
        return all(map(is_number, returned(helper)))
    return is_number(node) or builtin(node) in ("any", "all")
