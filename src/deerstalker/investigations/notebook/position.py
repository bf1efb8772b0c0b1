"""A player's position over every Guess, and what each Guess is worth there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod

import numpy as np

from deerstalker.deduction import listing
from deerstalker.deduction.facts import Array, Axes, Count
from deerstalker.errors import TooMuchWork
from deerstalker.investigations.ideas import Settings
from deerstalker.investigations.notebook.likelihood import tables, titles_seen
from deerstalker.investigations.notebook.replies import Replies
from deerstalker.investigations.notebook.titles import Title, scaled
from deerstalker.investigations.reading.entries import Evidence, Reading, Sighting

# A score for each set of values that a title could show, from one Lead of it.
Score = Callable[[Reading, Title], Array]

MAX_LISTED = 3_000_000


@dataclass
class Position:
    """What one seat knows, in one game or in many at once. Arrays are as `listing` describes."""

    settings: Settings
    # How well each Crime explains the Leads, and whether it fits the replies and findings, if any.
    leads: Array
    fits: Array | None
    # For each Crime, the sum of a score over every Lead.
    total: Callable[[Score], Array]
    seat: int = 0
    players: int = 1
    sharing: bool = False

    @staticmethod
    def of(evidence: Evidence) -> Position:
        sizes, facts = evidence.sizes, [entry.fact for entry in evidence.entries]
        if prod(sizes) > MAX_LISTED:
            raise TooMuchWork(f"This bot lists every Crime, and can list {MAX_LISTED:,}. Try the detective.")

        titles = titles_seen(evidence)

        def total(score: Score) -> Array:
            sums: dict[Axes, Array] = {}
            for fact in (fact for fact in facts if isinstance(fact, Sighting)):
                table = score(fact.reading, titles[fact.title])[..., None]
                sums[fact.axes] = table + sums.get(fact.axes, 0)
            return listing.combined(np.add, sizes, sums)

        seen = {axes: scaled(table)[..., None] for axes, table in tables(titles, evidence.entries).items()}
        counts = [*evidence.settings.limits, *(fact for fact in facts if isinstance(fact, Count))]
        fits = listing.fitting_all(sizes, counts)
        return Position(evidence.settings, listing.combined(np.multiply, sizes, seen), fits, total)

    def by_guess(self, how: np.ufunc, crimes: Array) -> Array:
        """An array over Crimes as one over Guesses, which may ignore a Clue Type."""
        ignored = [n for n, kind in enumerate(self.settings.clue_types) if kind not in self.settings.guessed]
        return how.reduce(crimes, axis=tuple(ignored)) if ignored else crimes

    def if_fitting(self, scores: Array) -> Array:
        return scores if self.fits is None else np.where(self.fits, scores, -np.inf)

    @cached_property
    def weights(self) -> Array:
        """In proportion to each Guess's chance of being right."""
        return self.by_guess(np.add, self.leads if self.fits is None else self.leads * self.fits)

    @cached_property
    def whole(self) -> Array:
        return flat(self.weights).sum(axis=0)  # type: ignore[no-any-return]

    @cached_property
    def chances(self) -> Array:
        return self.weights / self.whole

    @cached_property
    def replies(self) -> list[Array]:
        """For each reply, its chance for every Guess."""
        return Replies.of(self.settings).chances(self.chances)

    @cached_property
    def bits(self) -> Array:
        """What each Guess's reply would teach."""
        return reduce(np.add, map(surprise, self.replies))


def flat(guesses: Array) -> Array:
    """An array over (Guess, game), with Guesses numbered in table order."""
    return guesses.reshape(-1, guesses.shape[-1])


def highest(scores: Array) -> Array:
    """Which Guesses tie for the highest score."""
    return scores >= flat(scores).max(axis=0) - 1e-9  # type: ignore[no-any-return]


def likeliest(weights: Array) -> Array:
    within = 1e-6 if weights.dtype == np.float32 else 1e-9
    return weights >= flat(weights).max(axis=0) * (1 - within)  # type: ignore[no-any-return]


def worth(chance: Array, bits: Array) -> Array:
    """How good a Guess is for a lone player: its chance of winning now, and what it teaches for later."""
    return chance + 0.3 * bits


def surprise(chances: Array) -> Array:
    """Each outcome's share of the entropy, in bits."""
    return -chances * np.log2(np.maximum(chances, 1e-300))
