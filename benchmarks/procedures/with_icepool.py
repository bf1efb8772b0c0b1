"""Each problem as icepool does it best."""

from functools import cache

import icepool as ip
from icepool import Die, Vector, d6, d10, d20


def death_saves():
    def dead(bonus):
        save = d20.map(
            lambda f: (9, 0) if f == 20 else (0, 2) if f == 1 else (1, 0) if f + bonus >= 10 else (0, 1)
        )

        def step(state, change):
            return state if max(state) >= 3 else (state[0] + change[0], state[1] + change[1])

        return ip.map(step, (0, 0), save, star=False, repeat=5).marginals[1].probability(">=", 3)

    return [dead(bonus) for bonus in range(4)]


def fight_to_the_death():
    blow = (d20 >= 7).if_else(ip.d8 + 3, 0)
    reply = (d20 >= 12).if_else(2 @ d6 + 2, 0)
    lands = ip.map(lambda b, r: (int(b), int(r)) if b or r else ip.Reroll, blow > 0, reply > 0, star=False)
    lands = lands.simplify()

    def hits_to_fell(attack, health):
        damage = attack.reroll([0], depth="inf")

        @cache
        def hits(left):
            return Die([hits(left - n) for n in damage], damage.quantities()) + 1 if left > 0 else Die([0])

        return hits(health)

    @cache
    def wins(blows, replies):
        if not blows or not replies:
            return not blows
        return lands.map(lambda b, r: wins(blows - b, replies - r), star=True).simplify()

    return [ip.map(wins, hits_to_fell(blow, 45), hits_to_fell(reply, 30), star=False).probability(True)]


def volley():
    lands = (d6.reroll([1], depth=1) >= 3) & (d6 >= 4) & (d6 < 5)
    return [(30 @ lands.if_else(ip.d3, 0).simplify()).probability(">=", 20)]


def hit_wound_save():
    return [(40 @ ((d6 >= 3) & (d6 >= 4) & (d6 < 5)).simplify()).probability(">=", 10)]


def five_of_a_kind():
    def again(kept):
        return ip.Pool([1] * kept + [d6] * (5 - kept)).largest_count()

    return [Die([0]).map(again, repeat=3).probability(5)]


def scoring_six_dice():
    class Score(ip.MultisetEvaluator):
        def next_state(self, total, order, face, shown):
            if shown >= 3:
                return (total or 0) + (1000 if face == 1 else 100 * face) * (shown - 2)
            return (total or 0) + {1: 100, 5: 50}.get(face, 0) * shown

    score = Score()
    return [score(d6.pool(dice)).mean() for dice in range(3, 7)]


def push_your_luck():
    @cache
    def banked(pot):
        if pot >= 100:
            return pot
        onward = Die([0, *[banked(pot + face) for face in range(2, 7)]])
        return onward if onward.mean() > pot else pot

    return [banked(0).mean()]


def invasion():
    @cache
    def won(red, white):
        return d6.pool(red).sort_pair(">", d6.pool(white).highest(min(red, white))).size()

    def step(a, b):
        if not a or not b:
            return a, b
        return Die({(a - min(2, a, b) + n, b - n): ways for n, ways in won(min(3, a), min(2, b)).items()})

    return [Die([(12, 10)]).map(step, star=True, repeat=21).marginals[0].probability(">=", 1)]


def modifier_deck():
    cards = (0, 1, -1, 2, -2, "double", "miss", "rolling")

    @cache
    def play(left, attacks, strength):
        if not attacks:
            return Die([0])
        results = []
        for at, card in enumerate(cards):
            rest = (*left[:at], left[at] - 1, *left[at + 1 :])
            if not left[at]:
                results.append(0)
            elif card == "rolling":
                results.append(play(rest, attacks, strength + 1))
            else:
                damage = 0 if card == "miss" else 2 * strength if card == "double" else strength + card
                results.append(play(rest, attacks - 1, 3) + damage)
        return Die(results, left)

    return [play((6, 5, 5, 1, 1, 1, 1, 3), 3, 3).probability(">=", 10)]


def lands_on_time():
    seven = ip.Deck({1: 24, 0: 36}).deal(7).sum().reroll(lambda lands: not 2 <= lands <= 5, depth=2)
    return [seven.map(lambda n: n + ip.Deck({1: 24 - n, 0: 29 + n}).deal(4).sum()).probability(">=", 4)]


def exploding_pool():
    return [(10 @ Die([0] * 7 + [1, 1, 1 + ip.Again], again_depth=5, again_end=0)).probability(">=", 5)]


def best_three():
    return [d6.reroll([1], depth=1).highest(5, 3).mean()]


def roll_and_keep():
    return [d10.highest(rolled, 4).probability(">=", 30) for rolled in (6, 8, 10)]


def action_roll():
    return [d6.highest(dice).probability(">=", 4) - d6.highest(dice).probability(6) for dice in range(1, 7)]


def counting_in_a_loop():
    def die(target):
        return d10.map(lambda face: 2 if face == 10 else 1 if face >= target else -1 if face == 1 else 0)

    return [(15 @ die(target)).probability(">=", 5) for target in (6, 7, 8)]


def dealer_busts():
    @cache
    def busts(hand):
        total = sum(hand)
        if (worth := total + 10 if 1 in hand and total <= 11 else total) >= 17:
            return worth > 21
        cards = range(1, 11)
        left = [(16 if card == 10 else 4) - hand.count(card) for card in cards]
        onward = [n and busts(tuple(sorted((*hand, card)))) for card, n in zip(cards, left, strict=True)]
        return Die([outcome if isinstance(outcome, Die) else bool(outcome) for outcome in onward], left)

    return [busts(()).probability(True)]


def the_point():
    two = 2 @ d6

    def play(point):
        if point in (2, 3, 7, 11, 12):
            return point in (7, 11)
        return two.filter([point, 7], depth="inf") == point

    return [two.map(play).probability(True)]


def three_attacks():
    def attack(armour):
        return (
            d20.highest(2)
            .map(lambda f: 2 if f == 20 else int(f + 7 >= armour))
            .map({2: 4 @ d6 + 4, 1: 2 @ d6 + 4})
        )

    return [(3 @ attack(armour)).probability(">=", 30) for armour in (14, 17, 20)]


def race_to_the_end():
    jumps = {3: 22, 8: 30, 17: 4, 28: 44, 35: 12, 47: 26}

    def move(square, step):
        return square if square + step > 50 else jumps.get(square + step, square + step)

    return [ip.map(move, 0, d6, repeat=25).probability(50)]


def flush_or_pair():
    cards = ip.Deck({Vector((1, 1)): 1, Vector((1, 0)): 12, Vector((0, 1)): 3, Vector((0, 0)): 36})
    return [
        cards.deal(7).sum().map(lambda hearts, aces: hearts >= 5 or aces >= 2, star=True).probability(True)
    ]


def reroll_misses():
    hits = 20 @ d6.reroll([1, 2], depth=1).map({1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 2})
    return [hits.mean(), hits.probability(">=", 20)]


def face_to_face():
    best = d20.map(lambda face: face if face <= 11 else 0).highest(2)
    return [best.map(lambda beat: 4 @ d20.map(lambda face: beat < face <= 13)).mean()]


def opposed_pools():
    def side(dice):
        both = dice @ Die({Vector((0, 1)): 1, Vector((0, 0)): 3, Vector((1, 0)): 2})
        return both.map(lambda hits, ones: (hits, 2 * ones > dice), star=True)

    def net(mine, theirs):
        return -1 if mine[1] else max(0, mine[0] - theirs[0] + theirs[1])

    return [ip.map(net, side(14), side(12), star=False).mean()]


def rolled_target():
    return [(d6 + 3).map(lambda target: 12 @ (d10 >= target)).mean()]


def fleet_battle():
    hits = [[ships @ (d10 >= target) for ships in range(13)] for target in (7, 8)]

    @cache
    def wins(mine, theirs):
        if mine <= 0 or theirs <= 0:
            return mine > 0
        return ip.map(
            lambda won, lost: wins(mine - lost, theirs - won) if won or lost else ip.Reroll,
            hits[0][mine],
            hits[1][theirs],
        ).simplify()

    return [wins(10, 12).probability(True)]


def longest_run():
    def game(best, run):
        return Die([(best, 0), (max(best, run + 1), run + 1)]) if best < 7 else (7, 0)

    return [Die([(0, 0)]).map(game, star=True, repeat=100).marginals[0].probability(7)]


def pairing_off():
    return [d6.pool(5).sort_pair(">", d6.pool(4)).size().mean()]


def recursive_duel():
    @cache
    def duel(mine, theirs):
        if theirs <= 0 or mine <= 0:
            return theirs <= 0
        blows = range(1, 7)
        return Die([*[duel(mine, theirs - n) for n in blows], *[duel(mine - n, theirs) for n in blows]])

    return [duel(30, 28).probability(True)]


def cancelling_dice():
    return [((d6.pool(5) - d6.pool(4)).highest(1).sum()).mean()]


def matching_sets():
    class Best(ip.MultisetEvaluator):
        def next_state(self, best, order, face, shown):
            return max(best or 0, 10 * shown + face if shown >= 2 else 0)

    return [Best()(d10.pool(7)).mean()]


def longest_straight():
    return [d10.pool(7).largest_straight().mean()]


def highest_wins():
    return [d10.highest(5).map(lambda beat: 6 @ (d10 > beat)).mean()]


def step_dice():
    return [ip.Pool([ip.d(n).map({1: 0}) for n in (6, 8, 8, 10, 12)]).highest(2).sum().mean()]


def stat_array():
    scores = d6.highest(4, 3).map(lambda score: Vector((score, (score - 10) // 2, int(score >= 15))))
    kept = (6 @ scores).filter(lambda total, _, high: total >= 70 and high > 0, star=True, depth="inf")
    return [kept.marginals[1].mean()]


def collecting():
    return [Die([0]).map(lambda seen: Die([seen, seen + 1], [seen, 8 - seen]), repeat=20).probability(8)]
