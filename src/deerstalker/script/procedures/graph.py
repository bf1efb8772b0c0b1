"""A procedure's states laid out as a graph, for where they may recur or there is a choice to make."""

from __future__ import annotations

from typing import Any, NoReturn

from deerstalker.errors import BadInput, DiceError, TooMuchWork
from deerstalker.odds.kernels.choices import Chooser
from deerstalker.odds.kernels.flow import Flow, NoEnd, Row
from deerstalker.odds.outcome import TRUE, Bool, Outcome, written
from deerstalker.script.procedures.blocks import ENDED, ROLLED
from deerstalker.script.procedures.play import Play, State, placed
from deerstalker.script.procedures.wording import described, growing, too_many

STATE_BYTES = 2500  # allowed for each state of a graph

_IN_A_LOOP = -1  # the number of a state that is another, with the turns that its loops have left
_NOWHERE: Row = ((), (), 0)
_SPECIAL = ("for", "turn", "choose")


class Numbering(dict[State, int]):
    """Gives each new state the next number, which is much quicker to look up than the state is."""

    def __init__(self) -> None:
        self.states: list[State] = []

    def __missing__(self, state: State) -> int:
        number = self[state] = len(self)
        self.states.append(state)
        return number


class Layer(dict[int, int]):
    """The graph's number for each of the `inner` states, when its loops have these `turns` left."""

    def __init__(self, turns: tuple[int, ...], places: list[Any], inner: Numbering, graph: Numbering) -> None:
        self._left = [turns[: place.depth] if place else () for place in places]
        self._inner, self._graph = inner.states, graph

    def __missing__(self, inner: int) -> int:
        state = self._inner[inner]
        number = self[inner] = self._graph[within(state, self._left[state[0]])]
        return number


class Graph:
    """Every state that can be reached from `starts` without leaving the places from `first` up to `stop`."""

    def __init__(self, play: Play, starts: list[State], first: int, stop: int) -> None:
        self._play, self._first, self._stop = play, first, stop
        self._numbers = Numbering()
        self.states, self._roots = self._numbers.states, [*map(self._numbers.__getitem__, starts)]
        self.rows: list[Row] = []
        self.aims: dict[int, int] = {}
        # Inside a `for`, each state's row is found once, whatever turns are left.
        self._inner, self._layers = Numbering(), dict[tuple[int, ...], Layer]()
        self._known: dict[State, Row] = {}
        self._order: list[list[int]] | None = None
        try:
            self._explore()
            for table in self._numbers, self._inner, self._layers, self._known:
                table.clear()  # whose memory the solving needs
        except TooMuchWork as error:
            if len(self.states) > 1000 and not error.line:
                error.message += growing(play, [*map(bare, self.states)])
            raise

    def _explore(self) -> None:
        play, states, rows, first, stop = self._play, self.states, self.rows, self._first, self._stop
        plain = {
            place.number for place in play.places[max(first, ROLLED + 1) : stop] if place.verb not in _SPECIAL
        }
        number_of, row, checked = self._numbers.__getitem__, play.row, 4096
        for state in states:
            if state[0] in plain:
                targets, weights, total = row(state)
                rows.append(([*map(number_of, targets)], weights, total))
            elif state[0] == _IN_A_LOOP or first <= state[0] < stop:
                rows.append(self._special(state))
            else:
                rows.append(_NOWHERE)
            if len(states) > checked:
                checked += checked // 4
                self._limit()

    def _limit(self) -> None:
        budget, states = self._play.budget, self.states
        moves = sum([len(targets) for targets, _, _ in self.rows])
        if len(states) * (STATE_BYTES + 8 * _size(states[-1])) + 50 * moves > budget.memory:
            too_many(self._play, [*map(bare, states)], "play can reach more than {:,} states")

    def _special(self, node: State) -> Row:
        """The row of a choice, or of a state that enters a `for` or is inside one."""
        turns, state = node[1:] if node[0] == _IN_A_LOOP else ((), node)
        play, places = self._play, self._play.places
        verb = places[state[0]].verb if state[0] != ROLLED else ""
        if verb == "for" and not places[state[0]].adds_to:
            return self._one(state[2], (*turns, state[1]))
        if verb == "turn":
            return self._one(play.turn(state, turns[-1] > 0), (*turns[:-1], turns[-1] - 1))
        if not (known := turns and self._known.get(state)):
            targets, weights, total = self._options(state) if verb == "choose" else play.row(state)
            known = [*map((self._inner if turns else self._numbers).__getitem__, targets)], weights, total
            if turns:
                self._known[state] = known
        targets, weights, total = known
        if turns:
            if (layer := self._layers.get(turns)) is None:
                layer = self._layers[turns] = Layer(turns, places, self._inner, self._numbers)
            play.budget.tick(40 + 10 * len(targets))
            targets = [*map(layer.__getitem__, targets)]
        if verb == "choose":
            self.aims[len(self.rows)], total = total, 0
        return targets, weights, total

    def _one(self, state: State, turns: tuple[int, ...]) -> Row:
        """The row that leads only to `state`."""
        self._play.budget.tick(50)
        place = self._play.places[state[0]]
        return [self._numbers[within(state, turns[: place.depth] if place else ())]], (1,), 1

    def _options(self, state: State) -> Row:
        _, targets, aim = self._play.options(state)
        return [*dict.fromkeys(targets)], (), aim

    def choose(self) -> dict[State, State]:
        """Leave each choice with only its best option. The result is where each leads."""
        states, rows = self.states, self.rows
        chooser = Chooser(rows, self.aims, self._play.budget)
        worth = {
            at: (_worth(state[1], self._play), 1) for at, state in enumerate(states) if state[0] == ENDED
        }
        try:
            chooser.solve(0, worth)
        except NoEnd as trap:
            self._never_ends(trap.state, ", however it is played")
        self.rows = rows = chooser.played()
        self._order = chooser.order
        return {states[at]: states[rows[at][0][0]] for at in chooser.best}

    def follow(self, weights: list[int]) -> tuple[dict[State, int], int]:
        """Where these weights at the starts come out, and by how much they have all been scaled up."""
        flow = Flow(0, self._play.budget)
        flow.weights.update(enumerate(weights))
        try:
            flow.follow(self.rows, self._roots, self._order)
        except NoEnd as trap:
            self._never_ends(trap.state, "")
        return {self.states[at]: ways for at, ways in flow.weights.items()}, flow.denominator

    def _never_ends(self, at: int, how: str) -> NoReturn:
        state = bare(self.states[at])
        place = self._play.places[state[0]]
        loops = [
            p
            for p in self._play.places[ROLLED + 1 :]
            if p.verb == "while" and p.number <= place.number <= p.last
        ]
        error = DiceError(
            f"Play might never end{how}: {described(self._play, state)}this loop can go round for ever "
            "with no way out. Give it one, or write `for turn in range(30):` in place of the while."
        )
        raise placed(error, (loops or [place])[-1].node)


def within(state: State, turns: tuple[int, ...]) -> State:
    return (_IN_A_LOOP, turns, state) if turns else state


def bare(node: State) -> State:
    return node[2] if node[0] == _IN_A_LOOP else node


def _size(state: State) -> int:
    parts = list(state)
    for part in parts:
        if type(part) is tuple:
            parts += part
    return len(parts) + sum([part.bit_length() >> 6 for part in parts if type(part) is int])


def _worth(result: Outcome, play: Play) -> int:
    if type(result) is int or type(result) is Bool:
        return result if type(result) is int else int(result is TRUE)
    error = BadInput(
        f"choose makes the mean of the result as high or as low as it can, but this procedure can return "
        f"{written(result)[:60]}, which has no mean. Return a number, or True or False."
    )
    raise placed(error, next(place.node for place in play.assembly.places if place.verb == "choose"))
