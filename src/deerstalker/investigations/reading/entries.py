"""What one player knows of one Crime: its JSON form, and the same in numbers for the arithmetic."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, create_model

from deerstalker.deduction.facts import Axes, Count, Overlap
from deerstalker.errors import BadInput, TooMuchWork
from deerstalker.game import Json
from deerstalker.investigations.ideas import MARKS, Settings
from deerstalker.investigations.play.hooks import Mark
from deerstalker.investigations.settings.core import by_clue_type, remembered
from deerstalker.investigations.settings.pegs import read_pegs
from deerstalker.investigations.shapes import LabelText, Values, title_of
from deerstalker.investigations.words.evidence import finding_line, guess_line, lead_line
from deerstalker.schema import Form, Name, checked
from deerstalker.text.names import find, fold
from deerstalker.text.prose import listed

MAX_ENTRIES = 2000
# The settings that notes may give in any case and spacing.
_WORDS = ("decoys", "draw", "guess_fields", "reply_rule")


def _word(value: Any) -> str:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    if not isinstance(value, str):
        raise ValueError("should be a name or a whole number")
    return value


Word = Annotated[Name, BeforeValidator(_word)]
_listed = BeforeValidator(lambda value: [value] if isinstance(value, str | int | float) else value)
_Shown = Annotated[list[Word] | None, _listed]
_AnyOf = Annotated[list[Word], Field(min_length=1), _listed]


class _Entry(Form):
    ignore: bool = False


class _UnmarkedLead(_Entry):
    """One delivered Lead. A list of values is a vague one, and null a smudged one."""

    investigation: Word
    values: dict[Name, _Shown]
    label: LabelText | None = None
    title: LabelText | None = None
    says: Literal["not"] | None = None
    deck: Annotated[int, Field(ge=1)] = 1
    deal: Annotated[int, Field(ge=1)] = 1
    source: Name | None = Field(None, alias="from")
    shown: bool = False


def _field_for(mark: Mark) -> Any:
    return (bool, False) if True in mark.words else (Literal[*mark.words] | None, None)


_Lead = create_model("Lead", __base__=_UnmarkedLead, **{mark.key: _field_for(mark) for mark in MARKS})


class _Guess(_Entry):
    values: dict[Name, Word]
    reply: Word
    by: Name | None = None


class _Finding(_Entry):
    """Something certain: whether these values are all `right`, or how many `matches` they have.

    A list of values matches if the Crime has any of them.
    """

    values: Annotated[dict[Name, _AnyOf], Field(min_length=1)]
    right: bool | None = None
    matches: Annotated[int, Field(ge=0)] | None = None
    source: Name = "Finding"


class _File(Form):
    settings: Json = Field(default_factory=dict)
    clue_types: Any = None
    lead_types: Any = None
    leads: list[Any] = Field(default_factory=list)
    guesses: list[Any] = Field(default_factory=list)
    findings: list[Any] = Field(default_factory=list)
    # A view's `me` has these as well.
    name: Any = None
    may_guess_at: Any = None


class Reading(NamedTuple):
    """What a Lead showed: for each of its Clue Types, the values that the Possible Lead may have."""

    shown: tuple[tuple[int, ...], ...]
    marks: tuple[tuple[str, Any], ...] = ()


class Sighting(NamedTuple):
    """A Lead. Within one deck and `group`, sightings are of different Leads unless they share a `label`."""

    title: str
    axes: Axes
    deck: int
    group: tuple[str, int] | None
    label: str | None
    reading: Reading


@dataclass(frozen=True)
class Entry:
    """One piece of evidence, and where to find it: in the list named `part`, or on a line of notes."""

    fact: Sighting | Count
    part: str
    number: int
    text: str
    line: int | None = None

    @property
    def place(self) -> str:
        return f"line {self.line}" if self.line else f"{self.part}, entry {self.number}"

    def to_dict(self) -> Json:
        place = {"line": self.line} if self.line else {}
        return {"in": self.part, "entry": self.number, "text": self.text, **place}


@dataclass(frozen=True)
class Evidence:
    settings: Settings
    entries: tuple[Entry, ...]
    # How anything doubtful was read.
    notes: tuple[str, ...] = ()

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.settings.clue_types.values()))


def read_evidence(data: Any, overrides: Mapping[str, Any] | None = None) -> Evidence:
    """Evidence from its JSON form, or from the whole of a player's view."""
    if isinstance(data, dict) and "me" in data:
        if not isinstance(data["me"], dict):
            raise BadInput("This is the view of someone with no seat, and it holds no evidence.")
        data = {key: value for key, value in data["me"].items() if key in _File.model_fields}
    file = checked(_File, data)
    table = {key: value for key in ("clue_types", "lead_types") if (value := getattr(file, key)) is not None}
    settings = read_settings(file.settings | table | dict(overrides or {}))
    require_few_enough(len(file.leads) + len(file.guesses) + len(file.findings))
    entries = []
    for part in ("leads", "guesses", "findings"):
        for number, raw in enumerate(getattr(file, part), 1):
            try:
                entries.append(read_entry(settings, part, number, raw))
            except BadInput as error:
                raise BadInput(f"{part}, entry {number}: {error.message}") from None
    return Evidence(settings, tuple(filter(None, entries)))


def require_few_enough(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooMuchWork(f"There is too much evidence: the notebook takes {MAX_ENTRIES:,} entries at most.")


def read_settings(settings: Json) -> Settings:
    typed = {name: fold(word) for name in _WORDS if isinstance(word := settings.get(name), str)}
    return remembered(Settings, settings | typed)


def read_entry(
    settings: Settings, part: str, number: int, raw: Any, line: int | None = None, *, headed: bool = True
) -> Entry | None:
    """An entry of `leads`, `guesses` or `findings`, or None if it is switched off.

    A Lead that is not `headed` has a made-up Investigation, which its text leaves out.
    """
    if isinstance(raw, dict) and raw.get("ignore") is True:
        return None
    fact: Sighting | Count
    if part == "leads":
        fact, text = _lead(settings, raw, headed)
    else:
        fact, text = _guess(settings, raw) if part == "guesses" else _finding(settings, raw)
    return Entry(fact, part, number, text, line)


def _lead(settings: Settings, raw: Any, headed: bool) -> tuple[Sighting, str]:
    lead, table = checked(_Lead, raw), settings.clue_types
    named = by_clue_type(settings, lead.values)
    title = _title(settings, named, lead.title, lead.label, lead.says)
    card = settings.titles[title][0]
    # A Smudge takes one value, which may be the only one.
    if [] in named.values() or (len(named) > 1 and not any(named.values())):
        raise BadInput("A Lead shows at least one value, and a list of values cannot be empty.")
    shown = {kind: [find(value, table[kind], kind) for value in named[kind] or ()] for kind in card.kinds}
    sides = tuple(tuple(sorted({table[k].index(v) for v in shown[k] or table[k]})) for k in shown)
    marks = tuple((mark.key, value) for mark in MARKS if (value := mark.on(vars(lead))))
    group = (lead.investigation, lead.deal) if settings.draw == "return" else None
    label = f"{lead.investigation}:{fold(lead.label)}" if lead.label else None
    sighting = Sighting(title, axes_of(settings, shown), lead.deck, group, label, Reading(sides, marks))
    written = vars(lead) | {"values": {kind: values or None for kind, values in shown.items()}}
    written |= {"title": title if settings.cards else None, "says": card.says}
    return sighting, lead_line(written if headed else written | {"investigation": None})


def titles_showing(settings: Settings, kinds: Collection[str]) -> list[str]:
    return [title for title, cards in settings.titles.items() if cards[0].shows.keys() == set(kinds)]


def _title(
    settings: Settings, kinds: Collection[str], title: str | None, label: str | None, says: str | None
) -> str:
    """The title of a Lead, from whatever is known of it."""
    if not (fitting := titles_showing(settings, kinds)):
        raise not_a_lead_type(settings, kinds)
    if title:
        # Clue Types that stand for a title may come in any order.
        spelt = [each for each in fitting if _parts(each) == _parts(title)]
        title = spelt[0] if len(spelt) == 1 else find(title, settings.titles, "title")
        if title not in fitting:
            raise BadInput(
                f"{title} shows {listed(settings.titles[title][0].kinds)}, and not {listed(kinds)}."
            )
        fitting = [title]
    elif label and fitting[1:]:
        unnumbered = fold(re.sub(r" \d+( \([^()]*\))*$", "", label))
        fitting = [each for each in fitting if fold(each) == unnumbered] or fitting
    if not (saying := [each for each in fitting if says in (None, settings.titles[each][0].says)]):
        raise BadInput(f"A Lead of {listed(fitting, 'or')} says what was named, and cannot say 'not'.")
    if saying[1:]:
        raise BadInput(f"This Lead could be {listed(saying[:8], 'or')}. Give its title.")
    return saying[0]


def _parts(title: str) -> list[str]:
    return sorted(map(fold, re.split("(?i) and ", title)))


def not_a_lead_type(settings: Settings, kinds: Iterable[str]) -> BadInput:
    types = dict.fromkeys(title_of(card.kinds) for card in settings.deck)
    known = "; ".join(list(types)[:12]) or "none"
    return BadInput(f"{listed(kinds) or 'Nothing'} is not a Lead type. The Lead types are: {known}.")


def axes_of(settings: Settings, kinds: Iterable[str]) -> Axes:
    return tuple(map(list(settings.clue_types).index, kinds))


def _guess(settings: Settings, raw: Any) -> tuple[Count, str]:
    guess = checked(_Guess, raw)
    values = settings.guess(guess.values)
    if settings.reply_rule == "count":
        reply = find(guess.reply, dict.fromkeys(settings.scale), "reply")
        fact = Count(numbered(settings, values), reply_bits(settings)[reply])
    else:
        pegs, fits = read_pegs(guess.reply, len(values)), tokens(settings, values)
        reply, allowed = str(pegs), 1 << pegs.black if fits or not pegs.white else 0
        fact = Count(numbered(settings, values), allowed, Overlap(fits, sum(pegs)) if fits else None)
    return fact, guess_line({"values": values, "reply": reply})


def tokens(settings: Settings, guess: Values) -> tuple[tuple[int, ...], ...]:
    """For each value of the table, a bit for each namesake in a Guess. Empty if no peg can be white."""
    bits: dict[str, int] = {}
    for place, value in enumerate(guess.values()):
        bits[fold(value)] = bits.get(fold(value), 0) | 1 << place
    fits = tuple(
        tuple(bits.get(fold(value), 0) if kind in guess else 0 for value in column)
        for kind, column in settings.clue_types.items()
    )
    own = sum(bit.bit_count() for row in fits for bit in row) == len(guess)
    return () if own else fits


def reply_bits(settings: Settings) -> dict[str, int]:
    """For each reply, a bit for each number of matches that draws it."""
    bits = dict.fromkeys(settings.scale, 0)
    for matches, reply in enumerate(settings.scale):
        bits[reply] |= 1 << matches
    return bits


def _finding(settings: Settings, raw: Any) -> tuple[Count, str]:
    finding = checked(_Finding, raw)
    table, given = settings.clue_types, by_clue_type(settings, finding.values)
    values = {k: list(dict.fromkeys(find(v, table[k], k) for v in given[k])) for k in table if k in given}
    if (finding.right is None) == (finding.matches is None):
        raise BadInput("A finding has either right (true or false) or matches (a number).")
    if (finding.matches or 0) > len(values):
        raise BadInput(f"{len(values)} values cannot have {finding.matches} matches.")
    every = 1 << len(values)
    if finding.matches is not None:
        allowed = 1 << finding.matches
    elif finding.right:
        allowed = every
    else:
        allowed = every - 1
    axes = zip(axes_of(settings, values), values.items(), strict=True)
    pairs = tuple((axis, table[kind].index(value)) for axis, (kind, any_of) in axes for value in any_of)
    return Count(pairs, allowed), finding_line(vars(finding) | {"values": values}, table)


def numbered(settings: Settings, values: Values) -> tuple[tuple[int, int], ...]:
    table = enumerate(settings.clue_types.items())
    return tuple((axis, column.index(values[kind])) for axis, (kind, column) in table if kind in values)


def named(settings: Settings, kinds: Iterable[str], numbers: Iterable[Any]) -> Values:
    return {kind: settings.clue_types[kind][number] for kind, number in zip(kinds, numbers, strict=True)}
