"""A rules file: settings as TOML or JSON. Those in `shipped` go by their names."""

from __future__ import annotations

import json
import re
import tomllib
from itertools import takewhile
from pathlib import Path

from deerstalker.errors import BadInput
from deerstalker.game import Json
from deerstalker.investigations.settings.core import CoreSettings
from deerstalker.schema import without_repeats
from deerstalker.text.files import read_text
from deerstalker.text.prose import listed

MAX_RULES_BYTES = 200_000
SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("shipped").glob("*.toml"))}
_REMARK = re.compile(r"\s*(#|//|/\*.*\*/\s*$|$)")


def open_rules(name: str) -> Json:
    """The settings in the file at this path, or else in the shipped one of this name."""
    if not Path(name).is_file() and name.lower() in SHIPPED:
        name = str(SHIPPED[name.lower()])
    elif not Path(name).exists():
        raise BadInput(f"There is no file {name}. The rules that go by name are {listed(SHIPPED)}.")
    text = read_text(name, MAX_RULES_BYTES)
    try:
        return read_rules(text)
    except BadInput as error:
        error.file = name
        raise


def read_rules(text: str) -> Json:
    """Lines of comment may come before JSON, which has none of its own.

    >>> read_rules('draw = "deplete"') == read_rules('{"draw": "deplete"}') == {"draw": "deplete"}
    True
    """
    lines = text.split("\n")
    remarks = len([*takewhile(_REMARK.match, lines)])
    body = "\n" * remarks + "\n".join(lines[remarks:])  # an error then names the line as it was written
    is_json = body.lstrip().startswith("{")
    try:
        rules: Json = json.loads(body, object_pairs_hook=without_repeats) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"These rules cannot be read as {'JSON' if is_json else 'TOML'}: {error}.") from None
    if not text.strip():
        raise BadInput("This rules file is empty.")
    return rules


def write_rules(settings: CoreSettings) -> str:
    """JSON with every setting that is not at its default."""
    changed = settings.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(changed, indent=2, ensure_ascii=False) + "\n"
