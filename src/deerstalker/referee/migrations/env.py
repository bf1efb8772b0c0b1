"""Alembic runs this file, with the connection that `migrate` hands it."""

from alembic import context

if hasattr(context, "config"):  # not when the file is merely imported
    context.configure(connection=context.config.attributes["connection"])
    context.run_migrations()
