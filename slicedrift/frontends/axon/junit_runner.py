"""Finding and evaluating tests as JUnit 4, JUnit 5 and TestNG run them."""

import re
from collections.abc import Iterator

from slicedrift.core.names import without_test_marks
from slicedrift.frontends.axon.axon_watcher import AxonWatcher
from slicedrift.frontends.axon.junit_rows import Row, UnknownRows, row_name, rows_of
from slicedrift.frontends.axon.jvm_files import has_test_name, is_test_file
from slicedrift.frontends.common.found_tests import FoundTest, TestRow
from slicedrift.languages.common.code_files import CodeFiles
from slicedrift.languages.common.evaluation.constructing import construct
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import (
    Constructed,
    Evaluated,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    Passed,
)
from slicedrift.languages.common.evaluation.name_lookup import nested_class
from slicedrift.languages.common.program import Annotations, ClassCode, CodeFile, Routine, annotation_named

_TESTS = ("Test", "ParameterizedTest", "RepeatedTest")
_SET_UPS = (("BeforeAll", "BeforeClass"), ("BeforeEach", "Before", "BeforeMethod", "BeforeTest"))
_LOOSE_CHAIN_WORDS = re.compile(rb"\bgiven\w*\s*[({]|axonframework\.test\.")
_KOTEST = re.compile(r"(?:String|Fun|Should|Describe|Behavior|Word|Free|Feature|Expect)Spec")


class JUnitRunner:
    """The runner for Java and Kotlin."""

    chain_words = re.compile(rb"\.expect(?:Events|NoEvents|Exception|Successful|Dispatched)|\.then\(\)")
    test_mark = re.compile(rb"^[ \t]*@(?:Parameterized|Repeated)?Test\b", re.MULTILINE)

    def has_test_name(self, path: str) -> bool:
        return has_test_name(path)

    def tests_in(self, file: CodeFile) -> Iterator[FoundTest]:
        for classes in _classes_in(file):
            for overloads in classes[-1].members.routines.values():
                yield from (_found(one, classes) for one in overloads if annotation_named(one.annotations, *_TESTS))

    def unlisted_tests(self, file: CodeFile) -> Iterator[tuple[int, str]]:
        if not self.chain_words.search(file.source):
            return
        for *_, declared in _classes_in(file):
            if any(map(_KOTEST.fullmatch, declared.base_names)):
                yield declared.line, "the tests of a Kotest spec are not read"
            for routine, *_ in declared.members.routines.values():
                if annotation_named(routine.annotations, "TestFactory"):
                    yield routine.line, "the tests of a `@TestFactory` are not read"

    def may_have_chains(self, code_files: CodeFiles, file: CodeFile) -> bool:
        if self.chain_words.search(file.source) or _LOOSE_CHAIN_WORDS.search(file.source):
            return True
        run = Evaluator(code_files)
        classes = (nested_class(run.namespace_of(file), name) for name in file.members.classes)
        return any(self.chain_words.search(base.file.source) for own in classes for base in lineage(run, own))

    def run_row(self, code_files: CodeFiles, file: CodeFile, test: FoundTest, row: int) -> TestRow:
        run = Evaluator(code_files, is_test_file)
        watcher = run.watcher = AxonWatcher(run)
        instances = _instances(run, file, test.classes)
        namespace = instances[-1].of
        assert namespace is not None
        rows: list[Row] = [[]]
        unknown_rows = None
        if annotation_named(test.routine.annotations, "ParameterizedTest"):
            try:
                rows = rows_of(run, test.routine, Locals(namespace, receiver=instances[-1]))
            except UnknownRows as error:
                unknown_rows = str(error)
        _set_up(run, instances)
        _call(run, test.routine, namespace, instances[-1], rows[row])
        name = row_name(test.routine, rows[row])
        result = TestRow(watcher.chains, len(rows), name, unknown_rows, may_be_skipped=watcher.may_be_skipped)
        return result._replace(display_name=_computed_display_name(run, test.routine, namespace))


def _classes_in(file: CodeFile) -> Iterator[tuple[ClassCode, ...]]:
    """Each class, after those around it."""
    pending: list[tuple[ClassCode, ...]] = [(declared,) for declared in file.members.classes.values()]
    for classes in pending:
        yield classes
        pending += [(*classes, nested) for nested in classes[-1].members.classes.values()]


def _found(routine: Routine, classes: tuple[ClassCode, ...]) -> FoundTest:
    annotations = (*routine.annotations, *(one for declared in classes for one in declared.annotations))
    marker = annotation_named(routine.annotations, *_TESTS)
    assert marker is not None
    skipped = bool(annotation_named(annotations, "Disabled", "Ignore")) or marker.literal("enabled") is False
    return FoundTest(
        routine,
        classes,
        _display_name(routine.annotations),
        tuple(_display_name(declared.annotations) or without_test_marks(declared.name) for declared in classes),
        skipped=skipped,
        may_be_skipped=not skipped and any(one.name.startswith(("Disabled", "Enabled")) for one in annotations),
        expected_to_fail=_expects_a_failed_assertion(routine),
    )


def _display_name(annotations: Annotations) -> str | None:
    annotation = annotation_named(annotations, "DisplayName")
    name = annotation.literal(None, "value") if annotation else None
    return name if isinstance(name, str) else None


def _computed_display_name(run: Evaluator, routine: Routine, namespace: Namespace) -> str | None:
    """A long one is often put together with `+`."""
    annotation = annotation_named(routine.annotations, "DisplayName")
    written = annotation.argument(None, "value") if annotation else None
    name = run.evaluate_apart(written, Locals(namespace)) if written else None
    return name if isinstance(name, str) else None


def _expects_a_failed_assertion(routine: Routine) -> bool:
    """JUnit 4's `expected`. A fixture catches what a handler throws, so what escapes it is a failed expectation."""
    marker = annotation_named(routine.annotations, "Test")
    expected = marker.argument("expected") if marker else None
    return getattr(expected, "name", "").endswith("AssertionError")


def _instances(run: Evaluator, file: CodeFile, classes: tuple[ClassCode, ...]) -> list[Constructed]:
    """One of each class around the test, outermost first."""
    instances: list[Constructed] = []
    namespace = run.namespace_of(file)
    for declared in classes:
        namespace = nested_class(namespace, declared.name)
        instance = Constructed(declared.name, namespace, outer=instances[-1] if instances else None, is_kept=True)
        if declared.constructors:
            construct(run, namespace, _with_injected(declared.constructors[0], []), instance)
        instances.append(instance)
    return instances


def _set_up(run: Evaluator, instances: list[Constructed]) -> None:
    """Outer classes go first, and base classes. A method that is overridden does not run."""
    for annotations in _SET_UPS:
        for instance in instances:
            classes = lineage(run, instance.of)[::-1] if instance.of else []
            methods = {
                name: (owner, routines) for owner in classes for name, routines in owner.members.routines.items()
            }
            for owner, routines in methods.values():
                for routine in (one for one in routines if annotation_named(one.annotations, *annotations)):
                    _call(run, routine, owner, instance, [])


def _call(run: Evaluator, routine: Routine, owner: Namespace, instance: Constructed, row: Row) -> None:
    run.call(Overloads([(routine, owner)], instance), _with_injected(routine, row))


def _with_injected(routine: Routine, row: list[Evaluated]) -> Passed:
    injected = [Opaque(f"`{parameter.name}` is given by the runner") for parameter in routine.parameters[len(row) :]]
    return Passed([*row, *injected], {})
