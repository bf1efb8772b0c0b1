"""The total of a run of ranks, such as the middle three, for any dice or cards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import prod

from deerstalker.odds import tables
from deerstalker.odds.fold import fold
from deerstalker.odds.meter import spend, storage
from deerstalker.odds.packing import slot_bytes, unpack
from deerstalker.odds.roll import DieRoll, mix
from deerstalker.odds.sweep import Group, Sweep, denominator

_DOING = "totalling part of this pool"


def close_together(groups: Sequence[Group]) -> bool:
    """Whether a table with a slot for every total would be mostly full."""
    span = max([group.die.values[-1] for group in groups]) - min([group.die.values[0] for group in groups])
    return span < 64 + 8 * sum([len(group.die.values) for group in groups])


def packed_slice(groups: Sequence[Group], skip: int, keep: int) -> DieRoll:
    """The total of the `keep` dice that come after the highest `skip`."""
    sweep = Sweep([groups], descending=True, doing=_DOING)
    low, unkept = sweep.faces[-1], sweep.size - skip
    length = keep * (sweep.faces[0] - low) + 1
    spend(0, _DOING, keep * storage(length, sweep.bits) // 2)
    out_of = denominator(groups)
    width = slot_bytes(out_of)

    # Each position holds a table of how far the dice kept so far stand above the face in hand.
    open_: dict[int, int] = {sweep.start: 1}
    finished, previous = 0, sweep.faces[0]
    for face in sweep.faces:
        drop = (previous - face) * 8 * width
        open_ = {at: table << drop * max(0, unkept - sweep.left_in(at, 0)) for at, table in open_.items()}
        closed, previous = 0, face
        for lot in sweep.showing(face):
            sweep.pay(open_, lot)
            after: dict[int, int] = defaultdict(int)
            others = [other for other in sweep.lots if other is not lot]
            for at, table in open_.items():
                left, needed, tail = sweep.left(at, lot), sweep.left_in(at, 0) - unkept + keep, 0
                for count, ways in lot.draws(left):
                    if count < needed:
                        after[at - count * lot.unit] += table * ways
                    else:  # the slice is full, and the dice that are left may fall anywhere lower
                        tail += ways * lot.group.ways(left - count, lot.rest)
                if tail:
                    closed += table * (tail * prod([o.group.ways(sweep.left(at, o), o.rest) for o in others]))
            open_ = after
        finished += closed << keep * (face - low) * 8 * width
        open_ = sweep.merged(open_)
    return DieRoll(*tables.from_run(keep * low, unpack(finished, width, length)), out_of)


def sparse_slice(groups: Sequence[Group], skip: int, keep: int) -> DieRoll:
    """The same, where the faces lie too far apart to pack."""

    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        seen, total = state
        now = min(seen + count, skip + keep)
        return now, total + face * (max(now, skip) - max(seen, skip))

    ends = fold([groups], (0, 0), step, descending=True, doing=_DOING)
    return mix([total for _, total in ends], list(ends.values()), denominator(groups))
