"""Investigations: a hidden Crime, partly false Leads, and Guesses that get a rough reply."""

from deerstalker.game import Game
from deerstalker.investigations import events, rules, seating, views
from deerstalker.investigations.settings import Settings
from deerstalker.investigations.state import State

__all__ = ["GAME", "Settings"]

GAME: Game[State] = Game(
    kind="investigations",
    version=1,
    commands=rules.FORMS,
    blank=rules.BLANK,
    start=rules.start,
    decide=rules.decide,
    apply=events.apply,
    view=views.view,
    seen=views.seen,
    reveals=views.reveals,
    deadline=rules.deadline,
    notices=views.notices,
    players=lambda state: list(state.players),
    bot=seating.next_move,
)
