"""A file of the library may be a Kiwix file, of which only the place is stored."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("library_files", sa.Column("archive", sa.Text))
