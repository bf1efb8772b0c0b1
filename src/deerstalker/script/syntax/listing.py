"""The Python that a script becomes, and the way back from a running line of it to a place in the script.

Whatever can fail begins a line of the listing, and a comment at the end of the line before says where it
stands in the script. The compiler writes its own names with a `$`, which no script can type.
"""

from __future__ import annotations

import ast
import re
import warnings
from types import CodeType, FrameType
from typing import Any

from deerstalker.errors import ScriptError
from deerstalker.script.syntax.parser import HIDDEN, TOO_DEEP, from_syntax_error

OURS = "_0_"  # what `$` becomes. A script's name that begins so is respelt
LISTINGS = "<listings>"  # where a run's globals keep every listing, by its file name

_OPEN, _CLOSE = "\x02", "\x03"  # no listing has these otherwise, since its strings are escaped
_MARKS = re.compile(r"#\d+:\d+\n")
_MARK = re.compile(r"#(\d+):(\d+)$")


def at(node: Any) -> str:
    return f"#{node.lineno}:{node.col_offset}\n"


def unplaced(text: str) -> str:
    return _MARKS.sub("", text)


def respelt(text: str) -> str:
    return text.replace(HIDDEN, OURS)


def hidden(names: dict[str, Any]) -> dict[str, Any]:
    """`names` as a listing spells its own."""
    return {OURS + name.removeprefix(HIDDEN): value for name, value in names.items()}


def apart(text: str) -> str:
    """An expression that Python's parser is to read by itself, since it takes only 200 brackets at once."""
    return f"({_OPEN}{text}{_CLOSE})"


def _spliced(text: str) -> ast.Module:
    """The tree of a listing that has parts `apart`, with every line where it was."""
    parts: dict[str, ast.expr] = {}
    unclosed, line = [""], 0
    for at, piece in enumerate(re.split(f"([{_OPEN}{_CLOSE}])", text)):
        if piece == _OPEN:
            unclosed.append("")
        elif piece == _CLOSE:
            lines = (inner := unclosed.pop()).count("\n")
            tree = ast.increment_lineno(ast.parse(f"({inner})", mode="eval"), line - lines)
            parts[name := f"{OURS}part{at}"] = _filled(tree, parts).body
            unclosed[-1] += name + "\n" * lines
        else:
            unclosed[-1] += piece
            line += piece.count("\n")
    return _filled(ast.parse(unclosed[0]), parts)  # type: ignore[no-any-return]


def _filled(tree: Any, parts: dict[str, ast.expr]) -> Any:
    def whole(node: Any) -> Any:
        return parts.pop(node.id, node) if type(node) is ast.Name else node

    for node in [*ast.walk(tree)]:
        for field, value in ast.iter_fields(node):
            setattr(node, field, [*map(whole, value)] if type(value) is list else whole(value))
    return tree


class Listing:
    def __init__(self, lines: list[str], title: str) -> None:
        self.text, self.filename = respelt("\n".join(lines)), f"<dice script {title}>"
        self._lines: list[str] = []
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                source = _spliced(self.text) if _OPEN in self.text else self.text
                self.code: CodeType = compile(source, self.filename, "exec", dont_inherit=True)
        except SyntaxError as error:
            problem = from_syntax_error(error)
            problem.line, problem.column = self.place(error.lineno or 1)
            raise problem from None
        except (RecursionError, MemoryError):
            raise ScriptError(TOO_DEEP, line=1) from None

    def run(self, names: dict[str, Any]) -> None:
        names[LISTINGS][self.filename] = self
        exec(self.code, names)

    def place(self, line: int) -> tuple[int, int]:
        """The line and column of the script, from 1, for a line of the listing."""
        self._lines = self._lines or self.text.split("\n")
        for before in reversed(range(line - 1)):
            if mark := _MARK.search(self._lines[before]):
                return int(mark[1]), int(mark[2]) + 1
        return 1, 1


def place_of(frame: FrameType, line: int | None = None) -> tuple[int, int] | None:
    """Where in the script a frame is, or was at `line` of its listing, if it is running one."""
    listing = LISTINGS in frame.f_globals and frame.f_globals[LISTINGS].get(frame.f_code.co_filename)
    return listing.place(line or frame.f_lineno or 1) if listing else None
