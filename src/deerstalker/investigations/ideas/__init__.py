"""Optional rules, each off until a setting switches it on.

To add one, write a subclass of `play.hooks.Idea` in a file of its own here, and put it in `IDEAS`.
`showing.py` is the shortest example.
"""

from typing import Self

from pydantic import model_validator

from deerstalker.investigations.ideas.gear import Gear
from deerstalker.investigations.ideas.rations import Rations
from deerstalker.investigations.ideas.showing import Showing
from deerstalker.investigations.ideas.stats import Stats
from deerstalker.investigations.ideas.vague import Vague
from deerstalker.investigations.play.hooks import Idea
from deerstalker.investigations.settings import CoreSettings

# Hooks run in this order, and records depend on it, so a new idea goes last. Gear comes first: a Lead that it
# has altered is not also made vague, and a hunch is not fooled by a Forgery.
IDEAS: tuple[Idea, ...] = (Gear(), Stats(), Vague(), Showing(), Rations())

MARKS = tuple(mark for idea in IDEAS for mark in idea.marks)


# The fields of the last base come first.
class Settings(*(idea.settings for idea in reversed(IDEAS)), CoreSettings):  # type: ignore[misc]
    """How a game is played: the settings of the core rules, and those of every idea. All are public."""

    @model_validator(mode="after")
    def _fit_each_idea(self) -> Self:
        for idea in IDEAS:
            idea.check(self)
        return self
