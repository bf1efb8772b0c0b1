"""Splitting a thread, as it copies from a page, into comments with their authors and times."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from deerstalker.errors import BadInput
from deerstalker.investigations.desk.stamps import Stamp
from deerstalker.investigations.names import fold, words
from deerstalker.text import plain_lines, plain_spaces

MAX_THREAD = 120_000
MAX_COMMENTS = 500
_LONGEST_HEADING = 200

_PRONOUNS = r"\(?(?:he|she|they|it|any|xe|ze)(?:/\w+)+\)?"
_VERB = r" (?:says|said|wrote|writes|replied|commented)\b"
_JOINT = r"(?: (?:on|at))?(?:[ ,:|»•·—–(\[-]|\.\.\.|…)*"


@dataclass(frozen=True)
class Comment:
    # As the page has it, and the Investigator of that name if there is one.
    author: str
    name: str | None
    text: str
    # None if the thread has no times, or this one's is impossible.
    sent_at: datetime | None = None
    bad_time: bool = False


@dataclass(frozen=True)
class _Heading:
    first_line: int
    last_line: int
    author: str
    # A page heads every comment in one style, which tells a heading from a date that someone mentions.
    style: str
    stamp: Stamp | None = None
    rest: str = ""
    chatty: bool = False


def read_thread(
    text: str, names: Sequence[str], now: datetime, zone: timedelta = timedelta(0)
) -> tuple[list[Comment], list[str]]:
    """The comments in the page's order, and a note on anything that had to be assumed."""
    if len(text) > MAX_THREAD:
        raise BadInput(f"That is more than {MAX_THREAD:,} characters. Paste the thread in parts.")
    lines = [" ".join(plain_spaces(line).split()) for line in plain_lines(text).replace("\0", "").split("\n")]
    headings, strays = _stamped(lines, names)
    headings = headings or _unstamped(lines, names)
    if not headings:
        raise BadInput(
            "No comment by an Investigator was found. Each needs its author and time above it, as the page "
            "shows them, or at least a line like “Ann says:”."
        )
    if len(headings) > MAX_COMMENTS:
        raise BadInput(f"That is more than {MAX_COMMENTS} comments. Paste the thread in parts.")
    times, notes = _times([heading.stamp for heading in headings], now, zone)
    notes += [
        f"“{lines[h.last_line][:80]}” was read as part of a comment, not as its heading." for h in strays[:3]
    ]
    ends = [*(heading.first_line for heading in headings[1:]), len(lines)]
    comments = []
    for heading, sent_at, end in zip(headings, times, ends, strict=True):
        said = re.sub(r"\n{3,}", "\n\n", "\n".join([heading.rest, *lines[heading.last_line + 1 : end]]))
        name, bad_time = whose(heading.author, names), bool(heading.stamp and not sent_at)
        comments.append(Comment(heading.author, name, said.strip(), sent_at, bad_time))
    return comments, notes


def whose(author: str, names: Sequence[str]) -> str | None:
    """The Investigator whom a heading names, whatever title or pronouns follow.

    >>> whose("Posted by ann: Mayor she/her", ["Ann"]), whose("Ann Other", ["Ann"])
    ('Ann', None)
    """
    known = {fold(name): name for name in names}
    bare = re.sub(
        r"(?i)^(?:#?\d+[.)]? )?(?:(?:posted|post|comment|reply)\b ?)?(?:by |from:? )?[@*]*", "", author
    )
    cuts = [found.start() for found in re.finditer(rf"(?i)[:(\[*]| {_PRONOUNS}|{_VERB}", bare)]
    tries = [author, bare, *(bare[:cut] for cut in reversed(cuts))]
    return next((known[fold(each)] for each in tries if fold(each) in known), None)


def _stamped(lines: list[str], names: Sequence[str]) -> tuple[list[_Heading], list[_Heading]]:
    """The headings in the style that most of the Investigators' have, and any of theirs in another."""
    found = [heading for n in range(len(lines)) if (heading := _heading(lines, n))]
    theirs = [heading for heading in found if whose(heading.author, names)]
    styles = [style for style, _ in Counter(heading.style for heading in theirs).most_common(1)]
    known = set(theirs)
    fitting = [h for h in found if h.style in styles and (h in known or not h.chatty)]
    return fitting, [heading for heading in theirs if heading.style not in styles]


def _heading(lines: list[str], n: int) -> _Heading | None:
    line = lines[n]
    if line.startswith(">") or not (stamp := Stamp.within(line[:_LONGEST_HEADING])):
        return None
    before, after = line[: stamp.found.start()].rstrip(), line[stamp.found.end() :]
    if re.fullmatch(r"(?i)\W*(?:(?:posted|on|at)\W*){0,2}", before):
        if inline := re.match(r"(?i)[\] ,|—–-]*(?:by )?([^:]{1,80}):(.*)", after):
            return _Heading(n, n, inline[1], "time, author", stamp, inline[2].strip())
        if signed := re.fullmatch(r"(?i)[\] ,|—–-]*by (.{1,80})", after):
            return _Heading(n, n, signed[1], "time by author", stamp)
        above = (m for m in range(n - 1, max(n - 6, -1), -1) if not re.fullmatch(f"({_PRONOUNS})?", lines[m]))
        if (m := next(above, None)) is not None and len(after) < 30:
            return _Heading(m, n, lines[m][:_LONGEST_HEADING], "author above", stamp)
        return None
    joint = re.search(f"(?i){_JOINT}$", before)
    assert joint
    author, rest = before[: joint.start()], after.lstrip(" ):]")
    style = f"author {''.join(words(joint[0]))} time{' text' * bool(rest and after.lstrip(' )]')[0] == ':')}"
    # A sentence may end in a time too, but has no mark between the two.
    chatty = len(author.split()) > 2 and not joint[0] and ":" not in author
    quoted = "↑" in before
    return None if quoted else _Heading(n, n, author, style, stamp, rest, chatty)


def _unstamped(lines: list[str], names: Sequence[str]) -> list[_Heading]:
    """With no times to go by, a heading is a line with only a name, or a name and a word like "says"."""
    known = {fold(name) for name in names}
    short = [(n, line) for n, line in enumerate(lines) if len(line) < _LONGEST_HEADING]
    verbs = [(n, re.fullmatch(rf"(?i)([^:>]{{1,60}}){_VERB}(?::|\.\.\.|…)(.*)", line)) for n, line in short]
    spoken = [_Heading(n, n, found[1], "says", rest=found[2].strip()) for n, found in verbs if found]
    if any(whose(heading.author, names) for heading in spoken):
        return spoken
    alone = [(n, line) for n, line in short if fold(re.sub(rf"(?i):? ?({_PRONOUNS})?$", "", line)) in known]
    return [_Heading(n, n, line, "name") for n, line in alone]


def _times(
    stamps: list[Stamp | None], now: datetime, zone: timedelta
) -> tuple[list[datetime | None], list[str]]:
    """One thread has one order of day and month: that which puts its comments in the nearest past."""
    ways = [[s.read(now, zone, day_first=first) if s else None for s in stamps] for first in (True, False)]

    def doubt(times: list[datetime | None]) -> tuple[int, int, timedelta]:
        future = sum(at > now + timedelta(days=1) for at in times if at)
        return times.count(None), future, sum((abs(now - at) for at in times if at), timedelta(0))

    times, notes = min(ways, key=doubt), []
    if ways[0] != ways[1] and doubt(ways[0])[:2] == doubt(ways[1])[:2]:
        order = "day" if times is ways[0] else "month"
        notes.append(
            f"These dates can be read two ways. They were read {order} first, which is nearer today."
        )
    if not any(stamps):
        notes.append(
            "This thread shows no times, so its comments count as sent now, in this order. "
            "Check that each ends where it should."
        )
    elif not all(stamp.names_its_zone for stamp in stamps if stamp):
        notes.append("These times do not say how far they are from UTC, so check the time zone below.")
    return times, notes
