"""Parts that need an optional package, and the line that installs it."""

import sys
from importlib.util import find_spec

from deerstalker.errors import BadInput

# Each extra: the module that it brings, and what needs it.
_EXTRAS = {
    "cluster": ("distributed", "A cluster"),
    "lsp": ("pygls", "The language server"),
    "notify": ("apprise", "Sending notices"),
    "postgres": ("psycopg", "PostgreSQL"),
}


def require_extra(extra: str) -> None:
    module, part = _EXTRAS[extra]
    if not find_spec(module):
        # This Python's pip knows the installed deerstalker. Another might fetch a stranger's of that name.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise BadInput(
            f'{part} needs an extra. Install it with: {python} -m pip install "deerstalker[{extra}]"'
        )
