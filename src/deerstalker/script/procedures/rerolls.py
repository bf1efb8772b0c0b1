"""Dice that are each dealt with alike are a throw of other dice.

    [roll(d6) if face == 1 else face for face in throw(20, d6)]

is twenty dice that are each a d6 with its 1 rolled again, so long as the order of the list is never used.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from deerstalker.errors import DeerstalkerError, TooMuchWork
from deerstalker.odds import DicePool
from deerstalker.odds.kernels.faces import Group
from deerstalker.script.explain import MISUSES
from deerstalker.script.procedures.answers import groups_of
from deerstalker.script.procedures.uses import assigned, is_same, is_updated
from deerstalker.script.syntax.kinds import Surprise
from deerstalker.script.syntax.scopes import builtin, is_plain, plays


def rolls_in(made: Any) -> list[Any]:
    """The rolls of a comprehension that gives one face for each that it goes through, or else none."""
    if type(made) not in (ast.ListComp, ast.GeneratorExp) or made.generators[1:]:
        return []
    clause = made.generators[0]
    if clause.ifs or type(clause.target) is not ast.Name:
        return []
    rolls, parts = [], [(made.elt, False)]
    for part, is_added in parts:
        if type(part) is ast.IfExp and not plays(part.test):
            parts += [(part.body, is_added), (part.orelse, is_added)]
        elif type(part) is ast.BinOp and type(part.op) in (ast.Add, ast.Sub):
            parts += [(part.left, True), (part.right, True)]
        elif builtin(part) in ("min", "max") and len(part.args) == 2 and is_plain(part):
            parts += [(argument, True) for argument in part.args]
        elif _is_one_roll(part) and (hasattr(part.args[0], "dice") or not is_added):
            rolls.append(part)
        elif not (is_same(part, clause.target) or type(part) is ast.Constant):
            return []
    return rolls


def _is_one_roll(call: Any) -> bool:
    return builtin(call) == "roll" and len(call.args) == 1 and is_plain(call) and not plays(call.args[0])


def passed_on(statement: Any, following: Any) -> Any:
    """The loop or comprehension that `following` begins with, if only that sees the throw of `statement`."""
    name = assigned(statement)
    if not name or is_updated(name) or builtin(statement.value) != "throw":
        return None
    made = following.value if assigned(following) or type(following) is ast.Return else None
    while builtin(made) in ("sorted", "sum", "max", "min") and len(made.args) == 1 and is_plain(made):
        made = made.args[0]
    loop = made.generators[0] if rolls_in(made) else following
    if not is_same(getattr(loop, "iter", None), name):
        return None
    uses = [load for load in name.scope.loads[name.id] if load is not loop.iter]
    is_replaced = made and is_same(assigned(following), name) and name.id not in made.inner.outer
    return (made or loop) if is_replaced or not uses else None


def rethrown(asked: tuple[Any, ...], each: Callable[[Any], Any]) -> tuple[DicePool]:
    """What a throw is `asked` for, once `each` has given a face or a roll in place of every face."""
    groups = groups_of(asked)
    if any(group.cards for group in groups):
        raise Surprise
    try:
        return (DicePool([Group(group.die.map(each), group.count) for group in groups]),)
    except TooMuchWork:
        raise
    except (DeerstalkerError, *MISUSES):
        raise Surprise from None  # and play, die by die, will show what is wrong
