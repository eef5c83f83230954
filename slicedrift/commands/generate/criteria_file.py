"""Reading the YAML file of acceptance criteria."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.source_faults import merge_conflict
from slicedrift.project.disk_files import DiskFiles

_MOST_VALUES = 100_000
_ID = re.compile(r"\w[\w .#/-]{0,59}")
_WORD = re.compile(r"[^\W_]+")
_PATTERNS_BY_TAG = {
    "null": "null|~|",
    "bool": "[tT]rue|[fF]alse",
    "int": r"0|-?[1-9]\d{0,14}",
    "float": r"-?(0|[1-9]\d*)\.\d*[1-9]",
    "merge": "<<",
}
"""The only unquoted values that are not read as text."""


class _CriteriaLoader(yaml.SafeLoader):
    """A YAML loader that leaves `no`, `007`, `1.10`, `12:30` and dates as typed, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        seen: set[str] = set()
        for key in keys:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"the key '{key.value}' is there twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


_CriteriaLoader.yaml_implicit_resolvers = {}
for _tag, _pattern in _PATTERNS_BY_TAG.items():
    _CriteriaLoader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$", re.ASCII), None)


class AcceptanceCriterion(NamedTuple):
    """One entry of the criteria file: something that the code should do, and that a test should show."""

    id: str
    description: str
    fields: dict[str, Any]
    """All of the entry but its id."""
    source: str
    """The file's `spec_source`, or else its name."""

    @property
    def mark(self) -> str:
        """The comment above its test, by which a later run knows that it has one."""
        return f"Criterion {self.id} of {self.source}"

    def is_named_in(self, title: str) -> bool:
        """Whether the title has the whole id, with any separators or none."""
        spelled = "[^a-z0-9]?".join(_WORD.findall(self.id))
        return bool(re.search(rf"(?<![^\W_]){spelled}(?![^\W_]|[.]\d)", title, re.IGNORECASE))


def read_criteria(file: Path) -> list[AcceptanceCriterion]:
    """Raises UsageError for any fault in the file."""
    document = _document(file)
    entries = _entries(document)
    if not entries:
        raise UsageError(f"{file}: it needs a list under acceptance_criteria")
    source = _one_line(document.get("spec_source") or file.name)
    criteria: dict[str, AcceptanceCriterion] = {}
    for number, entry in enumerate(entries, 1):
        criterion = _criterion(entry, source, number, file)
        key = " ".join(_WORD.findall(criterion.id.lower()))
        if key in criteria:
            raise UsageError(f"{file}: the id {criterion.id} is used twice")
        if not criterion.description:
            raise UsageError(f"{file}: {criterion.id} has no description")
        criteria[key] = criterion
    return list(criteria.values())


def _entries(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return []
    entries = document.get("acceptance_criteria")
    if isinstance(entries, dict):
        return [entries]
    if isinstance(entries, list):
        return entries
    return []


def _criterion(entry: Any, source: str, number: int, file: Path) -> AcceptanceCriterion:
    if not isinstance(entry, dict):
        raise UsageError(f"{file}: criterion {number} must have the keys id, description, inputs and expected")
    id_ = _one_line(entry.get("id"))
    if not _ID.fullmatch(id_) or not _WORD.search(id_):
        raise UsageError(f"{file}: criterion {number} needs a short id of letters and digits, such as AC-{number}")
    fields = {name: value for name, value in entry.items() if name != "id"}
    return AcceptanceCriterion(id_, _one_line(entry.get("description")), fields, source)


def _one_line(value: Any) -> str:
    if value is None:
        return ""
    return " ".join(str(value).split())


def _document(file: Path) -> Any:
    try:
        text = read_as_text(DiskFiles(file.parent).read(file.name, MEGABYTE))
    except BrokenFile as error:
        raise UsageError(f"{file}: {error.cause}") from None
    try:
        document = yaml.load(text, _CriteriaLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise _not_yaml(file, text, error) from None
    if _is_too_large(document):
        raise UsageError(f"{file}: its aliases expand to more than {_MOST_VALUES:,} values")
    return document


def _not_yaml(file: Path, text: str, error: Exception) -> UsageError:
    place = str(file)
    if mark := getattr(error, "problem_mark", None):
        place += f":{mark.line + 1}"
    if conflict := merge_conflict(text.encode()):
        return UsageError(f"{place}: {conflict.cause}")
    return UsageError(f"{place}: it is not valid YAML: {getattr(error, 'problem', None) or error}")


def _is_too_large(document: Any) -> bool:
    values = [document]
    for value in values:  # the list grows on the way
        if isinstance(value, dict):
            values += value.values()
        elif isinstance(value, list):
            values += value
        if len(values) > _MOST_VALUES:
            return True
    return False
