"""Writes a script's expressions as Python that can reach nothing but our own helpers.

Whatever Python would do differently from the dialect, or without paying for it, becomes a call to a helper,
unless the kinds of the operands show that it is safe. No attribute access is ever written.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from fractions import Fraction
from functools import reduce
from keyword import iskeyword
from typing import Any, TypeAlias

from deerstalker.script.syntax.kinds import (
    ANY,
    BOOL,
    INT,
    LIST,
    LISTS,
    RANGE,
    SHORT,
    SIMPLE,
    SMALL,
    TEST,
    TUPLE,
    WIDE,
    entries,
    holding,
    is_sequence,
    join,
    kind_of,
    shape,
)
from deerstalker.script.syntax.listing import OURS, apart, at
from deerstalker.script.syntax.scopes import Scope

Term: TypeAlias = tuple[str, int]  # Python's text, and the kind of its value

OPERATORS = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.Div: "divide",
    ast.FloorDiv: "floor_divide", ast.Mod: "modulo", ast.Pow: "power",
    ast.LShift: "shift_left", ast.RShift: "shift_right",
    ast.BitOr: "bit_or", ast.BitAnd: "bit_and", ast.BitXor: "bit_xor",
    ast.USub: "negate", ast.UAdd: "affirm", ast.Invert: "invert",
}  # fmt: skip
_SIGNS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: " and ", ast.Or: " or ",
}  # fmt: skip
INTS = (INT, WIDE)
_LONG_SUM = 1000  # characters of arithmetic on INTs, whose result cannot then be very large
_LONG_CHAIN = 25  # Python's parser takes only so many brackets, one inside another
_DEEP = 30  # expressions, one inside another, at which one is set apart
_SHALLOW = (ast.Name, ast.Constant, ast.Starred)


def spelt(name: str) -> str:
    """A script's name in the listing. Unicode can spell a keyword in a way that only its parser allows."""
    return "$own" + name if name.startswith(OURS) or iskeyword(name) else name


def quoted(text: str) -> str:
    return ascii(text).replace("$", r"\x24")


def boxed(term: Term) -> Term:
    return (f"($TRUE if {term[0]} else $FALSE)", BOOL) if term[1] == TEST else term


def enclosed(text: str) -> str:
    """`text`, in brackets if it begins with its place in the script, and so with a new line."""
    return f"({text})" if text[0] == "#" else text


def _is_light(kind: int) -> bool:
    """Whether comparing such a value with any other takes next to no time."""
    return kind < ANY


def _worked_on(node: Any) -> Any:
    """The operand through which a chain goes on without brackets, if there is one."""
    kind = type(node)
    if kind is ast.BinOp:
        is_tower = type(node.op) is ast.Pow and type(node.left) in (ast.Name, ast.Constant)
        return node.right if is_tower else node.left
    if kind is ast.Call:
        return node.func.value if type(node.func) is ast.Attribute else node.func
    if kind is ast.UnaryOp:
        return node.operand
    return node.value if kind is ast.Subscript or kind is ast.Attribute else None


def shape_of(target: Any) -> Any:
    """The nesting of a target such as `a, (b, c)`, or None for a single one."""
    return tuple(map(shape_of, target.elts)) if type(target) in (ast.Tuple, ast.List) else None


class Terms:
    """One method for each kind of expression. `steps` adds up what running them costs.

    `typed` is the one function, if any, whose names have kinds. Its code may raise `Surprise`.
    """

    def __init__(self, numbers: dict[Fraction, str], typed: Scope | None = None) -> None:
        self.numbers, self.typed = numbers, typed
        self.steps = self._nesting = 0
        self.held: dict[Any, Term] = {}  # nodes whose values have been worked out already
        self.kinds: dict[tuple[Scope, str], int] = {}
        self.trusted: set[tuple[Scope, str]] = set()  # the names whose kinds some code relies on
        self.stale = False  # whether one of those has since proved wider
        self.steady = False  # whether lists are known to keep their kinds

    def term(self, node: Any) -> Term:
        self.steps += 1
        if node in self.held:
            return self.held[node]
        self._nesting += 1
        is_long = self._nesting > _LONG_CHAIN and len(self._links(node)) > _LONG_CHAIN
        term = self._chained(node) if is_long else getattr(self, type(node).__name__)(node)
        self._nesting -= 1
        is_deep = self._nesting % _DEEP == _DEEP - 1 and type(node) not in _SHALLOW
        return (apart(term[0]), term[1]) if is_deep else term

    def _links(self, node: Any) -> list[Any]:
        """`node`, the expression that it works on, the one that that works on, and so on."""
        links = []
        while node not in self.held and not hasattr(node, "dice") and (inner := _worked_on(node)):
            links.append(node)
            node = node.func if type(node) is ast.Call and node.func in self.held else inner
        return links

    def _chained(self, node: Any) -> Term:
        """A long chain of operators or methods, as stretches that each take the value of the one before."""
        first, *later = ends = self._links(node)[::_LONG_CHAIN][::-1]
        parts = [self.text(first)]
        for before, end in zip(ends, later, strict=False):
            self.held[before] = "$link", ANY
            parts.append(f"lambda $link: {self.text(end)}")
            del self.held[before]
        self.steps += 10 * len(parts)
        return f"$chained({', '.join(parts)})", ANY

    def value(self, node: Any) -> Term:
        return boxed(self.term(node))

    def text(self, node: Any) -> str:
        return boxed(self.term(node))[0]

    def test(self, node: Any) -> str:
        """`node` where only its truth matters, which needs no box."""
        if node not in self.held:
            if type(node) is ast.BoolOp:
                return f"({at(node)}{_SIGNS[type(node.op)].join([*map(self.test, node.values)])})"
            if type(node) is ast.Compare:
                return self.Compare(node, tested=True)[0]
        text, kind = self.term(node)
        return f"({text} is $TRUE)" if kind == BOOL else text

    def kept(self, term: Term) -> Term:
        """A value that is fit to be put in a list."""
        if term[1] == WIDE:
            return (f"$small({term[0]})", INT) if self.typed else (term[0], ANY)
        return boxed(term)

    def listing(self, kind: int) -> int:
        """The kind of a new list of values of this kind."""
        return holding(LIST, kind) if self.steady else ANY

    # Names

    def learn(self, scope: Scope, name: str, kind: int) -> None:
        """Take note that a name is given a value of this kind."""
        old = self.kinds.get(key := (scope, name), kind)
        self.kinds[key] = new = join(old, kind) if scope.function is self.typed else ANY
        self.stale |= new != old and key in self.trusted

    def read(self, scope: Scope, name: str) -> int:
        self.trusted.add(key := (scope, name))
        return self.kinds.setdefault(key, ANY)

    def Name(self, node: Any) -> Term:
        name, scope = node.id, node.scope
        if not scope:
            return name, ANY
        kind = self.read(scope, name)
        if name in scope.boxed:
            return f"{at(node)}$unboxed({scope.tag}{spelt(name)}, {quoted(name)})", ANY
        may_be_unset = kind == ANY or type(getattr(scope.stores[name][0].parent, "parent", 0)) is ast.If
        return (at(node) if may_be_unset else "") + scope.tag + spelt(name), kind

    def target(self, node: Any, kind: int = ANY) -> str:
        """What stands on the left of `=` or of `in`, and is given a value of this kind."""
        if type(node) is ast.Name:
            boxes = node.id in node.scope.boxed
            self.learn(node.scope, node.id, ANY if boxes else kind)
            return f"{node.scope.tag}{spelt(node.id)}{'[0]' if boxes else ''}"
        if type(node) is ast.Subscript:
            self.steps += 3
            self.put_into(node.value, kind)
            return f"{at(node)}$changeable({self.text(node.value)})[{self.key(node.slice)}]"
        self.steps += 6
        return f"[{', '.join([self.target(part, entries(kind)) for part in node.elts])}]"

    def put_into(self, holder: Any, kind: int) -> None:
        if type(holder) is ast.Name and holder.scope and self.steady:
            self.learn(holder.scope, holder.id, holding(LIST, kind))

    def key(self, node: Any) -> str:
        text, kind = self.value(node)
        return text if kind <= SIMPLE or kind == WIDE or shape(kind) == TUPLE else f"$key({text})"

    # Values that are written out

    def Constant(self, node: Any) -> Term:
        value = node.value
        if type(value) is int:
            return (str(value), INT) if value < SMALL else (hex(value), ANY)
        if type(value) is bool:
            return "$TRUE" if value else "$FALSE", BOOL
        if isinstance(value, Fraction):  # Python cannot write one
            return self.numbers.setdefault(value, f"$number{len(self.numbers)}"), ANY
        return quoted(value) if type(value) is str else "None", kind_of(value)

    def _parts(self, nodes: list[Any]) -> Term:
        terms = [self.kept(self.term(node)) for node in nodes]
        kind = reduce(join, [kind for _, kind in terms]) if nodes else INT
        return "".join([text + ", " for text, _ in terms]), kind if len(nodes) <= SHORT else ANY

    def List(self, node: Any) -> Term:
        self.steps += 11
        parts, kind = self._parts(node.elts)
        return f"[{parts}]", self.listing(kind)

    def Tuple(self, node: Any) -> Term:
        self.steps += 5
        parts, kind = self._parts(node.elts)
        return f"({parts})", holding(TUPLE, kind)

    def Dict(self, node: Any) -> Term:
        self.steps += 29
        pairs = [
            (self.text(key), self.text(value)) for key, value in zip(node.keys, node.values, strict=True)
        ]
        if len({key.value for key in node.keys if type(key) is ast.Constant}) == len(pairs):
            return "{" + ", ".join(map(": ".join, pairs)) + "}", ANY
        return f"{at(node)}$dict_display({', '.join(map(', '.join, pairs))})", ANY

    def JoinedStr(self, node: Any) -> Term:
        return f"{at(node)}$joined({', '.join([*map(self.text, node.values)])})", ANY

    def FormattedValue(self, node: Any) -> Term:
        self.steps += 29
        value, spec = self.text(node.value), self.text(node.format_spec)
        return f"{at(node)}$field({value}, {quoted(chr(node.conversion))}, {spec})", ANY

    # Operators

    def BinOp(self, node: Any) -> Term:
        links = [node]
        while type(first := links[-1].left) is ast.BinOp and first not in self.held:
            links.append(first)
        if len(links) > _LONG_CHAIN:
            return self._chained(node)
        term = self.value(first)
        for link in reversed(links):
            term = self.operation(link, term, self.value(link.right))
        return term

    def operation(self, node: Any, left: Term, right: Term) -> Term:
        (a, one), (b, other), op = left, right, type(node.op)
        if one in INTS and other in INTS and op in _SIGNS and len(a) + len(b) < _LONG_SUM:
            self.steps += 1
            if op in (ast.FloorDiv, ast.Mod):
                return f"({at(node)}{a} {_SIGNS[op]} {b})", one if op is ast.FloorDiv else other
            # Adding a little at a time cannot make a number large within any budget.
            creeps = op is not ast.Mult and b.isdigit() and len(b) < 7
            return f"({a} {_SIGNS[op]} {b})", one if creeps else WIDE
        self.steps += 3
        if one in INTS and other <= SIMPLE and other & INT and op in (ast.Add, ast.Sub) and b.isidentifier():
            # A card that may be a number or a word. The helper is there to refuse the word.
            return (
                f"({a} {_SIGNS[op]} ({b} if $_type({b}) is $_int else {at(node)}${OPERATORS[op]}(0, {b})))",
                WIDE,
            )
        if op is ast.Add and self.typed and is_sequence(one) and shape(one) == shape(other):
            self.steps += 20
            return f"$short({a} + {b})", one | other
        joins = op is ast.Add and one >= LISTS and shape(one) == shape(other)
        return f"{at(node)}${OPERATORS[op]}({a}, {b})", one | other if joins else ANY

    def UnaryOp(self, node: Any) -> Term:
        if type(node.op) is ast.Not:
            return f"({at(node)}not {self.test(node.operand)})", TEST
        text, kind = self.value(node.operand)
        if type(node.op) is ast.USub and kind in INTS:
            return f"(-{text})", kind
        return f"{at(node)}${OPERATORS[type(node.op)]}({text})", ANY

    def BoolOp(self, node: Any) -> Term:
        terms, sign = [*map(self.term, node.values)], _SIGNS[type(node.op)]
        if all(kind in (TEST, BOOL) for _, kind in terms):
            return f"({sign.join([f'({t} is $TRUE)' if kind == BOOL else t for t, kind in terms])})", TEST
        terms = [*map(boxed, terms)]
        kind = terms[0][1]
        for _, other in terms:
            kind = join(kind, other)
        return f"({at(node)}{sign.join([text for text, _ in terms])})", kind

    def IfExp(self, node: Any) -> Term:
        parts, kind, first = [], 0, node
        while type(node) is ast.IfExp and (node is first or node not in self.held):
            test, (text, more) = self.test(node.test), self.value(node.body)
            parts.append(f"{text} if {test} else ")
            kind, node = join(kind or more, more), node.orelse
        text, more = self.value(node)
        return f"({at(first)}{''.join(parts)}{text})", join(kind, more)

    def Compare(self, node: Any, tested: bool = False) -> Term:
        self.steps += 1
        sides, op = [*map(self.value, (node.left, *node.comparators))], type(node.ops[0])
        if op is ast.In or op is ast.NotIn:
            (entry, one), (holder, other) = sides
            word = "not " if op is ast.NotIn else ""
            if (is_sequence(other) and _is_light(one)) or (other == RANGE and one in INTS):
                self.steps += 5
                return f"({entry} {word}in {holder})", TEST
            if other >= LISTS and is_sequence(one):
                return f"({entry} {word}in $paid({holder}, 5))", TEST
            return f"({word}{at(node)}$contains({entry}, {holder}))", TEST
        text = ""
        for (side, one), (_, other), sign in zip(sides, sides[1:], node.ops, strict=False):
            # A comparison takes no longer than its smaller side is large.
            text += (
                f"{side if _is_light(one) or _is_light(other) else f'$weighed({side})'} {_SIGNS[type(sign)]} "
            )
        text += sides[-1][0]
        kinds = [kind for _, kind in sides]
        if min(kinds) == INT and {*kinds} <= {INT, WIDE}:
            return f"({text})", TEST
        if tested or max(kinds) < ANY or len(sides) > 2 or op is ast.Eq or op is ast.NotEq:
            return f"({at(node)}{text})", TEST
        return f"$compared({at(node)}{text})", ANY  # comparing a roll gives a roll

    def Subscript(self, node: Any) -> Term:
        self.steps += 2
        text, kind = self.value(node.value)
        text = f"({text})" if text[0].isdigit() else text
        if type(cut := node.slice) is not ast.Slice:
            return f"{at(node)}{text}[{self.key(cut)}]", entries(kind)
        ends = [self.value(end) if end else ("None", INT) for end in (cut.lower, cut.upper, cut.step)]
        if is_sequence(kind) and all(other in INTS for _, other in ends):
            self.steps += 10
            return f"{at(node)}{text}[{':'.join([end for end, _ in ends])}]", kind
        return f"{at(node)}$sliced({text}, {', '.join([end for end, _ in ends])})", ANY

    def Attribute(self, node: Any) -> Term:
        self.steps += 5
        return f"{at(node)}$method({self.text(node.value)}, {quoted(node.attr)})", ANY

    def Starred(self, node: Any) -> Term:
        return f"*{at(node)}$listed({self.text(node.value)})", ANY
