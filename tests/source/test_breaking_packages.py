"""`breaking` in a monorepo, where an event's type may lie in any package."""

import shutil

import pytest

from tests.source.test_breaking import changes
from tests.tools.repo import Repo

PAID = "export type Paid = Event<'Paid', { amount: number }>;"
SENT = "export interface Sent { type: 'Sent'; data: { to: string } }"


@pytest.fixture
def shop(project):
    project.write("package.json", '{"workspaces": ["packages/*"]}')
    for name in ("billing", "shared"):
        project.write(f"packages/{name}/package.json", f'{{"name": "{name}", "main": "index.ts"}}')
    project.write("packages/billing/index.ts", PAID)
    project.write(
        "packages/billing/view.ts", "import type { Sent } from 'shared'; const view = { canHandle: ['Sent'] };"
    )
    project.write("packages/shared/index.ts", SENT)
    Repo(project.root).commit()
    return project


def test_an_event_moves_to_another_package(shop):
    shop.write("packages/billing/index.ts", "export type { Paid } from 'shared';")
    shop.write("packages/shared/index.ts", SENT + PAID)
    assert changes(shop) == []
    assert changes(shop, "packages/billing") == [
        "note unreadable-source Paid",
        "note unreadable-source ../../packages/shared/index.ts",
    ]
    shop.write("packages/shared/index.ts", SENT + PAID.replace("number", "string"))
    assert changes(shop) == ["error field-type-changed Paid amount"]


def test_a_package_moves(shop):
    shutil.move(shop.root / "packages/billing", shop.root / "packages/payments")
    assert changes(shop) == []
    shop.write("packages/payments/index.ts", PAID.replace("number", "string"))
    assert changes(shop) == ["error field-type-changed Paid amount"]
    assert "packages/payments/index.ts:1" in shop.run("breaking", "--since", "HEAD")[1]


def test_a_package_is_deleted(shop):
    shutil.rmtree(shop.root / "packages/billing")
    assert changes(shop) == ["error event-removed Paid"]


def test_a_type_is_an_event_by_its_use_in_another_package(shop):
    shop.write("packages/shared/index.ts", SENT.replace("string", "number"))
    assert changes(shop) == ["error field-type-changed Sent to"]


def test_a_finding_has_the_severity_of_its_package(shop):
    shop.write("packages/billing/slicedrift.toml", '[severity]\nfield-type-changed = "warning"')
    shop.write("packages/billing/index.ts", PAID.replace("number", "string"))
    assert changes(shop) == ["warning field-type-changed Paid amount"]
