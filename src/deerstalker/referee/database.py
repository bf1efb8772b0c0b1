"""Reaching SQLite or PostgreSQL, durably, and saying plainly when it cannot be done."""

from __future__ import annotations

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, exc, make_url

from deerstalker.errors import BadInput
from deerstalker.extras import require_extra
from deerstalker.referee.errors import Unavailable
from deerstalker.referee.migrations import migrate

CONNECTIONS = 10
PATIENCE_SECONDS = 10

_FORMS = "Give sqlite:///PATH or postgresql+psycopg://USER:PASSWORD@HOST/NAME."
_FULL_DISK = ("is full", "No space left", "disk I/O error", "File too large")
_log = logging.getLogger("deerstalker")


def locate(database: str | None) -> URL:
    """The database that a URL or a file's path names. With neither, a file in the user's data folder."""
    database = database or str(user_data_path("deerstalker", appauthor=False) / "games.sqlite")
    if "://" not in database:
        return URL.create("sqlite", database=_whole_path(database))
    try:
        url = make_url(database)
    except (exc.ArgumentError, ValueError):
        raise BadInput(f"The database's URL cannot be read. {_FORMS}") from None
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername not in ("sqlite", "sqlite+pysqlite"):
        raise BadInput(f"Games cannot be kept in {url.drivername}. {_FORMS}")
    if not url.database or url.database == ":memory:":
        raise BadInput(f"A database in memory would lose every game. {_FORMS}")
    return url.set(drivername="sqlite", database=_whole_path(url.database))


def _whole_path(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def describe(url: URL) -> str:
    """Where a database is, with no password."""
    return str(url.database) if url.drivername == "sqlite" else str(url.set(query={}))


class Database:
    def __init__(self, url: URL) -> None:
        """Open the database, and migrate it."""
        sqlite = url.drivername == "sqlite"
        self.engine = _sqlite(url) if sqlite else _postgresql(url)
        self._reader = self.engine if sqlite else self.engine.execution_options(isolation_level="AUTOCOMMIT")
        # SQLite has one writer at a time, and its own way of waiting is to sleep and try again.
        self._turn = threading.Lock() if sqlite else nullcontext()
        self._complained_at = 0.0
        try:
            with self.engine.begin() as connection:
                migrate(connection)
            if sqlite:
                self._use_write_ahead_log()
        except exc.DBAPIError as error:
            self.close()
            raise BadInput(f"The database {describe(url)} cannot be opened: {_cause(error)}.") from None
        except BadInput:
            self.close()
            raise

    def _use_write_ahead_log(self) -> None:
        # This does not wait for a lock, so it can lose to a server that starts alongside and does the same.
        with suppress(exc.OperationalError), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        self.engine.dispose()

    def read(self, query: Executable, **values: Any) -> Sequence[Any]:
        with self._refusing("The database is not answering. Try again in a moment."):
            try:
                return self._rows(query, values)
            except exc.DBAPIError as error:
                if not error.connection_invalidated:
                    raise
                return self._rows(query, values)  # it may only have restarted

    def _rows(self, query: Executable, values: dict[str, Any]) -> Sequence[Any]:
        with self._reader.connect() as connection:
            return connection.execute(query, values).all()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, which is on disk by the time that the block ends."""
        doubt = "The database is not answering, so this may not have been saved. Look again in a moment."
        with self._refusing(doubt), self._turn, self.engine.begin() as connection:
            yield connection

    @contextmanager
    def _refusing(self, message: str) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.ProgrammingError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = _cause(error)
            if time.monotonic() - self._complained_at > PATIENCE_SECONDS:
                self._complained_at = time.monotonic()
                _log.error("The database failed: %s.", cause)
            if any(sign in cause for sign in _FULL_DISK):
                message = "The server's disk is full or failing, so nothing was saved. Tell whoever runs it."
            raise Unavailable(message) from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")


def _engine(url: URL, isolation: str, **connect_args: Any) -> Engine:
    return create_engine(
        url,
        isolation_level=isolation,
        connect_args={key: value for key, value in connect_args.items() if key not in url.query},
        pool_size=CONNECTIONS,
        max_overflow=0,
        pool_timeout=PATIENCE_SECONDS,
        hide_parameters=True,  # they hold secrets, and errors are logged
    )


def _sqlite(url: URL) -> Engine:
    path = Path(str(url.database))
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it holds every secret in play
    except OSError as error:
        raise BadInput(f"The database {path} cannot be made: {error.strerror}.") from None
    engine = _engine(url, "SERIALIZABLE", timeout=PATIENCE_SECONDS)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    require_extra("postgres")
    engine = _engine(
        url,
        "READ COMMITTED",  # at a stricter level, the loser of a race gets an error and not "no such row"
        client_encoding="utf8",
        # Without these, a host that has gone silent is waited on for minutes or hours.
        connect_timeout=5,
        keepalives_idle=5,
        keepalives_interval=2,
        keepalives_count=3,
        tcp_user_timeout=PATIENCE_SECONDS * 1000,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise BadInput(
                f"This database is in {encoding}, which cannot hold every name. "
                "Make one with: createdb --encoding=UTF8 --locale=C --template=template0 NAME"
            )
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            connection.execute("SET synchronous_commit = local")
        # A machine that dies in the middle of a write would otherwise keep its game locked.
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        connection.commit()

    return engine
