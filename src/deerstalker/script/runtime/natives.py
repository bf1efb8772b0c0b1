"""What compiled code calls where it knows the kinds of its values. See `syntax.kinds`."""

from __future__ import annotations

from array import array
from typing import Any

from deerstalker.script.runtime.census import gathered
from deerstalker.script.runtime.methods import method
from deerstalker.script.syntax.kinds import SHORT, SMALL, Surprise, join, kind_of


def small(number: int) -> int:
    if -SMALL < number < SMALL:
        return number
    raise Surprise


def short(entries: Any) -> Any:
    if len(entries) <= SHORT:
        return entries
    raise Surprise


def expect(value: Any, kind: int, guess: Any) -> Any:
    """`value`, which was guessed to be of this kind."""
    if (found := kind_of(value)) == kind or join(found, kind) == kind:
        return value
    raise Surprise(guess, found)


def holds_ints(value: Any, container: Any) -> bool:
    """Whether `value` is a short list, or tuple, of INTs. Packing them is the quickest way to tell."""
    if type(value) is not container or len(value) > SHORT:
        return False
    try:
        try:
            bytes(value)
        except ValueError:
            array("q", value)
    except (TypeError, OverflowError):
        return False
    return True


def remove(entries: list[Any], value: Any) -> None:
    try:
        entries.remove(value)
    except ValueError:
        method(entries, "remove")(value)  # which says what is missing


def chained(value: Any, *links: Any) -> Any:
    """A long chain of operators or methods, one stretch at a time."""
    for link in links:
        value = link(value)
    return value


_PYTHONS = (
    abs,
    all,
    any,
    dict,
    int,
    len,
    list,
    max,
    min,
    range,
    sorted,
    sum,
    tuple,
    type,
    zip,
    enumerate,
    NameError,
)
NATIVES: dict[str, Any] = {
    **{f"_{own.__name__}": own for own in _PYTHONS},
    **{
        helper.__name__: helper
        for helper in (small, short, gathered, expect, holds_ints, remove, chained, Surprise)
    },
    "_list_append": list.append,
    "_list_count": list.count,
    "_tuple_count": tuple.count,
}
