"""What has been read and judged of one project, and what a changed file invalidates."""

from collections.abc import Iterable, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.core.declarations import SourceFile
from slicedrift.core.errors import UsageError
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import bare_title
from slicedrift.core.paths import folders_above
from slicedrift.core.spelling import Speller
from slicedrift.core.steps import UNRESOLVED, TestFile
from slicedrift.design.loader import load_model
from slicedrift.design.named_slices import slices_named
from slicedrift.drift.code_slice.existing import ExistingCodeSlices
from slicedrift.drift.element_changes import changed_elements, depends_on_elements
from slicedrift.drift.judging import judge_slice
from slicedrift.drift.placing.assignment import SliceTests
from slicedrift.drift.placing.placed_files import PlacedFile, place_file
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.source.places import SourcePlaces
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.reading import ReadOptions, read_source_files, read_test_files
from slicedrift.frontends.registry import FILE_CONVENTIONS, is_source_file, may_move_imports
from slicedrift.project.opening import Overrides, Project, StrPath
from slicedrift.project.parsed_files import ParsedFiles
from slicedrift.project.roots import find_projects

if TYPE_CHECKING:
    from slicedrift.drift.source.against_the_board import BoardFindings


def open_projects(paths: Iterable[StrPath], overrides: Overrides) -> list[Project]:
    """The projects that the paths lie in, with the files of every front end."""
    return find_projects(paths, overrides, FILE_CONVENTIONS)


def refuse_unknown_slices(workspaces: Sequence["Workspace"]) -> None:
    """Each name that `--slice` gives has to fit a slice in one of the projects."""
    for name in dict.fromkeys(name for workspace in workspaces for name in workspace.project.slice_names):
        slices = [slice_ for workspace in workspaces for slice_ in workspace.model.slices]
        if not slices_named(slices, name):
            titles = [bare_title(slice_.title) for slice_ in slices]
            nearest = Speller(titles).nearest(name)
            advice = f"Did you mean '{nearest}'?" if nearest else "Give a slice's title or id."
            raise UsageError(f"--slice {name}: the model has no such slice. {advice}")


def open_workspaces(paths: Iterable[StrPath], overrides: Overrides) -> list["Workspace"]:
    workspaces = list(map(Workspace, open_projects(paths, overrides)))
    refuse_unknown_slices(workspaces)
    return workspaces


class _Judged(NamedTuple):
    """A verdict, with what it was made from."""

    slice_tests: SliceTests
    verdict: Verdict


class Workspace:
    """One project's files as they are at one moment, with all that has been worked out from them.

    Each result is worked out when it is first asked for. `with_changes` gives the workspace of another moment, such
    as the next save or an earlier commit. That one starts with the results that still hold.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.changed_paths: Set[str] = frozenset()
        """Those that may differ from the workspace that this one was made from."""
        self._parsed = ParsedFiles()
        self._test_files: dict[str, TestFile] = {}
        self._placed_files: dict[str, PlacedFile] = {}
        self._verdicts: dict[Slice, _Judged] = {}
        self._source_files: dict[tuple[str, bool], SourceFile] = {}
        """By path, and by whether it was read as a file of a slice."""
        self._board_findings: BoardFindings | None = None

    @cached_property
    def model(self) -> Model:
        return load_model(self.project, self._parsed)

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.model)

    @cached_property
    def code_slices(self) -> ExistingCodeSlices:
        return ExistingCodeSlices(self.project, self._parsed)

    def read_tests(self, paths: list[str], options: ReadOptions) -> dict[str, TestFile]:
        """By path. Only those that have not been read before are read now."""
        unread = [path for path in paths if path not in self._test_files]
        for file in read_test_files(self.project, unread, options):
            self._test_files[file.path] = file
        return {path: self._test_files[path] for path in paths}

    def place(self, files: Iterable[TestFile]) -> list[PlacedFile]:
        """Each file with the slices of its tests."""
        placed = []
        for file in files:
            if file.path not in self._placed_files:
                self._placed_files[file.path] = place_file(self.placer, file, self.project.settings.require_prefix)
            placed.append(self._placed_files[file.path])
        return placed

    def verdict_on(self, slice_tests: SliceTests) -> Verdict:
        """The earlier verdict if the slice and its tests are the same, else a new one."""
        judged = self._verdicts.get(slice_tests.slice)
        if judged is None or judged.slice_tests != slice_tests:
            judged = _Judged(slice_tests, judge_slice(self.model, slice_tests, self.project.settings.dialect))
            self._verdicts[slice_tests.slice] = judged
        return judged.verdict

    @cached_property
    def source_paths(self) -> list[str]:
        return list(filter(is_source_file, self.project.inventory.all_files()))

    @cached_property
    def source_places(self) -> SourcePlaces:
        return SourcePlaces(self.placer)

    def read_sources(self, options: ReadOptions) -> list[SourceFile]:
        """All of them, as a slice's events may be declared anywhere. Only those that are new are read now."""
        known = self._source_files
        of_slices = frozenset(filter(self.source_places.slices_of, self.source_paths))
        unread = [path for path in self.source_paths if (path, path in of_slices) not in known]
        for file in read_source_files(self.project, unread, of_slices, options):
            known[file.path, file.path in of_slices] = file
        return [known[path, path in of_slices] for path in self.source_paths]

    def source_against_board(self, options: ReadOptions) -> "BoardFindings":
        """The earlier findings if the source and the board's elements are the same, else new ones."""
        # Imported here, as `analyze` never needs them.
        from slicedrift.drift.source.against_the_board import BoardFindings
        from slicedrift.drift.source.compared import ComparedSource

        files = self.read_sources(options)
        if self._board_findings is None or self._board_findings.source.files != files:
            self._board_findings = BoardFindings(ComparedSource(self.model, self.source_places, files))
        return self._board_findings

    @property
    def imported_paths(self) -> set[str]:
        """The other files that the reading of tests has depended on."""
        paths = {path for file in self._test_files.values() for path in file.imports}
        for behind_a_barrel in self._shared_imports():
            paths |= behind_a_barrel
        paths.discard(UNRESOLVED)
        return paths

    def _shared_imports(self) -> set[frozenset[str]]:
        return {paths for file in self._test_files.values() for paths in file.shared_imports}

    @property
    def input_paths(self) -> set[str]:
        """Every file that a result may depend on."""
        inventory = self.project.inventory
        sources = (path for path, _ in self._source_files)
        return {
            *inventory.model_files,
            *inventory.code_slices,
            *inventory.tests,
            *self.imported_paths,
            *sources,
        }

    def with_changes(self, project: Project, changed: Set[str], added: Set[str]) -> "Workspace":
        """The workspace of the same project, where some files or folders differ. `added` are the new ones of them."""
        other = Workspace(project)
        changed = {*changed, *self._reached_through(changed, project)}
        other.changed_paths = changed
        other._test_files = self._unchanged_test_files(changed, added)
        other._source_files = self._unchanged_source_files(changed, added)
        if project.named_tree != self.project.named_tree:
            return other  # the same files may make another model now
        other._parsed = self._parsed.without(changed)
        self._hand_over_judgements(other, changed)
        return other

    def with_model_of(self, donor: "Workspace", changed: Set[str]) -> "Workspace":
        """These tests and this source, with the designs of another moment. `changed` are the designs that differ."""
        other = Workspace(self.project)
        other.model = donor.model
        other._parsed = self._parsed  # a replay's files have moved on to another commit
        other._test_files = dict(self._test_files)
        other._source_files = dict(self._source_files)
        self._hand_over_judgements(other, changed)
        return other

    def _hand_over_judgements(self, other: "Workspace", changed: Set[str]) -> None:
        if other.model.aliases != self.model.aliases:
            return
        other._verdicts = self._unchanged_verdicts(other, changed)
        if other.model.slices == self.model.slices and other.model.pointers == self.model.pointers:
            other._placed_files = self._unchanged_placed_files(other, changed)
            other._board_findings = self._board_findings
            other.source_places = self.source_places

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

    def _unchanged_source_files(self, changed: Set[str], added: Set[str]) -> dict[tuple[str, bool], SourceFile]:
        if not self._source_files or may_move_imports(changed, added):
            return {}
        code_has_changed = not changed <= {*self.project.inventory.model_files, *self.project.inventory.code_slices}
        return {
            key: file
            for key, file in self._source_files.items()
            if file.path not in changed and not (file.follows_imports and code_has_changed)
        }

    def _unchanged_placed_files(self, other: "Workspace", changed: Set[str]) -> dict[str, PlacedFile]:
        """Placing looks at the names and elements of all slices, and for a `@spec` pin at their specs too."""
        if other.project.settings.require_prefix != self.project.settings.require_prefix:
            return {}
        specs_may_differ = any(slice_.file in changed for slice_ in other.model.slices)
        return {
            path: placed
            for path, placed in self._placed_files.items()
            if path in other._test_files and not (specs_may_differ and _has_spec_pin(placed))
        }

    def _unchanged_verdicts(self, other: "Workspace", changed: Set[str]) -> dict[Slice, _Judged]:
        """A verdict depends on its slice's design, on its tests, and on the elements of other slices that they name."""
        if other.project.settings.dialect != self.project.settings.dialect:
            return {}
        if other.model.has_unread_elements != self.model.has_unread_elements:
            return {}
        elements = changed_elements(self.model, other.model)
        changed_tests = self._test_files.keys() - other._test_files.keys()

        def is_unchanged(verdict: Verdict) -> bool:
            if verdict.slice.file in changed or not changed_tests.isdisjoint(verdict.test_paths):
                return False
            return not elements or not depends_on_elements(verdict, elements)

        return {slice_: judged for slice_, judged in self._verdicts.items() if is_unchanged(judged.verdict)}


def _has_spec_pin(file: PlacedFile) -> bool:
    return any(test.scenario.spec_pin for test in file.tests)
