"""Cuts a procedure's body at each verb, into blocks of Python with jumps between them."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from fractions import Fraction
from functools import partial
from typing import Any

from deerstalker.script.procedures.blocks import ENDED, Block
from deerstalker.script.procedures.facts import Facts
from deerstalker.script.procedures.lowering import Lowering
from deerstalker.script.procedures.rerolls import passed_on
from deerstalker.script.procedures.segments import Segment, segment
from deerstalker.script.procedures.uses import assigned, is_counted
from deerstalker.script.syntax.kinds import (
    NONE,
    SIMPLE,
    TUPLE,
    WIDE,
    shape,
)
from deerstalker.script.syntax.listing import at
from deerstalker.script.syntax.scopes import builtin, is_plain, method_name, plays
from deerstalker.script.syntax.terms import Term, enclosed

_ENDINGS = (ast.Return, ast.Break, ast.Continue)


class Cutter(Lowering):
    """One method for each kind of statement that a procedure writes in its own way."""

    def __init__(self, numbers: dict[Fraction, str], facts: Facts, kinds: dict[Any, int], bold: bool) -> None:
        super().__init__(numbers, facts, kinds, bold)
        self.written(self.function.node.body)
        self.line(f"({at(self.function.node)}$no_result())")
        self.start(Block())

    def FunctionDef(self, node: Any) -> None:
        super().FunctionDef(node)
        if node.name in self.function.boxed:
            self.read(self.function, node.name)
        else:
            self.assigned.add(self._variable(self.function, node.name) or "")

    def written(self, statements: list[Any], is_apart: bool = False) -> list[Any]:
        done, statements = 0, self.facts.in_order(statements) if self.steady else statements
        for at_, node in enumerate(statements):
            if at_ < done:
                continue
            if plays(node) and not is_apart and (found := self._segment(statements[at_:])) and found.is_long:
                done = at_ + found.length
                self.apart(node, found, partial(self.written, statements[at_:done]))
                continue
            if plays(node) and self._with_the_next(*statements[at_ : at_ + 2]):
                done = at_ + 2
                continue
            if plays(node) and type(node) not in (ast.If, ast.For, ast.While):
                self._lower_statement(node)
            self.steps += 1
            if node not in self.done:
                getattr(self, type(node).__name__)(node)
            if type(node) in _ENDINGS and not self.indent:
                self.start(Block())
        return self.lines

    def _with_the_next(self, statement: Any, following: Any = None) -> bool:
        """Play a throw and the statement that goes through its faces as one, if they can be."""
        if not (made := self.steady and plays(following) and passed_on(statement, following)):
            return False
        if type(made) is ast.For:
            return self._die_by_die(made, statement.value)
        if is_one := self.rethrow(made, statement.value):
            self.written([following], is_apart=True)
        return is_one

    def _segment(self, statements: list[Any], is_body: bool = False) -> Segment | None:
        facts = self.facts
        if not (self.steady and (is_body or self._loops)) or statements[0] in facts.together:
            return None
        if not (found := segment(statements, self.function, facts.fixed, facts.changing, is_body)):
            return None
        # A throw's questions read their settled variables whole, so those cannot be counted from 0.
        return found._replace(sums=found.sums - facts.settled_in(statements[: found.length]))

    def assign(self, names: list[Any], terms: list[Term]) -> None:
        super().assign(names, terms)
        if assigned(names[0].parent) and self.is_read_off(names[0], terms[0][1], is_shared=False):
            self.take_readings(names[0].id)

    def Return(self, node: Any) -> None:
        if not node.value:
            return self.line(f"({at(node)}$no_result())")
        text, kind = self.value(node.value)
        if kind == WIDE or ((kind <= SIMPLE or shape(kind) == TUPLE) and not kind & NONE):
            return self.line(f"return {ENDED}, {enclosed(text)}")
        return self.line(f"return ({at(node.value)}$result({text}))")

    def Break(self, node: Any) -> None:
        if loop := self._loops[-1]:
            return self.jump(loop[type(node) is ast.Break])
        return super().Pass(node)

    Continue = Break

    def If(self, node: Any) -> None:
        if plays(node):
            return self.either(node.test, lambda: self.written(node.body), lambda: self.written(node.orelse))
        self._branches.append([])
        super().If(node)
        ways = self._branches.pop()
        while len(node.orelse) == 1 and type(node.orelse[0]) is ast.If:
            node = node.orelse[0]
        if node.orelse and ways:
            self.assigned = set.intersection(*ways)
        return None

    def branch(self, head: str, statements: list[Any]) -> None:
        before, self.assigned = self.assigned, set(self.assigned)
        self.block(head, statements)
        if type(statements[-1]) not in _ENDINGS:
            self._branches[-1].append(self.assigned)
        self.assigned = before

    def While(self, node: Any) -> None:
        head, body, after = self.place("while", node), Block(), Block()
        was_in_graph, self._in_graph = self._in_graph, True
        self.jump(head)
        self._resume(head)
        self.fork(node.test, body, after)
        self._loop(head, body, after, lambda: self.written(node.body))
        self._in_graph = was_in_graph
        head.last = self.places[-1].number

    def For(self, node: Any) -> None:
        if self._die_by_die(node, node.iter) or self._all_at_once(node):
            return None
        self.lower(node.iter)
        if any(map(plays, node.body)):
            found = self._segment(node.body, True) if is_counted(node) else None
            if found and found.length == len(node.body) and len(found.sums) == 1 and not found.early:
                return self.repeat(
                    node, lambda: self.apart(node.body[0], found, partial(self._turn, node.body)), True
                )
            return self.repeat(node, lambda: self.written(node.body))
        before, self.assigned = self.assigned, set(self.assigned)
        self._loops.append(None)
        super().For(node)
        self._loops.pop()
        self.assigned = before
        return None

    def _turn(self, body: list[Any]) -> None:
        """The body of a loop, as one segment. A `continue` goes to its end."""
        end = Block()
        self._loops.append((end, end))
        self.written(body, is_apart=True)
        self._loops.pop()
        self.jump(end)
        self.start(end)

    def _all_at_once(self, loop: Any) -> bool:
        """A loop that only appends a roll to a list, whose order is never used, is one throw."""
        call = loop.body[0].value if len(loop.body) == 1 and type(loop.body[0]) is ast.Expr else None
        if not (
            self.steady
            and method_name(call) == "append"
            and is_plain(call)
            and len(call.args) == 1
            and is_counted(loop)
        ):
            return False
        name, verb = call.func.value, call.args[0]
        if not (self.facts.is_one_die(verb) and self.facts.is_unordered_variable(name.id)):
            return False
        self.lower(loop.iter)
        node = self.facts.stand_in(loop, verb, name)
        self.throw_of(node, loop.iter)
        self.assign([name], [self.operation(node.parent, self.Name(name), self.term(node))])
        return True

    def _die_by_die(self, loop: Any, call: Any) -> bool:
        """A loop over a throw whose turns only add to variables can roll each die in its turn."""
        face = loop.target
        if (
            builtin(call) != "throw"
            or not is_plain(call)
            or type(face) is not ast.Name
            or not any(map(plays, loop.body))
        ):
            return False
        dice = getattr(call.args[0], "dice", None) if call.args else None
        is_pool = len(call.args) == 1 and dice and dice.number > 1 and not dice.suffix
        if not (
            is_pool
            or (
                len(call.args) == 2
                and self.facts.is_a_number(call.args[0], self.kinds)
                and self.facts.is_fixed(call.args[1])
            )
        ):
            return False
        if not (found := self._segment(loop.body, True)) or found.length < len(loop.body) or found.early:
            return False
        self.lower(call.args[0])
        turns = f"{at(call)}$dice_count({dice.number if dice else self.text(call.args[0])})"

        def one_turn() -> None:
            die = "$one_die({})" if is_pool else "{}"
            self.cut("roll", face, lambda: f"$roll({die.format(self.text(call.args[-1]))})")
            self.assign([face], [self.named(self._temporaries.pop(face))])
            del self.held[face]
            self._turn(loop.body)

        def apart() -> None:
            turn = found._replace(stored=found.stored | {face.id}, sums=found.sums - {face.id})
            self.apart(loop.body[0], turn, one_turn).is_in_any_order = True

        self.repeat(loop, apart, True, turns)
        return True
