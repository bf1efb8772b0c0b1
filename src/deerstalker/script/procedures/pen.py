"""Writes into one block at a time, and notes which variables each block reads and assigns."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from deerstalker.script.procedures.blocks import ROLLED, Block, Jump, Place
from deerstalker.script.procedures.facts import Facts
from deerstalker.script.procedures.segments import Segment
from deerstalker.script.procedures.uses import is_counted
from deerstalker.script.syntax.compiler import Writer
from deerstalker.script.syntax.kinds import (
    ANY,
    INT,
    NONE,
    RANGE,
    SMALL,
    TUPLE,
    entries,
    is_sequence,
)
from deerstalker.script.syntax.listing import at, unplaced
from deerstalker.script.syntax.scopes import Scope, builtin, plays
from deerstalker.script.syntax.terms import Term, enclosed, shape_of, spelt

_JOINS = 100  # after so many branches play stops, since going past each takes one more of Python's frames


class Pen(Writer):
    def __init__(self, numbers: dict[Fraction, str], facts: Facts, kinds: dict[Any, int], bold: bool) -> None:
        super().__init__(numbers, facts.function if bold else None)
        self.facts, self.function, self.kinds = facts, facts.function, kinds
        self.steady = bold and facts.tame
        self.places: list[Place] = []
        self.literals: dict[str, str] = {}  # notation is worked out once
        self.variables: dict[str, tuple[Scope, str]] = {}
        self.loose: set[str] = set()  # the lists of our own whose order does not matter
        self.guessed: list[Any] = []
        self._temporaries: dict[Any, str] = {}
        self.done: set[Any] = set()  # the statements that were nothing but a verb
        self.readings: dict[str, dict[Any, str]] = {}  # for a variable, the name that each reading is kept in
        self._count = self._joins = 0
        self._loops: list[tuple[Block, Block] | None] = []  # where continue and break go
        self._branches: list[list[set[str]]] = []
        self._depth, self._in_graph = 0, facts.chooses
        self.current = self.entry = Block()
        self.start(self.entry)

    def start(self, block: Block) -> None:
        self.current.steps += self.steps
        self.current, self.lines, self.steps = block, block.lines, 0
        self.assigned: set[str] = set()

    def jump(self, to: Block, turns: str = "") -> None:
        self.lines.append(jump := Jump(to, self.indent, frozenset(self.assigned), turns))
        self.current.jumps.append(jump)

    def place(self, verb: str, node: Any) -> Place:
        self.places.append(place := Place(len(self.places) + ROLLED + 1, verb, node, self._depth))
        return place

    def _variable(self, scope: Scope, name: str) -> str | None:
        """How the listing spells a variable that a state may have to hold."""
        if (scope is self.function and name not in self.facts.fixed) or (
            scope.function is self.function and scope.tag
        ):
            self.variables[text := scope.tag + spelt(name)] = scope, name
            return text
        return None

    def read(self, scope: Scope, name: str) -> int:
        if (text := self._variable(scope, name)) and text not in self.assigned:
            self.current.reads.add(text)
        return super().read(scope, name)

    def needs(self, name: str) -> str:
        """Have the state keep one of the procedure's variables, and say how it is spelt."""
        self.read(self.function, name)
        return spelt(name)

    def target(self, node: Any, kind: int = ANY) -> str:
        if type(node) is ast.Name:
            if node.id in node.scope.boxed:
                self.read(node.scope, node.id)
            elif text := self._variable(node.scope, node.id):
                self.assigned.add(text)
        return super().target(node, kind)

    def inside(self, function: Scope) -> Writer:
        for name, scope in function.outer.items():
            if function.node is not scope.stores[name][0]:
                self.read(scope, name)
        return super().inside(function)

    def box(self, comprehension: Scope) -> None:
        """Box its variables that a lambda reads, so that every lambda sees their last values."""
        if not self.facts.tame:  # or else no lambda is called later
            reads = [read for closure in self.function.closures for read in closure.outer.items()]
            comprehension.boxed = {name for name, scope in reads if scope is comprehension}
        for name in sorted(comprehension.boxed):
            self.line(f"{(text := self._variable(comprehension, name))} = [$UNSET]")
            self.assigned.add(text or "")

    def temporary(self) -> str:
        self._count += 1
        return f"$t{self._count}"

    def give(self, name: str, term: Term) -> None:
        text, kind = self.kept(term)
        self.line(f"{name} = {enclosed(text)}")
        self._given(name, kind)

    def _given(self, name: str, kind: int) -> None:
        self.learn(self.function, name, kind)
        self.assigned.add(self._variable(self.function, name) or "")

    def named(self, name: str) -> Term:
        return name, self.read(self.function, name)

    def hold(self, node: Any, name: str) -> None:
        """From now on, `node` is read from this name."""
        self.held[node], self._temporaries[node] = (name, ANY), name

    def spill(self, node: Any) -> None:
        """Work `node` out now, since a verb comes before it is used."""
        if type(getattr(node, "parent", None)) is ast.Starred:  # its entries, as they are now
            self.give(name := self.temporary(), (f"{at(node)}$listed({self.text(node)})", ANY))
            self.hold(node, name)
        elif (
            type(node) not in (ast.Constant, ast.Name) and node not in self.held and not hasattr(node, "dice")
        ):
            self.give(name := self.temporary(), self.term(node))
            self.hold(node, name)

    def is_read_off(self, store: Any, kind: int, is_shared: bool) -> bool:
        """Whether `take_readings` is to follow this assignment. `is_shared` if many states can share them."""
        if store.id not in self.readings and self.steady and is_sequence(kind):
            found = self.facts.read_off(store)
            if found and (found.wait or is_shared):
                self.readings[store.id] = dict.fromkeys(found.nodes, "")
        return store.id in self.readings and store.scope is self.function

    def take_readings(self, variable: str) -> list[str]:
        """Read everything off a variable, and say which names now hold it."""
        kept = self.readings[variable]
        for node in kept:
            self._temporaries.pop(node, None)
            self.held.pop(node, None)
        terms = {node: self.term(node) for node in kept}
        if not any(kept.values()):  # those that are spelt alike share a name
            names: dict[str, str] = defaultdict(self.temporary)
            kept |= {node: names[unplaced(text)] for node, (text, _) in terms.items()}
        for name, term in (taken := {kept[node]: term for node, term in terms.items()}).items():
            self.give(name, term)
        for node, name in kept.items():
            self.hold(node, name)
        return [*taken]

    def term(self, node: Any) -> Term:
        if node in self._temporaries:
            return self.named(self._temporaries[node])
        if hasattr(node, "dice"):
            return self._literal(node), ANY
        return super().term(node)

    def _literal(self, node: Any) -> str:
        name = f"$dice{node.lineno}_{node.col_offset}"
        if (
            type(call := node.parent) is ast.Call
            and builtin(call) == "throw"
            and self.facts.is_pool(call, node)
        ):
            node = node.args[0] if builtin(node) == "$sum" else node
        self.literals[name] = Writer(self.numbers).text(node)
        return name

    def expected(self, name: Any, term: Term) -> Term:
        """A variable that holds an int, or is used as one, probably goes on holding one."""
        if term[1] != ANY or not self.typed or name.scope.function is not self.function:
            return term
        known = self.kinds.get((name.scope, name.id))
        if (kind := self.facts.guesses.value(name, known)) == ANY:
            return term
        self.guessed.append(name)
        text, number = term[0], len(self.guessed) - 1
        if kind == INT:
            is_int = f"$_type($got := {text}) is $_int and {-SMALL} < $got < {SMALL}"
            return f"($got if {is_int} else $expect($got, {INT}, {number}))", INT
        return f"$expect({text}, {kind}, {number})", kind

    def lower(self, node: Any) -> None:
        raise NotImplementedError

    # Branches and loops

    def either(self, test: Any, yes: Callable[[], Any], no: Callable[[], Any]) -> None:
        blocks, after = (Block(), Block()), Block()
        self.fork(test, *blocks)
        for block, write in zip(blocks, (yes, no), strict=True):
            self.start(block)
            write()
            self.jump(after)
        self.start(after)
        self._joins += 1
        if not self._joins % _JOINS:
            self.jump(pause := self.place("pause", test))
            self._resume(pause)

    def fork(self, test: Any, yes: Block, no: Block) -> None:
        """Go to one block or the other. `test` is a node, or else is Python already."""
        if plays(test) and type(test) is ast.BoolOp:
            for part in test.values[:-1]:
                onward = Block()
                self.fork(part, *((onward, no) if type(test.op) is ast.And else (yes, onward)))
                self.start(onward)
            return self.fork(test.values[-1], yes, no)
        if type(test) is ast.Constant and test.value:
            return self.jump(yes)
        self.lower(test)
        self.line(f"if ({test}):" if type(test) is str else f"{at(test)}if {enclosed(self.test(test))}:")
        self.indent = " "
        self.jump(yes)
        self.indent = ""
        return self.jump(no)

    def _resume(self, place: Place) -> None:
        self.start(place)
        self.assigned.add(place.name)
        self.jump(place.onward)
        self.start(place.onward)

    def _loop(self, again: Block, body: Block, after: Block, write: Callable[[], Any]) -> None:
        self.start(body)
        self._loops.append((again, after))
        write()
        self._loops.pop()
        self.jump(again)
        self.start(after)

    def repeat(
        self, loop: Any, write: Callable[[], Any], is_one_segment: bool = False, turns: str = ""
    ) -> None:
        """A loop with a verb in it. The solver counts its `turns`, and a state holds what is left to read."""
        source, kind = ("", ANY) if turns else self.value(loop.iter)
        watched, before, rest, whole = (self.temporary() for _ in range(4))
        if watches := not self.facts.tame and type(loop.iter) in (ast.Name, ast.Subscript):
            self.give(watched, (source, kind))
            self.give(before, (f"{at(loop.iter)}$items({watched})", ANY))
            source = self.named(watched)[0]
        if counted := bool(turns) or is_counted(loop):
            turns = turns or f"{at(loop.iter)}$_len($iterable({source}))"
        else:
            if kind == RANGE or is_sequence(kind):
                self.give(rest, (source, kind) if kind == RANGE else (f"(*{source},)", TUPLE | entries(kind)))
            elif self.steady:
                self.give(whole, (f"{at(loop.iter)}$shelved({source})", NONE))
                self.give(rest, (f"$_range($_len($unshelved({whole})))", RANGE))
            else:
                self.give(rest, (f"{at(loop.iter)}$items({source})", ANY))
            turns = f"$_len({rest})"
        enter, body, after = self.place("for", loop), Block(), Block()
        self._depth += self._in_graph
        turn = Place(0, "turn", loop, self._depth)
        turn.enter, enter.is_one_segment = enter, is_one_segment
        self.jump(turn, turns)
        self._resume(turn)
        if watches:
            self.line(f"({at(loop.iter)}$unchanged({self.named(watched)[0]}, {self.named(before)[0]}))")
        self.fork("$v", body, after)

        def one_turn() -> None:
            if not counted:
                _, left = self.named(rest)
                entry = f"{rest}[0]", entries(left)
                if kind != RANGE and not is_sequence(kind) and self.steady:
                    entry = f"$unshelved({self.named(whole)[0]})[{rest}[0]]", ANY
                self._bind(loop.target, entry)
                self.give(rest, (f"{rest}[1:]", left))
            write()

        self._loop(turn, body, after, one_turn)
        self._depth -= self._in_graph
        turn.number = enter.last = len(self.places) + ROLLED + 1
        self.places.append(turn)

    def _bind(self, target: Any, entry: Term) -> None:
        if type(target) is ast.Name:
            return self.assign([target], [entry])
        text = (
            entry[0] if (parts := shape_of(target)) is None else f"{at(target)}$unpacked({entry[0]}, {parts})"
        )
        return self.line(f"({self.target(target)}) = ({text})")

    def apart(self, node: Any, found: Segment, write: Callable[[], Any]) -> Place:
        """Play some statements apart from the variables that they do not read: see `segments`."""
        for count in found.early:
            self.spill(count)
        place, after = self.place("segment", node), Block()
        place.stored = {self._variable(self.function, name) or "" for name in found.stored}
        place.sums = {spelt(name) for name in found.sums if Writer.read(self, self.function, name) == INT}
        self.jump(place)
        self.start(place)
        self.assigned = set(place.sums)
        self.jump(place.inside)
        outside = self._loops, self._depth, self._in_graph
        self._loops, self._depth, self._in_graph = [], 0, False
        self.start(place.inside)
        write()
        self._loops, self._depth, self._in_graph = outside
        place.stored |= {kept for name in found.stored for kept in self.readings.get(name, {}).values()}
        place.onward, place.end = after, self.place("end", node)
        place.last, place.end.only = place.end.number, place.stored
        self.jump(place.end)
        self.start(place)
        self.assigned = place.stored - place.sums
        self.jump(after)
        self.start(place.end)
        self.jump(after)
        self.start(after)
        return place
