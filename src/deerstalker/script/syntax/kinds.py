"""What the compiler knows of a value. Where it knows enough, Python's own operations need no check or price.

A kind is a shape, with one bit for each simple type that the value (or each of its entries) may have:

>>> kind_of([1, "a"]) == LIST | INT | WORD, join(INT, LIST | INT) == ANY
(True, True)
"""

from __future__ import annotations

from itertools import chain
from typing import Any

from deerstalker.odds.outcome import Bool

SMALL = 1 << 62  # an INT is about this size at most, so that a few operations on such cost next to nothing
SHORT = 200  # the most entries in a LIST or TUPLE, or characters in a WORD
LONG_LOOP = 20_000  # a loop of more turns pays as it goes, so that its memory is looked at

INT, BOOL, WORD, NONE = 1, 2, 4, 8
SIMPLE = 15
LIST, TUPLE = 16, 32
RANGE = 48 | INT
DECK = 64
WIDE = 80  # an int that arithmetic has just made, and that must be checked before it is kept
TEST = 96  # Python's own True or False, which must be boxed before it is used as a value
ANY = 112
LISTS, TUPLES = 128, 144  # a list, of any length, of LISTs or of TUPLEs

_BITS: dict[type, int] = {int: INT, Bool: BOOL, str: WORD, type(None): NONE}
_SHAPES: dict[type, int] = {list: LIST, tuple: TUPLE}


class Surprise(Exception):
    """A value is not of the kind that its code was compiled for. The work is done again, by other code.

    It carries the place in the script where a kind was guessed and the true kind, or else nothing.
    """


def shape(kind: int) -> int:
    return kind & ~SIMPLE


def entries(kind: int) -> int:
    """The kind of what a loop over such a value gives."""
    if kind >= LISTS:
        return kind - LISTS + LIST
    return kind & SIMPLE if LIST <= kind < DECK else ANY


def is_sequence(kind: int) -> bool:
    return LIST <= kind < RANGE


def holding(container: int, kind: int) -> int:
    """The kind of a LIST or TUPLE of such values."""
    if container == LIST and is_sequence(kind):
        return kind - LIST + LISTS
    return container | kind if kind <= SIMPLE else ANY


def join(a: int, b: int) -> int:
    if a | SIMPLE == b | SIMPLE:
        return a | b
    return WIDE if {a, b} == {INT, WIDE} else ANY


def kind_of(value: Any) -> int:
    bits = _BITS.get(type(value))
    if bits == INT:
        return INT if -SMALL < value < SMALL else ANY
    if bits:
        return ANY if bits == WORD and len(value) > SHORT else bits
    if type(value) in _SHAPES and len(value) <= SHORT:
        return holding(_SHAPES[type(value)], kind_of_all(value, nested=False))
    return RANGE if type(value) is range else ANY


def kind_of_all(values: Any, nested: bool = True) -> int:
    """The one kind that takes in all of `values`."""
    types = set(map(type, values))
    if types <= {int}:
        values = set(values)  # which is quicker to make than a long list is to search twice
        return INT if not values or (min(values) > -SMALL and max(values) < SMALL) else ANY
    if not types <= _BITS.keys():
        if not nested or len(types) > 1 or not types <= _SHAPES.keys() or max(map(len, values)) > SHORT:
            return ANY
        return holding(_SHAPES[types.pop()], kind_of_all([*chain.from_iterable(values)], False))
    found = 0
    for value in set(values):
        found |= kind_of(value)
    return min(found, ANY)
