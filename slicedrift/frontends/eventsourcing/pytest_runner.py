"""Finding and evaluating tests as pytest runs them, those of unittest included."""

import re
from collections.abc import Iterator

from slicedrift.core.names import without_test_marks
from slicedrift.frontends.common.found_tests import FoundTest, TestRow
from slicedrift.frontends.eventsourcing.gwt_watcher import GwtWatcher
from slicedrift.frontends.eventsourcing.pytest_fixtures import PytestFixtures
from slicedrift.frontends.eventsourcing.pytest_marks import (
    Parameters,
    RowsNotKnown,
    marks_in,
    parameter_rows,
    with_marks,
    without_alias,
)
from slicedrift.frontends.eventsourcing.python_front_end import is_test_code
from slicedrift.languages.common.code_files import CodeFiles
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import (
    Constructed,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    passed,
)
from slicedrift.languages.common.evaluation.name_lookup import nested_class, shared_member, variables_of
from slicedrift.languages.common.program import Annotations, ClassCode, CodeFile, Routine, annotation_named

_SET_UPS = ("setUpClass", "setup_class", "setUp", "asyncSetUp", "setup_method")
_LOOSE_CHAIN_WORDS = re.compile(rb"gwt|given\w*\s*[(=]")


class PytestRunner:
    """The runner for Python."""

    chain_words = re.compile(rb"\bgiven\(|\.when\(")
    test_mark = re.compile(rb"^[ \t]*(?:async +)?def test", re.MULTILINE)

    def has_test_name(self, path: str) -> bool:
        return True  # no other Python file is read as a test

    def tests_in(self, file: CodeFile) -> Iterator[FoundTest]:
        for test in _tests_among(file, ()):
            yield with_marks(test, _marks(file, test))

    def unlisted_tests(self, file: CodeFile) -> Iterator[tuple[int, str]]:
        return iter(())

    def may_have_chains(self, code_files: CodeFiles, file: CodeFile) -> bool:
        """A helper among the tests may hold the chain."""
        if _LOOSE_CHAIN_WORDS.search(file.source):
            return True
        modules = {name.rpartition(".")[0] or name for name in file.imports.values()}
        paths = (code_files.module_path(module, file.path) for module in modules)
        return any(b"gwt" in code_files.raw(path) for path in paths if path and is_test_code(path))

    def run_row(self, code_files: CodeFiles, file: CodeFile, test: FoundTest, row: int) -> TestRow:
        run = Evaluator(code_files, is_test_code)
        watcher = run.watcher = GwtWatcher(run)
        module = owner = run.namespace_of(file)
        for declared in test.classes:
            owner = nested_class(owner, declared.name)
        instance = Constructed(owner.name, owner, is_kept=True) if test.classes else None
        try:
            rows, unknown_rows = parameter_rows(run, _marks(file, test), Locals(module)), None
        except RowsNotKnown as error:
            rows, unknown_rows = [Parameters({})], str(error)
        fixtures = PytestFixtures(run, module, instance)
        variables_of(run, module)  # its statements run first, and may skip it
        _set_up(run, ("setup_module", "setUpModule"), module, None)
        fixtures.start(rows[row].values, _marks(file, test))
        _set_up(run, _SET_UPS if instance else ("setup_function",), owner, instance)
        declaring = (
            one for one in lineage(run, owner) if test.routine in one.members.routines.get(test.routine.name, ())
        )
        fixtures.call(test.routine, next(declaring, owner))
        skipped = watcher.skipped or rows[row].skipped
        may_be_skipped = watcher.may_be_skipped or rows[row].may_be_skipped
        return TestRow(watcher.chains, len(rows), rows[row].name, unknown_rows, skipped, may_be_skipped)


def _tests_among(file: CodeFile, classes: tuple[ClassCode, ...]) -> Iterator[FoundTest]:
    members = classes[-1].members if classes else file.members
    routines = _with_inherited(file, classes[-1]) if classes else members.routines
    suites = tuple(without_test_marks(declared.name) for declared in classes)
    for name, (routine, *_) in routines.items():
        if name.startswith("test") and not annotation_named(routine.annotations, "fixture"):
            yield FoundTest(routine, classes, suites=suites)
    for declared in members.classes.values():
        if declared.name.startswith("Test") or any("Test" in base for base in declared.base_names):
            yield from _tests_among(file, (*classes, declared))


def _with_inherited(file: CodeFile, declared: ClassCode) -> dict[str, list[Routine]]:
    """Its methods, and those of its bases in the same file."""
    classes = [declared]
    for one in classes:
        bases = (file.members.classes.get(name) for name in one.bases)
        classes += [base for base in bases if base and all(base is not other for other in classes)]
    return {name: routines for one in reversed(classes) for name, routines in one.members.routines.items()}


def _marks(file: CodeFile, test: FoundTest) -> Annotations:
    of_classes = (mark for one in test.classes for mark in (*one.annotations, *marks_in(one.members)))
    marks = (*test.routine.annotations[::-1], *of_classes, *marks_in(file.members))
    return tuple(without_alias(mark, file.members) for mark in marks)


def _set_up(run: Evaluator, names: tuple[str, ...], owner: Namespace, instance: Constructed | None) -> None:
    for name in names:
        found = shared_member(run, owner, name, receiver=instance) if instance else shared_member(run, owner, name)
        if isinstance(found, Overloads):
            # pytest passes the test, or its module, to a hook that takes it.
            number = len(found.routines[0][0].parameters) - bool(instance)
            run.call(found, passed(*[Opaque("it is given by the runner")] * number))
