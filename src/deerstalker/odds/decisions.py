"""Best play, by working back from the end."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

from deerstalker.errors import DiceError
from deerstalker.odds.asking import finished
from deerstalker.odds.checks import brief, function, instance, number, wrong
from deerstalker.odds.flow import Flow
from deerstalker.odds.fold import hashable
from deerstalker.odds.meter import CALL, arithmetic, current
from deerstalker.odds.roll import DieRoll
from deerstalker.odds.rounds import limit_states

# A numerator and a positive denominator. Fraction's own arithmetic would be most of the solver's time.
Worth: TypeAlias = tuple[int, int]
Draw: TypeAlias = tuple[tuple[Any, ...], tuple[int, ...]]  # the next states and their weights
Option: TypeAlias = tuple[Any, Draw, int | Fraction]  # a label, its draw and its cost

_DOING = "finding the best play"


class Plan:
    """The best choice in every state. Make one with `best_play`."""

    def __init__(self, start: Hashable, choices: Callable[[Any], Any], worth: Callable[[Any], Any]) -> None:
        self._start, self._choices, self._worth = start, choices, worth
        self._values: dict[Any, Worth] = {}
        self._best: dict[Any, Option] = {}  # each state comes after all those that it leads to
        self._means: dict[Draw, Worth] = {}  # many states offer the very same draw
        self._solve(start)

    def __repr__(self) -> str:
        return f"Plan({len(self._values)} states)"

    def value(self) -> Fraction:
        """The expected worth, less costs, under best play."""
        return Fraction(*self._values[self._start])

    def choice(self, state: Hashable) -> Any:
        """The label of the best choice in `state`."""
        self._solve(state)
        if state not in self._best:
            raise DiceError(f"There is nothing to choose in the state {brief(state)}: play has ended.")
        return self._best[state][0]

    def values(self, state: Hashable) -> dict[Any, Fraction]:
        """A dict of what each choice in `state` is worth, less costs, with best play afterwards."""
        self._solve(state)
        options = self._options(state)
        return {label: Fraction(*self._mean(draw)) - cost for label, draw, cost in options}

    def map(self, fn: Callable[[Any], int | DieRoll]) -> DieRoll:
        """The DieRoll of `fn(state)` for the state in which best play ends."""
        flow = Flow(self._start, current())
        flow.meter.spend(5 * len(self._best), _DOING)
        for state, (_, (targets, weights), _) in reversed(self._best.items()):
            if state in flow.weights:
                flow.pass_on(state, targets, weights, sum(weights))
        return finished(*flow.ends(), function(fn, "fn"))

    def _solve(self, start: Hashable) -> None:
        meter, values, means = current(), self._values, self._means
        stack = [hashable(meter.vet(start))]
        open_: dict[Any, list[Option]] = {}  # the states on the way to the one in hand
        while stack:
            if (state := stack.pop()) in values:
                continue
            if (options := open_.pop(state, None)) is None:
                options = self._options(state)
                waiting = [
                    to for _, draw, _ in options if draw not in means for to in draw[0] if to not in values
                ]
                if waiting:
                    open_[state] = options
                    if again := [to for to in waiting if to in open_]:
                        raise DiceError(
                            f"The state {brief(again[0])} can recur, so best_play cannot work back from the "
                            "end. "
                            "Put a count of the turns left in the state."
                        )
                    stack.append(state)
                    stack += waiting
                    limit_states(len(values) + len(open_), meter)
                    continue
            if options:
                self._choose(state, options)
            else:
                values[state] = number(self._worth(state), "What worth returns").as_integer_ratio()

    def _options(self, state: Hashable) -> list[Option]:
        offered, meter = self._choices(state), current()
        if type(offered) is not dict and not isinstance(offered, Mapping):
            wrong("What choices returns", "a dict", offered)
        options: list[Option] = []
        for label, choice in [*offered.items()]:
            if not isinstance(choice, (tuple, list)) or not 2 <= len(choice) <= 3:
                wrong(f"The choice {brief(label)}", "(roll, step) or (roll, step, cost)", choice)
            roll, step = choice[0], choice[1]
            if type(roll) is not DieRoll or not callable(step):
                instance(roll, DieRoll, "A choice's roll")
                function(step, "A choice's step")
            meter.spend(200 + CALL * len(roll.weights), _DOING)
            targets = hashable(tuple(map(meter.vetted(step), roll.values)))
            options.append((label, (targets, roll.weights), number(choice[2], "A cost") if choice[2:] else 0))
        return options

    def _choose(self, state: Hashable, options: list[Option]) -> None:
        most: Worth | None = None
        for option in options:
            top, bottom = self._means.get(option[1]) or self._mean(option[1])
            if cost := option[2]:
                top, bottom = top * cost.denominator - cost.numerator * bottom, bottom * cost.denominator
            if most is None or top * most[1] > most[0] * bottom:  # so a tie goes to the earlier label
                self._values[state] = most = top, bottom
                self._best[state] = option

    def _mean(self, draw: Draw) -> Worth:
        targets, weights = draw
        if len(targets) == 1:
            return self._values[targets[0]]
        values = [self._values[target] for target in targets]
        common = lcm(*{bottom for _, bottom in values})
        current().spend(arithmetic(len(values) + 4, common.bit_length(), common.bit_length()), _DOING)
        top = sum(
            [ways * top * (common // bottom) for ways, (top, bottom) in zip(weights, values, strict=True)]
        )
        divisor = gcd(top, bottom := common * sum(weights))
        self._means[draw] = mean = top // divisor, bottom // divisor
        return mean


def best_play(
    start: Hashable,
    choices: Callable[[Any], Mapping[Any, Any]],
    worth: Callable[[Any], int | Fraction | float],
) -> Plan:
    """The Plan that makes the most of a game of choices and rolls.

    `choices(state)` is a dict from a label to `(roll, step)` or `(roll, step, cost)`, where `step(value)`
    is the next state. An empty dict ends play and pays `worth(state)`. Ties go to the earlier label.
    No state may recur.
    """
    return Plan(start, function(choices, "choices"), function(worth, "worth"))
