"""The referee with no server around it, running a game that it has never heard of."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

import pytest
from servers import GUESS, PATIENCE, eventually, meet_deadlines, move_bots

from deerstalker.errors import Refused
from deerstalker.game import Chance, Game, addressed_to, commitment, event, stamp
from deerstalker.investigations import GAME
from deerstalker.referee import chores, drift, log, store
from deerstalker.referee.database import Database, locate
from deerstalker.referee.errors import Unavailable, UnknownRules
from deerstalker.referee.links import Links
from deerstalker.referee.seats import ANYONE
from deerstalker.referee.service import Referee
from deerstalker.referee.verifier import verify
from deerstalker.schema import Form

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


class Toss(Form):
    type: Literal["toss"]


def start(players, settings, now, chance):
    key = chance.key(1)
    return [
        event("began", stamp(now), None, {"players": players, "settings": {}, "commitment": commitment(key)}),
        event("sealed", stamp(now), [], {"key": key}),
    ]


def decide(state, seat, command, now, chance):
    if "face" in state:
        raise Refused("The coin has been tossed.")
    return [event("tossed", stamp(now), None, {"face": chance.draw(state["key"], "coin", 0, 2)})]


COIN = Game(
    kind="coin",
    version=1,
    commands={"toss": Toss},
    blank={},
    start=start,
    decide=decide,
    apply=lambda state, event: state | event,
    view=lambda state, seat: {"face": state.get("face")},
    seen=lambda state, event, seat: event if addressed_to(event, seat) else None,
    reveals=lambda event: event["type"] == "tossed",
    deadline=lambda state: None,
    notices=lambda state, event: [],
    players=lambda state: state["players"],
    bot=lambda view, now, random: {"type": "toss"},
)


@pytest.fixture
def referee(database):
    """Each call gives one with its own connections and cache, as another process would have."""
    with ExitStack() as stack:
        yield lambda games=(GAME, COIN), days=0: Referee(
            stack.enter_context(closing(Database(locate(database)))), games, lambda: NOON + timedelta(days)
        )


@pytest.fixture
def alone(tmp_path):
    """One referee on SQLite, whose clock says `alone.now`."""
    with closing(Database(locate(str(tmp_path / "games.sqlite")))) as opened:
        referee = Referee(opened, [GAME], lambda: referee.now, Chance(1))
        referee.now = NOON
        yield referee


def state_of(referee, made):
    return referee.store.open(made.id).now.state


def test_any_game_is_run_and_verified_by_the_rules_it_began_with(referee):
    made = referee().create("coin", "Heads or tails", ["Ann"], {})
    loaded = replace(COIN, version=2, decide=lambda *_: [])
    newer = referee([COIN, loaded])
    assert newer.act(made.id, made.tokens["Ann"], {"type": "toss"})["face"] in (0, 1)
    assert len(verify(newer.record(made.id), [loaded, COIN]).checked) == 1
    with pytest.raises(UnknownRules):
        referee().view(newer.create("coin", "Later", ["Ann"], {}).id, None)


def test_after_downtime_racing_referees_meet_a_deadline_once(referee):
    with ThreadPoolExecutor(4) as pool:
        referees = list(pool.map(lambda _: referee(days=30), range(4)))  # they race to migrate, too
        made = [referee().create("investigations", "Weeks", ["Ann"], {}) for _ in range(5)]
        list(pool.map(meet_deadlines, referees))
    assert not referees[0].store.due("due_at", NOON + timedelta(30))
    for game in made:
        later = [e for e in referees[0].events(game.id, None) if e["at"] > stamp(NOON)]
        assert [(e["type"], e["at"]) for e in later] == [
            (kind, "2027-01-31T12:00:00Z") for kind in ("closed", "opened")
        ]


def test_a_read_meets_a_deadline_and_a_clock_set_back_changes_nothing(referee):
    made = referee().create("investigations", "Weeks", ["Ann"], {})
    assert referee(days=3).view(made.id, None)["investigation"]["number"] == 2
    view = referee(days=1).act(made.id, made.host_token, {"type": "comment", "text": "Hm"})
    assert view["comments"][0]["at"] == "2027-01-04T12:00:00Z"


def test_a_broken_game_holds_up_no_other_and_a_refused_bot_rests(referee, caplog):
    broken = replace(COIN, kind="broken", bot=lambda *_: 1 / 0)
    running = referee([COIN, broken])
    games = [running.create(kind, kind, [], {}, bots=["Holmes"]) for kind in ("broken", "coin")]
    for _ in range(2):
        move_bots(running)
    assert running.view(games[1].id, None)["face"] is not None
    assert running.store.due("bots_at", NOON) == []
    assert caplog.text.count(f"Game {games[0].id} could not be moved on") == 1


def test_a_full_log_refuses_actions_and_can_still_be_read(referee, monkeypatch):
    made = referee().create("investigations", "Long", ["Ann"], {})
    monkeypatch.setattr(store, "MAX_LOG_BYTES", 1)
    with pytest.raises(Refused, match="log is full"):
        referee().act(made.id, made.host_token, {"type": "pause"})
    assert referee(days=3).view(made.id, made.tokens["Ann"])["me"]["leads"]


def test_a_full_log_can_still_be_relinked_and_its_crime_revealed_but_not_guessed(alone, monkeypatch):
    made = alone.create("investigations", "Long", ["Ann"], {})
    monkeypatch.setattr(store, "MAX_LOG_BYTES", 1)
    with pytest.raises(Refused, match="log is full"):
        alone.act(
            made.id, made.tokens["Ann"], {"type": "guess", "values": state_of(alone, made).crime.values}
        )
    host = Links(alone).swap(made.id, made.host_token)
    assert alone.act(made.id, host, {"type": "end_crime", "reason": "Full"})["solved"]
    monkeypatch.setattr(store, "RESERVE_BYTES", 0)
    with pytest.raises(Refused, match="log is full"):
        Links(alone).swap(made.id, host)
    assert verify(alone.export(made.id, Links(alone).replace_hosts(made.id)), [GAME]).checked


def test_with_a_deadline_that_cannot_be_saved_a_game_is_read_as_it_stands(alone, monkeypatch):
    def full(*_):
        raise Unavailable("The disk is full.")

    made = alone.create("investigations", "Weeks", ["Ann"], {})
    alone.now += timedelta(days=9)
    monkeypatch.setattr(alone.store, "append", full)
    assert alone.export(made.id, made.host_token)["view"]["investigation"]["number"] == 1
    assert Links(alone).free_seats(made.id, made.invitation_token) == ["Ann"]


def test_a_game_dated_by_a_fast_clock_goes_on_and_says_so_once(alone, caplog):
    watch = chores.ClockWatch(alone)
    alone.now += timedelta(days=1)
    watch()
    made = alone.create("investigations", "Soon", ["Ann"], {"guess_cooldown_hours": 0.9}, bots=["Holmes"])
    alone.act(made.id, made.tokens["Ann"], {"type": "guess", "values": GUESS})
    alone.now -= timedelta(days=1)
    watch()
    assert meet_deadlines(alone)  # though nobody has looked
    assert not meet_deadlines(alone)
    move_bots(alone)
    assert state_of(alone, made).comment_count == 1
    alone.now += timedelta(hours=0.9 / drift.PACE, seconds=1)
    assert meet_deadlines(alone)
    alone.act(made.id, made.tokens["Ann"], {"type": "guess", "values": GUESS})
    alone.now += timedelta(days=11)
    view = alone.act(made.id, made.host_token, {"type": "comment", "text": "On time"})
    assert view["comments"][-1]["at"] == stamp(alone.now)
    assert caplog.text.count("1 day, 0:00:00 ahead") == 1
    alone.act(made.id, made.host_token, {"type": "end_crime", "reason": "Done"})
    assert verify(alone.record(made.id), [GAME]).checked


def test_a_bot_that_thinks_for_ever_delays_no_other_games(alone):
    woken = threading.Event()
    slow = replace(COIN, kind="slow", bot=lambda *_: woken.wait(2 * PATIENCE) and None)
    running = Referee(alone.store.database, [COIN, slow])
    games = [running.create(kind, kind, [], {}, bots=["Holmes"]) for kind in ("slow", "coin")]
    with chores.running(rota := chores.Rota(running, "bots_at")):
        eventually(lambda: running.view(games[1].id, None)["face"] is not None)
        assert games[0].id in rota.in_hand
        woken.set()


def test_a_game_of_many_bots_gives_way_when_its_turn_is_up(alone):
    made = alone.create("investigations", "Crowd", [], {}, bots=["A", "B", "C"])
    chores.move_bots_of(alone, made.id, seconds=0)
    assert state_of(alone, made).comment_count == 1
    assert alone.store.due("bots_at", alone.now) == [made.id]


def test_any_moment_of_a_long_game_is_a_short_replay_away(alone, monkeypatch):
    monkeypatch.setattr(log, "STEPS_BETWEEN_MARKS", 4)
    made, work = alone.create("investigations", "Long", ["Ann"], {}), []

    def say(referee, number):
        return referee.act(made.id, made.tokens["Ann"], {"type": "comment", "text": "Hm"}, str(number))

    def counted(function):
        return lambda *given: work.append(1) or function(*given)

    views = [say(alone, number) for number in range(40)]
    game = replace(GAME, apply=counted(GAME.apply), seen=counted(GAME.seen))
    fresh = Referee(alone.store.database, [game], alone.clock)
    events = fresh.events(made.id, None)
    fresh.view(made.id, made.tokens["Ann"]), fresh.view(made.id, None)
    for number, view in enumerate(views):
        work.clear()
        assert say(fresh, number) == view
        assert len(work) < 20
    for id in range(len(events) + 1):
        assert fresh.store.open(made.id).since(ANYONE, id) == events[id:]


def test_a_game_that_leaves_the_cache_is_rebuilt_the_same(referee, monkeypatch):
    monkeypatch.setattr(store, "CACHED_BYTES", 1)
    running = referee()
    first, second = (running.create("investigations", "Game", ["Ann"], {}) for _ in range(2))
    view = running.act(first.id, first.tokens["Ann"], {"type": "comment", "text": "Hm"}, "key")
    running.view(second.id, None)
    assert list(running.store._logs) == [second.id]
    assert running.act(first.id, first.tokens["Ann"], {"type": "comment", "text": "Hm"}, "key") == view
