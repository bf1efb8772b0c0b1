import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from deerstalker.brindlewood import Case, Outlook, Rules, advise, theorize_odds
from deerstalker.brindlewood.moves import MODES, move


def bands(modifier, mode="plain"):
    throws = [sorted(faces) for faces in product(range(1, 7), repeat=2 if mode == "plain" else 3)]
    totals = [sum(faces[:2] if mode == "disadvantage" else faces[-2:]) + modifier for faces in throws]
    return [
        Fraction(sum(lo <= t <= hi for t in totals), len(totals))
        for lo, hi in ((-99, 6), (7, 9), (10, 11), (12, 99))
    ]


@pytest.mark.parametrize("mode", MODES)
def test_moves_match_listing_every_throw(mode):
    for modifier in range(-7, 12):
        assert [move(modifier, mode).pmf(band) for band in range(4)] == bands(modifier, mode)


def test_crowns_raise_a_band_which_is_not_plus_one():
    odds = theorize_odds(Case(6, 6, 6))
    assert [36 * p for p in odds.bands] == [15, 15, 5, 1]
    assert [36 * p for p in odds.bands_with_crowns] == [0, 15, 15, 6]
    assert [36 * p for p in odds.bands_with_another_clue] == [10, 16, 7, 3]


def test_other_printings_and_mysteries():
    odds = theorize_odds(Case(6, 1, 1, Rules(minimum_clues=False, crowns=False)))
    assert odds.bands_with_crowns == odds.bands == tuple(bands(-5))
    assert theorize_odds(Case(10, 12, 12, Rules("void"))).to_dict()["revelation"] == "0/1"


FREE = dict.fromkeys(["search_cost", "miss_cost", "snag_cost", "wrong_cost", "crown_cost"], 0)


@pytest.mark.parametrize(
    ("case", "outlook", "best", "roll", "search", "solved", "crowns"),
    [
        (
            (6, 3, 3),
            {"searches": 3, "attempts": 1, "spare": 0, "lift": False, "fit": 1, "worth": [1, 1, 1], **FREE},
            "search",
            "1/6",
            "1753/3888",
            "1753/3888",
            "0",
        ),
        ((6, 6, 6), {"searches": 0, "attempts": 1, "spare": 0}, "roll", "91/18", None, "1", "5/3"),
        ((6, 4, 4), {}, "search", "29/9", "1228077101/322486272", "1", "134975059/107495424"),
        ((6, 9, 9), {}, "roll", "53424215/5971968", "53093207/5971968", "1", "5939/497664"),
        (
            (7, 3, 3),
            {"searches": 3, "mode": "advantage", "lift": False, "wrong_cost": 0.5},
            "search",
            None,
            "29727144067/20639121408",
            "16120390993/30958682112",
            "15120499/53747712",
        ),
    ],
)
def test_reference_figures(case, outlook, best, roll, search, solved, crowns):
    advice = advise(Case(*case), Outlook(**outlook))
    values = {"roll": roll, "search": search, "stop": "0"}
    assert advice.values == {action: Fraction(value) for action, value in values.items() if value}
    assert (advice.best, advice.solved, advice.crowns) == (best, Fraction(solved), Fraction(crowns))


@pytest.mark.parametrize("seed", range(25))
def test_advice_matches_plain_recursion(seed):
    rng = random.Random(seed)
    gathered = rng.choice([0, 2, 4, 7, 17])
    case = Case(rng.randint(6, 8), gathered, max(0, gathered - rng.randint(0, 2)))
    o = Outlook(
        *(rng.randint(0, 3), rng.randint(0, 2), rng.randint(1, 4), rng.random() < 0.5, rng.randint(0, 4)),
        *(
            rng.randint(-1, 3),
            rng.choice(MODES),
            Fraction(rng.randint(0, 3), 3),
            [rng.randint(0, 12) for _ in "abc"],
        ),
        *(Fraction(rng.randint(0, 4), 4) for _ in FREE),
    )
    meddling = bands(o.ability, o.mode)

    @cache
    def values(g, a, n, t, s):
        def best(*state):
            return max(values(*state).values())

        def found(band, s):
            if not band:
                return best(g, a, n - 1, t, s) - o.miss_cost
            clue = o.fit * best(g + 1, a + 1, n - 1, t, s) + (1 - o.fit) * best(g + 1, a, n - 1, t, s)
            return clue - o.snag_cost * (band == 1)

        actions = {}
        if t and 2 * g >= case.complexity:
            ends = [best(g, a, n, t - 1, s) - o.wrong_cost, *o.worth]
            actions["roll"] = sum(
                p * max([ends[b]] + ([ends[b + 1] - o.mavens * o.crown_cost] if o.lift and b < 3 else []))
                for b, p in enumerate(bands(a - case.complexity))
            )
        if t and n:
            actions["search"] = -o.search_cost + sum(
                p * max([found(b, s)] + ([found(b + 1, s - 1) - o.crown_cost] if s and b < 3 else []))
                for b, p in enumerate(meddling)
            )
        return actions | {"stop": 0}

    expected = values(case.gathered, case.accounted, o.searches, o.attempts, o.spare)
    advice = advise(case, o)
    assert (advice.values, advice.best) == (expected, max(expected, key=expected.get))


def test_when_to_put_crowns_on():
    assert advise(Case(6, 4, 4)).crown_on["search"] == (0,)
    assert advise(Case(6, 9, 9)).crown_on["roll"] == ()
    assert advise(Case(6, 6, 6), Outlook(searches=0, attempts=1)).crown_on == {"roll": (0,)}
