"""A script's arithmetic: exact, and paid for by the size of its result before that is made."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import Any, NoReturn

from deerstalker.errors import BadInput, WrongType
from deerstalker.odds.checks import a_kind, whole
from deerstalker.odds.meter import active
from deerstalker.odds.uncertain import Uncertain
from deerstalker.results import Amount, Chance, marked
from deerstalker.script.runtime.containers import changeable, listed
from deerstalker.script.runtime.formatting import interpolate
from deerstalker.script.runtime.mistakes import combined
from deerstalker.script.runtime.values import FALSE, NUMBERS, TRUE, Bool

_LARGE = 1 << 256  # below this, arithmetic on ints is as cheap as the step already paid for it
_SEQUENCES: dict[type, int] = {str: 1, list: 8, tuple: 8}  # bytes for each entry


def _bits(number: int | Fraction) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length()


def _pay(a: int, b: int, steps: int = 0) -> None:
    """For multiplying or dividing numbers of these sizes in bits."""
    active.get().make(steps + a * b // 40_000, (a + b) >> 3)


def _refuse(sign: str, a: Any, b: Any) -> NoReturn:
    kinds = {type(a), type(b)}
    hint = ""
    if Bool in kinds:
        hint = " A bool is not a number: write int(x) to count True as 1."
    elif sign == "+" and str in kinds:
        hint = " Write str(x) to turn a value into text."
    raise WrongType(f"{sign} cannot be used on {a_kind(a)} and {a_kind(b)}.{hint}")


def _numeric(op: Callable[[Any, Any], Any], sign: str, a: Any, b: Any) -> Any:
    """`op` on two numbers, or on a roll and whatever the roll accepts."""
    if type(a) is int is type(b):
        if sign in "+-":
            _pay(max(a.bit_length(), b.bit_length()), 0)
        else:
            _pay(a.bit_length(), b.bit_length())
        return op(a, b)
    if type(a) in NUMBERS and type(b) in NUMBERS:
        _pay(_bits(a), _bits(b), 80 + (_bits(a) + _bits(b)) // 100)
        result = op(a, b)
        result = _remembering(Fraction(result) if type(result) is int else result, sign, a, b)
        return combined(result, sign, a, b) if type(result) is Chance else result
    if isinstance(a, Uncertain) or (isinstance(b, Uncertain) and sign in ("+", "-", "*")):
        return combined(op(a, b), sign, a, b)
    _refuse(sign, a, b)


def _remembering(result: Fraction, sign: str, a: Any, b: Any) -> Fraction:
    """`result`, marked as a chance or an amount where its operands tell which it is."""
    kinds = {type(a), type(b)}
    if Amount in kinds:
        return marked(result, Amount)
    if Chance not in kinds or Fraction in kinds:
        return result
    if all(type(side) is Chance or side in (0, 1) for side in (a, b)) and abs(result) <= 1:
        return marked(
            result, Chance, lcm(*[getattr(side, "out_of", 1) for side in (a, b)]) if sign in "+-" else 1
        )
    return result if sign == "/" else marked(result, Amount)


def add(a: Any, b: Any) -> Any:
    kind = type(a)
    if kind is int is type(b) and abs(a) < _LARGE > abs(b):
        return a + b
    if kind in _SEQUENCES and kind is type(b):
        active.get().make(0, (len(a) + len(b)) * _SEQUENCES[kind])
        return a + b
    return _numeric(operator.add, "+", a, b)


def add_in_place(a: Any, b: Any) -> Any:
    if type(a) is not list:
        return add(a, b)
    budget, more = active.get(), b if type(b) is list else listed(b)
    budget.tick(2 * len(more))
    budget.hold(len(a) + len(more))
    changeable(a).extend(more)
    return a


def subtract(a: Any, b: Any) -> Any:
    if type(a) is int is type(b) and abs(a) < _LARGE > abs(b):
        return a - b
    return _numeric(operator.sub, "-", a, b)


def multiply(a: Any, b: Any) -> Any:
    if type(a) is int is type(b) and abs(a) < _LARGE > abs(b):
        return a * b
    for sequence, times in ((a, b), (b, a)):
        if type(sequence) in _SEQUENCES and type(times) is int:
            times = max(times, 0) if sequence else 0
            active.get().make(0, len(sequence) * times * _SEQUENCES[type(sequence)])
            return sequence * times
    return _numeric(operator.mul, "*", a, b)


def divide(a: Any, b: Any) -> Any:
    return _numeric(operator.truediv, "/", Fraction(a) if type(a) is int is type(b) else a, b)


def floor_divide(a: Any, b: Any) -> Any:
    if type(a) is int is type(b) and abs(a) < _LARGE:
        return a // b
    return _numeric(operator.floordiv, "//", a, b)


def modulo(a: Any, b: Any) -> Any:
    if type(a) is int is type(b) and abs(a) < _LARGE > abs(b):
        return a % b
    return interpolate(a, b) if type(a) is str else _numeric(operator.mod, "%", a, b)


def power(a: Any, b: Any) -> Any:
    if type(a) not in NUMBERS:
        _refuse("**", a, b)
    exponent = whole(b, "An exponent")
    if abs(a) in (0, 1) and exponent:
        exponent = (2 - exponent % 2) * (1 if exponent > 0 else -1)
    _pay(half := _bits(a) * abs(exponent) // 2, half, 10)
    if type(a) is int:
        return a**exponent if exponent >= 0 else Fraction(a) ** exponent
    return _remembering(a**exponent, "**", a, a)


def _bitwise(op: Callable[[int, int], int], sign: str) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        if type(a) is not int or type(b) is not int:
            _refuse(sign, a, b)
        if sign in ("<<", ">>") and b < 0:
            raise BadInput("A shift cannot be negative.")
        _pay(a.bit_length() + (b if sign == "<<" else b.bit_length()), 0)
        return op(a, b)

    return apply


shift_left, shift_right = _bitwise(operator.lshift, "<<"), _bitwise(operator.rshift, ">>")
bit_and, bit_xor, _int_or = (
    _bitwise(operator.and_, "&"),
    _bitwise(operator.xor, "^"),
    _bitwise(operator.or_, "|"),
)


def bit_or(a: Any, b: Any) -> Any:
    return or_in_place(or_in_place({}, a), b) if type(a) is dict is type(b) else _int_or(a, b)


def or_in_place(a: Any, b: Any) -> Any:
    if type(a) is not dict or type(b) is not dict:
        return _int_or(a, b)
    active.get().make(0, 60 * len(b))
    changeable(a).update(b)
    return a


def compared(answer: Any) -> Any:
    """What `<` and its like gave, as a script's value."""
    return TRUE if answer is True else FALSE if answer is False else answer


def negate(a: Any) -> Any:
    return subtract(0, a if isinstance(a, Uncertain) else affirm(a))


def affirm(a: Any) -> Any:
    if type(a) not in NUMBERS:
        hint = " For a band with a negative end, write through(-1, 3)." if a_kind(a) == "an IntBand" else ""
        raise WrongType(f"A sign cannot be put before {a_kind(a)}.{hint}")
    return a


def invert(a: Any) -> Any:
    return subtract(-1, whole(a, "What follows ~"))
