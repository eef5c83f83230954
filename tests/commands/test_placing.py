"""A new test goes into a test file, and never into the code or a helper."""

import pytest

from slicedrift.analysis import judge_workspaces
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.frameworks import JavaScript
from slicedrift.codegen.target_files import marked_as_test
from slicedrift.commands.cover.deciders import find_deciders
from slicedrift.project.opening import Overrides
from slicedrift.workspace import open_workspaces

DECIDER = """
export type Rent = { type: 'Rent'; data: { hours: number } };
export const initialState = () => ({});
export const evolve = (state: object) => state;
export const decide = (command: Rent, state: object) => [];
"""


@pytest.mark.parametrize(
    "sibling, path",
    [
        (None, "src/rent.test.ts"),
        ("src/a.unit.spec.ts", "src/rent.unit.spec.ts"),
        ("src/e_test.ts", "src/rent_test.ts"),
        ("src/test-t.ts", "src/test-rent.ts"),
        ("src/test-run.spec.ts", "src/rent.spec.ts"),
        ("src/__tests__/a.ts", "src/rent.test.ts"),
        ("test.ts", "src/rent.test.ts"),
    ],
)
def test_a_test_beside_the_code_never_gets_the_codes_name(sibling, path):
    assert marked_as_test("src", "rent", ".ts", sibling) == path


@pytest.mark.parametrize(
    "sibling, path",
    [("src/a_test.ts", "src/fees_test.ts"), ("src/a.model.int.spec.ts", "src/fees.int.spec.ts")],
)
def test_a_file_that_a_model_writes_is_named_as_a_test(project, sibling, path):
    project.write("src/rent.ts", DECIDER)
    (judgement,) = judge_workspaces(open_workspaces([project.root], Overrides())).judgements
    assert JavaScript(Codebase(judgement.project), None).test_path("fees", "src/rent.ts", sibling) == path


def test_a_helper_that_imports_a_decider_is_none_of_its_test_files(project):
    imports = "import { decide } from '../src/rent';\n"
    project.write("src/rent.ts", DECIDER)
    project.write("test/helpers.ts", f"{imports}export const run = decide;")
    project.write("test/rent.ts", f"{imports}it('a', () => {{}});")
    (judgement,) = judge_workspaces(open_workspaces([project.root], Overrides())).judgements
    (decider,), _ = find_deciders(Codebase(judgement.project), judgement)
    assert decider.test_files == ["test/rent.ts"]
