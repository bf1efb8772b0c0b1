"""Whatever the host and players do, in any order, the record follows and the log rebuilds the game."""

from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from sittings import SMALL

from deerstalker.errors import BadInput, Refused
from deerstalker.game import Chance, stamp
from deerstalker.investigations import GAME
from deerstalker.referee.database import Database, locate
from deerstalker.referee.service import Referee
from deerstalker.referee.verifier import verify

NAMES = ["Ann", "Bo", "Cy"]
CHOICES = {
    "draw": ["return", "deplete"],
    "on_solve": ["first", "last_call"],
    "guess_visibility": ["private", "public"],
    "guess_cooldown_hours": [0, 48],
    "min_open_hours": [0, 24],
    "gear_rate": [0, "1/2"],
    "stat_points": [0, 3],
    "leads": ["on", "on", "on", "off"],
}


def any_settings(random):
    return {name: random.choice(values) for name, values in CHOICES.items()}


def any_ruling(random):
    name, why = random.choice(NAMES), {"reason": "By vote"}
    return random.choice(
        [
            {"type": "adjust_score", "name": name, "points": 0.5, **why},
            {"type": "adjust_cooldown", "name": name, "hours": random.choice([0, 100]), **why},
            {"type": "send_lead", "name": name, "text": "Psst", **why},
            {"type": "configure", "settings": any_settings(random)},
            {"type": "skip", "hours": 30},
            {"type": random.choice(["idle", "return", "return"]), "name": name},
            {"type": random.choice(["pause", "resume", "resume", "resume"])},
            {"type": "end_crime", **why} if random.random() < 0.3 else {"type": "confirm"},
            *({"type": kind} for kind in ("open", "open", "close", "close", "close")),
            *(
                {"type": "take_back", "what": what, "name": name, "number": random.randrange(20)}
                for what in ("guess", "comment", "closing")
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_play_verifies(tmp_path, seed):
    random, now, relayed = Random(seed), datetime(2027, 1, 1, tzinfo=UTC), seed % 2 == 0
    settings = any_settings(random) | {"clue_types": SMALL, "relayed": relayed, "points_to_win": 0}
    with closing(Database(locate(str(tmp_path / "games.sqlite")))) as database:
        referee = Referee(database, [GAME], lambda: now, Chance(seed))
        made = referee.create("investigations", "Any", NAMES, settings)
        for turn in range(1, 151):
            now += timedelta(hours=random.choice([0, 0, 1, 13.7]))
            name, token = random.choice(NAMES), made.host_token
            move = random.random() < 0.5 and GAME.bot(referee.view(made.id, made.tokens[name]), now, random)
            if move and relayed:
                move |= {"by": name, "sent_at": stamp(now - timedelta(hours=random.choice([0, 0, 5])))}
            elif move:
                token = made.tokens[name]
            with suppress(Refused, BadInput):
                referee.act(made.id, token, move or any_ruling(random))
            if turn % 50 == 0:
                verdict = verify(referee.record(made.id), [GAME])
        assert verdict.rulings
        assert Referee(database, [GAME]).store.open(made.id).now == referee.store.open(made.id).now
