"""What a procedure asks of a throw, found by following the list through its text and its helpers.

Each question is written for a single face, `$f`. Throws that answer all of them alike need not be told apart,
and one of them stands for the rest. Whatever is not understood here asks for everything.
"""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from deerstalker.script.procedures.uses import (
    assigned,
    counts_each,
    is_a_counter,
    is_calm,
    is_light,
    is_only_summed,
    is_rebound,
    is_same,
    is_updated,
)
from deerstalker.script.syntax.compiler import Writer
from deerstalker.script.syntax.effects import CHANGERS, is_harmless, is_number, is_own
from deerstalker.script.syntax.kinds import ANY
from deerstalker.script.syntax.parser import children, walk
from deerstalker.script.syntax.scopes import (
    COMPREHENSIONS,
    Scope,
    builtin,
    function_named,
    is_plain,
    method_name,
    parameters,
    plays,
)
from deerstalker.script.syntax.terms import Term

UP, DOWN, MIXED, LOOSE = "up", "down", "mixed", "loose"  # LOOSE is an order that we would like to forget
FACE, FACES = "$f", "[$f]"

_CLIMBED = (
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.BoolOp,
    ast.IfExp,
    ast.Call,
    ast.Attribute,
    ast.Subscript,
)
_CONSTANTS = re.compile(r"(?:[-+(), 0-9]|None|True|False|or)*+")
_BANDS = ("$through", "$at_least", "$at_most")
_PATIENCE = 300  # the uses to follow before asking for everything


class Trail(NamedTuple):
    """A list on its way: what one face adds to it, how it is ordered, and whether anything else is in it."""

    text: str = FACES
    order: str = UP
    alone: bool = True
    source: Any = None  # the variable that it was last read from

    def joined(self) -> Trail:
        return Trail(self.text, LOOSE if self.order == LOOSE else MIXED, False)


class View(Writer):
    """The questions. Tallies add up over the faces, marks sort them into kinds, and ends are slices."""

    def __init__(self, numbers: dict[Fraction, str], procedure: Scope, fixed: set[str]) -> None:
        super().__init__(numbers)
        self.procedure = procedure
        self.known = {(procedure, name): "" for name in fixed}  # a helper's parameter has its argument's text
        self.tallies: dict[Any, dict[Any, str]] = {}  # by the list that they are taken of, then by node
        self.marks: list[str] = []
        self.ends: list[str] = []
        self.totals: set[str] = set()  # for each tally and end, the slice that it only totals, or else ""
        self.runs = False  # whether only neighbouring faces can be of one kind
        self.sets = False  # whether it is asked how many faces are alike, but not which
        self.finds_sets = True
        self.whole = False
        self.parted = False  # whether faces join a list one by one, so that some of them may not
        self.meets_others = False  # whether a list that holds the faces may hold more, or stand for another
        self.ordered = False  # whether a LOOSE order is looked at
        # The procedure's variables: those that the questions read, that hold faces, and that were in the way.
        self.named: set[str] = set()
        self.holders: set[str] = set()
        self.missed: set[str] = set()
        self._path: list[Any] = []
        self._seen: set[Any] = set()
        self._moved = {FACE}  # what only adds to a face, and so merges none
        self._uses = 0

    def written_out(self, by_face: bool) -> str:
        """The arguments of an `answers.Questions`, or None. `by_face` if the faces come one at a time.

        Those that hold a name are put off, in a lambda, as it may have no value yet.
        """
        if self.whole or self.ordered or FACE in self.marks or FACES in self.marks:
            return "None"
        if self.sets and (by_face or self.parted or self.ends):
            return "None"
        tallies = [text for group in self.tallies.values() for text in _combined(group).values()]
        marks = self.marks
        if self.parted:
            if self.ends:
                return "None"
            tallies, marks = [], marks + tallies
        tally, mark, ends = (
            "".join([f"{t}," for t in dict.fromkeys(ts)]) for ts in (tallies, marks, self.ends)
        )
        later = "" if _CONSTANTS.fullmatch(ends) else "lambda: "
        are_totals = len(self.totals) == 1 and all(self.totals)
        if are_totals and not (by_face or marks or self.parted or self.sets):
            return f"{later}(None, False, (), {min(self.totals)})"
        return f"{later}(lambda $f: ({tally}({mark}),), {self.runs}, ({ends}), None, {self.sets})"

    def _are_all_tallies(self) -> bool:
        return not (self.whole or self.parted or self.marks or self.ends or self.sets or self.meets_others)

    def lone_tally(self, verb: Any) -> Any:
        """The expression around `verb` whose value is the one tally, if that is all that is asked."""
        found = [root for group in self.tallies.values() for root in group]
        if len(found) != 1 or not self._are_all_tallies():
            return None
        root, node = found[0], verb
        if builtin(root) not in ("len", "sum") and method_name(root) != "count":
            return None
        if helper := function_named(getattr(verb.parent, "func", None)):
            body = (
                helper.node.body
                if type(helper.node) is ast.Lambda
                else getattr(helper.node.body[0], "value", 0)
            )
            returns = type(root.parent) in (ast.Lambda, ast.Return) and not helper.verbs
            is_simple = all(other is verb or self.is_fixed(other) for other in verb.parent.args)
            return verb.parent if body is root and returns and is_simple else None
        while node is not root and type(node.parent) in (
            ast.Call,
            ast.Attribute,
            ast.comprehension,
            *COMPREHENSIONS,
        ):
            node = node.parent
        return root if node is root else None

    def only_tally(self) -> Any:
        """The expression whose value is all that is asked of a variable's faces, if that is one tally."""
        if len(self.tallies) != 1 or not self._are_all_tallies():
            return None
        root, *others = _combined(*self.tallies.values())
        is_sum = type(root) is ast.BinOp and not any(self.totals)
        is_count = builtin(root) in ("len", "sum") or method_name(root) == "count"
        return root if (is_sum or is_count) and not others else None

    def Name(self, node: Any) -> Term:
        if node.scope is self.procedure:
            self.named.add(node.id)
        text = self.known.get((node.scope, node.id)) or _of_a_comprehension(node)
        return (text, ANY) if text else super().Name(node)

    def target(self, node: Any, kind: int = ANY) -> str:
        return _of_a_comprehension(node) or super().target(node, kind)

    def _with(self, root: Any, hole: Any, text: str) -> str:
        self.held[hole] = text, ANY
        written = self.text(root)
        del self.held[hole]
        return written

    def is_fixed(self, root: Any, hole: Any = None, free: Any = None) -> bool:
        """Whether all of `root` but the `hole` is the same throughout a call, and is safe to try out."""
        nodes, inner, missed = [root], set(), set()
        for node in nodes:
            kind = type(node)
            if node is hole or kind is ast.Constant or hasattr(node, "dice"):
                continue
            if kind is ast.Name and node.scope and node.scope not in inner and (node.scope, node.id) != free:
                if not self._is_known(node):
                    if node.scope is not self.procedure:
                        return False
                    missed.add(node.id)
                continue
            if kind is ast.Lambda or (kind is ast.Call and not is_calm(node)):
                return False
            if kind is ast.Call and self.parted and not is_light(node):
                return False  # it would be tried on the faces that were left out, too
            if kind in COMPREHENSIONS:
                inner.add(node.inner)
            nodes += [child for child in children(node) if hasattr(child, "parent")]
        self.missed |= missed
        return not missed

    def _is_known(self, name: Any) -> bool:
        if (name.scope, name.id) in self.known:
            return True
        if self.procedure.outer.get(name.id) is name.scope:
            return True
        return not name.scope.parent and all(name.id not in s.stores for s in [*self.procedure.chain()][:-1])

    def _tired(self) -> bool:
        self._uses += 1
        if self._uses > _PATIENCE:
            self.whole = self.ordered = True
        return self._uses > _PATIENCE

    # One face or card

    def face(self, node: Any, text: str = FACE) -> None:
        """Follow a value that `text` makes of one face."""
        if self._tired():
            return
        root, is_moved = node, text in self._moved
        while type(above := root.parent) in _CLIMBED and type(getattr(above, "ctx", None)) is not ast.Store:
            if not (self.is_fixed(above, root) and is_light(above)):
                break
            root, is_moved = above, is_moved and type(getattr(above, "op", 0)) in (ast.Add, ast.Sub)
        if type(root) is ast.Attribute:
            root = root.value
        text = self._with(root, node, text)
        self._moved |= {text} if is_moved else set()
        while type(root.parent) is ast.IfExp and root is not root.parent.test:
            root = root.parent
        holder = root.parent
        if type(holder) in (ast.ListComp, ast.GeneratorExp):
            self.parted = True
            self.faces(holder, Trail(f"[{text}]", MIXED, False))
            return
        if (
            (name := assigned(holder)) and (text == FACE or is_number(root)) and not is_updated(name)
        ) and self._through(name, text, lambda load: self.face(load, text)):
            return
        if (
            method_name(holder) == "append"
            and root in holder.args
            and self._is_own(name := holder.func.value)
        ):
            self.parted = True
            self.variable(name, Trail(f"[{text}]", MIXED, False))
            return
        self.marks.append(FACE if is_moved else text)

    def _is_own(self, name: Any) -> bool:
        return type(name) is ast.Name and name.scope is not None and is_own(name, name.scope.function)

    def _through(self, name: Any, how: Any, follow: Callable[[Any], None]) -> bool:
        """Follow each use of a variable, unless that would go round in a circle or out of sight."""
        scope, key = name.scope, (name.scope, name.id)
        if (*key, how) in self._seen:
            return True
        inside = [closure for closure in scope.function.closures if closure.outer.get(name.id) is scope]
        if inside or not scope.parent or self._path.count(key) > 2:
            return False
        self._seen.add((*key, how))
        if scope is self.procedure:
            self.holders.add(name.id)
        self._path.append(key)
        for load in scope.loads.get(name.id, ()):
            follow(load)
        self._path.pop()
        return True

    # A list of them

    def everything(self, trail: Trail) -> None:
        self.marks.append(trail.text)
        self.runs = True
        self.whole |= not trail.alone
        self.ordered |= trail.order == LOOSE

    def variable(self, name: Any, trail: Trail) -> None:
        loads = name.scope.loads.get(name.id, ())
        if is_updated(name) or any(getattr(load.parent, "attr", "") in CHANGERS for load in loads):
            trail = trail.joined()
            if not self._is_own(name):
                return self.everything(trail)
        trail = trail._replace(source=(name.scope, name.id))
        return (
            None
            if self._through(name, trail, lambda load: self.faces(load, trail))
            else self.everything(trail)
        )

    def faces(self, node: Any, trail: Trail) -> None:
        """Follow a list."""
        use = getattr(self, "_in_" + type(node.parent).__name__, None)
        self.meets_others |= not trail.alone or type(node.parent) in (ast.IfExp, ast.BoolOp)
        if not self._tired() and not (use and use(node.parent, node, trail)):
            self.everything(trail)

    def _tally(self, root: Any, node: Any, trail: Trail, form: str = "") -> bool:
        if not self.is_fixed(root, node):
            self.marks.append(trail.text)
        else:
            self.totals.add("(None, None, False)" if builtin(root) == "sum" and trail.text == FACES else "")
            text, form = self._matching(root, trail) or (self._with(root, node, trail.text), form)
            group = trail.source if trail.source and type(root) is ast.Call and not form else root
            self.tallies.setdefault((group, trail.text, *self._path), {})[root] = (
                form.format(text) if form else text
            )
        return True

    def _matching(self, root: Any, trail: Trail) -> tuple[str, str] | None:
        """The usual tally, of the faces that are one constant or lie in a band, in a short spelling."""
        if trail.text != FACES:
            return None
        is_count = method_name(root) == "count" and len(root.args) == 1 and not root.keywords
        wanted = root.args[0] if is_count else getattr(root, "left", None)
        if type(wanted) is ast.Constant:
            return f"+($f == {self.text(wanted)})", ""
        return (f"+($f in {self.text(wanted)})", "") if is_count and builtin(wanted) in _BANDS else None

    def _end(self, trail: Trail, ends: str, order: str, is_totalled: bool) -> bool:
        self.ends.append(cut := f"({ends}, {order == DOWN})")
        self.totals.add(cut if is_totalled and trail.alone else "")
        return True

    def _in_Assign(self, holder: Any, node: Any, trail: Trail) -> bool:
        if name := assigned(holder):
            self.variable(name, trail)
        return bool(name)

    _in_AnnAssign = _in_Assign

    def _in_Tuple(self, holder: Any, node: Any, trail: Trail) -> bool:
        targets = holder.parent.targets if type(holder.parent) is ast.Assign else []
        names = getattr(targets[0], "elts", ()) if len(targets) == 1 else ()
        if (
            is_named := len(names) == len(holder.elts)
            and type(name := names[holder.elts.index(node)]) is ast.Name
        ):
            self.variable(name, trail)
        return is_named

    def _in_AugAssign(self, holder: Any, node: Any, trail: Trail) -> bool:
        if adds := type(holder.op) is ast.Add and type(holder.target) is ast.Name:
            self.variable(holder.target, trail)
        return adds

    def _in_BinOp(self, holder: Any, node: Any, trail: Trail) -> bool:
        if adds := type(holder.op) is ast.Add:
            self.faces(holder, trail.joined())
        return adds

    def _in_If(self, holder: Any, node: Any, trail: Trail) -> bool:
        return self._length(node, trail)  # it is only asked whether it is empty

    _in_While = _in_Expr = _in_UnaryOp = _in_If

    def _length(self, node: Any, trail: Trail) -> bool:
        """Every throw is of one length, but what is made from it need not be."""
        if trail.text != FACES:
            self.totals.add("")
            self.tallies[node, trail.text, *self._path] = {trail: f"$_len({trail.text})"}
        return True

    def _in_IfExp(self, holder: Any, node: Any, trail: Trail) -> bool:
        if node is holder.test:
            return self._length(node, trail)
        self.faces(holder, trail._replace(source=None))
        return True

    def _in_BoolOp(self, holder: Any, node: Any, trail: Trail) -> bool:
        self.faces(holder, trail._replace(source=None))
        return self._length(node, trail)

    def _in_Compare(self, holder: Any, node: Any, trail: Trail) -> bool:
        forms = {ast.In: "(1 if {} else 0)", ast.NotIn: "(0 if {} else 1)"}
        form = forms.get(type(holder.ops[0])) if node is not holder.left else None
        return bool(form and self._tally(holder, node, trail, form))

    def _in_Attribute(self, holder: Any, node: Any, trail: Trail) -> bool:
        if method_name(holder.parent) != holder.attr or holder.parent.func is not holder:
            return False
        counted = holder.parent.args[0] if holder.attr == "count" and holder.parent.args else None
        if (
            type(counted) is ast.Name
            and counted.scope
            and self._sizes_of_sets(counted.scope.node, node, trail)
        ):
            return True
        if holder.attr == "count":
            return self._tally(holder.parent, node, trail)
        return holder.attr in ("append", "extend") and type(node) is ast.Name  # which `variable` has seen

    def _sizes_of_sets(self, made: Any, faces: Any, trail: Trail) -> bool:
        """Follow `[faces.count(n) for n in range(1, 7)]`, if its order is never looked at."""
        if not (self.finds_sets and trail.alone and trail.text == FACES and counts_each(made, faces)):
            return False
        among = made.generators[0].iter
        is_listed = type(among) in (ast.List, ast.Tuple) and {*map(type, among.elts)} == {ast.Constant}
        if not (is_same(among, faces) or is_listed or (builtin(among) == "range" and self.is_fixed(among))):
            return False
        sizes = View(self.numbers, self.procedure, set())
        sizes.finds_sets = False
        sizes.faces(made, Trail(order=LOOSE))
        if sizes.ordered:
            return False
        if is_listed:
            self.marks.append(f"$method([*{self.text(among)}], 'count')({FACE})")
        elif not is_same(among, faces):
            self.marks.append(f"$contains({FACE}, {self.text(among)})")
        self.sets = True
        return True

    def _in_Subscript(self, holder: Any, node: Any, trail: Trail) -> bool:
        cut = holder.slice
        if node is not holder.value or type(holder.ctx) is ast.Store or trail.order not in (UP, DOWN):
            return False
        if trail.text != FACES or not self.is_fixed(cut):
            return False
        if type(cut) is not ast.Slice:
            return self._end(trail, f"({(at := self.text(cut))}), ({at}) + 1 or None", trail.order, True)
        if cut.step:
            flips = not (cut.lower or cut.upper) and ast.unparse(cut.step) == "-1"
            if flips:
                self.faces(holder, _flipped(trail))
            return flips
        ends = ", ".join([f"({self.text(end)})" if end else "None" for end in (cut.lower, cut.upper)])
        return self._end(trail, ends, trail.order, is_only_summed(holder))

    def _in_Call(self, holder: Any, node: Any, trail: Trail) -> bool:
        if node not in holder.args:
            return False
        name = builtin(holder)
        if method_name(holder) == "extend" and self._is_own(holder.func.value):
            self.variable(holder.func.value, trail)
            return True
        if not name:
            return self._in_helper(holder, node, trail)
        if name == "sorted":
            return self._in_sorted(holder, trail)
        if len(holder.args) > 1 or holder.keywords:
            return False
        if name in ("list", "tuple", "reversed"):
            self.faces(holder, _flipped(trail) if name == "reversed" else trail)
        elif name in ("max", "min") and trail.text == FACES:
            self._end(trail, "0, 1", DOWN if name == "max" else UP, True)
        elif name in ("max", "min", "deck"):
            self.marks.append(trail.text)
        elif name == "bool":
            self._length(node, trail)
        elif name in ("any", "all"):
            self._tally(holder, node, trail, "(1 if {} else 0)" if name == "any" else "(0 if {} else 1)")
        elif name == "sum" or (name == "len" and trail.text != FACES):
            self._tally(holder, node, trail)
        return name in ("list", "tuple", "reversed", "max", "min", "deck", "any", "all", "sum", "len", "bool")

    def _in_sorted(self, call: Any, trail: Trail) -> bool:
        flags = [
            getattr(word.value, "value", None) if word.arg == "reverse" else None for word in call.keywords
        ]
        if len(call.args) > 1 or any(type(flag) is not bool for flag in flags):
            return False
        if trail.text == FACES:
            self.faces(call, trail._replace(order=DOWN if any(flags) else UP))
        else:
            self.marks.append(trail.text)
        return True

    def _in_helper(self, call: Any, node: Any, trail: Trail) -> bool:
        helper = function_named(call.func)
        if not helper or helper.parent is None or helper.parent.parent or helper in self._path:
            return False
        spec = helper.node.args
        if (
            not is_plain(call)
            or len(call.args) > len(spec.args)
            or spec.posonlyargs
            or helper is self.procedure
        ):
            return False
        names, known, seen = parameters(helper), dict(self.known), self._seen
        for name, argument in zip(names, call.args, strict=False):
            if (
                argument is not node
                and len(helper.stores[name]) == 1
                and self.is_fixed(argument)
                and (is_harmless(helper) or helper.verbs)
            ):
                self.known[helper, name] = f"({self.text(argument)})"
        parameter = ast.Name(names[call.args.index(node)], ast.Load())
        parameter.scope = helper
        self._path += [helper, call]
        self._seen = set()
        self.variable(parameter, trail)
        del self._path[-2:]
        self.known, self._seen = known, seen
        return True

    def _in_comprehension(self, clause: Any, node: Any, trail: Trail) -> bool:
        made = clause.parent
        if node is not clause.iter:
            return self._length(node, trail)  # a test
        if self._sizes_of_sets(made, node, trail):
            return True
        if type(made) is ast.DictComp or clause is not made.generators[0]:
            return False
        if (
            not plays(made) or all(not plays(part) for part in (made.elt, *clause.ifs, *made.generators[1:]))
        ) and self.is_fixed(made, node):
            self.faces(made, trail._replace(text=self._with(made, node, trail.text)))
            return self._length(node, trail)
        if (
            builtin(made.parent) in ("sum", "len")
            and trail.text == FACES
            and type(clause.target) is ast.Name
            and self._are_alike(made)
        ):
            return self._through(clause.target, FACE, self.face)  # which needs no order
        if trail.text == FACES and type(clause.target) is ast.Name and plays(made) and self._are_alike(made):
            self.parted = True
            self.faces(made, Trail(FACES, LOOSE, False))  # which finds whether the order matters
            return self._through(clause.target, FACE, self.face)
        return self._each(clause.target, trail)

    def _are_alike(self, made: Any) -> bool:
        """Whether the turns of a comprehension could be played in any order."""
        calls = made.inner.calls
        return all(builtin(call) in ("roll", "throw") or is_calm(call) for call in calls)

    def _in_For(self, loop: Any, node: Any, trail: Trail) -> bool:
        name = loop.target
        if type(name) is ast.Name and trail.text == FACES and not any(map(plays, loop.body)):
            free, inside = (name.scope, name.id), walk(loop)
            if (all(load in inside or is_rebound(load) for load in name.scope.loads.get(name.id, ()))) and (
                sums := self._sums(loop.body, free)
            ) is not None:
                self.tallies[loop, *self._path] = sums
                are_numbers = all(is_a_counter(name.scope, total) for total in sums)
                self.ordered |= trail.order == LOOSE and not are_numbers  # words and lists add up in order
                self.totals.add("")
                return True
        return self._each(name, trail)

    def _each(self, name: Any, trail: Trail) -> bool:
        """A loop, whose variable may be only tested."""
        if type(name) is not ast.Name or trail.text != FACES or not trail.alone or is_updated(name):
            return False
        self.runs, self.ordered = True, self.ordered or trail.order == LOOSE
        return self._through(name, FACE, self.face)

    def _sums(self, statements: list[Any], free: tuple[Scope, str]) -> dict[Any, str] | None:
        """What one face adds to each variable, if these statements do nothing but add to some."""
        sums: dict[Any, str] = {}
        for node in statements:
            if type(node) is ast.If and self.is_fixed(node.test, free=free):
                yes, no = self._sums(node.body, free), self._sums(node.orelse, free)
                if yes is None or no is None:
                    return None
                test = self._of_face(self.test, node.test, free)
                more = {name: f"({yes.get(name, 0)} if {test} else {no.get(name, 0)})" for name in yes | no}
            elif type(node) is ast.AugAssign and type(node.target) is ast.Name and node.target.id != free[1]:
                if type(node.op) not in (ast.Add, ast.Sub) or not self.is_fixed(node.value, free=free):
                    return None
                sign = "add" if type(node.op) is ast.Add else "subtract"
                more = {node.target.id: f"${sign}(0, {self._of_face(self.text, node.value, free)})"}
            elif type(node) is not ast.Pass:
                return None
            else:
                continue
            sums |= {
                name: f"$add({sums[name]}, {text})" if name in sums else text for name, text in more.items()
            }
        return sums

    def _of_face(self, write: Callable[[Any], str], node: Any, free: tuple[Scope, str]) -> str:
        self.known[free] = FACE
        text = write(node)
        del self.known[free]
        return text


def _of_a_comprehension(name: Any) -> str:
    """A spelling for a comprehension's variable that cannot hide a name in the argument of a helper."""
    is_one = type(name) is ast.Name and name.scope and type(name.scope.node) in COMPREHENSIONS
    return f"$each_{name.id}" if is_one else ""


def _flipped(trail: Trail) -> Trail:
    return trail._replace(order={UP: DOWN, DOWN: UP}.get(trail.order, trail.order))


def _combined(tallies: dict[Any, str]) -> dict[Any, str]:
    """Tallies of one list that are only added to one another make one tally."""
    if len(tallies := dict(tallies)) == 1:
        return tallies  # as it stands, since play may take it in place of the list
    nodes = [node for node in tallies if isinstance(node, ast.expr)]
    for node in nodes:
        above: Any = node.parent
        if type(above) is not ast.BinOp or node not in tallies:
            continue
        other = above.left if node is above.right else above.right
        if type(above.op) is ast.Mult and type(getattr(other, "value", None)) is int:
            tallies[above] = f"$multiply({tallies.pop(node)}, {hex(other.value)})"
        elif type(above.op) in (ast.Add, ast.Sub) and other in tallies:
            helper = "add" if type(above.op) is ast.Add else "subtract"
            tallies[above] = f"${helper}({tallies.pop(above.left)}, {tallies.pop(above.right)})"
        else:
            continue
        nodes.append(above)
    return tallies
