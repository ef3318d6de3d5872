"""Editors and their rulings, groups of one claim, shared reports and webhooks."""

from contextlib import suppress

import msgspec
import sqlalchemy as sa
from alembic import op
from sqlalchemy.exc import DBAPIError

from factlight_server.inputs.subject import Subject
from factlight_server.store.filing import topic_of

revision = "0015"
down_revision = "0014"

_READ = sa.text("SELECT subject FROM checks WHERE id = :id")
_WRITE = sa.text("UPDATE check_index SET topic = :topic, is_recheck = :again WHERE check_id = :id")


def _check_id(**options: bool) -> sa.Column[str]:
    return sa.Column("check_id", sa.String(32), sa.ForeignKey("checks.id", ondelete="CASCADE"), **options)  # type: ignore[arg-type]


def upgrade() -> None:
    op.add_column("api_keys", sa.Column("is_editor", sa.Boolean, nullable=False, server_default=sa.false()))
    for name in ("topic", "watched"):
        op.add_column("check_index", sa.Column(name, sa.String(32), nullable=False, server_default=""))
    for name in ("is_recheck", "changed"):
        op.add_column("check_index", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("check_index", sa.Column("group_id", sa.Integer))
    op.create_table(
        "rulings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("topic", sa.String(32), nullable=False, index=True),
        sa.Column("ruling", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "claim_groups",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("owner", sa.String(16), nullable=False),
        sa.Column("fact_check", sa.String(32), nullable=False, index=True),
        sa.Column("latest", sa.String(32), nullable=False, index=True),
        sa.Column("sightings", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Float, nullable=False) for name in ("first_seen", "last_seen", "spread")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "group_samples",
        sa.Column("id", sa.Integer, primary_key=True),
        _check_id(nullable=False, index=True),
        sa.Column("words", sa.Text, nullable=False),
        *(sa.Column(name, sa.LargeBinary) for name in ("vector", "jpeg", "features")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "shares",
        _check_id(primary_key=True),
        sa.Column("token", sa.String(64), nullable=False, unique=True),
        sa.Column("own_sources", sa.Boolean, nullable=False),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("owner", sa.String(16), nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("url", "secret", "events")),
        sa.Column("last_failure", sa.Text),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column(
            "webhook_id", sa.String(32), sa.ForeignKey("webhooks.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        _check_id(nullable=False, index=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Float, nullable=False, index=True),
    )
    _file_checks(connection := op.get_bind())
    op.create_index("ix_check_index_topic", "check_index", ["topic", "created_at"])
    op.create_index("ix_check_index_group", "check_index", ["group_id", "created_at"])
    for name in ("badge", "changed"):
        op.create_index(f"ix_check_index_{name}", "check_index", ["owner", name, "created_at"])
    for name in ("spread", "last_seen"):
        op.create_index(f"ix_claim_groups_{name}", "claim_groups", ["owner", name, "id"])
    if connection.dialect.name == "postgresql":
        # A database that does not allow the extension searches the words without an index.
        with suppress(DBAPIError), connection.begin_nested():
            connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            connection.exec_driver_sql(
                "CREATE INDEX ix_check_index_words ON check_index USING gin (words gin_trgm_ops)"
            )


def _file_checks(connection: sa.Connection) -> None:
    seen = set()
    for row in connection.execute(sa.text("SELECT check_id, item FROM check_index ORDER BY created_at")).all():
        # One damaged row must not keep the database from opening.
        with suppress(msgspec.DecodeError):
            subject = msgspec.json.decode(connection.execute(_READ, {"id": row.check_id}).scalar_one(), type=Subject)
            topic = topic_of(subject, row.item)
            connection.execute(_WRITE, {"id": row.check_id, "topic": topic, "again": row.item in seen})
        seen.add(row.item)
