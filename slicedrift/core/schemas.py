"""The JSON Schemas of what slicedrift writes."""

from functools import cache
from pathlib import Path
from typing import Any

from slicedrift.core.jsonio import parse_json


def load_schema(name: str) -> Any:
    return load_shipped_json(f"{name}.schema.json")


def load_shipped_json(file_name: str) -> Any:
    """A file of the folder `schemas`."""
    package = Path(__file__).resolve().parent.parent
    # A wheel has them inside the package, a checkout beside it.
    folder = package / "schemas" if (package / "schemas").is_dir() else package.parent / "schemas"
    return parse_json((folder / file_name).read_bytes())


@cache
def _validator(name: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(load_schema(name))


def schema_error(name: str, document: object) -> str | None:
    """The first way in which the document breaks the schema, if any."""
    error = next(_validator(name).iter_errors(document), None)
    return None if error is None else f"{error.json_path}: {error.message}"
