"""A bot in a real game's seat."""

from __future__ import annotations

from datetime import datetime
from random import Random

from deerstalker.game import Json


def next_move(view: Json, now: datetime, random: Random) -> Json | None:
    """Back the best-backed assignment, or propose one if there is none."""
    post, name = view["investigation"], view["me"]["name"]
    if view["paused"] or not post or name in view["idle"] or name not in post["roster"]:
        return None
    if not post["tally"]:
        labels = random.sample(post["labels"], len(post["labels"]))
        return {"type": "propose", "assignment": dict(zip(post["roster"], labels, strict=True))}
    backers = post["tally"][0]["backers"]
    return None if name in backers else {"type": "agree", "name": backers[0]}
