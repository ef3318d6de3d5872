"""API keys, and the checks and LLM calls that belong to each."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("digest", sa.String(64), unique=True),
        sa.Column("checks_per_minute", sa.Integer, nullable=False),
        sa.Column("llm_calls_per_day", sa.Integer, nullable=False),
    )
    op.add_column("checks", sa.Column("owner", sa.String(16), nullable=False, server_default=""))
    op.create_index("ix_checks_owner", "checks", ["owner", "created_at"])
    op.create_table(
        "llm_spending",
        sa.Column("owner", sa.String(16), primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("tokens", sa.BigInteger, nullable=False),
    )
    op.execute("INSERT INTO llm_spending SELECT '', day, calls, tokens FROM llm_days")
    op.drop_table("llm_days")
