"""`breaking` on each way of writing a type: a change is an error or a note, and only a safe one is passed over."""

import pytest

from tests.source.test_breaking import EVENTS, changes
from tests.tools.repo import Repo

HEAD = """import { z } from 'zod';
import type { Money, Decimal } from 'money';
type Other = Event<'Other', {}>;
"""
CARD = "{ kind: 'card'; last4: string }"
BANK = "{ kind: 'bank'; iban: string }"
IGNORE = "\n// slicedrift-ignore: migrated\n"
UNREAD = ["note unreadable-source Paid m"]


def after_edit(project, before, old, new):
    assert old in before
    project.write(EVENTS, HEAD + before)
    Repo(project.root).commit()
    project.write(EVENTS, HEAD + before.replace(old, new))
    return changes(project)


FIELDS = [
    (f"{CARD} | {BANK}", "last4: string", "last4: string; cvv: string", ["error field-now-required Paid m.cvv"]),
    (f"{CARD} | {BANK}", "last4: string", "last4: string; iban: string", ["error field-now-required Paid m.iban"]),
    (f"{CARD} | {BANK}", "last4: string", "last4: string; cvv?: string", []),
    (f"{CARD} | {BANK}", "'bank'", "'wire'", ["error field-type-changed Paid m.kind"]),
    (f"{CARD} | {BANK}", f"{CARD} | {BANK}", f"{BANK} | {{ kind: 'cash'; till: number }} | {CARD}", []),
    (CARD, CARD, f"{BANK} | {CARD}", []),
    ("{ kind: 'a' | 'b'; n: 1 }", "'a' | 'b'", "'a'; n: 1 } | { kind: 'b'", []),
    ("{ a: string } | { b: string }", "b: string", "b: string; c: string", ["error field-now-required Paid m.c"]),
    ("'a' | 'b' | number", " | 'b'", "", ["error field-type-changed Paid m"]),
    ("string[] | number[]", " | number[]", "", ["error field-type-changed Paid m[]"]),
    ("[number, number]", "]", ", number]", ["error field-type-changed Paid m"]),
    ("[number, string]", "number, string", "string, number", [f"error field-type-changed Paid m[{n}]" for n in (0, 1)]),
    ("[number, number]", "[number, number]", "number[]", []),
    ("number[]", "number[]", "[number, number]", ["warning field-type-changed Paid m"]),
    ("Record<string, number>", "number", "string", UNREAD),
    ("{ [key: string]: number }", "number", "string", UNREAD),
    ("Money", "Money", "Decimal", UNREAD),
    ("Money | string", "Money", "Decimal", UNREAD),
    ("Money & { a: 1 }", "Money", "Decimal", UNREAD),
    ("Money[]", "Money", "Decimal", ["note unreadable-source Paid m[]"]),
    ("Money | null", " | null", "", ["error field-now-required Paid m"]),
    ("Money", "Money", "Money | null", []),
    ("Map<string, number>", "Map<string, number>", "Set<string>", UNREAD),
    ("Map<string, number>", "string, number>", "\n  string, /* cents */ number\n>; more?: 1", []),
    ("{ a: " * 12 + "string" + " }" * 12, "string", "number", ["note unreadable-source Paid m.a.a.a.a.a"]),
]  # fmt: skip


@pytest.mark.parametrize(("field", "old", "new", "expected"), FIELDS)
def test_a_fields_type(project, field, old, new, expected):
    assert after_edit(project, f"type Paid = Event<'Paid', {{ m: {field} }}>;", old, new) == expected


PAID = "type Paid = Event<'Paid', { a: string }>;"
WITH_M = "type Paid = Event<'Paid', { m: M }>;"
UNSEEN = ["note unreadable-source Paid"]
CHANGED = ["error field-type-changed Paid a"]

DECLARATIONS = [
    (f"type Paid = Event<'Paid', {CARD} | {BANK}>;", "last4: string", "last4: string; cvv: 1", ["error field-now-required Paid cvv"]),
    ("type Row = { a: 1 }; type M = Map<string, Row>;" + WITH_M, "a: 1", "a: 2", UNREAD),
    ("type Box<T> = Set<T>; type M = Box<1>;" + WITH_M, "<1>", "<2>", UNREAD),
    ("class M { cents: number }" + WITH_M, "cents", "euros", UNREAD),
    ("type M = Money;" + WITH_M, "M = Money;type Paid = Event<'Paid', { m: M }", "Paid = Event<'Paid', { m: Money }", []),
    ("const s = z.object({ m: z.record(z.string(), z.int()) }); type Paid = Event<'Paid', z.infer<typeof s>>;", "int", "date", UNREAD),
    ("type Paid<T = string> = Event<'Paid', { a: T }>;", "string", "number", CHANGED),
    ("type Paid<T> = Event<'Paid', { a: string; b: T }>;", "string", "number", CHANGED),
    ("class PaidEvent { readonly type = 'Paid' as const; constructor(public data: { a: string }) {} }", "string", "number", CHANGED),
    (PAID, "'Paid'", "'Paid' | 'Refunded'", []),
    ("type Paid = Event<'Paid' | 'Refunded', { a: string }>;", " | 'Refunded'", "", ["error event-removed Refunded"]),
    ("type PayCommand = { type: 'Pay'; data: { a: string } };", "string", "number", []),
    # Out of sight, and not removed.
    (PAID, "Event<", "DomainEvent<", UNSEEN),
    (PAID, "'Paid'", "typeof Names.Paid", UNSEEN),
    (PAID, PAID, "export type { Paid } from '@acme/contracts';", UNSEEN),
    (PAID, PAID, "export * from '@acme/contracts';", UNSEEN),
    (PAID, PAID, "import type { Paid } from '@acme/contracts';", UNSEEN),
    ("type Paid = DomainEvent<'Paid', { a: string }>;", "string", "number", UNSEEN),
    (PAID + "type Rest = Exclude<Names, 'Paid'>;", PAID, "", ["error event-removed Paid"]),
    (PAID, PAID, PAID.replace("'Paid'", "'Settled'") + "type On = (event: Paid) => void;", ["error event-removed Paid"]),
    # Revisions.
    ("type Paid = Event<'Paid', { a: string }, { schemaVersion: 1 }>;", "string }, { schemaVersion: 1", "number }, { schemaVersion: 2", ["note field-type-changed Paid a"]),
    ("type Paid = Event<'Paid', { version: 1; a: string }>;", "1; a: string", "1 | 2; a: number", ["note field-type-changed Paid a"]),
    ("type Paid = Event<'Paid', { version: 1; a: string }>;", "string", "number", CHANGED),
    ("type Paid = Event<'Paid', { version: 'pro'; a: string }>;", "; a: string", " | 'max'; a: number", CHANGED),
    # Comments.
    ("type D = { a: string }; type Paid = Event<'Paid', Readonly<D>>;", "a: string", f"a: string;{IGNORE}b: 1", []),
    ("const s = z.object({ a: z.string() }); type Paid = Event<'Paid', z.infer<typeof s>>;", "a: z.string()", f"{IGNORE}a: z.int()", []),
    ("type Paid = Event<'Paid', { at: { a: string }; a: string }>;", "a: string }; a: string", f"{IGNORE}a: 1 }}; a: 1", CHANGED),
    (PAID, "a: string", "\nb: 1; // slicedrift-ignore\na: number", CHANGED),
    (PAID, PAID, f"{IGNORE}type Draft = Event<'Draft', {{}}>;\n" + PAID.replace("string", "number"), CHANGED),
]  # fmt: skip


@pytest.mark.parametrize(("before", "old", "new", "expected"), DECLARATIONS)
def test_a_declaration(project, before, old, new, expected):
    assert after_edit(project, before, old, new) == expected
