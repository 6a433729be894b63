"""Checked wordings, kept in memory and on disk. They are of approved responses, and hold nothing of a driver's."""

import contextlib
import hashlib
import json
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from firsttrip.files.disk import write_whole
from firsttrip.social.writer import Wording

_MOST_IN_MEMORY = 20_000


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


class WordingCache:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._memory: dict[str, list[Wording]] = {}

    def get(self, key: str) -> list[Wording] | None:
        if key not in self._memory and (file := self._file(key)):
            with contextlib.suppress(OSError, ValueError, TypeError):
                self.put(key, [Wording(*fields) for fields in json.loads(file.read_bytes())], on_disk=False)
        return self._memory.get(key)

    def put(self, key: str, wordings: list[Wording], on_disk: bool) -> None:
        if len(self._memory) >= _MOST_IN_MEMORY:
            self._memory.clear()
        self._memory[key] = wordings
        if on_disk and (file := self._file(key)):
            with contextlib.suppress(OSError):  # a full disk only costs time
                file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(file, json.dumps([astuple(wording) for wording in wordings]).encode())

    def _file(self, key: str) -> Path | None:
        return self._folder and self._folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.json"
