"""Reading the modifiers that act on each die: rerolls, explosions and limits."""

from __future__ import annotations

import re

from deerstalker.errors import BadInput
from deerstalker.notation.dialects import DIALECTS, NO_DIALECT, Dialect
from deerstalker.notation.scanner import Choice, Scanner, inclusive
from deerstalker.notation.tree import Dice, Explode, Faces, Pool, Reroll
from deerstalker.odds.explosions import EXPLOSION_DEPTH

FACES = r"(?:(?P<sign>[<>]=?|==?)?(?P<number>\d+))?"
BANG = rf"(?P<name>!!|!p|!){FACES}"
TOP, BOTTOM = Faces("top"), Faces("bottom")

# The order in which modifiers are applied.
REROLL, EXPLODE, LIMIT, PICK, SCORE = range(5)


class NoMore(Exception):
    """What looked like a modifier is an operator."""


class DieModifiers:
    """Reads modifiers into `pool`. They need it to be like dice, and not a group."""

    def __init__(self, scanner: Scanner, pool: Pool, start: int, is_group: bool = False) -> None:
        self.scanner, self.dialect, self.pool, self.start = scanner, scanner.dialect, pool, start
        self.is_group = is_group
        self.stage = REROLL
        self.bang: re.Match[str] | None = None  # a lone `!`, which may or may not add dice
        self.has_target = False  # Dice Maiden's `t`, which settles what its `f` means

    @property
    def dice(self) -> Dice:
        if self.is_group:
            raise BadInput("Only dice can be rerolled, exploded or limited, so put that inside the brackets.")
        return self.pool.parts[0]  # type: ignore[return-value]

    def _change(self, **changes: object) -> None:
        self.pool = self.pool._replace(parts=(self.dice._replace(**changes),))  # type: ignore[arg-type]

    def _reach(self, stage: int, found: re.Match[str]) -> None:
        """Refuse modifiers that are not in the order in which they are applied, if that could matter."""
        harmless = self.dialect.in_order is False or (stage, self.stage) == (LIMIT, PICK)
        if stage < self.stage and not harmless and not (self.has_target and stage != SCORE):
            raise BadInput(
                f"{found[0]} comes too late in {self.scanner.text[self.start : found.end()].strip()}. "
                "Dice are rerolled, exploded, limited, kept and counted in that order, so write them so. "
                "For any other order, write the rule as a procedure in a script."
            )
        self.stage = max(stage, self.stage)

    def _faces(
        self, found: re.Match[str], default: Faces, dialect: Dialect = NO_DIALECT, limit: str = ""
    ) -> Faces:
        """The faces that a modifier names. A bare number is one face, unless it is a `limit` on this side."""
        if not found["number"]:
            return default
        if self.dialect.x_explodes and not found["sign"] and self.scanner.peek(r"[<>=]+\d"):
            raise BadInput(f"A cap on the number of dice, as {found[0]} sets here, cannot be worked out.")
        sign = (found["sign"] or limit or "=").replace("==", "=")
        return Faces(sign + "=" if dialect.includes_number and sign in "<>" else sign, int(found["number"]))

    def _either_way(self, found: re.Match[str], name: str, default: Faces) -> Faces:
        """The faces of a modifier that rollers share, and so may dispute `<` and `>`."""
        if found["sign"] in ("<", ">") and self.dialect.includes_number is None:
            sign, number = found["sign"], int(found["number"])
            raise self.scanner.disputed(
                *found.span(),
                Choice(f"To take in the {number}", f"{name}{sign}={number}", lambda d: d.includes_number),
                Choice(
                    "To leave it out",
                    f"{name}{sign}={max(number - 1, 0) if sign == '<' else number + 1}",
                    lambda d: d.includes_number is False,
                ),
            )
        return self._faces(found, default, self.dialect)

    # Rerolls

    def _reroll(self, found: re.Match[str]) -> None:
        name = found["name"]
        if name == "r":
            if self.dialect.rerolls_for_ever is None:
                raise self.scanner.disputed(*found.span(), *self._rerolls(found))
            once, faces = self._plain_reroll(found, self.dialect)
        elif name == "ro":
            once, faces = True, self._either_way(found, name, BOTTOM)
        else:
            once, faces = False, self._faces(found, BOTTOM, self.dialect, "<=" if name == "ir" else "")
        if not (self.bang and self.stage == EXPLODE):  # only Roll20 has `!`, and it has no order
            self._reach(REROLL, found)
        *earlier, last = self.dice.rerolls or [None]
        if last and last.once == once and not (once and name == "r"):  # Foundry's each take their turn
            self._change(rerolls=(*earlier, Reroll((*last.faces, faces), once)))
        else:
            self._change(rerolls=(*self.dice.rerolls, Reroll((faces,), once)))
        if self.bang and self.dice.explode:
            self._change(explode=self.dice.explode._replace(rerolled=True))

    def _plain_reroll(self, found: re.Match[str], dialect: Dialect) -> tuple[bool, Faces]:
        faces = self._faces(found, BOTTOM, dialect, "<=" if dialect.number_is_a_limit else "")
        return not dialect.rerolls_for_ever, faces

    def _rerolls(self, found: re.Match[str]) -> list[Choice]:
        """Each thing that a plain `r` means to some roller."""

        def spelt(dialect: Dialect) -> str | None:
            if dialect.rerolls_for_ever is None or (dialect.number_is_a_limit and found["sign"]):
                return None
            once, (sign, number) = self._plain_reroll(found, dialect)
            if sign in ("<", ">"):
                sign, number = sign + "=", max(number - 1, 0) if sign == "<" else number + 1
            faces = (
                "1"
                if sign == "bottom" or (sign, number) == ("<=", 1)
                else f"{sign.strip('=') and sign}{number}"
            )
            return ("ro" if once else "rr") + faces

        def choice(spelling: str) -> Choice:
            faces = re.sub(r"<=(\d+)", r"\1 or less", re.sub(r">=(\d+)", r"\1 or more", spelling[2:]))
            meaning = f"To reroll {faces} {'once' if spelling[1] == 'o' else 'until it is gone'}"
            return Choice(meaning, spelling, lambda dialect: spelt(dialect) == spelling)

        return [choice(spelling) for spelling in dict.fromkeys(map(spelt, DIALECTS.values())) if spelling]

    # Explosions

    def _explode(self, found: re.Match[str], explode: Explode) -> None:
        if self.dice.explode:
            raise BadInput("These dice are told to explode twice. For several faces, write x>=5.")
        self._reach(EXPLODE, found)
        self._change(explode=explode)

    def _bang(self, found: re.Match[str]) -> None:
        if not self.dialect.sign_counts:
            if not found["sign"] and found["name"] != "!p" and self.scanner.peek("=") and not found["number"]:
                found = self._before_not_equal(found)
            elif found["sign"] and (found["name"] == "!" or (found["name"], found["sign"]) == ("!!", "=")):
                self._expect_a_comparison(found)
                found = self._before_not_equal(found) if found["sign"] == "=" else self._lone_bang(found)
        name = found["name"]
        self.bang = found if name == "!" else None
        faces, rerolled = self._either_way(found, name, TOP), bool(self.dice.rerolls)
        self._explode(found, Explode(faces, EXPLOSION_DEPTH, name != "!!", int(name == "!p"), rerolled))

    def _before_not_equal(self, found: re.Match[str]) -> re.Match[str]:
        """The `!` that is left when the last one belongs to `!=`."""
        if found["name"] == "!":
            self.scanner.at = found.start()
            raise NoMore
        return self._lone_bang(found)

    def _lone_bang(self, found: re.Match[str]) -> re.Match[str]:
        self.scanner.at = found.start() + 1
        return re.compile(BANG).match(found.string, found.start(), self.scanner.at) or found

    def _expect_a_comparison(self, found: re.Match[str]) -> None:
        """`d10!>8` and `2d6!=6` compare the total, unless they could say which faces explode."""
        sign, number = found["sign"], int(found["number"])
        too_late = self.is_group or self.stage > REROLL or self.scanner.peek(r"d[\d%f]")
        if self.dialect.sign_counts is False or too_late or number > self._top():
            return
        if self.scanner.text[: self.start].strip("({ ") or (
            sign == "=" and (self.dice.number == 1 or found["name"] == "!!")
        ):
            self.scanner.notes.append(
                f"{found[0]} compares the total here. In Roll20 it says which faces explode."
            )
        else:
            faces, words = inclusive(sign, number)
            raise self.scanner.disputed(
                *found.span(),
                Choice(f"To explode on {words}", f"x{faces}", lambda d: d.sign_counts),
                Choice(f"For the chance that the total is not {number}", f" != {number}")
                if sign == "="
                else Choice("To compare the total", f"! {sign} {number}"),
            )

    def _top(self) -> int:
        """The highest face, if it is known."""
        sides = self.dice.sides
        return 1 if sides is None else sides if type(sides) is int else 10**100

    def _x(self, found: re.Match[str]) -> None:
        if found["name"] == "x" and found["number"] and not found["sign"] and not self.dialect.x_explodes:
            number = found["number"]
            if (
                self.is_group
                or self.stage > EXPLODE
                or int(number) > self._top()
                or found.string[found.start() - 1] == " "
            ):
                self.scanner.at = found.start()
                raise NoMore
            raise self.scanner.disputed(
                *found.span(),
                Choice(f"To explode on a {number}", f"x={number}", lambda d: d.x_explodes),
                Choice("To multiply", f" * {number}"),
            )
        self._explode(
            found, Explode(self._faces(found, TOP), 1 if found["name"] == "xo" else EXPLOSION_DEPTH)
        )

    def _e(self, found: re.Match[str]) -> None:
        name, for_ever = found["name"], self.dialect.explodes_for_ever
        if name == "ra" and self.dice.number != 1:
            raise BadInput("ra adds one die at most, which can be worked out only for a single die.")
        if name == "e" and for_ever is None and found.string[found.start() - 1] == " " and not found["sign"]:
            number = found["number"]
            raise self.scanner.disputed(
                found.start() - 1,
                found.end(),
                Choice(
                    "To explode again and again",
                    f"x={number}" if number else "x",
                    lambda d: d.explodes_for_ever,
                ),
                Choice(
                    "To explode once",
                    f"xo>={number}" if number else "xo",
                    lambda d: d.explodes_for_ever is False,
                ),
            )
        once = name == "ra" or (name == "e" and for_ever is False)
        faces = self._faces(found, TOP, limit=">=" if name == "ie" or self.dialect.number_is_a_limit else "")
        self._explode(found, Explode(faces, 1 if once else EXPLOSION_DEPTH))

    # Limits

    def _limit(self, found: re.Match[str]) -> None:
        self._reach(LIMIT, found)
        side, number = "least" if found["name"][:2] == "mi" else "most", int(found["number"])
        if getattr(self.dice, side) is not None or (side == "least" and number > (self.dice.most or number)):
            raise BadInput("Give dice one minimum and one maximum at most, with the minimum first.")
        self._change(**{side: number})
