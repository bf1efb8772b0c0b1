"""The pieces that a procedure is cut into.

A state is a tuple: the number of a place, and then the variables that will still be read. Three numbers are
kept for the ways that play ends.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from deerstalker.script.syntax.kinds import ANY

ENDED = 0  # with a result
DROPPED = 1  # by require
ROLLED = 2  # with a roll, which gives the result


class Block:
    """Lines that run with no verb among them. Every way through them returns or jumps."""

    def __init__(self) -> None:
        self.lines: list[Any] = []
        self.jumps: list[Jump] = []
        self.reads: set[str] = set()  # the variables that it may read before it assigns them
        self.steps = 0
        self.live: set[str] = set()  # those, and the ones that are read after it
        self.only: set[str] | None = None  # the variables that pass through it, if not all do
        self.sources = 0
        self.stops = False  # whether play stops here, so that equal states can merge


class Jump(NamedTuple):
    to: Block
    indent: str
    assigned: frozenset[str]
    turns: str  # where it enters a counted loop: for how many turns


class Place(Block):
    """Where play stops: a verb, a `segment` or its `end`, a `while`, a `for` or its `turn`, or a `pause`."""

    def __init__(self, number: int, verb: str, node: Any, depth: int) -> None:
        super().__init__()
        self.number, self.verb, self.node, self.stops = number, verb, node, True
        self.depth = depth  # how many loops hold it whose turns are part of a state
        self.onward = Block()
        self.ask = ""  # the Python that says what the verb is asked for
        self.questions = ("None", "None")  # what is asked of its answer, and of every card of its deck
        self.narrowed = ""  # what is asked of a throw once the `settled` variables are known
        self.settled: list[str] = []
        self.reading = Block()  # what turns each answer into `readings`, which play goes on with instead
        self.readings: list[str] = []
        self.has_plain_readings = False  # whether equal ones are sure to be the same
        self.subject = ""  # the variable that holds its deck, or its options
        self.name, self.kind = "", ANY  # the variable that takes the answer
        self.last = number  # for a loop, the last place in it
        self.enter: Place | None = None  # for a turn, the way into its loop
        self.variables: list[str] = []  # what each part of a state holds
        self.is_bundled = False  # whether its last part holds several
        self.is_shared: bool | None = None  # whether all calls can share its questions, once that is known
        self.is_last_draw = False
        self.is_tallied = False  # whether its answer is a tally of the faces, in place of their list
        # For a segment: its first block, its end, the variables that it changes, and those that it adds to.
        self.inside = Block()
        self.end: Any = None
        self.stored: set[str] = set()
        self.sums: set[str] = set()
        self.is_in_any_order = False  # whether it was cut in the hope that it does nothing but add
        self.is_one_segment = False  # for the way into a loop: whether its body is just that
        self.adds_to = 0  # and where a state holds the one variable that its turns add to, if they do no more
