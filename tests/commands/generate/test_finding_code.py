"""Which of a project's files and types `generate` takes for a slice's code."""

import pytest

from tests.support.cinema import book_design, booking

NEW_TEST = "src/book-seats/book-seats.test.ts"
DECIDER = """
export const initialState = () => ({});
export const evolve = (state) => state;
export const decide = (command) => [];
"""


def command(data, name="BookSeats"):
    return f"export type {name} = Command<'BookSeats', {data}>;\n"


def generated(project, files):
    project.model(book_design(booking("s1", "two seats", "2", "19", given=())))
    for path, content in files.items():
        project.write(path, content)
    code, output = project.run("generate")
    assert code == 0, output
    return {file.relative_to(project.root).as_posix(): file.read_text() for file in project.root.rglob("*.test.ts")}


@pytest.mark.parametrize(
    ("barrel", "imported"),
    [
        ("export * from './order.js';", "Order"),
        ("export type { Order } from './order.js';", "Order"),
        ("export type { Order as Wanted } from './order.js';", "Wanted as Order"),
        ("export * from './private.js';\nexport * from './order.js';", "Order"),
    ],
)
def test_a_type_is_followed_through_a_barrel(project, barrel, imported):
    source = f"import type {{ {imported} }} from '../shared/index.js';\n{command('Order')}{DECIDER}"
    files = {
        "src/archive/order.ts": "export type Order = { seats: number; wrong: string };",
        "src/shared/private.ts": "type Order = { seats: number; wrong: string };\nexport const hall = 1;",
        "src/shared/order.ts": "export type Order = { seats: number; right: string };",
        "src/shared/index.ts": barrel,
        "src/book-seats/book-seats.ts": source,
    }
    written = generated(project, files)[NEW_TEST]
    assert "right:" in written and "wrong:" not in written


@pytest.mark.parametrize("imported", ["BookSeats", "AnyCommand"])
def test_the_command_is_the_one_that_the_decider_imports_through_a_barrel(project, imported):
    files = {
        "src/archive/commands.ts": command("{ seats: number; wrong: string }"),
        "src/shared/commands.ts": command("{ seats: number; right: string }"),
        "src/shared/index.ts": "export * from './commands.js';\nimport type { BookSeats } from './commands.js';\n"
        "export type AnyCommand = BookSeats | Command<'Leave', {}>;",
        "src/book-seats/book-seats.ts": f"import type {{ {imported} }} from '../shared/index.js';{DECIDER}",
    }
    written = generated(project, files)[NEW_TEST]
    assert "right:" in written and "wrong:" not in written


@pytest.mark.parametrize(
    ("first_line", "is_taken"),
    [("", True), ("import type { Order } from '../order.js';", True), ("import type { Order } from 'shop';", False)],
    ids=["global", "from a declaration file", "from a package"],
)
def test_a_type_that_no_import_leads_to_is_found_by_its_name(project, first_line, is_taken):
    files = {
        "package.json": {"dependencies": {"shop": "1"}},
        "src/order.d.ts": "interface Order { seats: number; own: string }",
        "src/book-seats/book-seats.ts": f"{first_line}\n{command('Order')}{DECIDER}",
    }
    assert ("own:" in generated(project, files)[NEW_TEST]) == is_taken


@pytest.mark.parametrize(
    ("folder", "settings"),
    [
        ("old", {"slicedrift.toml": 'exclude = ["old/"]'}),
        ("old", {".gitignore": "old/"}),
        ("old", {".gitignore": "/old/**/*.ts"}),
        ("build", {}),
        ("coverage", {}),
        ("other/coverage", {"other/package.json": {}}),
        ("other/venv", {}),
    ],
)
def test_code_that_is_no_part_of_the_project_is_left_out(project, folder, settings):
    files = {
        f"{folder}/book-seats/book-seats.ts": command("{ seats: number; wrong: string }") + DECIDER,
        "src/book-seats/book-seats.ts": command("{ seats: number; right: string }") + DECIDER,
    }
    written = generated(project, files | settings)
    assert list(written) == [NEW_TEST] and "right:" in written[NEW_TEST]


@pytest.mark.parametrize("context", ["build", "coverage"])
def test_a_context_may_have_the_name_of_an_output_folder(project, context):
    written = generated(project, {f"src/{context}/book-seats.ts": command("{ seats: number }") + DECIDER})
    assert list(written) == [f"src/{context}/book-seats.test.ts"]


@pytest.mark.parametrize("imported", ["{ evolve }", "type { State }"])
def test_evolve_is_found_behind_a_barrel(project, imported):
    files = {
        "src/book-seats/book-seats.ts": f"import {imported} from '../hall';\nexport const decide = (command) => [];",
        "src/hall/index.ts": "export * from './state';",
        "src/hall/state.ts": "export type State = {};\nexport const evolve = () => 1, initialState = () => 0;",
    }
    assert "import { evolve, initialState } from '../hall/state';" in generated(project, files)[NEW_TEST]
