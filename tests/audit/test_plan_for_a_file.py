"""`audit --plan-for`: what a file is, what it calls for, and which tests it has."""

import json

import pytest

from slicedrift.audit.file_plan.plan_formats import plan_as_json
from slicedrift.audit.file_plan.planning import plan_for_file
from slicedrift.core.errors import UsageError
from slicedrift.core.schemas import schema_error
from slicedrift.project.opening import Overrides

SERVICE = "export function total(lines) { return lines.length }\n"
PYTHON = "def total(lines):\n    return len(lines)\n"
BUTTON = "export const Button = () => (\n  <button>Go</button>\n);\n"
OPENAPI = "openapi: 3.1.0\npaths:\n  /:\n    get: {}\n  '/carts/{id}/items':\n    post: {}\n  /carts:\n    get: {}\n"
BUG = "# Totals are off by one\n\n**Steps to reproduce**\n\n1. Add a line.\n\nExpected: 1\nActual: 2\n"
FEATURE = "# A comment\nFeature: Shopping cart\n  Scenario: Adding a book raises the total\n  Scenario: Works\n"
IT = "it('adds', () => { expect(total([])).toBe(0) });\n"
DEF = "def test_adds():\n    assert total([]) == 0\n"
JUNIT = "class Any {\n  @Test\n  void adds() {}\n}\n"


def bats(command):
    return f'@test "runs" {{\n  run {command}\n}}\n'


def planned(project, path, content, others=None, kind=None):
    for other, text in (others or {}).items():
        project.write(other, text)
    plan = plan_as_json(plan_for_file(project.write(path, content), kind, Overrides()))
    assert schema_error("file-plan", plan) is None
    return plan


def found(plan):
    return {need["kind"]: need["files"] for need in plan["needs"] if need["files"]}


@pytest.mark.parametrize(
    ("kind", "first", "also"),
    [
        ("feature", "unit integration end-to-end", "contract property"),
        ("api", "unit contract integration", "security load"),
        ("script", "bats", "regression"),
        ("service", "unit integration", "mutation"),
        ("bug", "regression unit", "end-to-end"),
        ("config", "bats", "snapshot"),
        ("component", "unit visual", "accessibility end-to-end"),
        ("pipeline", "pipeline integration", ""),
    ],
)
def test_what_each_kind_calls_for(project, kind, first, also):
    plan = planned(project, "notes.txt", "Anything.", kind=kind)
    wanted = [(name, "first") for name in first.split()] + [(name, "also") for name in also.split()]
    assert [(need["kind"], need["priority"]) for need in plan["needs"]] == wanted
    assert (plan["kind"], plan["guessed"]) == (kind, False)


@pytest.mark.parametrize(
    ("path", "content", "kind"),
    [
        ("cart.feature", FEATURE, "feature"),
        ("cart.md", "# Cart\n\n## Acceptance criteria\n\n- It adds up.\n", "feature"),
        ("cart.txt", "As a shopper, I want a cart.", "feature"),
        ("cart.md", "---\nowner: me\n---\n\n# RFC: Carts\n", "feature"),
        (".slices/Shop/cart/slice.json", {"title": "slice: Cart"}, "feature"),
        ("config/shop.yaml", OPENAPI, "api"),
        ("shop.json", {"swagger": "2.0", "paths": None}, "api"),
        ("shop.proto", "service Carts {}\n", "api"),
        ("deploy.sh", "echo done\n", "script"),
        ("bin/deploy", "#!/usr/bin/env python3\n", "script"),
        ("scripts/deploy.py", "#!/usr/bin/env python3\n" + PYTHON, "script"),
        ("cart.md", "# Cart\n- Given a book\n- When I add it\n- Then it costs 3\n", "feature"),
        ("config.json", {}, "config"),
        ("rules/naming.md", "# Naming\n", "config"),
        ("cart.ts", SERVICE, "service"),
        ("cart.py", PYTHON, "service"),
        ("Cart.java", "public final class Cart {}\n", "service"),
        ("cart.go", "package cart\nfunc Total() {}\n", "service"),
        ("totals.md", BUG, "bug"),
        ("totals.md", "# Bug: totals\n\n## Acceptance criteria\n", "bug"),
        ("BUG-42.txt", "Totals are off.", "bug"),
        ("package.json", {"dependencies": {"swagger": "1.0"}}, "config"),
        ("vite.config.ts", "export default function () {}\n", "config"),
        (".eslintrc.json", {}, "config"),
        ("Button.tsx", BUTTON, "component"),
        ("Button.vue", "<template />", "component"),
        ("button.ts", "@Component({})\nexport class Button {}\n", "component"),
        (".github/workflows/ci.yml", "on: push\n", "pipeline"),
        (".circleci/config.yml", "jobs: {}\n", "pipeline"),
        ("nightly.py", "from airflow import DAG\n" + PYTHON, "pipeline"),
    ],
)
def test_a_clear_sign_tells_the_kind(project, path, content, kind):
    plan = planned(project, path, content)
    assert (plan["kind"], plan["guessed"]) == (kind, True)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("README.md", "# Features and bugs\n"),
        ("guide.md", f"# Reporting\n\n```\n{BUG}```\n"),
        ("both.md", BUG + "\n## Acceptance criteria\n"),
        ("prices.yaml", "books: 3\n"),
        ("broken.json", '{"openapi": '),
        ("types.ts", "export type Cart = { lines: number };\n"),
        ("useCart.ts", "import { useState } from 'react';\n" + SERVICE),
        ("tool.py", PYTHON + "if __name__ == '__main__':\n    total([])\n"),
        ("cart.test.ts", IT + SERVICE),
        ("empty", ""),
    ],
)
def test_an_unclear_file_is_asked_about(project, path, content):
    with pytest.raises(UsageError, match="--as"):
        planned(project, path, content)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("const hash = hashPassword(text);", "it touches logins ('password' on line 2)"),
        ("const card_number = '';", "it touches payments ('card number' on line 2)"),
        ("type Guest = { dateOfBirth: string };", "it touches personal data ('date of birth' on line 2)"),
        ("// The author wants to address the tracking token and the log in the catalog.", None),
    ],
)
def test_sensitive_matters_call_for_security_tests(project, line, reason):
    plan = planned(project, "cart.ts", SERVICE + line)
    assert {need["kind"]: need["reason"] for need in plan["needs"]}.get("security") == reason


@pytest.mark.parametrize(
    ("path", "content", "own", "not_own"),
    [
        (
            "src/cart.ts",
            SERVICE,
            {"src/cart.test.ts": IT, "test/sums.test.ts": "import { total } from '../src/cart.js';\n" + IT},
            {
                "src/cart.spec.ts": "describe('cart', () => {\n it.todo('adds');\n});",
                "test/helper.ts": "import '../src/cart';",
                "old/cart.ts": SERVICE,
                "old/cart.test.ts": "import './cart';\n" + IT,
                "test_cart.py": DEF,
            },
        ),
        (
            "src/AddItem/routes.ts",
            SERVICE,
            {"src/AddItem/AddItem.int.test.ts": IT, "src/AddItem/routes.test.ts": IT},
            {"src/AddItem/AddItem.test.ts": IT},
        ),
        (
            "shop/json.py",
            PYTHON,
            {"tests/test_a.py": "from shop import (\n  json,\n)\n" + DEF, "shop/tests/test_b.py": "from ..json import total\n" + DEF},
            {"shop/__init__.py": "", "tests/test_c.py": "import json\n" + DEF},
        ),
        (
            "src/main/java/shop/List.java",
            "class List {}",
            {"src/test/kotlin/shop/ListTest.kt": JUNIT, "src/test/java/x/SumTest.java": "import shop.List;\n" + JUNIT},
            {"src/test/java/x/OtherTest.java": "import java.util.List;\n" + JUNIT},
        ),
        ("PayCommandHandler.cs", "class Pay {}", {"Tests/PayTests.cs": "[Fact]\nvoid Pays() {}"}, {"Tests/PayerTests.cs": "[Fact]"}),
        ("ui/Button.vue", "<template />", {"ui/form.test.ts": "import Button from './Button.vue';\n" + IT}, {"ui/a.test.ts": IT}),
        ("cart.go", "func Total() {}", {"cart_test.go": "func TestTotal() {}"}, {"tax_test.go": "func TestTax() {}"}),
        (
            "bin/build",
            "#!/bin/sh\n",
            {"test/a.bats": bats("$ROOT/bin/build"), "test/bin/build.bats": bats("$TARGET")},
            {"test/b.bats": bats("build-all build"), "old/build": "", "test/c.bats": bats("old/build")},
        ),
        ("bugs/cart.md", BUG, {"cart.regression.test.ts": IT}, {"cart.test.ts": IT}),
        ("security.py", PYTHON, {"test_security.py": DEF, "test_security_integration.py": "import security\n" + DEF}, {}),
        ("app.toml", "", {"test/a.bats": bats("check app.toml")}, {"demo/app.toml": "", "demo/a.bats": bats("check app.toml")}),
        (".hooks/lint.sh", "", {".hooks/tests/lint.bats": bats("x")}, {"test/a.bats": bats("eslint.sh")}),
        (".github/workflows/docs.yml", "", {"test_ci.py": "FILE = 'workflows/docs.yml'\n" + DEF}, {"test_docs.py": DEF}),
        (
            "shop.yaml",
            OPENAPI,
            {"a.test.ts": "post(`/carts/${id}/items`);\n" + IT, "test_b.py": "get('/api/carts?page=1')\n" + DEF},
            {"c.test.ts": "import './carts'; get('/'); get('/carts-old');\n" + IT},
        ),
        (
            "specs/buying.feature",
            FEATURE,
            {"ShoppingCartTest.java": JUNIT, "test_a.py": "def test_adding_a_book_raises_the_total(): pass"},
            {"b.test.ts": "it('works with a shopping cart', () => {});"},
        ),
        (
            "bugs/SHOP-42.md",
            BUG + "Not SHOP-7.",
            {"test_a.py": "def test_shop_42(): pass"},
            {"b.test.ts": "// SHOP-7, SHOP-421\n" + IT},
        ),
        (
            ".slices/Shop/a/slice.json",
            {"title": "slice: Add Item"},
            {"src/AddItem/decider.test.ts": IT},
            {".slices/Shop/b/slice.json": {}, "src/b.test.ts": "// from slice.json\n" + IT},
        ),
    ],
)  # fmt: skip
def test_which_tests_are_about_a_file(project, path, content, own, not_own):
    plan = planned(project, path, content, own | not_own)
    assert {test for tests in found(plan).values() for test in tests}.union(plan["other_tests"]) == own.keys()


@pytest.mark.parametrize(
    ("kind", "test", "line", "kinds"),
    [
        ("feature", "a.test.ts", "", "unit"),
        ("feature", "tests/integration/a.test.ts", "", "integration"),
        ("feature", "a.test.ts", "import request from 'supertest';", "integration"),
        ("feature", "unit/a.test.ts", "vi.mock('supertest');", "unit"),
        ("feature", "a.cy.ts", "cy.visit('/');", "end-to-end"),
        ("feature", "a.contract.test.ts", "", "contract"),
        ("feature", "signContract.test.ts", "", "unit"),
        ("feature", "a.test.ts", "import fc from 'fast-check';", "unit property"),
        ("api", "load/a.js", "import http from 'k6/http';", "load"),
        ("api", "a.test.ts", "expect(reply.status).toBe(401);", "unit security"),
        ("bug", "a.test.ts", "", "regression unit"),
        ("config", "a.bats", "", "bats"),
        ("config", "a.test.ts", "expect(rules).toMatchSnapshot();", "snapshot"),
        ("pipeline", "a.int.test.ts", "", "pipeline integration"),
        ("component", "a.test.ts", "import { axe } from 'jest-axe';", "unit accessibility"),
        ("component", "a.test.ts", "using Deque.AxeCore.Playwright; Page.GotoAsync(url);", "accessibility end-to-end"),
        ("component", "a.test.ts", "from axe_playwright_python import Axe", "unit accessibility"),
        ("component", "a.spec.ts", "page.goto('/'); expect(page).toHaveScreenshot();", "visual end-to-end"),
    ],
)
def test_which_kinds_a_test_is_of(project, kind, test, line, kinds):
    source = f"import '{'../' * test.count('/') or './'}cart.ts';\n{line}\n{IT}"
    assert found(planned(project, "cart.ts", "", {test: source}, kind)) == {name: [test] for name in kinds.split()}


@pytest.mark.parametrize(
    ("name", "matter"), [("authService.ts", "logins ('auth'"), ("billing.ts", "payments ('billing'")]
)
def test_a_name_may_call_for_security_tests(project, name, matter):
    assert planned(project, name, SERVICE)["needs"][-1]["reason"] == f"it touches {matter} in its name)"


def test_a_folder_of_the_source_names_no_kind(project):
    plan = planned(project, "src/integration/cart.ts", SERVICE, {"src/integration/cart.test.ts": IT})
    assert list(found(plan)) == ["unit"]


def test_mutation_tests_need_a_tool_for_the_language_and_tests_to_run(project):
    settings = {"stryker.config.json": {}, "other/stryker.config.json": {}, "pyproject.toml": "[project]"}
    assert found(planned(project, "src/cart.ts", SERVICE, settings)) == {}
    assert found(planned(project, "src/cart.ts", SERVICE, {"cart.test.ts": IT}))["mutation"] == ["stryker.config.json"]
    assert "mutation" not in found(planned(project, "cart.py", PYTHON, {"test_cart.py": DEF}))


def test_nested_packages_are_searched_and_ignored_files_are_not(project):
    test = "// cart.feature\n" + IT
    others = {"e2e/package.json": {}, "e2e/a.test.ts": test, "old/a.test.ts": test, ".gitignore": "old/"}
    assert found(planned(project, "cart.feature", FEATURE, others)) == {"end-to-end": ["e2e/a.test.ts"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_as_people_save_them(project, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    plan = planned(
        project, "mes docs/café.yaml", saved(OPENAPI + "# é"), {"a.test.ts": saved(IT + "get('/carts') // é")}
    )
    assert (plan["kind"], found(plan)) == ("api", {"unit": ["a.test.ts"]})


def test_the_text_names_what_is_there_and_what_is_missing(project):
    project.write("cart.ts", SERVICE + "// by email")
    project.write("cart.test.ts", IT)
    assert project.run("audit", "--plan-for", "cart.ts") == (
        0,
        "Test plan for cart.ts, a service's source  (if it is not, pass --as KIND)\n"
        "  first  has     unit           cart.test.ts\n"
        "  first  missing integration\n"
        "  also   missing mutation\n"
        "  also   missing security       it touches personal data ('email' on line 2)\n"
        "1 of 4 kinds of test in place; 1 test file searched.\n",
    )


def test_a_report_from_elsewhere_and_a_test_that_cannot_be_read(project):
    report = project.write("../issue-42.txt", "Totals are off.")
    project.write("a.test.ts", "// Fixes #42\n" + IT)
    project.write("b.test.ts", b" " * 10_000_001)
    code, output = project.run("audit", "--plan-for", str(report), "--as", "bug", "--root", ".", "--format", "json")
    plan = json.loads(output)
    assert found(plan) == {"regression": ["a.test.ts"], "unit": ["a.test.ts"]}
    assert (code, plan["unread"]) == (2, [{"file": "b.test.ts", "cause": "it is larger than 10 MB"}])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plan-for none.md", "none.md: there is no such file"),
        ("--plan-for spec.pdf --as feature", "spec.pdf is not a text file"),
        ("--plan-for package.json --plan", "--plan-for cannot be used with --plan"),
        ("--plan-for package.json --format sarif", "choose text or json"),
        ("--as bug", "pass --plan-for FILE too"),
    ],
)
def test_wrong_use_is_explained(project, arguments, message):
    project.write("spec.pdf", b"%PDF-1.7\n\xe2\xe3\0\0")
    code, output = project.run("audit", *arguments.split())
    assert code == 2 and message in output
