"""The refusals that come from the referee, and not from a game's rules."""

from deerstalker.errors import DeerstalkerError


class NotFound(DeerstalkerError):
    """A game, seat or page that does not exist."""


class BadToken(DeerstalkerError):
    """A link or key that is wrong, or has been replaced."""


class Unavailable(DeerstalkerError):
    """The database cannot be used just now."""


class UnknownRules(Unavailable):
    """A game that a newer release made."""
