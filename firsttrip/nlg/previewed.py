"""The file of previewed wordings, to which a project can keep its replies."""

import json
import logging
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path

from firsttrip.errors import InputError
from firsttrip.files.disk import write_whole
from firsttrip.project.sign_off import PREVIEWED, SignOff
from firsttrip.social.generator import Limits
from firsttrip.social.writer import Wording

logger = logging.getLogger(__name__)


def save(project: Path, by_brief: Mapping[str, list[Wording]]) -> Path:
    """A brief to a line, so that a change reads well in a diff."""
    lines = (f"{json.dumps(key)}: {json.dumps([astuple(each) for each in by_brief[key]])}" for key in sorted(by_brief))
    write_whole(project / PREVIEWED, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
    return project / PREVIEWED


def limits(project: Path, sign_off: SignOff) -> Limits:
    if not sign_off.only_previewed:
        return Limits(sign_off.struck)
    if not (file := project / PREVIEWED).is_file():
        logger.warning("Sending approved text only, since %s is missing. Run `firsttrip preview` to write it.", file)
        return Limits(sign_off.struck, {})
    try:
        listed = json.loads(file.read_bytes())
        return Limits(sign_off.struck, {key: [Wording(*fields) for fields in listed[key]] for key in listed})
    except (ValueError, TypeError) as error:
        raise InputError(f"{file} is damaged. Run `firsttrip preview` to write it again.") from error
