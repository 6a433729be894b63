"""Requests' JSON bodies and queries, checked."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from sanic import Request
from sanic.exceptions import InvalidUsage

from firsttrip.remedies import field_problem

Body = TypeVar("Body", bound=BaseModel)


def read_body(request: Request, model: type[Body]) -> Body:
    try:
        return check(json.loads(request.body), model)
    except (ValueError, RecursionError) as error:
        raise InvalidUsage("The body is not JSON in UTF-8. Send one JSON object in that encoding.") from error


def read_query(request: Request, model: type[Body]) -> Body:
    return check(dict(request.get_query_args(keep_blank_values=True)), model)


def check(fields: Any, model: type[Body]) -> Body:
    try:
        body = model.parse_obj(fields)
    except ValidationError as error:
        first = error.errors()[0]
        problem = "it is empty, or holds a character that is not allowed" if "regex" in first["type"] else ""
        raise InvalidUsage(f"{'.'.join(map(str, first['loc']))}: {field_problem(first, problem)}") from error
    body.json(ensure_ascii=False).encode()  # half of a surrogate pair cannot be stored
    return body
