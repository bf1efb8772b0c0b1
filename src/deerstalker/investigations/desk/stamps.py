"""The times that blogs, forums and chats put on comments."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_TH = r"(?:st|nd|rd|th)?"
_STAMP = re.compile(
    rf"""(?<![\w/.-])(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}},?\ )?
    (?: (?P<iso>\d{{4}}[-/.]\d\d?[-/.]\d\d?)
      | (?P<numbers>\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d))
      | (?P<worded>(?:\d\d?{_TH}[ -]{_MONTH}|{_MONTH}\ \d\d?{_TH})(?:,?[ -]\d{{4}})?)
      | (?P<recent>today|yesterday) )
    (?:T|,?\ (?:at\ |@\ |[-–—]\ )?)
    (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?
    (?:\ ?(?P<half>[ap])\.?m\b\.?)?
    (?:\ ?\(?(?P<utc>UTC|GMT|Z\b)?(?P<offset>[+−-]\d\d?(?::?\d\d)?\b)?
       (?-i:[A-Z]{{1,3}}T\b)?\)?)?""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Stamp:
    found: re.Match[str]

    @staticmethod
    def within(line: str) -> Stamp | None:
        found = _STAMP.search(line)
        return Stamp(found) if found else None

    @property
    def names_its_zone(self) -> bool:
        return bool(self.found["utc"] or self.found["offset"])

    def read(self, now: datetime, zone: timedelta, *, day_first: bool) -> datetime | None:
        """The time in UTC, or None if there is no such time. `zone` is for a stamp that names none."""
        found = self.found
        with suppress(ValueError, OverflowError):
            if found["offset"]:
                digits = found["offset"][1:].replace(":", "")
                hours, minutes = (digits, "0") if len(digits) < 3 else (digits[:-2], digits[-2:])
                zone = timedelta(hours=int(hours), minutes=int(minutes)) * (found["offset"][0] == "+" or -1)
            local = timezone(timedelta(0) if found["utc"] and not found["offset"] else zone)
            hour = int(found["hour"])
            hour = hour % 12 + 12 * (found["half"].lower() == "p") if found["half"] else hour
            clock = time(hour, int(found["minute"]), int(found["second"] or 0), tzinfo=local)
            day = self._day(now.astimezone(local).date(), day_first)
            return datetime.combine(day, clock).astimezone(UTC) if day.year >= 2000 else None
        return None

    def _day(self, today: date, day_first: bool) -> date:
        found = self.found
        if found["recent"]:
            return today - timedelta(days=found["recent"].lower() == "yesterday")
        text = found["iso"] or found["numbers"] or found["worded"]
        numbers = [int(number) for number in re.findall(r"\d+", text)]
        if found["iso"]:
            return date(*numbers)
        if found["numbers"]:
            day, month = numbers[:2] if day_first else numbers[1::-1]
            return date(numbers[2] + 2000 * (numbers[2] < 100), month, day)
        month = next(n for n, name in enumerate(_MONTHS, 1) if name in text.lower())
        return date(numbers[1] if numbers[1:] else today.year - (month > today.month + 1), month, numbers[0])
