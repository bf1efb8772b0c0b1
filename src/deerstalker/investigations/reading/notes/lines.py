"""Leads, Guesses and findings, as a player writes them down: one a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.investigations.ideas import IDEAS, MARKS, Settings
from deerstalker.investigations.play.hooks import Mark
from deerstalker.investigations.reading.entries import (
    Entry,
    Sighting,
    read_entry,
)
from deerstalker.investigations.reading.notes import asides
from deerstalker.investigations.reading.notes.asides import EXAMPLES, NotUnderstood, not_understood
from deerstalker.investigations.reading.notes.headings import DATE, TIME, Heading, heading
from deerstalker.investigations.reading.notes.layouts import REPLY
from deerstalker.investigations.reading.notes.leads import LeadReader
from deerstalker.investigations.reading.phrases import Phrases
from deerstalker.investigations.settings import pegs
from deerstalker.investigations.shapes import ORDINALS
from deerstalker.text.names import find, fold, words
from deerstalker.text.prose import listed


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


NEW_CRIME = _pattern(r"(?:(?:crime|case) #?\d+|(?:new|next|second|third) (?:crime|case))\b[^,+]{0,40}")
_CLOCK = _pattern(rf"^[(\[]?{TIME}[)\]]?[ ,:–—-]*")
_ASIDE = _pattern(r" ?[(\[]([^()\[\]]*)[)\]]")
_SECTION = _pattern(r"(?:my |our )?(?:leads|guesses)(?: so far)?\W*(?:none(?: yet)?\W*)?")
_NOTHING = _pattern(r"\W*(?:no leads?|nothing|none|missed(?: it)?|n/a)\W*")
# How a line may begin: "Guess 2:", "Bo guessed" or "G1:"; "Your Lead is" or "I got"; "Bo says" or "Bo:".
_GUESS = _pattern(
    r"(?:(?P<before>[^,:+]{1,60}? )?(?P<verb>guess(?:ed|es)?|tried)(?![^\W\d])|g(?=\d+ ?[:.)-]))"
    r"(?: ?#?\d+ ?(?:[:.)-]|$))?(?: was\b| is\b)?:?"
)
_LEAD = _pattern(
    r"(?:(?:(?:host|gm|referee): )?(?:your |my )?leads?\b(?: #?\d+(?= ?[:.)-]))?(?: is| was)?"
    r"|l\d+(?= ?[:.)-])|(?:i )?(?:got|received|was dealt)\b):?"
)
_RIVAL = _pattern(
    r"([^\W\d]+)(?:['’]s(?: lead)? ?:| (?:says|said|claims|got|has|had)\b:?"
    r"(?: (?:s?he|they) (?:got|has|have|had))?|(:))"
)
# Each source of findings, and the verdict that it means if none is written.
_SOURCES = {"Finding": ""} | {source: meant for idea in IDEAS for source, meant in idea.findings.items()}
_FINDING = _pattern(rf"({'|'.join(map(re.escape, _SOURCES))})\b:?")
_ARROW = _pattern(rf"-+>|=+>|[→⇒➔➡⟶]|\b{REPLY}\b:?")
# Such as "->", or "and the reply was". A sign such as "!=" or "❌" is no part of it.
_BEFORE_A_REPLY = _pattern(
    r"(?:[\s,;:.(\[>→⇒➔➡⟶*_\"'“‘|/–—-]|\ufe0f|(?<![!<>])="
    rf"|\b(?:and|the|i|it|was|is|got|gave|came|back|host|said|{REPLY})\b){{0,16}}$"
)
_AFTER_A_REPLY = r"(?: evidence)?[\s,;:.!()\]*_\"'”’|🎉🙂-]*$"
_VERDICTS = {"right": True, "all right": True, "both right": True, "true": True, "yes": True} | dict.fromkeys(
    ("wrong", "not all right", "not both right", "false", "no"), False
)


def _spelling(mark: Mark, value: Any) -> tuple[str, Any]:
    return mark.pattern(value), lambda _: {mark.key: value}


# What may stand in brackets on a Lead, and the keys that it gives.
_REMARKS: tuple[tuple[str, Any], ...] = (
    (r"deck (\d{1,6})", lambda found: {"deck": int(found[1])}),
    (r"deal (\d{1,6})", lambda found: {"deal": int(found[1])}),
    (rf"({'|'.join(ORDINALS)}) deal", lambda found: {"deal": ORDINALS.index(found[1].lower()) + 1}),
    *(_spelling(mark, value) for mark in MARKS for value in mark.words),
    *((re.escape(remark), lambda _: {}) for idea in IDEAS for remark in idea.remarks),
)


class LineReader:
    """Reads lines in order, since a heading applies to those below it."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.phrases = settings, Phrases(settings)
        self.entries: list[Entry] = []
        self.counts: Counter[str] = Counter()
        self.heading: Heading | None = None
        # The numbers of the lines that `doubts` speaks of.
        self.skipped: list[int] = []
        self.unnumbered: list[int] = []
        self.dated: list[int] = []
        self.leads = LeadReader(self.phrases)

    def read(self, number: int, line: str) -> None:
        if NEW_CRIME.fullmatch(line) and self.entries:
            raise BadInput("Old evidence says nothing about a new Crime. Keep each Crime's notes apart.")
        if own := self._heading(line := _CLOCK.sub("", line)):
            line = own.rest.lstrip(" :,;.–—-")
        if (found := _FINDING.match(line)) and (_ARROW.search(line) or not self.leads.label(line)):
            self._add(
                "findings", number, self._finding(find(found[1], _SOURCES, "source"), line[found.end() :])
            )
            return
        line = _ASIDE.sub(self._aside, line, count=8).strip()
        if not words(line) or _SECTION.fullmatch(line) or (own and _NOTHING.fullmatch(line)):
            self.heading = own or self.heading
            return
        if own and not (self.heading and self.heading.name == own.name):
            self.heading = None  # the lines below might belong to either
        if (found := _GUESS.match(line)) and (not found["before"] or self._may_be_evidence(line)):
            if found["before"] and not asides.introduces_a_guess(found["before"], found["verb"]):
                raise not_understood(found["before"])
            when = self._heading(rest := re.sub(r"(?i)^\W*(?:on|in|for) ", "", line[found.end() :]).strip())
            self._add("guesses", number, self._guess(when.rest if when else rest))
        elif self._has_a_reply(line):
            self._add("guesses", number, self._guess(line))
        elif self._lists_a_clue_type(line):
            return
        elif self._may_be_evidence(line) or (own and not _may_be_a_title(own)):
            try:
                for lead in _apart(line):
                    self._add_lead(number, own or self.heading, lead)
            except BadInput as error:
                if own or "+" in line or isinstance(error, NotUnderstood):
                    raise
                raise BadInput(f"{error.message} If this line is a remark, put # before it.") from None
        elif not self._added_as_a_lead(number, own or self.heading, line):
            self._skip(number, line)

    def _heading(self, line: str) -> Heading | None:
        """A heading, unless it could as well be one of this table's values."""
        found = heading(line)
        plain = found and (
            re.match(r"(?i).*\binv", found.text) or (found.text.isdigit() and found.rest[:1] == ":")
        )
        return found if found and (plain or not self.phrases.names_something(found.text)) else None

    def _aside(self, found: re.Match[str]) -> str:
        """What to keep of something in brackets: the game's words, but no date and no teller."""
        aside, known = found[1].strip(), [*self.settings.clue_types, *self.settings.scale]
        teller = re.fullmatch(r"(?i)(?:from|via) (.+)", aside)
        if (teller and asides.is_a_name(teller[1])) or re.fullmatch(f"(?i){DATE}|{TIME}", aside):
            return ""
        if (
            not words(aside)
            or self.phrases.names_something(aside)
            or set(words(aside)) & set(words(" ".join(known)))
            or any(re.fullmatch(f"(?i){remark}", aside) for remark, _ in _REMARKS)
            or self.leads.label(f"{aside}:")
        ):
            return found[0]
        raise not_understood(aside)

    def _may_be_evidence(self, line: str) -> bool:
        return self.phrases.names_something(line) or bool(re.search(r"(?i)[+=>]|,.*,.*,|^lead\b", line))

    def _lists_a_clue_type(self, line: str) -> bool:
        """Whether this is a column of the table, copied out. Any other list of values is refused."""
        title, _, rest = line.partition(":")
        values = [fold(value) for value in rest.split(",")]
        for kind, column in self.settings.clue_types.items():
            if fold(title) in (fold(kind), fold(kind) + "s") and values[2:] and ":" not in rest:
                if sorted(values) != sorted(map(fold, column)):
                    raise BadInput(
                        f"If these are all of your game's values, begin the line 'Clue Type {kind}:', and "
                        "give each other Clue Type likewise. Put # before a remark."
                    )
                return True
        return False

    def _skip(self, number: int, line: str) -> None:
        if not asides.is_a_title(line):
            raise NotUnderstood(
                "This is not evidence that the notebook understands. Put # before a remark, or write it like "
                "one of these:\n" + EXAMPLES
            )
        self.skipped.append(number)
        self.heading = None  # it may be a heading of a kind that is not known here

    def _added_as_a_lead(self, number: int, when: Heading | None, line: str) -> bool:
        """For a line with no whole name in it, which is a Lead in short forms or else a title."""
        try:
            self._add_lead(number, when, line)
        except BadInput:
            if "," in line and sum(bool(self.phrases.nearest(word)) for word in words(line)[:12]) > 1:
                raise  # not a title, but a Lead with every name misspelt
            return False
        return True

    def _add(self, part: str, number: int, raw: Json, *, headed: bool = True) -> None:
        entry = read_entry(self.settings, part, self.counts[part] + 1, raw, number, headed=headed)
        assert entry
        self.counts[part] += 1
        self.entries.append(entry)

    def _add_lead(self, number: int, when: Heading | None, line: str) -> None:
        name = when.name if when else f"of line {number}"
        if found := _LEAD.match(line):
            line = line[found.end() :]
        lead = self._lead(self._without_its_teller(line))
        self._add("leads", number, lead | {"investigation": name}, headed=when is not None)
        if when is None:
            self.unnumbered.append(number)
        elif when.is_date and "inv" not in when.text.lower():
            self.dated.append(number)

    def _without_its_teller(self, line: str) -> str:
        """A rival's Lead counts as any other."""
        found, kinds = _RIVAL.match(line), [*map(fold, self.settings.clue_types), *self.phrases.initials]
        if not found or self.phrases.names_something(found[1]) or fold(found[1]) in kinds:
            return line
        if self.leads.label(line):
            return line
        with suppress(BadInput):
            if len(self.phrases.mentions(line)) in self.leads.lengths:  # it was the short form of a value
                return line
        if not asides.is_a_name(found[1]):
            raise not_understood(found[1])
        if found[2]:
            raise NotUnderstood(
                f"{found[0][:60]!r} may mean that this is not evidence. If a player told you it, write "
                f"'{found[1][:60]} says' instead. Put # before a line that should not count."
            )
        return line[found.end() :]

    def _lead(self, line: str) -> Json:
        lead: Json = {}
        for remark, meaning in _REMARKS:
            if found := re.search(rf"(?i)[(\[] ?(?:{remark}) ?[)\]]", line):
                lead, line = lead | meaning(found), line[: found.start()] + line[found.end() :].lstrip()
        return lead | self.leads.read(line, self._no_reply())

    def _has_a_reply(self, line: str) -> bool:
        """Whether a line with no heading of its own is a Guess all the same."""
        values, reply = self._split_reply(line)
        try:
            return reply is not None and bool(self.phrases.guess(values))
        except BadInput:
            return (
                reply is not None
                and not self.phrases.names_something(reply)
                and self.phrases.names_something(values)
            )

    def _split_reply(self, text: str) -> tuple[str, str | None]:
        if self.settings.reply_rule == "pegs":
            found = re.search(rf"(?<!\w)({pegs.WRITTEN}){_AFTER_A_REPLY}", text)
            return (_BEFORE_A_REPLY.sub("", text[: found.start()]), found[1]) if found else (text, None)
        for reply in sorted(self.settings.scale, key=len, reverse=True):
            if found := re.search(rf"(?i)(?<!\w){re.escape(reply)}{_AFTER_A_REPLY}", text):
                return _BEFORE_A_REPLY.sub("", text[: found.start()]), reply
        for reply in self.settings.scale:
            if found := re.match(rf"(?i)[\s(\[*_]*{re.escape(reply)} ?[:=–—-]", text):
                return text[found.end() :], reply
        return text, None

    def _guess(self, text: str) -> Json:
        values, reply = self._split_reply(text)
        if reply is None:
            if len(sides := _ARROW.split(text, maxsplit=1)) < 2 or not sides[1].strip():
                self.phrases.guess(sides[0])  # a slip in a name, or in the reply, is the likelier fault
                raise self._no_reply()
            values, reply = sides[0], sides[1].strip()
            if self.settings.reply_rule == "count":
                reply = find(reply, dict.fromkeys(self.settings.scale), "reply")
        return {"values": self.phrases.guess(values), "reply": reply}

    def _no_reply(self) -> BadInput:
        if self.settings.reply_rule == "pegs":
            return BadInput("A Guess needs its pegs at the end, such as -> 1 black, 2 white.")
        return BadInput(
            f"A Guess needs its reply at the end: -> {listed(dict.fromkeys(self.settings.scale), 'or')}."
        )

    def _finding(self, source: str, text: str) -> Json:
        values, verdict = [*_ARROW.split(text, maxsplit=1), ""][:2]
        if _SOURCES[source] and not verdict:
            values, verdict = re.sub(r"(?i)^\W*(?:it[ 'i’]+s )?not\b", "", values), _SOURCES[source]
        finding = {"source": source, "values": self.phrases.any_of(values)}
        verdict = verdict.lower().strip(" .!*_()")
        if found := re.fullmatch(r"(\d{1,3})(?: right| match| matches)?", verdict):
            return finding | {"matches": int(found[1])}
        if verdict not in _VERDICTS:
            raise BadInput(
                "End this line with -> right, -> wrong, -> not all right, or a count such as -> 2 right."
            )
        return finding | {"right": _VERDICTS[verdict]}

    def doubts(self) -> Iterator[str]:
        """Each reading that the player might not have meant, where it changes the answer."""
        if not self.entries:
            yield "There is no evidence here yet."
        if self.skipped:
            yield f"Skipped {_lines(self.skipped)}: no Lead or Guess there."
        leads = [(e.line or 0, e.fact) for e in self.entries if isinstance(e.fact, Sighting) and e.fact.group]
        of_type = Counter((fact.title, fact.deck) for _, fact in leads)
        if doubtful := [
            n for n, fact in leads if n in self.unnumbered and of_type[fact.title, fact.deck] > 1
        ]:
            yield (
                f"No Investigation is named on {_lines(doubtful)}, so each such Lead counts as coming from "
                "one of its own. Leads dealt together need the same number."
            )
        of_a_day = Counter((fact.title, fact.group) for _, fact in leads)
        if doubtful := [n for n, fact in leads if n in self.dated and of_a_day[fact.title, fact.group] > 1]:
            yield (
                f"Leads of one day count as dealt together, on {_lines(doubtful)}. If they were not, give "
                "each the number of its Investigation."
            )
        alike: dict[tuple[Sighting, str], list[int]] = {}
        for entry in self.entries:
            if (
                isinstance(entry.fact, Sighting)
                and entry.line not in self.unnumbered
                and not entry.fact.label
            ):
                alike.setdefault((entry.fact, entry.text), []).append(entry.line or 0)
        for numbers in alike.values():
            if len(numbers) > 1:
                yield (
                    f"The Leads on {_lines(numbers)} count as {len(numbers)} different cards that read "
                    "alike. If one Lead was written down twice, keep it once."
                )


def _may_be_a_title(own: Heading) -> bool:
    """As "27 May: my notes" is, or "3 players"."""
    return own.is_date or own.rest[:1] != ":"


def _apart(line: str) -> list[str]:
    """The Leads of a line, which may hold several if each has a plus sign."""
    leads = re.split(r"[;,]| / | and ", line)
    return leads if all(lead.count("+") == 1 for lead in leads) else [line]


def _lines(numbers: list[int]) -> str:
    numbers = list(dict.fromkeys(numbers))
    shown = [*map(str, numbers[:8]), *([f"{len(numbers) - 8} more"] if len(numbers) > 8 else [])]
    return f"{'lines' if numbers[1:] else 'line'} {listed(shown)}"
