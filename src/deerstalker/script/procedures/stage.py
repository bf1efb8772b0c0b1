"""The procedures of one run. A call's roll is remembered by its arguments and the outer values it reads."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from types import FunctionType
from typing import Any, NamedTuple, NoReturn, TypeVar

from deerstalker.errors import BadInput, DeerstalkerError, ScriptError, TooMuchWork
from deerstalker.odds import Roll, d
from deerstalker.odds.checks import a_kind, dice_count
from deerstalker.odds.meter import active
from deerstalker.odds.outcome import Bool, as_result, in_order
from deerstalker.odds.pool import Pool, totalled
from deerstalker.script.explain import MISUSES
from deerstalker.script.procedures.assembly import Assembly
from deerstalker.script.procedures.blocks import ENDED, ROLLED
from deerstalker.script.procedures.facts import Facts
from deerstalker.script.procedures.play import Memory, Play, State
from deerstalker.script.procedures.rerolls import rethrown
from deerstalker.script.procedures.solver import solve
from deerstalker.script.procedures.states import UNSET, Freezer, Held, contents
from deerstalker.script.runtime.budget import Budget
from deerstalker.script.runtime.containers import listed
from deerstalker.script.runtime.decks import Deck, Pile
from deerstalker.script.runtime.values import FLOATS
from deerstalker.script.syntax.compiler import Program, patiently
from deerstalker.script.syntax.kinds import ANY, LIST, Surprise, join, kind_of, shape
from deerstalker.script.syntax.listing import OURS, Listing, hidden, respelt
from deerstalker.script.syntax.scopes import Scope, parameters
from deerstalker.script.syntax.terms import spelt

T = TypeVar("T")

MAX_CALLS_DEEP = 3000

_NESTED = 25  # how many calls may wait on Python's own stack
_INTS = frozenset({int})


class Call(NamedTuple):
    function: Scope
    given: list[Any]  # its arguments, and the values that it reads from the functions around it
    key: Any
    outside: dict[int, Any]  # what it may not change, by id


class _Deeper(Exception):
    """A call that lies too deep. It is made first, from the top, and those above it then start again."""

    def __init__(self, call: Call) -> None:
        self.calls = [call]  # and those above it, as they give way


class Stage:
    is_watched = False

    def __init__(self, program: Program, names: dict[str, Any], budget: Budget) -> None:
        self._program, self._names, self.budget = program, names, budget
        own = {respelt(spelt(name)) for name in program.top.stores}
        self.freezer = Freezer(budget, names, own)
        budget.likeness = self.freezer.held
        self._facts: dict[Scope, Facts] = {}
        self._compiled: dict[Any, tuple[Assembly, Callable[..., State]]] = {}
        self._shared: dict[Any, Memory] = defaultdict(Memory)
        self._timid: set[Any] = set()
        self._rolls: dict[Any, Roll] = {}
        self._results: dict[int, Held] = {}  # those, by id, which need not be compared to be told apart
        self._worlds: dict[Any, int] = {}  # a number for each set of top-level values that has been read
        self._settled: dict[int, tuple[int, dict[int, Any]]] = {}  # those, while no top-level line can run
        self._running: set[Any] = set()
        self._depth = self._listings = 0
        names.update(_HELPERS)
        freezer = self.freezer
        own_helpers = (
            self.play,
            self.result,
            self.shelved,
            freezer.freeze,
            freezer.freeze_all,
            freezer.thaw,
            freezer.thaw_all,
        )
        names.update(hidden({helper.__name__: helper for helper in own_helpers}))

    def play(self, number: int, arguments: tuple[Any, ...], reads: FunctionType) -> Any:
        """Call a procedure. `reads` is a function that reads the same outer values."""
        if not self._depth:
            self._settled = {}
        world, outside = self._settled.get(number) or self._survey(number)
        self.budget.tick(40)
        given = [*arguments]
        if not reads.__closure__ and _INTS.issuperset(map(type, arguments)):
            key: Any = world, arguments
        else:
            cells = dict(zip(reads.__code__.co_freevars, map(contents, reads.__closure__ or ()), strict=True))
            outer = self._program.top.closures[number].outer.items()
            given += [cells[respelt(scope.tag + spelt(name))] for name, scope in outer if scope.parent]
            key = world, None, self.freezer.survey(given, outside := dict(outside))
        if self._depth and not self.is_watched and (roll := self._rolls.get(key)) is not None:
            return roll
        return self.called(Call(self._program.top.closures[number], given, key, outside))

    def _survey(self, number: int) -> tuple[int, dict[int, Any]]:
        outside: dict[int, Any] = {}
        seen = self.freezer.survey([*self._globals(self._program.top.closures[number]).values()], outside)
        found = self._settled[number] = self._worlds.setdefault((number, seen), len(self._worlds)), outside
        return found

    def _globals(self, function: Scope) -> dict[str, Any]:
        outer = [name for name, scope in function.outer.items() if not scope.parent]
        return {name: self._names.get(respelt(spelt(name)), UNSET) for name in outer}

    def called(self, call: Call) -> Roll:
        if (roll := self._rolls.get(call.key)) is not None:
            return roll
        if self._depth >= _NESTED and call.key not in self._running:
            raise _Deeper(call)
        if self._depth:
            return self._solved(call)
        with _no_collecting():
            return self._solved_from_the_top(call)

    def _solved_from_the_top(self, call: Call) -> Roll:
        waiting, self._running = [call], set()
        while waiting:
            self._running.discard((latest := waiting.pop()).key)
            try:
                self._solved(latest)
            except _Deeper as deeper:
                waiting += reversed(deeper.calls)
                self._running.update([each.key for each in deeper.calls])
                if len(waiting) > MAX_CALLS_DEEP:
                    raise TooMuchWork(
                        f"Procedures call one another more than {MAX_CALLS_DEEP:,} deep here. Give the "
                        "recursion an end, such as an argument that counts down to 0."
                    ) from None
        return self._rolls[call.key]

    def _solved(self, call: Call) -> Roll:
        if call.key in self._running:
            raise ScriptError(
                f"{call.function.node.name} calls itself with the same arguments, so it would wait for "
                "its own answer. To try again until something happens, use `while True:`. For dice that "
                "explode, give it an argument that counts down to 0."
            )
        self._running.add(call.key)
        if len(self._rolls) % 5000 == 4999:  # each call leaves a few functions that hold one another
            gc.collect(0)
        try:
            roll = self._rolls[call.key] = self.performed(call, solve)
        except _Deeper as deeper:
            deeper.calls.append(call)
            raise
        finally:
            self._running.remove(call.key)
        self._results[id(roll)] = Held(roll)
        self.budget.make(0, 500 + len(roll.weights) * (40 + roll.denominator.bit_length() // 8) >> 4)
        return roll  # type: ignore[no-any-return]

    def performed(self, call: Call, how: Callable[[Play], T], is_watched: bool = False) -> T:
        """`how(play)`, with the procedure compiled for these kinds of value, and again after a Surprise."""
        function, budget = call.function, self.budget
        if (facts := self._facts.get(function)) is None:
            facts = self._facts[function] = Facts(function, self._program.numbers)
        cells = [name for name, scope in function.outer.items() if scope.parent]
        values = dict(zip([*parameters(function), *cells], call.given, strict=True)) | self._globals(function)
        kinds = [kind if facts.tame or shape(kind) != LIST else ANY for kind in map(kind_of, values.values())]
        signature = function, is_watched, *kinds
        before, budget.outside, self._depth = budget.outside, call.outside, self._depth + 1
        try:
            while True:
                assembly, make = self._compiled.get(signature) or self._compile(facts, values, signature)
                try:
                    shared = self._shared[assembly, call.key[0]]
                    return how(Play(assembly, make, call.given, self.freezer, shared))
                except Surprise as surprise:
                    self._learn(surprise, assembly, signature)
                except (DeerstalkerError, *MISUSES) as error:
                    if isinstance(error, TooMuchWork) or not assembly.reads_early:
                        raise
                    facts.reads_early = False
                    self._compiled.pop(signature, None)
        finally:
            budget.outside, self._depth = before, self._depth - 1

    def _compile(self, facts: Facts, values: dict[str, Any], signature: Any) -> Any:
        function, program, bold = (
            facts.function,
            self._program,
            not signature[1] and signature not in self._timid,
        )
        owners = [(function.outer.get(name, function), name) for name in values]
        facts.guesses.values, kinds = values, dict(zip(owners, signature[2:], strict=True)) if bold else {}
        self.budget.tick(10_000 + 2000 * (function.node.end_lineno - function.node.lineno))
        assembly = patiently(lambda: Assembly(program.numbers, facts, kinds, bold))
        self._listings += 1
        self._names.update(hidden({name: number for number, name in program.numbers.items()}))
        Listing(assembly.lines, f"procedure {self._listings}").run(self._names)
        self._compiled[signature] = compiled = assembly, self._names.pop(OURS + "make")
        return compiled

    def _learn(self, surprise: Surprise, assembly: Assembly, signature: Any) -> None:
        self._compiled.pop(signature, None)
        if not surprise.args:
            self._timid.add(signature)
            return
        where, kind = surprise.args
        node, learnt = assembly.guessed[where] if type(where) is int else where, assembly.facts.guesses.learnt
        learnt[node] = join(kind, learnt.get(node, kind))

    def result(self, value: Any) -> State:
        """The state in which play has returned `value`."""
        if type(value) is int or type(value) is Bool:
            return ENDED, value
        if held := self._results.get(id(value)):
            return ROLLED, held
        if isinstance(value, (Roll, Pool)):
            return ROLLED, self.freezer.held(totalled(value))
        if value is None:
            _no_result()
        if type(value) in FLOATS:
            raise BadInput(
                "A procedure cannot return a float. Use // to divide, or return it in smaller units."
            )
        return ENDED, as_result(value, "What a procedure returns")

    def shelved(self, entries: Any) -> Held:
        """What a loop goes through, where none of it can change. Equal lists give the same one."""
        entries = listed(entries)
        return self.freezer.shelve(self.freezer.freeze(entries), entries)


@contextmanager
def _no_collecting() -> Iterator[None]:
    """States are many small tuples in no cycle, and searching them for one would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _no_result() -> NoReturn:
    raise ScriptError(
        "In some plays this procedure ends with no result. Give every way through it a `return`."
    )


def _unboxed(box: list[Any], name: str) -> Any:
    if box[0] is UNSET:
        raise NameError(repr(name))
    return box[0]


def _items(entries: Any) -> Any:
    return entries if type(entries) is range else tuple(listed(entries))


def _unchanged(entries: Any, before: Any) -> None:
    if id(entries) in active.get().outside:  # so it is held as it is, while `before` holds equal values
        return
    if type(entries) in (list, dict) and (
        len(entries) != len(before)
        or any(
            a is not b and (type(a) in (list, dict) or a != b)
            for a, b in zip(entries, before, strict=True)
            if type(a) is not tuple
        )
    ):
        raise BadInput(
            f"{a_kind(entries).capitalize()} cannot change while a loop goes through it. Loop over a copy."
        )


def _loosened(entries: Any) -> Any:
    """A list whose order does not matter, in the one order that lets equal states merge."""
    with suppress(TypeError, KeyError):
        if type(entries) is list and not any(isinstance(entry, (Roll, Pool, list)) for entry in entries):
            return in_order(entries)
    return entries


def _leave(deck: Deck, pile: Pile) -> None:
    deck.pile = pile


_HELPERS = hidden(
    {
        **{
            helper.__name__[1:]: helper
            for helper in (_no_result, _unboxed, _items, _unchanged, _loosened, _leave)
        },
        "Deck": Deck,
        "UNSET": UNSET,
        "NO_DICE": (0, d(1)),
        "rethrown": rethrown,
        "totalled": totalled,
        "one_die": lambda pool: pool.groups[0].die,
        "dice_count": dice_count,
        "pile": attrgetter("pile"),
        "unshelved": attrgetter("value"),
    }
)
