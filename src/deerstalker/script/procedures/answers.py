"""What a verb can give, with the ways for each. Answers that a procedure cannot tell apart are given once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import comb, gcd, prod
from operator import sub
from typing import Any, NamedTuple, TypeAlias

from deerstalker.errors import DeerstalkerError, TooMuchWork
from deerstalker.odds import DicePool, DieRoll, Hand, Roll, pool_of
from deerstalker.odds.kernels.faces import Group
from deerstalker.odds.meter import spend
from deerstalker.odds.outcome import Outcome, in_order
from deerstalker.odds.pool import Pool, add_up, totalled
from deerstalker.odds.roll import roll_of
from deerstalker.odds.weights import tables
from deerstalker.script.explain import MISUSES
from deerstalker.script.procedures import throws
from deerstalker.script.procedures.states import Freezer
from deerstalker.script.runtime.decks import Pile
from deerstalker.script.runtime.origins import dice_in
from deerstalker.script.syntax.kinds import ANY, INT, LIST, SHORT, SMALL, Surprise, holding, kind_of_all

_MANY = 100  # throws
_DRAWING = "drawing these cards"

Cut: TypeAlias = tuple[Any, Any, bool]  # the two ends of a slice, and whether the list is sorted downwards


class Answers(NamedTuple):
    values: Sequence[Any]
    weights: Sequence[int]
    total: int
    kind: int


class Questions:
    """What is asked of a throw: see `views`. With none of these, every face matters."""

    def __init__(
        self,
        ask: Callable[[Outcome], Any] | None = None,
        runs: bool = False,
        ends: Sequence[Cut] = (),
        total: Cut | None = None,
        sets: bool = False,
    ) -> None:
        self.ask, self.runs, self.ends, self.total, self.sets = ask, runs, ends, total, sets
        self._answers: dict[Outcome, Any] = {}
        self._codes: dict[Any, tuple[dict[Outcome, int], int]] = {}
        self.reached: dict[Any, Any] = {}  # for `throws.distinct`
        self._tallied: tuple[Roll, DieRoll] | None = None  # the latest die, and its tally
        self._about: dict[Any, tuple[int, bool]] = {}

    def about(self, cards: tuple[Outcome, ...], freezer: Freezer) -> tuple[int, bool]:
        """The kind of these cards, and whether some of them are alike."""
        if (found := self._about.get(cards)) is None:
            merges = (
                self.ask
                and not self.ends
                and len(_merged(cards, [1] * len(cards), self, freezer)[0]) < len(cards)
            )
            found = self._about[cards] = kind_of_all(cards), bool(merges)
        return found

    def tally(self, face: Outcome, freezer: Freezer) -> int:
        tallies = (face,) if self.total else self.answer(face, freezer)[0]
        if len(tallies) != 1 or type(tallies[0]) is not int:
            raise Surprise  # and the list itself will show what is wrong
        return tallies[0]

    def tally_of(self, die: Roll, freezer: Freezer) -> DieRoll:
        if self.total and type(die) is DieRoll:
            return die
        if self._tallied is None or self._tallied[0] is not die:
            spend(20 * len(die.values), "sorting these faces")
            tallies = [self.tally(face, freezer) for face in die.values]
            self._tallied = die, DieRoll(*tables.tally(tallies, die.weights), die.denominator)
        return self._tallied[1]

    def codes(self, faces: Sequence[Outcome], size: int, freezer: Freezer) -> tuple[dict[Outcome, int], int]:
        """A code for each face such that throws of `size` with one sum answer alike, and how many tallies."""
        if (found := self._codes.get(key := (tuple(faces), size := size | 63))) is None:
            found = self._codes[key] = self._coded(faces, size, freezer)
        spend(3 * len(faces), "sorting these faces")
        return found

    def _coded(self, faces: Sequence[Outcome], size: int, freezer: Freezer) -> tuple[dict[Outcome, int], int]:
        spend(20 * len(faces), "sorting these faces", 100 * len(faces))
        answers = [self.answer(face, freezer) for face in faces]
        kinds: dict[Any, int] = {}
        numbers, run = [], 0
        for at, answer in enumerate(answers):
            run += self.runs and at > 0 and answer != answers[at - 1]
            numbers.append(kinds.setdefault((answer[1], run), len(kinds)))
        if len(kinds) > 8:  # few throws would share a code, so a short one will do
            rows = [(tallies, number) for (tallies, _), number in zip(answers, numbers, strict=True)]
            return _by_kind(faces, rows, size)
        codes, unit = [(size + 1) ** number for number in numbers], (size + 1) ** len(kinds)
        width, tallies = max([len(tallies) for tallies, _ in answers], default=0), len(kinds) - 1
        for column in zip(*[tallies or (0,) * width for tallies, _ in answers], strict=True):
            low = min(column)
            codes = [code + (tally - low) * unit for code, tally in zip(codes, column, strict=True)]
            unit *= size * (max(column) - low) + 1
            tallies += max(column) > low
        return dict(zip(faces, codes, strict=True)), tallies

    def answer(self, face: Outcome, freezer: Freezer) -> tuple[tuple[int, ...], Any]:
        """A face's tallies and its marks. A face that a question fails on is like no other."""
        if face not in self._answers:
            self._answers[face] = (), (Questions, face)
            try:
                *counted, marks = self.ask(face) if self.ask else (None, None)
                tallies: Any = tuple(counted)
            except TooMuchWork:
                raise
            except (DeerstalkerError, *MISUSES):
                tallies = None
            if tallies is not None and kind_of_all(tallies) == INT:
                self._answers[face] = tallies, marks and freezer.freeze(marks)
        return self._answers[face]  # type: ignore[no-any-return]

    def reach(self, size: int) -> tuple[int, int]:
        """How many of the highest faces are looked at, and how many of the lowest."""
        counts = [0, 0]
        for start, stop, downwards in self.ends:
            if not {type(start), type(stop)} <= {int, type(None)}:
                return size, 0
            if (start or 0) < 0 and (stop or -1) < 0 and stop != 0:
                counts[downwards] = max(counts[downwards], -start)
            elif (start or 0) >= 0 and stop is not None and stop >= 0:
                counts[not downwards] = max(counts[not downwards], stop)
            else:
                return size, 0
        return counts[0], counts[1]


def _by_kind(faces: Sequence[Outcome], rows: Sequence[Any], size: int) -> tuple[dict[Outcome, int], int]:
    kinds: dict[Any, int] = {}
    numbers = [kinds.setdefault(row, len(kinds)) for row in rows]
    spend(len(faces) * len(kinds) * size.bit_length() // 200, "sorting these faces")
    return {face: (size + 1) ** number for face, number in zip(faces, numbers, strict=True)}, len(kinds)


def _kind(roll: Roll) -> int:
    return _kind_of_totals(roll.values) if type(roll) is DieRoll else kind_of_all(roll.values)


def _kind_of_totals(rising: Sequence[int]) -> int:
    return INT if rising[0] > -SMALL and rising[-1] < SMALL else ANY


def rolled(asked: Sequence[Any], questions: Questions, freezer: Freezer) -> Answers:
    roll = totalled(asked[-1])
    if len(asked) == 2:
        roll = pool_of(asked[0], roll).sum() if asked[0] != 1 else roll
    values, weights, total = roll.values, roll.weights, roll.denominator
    if questions.ask and not questions.ends:
        values, weights = _merged(values, weights, questions, freezer)
        if total < SMALL and (common := gcd(*weights)) > 1:  # which long loops would multiply up
            weights, total = tuple([ways // common for ways in weights]), total // common
    return Answers(values, weights, total, _kind(roll))


def _merged(faces: Sequence[Outcome], weights: Sequence[int], questions: Questions, freezer: Freezer) -> Any:
    kinds: dict[Any, list[Any]] = {}
    last, run = None, 0
    for face, weight in zip(faces, weights, strict=True):
        answer = questions.answer(face, freezer)
        run, last = run + (questions.runs and answer != last), answer
        kinds.setdefault((answer, run), [face, 0])[1] += weight
    return tuple([face for face, _ in kinds.values()]), tuple([weight for _, weight in kinds.values()])


def groups_of(asked: Sequence[Any]) -> Sequence[Group]:
    """The dice of a throw."""
    if type(asked[0]) is int:
        return [Group(totalled(asked[1]), asked[0])]
    groups = [
        group
        for part in asked
        for group in (dice_in(part) or part.groups if isinstance(part, Pool) else [Group(part, 1)])
    ]
    return groups if len(groups) == 1 else DicePool(groups).groups


def are_many(groups: Sequence[Group]) -> bool:
    """Whether listing every throw would take longer than finding which of them differ."""
    sizes = [(min(group.count, _MANY), min(len(group.die.values), _MANY)) for group in groups]
    return prod([comb(count + sides - 1, count) for count, sides in sizes]) >= _MANY


def thrown(groups: Sequence[Group], questions: Questions, freezer: Freezer) -> Answers:
    size = sum([group.count for group in groups])
    faces = groups[0].die.values if len(groups) == 1 else in_order({f for g in groups for f in g.die.values})
    kind = kind_of_all(faces)
    cut = questions.total
    if not size:
        found: throws.Throws = [()], [1]
    elif cut and kind == INT and {type(cut[0]), type(cut[1])} <= {int, type(None)}:
        places = range(size)[cut[0] : cut[1]] or range(0)
        found = throws.totalled(groups, range(size - places.stop, size - places.start) if cut[2] else places)
    elif questions.sets and len(groups) == 1:
        found = throws.by_sets(groups[0], questions.codes(faces, size, freezer)[0])
    elif questions.ask and not questions.sets:
        found = throws.distinct(
            groups, *questions.codes(faces, size, freezer), *questions.reach(size), questions.reached
        )
    else:
        found = throws.distinct(groups, dict.fromkeys(faces, 0), 0, size, 0, {})
    return Answers(*found, sum(found[1]), holding(LIST, kind) if size <= SHORT else ANY)


def tallied(groups: Sequence[Group], questions: Questions, freezer: Freezer) -> Answers:
    """The roll of the one tally that is asked for."""
    if not any(group.count for group in groups):
        return Answers((0,), (1,), 1, INT)
    dice = [Group(questions.tally_of(group.die, freezer), group.count, group.cards) for group in groups]
    roll = Hand(dice, dice[0].count).sum() if dice[0].cards else add_up(dice)
    return Answers(roll.values, roll.weights, roll.denominator, _kind(roll))


def tallied_hand(pile: Pile, count: int, questions: Questions, freezer: Freezer) -> Answers:
    """The same for the last hand from a deck, which may be left in thousands of ways."""
    spend(50 + 10 * len(pile[0]), _DRAWING)
    copies: dict[int, int] = {}
    for card, left in zip(*pile, strict=True):
        if left and count:
            tally = questions.tally(card, freezer)
            copies[tally] = copies.get(tally, 0) + left
    totals, weights = throws.total_of_hand(sorted(copies.items()), count) if count else ((0,), (1,))
    return Answers(totals, weights, sum(weights), _kind_of_totals(totals))


def with_tallies(draws: Answers, questions: Questions, freezer: Freezer) -> Answers:
    """`draws`, with each hand's tally in place of its cards."""
    cards = {card for hand, _ in draws.values for card in hand}
    tally = {card: questions.tally(card, freezer) for card in cards}.__getitem__
    values = [(sum(map(tally, hand)), pile) for hand, pile in draws.values]
    return draws._replace(values=values, kind=kind_of_all([total for total, _ in values]))


def hand_of(pile: Pile, count: int) -> Sequence[Group]:
    spend(50 + 10 * len(pile[0]), _DRAWING)
    left = {card: copies for card, copies in zip(*pile, strict=True) if copies}
    return [Group(roll_of(left or {0: 1}), count, cards=True)]


def drawn(pile: Pile, count: int | None, questions: Questions, freezer: Freezer, is_last: bool) -> Answers:
    """Each answer is what is drawn and, unless this is the last draw from it, the pile that is left."""
    cards, counts = pile
    spend(100 + (10 + len(cards) // 4) * len(cards), _DRAWING, 8 * len(cards) ** 2)
    kind, merges = questions.about(cards, freezer)
    if merges:
        cards, counts = _merged(cards, counts, questions, freezer)
    if count is None:
        left, values = list(counts), []
        for at, copies in enumerate(counts):
            if copies:
                left[at] -= 1
                values.append((cards[at], None if is_last else (cards, tuple(left))))
                left[at] = copies
        return Answers(values, [*filter(None, counts)], sum(counts), kind)
    lots = [(card, copies, 0) for card, copies in zip(cards, counts, strict=True) if copies]
    found, weights = throws.every(lots, count, True, count * sum(counts).bit_length())
    spend(len(found) * len(cards) * (3 + count // 2), _DRAWING, 8 * len(found) * len(cards))
    piles = [(cards, tuple(map(sub, counts, map(hand.count, cards)))) for hand in found]
    kind = holding(LIST, kind) if count <= SHORT else ANY
    return Answers([*zip(found, piles, strict=True)], weights, sum(weights), kind)
