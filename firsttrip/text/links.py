"""Links that continue a conversation on the web."""

import re


def without_links(text: str) -> str:
    """Whoever holds a link can speak as its driver."""
    return re.sub(r"#link=\S+", "#link=...", text)
