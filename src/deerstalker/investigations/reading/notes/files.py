"""Evidence from the text of a file: JSON, or notes with one Lead, Guess or setting a line."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from deerstalker.errors import BadInput, TooMuchWork
from deerstalker.game import Json
from deerstalker.investigations.ideas import Settings
from deerstalker.investigations.reading.entries import (
    Evidence,
    read_evidence,
    read_settings,
    require_few_enough,
)
from deerstalker.investigations.reading.notes.asides import EXAMPLES
from deerstalker.investigations.reading.notes.headings import heading
from deerstalker.investigations.reading.notes.layouts import Line, Table, joined
from deerstalker.investigations.reading.notes.lines import NEW_CRIME, LineReader
from deerstalker.investigations.settings.cells import split, unbroken
from deerstalker.investigations.settings.core import described, for_the_notebook
from deerstalker.schema import BadField, without_repeats
from deerstalker.text.files import plain_lines
from deerstalker.text.names import unknown, words
from deerstalker.text.prose import plain_spaces

MAX_CHARACTERS = 1_000_000
MAX_LINE = 8000

# What comes along with a copy from a terminal or a chat: colour codes, and a fence of backticks.
_WRAPPING = re.compile(r"\x1b\[[\d;]*m|^ *+```\w* *$", re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*•◦▪·–—>|]+ ?|\d{1,4}[.)] |\[[ xX]\] )+")
# Neither "#2" nor a spreadsheet's "#REF!" starts a comment, and its "sep=;" is one.
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d|N/A|[A-Z/0]+[!?][,;\t])|//)|^sep=.?$")
_SETTING = re.compile(r"(?i)(?:set(?:tings?)?:? )?([a-z_ ]+?) ?([=:]) ?(.+)")
_CLUE_TYPE = re.compile(r"(?i)clue[ _]type:? ([^:]+):(.+)")
_LEAD_TYPE = re.compile(r"(?i)lead[ _]type:? (.+?)(?: and |[,+&])(.+)")


def read_file(text: str, overrides: Mapping[str, Any] | None = None) -> Evidence:
    """Evidence from the text of a file, which is JSON if it starts as JSON does."""
    if len(text) > MAX_CHARACTERS:
        raise TooMuchWork(
            f"This is too long for the notebook, which reads {MAX_CHARACTERS:,} characters at most."
        )
    text = _WRAPPING.sub("", plain_lines(text))
    # Comments above JSON are blanked, not cut, so that line numbers hold.
    text = re.sub(r"\A(?:[ \t]*+(?:(?:#|//).*+)?\n)++(?=\s*+\{)", lambda top: "\n" * top[0].count("\n"), text)
    if not re.match(r'\s*(\{|\[\s*[{\]"])', plain_spaces(text)):
        return read_notes(text, overrides)
    try:
        data = json.loads(plain_spaces(text), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        excerpt, message = text.split("\n")[error.lineno - 1], f"This is not valid JSON. {error.msg}."
        if re.search("[“”]", excerpt):
            message += ' JSON needs straight quotes (").'
        elif text[: error.pos].rstrip().endswith(",") or "trailing comma" in error.msg:
            message += " Is there a comma after the last item?"
        raise BadInput(message, line=error.lineno, column=error.colno, excerpt=excerpt) from None
    except (RecursionError, ValueError):
        raise BadInput("This JSON is nested too deeply, or has too long a number.") from None
    return read_evidence(data, overrides)


@contextmanager
def _at(number: int, line: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(error.message, line=number, excerpt=line) from None


def _tidy(line: str) -> str:
    if len(line) > MAX_LINE:
        raise BadInput(
            f"This line is too long. Write one Lead or Guess a line, in {MAX_LINE:,} characters at most."
        )
    line = " ".join(plain_spaces(line).replace("\t", ", ").replace("**", "").split()).strip(" ,;")
    title = line.lstrip("# ").rstrip(":")
    if NEW_CRIME.fullmatch(title) or ((found := heading(title)) and not found.rest):
        return title  # a Markdown heading, and not a comment
    line = _BULLET.sub("", _COMMENT.split(line, maxsplit=1)[0]).strip()
    return "" if re.fullmatch("~~[^~]*~~", line) else line


def read_notes(text: str, overrides: Mapping[str, Any] | None = None) -> Evidence:
    numbered = enumerate(unbroken(plain_lines(text)).split("\n"), 1)
    lines = {number: line for number, line in numbered if line.strip()}
    require_few_enough(len(lines) // 2)
    settings, rest = _settings_among(lines, overrides or {})
    reader = LineReader(settings)
    for number, line in joined(_entries(rest, settings), settings):
        with _at(number, lines[number]):
            reader.read(number, line)
        require_few_enough(len(reader.entries))
    if reader.skipped and not reader.entries:
        message = "No line is a Lead or a Guess. Write them like these:\n" + EXAMPLES
        raise BadInput(message, line=reader.skipped[0], excerpt=lines[reader.skipped[0]])
    doubts = list(reader.doubts())
    if hashed := [entry.line for entry in reader.entries if re.match(r"\s*#\d", lines[entry.line or 0])]:
        doubts.append(f"Line {hashed[0]} counts. To switch off a line like it, put a space after the #.")
    return Evidence(settings, tuple(reader.entries), tuple(doubts))


def _settings_among(lines: Mapping[int, str], overrides: Mapping[str, Any]) -> tuple[Settings, list[Line]]:
    """The settings, wherever they stand, and the other lines that say anything."""
    chosen: Json = {}
    rest, set_on = [], {}
    for number, line in lines.items():
        with _at(number, line):
            if name := _read_setting(tidy := _tidy(line), chosen):
                set_on[name] = number
            elif tidy:
                rest.append(Line(number, line))
    try:
        return read_settings(chosen | dict(overrides)), rest
    except BadField as error:
        if error.key in set_on and error.key not in overrides:
            error.line, error.excerpt = set_on[error.key], lines[set_on[error.key]]
        raise


def _entries(lines: list[Line], settings: Settings) -> Iterator[Line]:
    """Each line tidied, and each row of a table as a line."""
    table = None
    for number, line in lines:
        row = "\t".join(map(plain_spaces, line.replace("**", "").split("\t")))
        if found := Table.under(row, settings):
            table = found
        else:
            with _at(number, line):
                entries = table.entries(re.split(r"\s# ", row)[0]) if table else None
                tidied = [*map(_tidy, [line] if entries is None else entries)]
            yield from (Line(number, entry) for entry in tidied)


def _read_setting(line: str, chosen: Json) -> str | None:
    """If this line is a setting, add it to those chosen and give its name."""
    if found := _CLUE_TYPE.fullmatch(line):
        if (
            chosen.setdefault("clue_types", {}).setdefault(found[1].strip(), values := split(found[2]))
            != values
        ):
            raise BadInput(f"{found[1].strip()} already has its values.")
        return "clue_types"
    if found := _LEAD_TYPE.fullmatch(line):
        chosen.setdefault("lead_types", []).append([found[1], found[2]])
        return "lead_types"
    if not (found := _SETTING.fullmatch(line)):
        return None
    name = "_".join(words(found[1]))
    value = found[3] if name == "replies" else found[3].lower()
    if name not in Settings.model_fields:
        if found[2] == "=" and value in ("any", "distinct", "return", "deplete", "all", "no_motive"):
            raise unknown(name, for_the_notebook(Settings), "setting")
        return None
    if name in ("clue_types", "lead_types"):
        raise BadInput("Give one a line, as in 'Clue Type Thief: Fox, Stoat' or 'Lead type: Thief and Loot'.")
    if name in ("cards", "different", "never"):
        chosen.setdefault(name, []).extend(_rules(name, found[3]))
        return name
    if name == "leads" and value not in ("on", "off"):
        return None  # a Lead, with a heading on the same line
    if chosen.setdefault(name, value) != value:
        raise BadInput(f"{name} is already set to {chosen[name]}.")
    return name


def _rules(name: str, text: str) -> list[Any]:
    """Cards or limits, in JSON or as a host's form takes one."""
    if not text.startswith(("[", "{")):
        return list(described(Settings)[name].typed.read(text))
    try:
        rules = json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError):
        raise BadInput(f"This is not valid JSON. Keep each of the {name} rules on one line.") from None
    return rules if isinstance(rules, list) else [rules]
