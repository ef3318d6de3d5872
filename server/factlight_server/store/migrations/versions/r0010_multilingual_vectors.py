"""A second vector for each passage, by the multilingual encoder. It is filled in when first needed."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("library_passages", sa.Column("multilingual_vector", sa.LargeBinary))
