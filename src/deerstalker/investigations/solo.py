"""A solo game: one Crime, played by typed commands, and scored in days."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from math import ceil
from typing import TYPE_CHECKING, Any, Protocol

from deerstalker.errors import BadInput, DeerstalkerError, Refused
from deerstalker.game import Chance, Json
from deerstalker.game.memory import START, Sitting
from deerstalker.investigations.game import GAME
from deerstalker.investigations.ideas import Settings
from deerstalker.investigations.ideas.gear import TARGETED
from deerstalker.investigations.ideas.stats import STATS
from deerstalker.investigations.reading.phrases import Phrases
from deerstalker.investigations.settings.typed import span
from deerstalker.investigations.shapes import hands
from deerstalker.investigations.shapes.cards import in_words
from deerstalker.investigations.words.evidence import finding_line, guess_line, lead_line
from deerstalker.investigations.words.rulebook import PEGS, replies
from deerstalker.text.names import find, fitting
from deerstalker.text.prose import counted, listed

if TYPE_CHECKING:
    from deerstalker.investigations.notebook import Notebook

YOU = "You"
DAY = timedelta(days=1)


class Screen(Protocol):
    """Where a solo game is shown."""

    def say(self, text: str, *, indent: str = "") -> None:
        """Show a line. If it has to be wrapped, the rest of it has this indent."""

    def complain(self, text: str) -> None: ...

    def show(self, book: Notebook) -> None: ...


class Solo:
    """The commands of a solo game. Each takes the rest of the line."""

    def __init__(self, settings: Mapping[str, Any], seed: int, screen: Screen) -> None:
        self.settings = Settings.read({**settings, "on_solve": "stop"})
        self.sitting = Sitting(GAME, [YOU], self.settings.stored(), Chance(seed))
        self.screen = screen
        self.finished = False
        self.phrases = Phrases(self.settings)
        self.commands: dict[str, Callable[[str], None]] = {
            "guess": self.guess,
            "wait": self.wait,
            "notebook": self.notebook,
        }
        if self.settings.gear_rate:
            self.commands["use"] = self.use
        if self.settings.stat_points:
            self.commands["spread"] = self.spread
        self.commands |= {"help": self.help, "quit": self.quit}

    @property
    def solution(self) -> str:
        return ", ".join(self.sitting.state.crime.values.values())

    @property
    def day(self) -> int:
        return (self.sitting.now - START) // DAY

    def obey(self, line: str) -> None:
        word, rest = [*line.split(maxsplit=1), "", ""][:2]
        word = {"?": "help", "exit": "quit"}.get(word.casefold(), word.rstrip(":"))
        if not word or word.startswith("#"):
            return
        told = len(self.sitting.events)
        try:
            starting = [name for name in self.commands if name.startswith(word.casefold())]
            self.commands[starting[0] if len(starting) == 1 else find(word, self.commands, "command")](rest)
        except DeerstalkerError as error:
            self.screen.complain(error.message)
        for event in self.sitting.events[told:]:
            self.tell(event)

    def tell(self, event: Json) -> None:
        match event["type"]:
            case "lead_sent":
                self.screen.say(lead_line(event["lead"]), indent="  ")
            case "found":
                self.screen.say(finding_line(event["finding"], self.settings.clue_types), indent="  ")
            case "opened" if event["new_deck"]:
                self.screen.say("The deck has run out. Later Leads come from a new one, with new decoys.")
            case "guessed":
                self.screen.say(guess_line(event), indent="  ")
            case "gear_gained":
                dropped = f", and drop your {listed(event['discarded'])}" if event["discarded"] else ""
                self.screen.say(f"You find Gear instead of a Lead: {event['gear']}{dropped}.")
            case "gear_used" if event["gear"] == "Fingerprint Kit":
                self.screen.say("Your next Guess will be told its exact number of matches.")
            case "stats_spread":
                self.screen.say(
                    ", ".join(f"{stat.title()} {points}" for stat, points in event["stats"].items()) + "."
                )
            case "cooled":
                self.screen.say("You may guess again.")
            case "game_ended":
                guesses = len(self.sitting.view(YOU)["me"]["guesses"])
                self.screen.say(
                    f"Solved in {counted(self.day, 'day')}, with {counted(guesses, 'Guess', 'Guesses')}."
                )
                self.finished = True

    def guess(self, text: str) -> None:
        values = self.phrases.guess(text)
        if (moment := self.sitting.view(YOU)["me"]["may_guess_at"]) is None:
            raise Refused("You have no Guesses left. Type quit to see the Crime.")
        allowed = datetime.fromisoformat(moment)
        if allowed > self.sitting.now:
            raise Refused(f"It is too soon to guess. Wait until day {ceil((allowed - START) / DAY)}.")
        self.sitting.act(YOU, {"type": "guess", "values": values})

    def wait(self, text: str) -> None:
        if text:
            raise BadInput("Type wait by itself: one day passes each time.")
        tomorrow = self.sitting.now + DAY
        while self.sitting.now < tomorrow:
            investigation = self.sitting.view(YOU)["investigation"]
            if investigation and not investigation["tally"]:
                self.sitting.act(
                    YOU, {"type": "propose", "assignment": {YOU: hands.hand_of(investigation["labels"])}}
                )
            if self.settings.min_open_hours < 1:  # rather than a flood of Leads, one a day
                self.sitting.now = tomorrow
            self.sitting.step(tomorrow)
        self.screen.say(f"Day {self.day}.")

    def notebook(self, _: str) -> None:
        if self.settings.notebook == "off":
            raise Refused("This game is played without the notebook.")
        # A game without the notebook never loads numpy.
        from deerstalker.investigations.notebook import deduce

        book = deduce(self.sitting.view(YOU))
        for entry in book.evidence.entries:
            self.screen.say(entry.text, indent="  ")
        self.screen.show(book)

    def use(self, text: str) -> None:
        if not (held := self.sitting.view(YOU)["gear"]["held"][YOU]):
            raise Refused("You hold no Gear.")
        words = text.split() or [""]
        size = 2 if words[1:] and fitting(" ".join(words[:2]), held) else 1
        gear, rest = (
            find(" ".join(words[:size]), set(held), "Gear of yours called", partly=True),
            " ".join(words[size:]),
        )
        details: Json = {}
        if gear in TARGETED:
            raise Refused(f"There is no rival to use {gear} on.")
        if gear == "Informant":
            details = {"clue_type": find(rest, self.settings.clue_types, "Clue Type", partly=True)}
        elif gear != "Fingerprint Kit":
            details = {"values": self.phrases.guess(rest) if gear == "Warrant" else self.phrases.plain(rest)}
        self.sitting.act(YOU, {"type": "use_gear", "gear": gear, **details})

    def spread(self, text: str) -> None:
        if len(points := re.findall(r"[^\s,]+", text)) != len(STATS) or not "".join(points).isdecimal():
            raise BadInput("Give three numbers: your Insight, Legwork and Clout.")
        if self.sitting.view(YOU)["stats"]["spreads"]:
            raise Refused("Your stats are set for this Crime.")
        self.sitting.act(YOU, {"type": "spread", **dict(zip(STATS, points, strict=True))})

    def help(self, _: str) -> None:
        settings = self.settings
        self.screen.say("")
        for kind, values in settings.clue_types.items():
            self.screen.say(f"{kind}: {', '.join(values)}", indent="  ")
        self.screen.say("")
        if settings.leads == "on" and settings.cards:
            self.screen.say("Leads come from this deck, and the same one can come again:")
            for card in settings.cards:
                self.screen.say(in_words(card), indent="  ")
        elif settings.leads == "on":
            self.screen.say(
                "A Lead shows two values. At least one is right, and the same Lead can come again."
            )
        self.screen.say(
            PEGS
            if settings.reply_rule == "pegs"
            else f"A Guess is told how many of its values are right: {', '.join(replies(settings.scale))}."
        )
        self.screen.say(f"After a Guess you must wait {span(settings.guess_cooldown_hours)} for the next.")
        if settings.guess_limit:
            self.screen.say(f"You have {counted(settings.guess_limit, 'Guess', 'Guesses')} in all.")
        self.screen.say("")
        self.screen.say(
            f"guess {', '.join(kind.upper() for kind in settings.guessed)}  (part of a name will do)",
            indent="  ",
        )
        leads = "a Lead" if settings.leads_each == 1 else f"{settings.leads_each} Leads"
        self.screen.say(
            "wait      a day passes" + (f" and brings {leads}" if settings.leads == "on" else ""), indent="  "
        )
        self.screen.say("notebook  see what your evidence proves", indent="  ")
        if "use" in self.commands:
            self.screen.say(
                "use GEAR  as in: use informant CLUE TYPE, use glass LEAD, use kit, use warrant GUESS",
                indent="  ",
            )
        if "spread" in self.commands:
            self.screen.say(
                f"spread INSIGHT, LEGWORK, CLOUT  ({settings.stat_points} points, at most 2 each)",
                indent="  ",
            )
        self.screen.say("help      show this again", indent="  ")
        self.screen.say("quit      give up and see the Crime", indent="  ")

    def quit(self, _: str) -> None:
        self.finished = True
