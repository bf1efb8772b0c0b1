"""Games, their logs, and notices."""

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, String, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "games",
        Column("id", String(32), primary_key=True),
        Column("kind", String(32), nullable=False),
        Column("rules", Integer, nullable=False),
        Column("name", Text, nullable=False),
        Column("head", Integer, nullable=False),
        Column("due_at", Double, index=True),
        Column("bots_at", Double, index=True),
    )
    op.create_table(
        "steps",
        Column("game_id", String(32), ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "addresses",
        Column("link", String(64), primary_key=True),
        Column("game_id", String(32), ForeignKey("games.id", ondelete="CASCADE"), nullable=False, index=True),
        Column("player", Text),
        Column("url", Text, nullable=False),
    )
    op.create_table(
        "outbox",
        Column("id", Integer, primary_key=True),
        Column(
            "link", String(64), ForeignKey("addresses.link", ondelete="CASCADE"), nullable=False, index=True
        ),
        Column("text", Text, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("due_at", Double, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
