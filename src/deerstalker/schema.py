"""Checking JSON that people and programs send, with complaints in plain words."""

from __future__ import annotations

import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from deerstalker.errors import BadInput
from deerstalker.text.files import plain_lines
from deerstalker.text.names import did_you_mean
from deerstalker.text.prose import counted, plain_spaces

MAX_NAME = 60
MAX_TEXT = 4000
_BOUNDS = {"most": "max_length", "least": "min_length"}


class BadField(BadInput):
    """A mistake in one field. A page that knows the field's label can show that in place of its `key`."""

    key = ""
    complaint = ""

    @staticmethod
    def at(key: str, complaint: str, *, joint: str = ": ") -> BadField:
        error = BadField(key + joint + complaint)
        error.key, error.complaint = key, complaint
        return error


class Form(BaseModel):
    """A frozen model that refuses keys it does not know, so that a slip is never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    name = " ".join(plain_spaces(unicodedata.normalize("NFC", text)).split())
    if not name:
        raise ValueError("a name cannot be blank")
    if any(unicodedata.category(c) == "Cc" for c in name):
        raise ValueError("a name cannot hold control characters")
    return name


def _text(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a null character")
    return plain_lines(text).strip()


Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_name)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_text)]

M = TypeVar("M", bound=BaseModel)


def checked(model: type[M], data: Any) -> M:
    """`data` as a `model`, or `BadInput` that names the first thing wrong with it."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = error.errors()
    # A misspelt key is also a missing one, and the spelling is the more useful complaint.
    fault = min(faults, key=lambda fault: fault["type"] != "extra_forbidden")
    path = [f"entry {step + 1}" if isinstance(step, int) else step[:MAX_NAME] for step in fault["loc"]]
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "should").rstrip(".")
    if fault["type"] == "extra_forbidden":
        key = path.pop()
        message = f"{key!r} is not known here.{did_you_mean(key, _keys(model))}".rstrip(".")
    elif fault["type"] == "missing" and len(path) == 1:
        raise BadField.at(path[0], "is missing.", joint=" ")
    elif fault["type"] == "missing":
        message = f"{path.pop()} is missing"
    elif fault["type"] in ("too_long", "too_short", "string_too_long"):
        bound, limit = next((word, fault["ctx"][key]) for word, key in _BOUNDS.items() if key in fault["ctx"])
        unit = ("character",) if fault["type"] == "string_too_long" else ("entry", "entries")
        message = f"should have at {bound} {counted(limit, *unit)}"
    elif fault["type"] in ("model_type", "dict_type"):
        message = 'should be an object, like {"name": "value"}'
    message = message.replace("Tuple should", "should").replace("valid tuple", "list")
    message = message if message.endswith("?") else message + "."
    if not path:
        raise BadInput(message)
    key, *within = path
    if within:
        raise BadField.at(key, f"{', '.join(within)}: {message}", joint=", ")
    raise BadField.at(key, message)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` for JSON that people write. By itself, `json` keeps a key's last value."""
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise BadInput(f"The key {repeated[0][:60]!r} comes twice in one object, and one would be lost.")
    return dict(pairs)


def _keys(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return [key for part in parts for key in part.get("properties", ())]
