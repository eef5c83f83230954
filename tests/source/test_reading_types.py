"""The messages that a file declares. `tests/differential/test_declared_types.py` holds their fields against tsc's."""

import pytest

from slicedrift.core.steps import Kind


def test_each_message_is_declared_once_where_it_is_written(read):
    file = read(
        """import type { Event as Fact } from '@event-driven-io/emmett';
        import type { Other } from './other';
        type Booked = Fact<'Booked', { seats: number }>;
        type Alias = Booked;
        type All = Booked | Other
          | { type: 'Inline'; data: {} };
        namespace Commands { export type Book = Command<'Book', {}> }
        type Generic<T> = Event<'Generic', T>;
        type Paid<T = number> = Event<'Paid', { amount: T }>;
        type Moved = Event<'In' | 'Out', { at: Date }>;
        type Envelope = { type: 'Booked' | 'Paid'; data: unknown };
        class Left { readonly type = 'Left'; constructor(readonly data: { at: Date }, other: string) {} }
        const decide = (command: Command<'Leave', {}>, event: Event<'Left', {}>) => [];
        type Action = { type: string; data: {} };""",
        other="export type Other = Event<'Other', {}>;",
    )
    messages = [(one.name, one.type_name, one.kind, one.line) for one in file.types if one.is_message]
    assert messages == [
        ("Booked", "Booked", Kind.EVENT, 3),
        ("Inline", "", None, 6),
        ("Book", "Book", Kind.COMMAND, 7),
        ("Paid", "Paid", Kind.EVENT, 9),
        ("In", "Moved", Kind.EVENT, 10),
        ("Out", "Moved", Kind.EVENT, 10),
        ("Left", "Left", None, 12),
        ("Leave", "", Kind.COMMAND, 13),
    ]


@pytest.mark.parametrize(
    "data",
    [
        "import('package').Order",
        "Order",
        "Order & { a: string }",
        "Omit<Order, 'a'>",
        "Pick<Order & { a: string }, 'a' | 'b'>",
        "Omit<{ a: string }, keyof Order>",
        "{ a: string } | Order",
        "Record<string, string>",
        "{ a: string; [key: string]: string }",
        "Extended",
        "any",
        "Data",
        "Flag extends true ? { a: string } : {}",
        "z.infer<typeof orderSchema>",
        "z.infer<typeof spreading>",
        "z.infer<typeof transformed>",
    ],
)
def test_a_type_that_is_read_in_part_is_not_read(read, data):
    file = read(f"""import type {{ Order }} from 'package'; import {{ orderSchema }} from 'package'; import {{ z }} from 'zod';
        interface Extended extends Order {{ a: string }}
        const spreading = z.object({{ ...orderSchema.shape, a: z.string() }});
        const transformed = z.object({{ a: z.string() }}).transform(toOrder);
        type Data = {data if data != "Data" else "Data"};
        type Booked = Event<'Booked', Data>;""")
    assert file.types[-1].is_message and file.types[-1].shape.whole_fields is None


def test_types_from_a_declaration_file_are_followed(read, project):
    project.write("shared.d.ts", "export declare type Seat = { row: number };")
    file = read("import type { Seat } from './shared.js'; type Booked = Event<'Booked', Seat>;")
    assert list(file.types[0].shape.whole_fields) == ["row"]


def chain(template, length):
    return "\n".join(template.format(n=n, next=n + 1) for n in range(length))


ENDLESS = {
    "a ring": "type T0 = { a: T1; b: T1 }; type T1 = { a: T0; b: T0[] };",
    "doubling": chain("type T{n} = {{ a: T{next}; b: T{next} }};", 200),
    "doubling, from the bottom up": "\n".join(reversed(chain("type T{n} = {{ a: T{next}; b: T{next} }};", 2000).split("\n"))),
    "two alike": chain("type A{n} = {{ a: A{next}; b: A{next} }}; type B{n} = {{ a: B{next}; b: B{next} }};", 60)
    + "type T0 = { a: A0 | B0; b: A0 & B0 };",
    "generics": chain("type G{n}<X> = {{ a: G{next}<X>; b: G{next}<X[]> }};", 100) + "type T0 = G0<string>;",
    "unions": chain("type U{n} = U{next} | U{next}[] | {{ n{n}: 1 }};", 100) + "type T0 = { a: U0; b: 1 };",
    "crossed unions": "type U = { x: 1 } | { y: 1 } | { z: 1 }; type T0 = { a: " + " & ".join(["U", "(U | {})"] * 40) + "; b: 1 };",
    "nesting": "type T0 = { b: 1; a: " + "{ a: " * 450 + "1" + " }" * 451 + ";",
    "a long union": "type T0 = { a: " + " | ".join(f"'v{n}'" for n in range(5000)) + "; b: 1 };",
    "schemas": "import { z } from 'zod';" + chain("const s{n} = z.object({{ a: s{next}, b: s{next} }});", 100)
    + "type T0 = z.infer<typeof s0>;",
}  # fmt: skip


@pytest.mark.parametrize("name", ENDLESS)
def test_cyclic_and_very_deep_types_end_with_their_first_level(read, name):
    file = read(ENDLESS[name] + "\ntype Booked = Event<'Booked', T0>;")
    assert sorted(file.types[-1].shape.whole_fields) == ["a", "b"]
