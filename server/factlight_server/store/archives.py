"""The library's Kiwix files. Only their places are stored."""

import threading
from pathlib import Path

from sqlalchemy import Engine, delete, insert, select

from factlight import LibraryFile
from factlight_server.errors import InvalidInput
from factlight_server.sources.candidate import Candidate
from factlight_server.sources.search.kiwix import Kiwix
from factlight_server.sources.search.query import Query
from factlight_server.store.revision import revise
from factlight_server.store.schema import library_files as files


class Archives:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._open: dict[str, Kiwix] = {}
        self._opening = threading.Lock()

    def add(self, name: str, path: Path) -> Kiwix:
        """One of the same file name that is no longer in its place has moved, and gives way."""
        archive = self._opened(str(path))
        moved = [one for _, one, place in self._rows() if Path(place).name == path.name and not Path(place).exists()]
        with self._engine.begin() as connection:
            connection.execute(delete(files).where(files.c.path.in_([name, *moved])))
            connection.execute(insert(files).values(path=name, archive=str(path)))
            revise(connection)
        return archive

    def files(self) -> list[LibraryFile]:
        listed = []
        for id_, name, place in self._rows():
            try:
                archive = self._opened(place)
                listed.append(
                    LibraryFile(id=id_, name=name, documents=archive.articles, fact_checks=0, credit=archive.credit)
                )
            except InvalidInput as error:
                listed.append(LibraryFile(id=id_, name=name, documents=0, fact_checks=0, problem=str(error)))
        return listed

    def problem_of(self, name: str) -> str | None:
        return next((one.problem for one in self.files() if one.name == name), None)

    def find(self, query: Query) -> tuple[list[Candidate], list[str]]:
        """The articles, and what is wrong with any file. A caller is not told the file's folder."""
        found, problems = [], []
        for *_, place in self._rows():
            try:
                found += self._opened(place).find(query)
            except InvalidInput as error:
                problems.append(str(error).replace(place, Path(place).name))
        return found, problems

    def _rows(self) -> list[tuple[int, str, str]]:
        query = select(files.c.id, files.c.path, files.c.archive).where(files.c.archive.is_not(None))
        with self._engine.connect() as connection:
            rows = [(id_, name, place) for id_, name, place in connection.execute(query.order_by(files.c.path))]
        # An open file keeps its room on the disk, though it is deleted.
        self._open = {place: one for place, one in self._open.items() if any(place == row[2] for row in rows)}
        return rows

    def _opened(self, place: str) -> Kiwix:
        with self._opening:
            if not ((archive := self._open.get(place)) and archive.is_as_opened()):
                archive = Kiwix(Path(place))
                self._open = self._open | {place: archive}
            return archive
