import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from postgres import administer, new_database
from sqlalchemy import text

from deerstalker.errors import BadInput
from deerstalker.referee import schema
from deerstalker.referee.database import Database, describe, locate


def test_the_migrations_make_the_schema_and_commits_are_durable(database):
    with closing(Database(locate(database))) as opened, opened.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.VERSION
        assert compare_metadata(context, schema.metadata) == []
        durable = "PRAGMA synchronous" if database.startswith("sqlite") else "SHOW synchronous_commit"
        assert connection.scalar(text(durable)) in (2, "on")


def test_a_newer_database_is_refused(database):
    with closing(Database(locate(database))) as opened, opened.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadInput, match="newer release"):
        Database(locate(database))


@pytest.mark.parametrize(
    ("made_by", "says"),
    [
        ("CREATE TABLE alembic_version AS SELECT '9999' AS version_num", "newer release"),
        ("CREATE TABLE alembic_version AS SELECT '1975ea83b712' AS version_num", "another program"),
        ("CREATE TABLE games (title)", "another program"),
        (None, "file is not a database"),
    ],
)
def test_a_file_that_is_refused_is_not_touched(tmp_path, made_by, says):
    path = tmp_path / "games.sqlite"
    if made_by:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(made_by)
    else:
        path.write_text("Dear diary. " * 100)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=says):
        Database(locate(str(path)))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("url", "says"),
    [("sqlite://", "in memory"), ("mysql://x/y", "kept in mysql"), ("postgresql://x:y/z", "cannot be read")],
)
def test_a_url_that_will_not_do_says_why(url, says):
    with pytest.raises(BadInput, match=says):
        locate(url)


@pytest.mark.parametrize("given", ["~/games.sqlite", "sqlite:///~/games.sqlite"])
def test_a_tilde_is_the_home_folder(given):
    assert Path(locate(given).database) == Path.home() / "games.sqlite"


def test_a_password_is_never_shown():
    assert "hunter2" not in describe(locate("postgres://ann:hunter2@localhost/games?password=hunter2"))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep data elsewhere.")
def test_the_default_is_a_private_file_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "Données 100%?"))
    Database(locate(None)).close()
    assert (tmp_path / "Données 100%?/deerstalker/games.sqlite").stat().st_mode & 0o777 == 0o600


def test_postgresql_set_up_for_other_work_still_commits_durably_and_settles_races(postgres):
    url = postgres()
    alter = f"ALTER DATABASE {url.rpartition('/')[2]} SET"
    administer(
        url, f"{alter} synchronous_commit = off", f"{alter} default_transaction_isolation = serializable"
    )
    wanted = {
        "synchronous_commit": "local",
        "transaction_isolation": "read committed",
        "idle_in_transaction_session_timeout": "30s",
    }
    with closing(Database(locate(url))) as opened:
        opened.read(text("SELECT 1"))  # which borrows the connection in another mode
        with opened.writing() as connection:
            assert {name: connection.scalar(text(f"SHOW {name}")) for name in wanted} == wanted


def test_postgresql_must_be_able_to_hold_any_name(postgres):
    with closing(Database(locate(new_database(postgres(), "SQL_ASCII")))) as opened:
        assert opened.read(text("SELECT 'Zoë 🕵'")) == [("Zoë 🕵",)]
    with pytest.raises(BadInput, match="in LATIN1"):
        Database(locate(new_database(postgres(), "LATIN1")))
