"""Answers that are not pages: JSON, and files to save."""

import json
from typing import Any

from fastapi import Response


class Answer(Response):
    """JSON in ASCII, which holds whatever was typed."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def saved_as(name: str) -> dict[str, str]:
    """The header that makes a browser save an answer. The name is ours, and needs no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}
