"""Brings a database up to this release's schema, or refuses it untouched."""

from __future__ import annotations

import re
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from deerstalker.errors import BadInput
from deerstalker.referee import schema

_LOCK = 0x64656572  # any number will do, so long as every server uses the same


def migrate(connection: Connection) -> None:
    """Apply what is missing, all or nothing. Servers that start together take turns."""
    if _version(connection) == schema.VERSION:
        return
    from alembic import command  # slow to load, and seldom needed
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    sqlite = connection.dialect.name == "sqlite"
    connection.execute(text("BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({_LOCK})"))
    version = _version(connection)
    clashes = set(inspect(connection).get_table_names()) & set(schema.metadata.tables)
    ours = re.fullmatch(r"\d{4}", version) if version else not clashes  # others use Alembic too
    if not ours:
        raise BadInput("This database belongs to another program, and was left as it is. Use an empty one.")
    if version is not None and version not in known:
        raise BadInput(
            f"This database is from a newer release of deerstalker (schema {version}; this one knows up to "
            f"{schema.VERSION}), and was left as it is. Upgrade deerstalker, or use another database."
        )
    command.upgrade(config, "head")


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version
