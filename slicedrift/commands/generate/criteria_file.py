"""The criteria file."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.source_faults import merge_conflict
from slicedrift.project.disk_files import DiskFiles

_MOST_VALUES = 100_000
_ID = re.compile(r"\w[\w .#/-]{0,59}")


class _Loader(yaml.SafeLoader):
    """Leaves `no`, `007`, `1.10`, `12:30` and dates as they were typed, and refuses a key that is there twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        seen: set[str] = set()
        for key in keys:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"the key '{key.value}' is there twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": "null|~|",
    "bool": "[tT]rue|[fF]alse",
    "int": r"0|-?[1-9]\d{0,14}",
    "float": r"-?(0|[1-9]\d*)\.\d*[1-9]",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$", re.ASCII), None)


class Criterion(NamedTuple):
    id: str
    description: str
    fields: dict[str, Any]
    """All but its id."""
    source: str

    @property
    def mark(self) -> str:
        """The comment above its test, by which a later run knows that it has one."""
        return f"Criterion {self.id} of {self.source}"

    def is_named_in(self, title: str) -> bool:
        words = re.findall(r"[^\W_]+", self.id)
        return bool(re.search(rf"(?<![^\W_]){'[^a-z0-9]?'.join(words)}(?![^\W_]|[.]\d)", title, re.IGNORECASE))


def read_criteria(file: Path) -> list[Criterion]:
    document = _document(file)
    listed = document.get("acceptance_criteria") if isinstance(document, dict) else None
    listed = [listed] if isinstance(listed, dict) else listed
    if not isinstance(listed, list) or not listed:
        raise UsageError(f"{file}: it needs a list under acceptance_criteria")
    source = " ".join(str(document.get("spec_source") or file.name).split())
    criteria: dict[str, Criterion] = {}
    for number, entry in enumerate(listed, 1):
        if not isinstance(entry, dict):
            raise UsageError(f"{file}: criterion {number} must have the keys id, description, inputs and expected")
        id_, description = (
            " ".join(str("" if entry.get(key) is None else entry[key]).split()) for key in ("id", "description")
        )
        key = " ".join(re.findall(r"[^\W_]+", id_.lower()))
        if not _ID.fullmatch(id_) or not key:
            raise UsageError(f"{file}: criterion {number} needs a short id of letters and digits, such as AC-{number}")
        if key in criteria:
            raise UsageError(f"{file}: the id {id_} is used twice")
        if not description:
            raise UsageError(f"{file}: {id_} has no description")
        criteria[key] = Criterion(
            id_, description, {name: value for name, value in entry.items() if name != "id"}, source
        )
    return list(criteria.values())


def _document(file: Path) -> Any:
    source = b""
    try:
        source = to_utf8(DiskFiles(file.parent).read(file.name, MEGABYTE))
        document = yaml.load(source.decode(), _Loader)
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        conflict, mark = merge_conflict(source), getattr(error, "problem_mark", None)
        cause = conflict.cause if conflict else f"it is not valid YAML: {getattr(error, 'problem', None) or error}"
        raise UsageError(f"{file}{f':{mark.line + 1}' if mark else ''}: {cause}") from None
    pending = [document]
    for value in pending:
        pending += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        if len(pending) > _MOST_VALUES:
            raise UsageError(f"{file}: its aliases expand to more than {_MOST_VALUES:,} values")
    return document
