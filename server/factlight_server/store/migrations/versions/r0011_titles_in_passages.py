"""Each passage of a document is indexed with the title, which is often the only place that names its subject."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_TITLE = "FROM library_documents AS d WHERE d.id = document_id AND d.title > '' AND d.reviewed_claim IS NULL"


def upgrade() -> None:
    titled = (
        f"UPDATE library_passages SET text = (SELECT d.title {_TITLE}) || :gap || text WHERE EXISTS (SELECT 1 {_TITLE})"
    )
    op.get_bind().execute(sa.text(titled), {"gap": "\n"})
    if op.get_bind().dialect.name == "sqlite":
        op.execute("INSERT INTO library_search(library_search) VALUES ('rebuild')")
