"""From specs to the new text of test files. Nothing is written here."""

from dataclasses import dataclass, field
from typing import NamedTuple

from slicedrift.codegen.code_types import ProjectTypes
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.draft import Draft
from slicedrift.codegen.editing import Opening, TestText
from slicedrift.codegen.outputs import inside
from slicedrift.codegen.project_language import language_in_place_of_typescript
from slicedrift.codegen.style import CodeStyle, Import, comment, detect_style, uses_prefix
from slicedrift.codegen.target_files import new_test_file, own_test_file, sibling_tests
from slicedrift.commands.generate.borrowed_setup import borrowed_setup
from slicedrift.commands.generate.expected_code import CodeLayout, ExpectedCode, beside_test
from slicedrift.commands.generate.given_setup import GivenSetup, decider_setup, view_setup
from slicedrift.commands.generate.slice_context import SliceContext
from slicedrift.commands.generate.slice_sources import SliceSources, sources_of
from slicedrift.commands.generate.spec_tests import SpecTest, SuiteWording, write_test
from slicedrift.commands.generate.stores import Store, store_of
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.model import Slice
from slicedrift.core.names import bare_title
from slicedrift.core.steps import Kind, Spec, Style
from slicedrift.drift.comparing.error_texts import SliceErrors
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import is_test_file, tested_name
from slicedrift.languages.typescript.syntax import parse


class WantedTests(NamedTuple):
    """The specs to write a test for."""

    specs: dict[Slice, list[Spec]]
    runner: str | None = None
    """For new files, in place of the project's."""
    shows_ids: bool = False
    """Each spec's id becomes a comment above its test."""


@dataclass
class PlannedFile:
    """A test file with the tests that are to be added to it."""

    text: TestText
    style: CodeStyle
    drafts: list[Draft] = field(default_factory=list)
    imports: set[Import] = field(default_factory=set)


class PlannedTests(NamedTuple):
    """All that is to be written in one project."""

    code: Codebase
    files: dict[str, PlannedFile]
    drafts: list[Draft]
    """Those of all files, in the order of their slices."""
    remarks: list[str]
    errors: dict[Draft, SliceErrors]
    """The error specs of each draft's slice."""


class _Batch(NamedTuple):
    """Specs of one slice that go into one suite: those of its decider, or those of its view."""

    specs: list[Spec]
    context: SliceContext
    sources: SliceSources
    expected: ExpectedCode
    """What the tests import. For a slice with code, it is that code."""
    file: PlannedFile
    store: Store | None
    """None for a decider."""


def plan_tests(judgement: Judgement, whole: Judgement, wanted: WantedTests) -> PlannedTests:
    """`whole` is the same project with nothing left out, for the siblings to learn from.

    Raises UsageError if a file would lie outside the project, or would not parse.
    """
    planner = _Planner(judgement, whole, wanted)
    language = language_in_place_of_typescript(judgement.project)
    for verdict in judgement.verdicts:
        specs = wanted.specs.get(verdict.slice, [])
        has_other_tests = verdict.test_paths and not any(map(is_test_file, verdict.test_paths))
        if specs and (has_other_tests or language):
            why = "its tests are of another stack" if has_other_tests else f"the project is in {language}"
            reason = f"{why}, and `generate` writes only TypeScript"
            planner.plan.remarks.append(f"'{bare_title(verdict.slice.title)}' is passed over: {reason}.")
            continue
        for kind in (Style.DECIDER, Style.VIEW):
            if of_this_kind := [spec for spec in specs if _kind_of(spec) is kind]:
                planner.add(verdict, of_this_kind, kind)
    for path, file in planner.plan.files.items():
        _add_imports_and_number_lines(file)
        inside(judgement.project.root, path)
        _require_parsing(file.text)
    return planner.plan


class _Planner:
    """Builds the plan of one project, suite by suite."""

    def __init__(self, judgement: Judgement, whole: Judgement, wanted: WantedTests) -> None:
        self._code = Codebase(judgement.project)
        self.plan = PlannedTests(self._code, {}, [], [], {})
        self._layout = CodeLayout(self._code, whole.model)
        self._types = ProjectTypes(self._code)
        self._test_files = judgement.test_files
        self._whole = whole
        self._wanted = wanted
        self._placer = Placer(judgement.model)
        self._siblings = {kind: sibling_tests(whole, kind) for kind in (Style.DECIDER, Style.VIEW)}
        self._uses_prefix = uses_prefix(whole)

    def add(self, verdict: Verdict, specs: list[Spec], kind: Style) -> None:
        batch = self._batch(verdict, specs, kind)
        text = batch.file.text
        scenarios = [test.scenario for test in verdict.tests]
        alike = [scenario for scenario in scenarios if scenario.file == text.path and scenario.style is kind]
        if opening := text.opening(alike):
            self._extend_suite(batch, opening)
        else:
            self._start_suite(batch)

    def _batch(self, verdict: Verdict, specs: list[Spec], kind: Style) -> _Batch:
        code = self._code
        slice_ = verdict.slice
        sources = sources_of(code, self._whole.model, slice_, kind)
        if sources.main:
            expected: ExpectedCode | None = ExpectedCode(sources.main, sources.decider)
        else:
            expected = self._layout.expected_code(slice_, kind)
        own_file = own_test_file(verdict, kind)
        path = own_file or self._new_path(verdict, expected, kind)
        expected = expected or beside_test(path, tested_name(path), slice_.title, kind)
        file = self._planned_file(path, own_file, sources, kind)
        store = None
        if kind is Style.VIEW:
            sibling_test = own_file or self._sibling_with_steps(kind) or ""
            store = store_of(code, expected.main, expected.sibling, code.text(sibling_test))
        context = SliceContext(code, self._types, file.style, verdict, sources.files)
        return _Batch(specs, context, sources, expected, file, store)

    def _new_path(self, verdict: Verdict, expected: ExpectedCode | None, kind: Style) -> str:
        sibling = self._sibling_with_steps(kind) or next(iter(self._siblings[kind]), None)
        source = expected.main.file if expected else None
        return new_test_file(self._code, verdict, source, sibling)

    def _sibling_with_steps(self, kind: Style) -> str | None:
        for path in self._siblings[kind]:
            if any(scenario.steps for scenario in self._whole.test_files[path].scenarios):
                return path
        return None

    def _planned_file(self, path: str, own_file: str | None, sources: SliceSources, kind: Style) -> PlannedFile:
        if path not in self.plan.files:
            tests = self._siblings[kind]
            if own_file:
                tests = [own_file, *tests]
            style = detect_style(self._code, tests, sources.files or self._code.paths)
            self.plan.files[path] = PlannedFile(self._text_of(path), style)
        file = self.plan.files[path]
        runner = self._wanted.runner
        if runner and runner != file.style.runner and not own_file:
            file.style = file.style._replace(runner=runner, has_globals=False)
        return file

    def _text_of(self, path: str) -> TestText:
        if path in self._test_files:
            return TestText(self._code, path, self._test_files[path].scenarios)
        return TestText(self._code, path)

    def _extend_suite(self, batch: _Batch, opening: Opening) -> None:
        file = batch.file
        pin = self._slice_pin(batch)
        for draft, imports in self._tests(batch, opening.given, opening.it):
            file.text.add_test(file.style, opening, "\n".join([*pin, draft.text]), owner=draft)
            self._register(file, draft, imports)

    def _start_suite(self, batch: _Batch) -> None:
        file = batch.file
        title = bare_title(batch.context.verdict.slice.title)
        setup = self._setup(batch)
        it = "test" if "test" in file.text.bound else "it"
        tests = self._tests(batch, setup.given, it)

        members: list[tuple[Draft | None, str]] = [(draft, draft.text) for draft, _ in tests]
        needs_setup = any(not draft.is_todo for draft, _ in tests)
        if needs_setup:
            members.insert(0, (None, setup.text))
        file.text.add_suite(file.style, self._slice_pin(batch), title, members)
        file.imports |= {Import("describe", ""), Import(it, "")}
        for draft, imports in tests:
            if not draft.is_todo:
                imports |= setup.imports
            self._register(file, draft, imports, setup.not_exported)

        if needs_setup and batch.sources.main is None:
            source = batch.expected.main.file
            self.plan.remarks.append(f"'{title}' has no code yet: its tests use conventional names, from {source}.")

    def _setup(self, batch: _Batch) -> GivenSetup:
        style = batch.file.style
        if batch.store:
            siblings = self._siblings[Style.VIEW]
            return borrowed_setup(self._code, batch.store, siblings) or view_setup(
                self._code, style, batch.store, batch.specs
            )
        return decider_setup(batch.context, batch.expected.decider, batch.expected.main.file, batch.specs)

    def _tests(self, batch: _Batch, given: str, it: str) -> list[SpecTest]:
        wording = SuiteWording(given, it, self._uses_prefix)
        tests = [write_test(batch.context, spec, batch.store, wording) for spec in batch.specs]
        for draft, _ in tests:
            self.plan.errors[draft] = batch.context.verdict.design.errors
            if self._wanted.shows_ids:
                draft.text = f"{comment(draft.spec.id)}\n{draft.text}"
        return tests

    def _slice_pin(self, batch: _Batch) -> list[str]:
        """A `@slice` comment, unless the file's path already places its tests in the slice."""
        slice_ = batch.context.verdict.slice
        if self._placer.by_path(batch.file.text.path).slices == (slice_,):
            return []
        return [comment(f"@slice {slice_.id}")]

    def _register(
        self, file: PlannedFile, draft: Draft, imports: set[Import], not_exported: frozenset[Import] = frozenset()
    ) -> None:
        draft.file = file.text.path
        unresolved = {wanted.module for wanted in imports if wanted in not_exported or not self._exists(wanted.module)}
        draft.unresolved = sorted({file.style.specifier(module, draft.file) for module in unresolved})
        file.imports |= imports
        file.drafts.append(draft)
        self.plan.drafts.append(draft)

    def _exists(self, module: str) -> bool:
        if module.startswith("./"):
            return self._code.project.files.is_file(module.removeprefix("./"))
        return not module or module.startswith("node:") or self._code.npm.has_package(module)


def _kind_of(spec: Spec) -> Style:
    if not spec.when and spec.then and spec.then[0].kind is Kind.READMODEL:
        return Style.VIEW
    return Style.DECIDER


def _add_imports_and_number_lines(file: PlannedFile) -> None:
    file.text.add_imports(file.style, file.imports)
    added_lines = file.text.added_lines()
    for draft in file.drafts:
        draft.lines = added_lines[draft]


def _require_parsing(text: TestText) -> None:
    try:
        parse(to_utf8(text.after), text.path)
    except BrokenFile as error:
        cause = f"{error.cause} (line {error.line})"
        raise UsageError(f"{text.path} is left as it is: with the new tests, {cause}") from None
