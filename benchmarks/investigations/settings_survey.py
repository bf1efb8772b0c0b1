"""What each setting does to four and to eight detectives. Prints the tables of docs/reference/lab.md.

Give words to run only the rows whose names hold one of them.
"""

import sys

from deerstalker.investigations import Settings, simulate
from deerstalker.investigations.settings.files import open_rules

GAMES = 500
# Every other row is compared with these, and they are the very games of the detective in bot_strength.py.
BASELINES, BASELINE_GAMES = ("(defaults)", "Leads shared"), 20_000
DRAFT = dict(Settings().clue_types)
EVERY_PAIR = [[a, b] for a in DRAFT for b in DRAFT if a < b]
ADVISED = {"on_solve": "last_call", "scoring": "split", "latest_comment": "last_assignment"}
CHANGES = {
    "(defaults)": {},
    "Leads shared": {"sharing": True},
    "guess_fields=no_motive": {"guess_fields": "no_motive"},
    "decoys=distinct": {"decoys": "distinct"},
    "draw=deplete": {"draw": "deplete"},
    "leads=off": {"leads": "off"},
    "replies: exact counts": {"replies": ["0", "1", "2", "3", "4"]},
    "replies: Cold, Warm": {"replies": ["Cold", "Cold", "Warm", "Warm", "Solved"]},
    "guess_visibility=public": {"guess_visibility": "public"},
    "guess_cooldown_hours=24": {"guess_cooldown_hours": 24},
    "guess_cooldown_hours=96": {"guess_cooldown_hours": 96},
    "min_open_hours=12": {"min_open_hours": 12},
    "min_open_hours=72": {"min_open_hours": 72},
    "lead_types: all six pairs": {"lead_types": EVERY_PAIR},
    "clue_types: 8 values each": {"clue_types": {k: [f"{k} {n}" for n in range(8)] for k in DRAFT}},
    "gear_rate=1/4": {"gear_rate": "1/4"},
    "gear: helpful only": {
        "gear_rate": "1/4",
        "gear_kinds": "Magnifying Glass, Informant, Fingerprint Kit, Warrant, Wiretap",
    },
    "gear: hindering only": {"gear_rate": "1/4", "gear_kinds": "Red Tape, Smudge, Forgery"},
    "stat_points=3": {"stat_points": 3},
    "vague_rate=1/2": {"vague_rate": "1/2"},
    "vague_rate=1": {"vague_rate": 1},
    "vague_rate=1, vague_width=3": {"vague_rate": 1, "vague_width": 3},
    "vague_rate=1, Leads shared": {"vague_rate": 1, "sharing": True},
    "vague_rate=1, vague_width=3, Leads shared": {"vague_rate": 1, "vague_width": 3, "sharing": True},
}
# A last call comes once the Crime is solved, so of the figures above it changes only the ties.
LAST_CALLS = {
    "on_solve=last_call": {"on_solve": "last_call"},
    "advised for 4": ADVISED | {"vague_rate": "1/2"},
    "advised for 8": ADVISED | {"vague_rate": 1, "vague_width": 3},
}
SCORING = {
    "Only the first solver scores": {},
    "Last call, tally": {"on_solve": "last_call"},
    "Last call, split": {"on_solve": "last_call", "scoring": "split"},
}


def three_each(shown, pick, **card):
    return [{"shows": dict.fromkeys(kinds, pick), "copies": 3, **card} for kinds in shown]


PAIRS, SINGLES = Settings().pairs, [[kind] for kind in DRAFT]
THE_DRAFTS = [{"shows": card.shows} for card in Settings().deck]
DECKS = {
    "The draft's, with Alibis and Witnesses": open_rules("alibis")["cards"],
    "The draft's, and as many cards that are wholly random": THE_DRAFTS + three_each(PAIRS, "random"),
    "The draft's, less those with a Motive": [card for card in THE_DRAFTS if "Motive" not in card["shows"]],
    "Two values, each true 3/4 of the time": three_each(PAIRS, "3/4"),
    "Two values, each true 1/2 of the time": three_each(PAIRS, "1/2"),
    "One value, always true": three_each(SINGLES, "true"),
    "One value, true 3/4 of the time": three_each(SINGLES, "3/4"),
    "One value, true 1/2 of the time": three_each(SINGLES, "1/2"),
    "Alibis only, each ruling out one value": three_each(SINGLES, "wrong", says="not"),
}


def run(players, change, **options):
    settings = {name: value for name, value in change.items() if name != "sharing"}
    options |= {"sharing": change.get("sharing", False), "settings": settings}
    return simulate(**{"bot": "detective", "games": GAMES, "seed": 1} | options, players=players)


def row(name, players):
    many = {"games": BASELINE_GAMES, "seed": players} if name in BASELINES else {}
    return run(players, CHANGES[name], **many)


def describe(figures):
    days = "{:.2f} ± {:.2f}".format(*figures.days)
    return f"{days} | {figures.ties.mean:.0%} | {figures.upsets.mean:.0%}"


def main(words):
    def wanted(name):
        return not words or any(word in name for word in words)

    print("| Change | Days, 4 | Ties | Upsets | Days, 8 | Ties | Upsets |")
    for name in filter(wanted, CHANGES):
        print(f"| {name} | {' | '.join(describe(row(name, players)) for players in (4, 8))} |", flush=True)
    for name in filter(wanted, LAST_CALLS):
        ties = (run(players, LAST_CALLS[name]).ties.mean for players in (4, 8))
        print("Ties among 4 and 8, {}: {:.0%} and {:.0%}".format(name, *ties), flush=True)
    if wanted("stats"):
        spreads = [(2, 0, 0), (0, 2, 0), (0, 0, 2)]
        wins = run(3, {"stat_points": 2}, spreads=spreads).wins_by_seat
        print(
            "Wins with all in Insight, Legwork, Clout:", *("{:.0%} ± {:.0%}".format(*each) for each in wins)
        )
    if wanted("skill"):
        for name in (
            "(defaults)",
            "gear_rate=1/4",
            "vague_rate=1/2",
            "vague_rate=1",
            "guess_visibility=public",
        ):
            wins = run(4, CHANGES[name], bot=["detective", "naive-count"]).wins_by_bot["detective"]
            print("Two detectives against two who count, {}: {:.0%} ± {:.0%}".format(name, *wins), flush=True)
    if wanted("victory"):
        for name, rules in SCORING.items():
            means = [
                run(players, rules | {"points_to_win": points}, bot="max-posterior", whole_games=True).crimes
                for players in (4, 8)
                for points in (1, 2, 3)
            ]
            print(f"| {name} |", *("{:.1f} ± {:.2f} |".format(*each) for each in means), flush=True)
    if wanted("decks"):
        print("| Deck, 8 players | Solved on day 1, sharing | Days, sharing | Days, private |")
        for name, cards in DECKS.items():
            shared, private = (run(8, {"cards": cards, "sharing": sharing}) for sharing in (True, False))
            days = ("{:.2f} ± {:.2f} |".format(*each.days) for each in (shared, private))
            print(f"| {name} | {shared.by_day.get(1, 0) / GAMES:.0%} |", *days, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
