"""What to do next about an error whose words are another program's: the system's, or pydantic's."""

import errno
import re
from collections.abc import Mapping
from typing import Any

_BY_ERRNO: dict[int | None, str] = {
    errno.ENOENT: "Correct the path, or make the file or folder that is missing.",
    errno.EISDIR: "Name a file, and not a folder.",
    errno.ENAMETOOLONG: "Give a shorter path.",
    errno.EROFS: "Name a place that can be written.",
    errno.EMFILE: "Raise the limit on open files with `ulimit -n`.",
    errno.EADDRINUSE: "Stop what listens there, or choose another port with --port.",
    errno.EADDRNOTAVAIL: "Give --host an address of this machine.",
    **dict.fromkeys([errno.ENOTDIR, errno.EEXIST], "Name another folder, or move the file that stands in its place."),
    **dict.fromkeys([errno.EACCES, errno.EPERM], "Give this user access to it, or name another place."),
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT], "Free some room on the disk, or name a place on another."),
}
# pydantic's other messages say what is wanted.
_BY_TYPE = {
    "value_error.missing": "Add it",
    "value_error.extra": "Remove it, or correct its spelling",
    "value_error.datetime": "Give a time such as 2027-03-30T09:00:00Z",
    "type_error.none.not_allowed": "Give it a value",
    "type_error.integer": "Give a whole number",
    "type_error.float": "Give a number",
    "type_error.str": "Give text, in quotes",
    "type_error.dict": "Give keys and values",
    **dict.fromkeys(["type_error.bool", "value_error.strictbool"], "Give true or false"),
    **dict.fromkeys(["type_error.list", "type_error.tuple"], "Give a list, in square brackets"),
}


def advised(problem: object, remedy: str) -> str:
    """The problem, ended as a sentence, and then the remedy."""
    text = str(problem).strip()
    return f"{text}{'' if text.endswith(('.', '?', '!')) else '.'} {remedy}"


def for_os_error(error: OSError) -> str:
    return _BY_ERRNO.get(error.errno, "Check the paths and addresses that you gave, and run `firsttrip doctor`.")


def field_problem(error: Mapping[str, Any], problem: str = "") -> str:
    """One of a ValidationError's errors, with what to do. `problem` takes the place of pydantic's words."""
    problem = problem or error["msg"]
    remedy = _for_pattern(error["ctx"]["pattern"]) if "regex" in error["type"] else _BY_TYPE.get(error["type"])
    return f"{problem}. {remedy}" if remedy else problem


def _for_pattern(pattern: str) -> str:
    most = f"up to {found[1]} " if (found := re.search(r"\{1,(\d+)\}", pattern)) else ""
    if pattern.startswith("^[a-z]"):
        return "Start with a letter, and use lower-case letters, digits and _"
    if pattern.startswith(r"^[\w"):
        return f"Use {most}letters, digits, hyphens and underscores"
    return f"Give {most}printable characters, with no space at either end"
