"""The service's OpenAPI document, and the bodies that it allows."""

from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import ValidationError, best_match
from werkzeug.exceptions import BadRequest

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import parse_json
from slicedrift.core.schemas import load_shipped_json
from slicedrift.core.text import shorten


@cache
def openapi_document() -> Any:
    return load_shipped_json("story-service.openapi.json")


def read_body(raw: bytes, schema_name: str) -> Any:
    """Raises BadRequest unless it fits that schema of the document."""
    try:
        body = parse_json(raw)
    except BrokenFile as error:
        raise BadRequest(f"the body cannot be read: {error.cause}") from None
    schema = {"$ref": f"#/components/schemas/{schema_name}", "components": openapi_document()["components"]}
    if fault := best_match(Draft202012Validator(schema).iter_errors(body)):
        raise BadRequest(f"{fault.json_path}: {_in_words(fault)}")
    return _with_clean_texts(body)


def _in_words(fault: ValidationError) -> str:
    """Where a value fits none of its forms, what is wrong with it as each."""
    if fault.context:
        return "; ".join(dict.fromkeys(map(_in_words, fault.context)))
    value = repr(fault.instance)
    return shorten(fault.message.replace(value, shorten(value, 60)), 200)


def _with_clean_texts(value: Any) -> Any:
    """Callers paste files into their texts, with a BOM and CRLF. Each is read as that file would be."""
    if isinstance(value, dict):
        return {name: _with_clean_texts(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_clean_texts, value))
    return read_as_text(value.removeprefix("\ufeff").encode("utf-8-sig", errors="replace"))
