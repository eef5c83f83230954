"""The kit fixture with tests deleted: under Node, TypeScript and PostgreSQL, and with slices that have no code yet."""

import json
import shutil

import pytest

from tests.commands.generate.test_example import replace
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import CHECKOUT

KIT = CHECKOUT / "fixtures" / "kit"
SLICES = "src/slices/rental"
DESIGNS = ".build-kit/.slices/rental"
RENT = f"{SLICES}/RentBike/RentBikeCommand.ts"
BIKES = f"{SLICES}/AvailableBikes/AvailableBikesProjection.ts"
LIMIT = "A ride lasts at most 24 hours"
CHARGES = f"{SLICES}/RiderCharges/RiderChargesProjection.ts"


def without_tests(folder, packages=None, keep=()):
    project = ScratchProject(folder / "bike [rental]")
    shutil.copytree(KIT, project.root, ignore=shutil.ignore_patterns("node_modules"), dirs_exist_ok=True)
    if packages:
        (project.root / "node_modules").symlink_to(packages / "node_modules")
    for test in project.root.glob("src/**/*.test.ts"):
        if test.parent.name not in keep:
            test.unlink()
    return project


def run(project, *slices, url=""):
    paths = [f"{DESIGNS}/{name}" for name in slices]
    code, output = project.run("generate", *paths, "--run", env={"TEST_DATABASE_URL": url})
    return code, " ".join(output.split())


def change_design(project, name, change):
    design = json.loads((project.root / DESIGNS / name / "slice.json").read_text())
    change(design)
    project.write(f"{DESIGNS}/{name}/slice.json", design)


def text_of(project, name):
    return (project.root / SLICES / name / f"{name}.test.ts").read_text()


def test_the_generated_tests_pass_and_check_is_clean(tmp_path, kit, database_url):
    project = without_tests(tmp_path, kit)
    code, said = run(project, url=database_url)
    assert code == 0 and said.endswith("Wrote 17 tests and 0 todos. Confidence: 17 high. Run: 17 passed."), said
    assert "type-checked" not in said
    assert project.run("check")[0] == 0 and project.check().counts.confirmed == 17
    # All that is left are the fixture's three rules that no spec names.
    assert [finding.rule for finding in project.check().findings] == ["undesigned-error"] * 3


def test_one_changed_rule_is_the_one_disagreement(tmp_path, kit, database_url):
    project = without_tests(tmp_path, kit)
    replace(project, f"{SLICES}/ChargeLateFee/ChargeLateFeeCommand.ts", "FEE_PER_HOUR = 7.5", "FEE_PER_HOUR = 8")
    code, said = run(project, url=database_url)
    assert code == 1 and said.endswith("Run: 16 passed, 1 disagrees."), said
    assert "Each late hour is charged disagrees The code and the design disagree." in said
    assert "LateFeeCharged.fee is the number 22.5 in the design, and the number 24 in the code" in said


def test_a_deciders_failures_are_told_apart(tmp_path, kit):
    project = without_tests(tmp_path, kit)
    replace(project, RENT, "riderId, hours, price", "riderId, hours: `${hours}` as any, price")
    replace(project, RENT, "'unknown_bike', message: 'Bike is not registered'", "'e17', message: 'Never heard of it'")
    replace(project, RENT, "if (state.rented) {", "if (!state.rented && hours > 9) {")
    replace(project, RENT, "ensure(hours >= 1,", "ensure(!state.rented,")

    def leave_out_the_age(design):
        fields = design["specifications"][1]["when"][0]["fields"]
        fields[:] = [field for field in fields if field["name"] != "riderAge"]

    change_design(project, "rentbike", leave_out_the_age)
    code, said = run(project, "rentbike")
    assert code == 1 and said.endswith("Run: 2 disagrees, 1 worded otherwise, 1 inconclusive."), said
    assert "BikeRented.hours is the number 2 in the design, and the text '2' in the code" in said
    assert "again inconclusive It fails, but the code may be right: the spec gives no value for riderAge." in said
    assert "rented worded otherwise The code refuses too, in other words." in said and "Never heard of it" in said
    assert "at least one hour Difference: the code has the error 'Bike is already rented', and throws another" in said


def test_a_views_failures_are_told_apart(tmp_path, kit, database_url):
    project = without_tests(tmp_path, kit)
    replace(project, BIKES, "'available_bikes'", "'no_such_bikes'")
    replace(project, CHARGES, "late_rides + 1", "late_rides + 2")
    code, said = run(project, "availablebikes", "ridercharges", url=database_url)
    assert code == 1 and said.endswith("Run: 2 passed, 1 disagrees, 3 could not run."), said
    assert 'It could not run: relation "public.no_such_bikes" does not exist. Apply the project\'s migrations' in said
    assert "late_rides of row 1 is the number 2 in the design, and the number 3 in the code" in said


def test_another_specs_error_and_another_limit_are_no_wording(tmp_path, kit):
    def add_a_limit(design):
        refusal = json.dumps(design["specifications"][3]).replace("Somebody else has already rented this bike", LIMIT)
        too_long = json.loads(refusal.replace('"example": "4"', '"example": "25"'))
        design["specifications"].append(too_long | {"id": "long", "title": "Too long", "given": too_long["given"][:1]})

    project = without_tests(tmp_path, kit)
    change_design(project, "rentbike", add_a_limit)
    replace(project, RENT, "24, 'A ride lasts at most a day'", f"12, '{LIMIT.replace('24', '12')}'")
    replace(
        project, RENT, "'unknown_bike', message: 'Bike is not registered'", "'e1', message: 'Bike is already rented'"
    )
    replace(project, RENT, "    }];", "    }].flatMap((event: any) => [event, event]);")
    said = run(project, "rentbike")[1]
    assert said.endswith("Run: 1 passed, 4 disagrees."), said
    assert "Difference: that is the error of the spec 'A bike has one rider at a time'" in said
    assert "Difference: the number in the error is 24 in the design, and 12 in the code" in said
    assert "Difference: the code emits one more BikeRented than the design" in said


@pytest.mark.parametrize(
    "on_rent, outcome", [("delete()", "2 passed"), ("update({in_dock: false})", "1 passed, 1 disagrees")]
)
def test_a_row_that_an_event_removes_must_be_gone(tmp_path, kit, database_url, on_rent, outcome):
    def rent_one_of_two(design):
        both, rented, _ = design["specifications"]
        rented |= {"given": both["given"] + rented["given"][1:], "examples": both["examples"][1:]}
        design["specifications"] = [both | {"examples": both["examples"][:1]}, rented]

    project = without_tests(tmp_path, kit)
    change_design(project, "availablebikes", rent_one_of_two)
    replace(project, BIKES, "update({in_dock: false})", on_rent)
    said = run(project, "availablebikes", url=database_url)[1]
    assert said.endswith(f"Run: {outcome}."), said
    assert ("the code has a row that the design does not list" in said) == ("disagrees" in outcome)
    assert project.check().counts.confirmed == 2


def test_a_projection_that_lacks_something_in_a_test_does_not_disagree(tmp_path, kit, database_url):
    project = without_tests(tmp_path, kit)
    lookup = "await db(tableName).where({id: data.riderId}).connection(context.connection.client).first()"
    replace(project, CHARGES, "({data}): SQL[]", "async ({data}, context): Promise<SQL[]>")
    replace(project, CHARGES, "        return [", f"        const row = {lookup};\n        return [")
    replace(project, CHARGES, "db.raw('rider_charges.late_rides + 1')", "Number(row?.late_rides ?? 0) + 1")
    replace(project, BIKES, "model: event.data.model", "model: String(event.metadata.stream_name)")
    said = run(project, "availablebikes", "ridercharges", url=database_url)[1]
    assert said.endswith("Run: 2 passed, 4 inconclusive."), said
    assert "may be right: the projection looks up rows" in said and "may be right: model comes from an event's" in said


def test_an_event_that_can_handle_lacks_is_a_disagreement(tmp_path, kit, database_url):
    project = without_tests(tmp_path, kit)
    replace(project, BIKES, "'BikeRented', 'BikeReturned']", "'BikeRented']")
    said = run(project, "availablebikes", url=database_url)[1]
    assert said.endswith("Confidence: 3 high. Run: 2 passed, 1 disagrees."), said
    assert "ignores BikeReturned, as `canHandle` does not list it" in said
    assert project.check().counts.confirmed == 3


def test_can_handle_may_be_a_constant(tmp_path):
    project = without_tests(tmp_path)
    replace(project, BIKES, "['BikeRegistered', 'BikeRented', 'BikeReturned']", "HANDLED")
    replace(project, BIKES, "const bikes =", "const HANDLED = ['BikeRegistered', 'BikeRented'];\nconst bikes =")
    project.run("generate", f"{DESIGNS}/availablebikes")
    assert "AvailableBikesProjection.canHandle.includes('BikeReturned')" in text_of(project, "AvailableBikes")


def test_a_column_has_the_type_that_the_highest_migration_gives_it(tmp_path):
    project = without_tests(tmp_path)
    project.write("migrations/V10__plain_totals.sql", "ALTER TABLE rider_charges ALTER COLUMN total_due TYPE REAL;")
    project.run("generate", f"{DESIGNS}/ridercharges")
    view = text_of(project, "RiderCharges")
    assert "(rows[0]?.total_due, 22.5)" in view and "parseFloat(rows[0]?.total_due)" not in view


def test_a_row_that_emmetts_test_cannot_give_is_marked_low(tmp_path):
    def change_events(design):
        first, second, punctual = design["specifications"]
        first["given"] = []
        second["given"] += punctual["given"]

    project = without_tests(tmp_path)
    change_design(project, "ridercharges", change_events)
    project.run("generate", f"{DESIGNS}/ridercharges")
    text = text_of(project, "RiderCharges")
    assert text.count("no event leads to the row") == text.count("does not look at an event's type") == 1


def test_a_query_for_all_rows_is_not_used_to_find_one(tmp_path):
    project = without_tests(tmp_path)
    query = "export const listBikes = (connectionString: string) => [];"
    replace(project, BIKES, "const bikes =", f"{query}\nconst bikes =")
    project.run("generate", f"{DESIGNS}/availablebikes")
    assert "db('available_bikes').where({ id: bikeId })" in text_of(project, "AvailableBikes")


def test_a_borrowed_set_up_empties_its_own_table_and_says_why_it_fails(tmp_path, kit):
    project = without_tests(tmp_path, kit, keep=["AvailableBikes"])
    code, said = run(project, "ridercharges")
    assert "import { RiderChargesProjection, tableName } from './RiderChargesProjection'" in text_of(
        project, "RiderCharges"
    )
    assert code == 1 and said.count("It could not run: TEST_DATABASE_URL is not set. Point it") == 3, said


def test_an_automation_whose_spec_leaves_out_its_command_is_tested(tmp_path, kit):
    def leave_out_steps(design):
        first, second = design["specifications"]
        trigger = {"id": "sends", "title": "A late return sends the command", "given": [], "when": first["given"]}
        design["specifications"] = [first | {"when": []}, second | {"when": []}, trigger | {"then": first["when"]}]

    project = without_tests(tmp_path, kit)
    change_design(project, "chargelatefee", leave_out_steps)
    code, said = run(project, "chargelatefee")
    assert code == 0 and said.endswith("Wrote 3 tests and 0 todos. Confidence: 3 medium. Run: 3 passed."), said
    assert project.run("check")[0] == 0
    assert "Nothing to write" in run(project, "chargelatefee")[1]


@pytest.mark.parametrize(
    "signature",
    ["(connectionString = LIVE) {", "(url?: string) {", "(url: string) { url ??= process.env.DATABASE_URL;"],
)
def test_migrations_that_could_reach_another_database_are_not_run(tmp_path, signature):
    project = without_tests(tmp_path)
    project.write("src/common/testHelpers.ts", f"export async function runMigrations{signature} }}")
    project.run("generate", f"{DESIGNS}/ridercharges")
    assert "runMigrations" not in text_of(project, "RiderCharges")


def test_a_read_models_key_may_be_stored_as_id(tmp_path):
    project = without_tests(tmp_path)
    replace(project, f"{DESIGNS}/availablebikes/slice.json", '"name": "id"', '"name": "bikeId"')
    replace(project, f"{DESIGNS}/availablebikes/slice.json", '"id": "B-', '"bikeId": "B-')
    project.run("generate", f"{DESIGNS}/availablebikes")
    assert "db('available_bikes').where({ id: bikeId2 })" in text_of(project, "AvailableBikes")


@pytest.mark.parametrize("others", ["with tests", "without tests", "without code"])
def test_a_slice_with_no_code_gets_the_kits_layout(tmp_path, others):
    project = without_tests(tmp_path, keep=["RegisterBike", "AvailableBikes"] if others == "with tests" else [])
    for folder in (project.root / SLICES).glob("*/"):
        if others == "without code" or folder.name in ("ReturnBike", "RiderCharges"):
            shutil.rmtree(folder)
    output = project.run("generate", f"{DESIGNS}/returnbike", f"{DESIGNS}/ridercharges")[1]
    assert output.count("has no code yet") == 2, output
    assert "import { decide, evolve, ReturnBikeInitialState } from './ReturnBikeCommand';" in text_of(
        project, "ReturnBike"
    )
    view = text_of(project, "RiderCharges")
    assert "from './RiderChargesProjection';" in view and "runFlywayMigrations(connectionString)" in view
    assert "await db('rider_charges').where({ id: riderId })" in view and "parseFloat(rows[0]?.total_due), 22.5" in view


def test_a_slice_with_no_code_goes_into_the_folder_of_its_own_context(tmp_path):
    project = without_tests(tmp_path)
    design = json.loads((project.root / DESIGNS / "registerbike/slice.json").read_text().replace("Register", "Repair"))
    project.write(".build-kit/.slices/fleet-care/repairbike/slice.json", design | {"id": "r", "context": "Fleet Care"})
    project.run("generate", ".build-kit/.slices/fleet-care")
    assert "'./RepairBikeCommand'" in (project.root / "src/slices/fleet-care/RepairBike/RepairBike.test.ts").read_text()
