"""Files each check under its item and its words, and adds to its result what a list shows."""

import msgspec
import sqlalchemy as sa
from alembic import op

from factlight_server.inputs.subject import Subject
from factlight_server.store.filing import filed_under, first_words
from factlight_server.store.schema import Text

revision = "0009"
down_revision = "0008"

_READ = sa.text("SELECT subject, result FROM checks WHERE id = :id")
_WRITE = sa.text("UPDATE checks SET result = :result WHERE id = :id")
# Of a link's fingerprint, this much is the request's, and stays when the page changes.
_REQUEST_CHARS = 32


def upgrade() -> None:
    index = op.create_table(
        "check_index",
        sa.Column("check_id", sa.String(32), sa.ForeignKey("checks.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("owner", sa.String(16), nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("item", sa.String(32), nullable=False),
        sa.Column("question", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("reference", sa.Text, index=True),
        *(sa.Column(name, sa.String(16), nullable=False) for name in ("status", "verdict", "basis")),
        sa.Column("words", Text, nullable=False),
    )
    op.create_index("ix_check_index_owner", "check_index", ["owner", "created_at"])
    op.create_index("ix_check_index_item", "check_index", ["item", "created_at"])

    connection = op.get_bind()
    joined: dict[str | None, str | None] = {}
    item_of_request: dict[str, str | None] = {}
    rows = connection.execute(sa.text("SELECT id, owner, fingerprint, created_at FROM checks ORDER BY created_at"))
    for row in rows.all():
        stored = connection.execute(_READ, {"id": row.id}).one()
        try:
            subject = msgspec.json.decode(stored.subject, type=Subject)
            result = msgspec.json.decode(stored.result, type=dict)
        except msgspec.DecodeError:
            # One damaged row must not keep the database from opening.
            continue
        filed = filed_under(subject, None)
        if subject.link:
            earliest = item_of_request.setdefault(row.fingerprint[:_REQUEST_CHARS], filed["item"])
            joined.setdefault(filed["item"], joined.get(earliest, earliest))
        known = {"check_id": row.id, "owner": row.owner, "created_at": row.created_at}
        state = {name: result.get(name, "") for name in ("status", "verdict", "basis")}
        connection.execute(index.insert(), filed | known | state | {"item": joined.get(filed["item"], filed["item"])})
        opening = None if subject.title else first_words(subject.text)
        added: dict[str, object] = {"first_words": opening, "own_claim": subject.claim or None}
        added |= {"private": subject.private, "own_evidence_only": subject.own_evidence_only}
        if any(added.values()):
            connection.execute(_WRITE, {"id": row.id, "result": msgspec.json.encode(result | added)})
