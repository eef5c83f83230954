"""Reading and writing JSON."""

import json
from typing import Any

import orjson

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.source_faults import merge_conflict, refuse_deep_nesting


def parse_json(raw: bytes) -> Any:
    return parse_utf8_json(to_utf8(raw))


def parse_utf8_json(source: bytes) -> Any:
    refuse_deep_nesting(source)
    try:
        return orjson.loads(source)
    except orjson.JSONDecodeError:
        return _parse_slowly(source)


def _parse_slowly(source: bytes) -> Any:
    """The standard library accepts the lone surrogates that JavaScript writes, and explains errors better."""
    if not source.strip():
        raise BrokenFile("it is empty")
    try:
        return json.loads(source.decode())
    except json.JSONDecodeError as error:
        raise merge_conflict(source) or BrokenFile(f"it is not valid JSON ({error.msg})", error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise BrokenFile(f"it is not valid JSON ({error})") from None


def dump_json(document: object) -> bytes:
    """UTF-8, with a two-space indent and a final newline."""
    try:
        return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        # A lone surrogate has no UTF-8 form; its backslash form is a valid JSON escape.
        return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def digest(*parts: object, length: int = 12) -> str:
    """A short hash of JSON values that is the same on every machine and in every release."""
    from hashlib import sha256

    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:length]
