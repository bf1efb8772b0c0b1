"""Days to solve for each bot, beside the figures of a separately written simulator, and the detective's aims.

Exits with 1 if a figure is over four combined standard errors from its reference, or the detective misses.
"""

import sys
from math import hypot

from deerstalker.investigations import simulate

GAMES = 20_000
COLUMNS = ((1, False), (4, False), (4, True), (8, False), (8, True))
# Mean days and standard error, in the order of COLUMNS.
BOTS = {
    "random-consistent": ((8.192, 0.023), (5.204, 0.012), (2.641, 0.008), (4.379, 0.009), (1.100, 0.003)),
    "naive-count": ((6.730, 0.022), (3.998, 0.010), (2.407, 0.010), (3.206, 0.008), (1.179, 0.004)),
    "naive-bayes": ((6.402, 0.020), (3.882, 0.010), (2.203, 0.009), (3.182, 0.007), (1.158, 0.004)),
    "max-posterior": ((6.323, 0.019), (3.867, 0.010), (2.173, 0.009), (3.174, 0.007), (1.151, 0.004)),
    "max-information": ((6.519, 0.021), (4.958, 0.010), (2.872, 0.008), (4.609, 0.010), (1.197, 0.007)),
}
# For max-posterior with private Leads, and 1, 4 and 8 players.
CHANGES = (
    ({"settings": {"decoys": "distinct"}}, ((6.638, 0.020), (4.142, 0.010), (3.406, 0.008))),
    ({"settings": {"draw": "deplete"}, "games": 4000}, ((5.481, 0.014), (3.657, 0.009), (3.360, 0.008))),
    ({"first_guess_day": 0}, ((5.886, 0.019), (3.449, 0.009), (2.786, 0.007))),
    ({"settings": {"leads": "off"}}, ((18.158, 0.059), (11.807, 0.022), (10.066, 0.020))),
    ({"real_rules": True, "games": 4000}, ((6.323, 0.019), (3.867, 0.010), (3.174, 0.007))),
)
DETECTIVE_AT_MOST = (6.05, 3.867, 2.173, 3.174, 1.01)


def run(players, sharing=False, **options):
    return simulate(**{"games": GAMES} | options, players=players, sharing=sharing, seed=players)


def compare(name, runs, references):
    gaps = [
        (figures.days.mean - mean) / hypot(figures.days.standard_error, error)
        for figures, (mean, error) in zip(runs, references, strict=True)
    ]
    cells = ("{:.3f} ± {:.3f} ({:+.1f})".format(*f.days, gap) for f, gap in zip(runs, gaps, strict=True))
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return max(map(abs, gaps))


def main():
    print("Mean days ± standard error (distance from the reference, in standard errors)")
    gaps = []
    for bot, references in BOTS.items():
        runs = [
            run(*column, bot=bot, games=8000 if bot == "max-information" else GAMES) for column in COLUMNS
        ]
        gaps.append(compare(bot, runs, references))
        if bot == "max-posterior":
            for name, figure in (
                (
                    "solved by day 3",
                    lambda f: f"{sum(n for day, n in f.by_day.items() if day <= 3) / f.games:.0%}",
                ),
                ("95% solved by day", lambda f: f"{f.to_dict()['days_for_95_percent']:g}"),
                ("ties", lambda f: f"{f.ties.mean:.0%}"),
            ):
                print(f"| ... {name} | {' | '.join(map(figure, runs))} |")
    for options, references in CHANGES:
        gaps.append(compare(options, [run(players, **options) for players in (1, 4, 8)], references))
    # A lone detective is close to its aim, so it needs more games to tell.
    days = [
        run(*column, bot="detective", games=200_000 if column[0] == 1 else GAMES).days for column in COLUMNS
    ]
    print(f"| detective | {' | '.join('{:.3f} ± {:.3f}'.format(*each) for each in days)} |")
    guesses = run(1, bot="detective", settings={"leads": "off"}).to_dict()["guesses"]
    print(
        "With Guesses alone: {mean:.3f} ± {standard_error:.3f} Guesses, and at most {most}.".format(**guesses)
    )
    print(f"Furthest from a reference: {max(gaps):.1f} standard errors.")
    strong = all(each.mean <= aim for each, aim in zip(days, DETECTIVE_AT_MOST, strict=True))
    return 0 if max(gaps) <= 4 and strong and guesses["mean"] <= 7.63 and guesses["most"] <= 11 else 1


if __name__ == "__main__":
    sys.exit(main())
