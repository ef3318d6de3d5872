"""Reads again the files that revision 0008 flagged, and turns the hashes of pictures that are gone into stills."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from alembic import op
from PIL import Image

from factlight_server.errors import InvalidInput
from factlight_server.inputs.files.documents import library_entries
from factlight_server.inputs.files.entries import Account
from factlight_server.inputs.likeness import WAVES
from factlight_server.inputs.pictures import as_jpeg
from factlight_server.store.library_writing import digest_of, insert_documents

revision = "0012"
down_revision = "0011"

_FLAGGED = (
    "SELECT f.id, path, count(*) FROM library_files AS f JOIN library_documents ON file_id = f.id"
    " WHERE outdated GROUP BY f.id, path"
)
_OF_ANOTHER_ENCODER = (
    "SELECT d.id FROM library_documents AS d JOIN library_files AS f ON file_id = f.id"
    " WHERE coalesce(encoder, '') != 'a3f5255c'"
)
_NEW_STILL = "INSERT INTO library_stills (document_id, jpeg, features) VALUES (:id, :jpeg, :none)"


def upgrade() -> None:
    connection = op.get_bind()
    op.execute(f"UPDATE library_passages SET vector = NULL WHERE document_id IN ({_OF_ANOTHER_ENCODER})")
    for file_id, path, count in connection.execute(sa.text(_FLAGGED)).all():
        with suppress(InvalidInput):
            # A file that has lost rows since must not take them out of the library.
            if len(entries := list(library_entries(Path(path), Account()))) >= count:
                connection.execute(sa.text("DELETE FROM library_documents WHERE file_id = :id"), {"id": file_id})
                insert_documents(connection, file_id, [(digest_of(entry), entry) for entry in entries])
    for id_, picture in connection.execute(
        sa.text("SELECT id, picture FROM library_documents WHERE picture > ''")
    ).all():
        connection.execute(sa.text(_NEW_STILL), {"id": id_, "jpeg": _drawn(picture), "none": b""})
    op.drop_index("ix_library_documents_picture")
    op.drop_column("library_documents", "picture")
    op.drop_column("library_files", "outdated")
    op.drop_column("library_files", "encoder")
    op.execute("UPDATE revisions SET number = number + 1")


def _drawn(perceptual_hash: str) -> bytes:
    """A blur with the broad shapes that the hash recorded."""
    signs = np.unpackbits(np.frombuffer(bytes.fromhex(perceptual_hash), np.uint8)).reshape(8, 8) * 2.0 - 1
    shapes = WAVES.T @ signs @ WAVES
    return as_jpeg(Image.fromarray((255 * (shapes - shapes.min()) / np.ptp(shapes)).astype(np.uint8)), 95)
