"""Running a script: take out the code, read it, check it, compile it and execute it."""

from __future__ import annotations

import ast
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from deerstalker.errors import BadInput, DeerstalkerError, ScriptError, TooMuchWork, WrongType
from deerstalker.odds.checks import instance
from deerstalker.odds.meter import active
from deerstalker.programs import MAX_OUTPUTS, require_short
from deerstalker.results import SHOWN, Note, Output, Report, to_show
from deerstalker.script.explain import MISUSES, diagnose, explain
from deerstalker.script.inputs import find_inputs, with_inputs
from deerstalker.script.procedures.stage import Stage
from deerstalker.script.runtime.budget import STEPS, Budget, script_lines
from deerstalker.script.runtime.builtins import BUILTINS, HELPERS
from deerstalker.script.runtime.formatting import spaced
from deerstalker.script.runtime.hot import Hot
from deerstalker.script.runtime.natives import NATIVES
from deerstalker.script.syntax import dialect
from deerstalker.script.syntax.compiler import Program
from deerstalker.script.syntax.document import Document
from deerstalker.script.syntax.lexer import tokens
from deerstalker.script.syntax.listing import LISTINGS, hidden
from deerstalker.script.syntax.parser import HIDDEN, TOO_DEEP, parse
from deerstalker.text.files import plain_lines
from deerstalker.text.prose import plain_spaces, printable

MAX_PRINTED = 1 << 20
STRAY_CODE = "This looks like code, but it is outside the blocks, so it was read as prose and did not run."

_HIDDEN = hidden(HELPERS | NATIVES)
_NAMES = frozenset({*BUILTINS, "output", "print"})


def to_standard_error(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr)


def run(source: str, inputs: Mapping[str, Any] | None = None, *, steps: int = STEPS) -> Report:
    """Run a `.dice` script, with some of its inputs replaced, for at most so many steps.

    >>> run('bonus = 0; output("hit", (d20 + bonus).p_ge(11))', inputs={"bonus": 5})["hit"] == 0.75
    True
    """
    budget = Budget(steps)
    budget.way_out = "Use smaller numbers, or raise the limit with steps=."
    return Script(source).with_inputs(inputs or {}).run(budget)


class Script:
    """A script that has been read and checked, and can be run any number of times."""

    def __init__(self, source: str) -> None:
        require_short(source)
        self.document = document = _document(plain_lines(source))
        if not document.source.strip():
            raise ScriptError('This script is empty. A first line to try: output("two dice", 2d6)')
        with self._placing_errors():
            try:
                tree = parse(document.code)
                _offer_last_value(tree, document.code)
                top = dialect.check(tree, _NAMES)
                self._bindings = Counter({name: len(stores) for name, stores in top.stores.items()})
                self.inputs = find_inputs(tree, self._bindings, document)
                self._statements = [statement.lineno for statement in tree.body]
                self.program = Program(top)
            except RecursionError:
                raise ScriptError(TOO_DEEP, line=1) from None
            except ScriptError as error:
                diagnose(error, document)
                raise

    def rewritten(self, values: Mapping[str, Any]) -> str:
        """This script's text with some of its inputs' literals replaced."""
        return with_inputs(self.document, self.inputs, values)

    def with_inputs(self, values: Mapping[str, Any]) -> Script:
        """This script with some of its inputs' literals replaced."""
        return Script(self.rewritten(values)) if values else self

    def run(self, budget: Budget | None = None, write: Callable[[str], None] = to_standard_error) -> Report:
        """Execute the script under `budget`. Each line that it prints goes to `write`."""
        return self.performed(budget or Budget(), write)[0]

    def performed(
        self, budget: Budget, write: Callable[[str], None], staged: Callable[..., Stage] = Stage
    ) -> tuple[Report, dict[str, Any]]:
        """The report of a run, and the names that it leaves. `staged` makes what plays its procedures."""
        recorder, program = Recorder(self._block_at, write), self.program
        names = BUILTINS | {name: getattr(recorder, name) for name in Recorder.BUILTINS}
        for name in self._bindings:  # it belongs to the script from the first line, even if a builtin has it
            names.pop(name, None)
        hot = Hot(program, names, budget)
        own = {
            "tick": budget.tick,
            "paid": budget.paid,
            "last": recorder.last,
            "enlist": hot.enlist,
            "warm": hot.warm,
            "cool": hot.cool,
        }
        names |= _HIDDEN | hidden(own | {name: number for number, name in program.numbers.items()})
        names |= {"__builtins__": {}, LISTINGS: {}, "<outputs>": recorder.outputs}
        staged(program, names, budget)
        with self.running(budget):
            program.listing.run(names)
        notes = [note._replace(line=self.document.file_line(note.line)) for note in budget.notes]
        if stray := self.document.stray_code():
            notes.append(Note(stray.start + 1, STRAY_CODE))
        return Report(recorder.outputs, notes, self.document, self.inputs), names

    @contextmanager
    def running(self, budget: Budget) -> Iterator[None]:
        """Inside this, the script's code is charged to `budget`, and its mistakes are explained."""
        with self._placing_errors():
            try:
                with budget:
                    yield
            except (DeerstalkerError, *MISUSES) as error:
                raise explain(error) from None

    def _block_at(self, code_line: int) -> int:
        statement = self._statements[bisect_right(self._statements, code_line) - 1]
        return self.document.block_at(self.document.file_line(statement))

    @contextmanager
    def _placing_errors(self) -> Iterator[None]:
        """Move an error from its line of the program to its line of the file."""
        try:
            yield
        except DeerstalkerError as error:
            if error.line:
                error.line = self.document.file_line(error.line)
                error.excerpt = self.document.lines[error.line - 1]
            error.args = (f"line {error.line}: {error.message}" if error.line else error.message,)
            raise


def _offer_last_value(tree: ast.Module, code: str) -> None:
    """Pass the last statement to `Recorder.last`, if it is an expression."""
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        name = code.split("\n")[last.lineno - 1][last.col_offset :]
        if last.end_lineno == last.lineno and last.end_col_offset:
            name = name[: last.end_col_offset - last.col_offset]
        parts = [ast.Name(HIDDEN + "last", ast.Load()), ast.Constant(name.strip()[:80])]
        function, title = (ast.copy_location(part, last) for part in parts)
        last.value = ast.copy_location(ast.Call(function, [title, last.value], []), last)


def _document(source: str) -> Document:
    """A script with odd spaces in its code came from a web page, and loses them all.

    Otherwise strings keep theirs.
    """
    document = Document(source)
    if (plain := plain_spaces(source)) == source:
        return document
    code = "".join(token.text for token in tokens(document.code) if token.kind not in ("string", "comment"))
    return document if plain_spaces(code) == code else Document(plain)


class Recorder:
    """The two builtins that send something out of a script."""

    BUILTINS = ("output", "print")

    def __init__(self, block_at: Callable[[int], int], write: Callable[[str], None]) -> None:
        self.outputs: list[Output] = []
        self._block_at, self._write, self._printed = block_at, write, 0

    def output(self, /, *name_and_value: Any) -> None:
        """`output(name, value)` or `output(value)` reports a roll, a pool, Outcomes, a table or a number."""
        if not 1 <= len(name_and_value) <= 2:
            raise BadInput('output takes a name and a value, as in output("two dice", 2d6).')
        name, value = (f"output_{len(self.outputs)}", *name_and_value)[-2:]
        instance(name, str, "The name, which comes first,")
        if len(self.outputs) == MAX_OUTPUTS:
            raise TooMuchWork(
                f"A script can have at most {MAX_OUTPUTS:,} outputs. Gather rows in a prob_table."
            )
        if callable(value):
            raise WrongType(
                "This is a function, which must be called to give a result, as in output(attack())."
            )
        if active.get().in_play:
            raise BadInput(
                "output cannot be used while a procedure is played, since that goes every way at once. "
                "Return the value, and output the call: output(attack())."
            )
        self.outputs.append(Output(name, to_show(value), self._block_at(script_lines(sys._getframe())[-1])))

    def last(self, name: str, value: Any) -> None:
        """A script that outputs nothing shows its last value."""
        if not self.outputs and isinstance(value, SHOWN):
            self.output(name, value)

    def print(self, /, *values: Any) -> None:
        """Write `values` to standard error, to see what a script is doing."""
        text = spaced(values)
        self._printed += len(text) + 20
        if self._printed > MAX_PRINTED:
            raise TooMuchWork("This script has printed more than a megabyte.")
        self._write(text)


Recorder.output.__qualname__, Recorder.print.__qualname__ = Recorder.BUILTINS
