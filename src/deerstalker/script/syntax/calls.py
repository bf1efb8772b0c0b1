"""Calls and comprehensions. A builtin whose arguments are of known kinds is left to Python's own."""

from __future__ import annotations

import ast
import re
from functools import reduce
from operator import or_
from typing import Any

from deerstalker.script.syntax.effects import CHANGERS
from deerstalker.script.syntax.kinds import (
    ANY,
    BOOL,
    DECK,
    INT,
    LIST,
    LISTS,
    LONG_LOOP,
    RANGE,
    SHORT,
    SIMPLE,
    TEST,
    TUPLE,
    WIDE,
    WORD,
    entries,
    holding,
    is_sequence,
    shape,
)
from deerstalker.script.syntax.listing import at
from deerstalker.script.syntax.scopes import builtin, is_plain, method_name, parameters
from deerstalker.script.syntax.terms import INTS, Term, Terms, boxed, quoted, shape_of, spelt

_PASS = 10  # steps for Python to go through a short list
_BANDS = {"$through": "{} <= $each <= {}", "$at_least": "$each >= {}", "$at_most": "$each <= {}"}
_SHORT_RANGE = re.compile(r"#\d+:\d+\n\$_range\((\d+, )?1?\d?\d\)")
_KEEPING = " for $copy, $turns in"
_TAKING_OUT = ("pop", "remove", "clear")


class Calls(Terms):
    def Call(self, node: Any) -> Term:
        if type(node.func) is ast.Attribute and node.func not in self.held:
            return self._method(node, node.func)
        name = builtin(node)
        if name in ("len", "sum") and len(node.args) == 1 and (total := self._totalled(name, node)):
            return total
        callee, terms = self.text(node.func), [*map(self.term, node.args)]
        if name in ("min", "max") and node.keywords and (best := self._by_key(name, node, terms)):
            return best
        if name and not node.keywords and (native := self._native(name, terms)):
            return at(node) + native[0], native[1]
        flags = [(word.arg, getattr(word.value, "value", None)) for word in node.keywords]
        falls = name == "sorted" and len(flags) == 1 and flags[0][0] == "reverse" and flags[0][1] is True
        if falls and (native := self._native("sorted", terms)):
            return f"{native[0][:-1]}, reverse=True)", native[1]
        known = {"len": INT, "range": RANGE, "any": BOOL, "all": BOOL, "deck": DECK if self.steady else ANY}
        return self._called(node, callee, terms), known.get(name or "", ANY)

    def _called(self, node: Any, callee: str, terms: list[Term]) -> str:
        self.steps += 5
        parts = [boxed(term)[0] for term in terms]
        for word in node.keywords:
            text = self.text(word.value)
            parts.append(
                f"{at(word)}{spelt(word.arg)}={text}" if word.arg else f"**{at(word)}$keywords({text})"
            )
        bare = callee[0] in "#(" or callee.lstrip("$").isidentifier()
        return f"{at(node)}{callee if bare else f'({callee})'}({', '.join(parts)})"

    def _native(self, name: str, terms: list[Term]) -> Term | None:
        if not terms:
            return None
        text, kind = terms[0]
        if name == "range":
            fits = len(terms) < 3 and all(other == INT for _, other in terms)
            fits = fits and (
                self.typed is not None or all(part.isdigit() and len(part) < 18 for part, _ in terms)
            )
            return (f"$_range({', '.join([part for part, _ in terms])})", RANGE) if fits else None
        pairs = name == "zip" or (name == "enumerate" and len(terms) == 1)
        if pairs and self.steady and len(terms) < 10 and all(is_sequence(other) for _, other in terms):
            self.steps += 2 * _PASS * len(terms)
            inside = reduce(or_, [entries(other) for _, other in terms], INT if name == "enumerate" else 0)
            return f"[*$_{name}({', '.join([part for part, _ in terms])})]", holding(LIST, TUPLE | inside)
        if len(terms) > 1:
            if name in ("min", "max") and all(other in INTS for _, other in terms):
                if len(terms) == 2 and all(part.lstrip("$").replace("_", "").isalnum() for part, _ in terms):
                    (a, _), (b, _) = terms  # plain names and numbers, which cost nothing to read twice
                    return f"({a} if {a} {'<' if name == 'min' else '>'} {b} else {b})", INT
                return f"$_{name}({', '.join([part for part, _ in terms])})", max(
                    [other for _, other in terms]
                )
            return None
        if name == "int" and kind in (TEST, BOOL):
            return f"(1 if {text}{' is $TRUE' if kind == BOOL else ''} else 0)", INT
        if kind in INTS:
            return (f"$_abs({text})", kind) if name == "abs" else None
        if not is_sequence(kind):
            return None
        if name == "len":
            return f"$_len({text})", INT
        self.steps += _PASS
        inside = entries(kind)
        if name in ("any", "all"):
            return f"$_{name}({text})", TEST
        if name == "tuple":
            return f"(*{text},)", TUPLE | inside
        if name in ("list", "reversed"):
            return f"[*{text}{'[::-1]' if name == 'reversed' else ''}]", self.listing(inside)
        if name == "sorted" and inside in (INT, WORD):
            self.steps += _PASS
            return f"$_sorted({text})", self.listing(inside)
        if name in ("min", "max") and inside == INT:
            return f"$_{name}({text} or ${name}(()))", INT
        return (f"$_sum({text})", WIDE) if name == "sum" and inside == INT else None

    def _by_key(self, name: str, call: Any, terms: list[Term]) -> Term | None:
        """`max(faces, key=lambda face: …)`, where the key is an int. The lambda can share our kinds."""
        key: Any = call.keywords[0].value
        if not (self.steady and len(terms) == len(call.keywords) == 1 and call.keywords[0].arg == "key"):
            return None
        if not (_is_lambda_of_one(key) and _is_few(terms[0])) or key in self.held:
            return None
        (source, kind), entry, before = terms[0], key.args.args[0].arg, self.steps
        self.kinds[key.inner, entry] = entries(kind)
        text, ranks = self.term(key.body)
        steps, self.steps = self.steps - before + 8, before + _PASS
        if ranks not in INTS:
            return None
        source = f"$paid({source}, {steps}) or ${name}(())"
        return f"{at(call)}$_{name}({source}, key=lambda {spelt(entry)}: {text})", entries(kind)

    def _totalled(self, name: str, call: Any) -> Term | None:
        """`len` or `sum` of a comprehension, whose list is never kept and so may be of any length."""
        made = call.args[0]
        if type(made) not in (ast.ListComp, ast.GeneratorExp) or made in self.held or call.keywords:
            return None
        clauses, (text, kind), few = self._clauses(made)
        if name == "len":
            return f"$_len({_gathered(text, clauses, few if few == SHORT or kind <= SIMPLE else 0)})", INT
        if kind in INTS:
            return f"$_sum({_gathered(text, clauses, few)})", WIDE
        return f"{at(call)}$total({_gathered(text, clauses, few == SHORT)})", ANY

    def _method(self, node: Any, attribute: Any) -> Term:
        (holder, kind), name = self.value(attribute.value), attribute.attr
        listed = is_sequence(kind) and len(node.args) == 1 and is_plain(node)
        if (
            listed
            and name == "count"
            and entries(kind) == INT
            and (band := _BANDS.get(builtin(node.args[0]) or ""))
        ):
            ends = [end.value for end in node.args[0].args]
            if ends == sorted(ends):
                self.steps += 3 * _PASS
                return f"$_len([1 for $each in {holder} if {band.format(*ends)}])", INT
        terms = [*map(self.term, node.args)]
        if listed and name == "count" and (terms[0][1] <= SIMPLE or terms[0][1] == WIDE):
            self.steps += _PASS
            return f"$_{'list' if shape(kind) == LIST else 'tuple'}_count({holder}, {terms[0][0]})", INT
        if listed and name == "remove" and shape(kind) == LIST and terms[0][1] <= SIMPLE:
            self.steps += 2 * _PASS
            return f"{at(node)}$remove({holder}, {terms[0][0]})", ANY
        if name in CHANGERS and name not in _TAKING_OUT and (shape(kind) == LIST or kind >= LISTS):
            adds_one = name == "append" and len(terms) == 1 and is_plain(node)
            text, more = self.kept(terms[0]) if adds_one else ("", ANY)
            terms = [(text, more)] if adds_one else terms
            self.put_into(attribute.value, more)
            if more <= SIMPLE and listed:
                self.steps += _PASS
                return f"$_list_append($short({holder}), {text})", ANY
        self.steps += 6
        text = self._called(node, f"{at(attribute)}$method({holder}, {quoted(name)})", terms)
        if name == "count" and (is_sequence(kind) or kind == DECK):
            return text, INT if kind != DECK else ANY
        return text, entries(kind) if name == "pop" and shape(kind) == LIST else ANY

    # Comprehensions

    def turns(self, loop: Any, source: Term, steps: int, may_leave: bool = False) -> str:
        """What a loop goes through, paid for at so many steps a turn."""
        (text, kind), parts = source, shape_of(loop.target)
        if kind >= LISTS and builtin(loop.iter) in ("zip", "enumerate"):
            fits = parts is None or parts == (None,) * max(
                len(loop.iter.args), 2 * (builtin(loop.iter) != "zip")
            )
        else:
            fits = parts is None and (
                _is_few(source) or (kind == RANGE and bool(self.typed) and not may_leave)
            )
        if fits:
            return f"{at(loop.iter)}$paid({text}, {steps})"
        if self.steady and parts is None and not may_leave:  # so nothing can change it meanwhile
            return f"{at(loop.iter)}$paid({text if kind >= LISTS else f'$iterable({text})'}, {steps})"
        return f"{at(loop.iter)}$each({text}, {steps}, {may_leave}, {parts})"

    def _clauses(self, node: Any) -> tuple[str, Term, int]:
        """The `for` and `if` parts, what each turn gives, and about how many turns there can be."""
        heads, outside = [], self.steps
        for clause in node.generators:
            source = self.value(clause.iter)
            before, self.steps = self.steps + 25, 0
            target = self.target(clause.target, entries(source[1]))
            heads.append(
                (clause, source, target, "".join([f" if {self.test(test)}" for test in clause.ifs]), before)
            )
        if type(node) is ast.DictComp:
            result: Term = f"({self.key(node.key)}, {self.text(node.value)})", ANY
        else:
            result = self.value(node.elt)
        steps, text = self.steps + (16 if result[1] == ANY else 4), ""  # each result takes memory too
        for clause, source, target, tests, before in reversed(heads):
            turns = self.turns(clause, source, steps)
            if clause is node.generators[0] and not _is_few(source) and _may_recur(node):
                text = f"{_KEEPING} [([], {turns})] for {target} in $turns{tests}{text}"
            else:
                text = f" for {target} in {turns}{tests}{text}"
            steps = before
        self.steps = max(steps, outside)
        source = heads[0][1] if len(heads) == 1 else ("", ANY)
        is_plainly_paid = self.steady and len(heads) == 1 and shape_of(node.generators[0].target) is None
        is_bounded = is_plainly_paid or (self.typed and source[1] == RANGE)
        return text, result, SHORT if _is_few(source) else LONG_LOOP if is_bounded else 0

    def ListComp(self, node: Any) -> Term:
        clauses, result, few = self._clauses(node)
        text, kind = self.kept(result)
        made = self.listing(kind)
        if few == SHORT:
            return f"[{text}{clauses}]", made
        listed = _gathered(text, clauses, few if kind < RANGE else 0)
        return (f"$short({listed})", made) if shape(made) == LIST else (listed, made)

    GeneratorExp = ListComp  # no lazy iterator is ever a script's value

    def DictComp(self, node: Any) -> Term:
        clauses, (pair, _), few = self._clauses(node)
        if few == SHORT or clauses.startswith(_KEEPING):
            return f"$_dict({_gathered(pair, clauses, few == SHORT)})", ANY
        return f"$gathered(({pair}{clauses}), {{}})", ANY


def _is_lambda_of_one(node: Any) -> bool:
    """Whether `node` is a lambda of one plain parameter, with no other lambda in it."""
    inner: Any = getattr(node, "inner", None)
    if type(node) is not ast.Lambda or inner.closures or node.args.defaults:
        return False
    return len(node.args.args) == len(parameters(inner)) == 1


def _is_few(source: Term) -> bool:
    """Whether a loop has no more turns than a LIST has entries."""
    return is_sequence(source[1]) or bool(_SHORT_RANGE.fullmatch(source[0]))


def _may_recur(comprehension: Any) -> bool:
    inner = comprehension.inner
    return bool(inner.function.parent) and not all(builtin(call) or method_name(call) for call in inner.calls)


def _gathered(text: str, clauses: str, few: int) -> str:
    """A list that may be long is made where a census of memory can see it.

    `gathered` takes frames that a recursion needs, so there the census is shown a copy instead.
    """
    if not few and clauses.startswith(_KEEPING):
        return f"[$_list_append($copy, {text}) or $copy[-1]{clauses}]"
    return f"[{text}{clauses}]" if few else f"$gathered(({text}{clauses}), [])"
