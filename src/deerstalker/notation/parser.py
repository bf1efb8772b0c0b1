"""Reading a line's arithmetic, groups and comparisons into a tree."""

from __future__ import annotations

import re
from fractions import Fraction

from deerstalker.errors import BadInput
from deerstalker.notation.dialects import Dialect
from deerstalker.notation.modifiers import Modifiers
from deerstalker.notation.scanner import Choice, NotNotation, Scanner, inclusive
from deerstalker.notation.tree import Arithmetic, Call, Compare, Dice, Node, Pick, Pool, calculate, within
from deerstalker.odds.checks import MAX_DICE

MAX_NESTING = 20

_COMPARISON = r" ?(?P<sign>[<>]=?|==?|!=) ?"
_FAILURES = r"f[<>=]*\d"
_OPERAND = "dice or a number"


class Parser(Scanner):
    def __init__(self, text: str, dialect: Dialect, advantage: Pick | None = None) -> None:
        super().__init__(text, dialect)
        self.advantage = advantage  # until the die that it applies to is found
        self._lucky = r"1?d20\b" if re.search(r"\b1?d20\b", text) else r"1?d(?:\d+\b|%)"
        self._depth = 0

    def comparison(self) -> Node:
        start = self.at
        sides, signs = [self._limited()], []
        if self.dialect.sign_counts and self.peek(r"[<>=]+\d") and (dice := _each_die(sides[0])):
            return Modifiers(self, Pool(dice), start, is_group=True).read()  # 3d6+1>4
        first = self.peek(_COMPARISON)
        while found := self.take(_COMPARISON):
            signs.append(found["sign"].replace("==", "="))
            sides.append(self._limited())
        if not first:
            return sides[0]
        if first[0][0] != " " and self.dialect.sign_counts is None:
            self._refuse_a_count(first, sides)
        if (len(signs) > 1 and {sign[0] for sign in signs} not in ({"<"}, {">"})) or len(signs) > 2:
            raise BadInput("Give one comparison at a time, or a range such as 7 <= 2d6 <= 9.")
        return Compare(tuple(sides), tuple(signs))

    def _may_count(self, found: re.Match[str], sides: list[Node]) -> bool:
        """Roll20 reads `3d6>3` as a count of dice. That is a live reading if one die can show the target."""
        pool, target = sides[0], _constant(sides[1])
        if self.text[found.start() - 1] == "}" or self.peek(_FAILURES):
            return True
        if type(pool) is not Pool or pool.scores or not pool.text or self.text[found.start() - 1] == ")":
            return False
        if type(dice := pool.parts[0]) is not Dice:
            return len(pool.kept(len(pool.parts))) > 1
        several = type(dice.number) is not int or len(pool.kept(dice.number * len(pool.parts))) > 1
        top = dice.sides or 1
        return len(sides) > 2 or (several and target is not None and (type(top) is not int or target <= top))

    def _refuse_a_count(self, found: re.Match[str], sides: list[Node]) -> None:
        sign, typed = found["sign"].replace("==", "="), re.compile(r"\d+").match(self.text, found.end())
        if sign == "!=" or not typed or not self._may_count(found, sides):
            return
        faces, words = inclusive(sign, typed[0])
        choices = [Choice(f"To count the dice that show {words}", f"cs{faces}", lambda d: d.sign_counts)]
        if not self.peek(_FAILURES):
            choices.append(
                Choice("To compare the total", f" {sign} {typed[0]}", lambda d: d.sign_counts is False)
            )
        raise self.disputed(found.start(), typed.end(), *choices)

    def _limited(self) -> Node:
        start, total = self.at, self._sum()
        while found := self.take(r",? \(?(min|max)(?:imum)?(?: of)? (\d+)\)?"):
            if type(total) is Pool and type(dice := total.parts[0]) is Dice and dice.number != 1:
                dice_text, opposite = self.text[start : found.start()], "max" if found[1] == "min" else "min"
                raise self.disputed(
                    start,
                    found.end(),
                    Choice("To limit each die", f"{dice_text}{found[1]}{found[2]}"),
                    Choice("To limit the total", f"{opposite}({dice_text}, {found[2]})"),
                )
            total = Pool((total, int(found[2])), (Pick(True, found[1] == "min", 1),))
        return total

    def _sum(self) -> Node:
        total = self._product()
        while found := self.take(r" ?([-+]) ?"):
            total = Arithmetic(found[1], total, self._product())
        return total

    def _product(self) -> Node:
        total = self._signed()
        while found := self.take(r" ?(\*(?!\*)|//?|%|x(?= ?[\d(]| ?d\d)) ?"):
            total = Arithmetic(found[1].replace("x", "*"), total, self._signed())
        return total

    def _signed(self) -> Node:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise NotNotation(f"Brackets can be nested at most {MAX_NESTING} deep.")
        if sign := self.take(r" ?([-+]) ?"):
            value = self._signed()
            value = (
                value
                if sign[1] == "+"
                else -value
                if isinstance(value, (int, Fraction))
                else Call("negative", value)
            )
        else:
            self.take(" ")
            value = self._operand()
        self._depth -= 1
        return value

    def _operand(self) -> Node:
        start, lucky = self.at, self.advantage if self.peek(self._lucky) else None
        if found := self.take(r"(floor|ceil|round|trunc|abs|max|min) ?\("):
            parts = self._listed(")")
            if found[1] in ("max", "min") and len(parts) > 1:
                return Pool(parts, (Pick(True, found[1] == "max", 1),))
            if found[1] in ("max", "min"):
                raise NotNotation(
                    f"{found[1]} takes two rolls or more. To pick from dice, write 2d20kh or 2d20kl."
                )
            if len(parts) > 1:
                raise NotNotation(f"{found[1]} takes one roll.")
            return Call(found[1], parts[0])
        if self.take(r"\{"):
            return self._group(self._listed("}"), start)
        number: Node
        if self.take(r"\("):
            if len(parts := self._listed(")")) > 1:
                return self._group(parts, start)
            number = parts[0]
        elif found := self.take(r"(?!0x)(?:\d*\.\d+|\d+)"):
            number = Fraction(found[0]) if "." in found[0] else int(found[0])
        elif self.peek(r"d[\d%(]|df\b|df[^a-z]"):
            number = 1
        else:
            raise self.stuck(_OPERAND)
        if not self.take(r"d(?=[\d%f(])"):
            if type(number) is Pool and self.peek("[kdp][hl]|k"):  # (4d6)kh3
                return self._group((number,), start)
            return number
        pool = Pool((Dice(2 if lucky else number, self._sides()),), (lucky,) if lucky else ())
        self.advantage = None if lucky else self.advantage
        return Modifiers(self, pool, start).read()

    def _sides(self) -> Node | None:
        if self.take("f"):
            return None
        if self.take("%"):
            return 100
        if found := self.take(r"\d+"):
            if found[0] in ("66", "666"):
                digits = "d6*10 + d6" if found[0] == "66" else "d6*100 + d6*10 + d6"
                self.notes.append(
                    f"d{found[0]} was read as one die with {found[0]} sides. "
                    f"For a d6 as each digit, write `{digits}`."
                )
            return int(found[0])
        self.take(r"\(")
        if len(parts := self._listed(")")) > 1:
            raise NotNotation(
                "A die has one number of sides. For faces of your own, write die_faces([1, 1, 2])."
            )
        return parts[0]

    def _listed(self, closing: str) -> tuple[Node, ...]:
        parts = [self.comparison()]
        while self.take(r" ?, ?"):
            parts.append(self.comparison())
        if not self.take(" ?" + re.escape(closing)):
            raise self.stuck(f"an operator or {closing}")
        return tuple(parts)

    def _group(self, parts: tuple[Node, ...], start: int) -> Node:
        """Several totals; or, if there is only one, the dice that it is made of."""
        dice = _each_die(parts[0]) if len(parts) == 1 and self.dialect.group_picks_dice else None
        at = self.at
        group = Modifiers(self, Pool(dice or parts), start, is_group=True).read()
        if type(group) is Pool and dice and dice[0].bonus and not group.scores:
            # What was added counts once, unless each die is tested.
            bare = tuple([part._replace(bonus=0) for part in dice])
            return Arithmetic("+", group._replace(parts=bare), dice[0].bonus)
        among_dice = len(parts) == 1 and self.at > at and self.dialect.group_picks_dice
        if among_dice and not dice and not _keeps_one_die(parts[0]):
            raise BadInput("A group of one roll picks or counts its dice, so it must be plain dice added up.")
        return group


def _keeps_one_die(node: Node) -> bool:
    """As `2d20kh1+5` does."""
    sizes = [
        len(pool.kept(part.number if type(part) is Dice and type(part.number) is int else MAX_DICE))
        for pool in within(node, Pool)
        for part in pool.parts
    ]
    return sum(sizes) <= 1


def _constant(node: Node) -> int | Fraction | None:
    if type(node) is Arithmetic:
        left, right = _constant(node.left), _constant(node.right)
        return None if left is None or right is None else calculate(node.sign, left, right)
    return node if isinstance(node, (int, Fraction)) else None


def _each_die(node: Node) -> tuple[Dice, ...] | None:
    """The dice of a plain sum, each with whatever number is added to them."""
    if type(node) is Pool and not node.picks and not node.scores and type(node.parts[0]) is Dice:
        return node.parts  # type: ignore[return-value]
    if type(node) is Arithmetic and node.sign in "+-" and (left := _each_die(node.left)):
        if type(node.right) is int:
            return tuple(
                [dice._replace(bonus=dice.bonus + int(calculate(node.sign, 0, node.right))) for dice in left]
            )
        if node.sign == "+" and (right := _each_die(node.right)) and not left[0].bonus and not right[0].bonus:
            return left + right
    return None
