"""The form of rules while a host works on it. Nothing here saves: each button gives the form back, changed.

A button names its work in `_do`. The form is all the state there is, so it needs no scripts.
"""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Collection, Mapping
from contextlib import suppress

from fastapi import Response

from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.game import Json
from deerstalker.investigations import Settings
from deerstalker.investigations.settings import files
from deerstalker.investigations.settings.form import PRESETS, SettingsForm
from deerstalker.text.files import decode
from deerstalker.text.names import find
from deerstalker.text.prose import listed
from deerstalker.web.answers import saved_as
from deerstalker.web.pages.investigations import deck

SETTINGS = SettingsForm(Settings)
# Ready-made rules leave these alone, unless they are a pace: Alibis must not slow an evening's game.
PACE = {key for preset in PRESETS.values() for key in preset}


class Editor:
    """What was typed, over the rules that stand: a game's, or for a new game those of its pace."""

    form, shipped = SETTINGS, tuple(files.SHIPPED)

    def __init__(self, typed: Mapping[str, str], standing: Settings | None = None) -> None:
        self.typed, self.is_new = dict(typed), standing is None
        self.standing = standing or Settings.read(PRESETS.get(typed.get("preset", "days"), {}))
        self.pressed, _, self._which = self.typed.pop("_do", "").partition(" ")
        # What became of the button that was pressed.
        self.said, self.problem = "", ""
        self.trial: Json | None = None

    def proposed(self) -> Settings:
        with SETTINGS.by_label():
            current = None if self.is_new else self.standing.shown
            return self.standing.changed(SETTINGS.read(deck.as_setting(self.typed), current))

    def press(self) -> Response | None:
        """Do what the button asks. Only a file to keep is a response of its own."""
        try:
            match self.pressed:
                case "file":
                    saved = saved_as("rules.json")
                    return Response(files.write_rules(self.proposed()), 200, saved, "application/json")
                case "add":
                    self._add_card()
                case "remove":
                    rows = [row for n, row in enumerate(deck.rows_in(self.typed)) if str(n) != self._which]
                    self.typed = deck.with_rows(self.typed, rows)
                case "different" | "never":
                    self._add_limit(self.pressed)
                case "shipped":
                    name = find(self.typed.get("_shipped", ""), files.SHIPPED, "set of rules")
                    self._open(files.SHIPPED[name].read_text("utf-8"), () if name in PRESETS else PACE)
                case "open":
                    self._open(self._file())
        except DeerstalkerError as error:
            self.problem = error.message
        return None

    def shown(self) -> Json:
        """The deck's rows with their sample, or else with what is wrong."""
        typed, table, sample, fault = self.typed, self.standing.clue_types, None, ""
        if "_usual_deck" not in typed and typed.get("cards"):
            typed = deck.with_rows(typed | {"_usual_deck": ""}, typed["cards"].splitlines())
        try:
            rules = self.proposed()
            table, sample = rules.clue_types, deck.sample(rules)
        except DeerstalkerError as error:
            rules, fault = self.standing, error.message
            with suppress(DeerstalkerError):
                table = SETTINGS.read({"clue_types": typed.get("clue_types", "")}).get("clue_types", table)
        if "_usual_deck" not in typed or (sample and not rules.cards):
            typed = deck.fields_of(rules)
        leads = iter(sample.leads if sample else [])
        rows = [(row, next(leads, []) if row.strip() else []) for row in deck.rows_in(typed)]
        crime = sample and sample.crime
        return {"rows": rows, "usual": typed["_usual_deck"], "table": table, "crime": crime, "fault": fault}

    def _add_card(self) -> None:
        row = deck.new_row(self.typed)
        blank = {name: text for name, text in self.typed.items() if not name.startswith(("_new.", "_pick."))}
        self.typed = deck.with_rows(blank, [*filter(str.strip, deck.rows_in(self.typed)), row])
        self.said = f"Added {row}."

    def _add_limit(self, key: str) -> None:
        chosen = deck.within(self.typed, f"_{key}")
        if len(chosen) < (2 if key == "different" else 1):
            raise BadInput("Choose two Clue Types or more." if key == "different" else "Choose some values.")
        line = SETTINGS.fields[key].write([list(chosen) if key == "different" else chosen])
        self.typed = {name: text for name, text in self.typed.items() if not name.startswith(f"_{key}.")}
        self.typed[key] = "\n".join(dict.fromkeys([*self.typed.get(key, "").strip().splitlines(), line]))
        self.said = f"Added under {SETTINGS.fields[key].label}: {line}."

    def _file(self) -> str:
        """A chosen file comes as its bytes, since a browser would read it as UTF-8 and nothing else."""
        try:
            data = b64decode(self.typed.pop("_bytes", "")) or self.typed.get("_pasted", "").encode()
        except ValueError:
            raise BadInput("That file did not arrive whole. Open it again.") from None
        if len(data) > files.MAX_RULES_BYTES:
            raise BadInput(f"A rules file may have {files.MAX_RULES_BYTES:,} bytes at most.")
        return decode(data, "That file")

    def _open(self, text: str, kept: Collection[str] = ()) -> None:
        opened, typed = Settings.read(files.read_rules(text)), dict[str, str]()
        filled = {key: setting for key, setting in SETTINGS.fields.items() if key not in kept}
        for key, setting in filled.items():
            # What follows from the table is left blank, so that it goes on following it.
            follows = getattr(opened, key) is None and getattr(self.standing, key) is None
            usual = self.is_new and setting.typed.wide and opened.shown[key] == self.standing.shown[key]
            typed[key] = "" if follows or usual else setting.write(opened.shown[key])
        self.typed = deck.with_rows(self.typed, []) | typed | deck.fields_of(opened) | {"_pasted": ""}
        read = self.proposed()
        # A deck may be spelt in several ways.
        wanted, found = (rules.shown | {"cards": rules.deck} for rules in (opened, read))
        if lost := [setting.label for key, setting in filled.items() if wanted[key] != found[key]]:
            raise BadInput(f"The form cannot hold the file's {listed(lost)} exactly. Check before you save.")
        self.said = "The form now holds these rules. Nothing is saved yet."
