"""What has been read and judged of one project, and what a changed file invalidates."""

from collections.abc import Iterable, Set
from functools import cached_property

from slicedrift.core.model import Model, Slice
from slicedrift.core.paths import folders_above
from slicedrift.core.steps import UNRESOLVED, TestFile
from slicedrift.design.loader import load_model
from slicedrift.drift.code_slice.existing import ExistingCodeSlices
from slicedrift.drift.element_changes import changed_elements, depends_on_elements
from slicedrift.drift.judging import judge_slice
from slicedrift.drift.placing.assignment import SliceTests
from slicedrift.drift.placing.placed_files import PlacedFile, place_file
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.reading import ReadOptions, read_test_files
from slicedrift.frontends.registry import FILE_CONVENTIONS, may_move_imports
from slicedrift.project.opening import Overrides, Project, StrPath
from slicedrift.project.parsed_files import ParsedFiles
from slicedrift.project.roots import find_projects


def open_projects(paths: Iterable[StrPath], overrides: Overrides) -> list[Project]:
    """The projects that the paths lie in, with the files of every front end."""
    return find_projects(paths, overrides, FILE_CONVENTIONS)


class Workspace:
    """One project's files as they are at one moment, with all that has been worked out from them.

    Each result is worked out when it is first asked for. `after` gives the workspace of another moment, which starts
    with the results that still hold.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._parsed = ParsedFiles()
        self._test_files: dict[str, TestFile] = {}
        self._placed_files: dict[str, PlacedFile] = {}
        self._verdicts: dict[Slice, tuple[SliceTests, Verdict]] = {}

    @cached_property
    def model(self) -> Model:
        return load_model(self.project, self._parsed)

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.model)

    @cached_property
    def code_slices(self) -> ExistingCodeSlices:
        return ExistingCodeSlices(self.project, self._parsed)

    def test_files(self, paths: list[str], options: ReadOptions) -> dict[str, TestFile]:
        unread = [path for path in paths if path not in self._test_files]
        for file in read_test_files(self.project.files, unread, options):
            self._test_files[file.path] = file
        return {path: self._test_files[path] for path in paths}

    def placed(self, files: Iterable[TestFile]) -> list[PlacedFile]:
        placed = []
        for file in files:
            if file.path not in self._placed_files:
                self._placed_files[file.path] = place_file(self.placer, file, self.project.settings.require_prefix)
            placed.append(self._placed_files[file.path])
        return placed

    def verdict(self, slice_tests: SliceTests) -> Verdict:
        earlier_tests, verdict = self._verdicts.get(slice_tests.slice, (None, None))
        if verdict is None or earlier_tests != slice_tests:
            verdict = judge_slice(self.model, slice_tests)
            self._verdicts[slice_tests.slice] = slice_tests, verdict
        return verdict

    @property
    def imported_paths(self) -> set[str]:
        """The other files that the reading of tests has depended on."""
        own = {path for file in self._test_files.values() for path in file.imports}
        return own.union(*self._shared_imports()) - {UNRESOLVED}

    def _shared_imports(self) -> set[frozenset[str]]:
        return {paths for file in self._test_files.values() for paths in file.shared_imports}

    @property
    def input_paths(self) -> set[str]:
        """Every file that a result may depend on."""
        inventory = self.project.inventory
        return {*inventory.model_files, *inventory.code_slices, *inventory.tests, *self.imported_paths}

    def after(self, project: Project, changed: Set[str], added: Set[str]) -> "Workspace":
        """The workspace of the same project after some files or folders changed. `added` are the new ones of them."""
        later = Workspace(project)
        changed = {*changed, *self._reached_through(changed, project)}
        later._test_files = self._unchanged_test_files(changed, added)
        if project.slices != self.project.slices:
            return later  # the same files may make another model now
        later._parsed = self._parsed.without(changed)
        later._placed_files = self._unchanged_placed_files(later, changed)
        later._verdicts = self._unchanged_verdicts(later, changed)
        return later

    def _reached_through(self, changed: Set[str], project: Project) -> list[str]:
        """The inputs that lie in a changed folder, or are a changed file under another name, as behind a link."""
        identity = project.files.identity
        changed_files = set(map(identity, changed))
        return [
            path
            for path in self.input_paths
            if identity(path) in changed_files or not changed.isdisjoint(folders_above(path))
        ]

    def _unchanged_test_files(self, changed: Set[str], added: Set[str]) -> dict[str, TestFile]:
        imports_may_move = may_move_imports(changed, added)
        changed_sets = {paths for paths in self._shared_imports() if not paths.isdisjoint(changed)}

        def is_unchanged(file: TestFile) -> bool:
            if file.path in changed or (file.imports and imports_may_move):
                return False
            return file.imports.isdisjoint(changed) and file.shared_imports.isdisjoint(changed_sets)

        return {path: file for path, file in self._test_files.items() if is_unchanged(file)}

    def _unchanged_placed_files(self, later: "Workspace", changed: Set[str]) -> dict[str, PlacedFile]:
        """Placing looks at the names and elements of all slices, and for a `@spec` pin at their specs too."""
        if later.project.settings.require_prefix != self.project.settings.require_prefix:
            return {}
        if later.model.slices != self.model.slices or later.model.pointers != self.model.pointers:
            return {}
        specs_may_differ = any(slice_.file in changed for slice_ in later.model.slices)
        return {
            path: placed
            for path, placed in self._placed_files.items()
            if path in later._test_files and not (specs_may_differ and _has_spec_pin(placed))
        }

    def _unchanged_verdicts(self, later: "Workspace", changed: Set[str]) -> dict[Slice, tuple[SliceTests, Verdict]]:
        """A verdict depends on its slice's design, on its tests, and on the elements of other slices that they name."""
        if later.model.has_unread_elements != self.model.has_unread_elements:
            return {}
        elements = changed_elements(self.model, later.model)
        changed_tests = self._test_files.keys() - later._test_files.keys()

        def is_unchanged(verdict: Verdict) -> bool:
            if verdict.slice.file in changed or not changed_tests.isdisjoint(verdict.test_paths):
                return False
            return not elements or not depends_on_elements(verdict, elements)

        return {slice_: judged for slice_, judged in self._verdicts.items() if is_unchanged(judged[1])}


def _has_spec_pin(file: PlacedFile) -> bool:
    return any(test.scenario.spec_pin for test in file.tests)
