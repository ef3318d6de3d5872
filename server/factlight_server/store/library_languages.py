"""Which of the library's files are in other languages than English."""

from sqlalchemy import Engine, func, select

from factlight_server.store.schema import library_documents as documents
from factlight_server.store.schema import library_files as files
from factlight_server.store.schema import library_passages as passages
from factlight_server.text.language import is_english

_SAMPLE = 40
# A few short passages of any English file are taken for another language.
_FOREIGN_FROM = 0.1
_TELLING_CHARS = 25


def files_in_other_languages(engine: Engine) -> list[str]:
    """Their paths, by an even sample of each file's passages."""
    ends = select(files.c.path, files.c.id, func.min(passages.c.id), func.max(passages.c.id))
    found = []
    with engine.connect() as connection:
        for path, file_id, first, last in connection.execute(
            ends.select_from(passages.join(documents).join(files)).group_by(files.c.id)
        ).all():
            ids = range(first, last + 1, 1 + (last - first) // _SAMPLE)
            sample = (
                select(passages.c.text).join(documents).where(documents.c.file_id == file_id, passages.c.id.in_(ids))
            )
            texts = [text for text in connection.scalars(sample) if len(text.encode()) >= _TELLING_CHARS]
            if texts and sum(not is_english(text) for text in texts) >= _FOREIGN_FROM * len(texts):
                found.append(path)
    return found
