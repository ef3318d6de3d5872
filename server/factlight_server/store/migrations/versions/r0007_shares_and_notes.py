"""What fair shares, event streams and uploads need to know of a check; the installation's notes; two corrections."""

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


class _Subject(msgspec.Struct):
    video: str = ""
    background: bool = False


def upgrade() -> None:
    op.add_column("checks", sa.Column("background", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("checks", sa.Column("video", sa.Text, nullable=False, server_default=""))
    op.add_column("checks", sa.Column("saves", sa.Integer, nullable=False, server_default="0"))
    op.create_index("ix_checks_video", "checks", ["video"])
    _fill_new_columns(op.get_bind())

    op.create_table("notes", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False))
    op.execute("INSERT INTO notes SELECT 'keys_required', 'yes' FROM api_keys LIMIT 1")

    # CRED-1 was read by its categories. By its scores, each `mixed` site is low and each `reliable` one medium.
    op.execute("UPDATE ratings SET rating = 'low' WHERE origin = 'CRED-1' AND rating = 'medium'")
    op.execute("UPDATE ratings SET rating = 'medium' WHERE origin = 'CRED-1' AND rating = 'high'")
    # That list bars these because Wikipedia may not cite itself, which says nothing of their accuracy.
    op.execute(
        "DELETE FROM ratings WHERE origin = 'Wikipedia''s perennial sources'"
        " AND ('.' || host LIKE '%.wikipedia.org' OR '.' || host LIKE '%.wikidata.org')"
    )
    op.execute("UPDATE revisions SET number = number + 1")
    if op.get_bind().dialect.name == "sqlite":
        # Drops the words of documents that were removed from the library.
        op.execute("INSERT INTO library_search(library_search) VALUES ('optimize')")


def _fill_new_columns(connection: sa.Connection) -> None:
    page = sa.text("SELECT id, subject FROM checks WHERE id > :last ORDER BY id LIMIT 50")
    fill = sa.text("UPDATE checks SET video = :video, background = :background WHERE id = :id")
    last = ""
    while rows := connection.execute(page, {"last": last}).all():
        for last, stored in rows:
            if (subject := msgspec.json.decode(stored, type=_Subject)) != _Subject():
                connection.execute(fill, {"id": last, **msgspec.structs.asdict(subject)})
