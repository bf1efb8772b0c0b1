"""The manual's limits are the code's. A line here is a row of the page, and the constants that it states."""

import re
from importlib import import_module
from pathlib import Path

import pytest

REFERENCE = Path(__file__).parents[1] / "docs/reference"

ROWS = """
A file, or standard input | text.files MAX_FILE_BYTES | cli.verify MAX_RECORD_BYTES
Steps | script.runtime.budget STEPS | odds.meter LIBRARY_STEPS | playground.limits STEPS
Memory | odds.meter MEMORY | playground.limits PROCESS_BYTES RESULT_BYTES
States that play can reach | script.procedures.graph STATE_BYTES | script.procedures.solver LIVE_STATE_BYTES
Procedures that call | script.procedures.stage MAX_CALLS_DEEP | script.runtime.decks MAX_CARDS
`deerstalker roll` | cli.roll MAX_TIMES | script.procedures.once MAX_WATCHED
A line of [notation] | notation.line MAX_LENGTH | notation.parser MAX_NESTING | notation.rolling MAX_ROLLED
Tuples within tuples | odds.outcome MAX_NESTING
A script | programs MAX_SOURCE
Outputs; printed text | programs MAX_OUTPUTS | script.runner MAX_PRINTED
Runs in a sweep | languages.sweeps MAX_RUNS | cli.simulate MAX_RUNS
Notes on a run | results MAX_NOTES
Nesting | script.runtime.values MAX_DEPTH
Dice notation, or a band | script.syntax.lexer MAX_LITERAL
Dice in a pool | odds.checks MAX_DICE
Explosions | odds.explosions EXPLOSION_DEPTH
The editor's trial run | script.editor.help TRIAL_STEPS
Calls under way at once | anydice.calls MAX_CALLS
Brackets and blocks | anydice.parser MAX_NESTING MAX_LOOPS
A number; a result of a die | anydice.numbers MAX_DIGITS
The fractions of one die | anydice.dice MAX_FRACTION_DIGITS
Time | playground.limits RUN_SECONDS HELP_SECONDS
An answer | playground.limits ANSWER_BYTES PAGE_BYTES
Printed text; controls | playground.limits PRINTED_CHARACTERS
The queue | playground.limits QUEUE WAIT_SECONDS
A name | schema MAX_NAME
A comment, reason or theory | schema MAX_TEXT
Co-hosts | referee.links MAX_COHOSTS
The log | referee.store MAX_LOG_BYTES RESERVE_BYTES
Steps by bots | referee.chores MAX_UNATTENDED_STEPS
A relayed move entered late | investigations.play.timeline MAX_EVENTS
Renamings and removals | referee.seats MAX_MENDS
A view | referee.seats LATEST_ANNOUNCEMENTS | investigations.play.apply LATEST_COMMENTS LATEST_RULINGS
A view | brindlewood.table.apply LATEST_ENTRIES | brindlewood.table.changes LATEST_WRONG_THEORIES
`points_to_win` | investigations.play.host MAX_POINTS
A line of a pasted table | investigations.settings.cells MAX_LINE
A thread pasted | investigations.reading.threads.comments MAX_THREAD MAX_COMMENTS
A thread pasted | investigations.reading.threads.posts MAX_HEADINGS
Evidence | investigations.reading.entries MAX_ENTRIES | investigations.reading.notes.files MAX_CHARACTERS
A line of notes | investigations.reading.notes.files MAX_LINE | investigations.reading.phrases MAX_WORDS
Distinct partial Crimes | deduction.solver STEPS
Crimes that the table can make | deduction.listing SMALL
Explanations | investigations.notebook REASON_STEPS CONFLICT_STEPS
Notes on the page | web.jobs.notebook MAX_NOTES MAX_PACKED
Others' claims | web.pages.investigations.notebook MAX_CLAIMS
One game by the real rules | investigations.lab.one_by_one MAX_GUESSES MAX_INVESTIGATIONS
Crimes, for a bot | investigations.notebook.position MAX_LISTED
Mysteries | brindlewood.table.mysteries MAX_MYSTERIES | brindlewood.table.state MAX_OPEN_MYSTERIES
Clues | brindlewood.table.mysteries MAX_CLUES
Suspects | brindlewood.table.mysteries MAX_SUSPECTS
A Clue, question or suspect | brindlewood.table.turn MAX_LINE
A Maven's sheet | brindlewood.table.mavens MAX_XP MAX_MOVES MAX_MOVE MAX_ITEMS MAX_PHRASE
Conditions | brindlewood.table.mavens MAX_CONDITIONS
A roll's modifier | brindlewood.table.rolls MAX_MODIFIER
The campaign | brindlewood.table.campaign MAX_NOTES MAX_PEOPLE | brindlewood.table.mavens MAX_FORMER
What the Keeper has prepared | brindlewood.table.preparation MAX_PREPARED
Finding what would change | brindlewood.hindrances PROBE_STEPS
Undo | brindlewood.table.apply MAX_UNDO
`theorize` | brindlewood.theorize MAX_CLUES MAX_COMPLEXITY
Advice on a page | web.pages.brindlewood.odds ADVICE_STEPS | web.jobs.theorize MAX_FIELD
A request's body | web.limits MAX_BODY_BYTES MAX_FORM_BYTES
Its nesting | web.api.common MAX_NESTING | web.limits BODY_SECONDS | web.pages.frame MAX_FIELDS
Requests from one address | web.limits BURST_SECONDS
Open streams | web.limits MAX_STREAMS MAX_STREAMS_AN_ADDRESS MAX_STREAMS_UNDER_SELECT
Sums being worked out | web.calculations MAX_WAITING MAX_WAITING_AN_ADDRESS
The wait for a sum's turn | web.calculations WAIT_SECONDS
An `Idempotency-Key` | referee.courier MAX_URL
Comments on a page | web.api.games MAX_COMMENTS_A_PAGE
Seats held by one browser | web.pages.cookies MAX_SEATS
Players' links | web.pages.cookies MAX_KEPT_LINKS
A request's waits | referee.patience SECONDS
The same for `/healthz` | referee.patience BRIEF_SECONDS
"""

UNITS = {"": 1, "million": 10**6, "billion": 10**9, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


def stated(start):
    page = (REFERENCE / "limits.md").read_text("utf-8")
    rows = " ".join(line for line in page.splitlines() if line.startswith(f"| {start}"))
    found = re.findall(r"(\d[\d,]*(?:\.\d+)?) ?(million|billion|[KMG]iB|)", rows)
    return {float(number.replace(",", "")) * UNITS[unit] for number, unit in found}


@pytest.mark.parametrize("line", ROWS.strip().splitlines())
def test_the_page_states_each_constant(line):
    start, *places = line.split(" | ")
    for module, *names in map(str.split, places):
        for name in names:
            assert getattr(import_module(f"deerstalker.{module}"), name) in stated(start), name
