"""What a run has finished, kept in its folder so that the same command resumes."""

import hashlib
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from factlight_server.errors import InvalidInput
from factlight_server.models.llm.interface import Call, Completion, Llm

Entry = TypeVar("Entry")


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, enc_hook=str)).hexdigest()[:32]


class Journal(Generic[Entry]):
    """JSON lines, each with a `key`. Without a file it lasts as long as the process."""

    def __init__(self, file: Path | None, kind: type[Entry]) -> None:
        self._file = file
        self._entries: dict[str, Entry] = {}
        if file and file.exists():
            whole, _, cut_off = file.read_bytes().rpartition(b"\n")
            try:
                for fields in msgspec.json.Decoder().decode_lines(whole):
                    self._entries[fields["key"]] = msgspec.convert(fields, kind)
            except (msgspec.DecodeError, KeyError, TypeError) as error:
                raise InvalidInput(f"{file} was not written by `factlight eval`. Choose another --out.") from error
            if cut_off:
                with file.open("r+b") as opened:
                    opened.truncate(file.stat().st_size - len(cut_off))

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def add(self, key: str, entry: Entry) -> Entry:
        self._entries[key] = entry
        if self._file:
            with self._file.open("ab") as opened:
                opened.write(msgspec.json.encode({"key": key, **msgspec.to_builtins(entry)}) + b"\n")
        return entry


class RememberingLlm:
    """Ablations share most of their calls, such as the first round. Each is paid for once, and still counted."""

    def __init__(self, llm: Llm, replies: Journal[Completion], identity: str) -> None:
        self.name, self.small, self.room = llm.name, llm.small, llm.room
        self.replayed = 0
        self._llm = llm
        self._replies = replies
        self._identity = identity

    @property
    def ready(self) -> bool:
        return self._llm.ready

    @property
    def download_mb(self) -> int:
        return self._llm.download_mb

    async def complete(self, call: Call) -> Completion:
        if known := self._replies.get(key := digest(self._identity, call)):
            self.replayed += 1
            return known
        try:
            return self._replies.add(key, await self._llm.complete(call))
        finally:
            self.name, self.room = self._llm.name, self._llm.room

    async def close(self) -> None:
        await self._llm.close()
