"""The kinds of mistake that a user can make. Anything else that is raised is a bug of ours."""

from __future__ import annotations


class DeerstalkerError(Exception):
    """A mistake, in words meant for the person who made it.

    Where it has a place in a file, `line` and `column` count from 1, and `excerpt` is that line's text.
    """

    def __init__(
        self,
        message: str,
        *,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        excerpt: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.excerpt = excerpt

    def to_dict(self) -> dict[str, object]:
        """What a command prints under `--format json`."""
        fields = {"message": self.message, "line": self.line, "column": self.column}
        return {"error": {key: value for key, value in fields.items() if value is not None}}


class BadInput(DeerstalkerError):
    """A file, name, setting or argument that is malformed, unknown or ambiguous."""


class DiceError(BadInput, ValueError):
    """A dice function was given something that it cannot work with."""


class WrongType(DiceError, TypeError):
    """A dice function was given the wrong kind of thing, such as a pool in place of a total."""


class ScriptError(BadInput):
    """A `.dice` script that cannot be read or run."""


class ScriptFailed(ScriptError):
    """A script stopped itself with `fail`."""


class TooMuchWork(DeerstalkerError):
    """A job that is past a limit on steps or size."""


class Refused(DeerstalkerError):
    """A well-formed request that the game's rules forbid now."""


class NotYours(Refused):
    """A request that is not this seat's to make."""
