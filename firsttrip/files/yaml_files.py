"""Read a YAML file that an operator edits."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from firsttrip.errors import InputError
from firsttrip.remedies import for_os_error


def read_yaml(path: Path, may_be_empty: bool = False) -> dict[str, Any]:
    try:
        content = YAML(typ="safe", pure=True).load(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {for_os_error(error)}") from error
    except YAMLError as error:
        cause = str(error).split("To suppress")[0].strip()
        remedy = "Mend it there: indent with spaces, give each key once, and put quotes around text that holds : or {."
        raise InputError(f"{path} is not valid YAML: {cause}\n{remedy}") from error
    if content is None and may_be_empty:
        return {}
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold keys and values.")
    return content
