"""The templates behind HTML and SVG. Everything put into one is escaped."""

from __future__ import annotations

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEMPLATES = Environment(
    loader=PackageLoader("deerstalker.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
)


def fill(template: str, **values: Any) -> Markup:
    return Markup(_NOT_XML.sub("\ufffd", _TEMPLATES.get_template(template).render(values)))


def style_sheet() -> Markup:
    """The rules for whatever stands inside an element of class `ds`."""
    return fill("report.css")
