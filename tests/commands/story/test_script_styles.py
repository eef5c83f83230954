"""`story script`: a good script is high in whichever style, and a hollow one is not."""

import pytest

PAGE = '<input id="code"><button id="apply">Apply</button><p id="total">20</p><table><tr><td>Tea</td><td>2</td></table>'
HEAD = """import { expect, test, type Page } from '@playwright/test';
class Cart {
  constructor(readonly page: Page) {}
  async apply(code: string) { await this.page.fill('#code', code); await this.page.click('#apply'); }
  async shows(total: string) { await expect(find(this.page, '#total')).toHaveText(total); }
  async pay() { await this.page.click('#invented'); }
}
const find = (page: Page, selector: string) => page.locator(selector);
const open = (page: Page) => page.goto('/cart');
"""
WHEN, THEN = 'When I apply "SAVE"', 'Then I see "Code taken" and pay 18'
APPLY, CHECK = "await new Cart(page).apply('SAVE');", "await new Cart(page).shows('18.00');"
ROWS = "Examples:\n| code | said |\n| OLD | Expired |\n| BAD | Unknown |"


def steps(when=APPLY, then=CHECK):
    return f"// {WHEN}\n{when}\n// {THEN}\n{then}"


def loop(rows):
    body = "// When I apply <code>\nawait page.fill('#code', code);\n// Then I see <said>\n"
    return f"for (const [code, said] of [{rows}]) {{\n{body}await expect(page.getByText(said)).toBeVisible();\n}}"


GOOD = {
    "page object": steps(),
    "named steps": f"await test.step('{WHEN}', async () => {{ {APPLY} }});\n"
    f"await test.step('{THEN}', async () => {{ {CHECK} }});",
    "later text": steps(then="await expect(page.getByText('Code taken')).toBeVisible();"),
    "as a browser reads": steps(
        f"await page.locator('body tbody').getByRole('row', {{ name: 'Tea 2' }}).click();{APPLY}"
    ),
    "outline": loop("['OLD', 'Expired'], ['BAD', 'Unknown']"),
}
POOR = {
    "does not use its value SAVE": steps(APPLY.replace("SAVE", "OTHER")),
    "does not use its value Code taken": steps(then=CHECK.replace("18", "20")),
    "does nothing": steps("console.log('SAVE');"),
    "no assertion that could fail": steps(then="const total = 18; expect(total).toBe(18);"),
    "holds on any page": steps(then="await expect(page.locator('body')).toBeVisible();"),
    "only that there is a locator": steps(then="expect(page.locator('#total')).toBeTruthy();"),
    "only under a condition": steps(then=f"if (await page.isVisible('#total')) {{ {CHECK} }}"),
    "not awaited": steps(then="expect(page.locator('#total')).toHaveText('18');"),
    "click('#invented') matches nothing": steps(f"{APPLY} await new Cart(page).pay();"),
    "the example | BAD | Unknown | is not in it": loop("['OLD', 'Expired']"),
}


@pytest.fixture
def output(shop, model):
    feature, reply = "Feature: Cart\n", HEAD
    for letter, body in zip("abcdefghijklmnopqrstuvwxyz", (GOOD | POOR).values(), strict=False):
        text = f"When I apply <code>\nThen I see <said>\n{ROWS}" if "<code>" in body else f"{WHEN}\n{THEN}"
        feature += f"Scenario: cart {letter}\n{text}\n"
        reply += f"test('cart {letter}', async ({{ page }}) => {{\nawait open(page);\n{body}\n}});\n"
    shop.write("cart.feature", feature)
    shop.write("cart.html", PAGE)
    model.says(reply)
    return " ".join(
        shop.run("story", "script", "cart.feature", "--page", "cart.html", "--framework", "playwright")[1].split()
    )


def test_only_the_good_are_high(output):
    assert all(f"high 100 cart {letter}" in output for letter in "abcde") and f"{len(GOOD)} high" in output, output
    assert [said for said in POOR if said not in output] == [], output
