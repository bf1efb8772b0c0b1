"""Reading what people save and type: any common encoding, odd spaces and nearly right names."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Iterable

from deerstalker.errors import BadInput

MAX_FILE_BYTES = 4 << 20

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = [chr(code) for code in range(32) if chr(code) not in "\t\n\r\f\x1b"]
_ODD_SPACES = {
    **dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0x200B, 0x2060, 0xFEFF], ""),
}
_NOT_TEXT = {
    b"PK\x03\x04": "a word processor's or spreadsheet's file, or a zip archive",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
}


def read_text(path: str, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file, or of standard input for `-`, however it was saved."""
    name = "Standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput(f"There is no file called {path}.") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder. Name a file inside it.") from None
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise BadInput(f"{name} is too large: the limit is {limit // 1024:,} KiB.")
    return decode(data, name)


def decode(data: bytes, name: str = "The file") -> str:
    r"""Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends and no byte-order mark.

    >>> decode("café\r\n".encode("cp1252"))
    'café\n'
    """
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise BadInput(f"{name} is {kind}. Save it as plain text.")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding).removesuffix("\x1a")  # old Windows tools end a file with Ctrl-Z
        except UnicodeError:
            continue
        if not any(control in text for control in _CONTROLS):
            return plain_lines(text)
    raise BadInput(f"{name} is not a text file. Save it as plain text (UTF-8).")


def _likely_encodings(data: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if data.startswith(mark)]:
        return marked[:1]
    # Unmarked UTF-16 gives itself away: most Latin letters have a zero byte on the same side.
    if data[1::2].count(0) > len(data) // 4:
        return ["utf-16-le"]
    if data[::2].count(0) > len(data) // 4:
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]


def plain_lines(text: str) -> str:
    """`text` with no byte-order mark, and a line feed for every kind of line end."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def plain_spaces(text: str) -> str:
    """`text` with the no-break and invisible spaces of web pages made ordinary."""
    return text.translate(_ODD_SPACES)


def printable(text: str) -> str:
    r"""`text` made safe for one line of a terminal, where a control character could act as a command.

    >>> printable("red\x1b[31m")
    'red\\x1b[31m'
    """
    return "".join(ascii(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The name that `word` is most likely a slip for, if any is close."""
    from difflib import get_close_matches  # only a mistake pays for this import

    folded = {name.casefold(): name for name in names}
    close = get_close_matches(word.casefold()[:100], folded, n=1)
    return folded[close[0]] if close else None


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """A sentence to add to an error, or nothing.

    >>> did_you_mean("outptu", ["output", "input"])
    ' Did you mean output?'
    """
    near = nearest(word, names)
    return f" Did you mean {near}?" if near else ""


def listed(words: Iterable[str], last: str = "and") -> str:
    """Words as a sentence lists them.

    >>> listed(["Ann", "Bo", "Cy"], "or")
    'Ann, Bo or Cy'
    """
    *rest, final = list(words) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun.

    >>> counted(1, "die", "dice"), counted(1200, "Clue")
    ('1 die', '1,200 Clues')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
