"""An expression that holds a verb is worked out in its usual order, each part into a name of our own."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from deerstalker.errors import ScriptError
from deerstalker.script.procedures.blocks import DROPPED, Block, Place
from deerstalker.script.procedures.pen import Pen
from deerstalker.script.procedures.rerolls import rolls_in
from deerstalker.script.procedures.segments import Segment
from deerstalker.script.procedures.uses import is_counted, is_within
from deerstalker.script.syntax.kinds import (
    ANY,
    INT,
    LIST,
    LISTS,
    NONE,
    SIMPLE,
    TEST,
    WIDE,
    shape,
)
from deerstalker.script.syntax.listing import at
from deerstalker.script.syntax.parser import children, error_at
from deerstalker.script.syntax.scopes import COMPREHENSIONS, FUNCTIONS, VERBS, builtin, is_plain, plays


class Lowering(Pen):
    def _lower_statement(self, node: Any) -> None:
        if type(node) is ast.AugAssign and type(target := node.target) is ast.Subscript:
            if plays(node.value) and not self.facts.can_wait(node.value):  # so it may change the entry
                for part in target.value, target.slice:
                    self.lower(part)
                    self.spill(part)
                self.spill(target)
            self.lower_all([target.value, target.slice, node.value])
        elif type(node) in (ast.Assign, ast.AnnAssign):
            targets = node.targets if type(node) is ast.Assign else [node.target]
            self.lower_all([node.value, *[part for target in targets for part in _parts_of(target)]])
        else:
            self.lower_all(_operands(node))

    def lower_all(self, nodes: list[Any]) -> None:
        """Play every verb in `nodes`, which are worked out in this order."""
        last = max([at for at, node in enumerate(nodes) if plays(node)], default=-1)
        for at_, node in enumerate(nodes[: last + 1]):
            self.lower(node)
            if at_ < last:
                self.spill(node)

    def lower(self, node: Any) -> None:
        """Play every verb in `node`, so that what is left of it can be written as any expression is."""
        if not plays(node) or node in self.held:
            return
        kind, name = type(node), builtin(node)
        if self.typed and (verb := self.facts.tallied(node)):
            self._verb(verb, builtin(verb) or "", node)
        elif name in VERBS:
            self._verb(node, name)
        elif kind is ast.IfExp and (plays(node.body) or plays(node.orelse)):
            result = self.temporary()
            self.either(
                node.test, lambda: self._into(result, node.body), lambda: self._into(result, node.orelse)
            )
            self.hold(node, result)
        elif kind is ast.BoolOp and any(map(plays, node.values[1:])):
            self._and_or(node)
        elif kind is ast.Compare and any(map(plays, node.comparators[1:])):
            self._chain(node)
        elif kind in COMPREHENSIONS:
            self._comprehension(node, None)
        elif (
            name in ("sum", "len")
            and len(node.args) == 1
            and type(node.args[0]) in (ast.ListComp, ast.GeneratorExp)
        ):
            self._comprehension(node.args[0], None if node.keywords else node)
        else:
            self.lower_all(_operands(node))

    def _into(self, name: str, node: Any) -> None:
        self.lower(node)
        self.give(name, self.term(node))

    def _and_or(self, node: Any) -> None:
        result, after = self.temporary(), Block()
        for part in node.values[:-1]:
            self._into(result, part)
            onward, test = Block(), at(part) + result
            self.fork(test, *((onward, after) if type(node.op) is ast.And else (after, onward)))
            self.start(onward)
        self._into(result, node.values[-1])
        self.jump(after)
        self.start(after)
        self.hold(node, result)

    def _chain(self, node: Any) -> None:
        """`a < b < roll(d6)`, which stops at the first comparison that is false."""
        result, after, sides = self.temporary(), Block(), [node.left, *node.comparators]
        self.lower(node.left)
        for left, op, right in zip(sides, node.ops, sides[1:], strict=False):
            self.spill(left)
            self.lower(right)
            self.spill(right)
            link = ast.copy_location(ast.Compare(left, [op], [right]), node)
            self.give(result, (self.test(link), TEST))
            self.fork(result, onward := Block(), after)
            self.start(onward)
        self.jump(after)
        self.start(after)
        self.hold(node, result)

    def _comprehension(self, node: Any, total: Any) -> None:
        """A comprehension as a loop. If `total` is the call that sums or counts it, no list is kept."""
        first = node.generators[0]
        results = [node.key, node.value] if type(node) is ast.DictComp else [node.elt]
        if node in self.held or self.rethrow(node, first.iter):
            return
        self.lower(first.iter)
        if not any(map(plays, (*results, *first.ifs, *node.generators[1:]))):
            return
        if not total and self.facts.is_throw(node):
            self.throw_of(node, first.iter)
            return
        node.inner.tag, result = f"$in{node.lineno}_{node.col_offset}_", self.temporary()
        self.box(node.inner)
        if total:
            self.give(result, ("0", INT))
        elif type(node) is ast.DictComp:
            self.give(result, ("{}", ANY))
        else:
            self.give(result, ("[]", self.listing(INT)))
            self.loose |= {result} if self.facts.is_unordered(node) else set()

        def add() -> None:
            self.lower(results[0])
            if results[1:]:  # a key is worked out before its value
                self.spill(results[0])
                self.lower(results[1])
            (text, kind), (_, so_far) = self.kept(self.term(results[-1])), self.named(result)
            if not total and type(node) is ast.DictComp:
                self.line(f"({at(node)}{result}[{self.key(node.key)}]) = ({text})")
            elif not total:
                self.give(
                    result,
                    (f"$short([*{result}, {text}])", so_far | kind)
                    if shape(so_far) == LIST and kind <= SIMPLE
                    else (f"$add({result}, [{text}])", ANY),
                )
            elif builtin(total) == "len":
                self.give(result, (f"({text}, {result} + 1)[1]", INT))
            else:
                self.give(
                    result,
                    (f"({result} + {text})", WIDE)
                    if so_far == kind == INT
                    else (f"{at(total)}$total([{result}, {text}])", ANY),
                )

        def one_turn() -> None:
            after = Block()
            for test in first.ifs:
                self.fork(test, onward := Block(), after)
                self.start(onward)
            add()
            self.jump(after)
            self.start(after)

        def clause(at_: int) -> None:
            loop = node.generators[at_]
            self.lower(loop.iter)

            def turn() -> None:
                for test in loop.ifs:
                    self.fork(test, onward := Block(), self._loops[-1][0])  # type: ignore[index]
                    self.start(onward)
                clause(at_ + 1) if at_ + 1 < len(node.generators) else add()

            self.repeat(loop, turn)

        if self._adds_up_alike(node, total, result):
            alike = Segment(1, [], {result}, {result}, True)
            self.repeat(first, lambda: self.apart(node, alike, one_turn), True)
        else:
            clause(0)
        self.hold(total or node, result)

    def throw_of(self, node: Any, turns: Any) -> None:
        """A comprehension that rolls one die for each of `turns`, as a throw."""
        count, die = self.temporary(), node.elt.args[0]
        self.give(count, (f"{at(turns)}$_len($iterable({self.text(turns)}))", INT))

        def ask() -> str:  # with no turns, the die is never looked at
            return f"$throw({count}, $roll({self.text(die)})[0]) if {self.named(count)[0]} else $NO_DICE"

        self.cut("throw", node, ask)

    def rethrow(self, node: Any, throw: Any) -> bool:
        """Play a comprehension over `throw` as one throw of other dice, if it can be: see `rerolls`."""
        if not (self.steady and builtin(throw) == "throw" and (rolls := rolls_in(node))):
            return False
        if not (self.facts.is_unordered(node) and all(map(self.facts.can_wait, (node, throw)))):
            return False
        _refuse_kept(throw)
        self.lower_all(_operands(throw))

        def ask() -> str:
            stand_ins = dict.fromkeys(node.inner.loads.get(node.generators[0].target.id, ()), ("$f", ANY))
            self.held |= stand_ins
            for call in rolls:
                stand_ins[call] = self.held[call] = f"$totalled($roll({self.text(call.args[0])})[0])", ANY
            each = self.text(node.elt)
            for part in stand_ins:
                del self.held[part]
            dice = self._called(throw, "$throw", [*map(self.term, throw.args)])
            return f"$rethrown({dice}, lambda $f: {each})"

        self.cut("throw", node, ask)
        return True

    def _adds_up_alike(self, node: Any, total: Any, result: str) -> bool:
        """Whether a comprehension only adds up turns that are all played alike."""
        facts, first = self.facts, node.generators[0]
        if not (total and self.steady) or node in facts.together or node.generators[1:]:
            return False
        verbs = {builtin(verb) for verb in self.function.verbs if is_within(verb, node)}
        return (
            is_counted(first) and verbs <= {"roll", "throw"} and not facts.changing & node.inner.outer.keys()
        )

    def _verb(self, node: Any, verb: str, tally: Any = None) -> None:
        """`tally` is the expression that the verb stands in, if that only adds something up for each face."""
        operands = _operands(node)
        self.lower_all(operands)
        if verb == "require":
            is_simple = len(node.args) == 1 and is_plain(node)
            test = (
                self.test(node.args[0])
                if is_simple
                else self._called(node, "$require", [*map(self.term, node.args)])
            )
            self.line(f"{at(node)}if not ({test}): return ({DROPPED},)")
            self.held[node] = "None", NONE
            return
        if verb == "throw":
            _refuse_kept(node)
        if verb in ("draw", "choose") and (not node.args or type(node.args[0]) is ast.Starred):
            raise error_at(
                node, f"{verb} takes {'a deck' if verb == 'draw' else 'a list'} first, with no name or *."
            )
        if not self.facts.can_wait(node) or (
            verb == "choose" and not self.facts.tame and not _are_constants(node.args[0])
        ):
            for operand in operands:
                self.spill(operand)
        elif (
            len(node.args) == 2 and verb != "choose" and not hasattr(node.args[0], "dice") and is_plain(node)
        ):
            count = node.args[verb == "draw"]
            if not self.facts.is_fixed(count):
                self.spill(count)  # so that the state can forget what it was made from
        self.cut(verb, node, lambda: self._called(node, "$" + verb, [*map(self.term, node.args)]), tally)

    def _assigned_to(self, node: Any) -> Any:
        """The variable of a statement such as `face = roll(d6)`, which can take the answer directly."""
        statement = node.parent
        if type(statement) is not ast.Assign or statement.value is not node or len(statement.targets) > 1:
            return None
        name = statement.targets[0]
        is_free = type(name) is ast.Name and name.id not in self.function.boxed
        return name if is_free and builtin(node) not in ("draw", "choose") else None

    def cut(self, verb: str, node: Any, ask: Callable[[], str], tally: Any = None) -> None:
        place = self.place(verb, node)
        place.name = self.temporary()
        self.jump(place)
        self.start(place)
        place.ask = at(node) + ask()
        place.kind = self.facts.guesses.answer(verb, node) if self.typed else ANY
        variable = self._assigned_to(tally or node)
        if variable and self.steady and not tally and (tally := self.facts.only_tally(variable, node)):
            self.done.add(variable.parent)
            self.readings[variable.id], variable = {tally: place.name}, None
        if tally:
            has_proved_large = self.facts.guesses.learnt.get(node) == ANY
            place.kind, place.is_tallied = ANY if has_proved_large else INT, True
        if (shape(place.kind) == LIST or place.kind >= LISTS) and not self.steady:
            place.kind = ANY
        if verb in ("draw", "choose") and builtin(node):
            first = node.args[0]
            if (
                (builtin(first) != "deck" or first in self.held)
                if verb == "draw"
                else not (self.facts.tame or _are_constants(first))
            ):
                place.subject = self.term(first)[0].rpartition("\n")[2]
        place.questions = self.facts.questions(verb, node, len(self.places) > 2 or bool(self._loops))
        if builtin(node) == "throw" and self.steady and not tally and (found := self.facts.narrowed(node)):
            place.settled, place.narrowed = [self.needs(name) for name in sorted(found[0])], found[1]
        if variable:
            place.name = self.target(variable, place.kind)
            self.done.add(variable.parent)
            if self.is_read_off(variable, place.kind, is_shared=len(self.places) > 1):
                self._read_each_answer(place, variable.id)
        else:
            self._given(place.name, place.kind)
        self.jump(place.onward)
        self.start(place.onward)
        self.hold(tally or node, place.name)

    def _read_each_answer(self, place: Place, variable: str) -> None:
        assigned = self.assigned
        self.start(place.reading)
        place.readings = self.take_readings(variable)
        if place.verb == "roll":  # whose results are all listed anyway, and merge by their readings
            place.questions = "None", "None"
        self.start(place)
        self.assigned = assigned | {*place.readings}


def _are_constants(node: Any) -> bool:
    listed = type(node) in (ast.List, ast.Tuple) and all(type(part) is ast.Constant for part in node.elts)
    return listed or builtin(node) == "range"


def _refuse_kept(call: Any) -> None:
    for node in call.args if len(call.args) != 2 or hasattr(call.args[0], "dice") else ():
        if (dice := getattr(node, "dice", None)) and dice.suffix:
            cut = f"[-{dice.kept}:]" if dice.suffix in ("kh", "dl") else f"[:{dice.kept}]"
            raise ScriptError(
                f"These dice are already a total. For the faces that are kept, throw them all and take {cut} "
                "of the list. For the total, use roll.",
                line=node.lineno,
                column=node.col_offset + 1,
            )


def _parts_of(target: Any) -> list[Any]:
    """The expressions inside what is assigned to."""
    if type(target) is ast.Subscript:
        return [target.value, target.slice]
    return [part for inner in getattr(target, "elts", ()) for part in _parts_of(inner)]


def _operands(node: Any) -> list[Any]:
    """The expressions that `node` works out, in order."""
    if type(node) in FUNCTIONS:
        return [*filter(None, [*node.args.defaults, *node.args.kw_defaults])]
    if type(node) is ast.Dict:
        return [part for pair in zip(node.keys, node.values, strict=True) for part in pair]
    if type(node) is ast.IfExp:
        return [node.test]
    found = []
    for child in children(node):
        called = type(child) is ast.Attribute and child is getattr(node, "func", None)
        if called or type(child) in (ast.Starred, ast.keyword, ast.Slice):
            found += _operands(child)
        elif isinstance(child, ast.expr):
            found.append(child)
    return found
