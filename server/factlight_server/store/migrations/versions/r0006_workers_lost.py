"""How many workers have died with a check in their hands."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("checks", sa.Column("workers_lost", sa.Integer, nullable=False, server_default="0"))
    op.add_column("checks", sa.Column("last_lost", sa.String(16), nullable=False, server_default=""))
