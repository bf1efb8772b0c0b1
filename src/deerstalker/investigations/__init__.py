"""Investigations: a hidden Crime, partly false Leads, and Guesses that get a rough reply."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deerstalker.game import Game
from deerstalker.investigations import audit, events, rules, views
from deerstalker.investigations.settings import Settings
from deerstalker.investigations.state import State

if TYPE_CHECKING:
    from deerstalker.investigations.bots import BOTS
    from deerstalker.investigations.lab import Figures, simulate
    from deerstalker.investigations.notebook import Notebook, deduce
    from deerstalker.investigations.seating import next_move

__all__ = ["BOTS", "GAME", "Figures", "Notebook", "Settings", "deduce", "next_move", "simulate"]

# These need numpy, so they are loaded when first used.
_LAZY = {
    "BOTS": "bots",
    "Figures": "lab",
    "simulate": "lab",
    "Notebook": "notebook",
    "deduce": "notebook",
    "next_move": "seating",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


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
    bot=lambda view, now, random: __getattr__("next_move")(view, now, random),
    audit=audit.AUDIT,
    notebook=views.notebook,
)
