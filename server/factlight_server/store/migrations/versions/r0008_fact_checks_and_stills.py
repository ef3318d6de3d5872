"""All that a fact check says, where its claim appeared, and pictures and frames; flags files to be read again."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_MAY_HOLD_RATINGS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".jsonld", ".html", ".htm", ".xhtml")


def upgrade() -> None:
    for name in ("publisher", "explanation", "claimant"):
        op.add_column("library_documents", sa.Column(name, sa.Text))
    op.add_column("library_documents", sa.Column("digest", sa.String(32)))
    op.drop_column("library_files", "digest")
    op.add_column("library_files", sa.Column("outdated", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table("library_appearances", _document(), sa.Column("address", sa.String(32), nullable=False, index=True))
    op.create_table(
        "library_stills",
        sa.Column("id", sa.Integer, primary_key=True),
        _document(),
        sa.Column("seconds", sa.Float),
        sa.Column("jpeg", sa.LargeBinary, nullable=False),
        sa.Column("features", sa.LargeBinary, nullable=False),
    )

    # What was dropped or misplaced cannot be told from the rows, only from the files.
    flag = sa.text("UPDATE library_files SET outdated = true WHERE lower(path) LIKE :a OR lower(path) LIKE :a || '.gz'")
    for suffix in _MAY_HOLD_RATINGS:
        op.execute(flag.bindparams(a=f"%{suffix}"))
    with_pictures = "SELECT file_id FROM library_documents WHERE picture IS NOT NULL"
    op.execute(f"UPDATE library_files SET outdated = true WHERE id IN ({with_pictures})")
    op.execute("UPDATE revisions SET number = number + 1")


def _document() -> sa.Column[int]:
    target = sa.ForeignKey("library_documents.id", ondelete="CASCADE")
    return sa.Column("document_id", sa.Integer, target, nullable=False, index=True)
