import json
import subprocess

import pytest

from slicedrift.codegen.confidence import score
from slicedrift.codegen.draft import Draft
from slicedrift.core.steps import Spec
from tests.support import cinema
from tests.support.cinema import BOOK, BOOK_TEST, book_design, booking, books, deciders, refusal, spec, step
from tests.tools.programs import program

NEW_TEST = "src/slices/BookSeats/BookSeats.test.ts"
SOURCE = """import type { Command, Event } from "@event-driven-io/emmett"
import { now } from "../clock.js"
export type Book = Command<"BOOK_SEATS", { screening_id: string; seats: number }, { at: Date }>
export type Booked = Event<"seats-booked", { screening_id: string; seats: number; price: number }>
export const BookInitialState = { free: 9 }
export function evolve(state: unknown) {
\treturn state
}
export const decide = (command: Book) => { throw new Error("Sorry, too many seats!") }
"""


def generate(project, *options):
    code, output = project.run("generate", *options)
    assert code == 0, output
    return " ".join(output.split())


def text(project, path=NEW_TEST):
    return (project.root / path).read_text()


def test_with_no_code_every_spec_is_tested_or_a_todo_and_a_second_run_changes_nothing(project):
    specs = (
        booking("s1", "scenario", "2", "19"),
        booking("s2", "scenario", "3", "27"),
        refusal("s3", "no screening found", text="Not found"),
    )
    todo = spec("s4", "too many", [step("Screening planned")], [step("Book Seats")], [cinema.error("Too many")])
    project.model(book_design(*specs, todo), cinema.programme_design(cinema.listing("s5", "lists", free="9")))
    assert "has no code yet" in generate(project)
    result = project.check()
    assert (result.counts.in_sync, result.counts.scenarios, result.counts.skipped) == (4, 4, 1)
    assert [finding.spec for finding in result.findings if finding.severity != "note"] == ["s4"]
    assert "// CONFIDENCE: low - the design gives no value that breaks the rule" in text(project)
    before = project.other_files()
    assert "Nothing to write" in generate(project)
    assert project.other_files() == before


def test_it_follows_the_codes_spelling_and_the_projects_style(project):
    project.write("package.json", {"devDependencies": {"vitest": "4", "@event-driven-io/emmett": "0.42"}})
    project.write("lib/book-seats/handler.ts", SOURCE)
    project.write("lib/other/__tests__/other-thing.spec.ts", 'import { it } from "vitest"\nit("a", () => {\n\t1\n})\n')
    project.write("lib/other/other.ts", "")
    project.model(
        book_design(booking("s1", "two seats", "2", "19.50", given=()), refusal("s2", "crowd", "99", "Too many seats"))
    )
    assert "Confidence: 2 high" in generate(project)
    written = text(project, "lib/book-seats/__tests__/book-seats.spec.ts")
    for expected in [
        'import { describe, it } from "vitest"\n',
        'import { BookInitialState, decide, evolve } from "../handler.js"\n',
        "initialState: () => BookInitialState })\n",
        '\t\t\t\ttype: "BOOK_SEATS",\n\t\t\t\tdata: { screening_id: "screening-1", seats: 2 },\n\t\t\t\tmetadata: { at: new Date("',
        'type: "seats-booked",',
        'data: { screening_id: "screening-1", seats: 2, price: 19.5 }',
        'error.message === "Sorry, too many seats!")\n',
    ]:
        assert expected in written


PLAIN_TEST = "import { it } from 'node:test';\nit('a', () => {});\n"


@pytest.mark.parametrize(
    "other_file, content, new_file",
    [
        ("src/other-thing_test.ts", PLAIN_TEST, "src/book-seats_test.ts"),
        ("src/test-other-thing.ts", PLAIN_TEST, "src/test-book-seats.ts"),
        ("test/other-thing.ts", PLAIN_TEST, "test/book-seats.ts"),
        ("test/helpers.ts", "export const hall = 1;", "src/book-seats.test.ts"),
    ],
)
def test_a_new_file_has_a_name_that_the_runner_finds(project, other_file, content, new_file):
    project.write("src/book-seats.ts", SOURCE)
    project.write(other_file, content)
    project.model(book_design(booking("s1", "two seats", "2", "19.50", given=())))
    generate(project)
    assert text(project, "src/book-seats.ts") == SOURCE
    assert "two seats" in text(project, new_file)


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize(
    "source", [deciders(books("déjà")).replace("given", "story"), deciders(books("déjà")).replace("\n", " ")]
)
def test_it_only_adds_to_an_existing_file(project, encoding, newline, source):
    project.model(book_design(booking("s1", "déjà"), booking("s2", "three seats", "3", "27")))
    file = project.write(BOOK_TEST, source.replace("\n", newline).encode(encoding))
    old = file.read_bytes()
    generate(project)
    new = file.read_bytes()
    remaining = iter(new)
    assert all(byte in remaining for byte in old) and new[:2] == old[:2]
    assert ("await story([" in new.decode(encoding)) == ("story" in source)
    assert (project.check().counts.in_sync, project.check().findings) == (2, [])


@pytest.mark.parametrize("source", [deciders(books("one")), "\ufeffit.todo('one');\n"], ids=["suite", "bom"])
def test_a_dry_run_prints_the_diff_that_would_be_made(project, source):
    project.model(book_design(booking("s1", "one"), booking("s2", "two", "3", "27")))
    project.write(BOOK_TEST, source)
    before = project.other_files()
    diff = project.run("generate", "--dry-run")[1]
    assert project.other_files() == before
    subprocess.run([program("git"), "apply"], input=diff, text=True, cwd=project.root, check=True)
    patched = text(project, BOOK_TEST)
    project.write(BOOK_TEST, before[project.root / BOOK_TEST])
    generate(project)
    assert text(project, BOOK_TEST) == patched


@pytest.mark.parametrize(
    "given, then, reason",
    [
        ([], [step("Seats booked")], "price of SeatsBooked is computed"),
        ([step("Doors opened")], [cinema.error()], "any crash passes"),
        ([], [step("Sold out"), step("Sold out")], "match one and the same"),
        ([], [step("Seats booked", price="a lot")], "does not fit the type of price"),
        ([], [step("Seats booked", price="1", extras="[]")], "an empty list"),
    ],
)
def test_what_the_design_leaves_open_is_marked(project, given, then, reason):
    project.model(book_design(spec("s1", "a rule", given, [step("Book Seats", seats="2")], then)))
    assert "-40: it is marked low" in generate(project)
    assert reason in "".join(line for line in text(project).splitlines() if "// CONFIDENCE: low" in line)


def test_design_text_stays_text_under_node(project, restaurant):
    hostile = 'it\'s "q" `t` ${process.exit(3)} */ \\ \n\u2028 // </script>'
    refused = spec("s2", f"no {hostile}", [step("Doors opened")], [step("Book Seats")], [cinema.error(hostile)])
    todo = spec("s3", f"todo {hostile}", [], [], [cinema.error(hostile)])
    booked = spec(
        "s1", hostile, [], [step("Book Seats", screeningId=hostile)], [step("Sold out", **{hostile: hostile})]
    )
    project.model(book_design(booked, refused, todo))
    project.write("package.json", {"type": "module"})
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    project.write(
        NEW_TEST.replace(".test", ""),
        f"""const TEXT = {json.dumps(hostile)};
export const initialState = () => false;
export const evolve = () => true;
export const decide = ({{ data }}, open) => {{
  if (open) throw new Error(TEXT);
  return {{ type: 'SoldOut', data: new Proxy({{}}, {{ get: () => data.screeningId === TEXT && TEXT }}) }};
}};""",
    )
    assert generate(project, "--run").endswith("Run: 2 passed.")
    assert [pair.scenario.title for pair in project.check().slices[1].verdict.pairs] == [
        f"spec: {title}" for title in (hostile, f"no {hostile}", f"todo {hostile}")
    ]


def test_a_slice_whose_name_is_not_unique_is_pinned(project):
    project.model(book_design(booking("s1", "a", "2", "19")), book_design(id="other", context="Festival"))
    generate(project)
    assert "// @slice book\n" in text(project) and project.check().counts.in_sync == 1


def test_nothing_is_written_while_a_file_is_broken(project):
    project.model(book_design(booking("s1", "a")))
    project.write(BOOK_TEST, "it(")
    before = project.other_files()
    assert project.run("generate", BOOK)[0] == 2 and project.other_files() == before


def test_the_hand_off_has_counts_tiers_and_a_checklist(project):
    project.model(book_design(booking("s1", "<b>two</b> | seats", "2", "19"), refusal("s2", "odd", text="Bad seats")))
    generate(project, "--report", "review.md")
    report = text(project, "review.md")
    headings = [line for line in report.splitlines() if line.startswith("#")]
    assert headings == ["# Generated tests", "## Low confidence", "## Todo", "## Before merging"]
    assert (
        "1 test and 1 todo" in report
        and "&lt;b&gt;two&lt;/b&gt; \\| seats" in report
        and "-30: the import of" in report
    )


@pytest.mark.parametrize(
    "changes, points, tier",
    [
        ({}, 100, "high"),
        ({"text": "// toBeTruthy()\nf('x.toBeDefined()')"}, 100, "high"),
        ({"text": "expect(a).toBeTruthy(); expect(b).toBeTruthy()"}, 80, "high"),
        ({"text": "expect(a).toBeFalsy(); expect(b).not.toContain(1)"}, 60, "medium"),
        ({"compile_errors": ["one", "two"]}, 50, "medium"),
        ({"text": "it("}, 50, "medium"),
        ({"doubts": ["a", "b"], "title": "spec: test 1"}, 45, "low"),
        ({"title": "should"}, 85, "high"),
        ({"title": "should refuse a crowd"}, 100, "high"),
        ({"unresolved": ["./a", "./b"], "compile_errors": ["x"]}, 0, "low"),
    ],
)
def test_confidence(changes, points, tier):
    scored = score(Draft(**{"slice": "s", "spec": Spec("1", "t", (), (), ()), "title": "refuses"} | changes))
    assert (scored.points, scored.tier) == (points, tier)


def test_types_are_read_from_an_inline_union_and_a_leading_void_is_followed(project):
    project.model(book_design(booking("s1", "two seats", "2", "19")))
    union = "export type Order = Command<'book-seats', { screeningId: string; seats: number; row: 1 | 2 }> | Command<'Leave', {}>;"
    project.write("src/BookSeats/BookSeats.ts", f"{union}\nexport const decide = (order: Order) => [];")
    project.write(BOOK_TEST, "import { it } from 'node:test';\nvoid it.skip('later');\nvoid it('loads', () => {});\n")
    generate(project)
    written = text(project, BOOK_TEST)
    assert "void describe(" in written and "void it('spec: two seats'" in written
    assert "type: 'book-seats'" in written and "seats: 2, row: 1 }" in written


def test_a_new_test_follows_the_last_one_whatever_declares_it(project):
    project.model(book_design(booking("s1", "one"), booking("s2", "three seats", "3", "27")))
    project.write(BOOK_TEST, deciders(books("one") + "\nxit('later', () => {});\n"))
    generate(project)
    written = text(project, BOOK_TEST)
    assert (
        written.index("xit('later'") < written.index("three seats") and written.count("DeciderSpecification.for") == 1
    )


def test_without_criteria_nothing_for_a_language_model_is_imported(project):
    project.model(book_design(booking("s1", "one")))
    blocked = "import sys; sys.modules.update(dict.fromkeys(['yaml', 'openai', 'jinja2', 'slicedrift.llm']))"
    code, output = project.run("generate", prelude=blocked)
    assert code == 0 and "Wrote 1 test" in output, output


@pytest.mark.parametrize(
    "example, written, is_ambiguous",
    [
        ("1,200", "1200", True),
        ("1.200", "1.2", True),
        ("$1,200", "1200", True),
        ("1,200.50", "1200.5", False),
        ("1.200,50", "1200.5", False),
        ("1.200.000", "1200000", False),
        ("1 200", "1200", False),
        ("1'200.50", "1200.5", False),
        ("1,25", "1.25", False),
        ("0,125", "0.125", False),
        ("$9.50", "9.5", False),
        ("4,50 €", "4.5", False),
    ],
)
def test_an_ambiguous_number_is_marked_low(project, example, written, is_ambiguous):
    project.model(book_design(booking("s1", "two seats", "2", example)))
    generate(project)
    assert f"price: {written} }}" in text(project) and project.check().counts.confirmed == 1
    assert (f"low - the example {example} of price may mean 1200 or 1.2" in text(project)) == is_ambiguous


@pytest.mark.parametrize("example, is_low", [("10%", True), ("10k", True), ("10 EUR", False)])
def test_a_unit_that_may_scale_a_number_is_marked_low(project, example, is_low):
    project.model(book_design(booking("s1", "two seats", "2", example)))
    generate(project)
    assert "price: 10 }" in text(project) and ("has a unit, and is taken as 10" in text(project)) == is_low


def test_a_blank_takes_the_example_of_its_element(project):
    design = book_design(spec("s1", "a rule", [], [step("Book Seats")], [step("Sold out")]))
    next(field for field in design["commands"][0]["fields"] if field["name"] == "seats")["example"] = "7"
    project.model(design)
    generate(project)
    assert "seats: 7" in text(project)


def test_a_mocha_project_gets_mochas_tests_and_todos(project):
    project.write("package.json", {"scripts": {"test": "mocha"}})
    project.model(book_design(booking("s1", "two seats", "2", "19"), spec("s2", "odd", [], [], [cinema.error("Odd")])))
    generate(project)
    assert "import { describe, it } from 'mocha';" in text(project) and "it('spec: odd');" in text(project)
    assert project.check().counts.skipped == 1 and "Nothing to write" in generate(project)


def test_a_typescript_file_that_uses_require_imports_its_types(project):
    project.write("src/book-seats.ts", SOURCE)
    project.write("src/other-thing.test.ts", "const { it } = require('node:test');\nit('a', () => {});\n")
    project.model(book_design(spec("s1", "a rule", [], [step("Book Seats", seats="2")], [step("Seats booked")])))
    generate(project)
    written = text(project, "src/book-seats.test.ts")
    assert "import type { Booked } from './book-seats.js';" in written and "decide, evolve } = require(" in written


def test_a_decide_that_takes_the_state_first_and_plain_data_is_adapted(project, restaurant):
    source = """type Order = { screeningId: string; seats: number };
export const initialState = () => 9.5, evolve = (state: number) => state;
export const decide = (state: number, order: Order) => [{ type: 'SeatsBooked', data: { ...order, price: state * 2 } }];"""
    project.write("src/book-seats.ts", source)
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    project.model(book_design(booking("s1", "two seats", "2", "19", given=())))
    assert generate(project, "--run").endswith("Run: 1 passed.") and project.check().counts.confirmed == 1
