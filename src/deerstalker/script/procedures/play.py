"""One call of a procedure: where each state leads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.odds import DieRoll, Roll, pool_of
from deerstalker.odds.kernels.flow import Row
from deerstalker.odds.roll import roll_of
from deerstalker.script.explain import MISUSES
from deerstalker.script.procedures import answers
from deerstalker.script.procedures.answers import Answers, Questions
from deerstalker.script.procedures.assembly import Assembly
from deerstalker.script.procedures.blocks import ENDED, ROLLED, Place
from deerstalker.script.procedures.states import UNSET, Freezer
from deerstalker.script.procedures.uses import gives_a_list
from deerstalker.script.syntax.kinds import ANY, BOOL, INT, SIMPLE, SMALL, Surprise, join, kind_of_all

State = tuple[Any, ...]

REMEMBERED = 200_000  # the most answers, and the most moves, that one call keeps for use again
_QUESTIONS = 1000  # and the most sets of questions
_ONE = (1,)


class Memory:
    """Questions and their answers, by place. Calls share one for the places that no argument bears on."""

    def __init__(self) -> None:
        self.questions: dict[Any, Questions] = {}
        self.answers: dict[Any, Answers] = {}
        self.always: dict[int, Answers] = {}  # where a place is asked the same in every state
        self._held = 0

    def keep(self, key: Any, found: Answers) -> None:
        if (held := self._held + len(found.weights)) > REMEMBERED:
            self.answers, held = {}, 0
        self.answers[key], self._held = found, held


class Play:
    follow: Callable[[Play, State, Place], dict[State, int]]  # how to play a segment: the solver sets it

    def __init__(
        self,
        assembly: Assembly,
        make: Callable[..., State],
        given: list[Any],
        freezer: Freezer,
        shared: Memory,
    ) -> None:
        self.assembly, self.freezer, self.budget = assembly, freezer, freezer.budget
        self.places: list[Any] = [None, None, None, *assembly.places]
        self.budget.tick(1000 + 100 * len(self.places) + assembly.entry_steps)
        kept: list[Any] = []
        self.start = make(kept.append, *given)
        self.parts = kept[0]
        self._own, self._shared = Memory(), shared
        self._always = dict(shared.always)
        self._offers: dict[int, tuple[list[Any], int]] = {}  # where a choice is the same in every state
        self._sums: dict[tuple[int, int], DieRoll] = {}

    def row(self, state: State) -> Row:
        """The states that follow a verb, or the head of a `while`."""
        number = state[0]
        if number == ROLLED:
            roll = state[1].value
            self.budget.tick(10 * len(roll.values))
            return [(ENDED, value) for value in roll.values], roll.weights, roll.denominator
        place = self.places[number]
        if place.adds_to:
            return self._summed(place, state[1], state[2])
        ask, go = (parts := self.parts[number])[0], parts[1]
        if ask is None:
            self.budget.tick(40 + place.steps)
            return [go(state, None)], _ONE, 1
        values, weights, total, _ = self._always.get(number) or self._answered(place, ask(state), state)
        self.budget.tick(60 + len(weights) * (15 + place.steps))
        return [go(state, value) for value in values], weights, total

    def _summed(self, enter: Place, turns: int, state: State) -> Row:
        """A whole loop at once, where its turns are alike and only add to one variable."""
        if not turns:
            return [self.turn(state, False)], _ONE, 1
        if (roll := self._sums.get((enter.number, turns))) is None:
            body = self.turn(state, True)
            ends, weights, _, _ = self._answered(self.places[body[0]], (), body)
            die = roll_of({end[1]: ways for end, ways in zip(ends, weights, strict=True)})
            roll = self._sums[enter.number, turns] = pool_of(turns, die).sum()
        go, at = self.parts[state[0]][1], enter.adds_to
        before, start, after = state[:at], state[at], state[at + 1 :]
        self.budget.tick(len(roll.values) * (25 + self.places[state[0]].steps))
        return (
            [go((*before, start + more, *after), False) for more in roll.values],
            roll.weights,
            roll.denominator,
        )

    def turn(self, state: State, more: bool) -> State:
        """The state that follows the head of a `for`, with or without a turn left."""
        self.budget.tick(40 + self.places[state[0]].steps)
        return self.parts[state[0]][1](state, more)  # type: ignore[no-any-return]

    def options(self, state: State) -> tuple[list[Any], list[State], int]:
        """What can be chosen, the state that follows each, and the aim: 1 for high and -1 for low."""
        (ask, go, _), place = self.parts[state[0]], self.places[state[0]]
        if (offer := self._offers.get(state[0])) is None:
            offer = ask(state)
            if place.kind != ANY:
                self.expect(place, kind_of_all(offer[0]))
            if place.kind <= SIMPLE and not place.reads:
                self._offers[state[0]] = offer
        options, aim = offer
        self.budget.tick(60 + len(options) * (20 + place.steps))
        return (
            options,
            [go(state, value) for value in (range(len(options)) if place.subject else options)],
            aim,
        )

    def expect(self, place: Place, kind: int) -> None:
        if kind != place.kind and join(kind, place.kind) != place.kind:
            raise Surprise(place.node, kind)

    def _answered(self, place: Place, asked: tuple[Any, ...], state: State) -> Answers:
        if place.verb == "segment" or place.verb == "draw":
            key: Any = place.number, asked
        elif place.reads and self._is_plain(place, roll := asked[0]):
            return roll.values, roll.weights, roll.denominator, place.kind  # type: ignore[return-value]
        else:
            key = (
                place.number,
                tuple([part if type(part) is int else self.freezer.held(part) for part in asked]),
            )
        if known := place.settled and self._known(place, asked, state):
            key += known
        memory = self._memory(place)
        if (found := memory.answers.get(key)) is None:
            try:
                if place.end:
                    found = self._apart(place, state)
                else:
                    found = self._worked_out(
                        place, asked, self._asking(place, 3 if known else 2, state, known)
                    )
            except DeerstalkerError as error:
                raise placed(error, place.node) from None
            self.expect(place, found.kind)
            memory.keep(key, found)
        if place.readings:
            found = self._own.answers.get((key,)) or self._read_off(place, found, (key,))
        if not place.reads:
            self._always[place.number] = found
            if memory is self._shared and not any(map(_reads_arguments, self.parts[place.number][::4])):
                memory.always[place.number] = found
        return found

    def _read_off(self, place: Place, found: Answers, key: Any) -> Answers:
        """The readings of some answers, with those that are equal merged."""
        self.budget.tick(len(found.values) * (30 + place.reading.steps))
        merged: dict[Any, list[Any]] = {}
        for readings, ways in zip(map(self.parts[place.number][4], found.values), found.weights, strict=True):
            likeness = readings if place.has_plain_readings else self.freezer.freeze(readings)
            merged.setdefault(likeness, [readings, 0])[1] += ways
        values, weights = zip(*merged.values(), strict=True)
        self._own.keep(key, found := Answers(values, weights, found.total, found.kind))
        return found

    def _known(self, place: Place, asked: tuple[Any, ...], state: State) -> tuple[Any, ...]:
        """The values of a throw's settled variables, if it has so many throws that they are worth using."""
        names = sorted(place.live)
        known = tuple([state[1 + names.index(name)] for name in place.settled])
        return known if UNSET not in known and answers.are_many(answers.groups_of(asked)) else ()

    def _memory(self, place: Place) -> Memory:
        if place.is_shared is None:
            asks, *more = self.parts[place.number][2:4]
            asks = asks[0] if type(asks) is tuple else asks
            place.is_shared = not (place.end or _reads_arguments(asks) or any(more))
        return self._shared if place.is_shared else self._own

    def _is_plain(self, place: Place, roll: Any) -> bool:
        """Whether a roll's own results are the answers."""
        if place.verb != "roll" or place.readings or self.parts[place.number][2]:
            return False
        if type(roll) is DieRoll:
            return place.kind == INT and roll.values[0] > -SMALL and roll.values[-1] < SMALL
        return type(roll) is Roll and place.kind == BOOL and roll.is_yes_or_no

    def _apart(self, place: Place, state: State) -> Answers:
        self.budget.tick(500)
        ends = self.follow(self, self.parts[place.number][2](state), place)
        return Answers([*ends], [*ends.values()], sum(ends.values()), ANY)

    def _asking(self, place: Place, part: int, state: State = (), known: Any = ()) -> Questions:
        """One of a place's sets of questions. If some variables are `known`, they are read from `state`."""
        kept, key = self._memory(place).questions, (place.number, part, *known)
        if (questions := kept.get(key)) is None:
            try:
                asks = self.parts[place.number][part]
                asks = asks(state) if known else asks
                questions = Questions(*(asks() if callable(asks) else asks or ()))
            except (BadInput, *MISUSES):  # play will meet the same mistake, if it goes that way
                questions = Questions()
            if len(kept) < _QUESTIONS:
                kept[key] = questions
        return questions

    def _worked_out(self, place: Place, asked: tuple[Any, ...], questions: Questions) -> Answers:
        freezer = self.freezer
        if place.verb == "roll":
            return answers.rolled(asked, questions, freezer)
        if place.verb == "throw":
            return (answers.tallied if place.is_tallied else answers.thrown)(
                answers.groups_of(asked), questions, freezer
            )
        if asked[1] is None and gives_a_list(place.node):
            raise BadInput("In some plays draw has no count here. For one card, write draw(bag).")
        if not place.is_last_draw:
            found = answers.drawn(asked[0], asked[1], questions, freezer, False)
            return answers.with_tallies(found, self._asking(place, 3), freezer) if place.is_tallied else found
        if asked[1] is None:
            return answers.drawn(asked[0], None, questions, freezer, True)
        if place.is_tallied:
            found = answers.tallied_hand(asked[0], asked[1], questions, freezer)
        else:
            found = answers.thrown(answers.hand_of(*asked), questions, freezer)
        return Answers([*zip(found.values)], *found[1:])


def _reads_arguments(part: Any) -> bool:
    return bool(part and part.__closure__)


def placed(error: DeerstalkerError, node: Any) -> DeerstalkerError:
    if error.line is None:
        error.line, error.column = node.lineno, node.col_offset + 1
    return error
