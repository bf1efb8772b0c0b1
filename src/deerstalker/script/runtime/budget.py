"""The meter that a script runs under: it also prices the script's own values, and knows its lines."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Sized
from fractions import Fraction
from types import FrameType
from typing import Any

from deerstalker.errors import WrongType
from deerstalker.odds.checks import a_kind
from deerstalker.odds.kernels.fold import not_a_state
from deerstalker.odds.meter import MEMORY, Meter
from deerstalker.results import MAX_NOTES, Note
from deerstalker.script.runtime.census import in_use, size_of
from deerstalker.script.runtime.values import FLOATS, MAX_DEPTH, Bool, too_deep
from deerstalker.script.syntax.kinds import LONG_LOOP, Surprise
from deerstalker.script.syntax.listing import place_of

STEPS = 500_000_000

_BYTES_A_STEP = 8  # no step makes more
_RUNNING = "running this script"
_STATE_PARTS = frozenset({int, str, Bool, type(None)})
_KEY_PARTS = _STATE_PARTS | FLOATS | {tuple, type(a_kind)}


def script_lines(frame: FrameType | None) -> list[int]:
    """The lines of the program that are running in `frame` and its callers, innermost first."""
    lines = []
    while frame:
        if place := place_of(frame):
            lines.append(place[0])
        frame = frame.f_back
    return lines


class Budget(Meter):
    """What one run of a script may use. Override `way_out` where the user cannot raise the limit."""

    way_out = "Use smaller numbers, or raise the limits with --steps and --memory."
    boxes_bools = True

    def __init__(self, steps: int = STEPS, memory: int = MEMORY) -> None:
        super().__init__(steps, memory)
        self.looping: list[int] = []  # the ids of the lists and dicts that are being looped over
        self.outside: Container[int] = ()  # and of those that the procedure in play may not change
        self.likeness: Callable[[Any], Any] = id  # what its states know a roll by
        self.renew()

    @property
    def in_play(self) -> bool:
        """Whether a procedure is being played."""
        return self.outside != ()

    def renew(self) -> None:
        """Start again with every step."""
        self.left = self.steps
        self._next_look = max(0, self.steps - self.memory // _BYTES_A_STEP)

    def tick(self, steps: int) -> None:
        """Pay for the script's own work."""
        self.left -= steps
        if self.left < self._next_look:
            self._look()

    def paid(self, entries: Sized, steps: int) -> Sized:
        """`entries`, once a loop over them is paid for at so many steps a turn. They are taken to be few."""
        if (turns := len(entries)) > LONG_LOOP:
            raise Surprise
        self.left -= steps * turns
        if self.left < self._next_look:
            self._look()
        return entries

    def _look(self) -> None:
        """The steps have run out, or else enough have been taken that the memory might have."""
        if self.left < 0:
            self.refuse(f"{_RUNNING} would pass the limit of {self.steps:,} steps")
        if (room := self.memory - size_of(in_use(sys._getframe()))) < 0:
            self.refuse(f"this script's values would take more than {self.memory >> 20:,} MB of memory")
        self._next_look = max(0, self.left - max(room, self.memory >> 3, 1 << 23) // _BYTES_A_STEP)

    def make(self, steps: int, size: int) -> None:
        """Pay for a string, list or number of `size` bytes, before making it."""
        if size > self.memory >> 4:
            self.refuse(f"this value would take more than {self.memory >> 24:,} MB")
        self.tick(steps + (size >> 2))

    def hold(self, entries: int) -> None:
        """Refuse to let a list grow to so many entries if that is too many."""
        if entries > self.memory >> 7:
            self.make(0, 8 * entries)

    def weigh(self, value: Any, as_key: bool = False) -> int:
        """Pay for comparing or hashing `value`, which Python does in one go, and return what that cost.

        Parts are counted as often as they are held, so a short script cannot hide 2^100 of them.
        """
        cost, level = 0, [value]
        for _ in range(MAX_DEPTH):
            below: list[Any] = []
            steps = 3 * len(level)
            for part in level:
                kind = type(part)
                if as_key and kind not in _KEY_PARTS:
                    raise WrongType(
                        f"A key cannot be {a_kind(part)}. Use a number, a string or a tuple of those."
                    )
                if kind is int:
                    steps += part.bit_length() >> 9
                elif kind is str:
                    steps += len(part) >> 8
                elif kind in FLOATS:
                    steps += 30 + (part.numerator.bit_length() + part.denominator.bit_length()) ** 2 // 60_000
                elif kind is tuple or kind is list or kind is dict:
                    self.hold(len(below) + len(part))
                    below += [*part, *part.values()] if kind is dict else part
            self.tick(steps)
            cost += steps
            if not (level := below):
                return cost
        raise too_deep()

    def vet(self, state: Any) -> Any:
        kind = type(state)
        if kind in _STATE_PARTS:
            return state
        if kind is tuple and len(state) < 50 and _STATE_PARTS.issuperset(map(type, state)):
            return state
        self.weigh(state)
        parts = [state]
        for part in parts:
            if type(part) is tuple:
                parts += part
            elif type(part) not in _STATE_PARTS:
                not_a_state(part)
        return state

    def vetted(self, step: Callable[..., Any]) -> Callable[..., Any]:
        vet, are_ints = self.vet, True

        def vetted_step(*arguments: Any) -> Any:
            nonlocal are_ints
            if (kind := type(state := step(*arguments))) is int:
                return state
            if are_ints and kind is tuple and len(state) < 50:
                try:  # adding them up is the quickest way to see that they are all ints
                    if type(sum(state)) is int:
                        return state
                except TypeError:
                    are_ints = False
            return vet(state)

        return vetted_step

    def note(self, message: str, chance: Fraction | None = None) -> None:
        self.tick(100)
        if len(self.notes) < MAX_NOTES and (lines := script_lines(sys._getframe())):
            note = Note(lines[0], message, chance)
            if note not in self.notes:
                self.notes.append(note)
