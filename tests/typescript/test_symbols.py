"""What a name refers to, as a value and as a type."""

import gc
import weakref

import pytest

from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type
from slicedrift.languages.typescript.types import TypeReader
from slicedrift.project.disk_files import DiskFiles

MODULES = {
    "seats.ts": "export const seats = 2; export type Seats = number; export default 'hall';",
    "private.ts": "const seats = 9; type Seats = string; export const other = 1;",
    "index.ts": "export * from './private'; export * from './seats'; export { it as check } from 'vitest';"
    "export * as all from './seats'; export * as bad from './broken';",
    "common.js": "const seats = 3; module.exports = { seats };",
    "broken.ts": "export const = ;",
    "ring.ts": "export * from './ring';",
    "kinds.ts": "export enum Tier { Gold = 'gold' } export const DAYS = ['mon', 'tue'] as const;",
}


@pytest.fixture
def last_statement(tmp_path):
    def read(source, **options):
        for path, text in (MODULES | {"main.ts": source}).items():
            (tmp_path / path).write_text(text)
        resolver = NameResolver(SourceFiles(DiskFiles(tmp_path)), **options)
        root = resolver.root("main.ts")
        return resolver, root.at(parts(root.node)[-1])

    return read


def value_of(resolver, statement):
    value = resolver.value(statement.at(parts(statement.node)[0]))
    return text_of(value.node) if isinstance(value, SourceNode) else value


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import { seats as n } from './index'; n", "2"),
        ("import * as index from './index'; index.all.seats", "2"),
        ("import hall from './seats'; hall", "'hall'"),
        ("const { seats } = require('./common'); seats", "3"),
        ("import { check } from './index'; check", External("vitest", "it")),
        ("import { seats } from './broken'; seats", External("./broken", "seats")),
        ("import * as index from './index'; index.bad", External("./broken.ts", "*")),
        ("import { seats } from './ring'; seats", "seats"),
        ("const pick = ({ a: b }, c = 5) => ({ b, c }); pick({ a: 4 }).b", "4"),
        ("const pick = (a, c = 5) => c; pick(1)", "5"),
        ("let n; n = 1; n", "1"),
        ("let n = 1; n++; n", "n"),
        ("const all = { a: 1, ...unknown }; all.a", "all.a"),
        ("const a = b, b = a; a.c", "a.c"),
        ("const all = { ...all, ...all, ...all }; all.a", "all.a"),
    ],
)
def test_values(last_statement, source, expected):
    assert value_of(*last_statement(source)) == expected


def test_its_user_says_which_files_count_as_a_package(last_statement):
    def stand_in(sources, export):
        return External("hall", export.name) if export.path == "seats.ts" else None

    found = last_statement("import { seats } from './index'; seats", stand_in=stand_in)
    assert value_of(*found) == External("hall", "seats")


def test_a_resolver_is_freed_without_the_garbage_collector(last_statement):
    resolver, statement = last_statement("import { seats } from './index'; seats")
    value_of(resolver, statement)
    reference = weakref.ref(resolver)
    gc.disable()
    try:
        del resolver
        assert reference() is None
    finally:
        gc.enable()


TIER = Type("enum", choices={"gold": "Gold"}, declared=("Tier", "kinds.ts"), values={"Gold": "gold"})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import type { Seats } from './index'; type T = Seats", Type("number")),
        ("const Seats = 'a'; type Seats = boolean; type T = Seats", Type("boolean")),
        ("import { Tier as Level } from './kinds'; type T = Level", TIER),
        ("import { Tier } from './kinds'; type T = keyof typeof Tier", Type("choice", choices={"Gold": ""})),
        ("import { DAYS } from './kinds'; type T = (typeof DAYS)[number]", Type("choice", choices={"mon": "", "tue": ""})),
        ("type Box<A, B = A> = { b: B }; type T = Box<Date>['b'] | null", Type("Date", nullable=True)),
        ("type T = Omit<{ a: 1; b: string }, 'a'>", Type("object", {"b": Type("string")})),
        ("type T = Seats", UNKNOWN),
        ("type T = Event<'Booked', {}>", UNKNOWN),
        ("type T = T", UNKNOWN),
    ],
)  # fmt: skip
def test_types(last_statement, source, expected):
    resolver, declaration = last_statement(source)
    assert TypeReader(resolver).declared_by(declaration) == expected
