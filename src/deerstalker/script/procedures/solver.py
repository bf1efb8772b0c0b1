"""Follows a procedure's states to their ends.

Weight is pushed forward one place at a time, so only the states that are alive at once are held. Inside a
`while`, where states may recur, and wherever there is a choice, the states are first laid out as a graph.
"""

# A keyword doubles the cost of calling zip, which the loops here do for every state.
# ruff: noqa: B905

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from math import gcd
from typing import Any

from deerstalker.errors import DiceError
from deerstalker.odds.kernels.flow import Row
from deerstalker.odds.meter import arithmetic
from deerstalker.odds.roll import roll_of
from deerstalker.script.procedures.blocks import ENDED, ROLLED, Place
from deerstalker.script.procedures.graph import Graph, Numbering
from deerstalker.script.procedures.play import REMEMBERED, Play, State
from deerstalker.script.procedures.wording import too_many

LIVE_STATE_BYTES = 400  # allowed for each state that weight is being pushed through

_DOING = "playing this procedure"


def solve(play: Play) -> Any:
    """The roll of what a procedure returns."""
    play.follow = through
    if play.assembly.facts.chooses:
        graph = Graph(play, [play.start], ROLLED, len(play.places))
        graph.choose()
        ends, _ = graph.follow([1])
        return roll_of({state[1]: ways for state, ways in _reduced(ends, play).items()})
    ends = Stream(play, play.start).ends()
    if not ends:
        raise DiceError("No play gets past require, so this procedure has no result.")
    return roll_of({state[1]: ways for state, ways in _reduced(ends, play).items()})


def through(play: Play, start: State, segment: Place) -> dict[State, int]:
    stream = Stream(play, start)
    stream.run(segment.number + 1, segment.last, False)
    return _reduced(stream.take(segment.last), play)


def _reduced(ends: dict[State, int], play: Play) -> dict[State, int]:
    bits = max(ends.values()).bit_length()
    play.budget.spend(arithmetic(3, bits, bits) + arithmetic(len(ends), bits, bits // 8), _DOING)
    common = gcd(*ends.values())
    return ends if common == 1 else {state: ways // common for state, ways in ends.items()}


class Stream:
    """The weight at each place, in whole numbers. All of it is scaled up when some must be divided."""

    def __init__(self, play: Play, start: State) -> None:
        self._play, self._budget = play, play.budget
        self._waiting: list[dict[State, int]] = [{} for _ in play.places]
        self._waiting[start[0]][start] = 1
        self._rows: dict[State, Row] = {}  # inside loops, where they lead to numbers
        self._numbers = Numbering()
        self._moves, self._bits = 0, 0

    def ends(self) -> dict[State, int]:
        self.run(ROLLED + 1, len(self._waiting), False)
        if self._waiting[ROLLED]:
            self._step(ROLLED, False)
        return self._waiting[ENDED]

    def run(self, number: int, stop: int, in_a_loop: bool) -> None:
        while number < stop:
            place = self._play.places[number]
            if place.verb == "for" and not place.adds_to:
                self._repeat(number, place.last)
            elif place.verb == "while":
                self._recur(number, place.last + 1)
            elif self._waiting[number]:
                self._step(number, in_a_loop)
            number = place.last + 1

    def take(self, number: int) -> dict[State, int]:
        states, self._waiting[number] = self._waiting[number], {}
        return states

    def _repeat(self, enter: int, turn: int) -> None:
        """Those with the most turns to play go first, and the others join them as they come level."""
        waiting, joining = self._waiting, defaultdict(list)
        for state in waiting[enter]:
            joining[state[1]].append(state)
        known: dict[State, State] = {}
        left = max(joining, default=-1)
        while left >= 0:
            states = self.take(turn)
            for state in joining.pop(left, ()):
                states[state[2]] = states.get(state[2], 0) + waiting[enter].pop(state)
            self._budget.tick(150 + 20 * len(states))
            known = known if left and len(known) < REMEMBERED else {}
            for state, ways in states.items():
                if (to := known.get(state)) is None:
                    to = known[state] = self._play.turn(state, left > 0)
                table = waiting[to[0]]
                table[to] = table.get(to, 0) + ways
            self.run(enter + 1, turn, True)
            left = left - 1 if waiting[turn] else max(joining, default=-1)

    def _recur(self, first: int, stop: int) -> None:
        states = {state: ways for number in range(first, stop) for state, ways in self.take(number).items()}
        if states:
            ends, factor = Graph(self._play, [*states], first, stop).follow([*states.values()])
            self._scale(factor)
            self._arrive(ends, ends.values())

    def _step(self, number: int, in_a_loop: bool) -> None:
        states = self.take(number)
        if self._moves > REMEMBERED:
            self._rows, self._numbers, self._moves = {}, Numbering(), 0
        reached: dict[Any, int] = defaultdict(int)
        row = self._remembered if in_a_loop else self._play.row
        # Each state's weight is divided by its row's total. `scale` grows until they all go exactly.
        scale, moves, checked = 1, 0, 0
        for state, ways in states.items():
            targets, weights, total = row(state)
            share, odd = divmod(ways * scale, total)
            if odd:
                scale *= (more := total // gcd(odd, total))
                share, moves = ways * scale // total, moves + len(reached)
                for target in reached:
                    reached[target] *= more
            for target, weight in zip(targets, weights):
                reached[target] += share * weight
            moves += len(weights)
            if moves > checked + 20_000:
                self._pay(moves - checked, share, total, reached)
                checked = moves
        self._pay(moves - checked + 30, share, total, reached)
        self._scale(scale)
        self._arrive(
            map(self._numbers.states.__getitem__, reached) if in_a_loop else reached, reached.values()
        )

    def _pay(self, moves: int, share: int, total: int, reached: dict[Any, int]) -> None:
        self._bits = bits = share.bit_length()
        self._budget.spend(4 * moves + arithmetic(moves, bits, total.bit_length()), _DOING)
        if len(reached) * (LIVE_STATE_BYTES + bits // 8) > self._budget.memory:
            states = [self._numbers.states[to] if type(to) is int else to for to in reached]
            too_many(self._play, states, "play can be in {:,} states at once")

    def _remembered(self, state: State) -> Row:
        if (row := self._rows.get(state)) is None:
            targets, weights, total = self._play.row(state)
            row = numbers, _, _ = [*map(self._numbers.__getitem__, targets)], weights, total
            if len({*numbers}) < len(numbers):
                merged: dict[int, int] = defaultdict(int)
                for number, weight in zip(numbers, weights):
                    merged[number] += weight
                row = [*merged], [*merged.values()], total
            if self._moves <= REMEMBERED:
                self._rows[state], self._moves = row, self._moves + len(row[0])
        return row

    def _scale(self, factor: int) -> None:
        if factor > 1:
            self._budget.spend(
                arithmetic(sum(map(len, self._waiting)), self._bits, factor.bit_length()), _DOING
            )
            for table in filter(None, self._waiting):
                for state in table:
                    table[state] *= factor

    def _arrive(self, states: Iterable[State], weights: Iterable[int]) -> None:
        waiting = self._waiting
        for state, ways in zip(states, weights):
            table = waiting[state[0]]
            table[state] = table.get(state, 0) + ways
