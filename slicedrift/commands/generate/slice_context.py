"""What is known of a slice while its tests are written."""

from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.codegen.code_types import ProjectTypes
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.example_values import type_of_field
from slicedrift.codegen.identifiers import camel_case
from slicedrift.codegen.style import CodeStyle
from slicedrift.core.elements import Field
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import Data
from slicedrift.drift.verdict import Verdict
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type


class CannotCheck(Exception):
    """Why no honest assertion can be written for a spec. Its test becomes a todo."""


class KnownField(NamedTuple):
    """A field of a message or a row, as the code and the design know it."""

    name: str
    type: Type
    designed: Field | None
    required: bool

    @property
    def design_type(self) -> str:
        if self.designed is None:
            return ""
        return self.designed.type


class SliceContext(NamedTuple):
    """A slice's design and code, and the style of the file that takes its tests."""

    code: Codebase
    types: ProjectTypes
    style: CodeStyle
    verdict: Verdict
    files: list[str]
    """The slice's source files."""

    @property
    def successful_specs(self) -> list[Spec]:
        """Those that do not end in an error. Their values are known to be valid."""
        return [spec for spec in self.verdict.specs if not any(step.kind is Kind.ERROR for step in spec.then)]

    def designed_fields(self, step: Step) -> dict[str, Field]:
        """By name key: the fields of the step's element."""
        element = self.verdict.vocabulary.design_element(step)
        if element is None:
            return {}
        return element.fields

    def known_fields(self, step: Step, type_in_code: Type, example_names: Iterable[str]) -> dict[str, KnownField]:
        """By name key: those of the code's type, of the element and of the examples. The code's spelling wins."""
        designed = self.designed_fields(step)
        fields = {}
        for name, member in (type_in_code.members or {}).items():
            key = name_key(name)
            type_ = type_of_field(designed.get(key)) if member.kind == "unknown" else member
            fields[key] = KnownField(name, type_, designed.get(key), required=not member.optional)
        for key, field in designed.items():
            required = field.required and type_in_code.members is None
            fields.setdefault(key, KnownField(camel_case(field.name), type_of_field(field), field, required))
        for name in example_names:
            fields.setdefault(name_key(name), KnownField(camel_case(name), UNKNOWN, None, required=False))
        return fields


def by_name_key(data: Data) -> Data:
    return {name_key(name): value for name, value in data.items()}
