"""Leads, Guesses and findings, as a player writes them down: one a line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.investigations.deck import ORDINALS
from deerstalker.investigations.names import find, fold, words
from deerstalker.investigations.notebook.evidence import (
    Entry,
    Sighting,
    not_a_lead_type,
    read_entry,
)
from deerstalker.investigations.phrases import Phrases, readings, settle
from deerstalker.investigations.settings import Settings
from deerstalker.text import listed

MAX_SKIPPED = 50
EXAMPLES = "Investigation 2: Hugh Lane + Piano Wire\nGuess: Hugh, Flour Sack, Pub, Revenge -> Strong"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


HEADING = _pattern(
    r"(?:(?:your )?lead (?:for|from|in) )?(?:investigation|inv|day|round)[ .:#]*(\d[\d/.-]*\d|\d)"
    r"|#?(\d+) ?(?=:)"
)
_GUESS = _pattern(r"(?:[^,:+]{1,60}? )?guess(?:ed)?\b(?: ?#?\d+ ?[:.)-])?:?")
_FINDING = _pattern(r"(magnifying glass|informant|fingerprint kit|finding)\b:?")
_ARROW = _pattern(r"-+>|=+>|[→⇒➔➡⟶]|\b(?:reply|result|answer)\b:?")
_VERDICTS = {"right": True, "all right": True, "both right": True, "true": True, "yes": True} | dict.fromkeys(
    ("wrong", "not all right", "not both right", "false", "no"), False
)
_REMARKS: tuple[tuple[str, Any], ...] = (
    (r"deck (\d{1,6})", lambda found: {"deck": int(found[1])}),
    (r"deal (\d{1,6})", lambda found: {"deal": int(found[1])}),
    (rf"({'|'.join(ORDINALS)}) deal", lambda found: {"deal": ORDINALS.index(found[1].lower()) + 1}),
    (r"(?:may ?be |possibly )?forge(?:d|ry)\??", lambda _: {"maybe_forged": True}),
    (r"(?:hunch:? ?)?(genuine|planted)", lambda found: {"hunch": found[1].lower()}),
    (r"vague|(?:from|via) [^()]+", lambda _: {}),
)


class Reader:
    """Reads lines in order, since a heading applies to those below it."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.phrases = settings, Phrases(settings)
        self.entries: list[Entry] = []
        self.counts: Counter[str] = Counter()
        self.heading: str | None = None
        self.skipped: list[int] = []
        self.unnumbered: list[int] = []
        kinds = "|".join(map(re.escape, settings.clue_types))
        self.label = _pattern(rf"[ ,:(–—-]*({kinds}) ?(?:and|&|\+) ?({kinds})\b ?#?(\d*)(?= ?[:)=–—-])")

    def read(self, number: int, line: str) -> None:
        investigation = None
        if found := HEADING.match(line):
            investigation, line = (found[1] or found[2]).lstrip("0") or "0", line[found.end() :]
        line = line.lstrip(" :,;.–—-") if found else line
        if re.fullmatch(r"(?i)crime #?\d+:?", line) and self.entries:
            raise BadInput("Old evidence says nothing about a new Crime. Keep each Crime's notes apart.")
        if not words(line) or fold(line).rstrip(":") in ("leads", "guesses"):
            self.heading = investigation
        elif found := _FINDING.match(line):
            self._add("findings", number, self._finding(found[1].title(), line[found.end() :]))
        elif found := _GUESS.match(line):
            self._add("guesses", number, self._guess(line[found.end() :]))
        elif self._ends_in_reply(line):
            self._add("guesses", number, self._guess(line))
        elif investigation or self.phrases.names_something(line) or re.search(r"[+=]|^lead\b", line.lower()):
            self._add_lead(number, investigation or self.heading, line)
        elif not self._is_lead(number, line):
            self.skipped.append(number)
            if len(self.skipped) > MAX_SKIPPED:
                raise BadInput("Too many lines are neither Leads nor Guesses. Put # before a remark.")

    def _is_lead(self, number: int, line: str) -> bool:
        try:
            self._add_lead(number, self.heading, line)
        except BadInput:
            if "," in line and sum(bool(self.phrases.nearest(word)) for word in words(line)[:12]) > 1:
                raise  # not a title, but a Lead with every name misspelt
            return False
        return True

    def _add(self, part: str, number: int, raw: Json) -> Entry:
        entry = read_entry(self.settings, part, self.counts[part] + 1, raw, number)
        assert entry
        self.counts[part] += 1
        self.entries.append(entry)
        return entry

    def _add_lead(self, number: int, investigation: str | None, line: str) -> None:
        name = investigation or f"of line {number}"
        entry = self._add("leads", number, self._lead(line) | {"investigation": name})
        if investigation is None:
            self.entries[-1] = replace(entry, text="Lead" + entry.text.removeprefix(f"Investigation {name}"))
            self.unnumbered.append(number)

    def _lead(self, line: str) -> Json:
        lead: Json = {}
        line = re.sub(r"(?i)^(?:your |my )?leads?\b(?: #?\d+(?= ?[:.)-]))?(?: is)?:?", "", line)
        for remark, meaning in _REMARKS:
            if found := re.search(rf"(?i)[(\[] ?(?:{remark}) ?[)\]]", line):
                lead, line = lead | meaning(found), line[: found.start()] + line[found.end() :].lstrip()
        label = self.label.match(line)
        mentions = self.phrases.mentions(line[label.end() :] if label else line)
        if len(mentions) > 2 and len(mentions) == len(self.settings.guessed):
            raise self._no_reply()
        if len(mentions) != 2:
            raise BadInput(
                f"A Lead has two values, and this line has {len(mentions)}. Put # before a remark, or write "
                "it like one of these:\n" + EXAMPLES
            )
        pairs = list(map(set, self.settings.pairs))
        ways = [kinds for kinds in readings(mentions) if set(kinds) in pairs]
        if label:
            kinds = tuple(map(self.settings.clue_type, label.group(1, 2)))
            ways = [kinds] if kinds in ways else [way for way in ways if set(way) == set(kinds)]
            if not ways:
                raise BadInput(f"The label says {listed(kinds)}, and the values do not fit it.")
            if label[3]:
                title = next(" and ".join(pair) for pair in self.settings.pairs if set(pair) == set(kinds))
                lead["label"] = f"{title} {label[3]}"
        if not ways:
            raise not_a_lead_type(self.settings, [next(iter(mention.meanings)) for mention in mentions])
        return lead | {"values": {kind: values or None for kind, values in settle(mentions, ways).items()}}

    def _ends_in_reply(self, line: str) -> bool:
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
        for reply in sorted(self.settings.scale, key=len, reverse=True):
            if found := re.search(rf"(?i)(?<!\w){re.escape(reply)}[\s.!)\]\"'”’|]*$", text):
                return re.sub(
                    r"(?i)(?:\W|\b(?:got|gave|reply|result|answer)\b){0,12}$", "", text[: found.start()]
                ), reply
        return text, None

    def _guess(self, text: str) -> Json:
        values, reply = self._split_reply(text)
        if reply is None:
            if len(sides := _ARROW.split(text, maxsplit=1)) < 2 or not sides[1].strip():
                self.phrases.guess(sides[0])  # a slip in a name, or in the reply, is the likelier fault
                raise self._no_reply()
            values, reply = sides[0], find(sides[1].strip(), dict.fromkeys(self.settings.scale), "reply")
        return {"values": self.phrases.guess(values), "reply": reply}

    def _no_reply(self) -> BadInput:
        return BadInput(
            f"A Guess needs its reply at the end: -> {listed(dict.fromkeys(self.settings.scale), 'or')}."
        )

    def _finding(self, source: str, text: str) -> Json:
        values, verdict = [*_ARROW.split(text, maxsplit=1), ""][:2]
        if source == "Informant" and not verdict:
            values, verdict = re.sub(r"(?i)^\W*(?:it[ 'i’]+s )?not\b", "", values), "wrong"
        finding, verdict = {"source": source, "values": self.phrases.plain(values)}, " ".join(words(verdict))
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
        sightings = {e.line or 0: e.fact for e in self.entries if isinstance(e.fact, Sighting)}
        of_type = Counter((fact.axes, fact.deck) for fact in sightings.values())
        doubtful = [n for n in self.unnumbered if of_type[sightings[n].axes, sightings[n].deck] > 1]
        if doubtful and self.settings.draw == "return":
            yield (
                f"No Investigation is named on {_lines(doubtful)}, so each such Lead counts as coming from "
                "one of its own. Leads dealt together need the same number."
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


def _lines(numbers: list[int]) -> str:
    shown = [*map(str, numbers[:8]), *([f"{len(numbers) - 8} more"] if len(numbers) > 8 else [])]
    return f"{'lines' if numbers[1:] else 'line'} {listed(shown)}"
