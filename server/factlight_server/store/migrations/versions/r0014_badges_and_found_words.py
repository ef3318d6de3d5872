"""Files each check under the kind of its badge, and under the words that were read in its picture or sound."""

import msgspec
import sqlalchemy as sa
from alembic import op

from factlight import Check
from factlight_server.store.filing import badge_of, found_words
from factlight_server.store.schema import Text

revision = "0014"
down_revision = "0013"

_READ = sa.text("SELECT result FROM checks WHERE id = :id")
_WRITE = sa.text("UPDATE check_index SET badge = :badge, words = words || :words WHERE check_id = :id").bindparams(
    sa.bindparam("words", type_=Text)
)


def upgrade() -> None:
    op.add_column("check_index", sa.Column("badge", sa.String(16), nullable=False, server_default=""))
    connection = op.get_bind()
    for check_id in connection.scalars(sa.text("SELECT check_id FROM check_index")).all():
        try:
            check = msgspec.json.decode(connection.execute(_READ, {"id": check_id}).scalar_one(), type=Check)
        except msgspec.DecodeError:
            # One damaged row must not keep the database from opening.
            continue
        connection.execute(_WRITE, {"id": check_id, "badge": badge_of(check), "words": found_words(check)})
