"""Rolling a tree once, die by die, as a dice roller would."""

from __future__ import annotations

from fractions import Fraction
from random import Random
from typing import NamedTuple

from deerstalker.errors import TooMuchWork
from deerstalker.notation.tree import (
    FUNCTIONS,
    Arithmetic,
    Call,
    Compare,
    Dice,
    Node,
    Number,
    Pool,
    calculate,
    faces_of,
    how_many,
    nothing_stands,
)
from deerstalker.odds.meter import spend
from deerstalker.text.numbers import in_full

MAX_ROLLED = 10_000  # dice in one throw
MAX_SIDES = 1_000_000


class _Shown(NamedTuple):
    value: Number
    text: str
    faces: range = range(1)


def roll(tree: Node, random: Random) -> tuple[list[str], int | Fraction | bool]:
    """A line for each throw, and the result. `1→4` is a reroll, `6!` exploded, and brackets are left out."""
    roller = _Roller(random)
    value = roller.value(tree)
    if type(tree) is Compare:
        return roller.steps, bool(value)
    return roller.steps, int(value) if value.denominator == 1 else value


class _Roller:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.steps: list[str] = []

    def value(self, node: Node) -> Number:
        match node:
            case Pool():
                return self._pool(node)
            case Arithmetic(sign, left, right):
                return calculate(sign, self.value(left), self.value(right))
            case Call(function, argument):
                return FUNCTIONS[function](self.value(argument))  # type: ignore[no-any-return]
            case Compare(sides, signs):
                values = [*map(self.value, sides)]
                rest = [f"{sign} {in_full(value)}" for sign, value in zip(signs, values[1:], strict=True)]
                self.steps.append(
                    f"Is {in_full(values[0])} {' '.join(rest)}? {'Yes' if node.holds(values) else 'No'}"
                )
                return int(node.holds(values))
        return node

    def _pool(self, pool: Pool) -> Number:
        shown: list[_Shown] = []
        for part in pool.parts:
            if isinstance(part, Dice):
                shown += self._dice(part)
            else:
                shown.append(_Shown(value := self.value(part), in_full(value)))
        ranked = sorted(range(len(shown)), key=lambda place: -shown[place].value)
        kept = {ranked[rank] for rank in pool.kept(len(shown))}
        total = sum([pool.worth(shown[place].value, shown[place].faces) for place in kept])
        faces = ", ".join(die.text if place in kept else f"({die.text})" for place, die in enumerate(shown))
        result = "" if faces == in_full(total) else f" = {in_full(total)}"
        self.steps.append(f"{pool.text or 'picked'}: {faces or 'no dice'}{result}")
        return total

    def _dice(self, dice: Dice) -> list[_Shown]:
        number = how_many(self.value(dice.number))
        faces = faces_of(None if dice.sides is None else self.value(dice.sides))
        if number > MAX_ROLLED or faces[MAX_SIDES:]:
            raise TooMuchWork(f"At most {MAX_ROLLED:,} dice, of {MAX_SIDES:,} sides, can be rolled at once.")
        spend(200 * number, "rolling these dice")
        return [die for _ in range(number) for die in self._die(dice, faces)]

    def _die(self, dice: Dice, faces: range) -> list[_Shown]:
        """One die, and any that it brings in."""
        face, text = self._face(dice, faces, rerolled=True)
        rolls, explode = [(face, text)], dice.explode
        while explode and len(rolls) <= explode.depth and explode.faces.holds(face, faces):
            rolls[-1] = rolls[-1][0], rolls[-1][1] + "!"
            face, text = self._face(dice, faces, explode.rerolled)
            rolls.append((face - explode.penalty, f"{text}-{explode.penalty}" if explode.penalty else text))
        if explode and not explode.adds_dice:
            rolls = [(sum([face for face, _ in rolls]), "+".join(text for _, text in rolls))]
        return [
            _Shown(value := dice.settled(face), text if value == face else f"{text}→{value}", faces)
            for face, text in rolls
        ]

    def _face(self, dice: Dice, faces: range, rerolled: bool) -> tuple[int, str]:
        seen = [self.random.choice(faces)]
        for reroll in dice.rerolls if rerolled else ():
            if not reroll.holds(seen[-1], faces):
                continue
            if reroll.once:
                seen.append(self.random.choice(faces))
            else:  # straight to the roll that stands
                spend(20 * len(faces), "rolling these dice")
                seen.append(
                    self.random.choice([f for f in faces if not reroll.holds(f, faces)] or nothing_stands())
                )
        return seen[-1], "→".join(map(str, seen))
