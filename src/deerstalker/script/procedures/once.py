"""Plays a procedure a single time, and tells of each die, card and choice on the way.

The exact roll has been found first, so a play that is watched cannot meet a mistake, nor go on for ever.
"""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from deerstalker import notation
from deerstalker.odds import Roll
from deerstalker.odds.kernels.faces import Group
from deerstalker.odds.outcome import Outcome, in_order, written
from deerstalker.odds.pool import Pool, totalled
from deerstalker.odds.symbol_dice import SymbolRoll
from deerstalker.script.procedures.answers import groups_of
from deerstalker.script.procedures.blocks import DROPPED, ENDED, ROLLED, Place
from deerstalker.script.procedures.graph import Graph, bare, within
from deerstalker.script.procedures.play import Play, State
from deerstalker.script.procedures.stage import Call, Stage
from deerstalker.script.runtime.budget import Budget
from deerstalker.script.runtime.origins import dice_in
from deerstalker.script.runtime.values import shown
from deerstalker.script.syntax.compiler import Program
from deerstalker.script.syntax.document import Document
from deerstalker.script.syntax.scopes import builtin, parameters

MAX_WATCHED = 20  # the most different calls of procedures that are played

_WIDTH = 60


class Step(NamedTuple):
    """`depth` counts the procedures that it lies within, below the first."""

    line: int
    depth: int
    text: str


class Played(NamedTuple):
    steps: list[Step]
    result: Outcome


def pick(values: Sequence[Any], weights: Sequence[int], random: Random) -> Any:
    running = [*accumulate(weights)]
    return values[bisect_right(running, random.randrange(running[-1]))]


class Watched(Stage):
    """A stage on which each call that the script itself makes is also played, so many `times`."""

    is_watched = True

    def __init__(
        self,
        program: Program,
        names: dict[str, Any],
        budget: Budget,
        *,
        document: Document,
        random: Random,
        times: int,
    ) -> None:
        super().__init__(program, names, budget)
        self._document, self._random, self._times = document, random, times
        self._code = document.code.split("\n")
        self.calls: dict[int, Call] = {}  # by the id of their rolls
        self.plays: dict[Any, tuple[str, list[Played]]] = {}
        self.left_out = False
        self._best: dict[Any, dict[State, State]] = {}

    def called(self, call: Call) -> Roll:
        roll = super().called(call)
        self.calls[id(roll)] = call
        if not self.budget.in_play and call.key not in self.plays:
            self.left_out = len(self.plays) == MAX_WATCHED
            if not self.left_out:
                self.plays[call.key] = _title(call), [self._once(call, 0) for _ in range(self._times)]
        return roll

    def _once(self, call: Call, depth: int) -> Played:
        return self.performed(call, partial(self._played, call, depth), is_watched=True)

    def _played(self, call: Call, depth: int, play: Play) -> Played:
        steps: list[Step] = []
        state, left = play.start, {}
        while state[0] != ENDED:
            self.budget.tick(300)
            place = play.places[state[0]]
            if state[0] == DROPPED:  # by require, so this play is forgotten
                steps, state = [], play.start
            elif state[0] == ROLLED:
                line = steps[-1].line if steps else self._document.file_line(call.function.node.lineno)
                result, dice = self._rolled(state[1].value, line, depth, steps)
                steps.append(Step(line, depth, f"the roll that is returned: {dice}"))
                state = ENDED, result
            elif place.verb == "for":
                left[place.last], state = state[1], state[2]
            elif place.verb == "turn":
                state, left[place.number] = play.turn(state, left[place.number] > 0), left[place.number] - 1
            elif place.verb in ("while", "pause"):
                state = play.row(state)[0][0]
            else:
                line = self._document.file_line(place.node.lineno)
                if place.verb == "choose":
                    state, text = self._chosen(call, play, state, left)
                else:
                    ask, go = play.parts[place.number][:2]
                    answer, text = self._answer(place, ask(state), line, depth, steps)
                    state = go(state, answer)
                steps.append(Step(line, depth, f"{self._text(place.node)[:_WIDTH]}: {text}"))
        return Played(steps, state[1])

    def _text(self, node: Any) -> str:
        line = self._code[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset if node.end_lineno == node.lineno else None]  # type: ignore[no-any-return]

    def _chosen(self, call: Call, play: Play, state: State, left: dict[int, int]) -> tuple[State, str]:
        loops = [place for place in play.assembly.places if place.verb == "for"]
        node = within(state, tuple([left[loop.last] for loop in loops if loop.number < state[0] < loop.last]))
        if node not in (best := self._best.setdefault(call.key, {})):
            best |= Graph(play, [node], ROLLED, len(play.places)).choose() | best
        options, targets, _ = play.options(state)
        return (target := bare(best[node])), shown(options[targets.index(target)])[: 2 * _WIDTH]

    def _answer(self, place: Place, asked: Any, line: int, depth: int, steps: list[Step]) -> tuple[Any, str]:
        if place.verb == "draw":
            (cards, counts), count = asked
            hand, left = self._hand(cards, counts, 1 if count is None else count)
            return (hand[0] if count is None else hand, (cards, left)), _listed(hand)
        if place.verb == "throw":
            faces = in_order(self._faces(groups_of(asked), line, depth, steps))
            return faces, _listed(faces)
        if len(asked) == 2:
            faces = self._faces([Group(totalled(asked[1]), asked[0])], line, depth, steps)
            total = (
                tuple(sorted(sum(faces, ())))
                if isinstance(asked[1], SymbolRoll)
                else sum(faces)
                if faces[1:] or not faces
                else faces[0]
            )
            return total, _totalled(faces, total)
        if (
            builtin(place.node) and _is_notation(node := place.node.args[0]) and not hasattr(node, "dice")
        ) or _drops(place.node):
            told, total = notation.read(self._text(place.node.args[0])).roll(self._random)
            return total, told[0].partition(": ")[2] if _drops(
                place.node
            ) else f"{'; '.join(told)}; in all {total}"
        return self._rolled(asked[0], line, depth, steps)

    def _rolled(self, roll: Roll | Pool, line: int, depth: int, steps: list[Step]) -> tuple[Outcome, str]:
        groups = dice_in(roll) or (roll.groups if isinstance(roll, Pool) else ())
        if groups and all(type(group.die.values[0]) is int for group in groups):
            faces = self._faces(groups, line, depth, steps)
            return sum(faces), _totalled(faces, sum(faces))
        result = self._faces([Group(totalled(roll), 1)], line, depth, steps)[0]
        return result, written(result)

    def _faces(self, groups: Sequence[Group], line: int, depth: int, steps: list[Step]) -> list[Outcome]:
        faces: list[Outcome] = []
        for group in groups:
            die, count = group.die, group.count
            self.budget.tick(count * (100 + 2 * len(die.values)))
            if group.cards:
                faces += self._hand(die.values, die.weights, count)[0]
            elif (call := self.calls.get(id(die))) and depth < MAX_WATCHED:
                for _ in range(count):
                    steps += (played := self._once(call, depth + 1)).steps
                    faces.append(played.result)
            else:
                faces += [pick(die.values, die.weights, self._random) for _ in range(count)]
        return faces

    def _hand(
        self, cards: Sequence[Outcome], counts: Sequence[int], size: int
    ) -> tuple[Any, tuple[int, ...]]:
        self.budget.tick(size * (100 + 2 * len(cards)))
        left, places = list(counts), []
        for _ in range(size):
            places.append(at := pick(range(len(left)), left, self._random))
            left[at] -= 1
        return tuple([cards[at] for at in sorted(places)]), tuple(left)


def _title(call: Call) -> str:
    arguments = call.given[: len(parameters(call.function))]
    return f"{call.function.node.name}({', '.join([shown(value)[:_WIDTH] for value in arguments])})"


def _listed(faces: Sequence[Outcome]) -> str:
    return ", ".join(map(written, faces)) or "none"


def _totalled(faces: Sequence[Outcome], total: Outcome) -> str:
    return f"{_listed(faces)} = {written(total)}" if len(faces) > 1 else written(total)


def _is_notation(node: Any) -> bool:
    """Whether `node` is only plain dice and numbers, added and subtracted, as any dice roller reads them."""
    if type(node) is ast.BinOp:
        return type(node.op) in (ast.Add, ast.Sub) and _is_notation(node.left) and _is_notation(node.right)
    if dice := getattr(node, "dice", None):
        return not (dice.explodes or dice.reroll or dice.sides in (66, 666) or dice.amount >= dice.number)
    return type(node) is ast.Constant and type(node.value) is int


def _drops(call: Any) -> bool:
    return hasattr(die := call.args[0], "dice") and bool(die.dice.suffix) and _is_notation(die)
