"""What the manual tells a reader to type, and to put in files."""

import json
import re
from textwrap import dedent

from firsttrip import paths
from firsttrip.files.yaml_files import read_yaml


def blocks(page):
    """Each fenced block's language and text."""
    text = (paths.PROJECT / page).read_text()
    return [(language, dedent(body)) for language, body in re.findall(r"(?s)```(\w+)\n(.*?) *```", text)]


def files_in(block):
    """A comment with a file's name starts the part that goes in that file."""
    return dict(re.findall(r"(?ms)^# (\S+\.\w+)\n(.*?)(?=^# |\Z)", block))


def add_to(path, text):
    """As a reader would: lists grow, and so do mappings."""
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return
    content = read_yaml(path)
    path.write_text(text)
    for key, added in read_yaml(path).items():
        content[key] = content.get(key, []) + added if isinstance(added, list) else (content.get(key) or {}) | added
    path.write_text(json.dumps(content))
