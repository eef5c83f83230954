"""The example with its tests deleted, under real runners, TypeScript and PostgreSQL."""

import json
import shutil

import pytest

from tests.support.scratch_project import ScratchProject
from tests.tools.programs import CHECKOUT, node_modules

SCRIPTS = {"node": "node --import tsx --test", "vitest": "vitest run", "jest": "jest", "mocha": "mocha --timeout 60000"}
BABEL = {"presets": ["@babel/preset-typescript"], "plugins": ["@babel/plugin-transform-modules-commonjs"]}
VACATION = ".slices/Restaurant Management/planvacation/slice.json"
ACTIVATE = "src/slices/ActivateShift/ActivateShift.ts"


def example(folder, restaurant, runner="node", keep=()):
    # The runners lie one folder up, where Node finds them after the example's own packages.
    (folder / "node_modules").symlink_to(node_modules())
    project = ScratchProject(folder / "restaurant")
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    shutil.copytree(restaurant / "src", project.root / "src")
    shutil.copytree(CHECKOUT / ".slices-example", project.root / ".slices")
    shutil.copy(restaurant / "tsconfig.json", project.root)
    for test in project.root.glob("src/**/*.test.ts"):
        if test.parent.name not in keep:
            test.unlink()
    package = json.loads((restaurant / "package.json").read_text()) | {"scripts": {"test": SCRIPTS[runner]}}
    if runner == "jest":
        package |= {"type": "commonjs", "jest": {"transformIgnorePatterns": ["node_modules/(?!uuid/)"]}}
        project.write("babel.config.json", BABEL)
    if runner == "mocha":
        package["devDependencies"] |= {"@types/mocha": "10"}
        replace(project, "tsconfig.json", '["node"]', '["node", "mocha"]')
    project.write("package.json", package)
    return project


def replace(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    project.write(path, text.replace(old, new))


@pytest.mark.parametrize("runner", SCRIPTS)
def test_the_generated_tests_compile_and_pass(tmp_path, restaurant, database_url, runner):
    project = example(tmp_path, restaurant, runner)
    replace(project, VACATION, '"example": "4"', '"example": "5"')  # the example's changed spec
    code, output = project.run("generate", "--run", env={"TEST_DATABASE_URL": database_url})
    assert output.endswith("Wrote 19 tests and 1 todo. Confidence: 18 high, 1 medium. Run: 19 passed.\n"), output
    assert code == 0 and "type-checked" not in output
    # The example's source has a field that the board lacks, and a refusal that only a deleted test named.
    assert project.rules() == {"untested-spec", "skipped-test", "undesigned-field", "undesigned-error"}
    assert [one.subject for one in project.findings("undesigned-field")] == ["event vacationcancelled refund"]
    assert [one.subject for one in project.findings("undesigned-error")] == ["shiftnotfound"]
    assert not [file for file in project.root.rglob("*slicedrift-*") if "node_modules" not in file.parts]


def test_a_broken_rule_is_reported_with_both_sides_and_the_test_stays(tmp_path, restaurant):
    project = example(tmp_path, restaurant)
    replace(project, ACTIVATE, "throw new IllegalStateError('Shift is already active')", "return []")
    code, output = project.run("generate", VACATION, ".slices/Restaurant Management/activateshift", "--run")
    said = " ".join(output.split())
    assert code == 1 and said.count("The code and the design disagree.") == 2
    assert "Design: error 'Shift is already active' Code: nothing happens" in said
    assert "days: 4} Code: " in said and '"days":5' in said
    assert (
        "thenThrows((error) => error.message.includes('Shift is already active'))"
        in (project.root / ACTIVATE.replace(".ts", ".test.ts")).read_text()
    )


@pytest.mark.parametrize("runner", ["vitest", "jest", "mocha"])
def test_every_runner_shows_what_a_decider_and_a_document_differ_in(tmp_path, restaurant, database_url, runner):
    project = example(tmp_path, restaurant, runner)
    view = "src/slices/ActivatedOnlineReservations/ActivatedOnlineReservations.ts"
    replace(project, view, "active: true", "active: 'true' as any")
    slices = VACATION, ".slices/Restaurant Management/activatedonlinereservations"
    said = " ".join(project.run("generate", *slices, "--run", env={"TEST_DATABASE_URL": database_url})[1].split())
    assert "VacationPlanned.days is the number 4 in the design, and the number 5 in the code" in said, said
    assert "document.active is true in the design, and the text 'true' in the code" in said, said


def test_a_view_connects_as_its_sibling_does_and_an_existing_suite_grows(tmp_path, restaurant, database_url):
    project = example(tmp_path, restaurant, keep=["ActiveShifts", "ActivateOnlineReservation"])
    slices = [
        f".slices/Restaurant Management/{name}" for name in ("activatedonlinereservations", "activateonlinereservation")
    ]
    code, output = project.run("generate", *slices, "--run", env={"DATABASE_URL": database_url})
    assert code == 0 and output.endswith("Confidence: 2 high, 1 medium. Run: 3 passed.\n"), output
    view = (project.root / "src/slices/ActivatedOnlineReservations/ActivatedOnlineReservations.test.ts").read_text()
    assert "connectionString: databaseUrl()" in view and "from '../../testing'" in view


def test_a_field_that_the_code_lacks_costs_the_compile_points(tmp_path, restaurant):
    project = example(tmp_path, restaurant)
    replace(project, VACATION, '"employeeId"', '"worker"')
    output = project.run("generate", VACATION)[1]
    assert output.count("-50: it does not compile: TS2353") == 3, output


def test_a_folder_with_no_tsconfig_does_not_cost_the_others_their_type_check(tmp_path, restaurant):
    project = example(tmp_path, restaurant)
    (project.root / "tsconfig.json").rename(project.root / "src/slices/PlanVacation/tsconfig.json")
    replace(project, VACATION, '"employeeId"', '"worker"')
    output = project.run("generate", VACATION, ".slices/Restaurant Management/activateshift")[1]
    assert output.count("-50: it does not compile: TS2353") == 3 and "there is no tsconfig.json" in output, output
