"""Limits on work, progress and notes, for whatever is being worked out in this context.

Work is counted in steps and not in seconds, so a job is allowed or refused alike on every machine.
A step is about 20 nanoseconds of a laptop's time.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction
from typing import Any, Self

from deerstalker.errors import TooMuchWork

LIBRARY_STEPS = 5_000_000_000
MEMORY = 1 << 30
CALL = 15  # steps for calling a user's function and filing its answer

active: ContextVar[Any] = ContextVar("meter", default=None)


class Meter:
    """A budget for all the work inside a `with` block. Outside one, each operation has a default of its own.

    `memory` is the most bytes that one result may take. `notes` gathers remarks, such as a capped explosion.
    """

    way_out = "Use smaller numbers, or allow more inside `with deerstalker.Meter(steps=…, memory=…):`."
    boxes_bools = False  # whether the functions that run under it know True and False as `Bool`

    def __init__(self, steps: int = LIBRARY_STEPS, memory: int = MEMORY) -> None:
        self.steps = self.left = steps
        self.memory = memory
        self.notes: list[Any] = []
        # For a progress display to read from another thread: the job in hand, and how much of it is done.
        self.doing = ""
        self.done: float | None = None

    def __enter__(self) -> Self:
        self._token = active.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        active.reset(self._token)

    def spend(self, steps: int, doing: str, size: int = 0, instead: str = "") -> None:
        """Pay for work before it starts. `size` is its result in bytes, and `instead` names a faster way."""
        self.left -= steps + (size >> 2)  # memory is paid for too, so that many results cannot add up unseen
        self.doing, self.done = doing, None
        if size > self.memory:
            self.refuse(f"{doing} would take more than {self.memory >> 20:,} MB of memory", instead)
        if self.left < 0:
            self.refuse(f"{doing} would pass the limit of {self.steps:,} steps", instead)

    def refuse(self, why: str, instead: str = "") -> None:
        raise TooMuchWork(" ".join(filter(None, [f"Too much work: {why}.", instead, self.way_out])))

    def note(self, message: str, chance: Fraction | None = None) -> None:
        self.notes.append(message)

    def vet(self, state: Any) -> Any:
        """A state, once it is known to be safe to hash. Python's own callers are trusted; scripts are not."""
        return state

    def vetted(self, step: Callable[..., Any]) -> Callable[..., Any]:
        """`step`, with `vet` applied to each state that it returns."""
        return step


def current() -> Meter:
    """The meter in force, or else a fresh one for a single operation."""
    return active.get() or Meter()


def are_alike(a: Any, b: Any) -> bool:
    """Whether two rolls, pools or bands count as one. They do only in a procedure, whose states merge."""
    meter = active.get()
    in_play = getattr(meter, "in_play", False)
    return in_play and type(a) is type(b) and meter.likeness(a) == meter.likeness(b)


def spend(steps: int, doing: str, size: int = 0, instead: str = "") -> None:
    """Charge the meter in force."""
    meter = active.get()
    if meter is not None:
        meter.spend(steps, doing, size, instead)
    elif steps + size > 1_000_000:
        Meter().spend(steps, doing, size, instead)


def arithmetic(operations: int, bits: int, by: int = 30) -> int:
    """The steps to multiply and add, so many times, numbers of `bits` bits by numbers of `by` bits."""
    return operations * (4 + bits * (by + 30) // 18_000)


def storage(entries: int, bits: int) -> int:
    """The bytes that a table takes."""
    return entries * (16 + (bits >> 3))
