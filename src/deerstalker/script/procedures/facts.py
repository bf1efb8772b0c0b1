"""What can be told of a procedure from its text, before it is cut."""

# The nodes of a checked tree have attributes that `ast` knows nothing of: see `scopes`.
# mypy: disable-error-code="attr-defined, union-attr"

from __future__ import annotations

import ast
from fractions import Fraction
from typing import Any

from deerstalker.script.procedures.guesses import Guesses
from deerstalker.script.procedures.readings import Readings, readings
from deerstalker.script.procedures.settled import put_off, unsettled
from deerstalker.script.procedures.uses import (
    body_of,
    gives_a_list,
    is_counted,
    is_within,
    place_among,
    statement_of,
)
from deerstalker.script.procedures.views import LOOSE, Trail, View
from deerstalker.script.syntax.effects import changed, is_number, is_tame
from deerstalker.script.syntax.kinds import INT
from deerstalker.script.syntax.scopes import (
    Scope,
    builtin,
    is_plain,
    method_name,
    parameters,
    plays,
)


class Facts:
    """`fixed` names keep one value from the first verb on, so no state holds them."""

    def __init__(self, function: Scope, numbers: dict[Fraction, str]) -> None:
        self.function, self._numbers = function, numbers
        self.chooses = any(builtin(call) == "choose" for call in function.verbs)
        self.guesses = Guesses()
        self.together: set[Any] = set()  # where a segment has proved to be no gain
        self._tallied: dict[Any, Any] | None = None
        self._views: dict[Any, Any] = {}
        self._orders: dict[Any, list[Any]] = {}
        self._narrowed: dict[Any, tuple[set[str], str] | None] = {}
        self._readings: dict[Any, Readings | None] = {}
        self.reads_early = True  # until that goes wrong
        first = next(node for node in function.node.body if plays(node))
        start = self._start = first.lineno, first.col_offset
        early = {
            name for name, stores in function.stores.items() if all(_is_before(s, start) for s in stores)
        }
        captured = {
            name
            for closure in function.closures
            for name, scope in closure.outer.items()
            if scope is function and _is_stored(closure.node)
        }
        function.boxed = captured - early
        targets = changed(function)
        self.changing = frozenset([node.id for node in targets if type(node) is ast.Name])
        self.tame = is_tame(function) and not captured - (early - self.changing)
        given_ = set(parameters(function))
        self.fixed = {
            name
            for name in early
            if (name not in self.changing if self.tame else self._cannot_change(name, given_))
        }

    def _cannot_change(self, name: str, given_: set[str]) -> bool:
        stores = self.function.stores[name]
        return (name in given_ and len(stores) == 1) or (type(stores[0]) is ast.Name and is_number(stores[0]))

    def is_fixed(self, node: Any) -> bool:
        return self._view().is_fixed(node)

    def is_a_number(self, node: Any, kinds: dict[Any, int]) -> bool:
        """Whether the first of a throw's two arguments is a count, and not more dice."""
        if type(node) is ast.Name and node.scope:
            return kinds.get((node.scope, node.id)) == INT
        return type(node) is ast.Constant or builtin(node) in ("roll", "len") or method_name(node) == "count"

    def can_wait(self, call: Any) -> bool:
        """Whether a verb's arguments can be worked out from the state, as often as need be."""
        if not self.tame:
            return False
        return not any(is_within(node, call) for node in self.function.changes)

    def is_pool(self, call: Any, argument: Any) -> bool:
        """Whether this argument of a throw is some dice, and not the die that there are so many of."""
        return len(call.args) != 2 or argument is call.args[0] or hasattr(call.args[0], "dice")

    # What is asked

    def _view(self) -> View:
        return View(self._numbers, self.function, self.fixed)

    def _loosely(self, node: Any) -> View:
        if (node, LOOSE) not in self._views:
            self._views[node, LOOSE] = view = self._view()
            view.faces(node, Trail(order=LOOSE))
        return self._views[node, LOOSE]  # type: ignore[no-any-return]

    def is_unordered(self, node: Any) -> bool:
        """Whether the order of a comprehension's list is never looked at."""
        return not self._loosely(node).ordered

    def is_unordered_variable(self, name: str) -> bool:
        if name not in self.changing or not self.tame:
            return False
        if name not in self._views:
            view = self._view()
            view.variable(self.function.stores[name][0], Trail(order=LOOSE))
            self._views[name] = not view.ordered
        return self._views[name]  # type: ignore[no-any-return]

    def is_throw(self, node: Any) -> bool:
        """Whether a comprehension such as `[roll(d6) for _ in range(5)]` might as well be a throw."""
        clause, *others = node.generators
        is_simple = not others and not clause.ifs and is_counted(clause)
        return is_simple and self.is_one_die(getattr(node, "elt", None)) and self.is_unordered(node)

    def is_one_die(self, call: Any) -> bool:
        """Whether `call` rolls the same die each time."""
        return (
            builtin(call) == "roll" and len(call.args) == 1 and is_plain(call) and self.is_fixed(call.args[0])
        )

    def stand_in(self, loop: Any, verb: Any, name: Any) -> Any:
        """The comprehension of `name += [verb for …]`, which would do what `loop` does."""
        if loop not in self._views:
            self._views[loop] = node = ast.copy_location(ast.ListComp(verb, []), loop)
            node.parent = ast.copy_location(ast.AugAssign(name, ast.Add(), node), loop)
        return self._views[loop]

    def tallied(self, node: Any) -> Any:
        """The throw or draw in `node`, if all that is asked of it is `node`, which is a tally."""
        if self._tallied is None:
            lists = [verb for verb in self.function.verbs if gives_a_list(verb)]
            self._tallied = {self._asked(verb).lone_tally(verb): verb for verb in lists}
        return self._tallied.get(node)

    def questions(self, verb: str, node: Any, is_busy: bool) -> tuple[str, str]:
        """What is asked of a verb's answer, and of its deck's cards. `is_busy` if many states meet it."""
        if type(node) is ast.Name:
            return "None", "None"
        if node not in self._views:
            own = deck = "None"
            if verb in ("throw", "draw") or (
                verb == "roll" and (is_busy or not hasattr(node.args[-1:] and node.args[-1], "dice"))
            ):
                own = self._asked(node).written_out(by_face=not gives_a_list(node))
            if verb == "draw" and (draws := self._draws(node.args[0])):
                deck = self._asked(*draws).written_out(by_face=True)
            self._views[node] = own, deck
        return self._views[node]  # type: ignore[no-any-return]

    def _asked(self, *nodes: Any) -> View:
        if nodes not in self._views:
            self._views[nodes] = view = self._view()
            for node in nodes:
                view.faces(node, Trail()) if gives_a_list(node) else view.face(node)
        return self._views[nodes]  # type: ignore[no-any-return]

    def _is_hindered(self, throw: Any) -> bool:
        """Whether a throw might be asked less, if some variables were known."""
        view = self._asked(throw)
        return bool((view.whole or view.marks) and view.missed - view.holders - self.changing)

    def in_order(self, statements: list[Any]) -> list[Any]:
        """A body's statements as they are played: see `settled`."""
        if not statements or self.chooses or statements is not body_of(first := statements[0]):
            return statements
        if first not in self._orders:
            for verb in self.function.verbs:
                if builtin(verb) == "throw" and statement_of(verb) in statements and self._is_hindered(verb):
                    statements = put_off(statements, verb, self._asked(verb).missed, self.changing)
            self._orders[first] = statements
        return self._orders[first]

    def narrowed(self, throw: Any) -> tuple[set[str], str] | None:
        """The settled variables that bear on a throw, and what is asked of it once they are known."""
        if throw not in self._narrowed:
            self._narrowed[throw] = self._narrow(throw) if self._is_hindered(throw) else None
        return self._narrowed[throw]

    def settled_in(self, statements: list[Any]) -> set[str]:
        """The settled variables of all the throws in these statements."""
        verbs, places = self.function.verbs, dict.fromkeys(statements, 0)
        throws = [verb for verb in verbs if builtin(verb) == "throw" and place_among(verb, places) >= 0]
        return {name for names, _ in filter(None, map(self.narrowed, throws)) for name in names}

    def _narrow(self, throw: Any) -> tuple[set[str], str] | None:
        function, statement = self.function, statement_of(throw)
        body = self.in_order(body_of(statement))
        names = function.stores.keys() - self.changing - function.boxed - self._asked(throw).holders
        while True:
            view = View(self._numbers, function, self.fixed | names)
            view.faces(throw, Trail())
            if not (read := view.named - self.fixed):
                return None
            if not (doubtful := unsettled(function, body[body.index(statement) :], view.holders, read)):
                return None if (text := view.written_out(by_face=False)) == "None" else (read, text)
            if not doubtful & names:
                return None
            names -= doubtful

    def read_off(self, store: Any) -> Readings | None:
        """What is read off a variable from this assignment on: see `readings`."""
        if store.scope is not self.function or store.id in self.changing or _is_before(store, self._start):
            return None
        if store not in self._readings:
            is_wanted_whole = store.id in self.settled_in(self.function.node.body)
            self._readings[store] = None if is_wanted_whole else readings(store, self._view())
        return self._readings[store] if self.reads_early else None

    def only_tally(self, store: Any, throw: Any) -> Any:
        """The one tally that is read off a variable which is given `throw`, if nothing else is."""
        stores, loads = store.scope.stores[store.id], store.scope.loads.get(store.id, ())
        root = len(stores) == 1 and builtin(throw) == "throw" and self._asked(throw).only_tally()
        return (
            root if root and all(is_within(load, root) for load in loads) and self.read_off(store) else None
        )

    def _draws(self, deck: Any) -> list[Any]:
        """Every draw from a deck, if nothing else looks at its cards."""
        if not self.tame or type(deck) is not ast.Name:
            return []
        uses = [load.parent for load in self.function.loads[deck.id]]
        blind = all(
            builtin(use) in ("draw", "len") or type(use) in (ast.If, ast.While, ast.UnaryOp) for use in uses
        )
        return [use for use in uses if builtin(use) == "draw"] if blind else []


def _is_before(store: Any, start: tuple[int, int]) -> bool:
    return (store.lineno, store.col_offset) < start


def _is_stored(function: Any) -> bool:
    """Whether a function inside a procedure may be called after the statement that makes it."""
    holder = function.parent.parent if type(function.parent) is ast.keyword else function.parent
    used_at_once = builtin(holder) in ("sorted", "min", "max") or method_name(holder) in ("map", "p")
    return not used_at_once or type(function) is ast.FunctionDef
