"""What a run could not see. None of it counts as in sync or as fixed, and it clears no entry of `code-slice.json`."""

from dataclasses import dataclass
from functools import cached_property

from slicedrift.core.errors import BrokenFile
from slicedrift.core.model import Model
from slicedrift.drift.placing.sorted_tests import SortedTests
from slicedrift.frontends.registry import is_source_file
from slicedrift.project.opening import Project
from slicedrift.project.out_of_sight import OutOfSight, out_of_sight


@dataclass(frozen=True)
class BlindSpots:
    """What a project may have that was not read. The costly answers are worked out on first use."""

    project: Project
    model: Model
    tests: SortedTests

    @cached_property
    def out_of_sight(self) -> OutOfSight:
        return out_of_sight(self.project)

    @cached_property
    def broken_designs(self) -> dict[str, BrokenFile]:
        """By path, in the whole model. One design that is out of sight stands for all such."""
        broken = self.model.broken_with_specs_of(self.model.slices)
        for unseen in self.out_of_sight.designs[:1]:
            broken[unseen.path] = BrokenFile(unseen.cause, advice=unseen.advice)
        return broken

    @property
    def source_out_of_sight(self) -> str | None:
        """Why a type that was not found may be declared all the same."""
        paths = [one.path for one in self.out_of_sight.tests if one.is_folder]
        paths += [one.path for one in self.out_of_sight.others if is_source_file(one.path)]
        paths += self.project.inventory.unlisted
        return f"it may be declared in {paths[0]}, which is out of sight" if paths else None

    @property
    def may_hide_tests_of_any_slice(self) -> bool:
        return self.tests.may_hide_tests_of_any_slice or bool(self.out_of_sight.tests)
