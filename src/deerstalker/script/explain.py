"""Turns whatever stopped a script into an error that a person can act on, at the place where it happened."""

from __future__ import annotations

import re

from deerstalker.errors import DeerstalkerError, ScriptError, TooMuchWork
from deerstalker.script.runtime.values import shown
from deerstalker.script.syntax.document import Document
from deerstalker.script.syntax.listing import place_of
from deerstalker.script.syntax.scopes import VERBS

# What Python's own operations raise when a script misuses them.
MISUSES = (TypeError, ValueError, LookupError, ArithmeticError, NameError, RecursionError, MemoryError)

_REWORDINGS = (
    (r"'(\S+)' not supported between instances of '(\w+)' and '(\w+)'", r"\1 cannot compare \2 with \3"),
    (r"'(\w+)' object is not callable", r"This is of type \1, not a function, so it cannot be called"),
    (r"'(\w+)' object is not subscriptable", r"A value of type \1 cannot be indexed with [ ]"),
    (
        r"(\w+) indices must be integers(?: or slices)?, not '?(\w+)'?",
        r"An index of a \1 must be an int, not \2",
    ),
    (r"\w+ (?:object |assignment )?index out of range", "This index is past the end. The first entry is [0]"),
    (r"(?:\S+\.<locals>\.)*<lambda>\(\)", "The lambda"),
    (r"\S+\.<locals>\.", ""),
    (r"\b(?:Fraction|Chance|Amount)\b", "float"),
    (r"\bstr\b(?!\()", "string"),
)
_ANYDICE = (
    r"\s*(?:output\s+[^(=\s]|loop\s+\w+\s+over\b|function\s*:|result\s*:|set\s+\"|[A-Z_]+\s*:(?!.*=)|\\\s.*\\"
    r"|(?:if|else)\b.*\{\s*$)|.*(?:\[(?:highest|lowest|middle|count|explode|absolute|maximum|sort|reverse) \w"
    r"|\bd\{|\bnamed\s+\")"
)
_SLIPS = (
    (r"^ *else +if\b", "Write elif, in place of else if."),
    (r"^ *(?:if|elif|while) +[\w.\[\]]+ *=(?!=)", "One = gives a name a value. To compare, write ==."),
    (
        r"^[^#\"']*(?:\b\d*d\d+ +(?:drop|keep)\b|\b(?:best|worst) +\d+ +of\b)",
        "In a script, dice are one word: 4d6dl1 drops the lowest, and 4d6kh3 keeps the highest three.",
    ),
)


def diagnose(error: ScriptError, document: Document) -> None:
    """Improve the error of a script that cannot be read, where the line is another language's."""
    line = document.lines[document.file_line(error.line or 1) - 1][:300]
    if re.match(_ANYDICE, line):
        error.column = None
        error.message = (
            "This line looks like AnyDice, but the text is being read as a .dice script, and the two cannot "
            "be mixed. Run an AnyDice program on its own, or see the recipe called anydice for our spelling."
        )
    elif not document.literate and re.search(r"(?m)^ *(```|~~~)", document.source):
        error.message += (
            " All of this file was read as code, because it has no block that opens with ```dice "
            "(in lower case, at the very start of a line) and closes with ```."
        )
    elif better := next((better for slip, better in _SLIPS if re.search(slip, line)), None):
        error.message = better
    elif re.fullmatch(r"[A-Z][^\s=(]*( [^\s=(]+)+ *", line):
        error.message += " If this line is a title or a remark, begin it with #."


def explain(error: Exception) -> DeerstalkerError:
    """`error` as one of ours, placed where the innermost failing expression of the program begins."""
    problem = error if isinstance(error, DeerstalkerError) else _reworded(error)
    trace = None if problem.line else error.__traceback__
    while trace:
        if place := place_of(trace.tb_frame, trace.tb_lineno):
            problem.line, problem.column = place
        trace = trace.tb_next
    return problem


def _reworded(error: Exception) -> DeerstalkerError:
    if isinstance(error, RecursionError):
        return TooMuchWork("Functions call one another too deeply here. Check that the recursion has an end.")
    if isinstance(error, MemoryError):
        return TooMuchWork("The script ran out of memory here. Use smaller numbers, or keep fewer values.")
    if isinstance(error, OverflowError):
        return TooMuchWork("A value here is too large.")
    if isinstance(error, ZeroDivisionError):
        return ScriptError("This divides by zero.")
    if isinstance(error, KeyError):
        return ScriptError(f"This dict has no key {shown(error.args[0])[:60]}.")
    if isinstance(error, NameError):
        name = re.search(r"'(.*?)'", str(error))
        if name and name[1] in VERBS:
            return ScriptError(
                f"{name[1]} has no value yet. This script has a {name[1]} of its own, which hides the "
                f"function {name[1]}(…). Give yours another name, such as result."
            )
        return ScriptError(
            f"{name[1] if name else 'This name'} has no value yet. "
            "A name that is assigned anywhere in a function, "
            "or at the top level, belongs to the whole of it."
        )
    message = str(error)[:500]
    for pattern, better in _REWORDINGS:
        message = re.sub(pattern, better, message)
    return ScriptError(message + ".")
