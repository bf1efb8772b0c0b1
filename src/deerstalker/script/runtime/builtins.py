"""Everything that a compiled script can name: its builtins, and the helpers behind its operators."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce, wraps
from typing import Any

from deerstalker import odds
from deerstalker.odds.meter import active
from deerstalker.results import Amount, marked
from deerstalker.script.runtime import containers, decks, formatting, mistakes, operators, standard, verbs
from deerstalker.script.runtime.methods import method
from deerstalker.script.runtime.origins import Typed, origin
from deerstalker.script.runtime.values import FALSE, FLOATS, NUMBERS, TRUE
from deerstalker.script.syntax.kinds import SMALL
from deerstalker.script.syntax.parser import HIDDEN


@wraps(odds.sum)
def _sum(value: Any) -> Any:
    kinds = set(map(type, value)) if type(value) in (list, tuple) else set()
    if kinds == {int} and min(value) > -SMALL and max(value) < SMALL:
        active.get().tick(2 * len(value))
        return sum(value)
    if kinds & FLOATS and kinds <= NUMBERS:  # so that a sum of chances is still known for one
        return reduce(operators.add, value)
    if type(value) is odds.DieRoll and type(origin(value)) is Typed:
        return value + 0  # a total that was asked for is no longer taken for its dice
    return mistakes.answered(odds.sum(value), "sum", value, ())


@wraps(odds.expected_rounds)
def _expected_rounds(*arguments: Any, **named: Any) -> Fraction:
    return marked(odds.expected_rounds(*arguments, **named), Amount)


GENERAL = "General functions"
# Every builtin, under its heading in the reference.
SECTIONS: dict[str, dict[str, Callable[..., Any]]] = {
    "Procedures": {
        "roll": verbs.roll,
        "throw": verbs.throw,
        "draw": verbs.draw,
        "choose": verbs.choose,
        "require": verbs.require,
        "deck": decks.deck,
    },
    "Making rolls and pools": {
        "chance": odds.chance,
        "d": odds.d,
        "deal": odds.deal,
        "dice_pool": odds.dice_pool,
        "die_faces": odds.die_faces,
        "drop_highest": odds.drop_highest,
        "drop_lowest": odds.drop_lowest,
        "keep_highest": odds.keep_highest,
        "keep_lowest": odds.keep_lowest,
        "pool_of": odds.pool_of,
        "shift": odds.shift,
        "symbols": odds.symbols,
        "weighted": odds.weighted,
    },
    "Explosions": {
        "explode": mistakes.explode,
        "open_ended_d100": odds.open_ended_d100,
        "success_pool": odds.success_pool,
    },
    "Asking about rolls and pools": {
        "bucket": odds.bucket,
        "classify": odds.classify,
        "count": mistakes.taking_pools(odds.count, "pool"),
        "joint_classify": odds.joint_classify,
        "joint_map": mistakes.joint_map,
        "middle_of": mistakes.taking_pools(odds.middle_of, "pool"),
        "order_stat": mistakes.taking_pools(odds.order_stat, "pool"),
        "paired_wins": mistakes.taking_pools(odds.paired_wins, "a", "b"),
        "pool_fold": mistakes.taking_pools(odds.pool_fold, "pools"),
        "pool_map": mistakes.taking_pools(odds.pool_map, "pool"),
        "sum": _sum,
    },
    "Bands, scales and tables": {
        "at_least": odds.at_least,
        "at_most": odds.at_most,
        "through": odds.through,
        "prob_table": odds.prob_table,
        "scale": odds.scale,
    },
    "Rounds and decisions": {
        "expected_rounds": _expected_rounds,
        "repeat_until": odds.repeat_until,
        "best_play": odds.best_play,
    },
    GENERAL: {
        "abs": standard.abs_,
        "all": standard.all_,
        "any": standard.any_,
        "bool": standard.bool_,
        "chr": standard.chr_,
        "dict": standard.dict_,
        "dir": standard.dir_,
        "enumerate": standard.enumerate_,
        "fail": standard.fail,
        "float": standard.float_,
        "getattr": standard.getattr_,
        "hasattr": standard.hasattr_,
        "hash": standard.hash_,
        "int": standard.int_,
        "len": standard.len_,
        "list": standard.list_,
        "max": standard.max_,
        "min": standard.min_,
        "ord": standard.ord_,
        "range": standard.range_,
        "repr": standard.repr_,
        "reversed": standard.reversed_,
        "round": standard.round_,
        "sorted": standard.sorted_,
        "str": standard.str_,
        "tuple": standard.tuple_,
        "type": standard.type_,
        "zip": standard.zip_,
    },
}
BUILTINS = {name: function for section in SECTIONS.values() for name, function in section.items()}
for _name, _function in BUILTINS.items():
    _function.__name__ = _function.__qualname__ = _name  # as errors name it

# What the compiler's own calls may name.
_HELPERS: dict[str, Any] = {
    "add": operators.add,
    "add_in_place": operators.add_in_place,
    "subtract": operators.subtract,
    "multiply": operators.multiply,
    "divide": operators.divide,
    "floor_divide": operators.floor_divide,
    "modulo": operators.modulo,
    "power": operators.power,
    "shift_left": operators.shift_left,
    "shift_right": operators.shift_right,
    "bit_or": operators.bit_or,
    "or_in_place": operators.or_in_place,
    "bit_and": operators.bit_and,
    "bit_xor": operators.bit_xor,
    "negate": operators.negate,
    "affirm": operators.affirm,
    "invert": operators.invert,
    "listed": containers.listed,
    "iterable": containers.iterable,
    "each": containers.each,
    "changeable": containers.changeable,
    "unpacked": containers.unpacked,
    "key": containers.key,
    "weighed": containers.weighed,
    "contains": containers.contains,
    "sliced": containers.sliced,
    "dict_display": containers.dict_display,
    "keywords": containers.keywords,
    "joined": formatting.joined,
    "field": formatting.field,
    "compared": operators.compared,
    "method": method,
    "total": _sum,
    "TRUE": TRUE,
    "FALSE": FALSE,
}
# Notation is spelt out as calls to builtins, which a script's own names must not hide.
HELPERS = {HIDDEN + name: helper for name, helper in (BUILTINS | mistakes.NOTATION | _HELPERS).items()}
