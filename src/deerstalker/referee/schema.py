"""The tables. A change here needs a migration, and a new `VERSION`. Times are seconds since 1970."""

from sqlalchemy import Column, Double, ForeignKey, Integer, MetaData, String, Table, Text

VERSION = "0001"

metadata = MetaData()

games = Table(
    "games",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("kind", String(32), nullable=False),
    Column("rules", Integer, nullable=False),
    Column("name", Text, nullable=False),
    # How many steps there are. A writer must name the number that it saw, so only one of two racers wins.
    Column("head", Integer, nullable=False),
    Column("due_at", Double, index=True),
    Column("bots_at", Double, index=True),
)

steps = Table(
    "steps",
    metadata,
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    # JSON, as text so that every database gives back the very same bytes.
    Column("body", Text, nullable=False),
)

# These are not in the log, because an address holds a password and must be able to go.
addresses = Table(
    "addresses",
    metadata,
    Column("link", String(64), primary_key=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("player", Text),
    Column("url", Text, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("link", ForeignKey("addresses.link", ondelete="CASCADE"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Double, nullable=False, index=True),
    sqlite_autoincrement=True,
)
