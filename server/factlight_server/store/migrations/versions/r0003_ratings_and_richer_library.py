"""Imported ratings; and fact checks, pictures and vectors in the library."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "ratings",
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("host", sa.Text, nullable=False, index=True),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("rating", sa.String(16), nullable=False),
        sa.Column("date", sa.Date, nullable=False),
    )
    op.bulk_insert(op.create_table("revisions", sa.Column("number", sa.Integer, nullable=False)), [{"number": 0}])
    op.add_column("library_files", sa.Column("encoder", sa.String(16)))
    op.add_column("library_documents", sa.Column("reviewed_claim", sa.Text))
    op.add_column("library_documents", sa.Column("rating", sa.Text))
    op.add_column("library_documents", sa.Column("picture", sa.String(16), index=True))
    op.add_column("library_passages", sa.Column("vector", sa.LargeBinary))
