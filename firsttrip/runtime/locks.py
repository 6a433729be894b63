"""The Redis in which Rasa's replicas keep their locks."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

from firsttrip.errors import InputError


def redis_settings() -> dict[str, Any] | None:
    """As Rasa's `lock_store` takes them."""
    if not (url := os.environ.get("FIRSTTRIP_REDIS_URL")):
        return None
    wrong = InputError("FIRSTTRIP_REDIS_URL must look like redis://host:6379/0, with numbers for port and database.")
    try:
        parts = urlsplit(url)
        address = {"url": parts.hostname, "port": parts.port or 6379, "db": int(parts.path.strip("/") or 0)}
    except ValueError as error:
        raise wrong from error
    if parts.scheme not in ("redis", "rediss") or not parts.hostname:
        raise wrong
    login = {name: unquote(value) for name in ("username", "password") if (value := getattr(parts, name))}
    return {"type": "redis", **address, "use_ssl": parts.scheme == "rediss", **login}
