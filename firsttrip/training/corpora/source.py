"""Find a public corpus's files, unpacked or in an archive."""

import csv
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from firsttrip.errors import InputError


@dataclass(frozen=True)
class Source:
    """A corpus, kept in the corpus folder under `name` or under the last part of its publisher's `address`."""

    name: str
    address: str

    def texts(self, corpora: Path, pattern: str) -> list[tuple[str, str]]:
        """The name and text of each file whose path ends with the regular expression `pattern`."""
        wanted = re.compile(rf"(^|/){pattern}$")
        names = {self.name, self.address.rsplit("/", 1)[-1]}
        for name in sorted(names, key=lambda name: name != self.name):
            for suffix in ("", ".tar.xz", ".zip", "-main", "-master"):
                if found := sorted(_members(corpora / f"{name}{suffix}", wanted)):
                    return [(path, data.decode("utf-8-sig")) for path, data in found]
        raise InputError(
            f"The corpus {self.name} is missing. Download it from {self.address} into {corpora / self.name}."
        )

    def rows(self, corpora: Path, pattern: str, separator: str = ",", quoted: bool = True) -> list[dict[str, str]]:
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        return [
            row
            for _, text in self.texts(corpora, pattern)
            for row in csv.DictReader(io.StringIO(text, newline=""), delimiter=separator, quoting=quoting)
        ]


def _members(path: Path, wanted: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        for inner in path.rglob("*"):
            if inner.suffix == ".zip":
                yield from _members(inner, wanted)
            elif inner.is_file() and wanted.search(name := inner.relative_to(path).as_posix()):
                yield name, inner.read_bytes()
    elif path.is_file() and path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist() if wanted.search(name))
    elif path.is_file():
        with tarfile.open(path) as tar:
            for member in tar:
                if wanted.search(member.name) and (file := tar.extractfile(member)):
                    yield member.name, file.read()
