"""From untested specs to the new text of test files. Nothing is written here."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.codegen.code_types import Types
from slicedrift.codegen.draft import Draft, is_view, write_test
from slicedrift.codegen.editing import TestText
from slicedrift.codegen.placing import new_test_file, own_test_file, sibling_tests
from slicedrift.codegen.spec_messages import Context
from slicedrift.codegen.style import Import, Style, comment, detect_style
from slicedrift.codegen.subject import Export, candidates, find_decider, find_projection, pascal_case
from slicedrift.codegen.suite_setup import decider_setup, view_setup
from slicedrift.codegen.views import Store, store_of
from slicedrift.core import steps
from slicedrift.core.model import Slice
from slicedrift.core.names import bare_title, has_spec_prefix, name_key, title_key
from slicedrift.core.paths import join, parent
from slicedrift.core.steps import Kind, Spec
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import tested_name
from slicedrift.toolchain.codebase import Codebase

ROLES = ("decide", "evolve", "initialState")


class Order(NamedTuple):
    """Tests to write in place of those that the design lacks. Each spec's id becomes a comment above its test."""

    specs: dict[Slice, list[Spec]]
    runner: str | None
    """For new files."""


class Plan:
    def __init__(self, judgement: Judgement, whole: Judgement, order: Order | None = None) -> None:
        """`whole` is the same project with nothing left out, for the siblings to learn from."""
        self.code = Codebase(judgement.project)
        self.drafts: list[Draft] = []
        self.files: dict[str, TestText] = {}
        self.styles: dict[str, Style] = {}
        self.remarks: list[str] = []
        self._types = Types(self.code)
        self._whole = whole
        self._order = order
        self._placer = Placer(judgement.model)
        self._imports: dict[str, set[Import]] = {}
        self._siblings = {style: sibling_tests(whole, style) for style in (steps.Style.DECIDER, steps.Style.VIEW)}
        self._prefix = uses_prefix(whole)
        for verdict in judgement.verdicts:
            specs = order.specs.get(verdict.slice, []) if order else list(_unwritten(verdict))
            for style, views in ((steps.Style.DECIDER, False), (steps.Style.VIEW, True)):
                if chosen := [spec for spec in specs if is_view(spec) == views]:
                    self._add_suite(verdict, chosen, style)
        for file in self.files.values():
            self._finish(file)

    def _add_suite(self, verdict: Verdict, specs: list[Spec], kind: steps.Style) -> None:
        code, title, siblings = self.code, verdict.slice.title, self._siblings[kind]
        pointing = {folder for folder, pointer in self._whole.model.pointers.items() if pointer.id == verdict.slice.id}
        folders = {verdict.slice.folder, *pointing}
        own = own_test_file(verdict, kind)
        files = candidates(code, verdict, folders, Kind.READMODEL if kind is steps.Style.VIEW else Kind.COMMAND)
        projection = find_projection(code, files, title) if kind is steps.Style.VIEW else None
        decider = find_decider(code, files, title) if kind is steps.Style.DECIDER else {}
        found = projection or decider.get("decide")
        telling = next((p for p in siblings if any(s.steps for s in self._whole.test_files[p].scenarios)), None)
        path = own or new_test_file(code, verdict, found and found.file, telling or next(iter(siblings), None))
        files = list(dict.fromkeys([found.file, *code.imported_files(found.file), *files[:10]] if found else []))
        style = self.styles.setdefault(path, detect_style(code, [*filter(None, [own]), *siblings], files or code.paths))
        if self._order and self._order.runner not in (None, style.runner) and not own:
            style = self.styles[path] = style._replace(runner=str(self._order.runner), has_globals=False)
        context, text = Context(code, self._types, style, verdict, files), self._file(path)
        conventional = found.file if found else join(parent(path), f"{tested_name(path)}{posixpath.splitext(path)[1]}")
        store: Store | None = None
        if kind is steps.Style.VIEW:
            projection = projection or Export(f"{pascal_case(title)}Projection", conventional)
            store = store_of(context, projection, code.text(own or telling or ""))
            setup = view_setup(code, style, store, siblings[:20])
        else:
            emitted = {name_key(step.name) for spec in specs for step in spec.then}
            has_foreign_events = any(name_key(step.name) not in emitted for spec in specs for step in spec.given)
            exports = {role: decider.get(role, Export(role, conventional)) for role in ROLES}
            setup = decider_setup(style, exports, has_foreign_events)
        opening = text.opening(
            [p.scenario for p in verdict.tests if (p.scenario.file, p.scenario.style) == (path, kind)]
        )
        given, it = (opening.given, opening.it) if opening else (setup.given, "test" if "test" in text.bound else "it")
        drafts = [write_test(context, spec, store, given, it, self._prefix) for spec in specs]
        for draft in drafts if self._order else ():
            draft.text = f"{comment(draft.spec.id)}\n{draft.text}"
        pin = [] if self._placer.by_path(path).slices == (verdict.slice,) else [comment(f"@slice {verdict.slice.id}")]
        if opening:
            for draft in drafts:
                text.add_test(style, opening, "\n".join([*pin, draft.text]), draft)
        else:
            first = [] if all(draft.is_todo for draft in drafts) else [(None, setup.text)]
            text.add_suite(style, pin, bare_title(title), [*first, *((draft, draft.text) for draft in drafts)])
            self._imports[path] |= {Import("describe", ""), Import(it, "")}
        for draft in drafts:
            draft.file = path
            used = draft.imports | (set() if opening or draft.is_todo else setup.imports)
            self._imports[path] |= used
            missing = [Import(role, f"./{conventional}") for role in ROLES if decider and role not in decider]
            draft.unresolved = sorted({self._shown(i, path) for i in used if i in missing or not self._resolves(i)})
        if not found and not opening and not all(draft.is_todo for draft in drafts):
            self.remarks.append(
                f"'{bare_title(title)}' has no code yet: its tests use conventional names, from {conventional}."
            )
        self.drafts += drafts

    def _file(self, path: str) -> TestText:
        if path not in self.files:
            self.files[path], self._imports[path] = TestText(self.code, path), set()
        return self.files[path]

    def _finish(self, text: TestText) -> None:
        text.add_imports(self.styles[text.path], self._imports[text.path])
        places = text.assembled()[1]
        for draft in self.drafts:
            draft.lines = places.get(id(draft), draft.lines)

    def _resolves(self, wanted: Import) -> bool:
        module = wanted.module
        if module.startswith("./"):
            return self.code.project.files.is_file(module[2:])
        return not module or module.startswith("node:") or self.code.has_package(module)

    def _shown(self, wanted: Import, importer: str) -> str:
        return self.styles[importer].specifier(wanted.module, importer)


def uses_prefix(judgement: Judgement) -> bool:
    titles = [s.title for file in judgement.test_files.values() for s in file.scenarios if not s.is_plain]
    return judgement.project.settings.require_prefix or 2 * sum(map(has_spec_prefix, titles)) >= len(titles)


def _unwritten(verdict: Verdict) -> Iterator[Spec]:
    """A skipped or todo test covers no spec, but it is not to be written twice."""
    keys = verdict.slice.keys
    waiting = [placed.scenario for placed in verdict.tests if placed.scenario.skipped]
    pins = {scenario.spec_pin for scenario in waiting}
    titles = {title_key(scenario.title, keys) for scenario in waiting if not scenario.spec_pin}
    return (
        s
        for s in verdict.untested
        if s.id not in pins and s.title not in pins and title_key(s.title, keys) not in titles
    )
