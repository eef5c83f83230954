"""The commands and events that a Java, Kotlin or Python file declares, and its upcasters."""

import re
from collections.abc import Iterator

from slicedrift.core.declarations import DeclaredType, SourceFile, Upcaster
from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_in_the_past_tense, name_key, names_in_code, split_words
from slicedrift.core.recursion import room_to_recurse
from slicedrift.core.steps import Kind
from slicedrift.frontends.common.class_shapes import ClassShapes
from slicedrift.frontends.common.pins import FilePins
from slicedrift.languages.common.code_files import CodeFiles, lower_file
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import Locals, Namespace, is_plain
from slicedrift.languages.common.evaluation.name_lookup import nested_class, variables_of
from slicedrift.languages.common.program import ClassCode, ClassKind, CodeFile, Language, annotation_named

_MAY_DECLARE_MESSAGES = re.compile(
    rb"record\s+\w|data\s+class|dataclass|Decision|BaseModel|Upcaster|@Revision|@Target[AE]|@Value\b|@Data\b"
    rb"|class\s+\w*(?:Event|Command|Slice|ed)(?![a-z])|(?:Event|Command)\b[^\n;=]*[{:]\s*$",
    re.MULTILINE,
)
_EVENT_BASES = ("Event", "Decision")
_COMMAND_BASES = ("Command", "Slice")
_VIEW_ENDINGS = ("View", "Projection", "ReadModel", "Query")
_ROUTING = ("TargetAggregateIdentifier", "TargetEntityId")


class MessageClassReader:
    """Reads source files one by one."""

    def __init__(self, code_files: CodeFiles) -> None:
        self._code_files = code_files

    def read(self, path: str, is_of_a_slice: bool) -> SourceFile:
        source = self._code_files.source(path)
        if not _MAY_DECLARE_MESSAGES.search(source):
            return SourceFile(path, has_only_messages=True)
        self._code_files.consulted = set()
        try:
            with room_to_recurse():
                return self._read(lower_file(path, source))
        except BrokenFile as error:
            return SourceFile(path, broken=error, words=_words_in(source), has_only_messages=True)

    def _read(self, file: CodeFile) -> SourceFile:
        run = Evaluator(self._code_files)
        classes = list(_classes_in(run.namespace_of(file)))
        types = tuple(filter(None, (_declared_type(run, of) for of in classes)))
        read = SourceFile(
            file.path,
            types,
            upcasters=tuple(upcaster for of in classes for upcaster in _upcasters(of)),
            follows_imports=bool(self._code_files.consulted),
            has_only_messages=True,
        )
        if not file.damaged_lines:
            return read
        # The grammar may have missed a class.
        cause = f"it has a syntax error, or syntax that the {file.language} grammar does not know"
        return read._replace(broken=BrokenFile(cause, file.damaged_lines[0]), words=_words_in(file.source))


def _words_in(source: bytes) -> frozenset[str]:
    return frozenset(map(name_key, names_in_code(source.decode())))


def _classes_in(namespace: Namespace) -> Iterator[Namespace]:
    for name in namespace.members.classes:
        nested = nested_class(namespace, name)
        yield nested
        yield from _classes_in(nested)


def _declared_type(run: Evaluator, of: Namespace) -> DeclaredType | None:
    declared = of.declared
    if declared is None or declared.kind in (ClassKind.ABSTRACT, ClassKind.ENUM, ClassKind.VALUE):
        return None
    if declared.name.endswith(_VIEW_ENDINGS) or _is_only_a_base(declared):
        return None
    kind = _stated_kind(run, of, declared)
    holds_data = declared.kind is ClassKind.RECORD or annotation_named(declared.annotations, "Value", "Data")
    if kind is None and not holds_data and not (declared.fields and _is_named_like_an_event(declared)):
        return None
    return DeclaredType(
        declared.name,
        declared.name,
        of.file.path,
        declared.name_line,
        ClassShapes(run).of_class(of),
        is_message=True,
        kind=kind,
        is_ignored="ignore" in FilePins(of.file).of_class(declared),
        revision=_revision(run, of, declared),
        may_be_any_data=kind is None and not _is_named_like_an_event(declared),
        package=_package_of(of),
    )


def _is_only_a_base(declared: ClassCode) -> bool:
    """Python does not mark it. Its name is one such as `Event`, `BaseCommand` or `CommandSlice`."""
    return set(split_words(declared.name)) <= {*_EVENT_BASES, *_COMMAND_BASES, "Base", "Abstract", "Domain"}


def _is_named_like_an_event(declared: ClassCode) -> bool:
    return is_in_the_past_tense(declared.name) and not declared.name.endswith(("Exception", "Error"))


def _stated_kind(run: Evaluator, of: Namespace, declared: ClassCode) -> Kind | None:
    """By its annotations, its own name, or that of a base."""
    of_fields = tuple(annotation for field in declared.fields for annotation in field.annotations)
    if annotation_named(declared.annotations, "Command") or annotation_named(of_fields, *_ROUTING):
        return Kind.COMMAND
    if annotation_named(declared.annotations, "Event", "Revision") or annotation_named(of_fields, "EventTag"):
        return Kind.EVENT
    bases = [base for one in lineage(run, of) if one.declared for base in one.declared.base_names]
    is_python = of.file.language is Language.PYTHON
    for name in (declared.name, *bases):
        if name.endswith(_EVENT_BASES if is_python and name != declared.name else "Event"):
            return Kind.EVENT
        if name.endswith(_COMMAND_BASES if is_python else "Command"):
            return Kind.COMMAND
    return None


def _revision(run: Evaluator, of: Namespace, declared: ClassCode) -> str | None:
    """Axon 4's `@Revision`, Axon 5's `@Event(version = …)`, or the `class_version` of `eventsourcing`."""
    value = None
    if annotation := annotation_named(declared.annotations, "Revision", "Event"):
        written = annotation.argument(*((None, "value") if annotation.name == "Revision" else ("version",)))
        value = run.evaluate_apart(written, Locals(of)) if written else None
    elif "class_version" in declared.members.variables:
        value = variables_of(run, of).get("class_version")
    return str(value) if value is not None and is_plain(value) else None


def _package_of(of: Namespace) -> str:
    """Empty where Axon 5 is told the name to store it under."""
    named = annotation_named(of.declared.annotations, "Event") if of.declared else None
    return "" if named and named.argument("namespace") else of.file.package


def _upcasters(of: Namespace) -> Iterator[Upcaster]:
    """An upcaster's class names its event, as a class or in a text. Python's are methods of the event."""
    declared = of.declared
    if declared is None:
        return
    has_methods = any(name.startswith("upcast_v") for name in declared.members.routines)
    if not has_methods and not any(name.endswith("Upcaster") for name in (declared.name, *declared.base_names)):
        return
    text = b"\n".join(of.file.source.split(b"\n")[declared.line - 1 : declared.end_line]).decode()
    names = {declared.name} if has_methods else {word for word in names_in_code(text) if word[0].isupper()}
    code = digest("".join(text.split()))
    yield from (Upcaster(name.removesuffix("Upcaster"), code) for name in sorted(names))
