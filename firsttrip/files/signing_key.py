"""The installation's own secret, which is made on first use and kept out of the database."""

import os
import secrets
import tempfile
from contextlib import suppress

from firsttrip import paths


def signing_key() -> bytes:
    path = paths.home() / "signing.key"
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent) as file, suppress(FileExistsError):
            file.write(secrets.token_bytes(32))
            file.flush()
            os.link(file.name, path)  # whole or not at all, and never over another
    return path.read_bytes()
