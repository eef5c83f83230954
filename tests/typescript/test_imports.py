import pytest

from tests.emmett.reading import read_test, value_of

V = "export const v = 7;"
ALIAS = '{ /* c */ "compilerOptions": { "paths": { "@/*": ["./missing/*", "./src/*"], }, }, }'
IMPORTS = {
    "a compiled name": ("import { v } from './a.js';", {"a.ts": V}),
    "a folder": ("import { v } from './a';", {"a/index.ts": V}),
    "a default": ("import v from './a';", {"a.ts": "export default 7;"}),
    "a default function": ("import f from './a'; const v = f();", {"a.ts": "export default function () { return 7; }"}),
    "a renamed export": (
        "import { w as v } from './a';",
        {"a.ts": "export { default as w } from './b';", "b.ts": "const x = 7; export { x as default };"},
    ),
    "a destructured export": ("import { v } from './a';", {"a.ts": "export const { a: [v] } = { a: [7] };"}),
    "a namespace in a barrel": (
        "import { b } from './a'; const { v } = b;",
        {"a.ts": "export * as b from './b';", "b.ts": V},
    ),
    "a barrel with a broken neighbour": (
        "import { v } from './a';",
        {"a.ts": "export * from './bad'; export * from 'pg'; export * from './b';", "bad.ts": "(", "b.ts": V},
    ),
    "a cycle": (
        "import { v } from './a';",
        {
            "a.ts": "import { f } from './b'; export const n = 7, v = f();",
            "b.ts": "import { n } from './a'; export const f = () => n;",
        },
    ),
    "a dynamic import": ("const { v } = await import('./a');", {"a.ts": V}),
    "JSON": ("import a from './a.json' with { type: 'json' }; const v = a.v;", {"a.json": '{"v": 7}'}),
    "module.exports": ("const { v } = require('./a');", {"a.cjs": "module.exports = { v: 7 };"}),
    "exports": ("import { v } from './a';", {"a.js": "exports.v = 7;"}),
    "compiled CommonJS": (
        "import { v } from './a';",
        {"a.js": "Object.defineProperty(exports, 'v', { get: function () { return 7; } });"},
    ),
    "export =": ("import a = require('./a'); const v = a.v;", {"a.ts": "export = { v: 7 };"}),
    "createRequire": (
        "import { createRequire } from 'node:module'; const { v } = createRequire(import.meta.url)('./a.json');",
        {"a.json": '{"v": 7}'},
    ),
    "paths": ("import { v } from '@/a';", {"tsconfig.json": ALIAS, "src/a.ts": V}),
    "inherited paths": (
        "import { v } from '@/a';",
        {"tsconfig.json": '{"extends": "./base/tsconfig"}', "base/tsconfig.json": ALIAS, "base/src/a.ts": V},
    ),
    "baseUrl": ("import { v } from 'a';", {"tsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}', "src/a.ts": V}),
    "package imports": (
        "import { v } from '#t/a.js';",
        {"package.json": '{"imports": {"#t/*": "./src/*"}}', "src/a.ts": V},
    ),
    "a mock": ("import { v } from './a'; vi.mock('./a', () => ({ v: 7 }));", {"a.ts": "export const v = 1;"}),
    "a mock by import()": (
        "import { v } from './a'; vi.mock(import('./a'), () => ({ v: 7 }));",
        {"a.ts": "export const v = 1;"},
    ),
    "a partial mock": (
        "import { v } from './a'; vi.mock('./a', async (real) => ({ ...(await real()), w: 1 }));",
        {"a.ts": V},
    ),
}


@pytest.mark.parametrize("style", IMPORTS)
def test_a_value_is_found_through(style):
    assert value_of("v", *IMPORTS[style]) == "7"


@pytest.mark.parametrize(
    ("top", "others"),
    [
        ("import { f } from './missing';", {}),
        ("import { f } from './node_modules/a';", {"node_modules/a.ts": "export const f = () => 1;"}),
        ("import { f } from './a'; jest.mock('./a');", {"a.ts": "export const f = () => 1;"}),
        ("import { f } from './a'; vi.mock('./a', () => ({ f: vi.fn() }));", {"a.ts": "export const f = () => 1;"}),
    ],
)
def test_what_is_out_of_reach_is_unknown(top, others):
    assert value_of("f()", top, others) == "?"


def test_a_broken_import_matters_only_where_it_is_needed():
    top, others = "import { v } from './a';", {"a.ts": "\nexport const v = ;"}
    assert read_test("chain();", top, others).problem is None
    assert (
        "a.ts:2 is imported"
        in read_test("given([]).when({ type: 'Close', data: { v } }).then([]);", top, others).problem
    )
