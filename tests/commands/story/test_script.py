"""`story script` and `story pull-request`: scripted replies, real type checks and a real browser."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.servers import Answer
from tests.tools.programs import CHECKOUT, node_modules, program

PAGE = """<!doctype html><style>p { color: red }</style><!-- internal -->
<h1 onclick="track()">Book seats</h1><input type="hidden" name="csrf" value="s3cret">
<label for="seats">Seats</label><input id="seats" type="number">
<button data-testid="book">Book now</button><p role="status" id="result"></p>
<script>document.querySelector('button').onclick = () => (result.textContent = seats.value > 0 ? `${seats.value} booked` : 'Refused')</script>"""
FEATURE = """Feature: Book seats
  Background:
    Given the booking page
  @main
  Scenario: two seats
    When I book 2 seats
    Then I see "2 booked"
  @error @edge
  Scenario: no seats
    When I book 0 seats
    Then I see "Refused"
"""
CASES = {"two seats": (2, "2 booked"), "no seats": (0, "Refused")}
PLAYWRIGHT = """import { expect, test } from '@playwright/test';
test.beforeEach(async ({ page }) => {
  // Given the booking page
  await page.goto('/book');
});
""" + "".join(
    f"""test('{title}', async ({{ page }}) => {{
  // When I book {seats} seats
  await page.getByLabel('Seats').fill('{seats}');
  await page.getByRole('button', {{ name: /book/i }}).click();
  // Then I see "{text}"
  await expect(page.locator('#result')).toHaveText('{text}');
}});
"""
    for title, (seats, text) in CASES.items()
)
CYPRESS = """const BOOK = '[data-testid=book]:visible';
beforeEach(() => {
  // Given the booking page
  cy.visit('/book');
});
""" + "".join(
    f"""it('{title}', () => {{
  // When I book {seats} seats
  cy.contains('h1', 'Book seats');
  cy.get('#seats').type('{seats}');
  cy.get(BOOK).click();
  // Then I see "{text}"
  cy.get('[role=status]').should('have.text', '{text}');
}});
"""
    for title, (seats, text) in CASES.items()
)


@pytest.fixture
def cinema(shop, site):
    site["/book"] = PAGE
    shop.write("features/book.feature", FEATURE)
    shop.write("slicedrift.toml", f'[story]\npages-url = "{site.url}"')
    return shop


def script(project, *more):
    code, output = project.run("story", "script", "features/book.feature", "--page", *more)
    return code, " ".join(output.split())


def test_a_playwright_script_passes_in_chromium_and_fails_once_the_page_is_broken(cinema, site, model):
    model.says(f"```ts\n{PLAYWRIGHT}```")
    code, output = script(cinema, "/book", "--framework", "playwright")
    assert code == 0 and "Confidence: 2 high." in output and "type-checked" not in output, output
    assert 'id="seats"' in model.prompts[0]
    assert [
        text for text in ("color", "internal", "track", "s3cret", "querySelector") if text in model.prompts[0]
    ] == []
    use = {"baseURL": site.url, "launchOptions": {"executablePath": program("chromium", "chromium-browser")}}
    cinema.write("playwright.config.js", f"export default {json.dumps({'use': use, 'expect': {'timeout': 2000}})};")

    def run():
        command = ["node", str(node_modules() / "@playwright/test/cli.js"), "test", "--reporter=json"]
        stats = json.loads(subprocess.run(command, cwd=cinema.root, capture_output=True, timeout=200).stdout)["stats"]
        return stats["expected"], stats["unexpected"]

    assert run() == (2, 0)
    site["/book"] = PAGE.replace("> 0", ">= 0")
    assert run() == (1, 1)


def test_a_cypress_script_is_the_default_and_type_checks_against_cypress(cinema, model):
    cinema.write("book.html", PAGE.encode("utf-16"))
    model.says(CYPRESS.replace(".type('2')", ".fill('2')"), CYPRESS)
    code, output = script(cinema, "book.html", "/book")
    assert code == 0 and "Confidence: 2 high." in output, output
    assert "Property 'fill' does not exist on type 'Chainable" in model.prompts[1]
    assert (cinema.root / "cypress/e2e/book.cy.ts").read_text().startswith(CYPRESS)


# What is said of a test, with the right and the wrong code that differ in it.
CYPRESS_FAULTS = {
    "-30: get('#seat-count') matches nothing in the pages": ("#seats", "#seat-count"),
    "-30: contains('h1', 'Checkout') matches nothing": ("'Book seats'", "'Checkout'"),
    "the step 'When I book 2 seats' is missing": ("  // When I book 2 seats\n", ""),
    "the step 'Then I see \"2 booked\"' has no assertion": (".should('have.text', '2 booked')", ""),
    "needs what was not given: the receipt page": (
        "cy.get('[role=status]').should('have.text', '2 booked');",
        "// MISSING: the receipt page",
    ),
    "it needs a page that was not given: /login": ("cy.contains('h1', 'Book seats')", "cy.visit('/login')"),
}
PLAYWRIGHT_FAULTS = {
    "-30: getByTestId('boo') matches nothing": ("getByLabel('Seats')", "getByTestId('boo')"),
    "-30: getByRole('button', { name: 'Pay' }) matches nothing": ("/book/i", "'Pay'"),
}


@pytest.mark.parametrize(
    ("framework", "reply", "faults"),
    [("cypress", CYPRESS, CYPRESS_FAULTS), ("playwright", PLAYWRIGHT, PLAYWRIGHT_FAULTS)],
    ids=["cypress", "playwright"],
)
def test_what_is_still_wrong_after_the_repair_is_marked_and_costs_only_its_scenario(
    cinema, model, framework, reply, faults
):
    """Each fault gets a copy of the first test, so that one type check serves them all."""
    feature = FEATURE
    first_test = re.search(r"(?ms)^\w+\('two seats'.*?^}\);\n", reply)[0]
    for number, (right, wrong) in enumerate(faults.values()):
        feature += f'  Scenario: faulty {number}\n    When I book 2 seats\n    Then I see "2 booked"\n'
        reply += first_test.replace("two seats", f"faulty {number}").replace(right, wrong, 1)
    cinema.write("features/book.feature", feature)
    model.says(reply)
    output = script(cinema, "/book", "--framework", framework, "--output", "book.ts")[1]
    assert "high 100 two seats high 100 no seats" in output and "Confidence: 2 high, " in output, output
    written = (cinema.root / "book.ts").read_text()
    for number, (said, reasons) in enumerate(zip(faults, output.split(" faulty ")[1:], strict=True)):
        assert said in reasons, output
        assert re.search(rf"// CONFIDENCE: low - .*\n\w+\('faulty {number}'", written)


def test_a_missing_scenario_becomes_a_skipped_test(cinema, model):
    model.says(CYPRESS.partition("it('no seats'")[0])
    assert "Wrote 1 test and 1 todo" in script(cinema, "/book")[1]
    assert (
        'it.skip("no seats", () => {\n  // When I book 0 seats' in (cinema.root / "cypress/e2e/book.cy.ts").read_text()
    )


@pytest.fixture
def pull_request(cinema, site, model, tmp_path):
    """Runs the scripts of the copyable workflow on a description, as the runner would."""
    site["/app/book"], site["/app/old"] = PAGE, Answer("", 302, [("location", "book")])
    site["/app/away"] = Answer("", 302, [("location", "/admin")])
    site["/rest/api/2/issue/BOX-7"] = {"fields": {"summary": "Book seats", "description": f"{{code}}{FEATURE}{{code}}"}}
    model.says(lambda prompt: CYPRESS.replace("/book", "/app/old") if "Cypress" in prompt else FEATURE)
    program("jq")
    cinema.write(".gitignore", "node_modules")
    for command in (
        ["init", "--bare", str(tmp_path / "origin")],
        ["init", "-b", "work"],
        ["add", "."],
        ["commit", "-m", "Work"],
        ["remote", "add", "origin", str(tmp_path / "origin")],
    ):
        cinema.git(*command)
    (job,) = yaml.safe_load((CHECKOUT / "examples/github/story-tests.yml").read_text())["jobs"].values()

    def run(description):
        (event := tmp_path / "event.json").write_text(json.dumps({"pull_request": {"body": description}}))
        variables = {
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            "GITHUB_HEAD_REF": "work",
            "JIRA_URL": site.url,
            "SLICEDRIFT_PAGES_URL": f"{site.url}/app",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        scripts = "\n".join(step["run"] for step in job["steps"][-2:])
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", scripts],
            cwd=cinema.root,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        pushed = subprocess.run(
            ["git", "show", "--format=", "--name-only", "work"], cwd=tmp_path / "origin", capture_output=True, text=True
        )
        assert not list(tmp_path.glob("*/pwned")) and all(
            request.path.startswith(("/app/", "/rest/")) for request in site.requests
        )
        return done.returncode, done.stdout + done.stderr, pushed.stdout.split()

    return run


def test_the_workflow_commits_the_feature_and_its_test(pull_request):
    code, output, pushed = pull_request(
        "$(touch pwned)\r\n<!-- Story: NO-1 -->\r\n**Story:** BOX-7 `touch pwned`\r\nPages:\r\n- /old\r\n"
    )
    assert (code, pushed) == (0, ["cypress/e2e/box-7.cy.ts", "features/box-7.feature"]) and "2 high" in output, output


@pytest.mark.parametrize(
    ("description", "code", "said"),
    [
        (None, 0, "nothing to do"),
        ("Story: BOX-7\nPages: /away", 2, "/admin, which is not under"),
        ("Story: BOX-7\nPages: /../admin", 2, "is not under"),
        ("Story: BOX-7\nPages: package.json", 2, "and no URLs"),
        ("Story: BOX-7\nPages: /$(touch${IFS}pwned)", 2, "and no URLs"),
        ("Story: ../x\nPages: /book", 2, "no issue key"),
    ],
)
def test_the_workflow_does_not_trust_the_description(pull_request, model, description, code, said):
    status, output, pushed = pull_request(description)
    assert (status, pushed, model.requests) == (code, [], []) and said in output, output
