"""Test files made from a tape of bytes: programs that misuse everything the evaluator knows, and damaged real ones."""

import re
from pathlib import Path

from slicedrift.frontends.emmett import stand_ins
from slicedrift.frontends.emmett.assertions import ASSERT, EXPECT
from slicedrift.frontends.emmett.suites import RUNNER
from slicedrift.languages.typescript.evaluator.builtins import arrays, collections, dates, numbers, objects, strings
from slicedrift.languages.typescript.evaluator.builtins.globals import GLOBALS
from tests.emmett.reading import PRELUDE

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAMPLES = [
    path.read_text(encoding="utf-8")
    for path in sorted([*FIXTURES.glob("styles/*.test.*"), *FIXTURES.glob("restaurant/src/slices/*/*.test.ts")])
]
NEIGHBOURS = {
    "lib.ts": "export * from './tab.test'; export * from './bad'; export const a = [1], f = (x) => x; export default class K {}",
    "bad.ts": "export const = ;",
    "old.cjs": "module.exports = { a: require('./old.cjs'), ...require('./data.json') };",
    "data.json": '{"a": [1, {"type": "T"}]}',
}

_HOLDERS = {**GLOBALS, "assert": ASSERT, "expect": EXPECT}
_STATICS = [f"{name}.{key}" for name, holder in _HOLDERS.items() for key in getattr(holder, "properties", ())]
_OPERATORS = "+ - * / % ** & | ^ << >> >>> < <= > >= == != === !== && || ?? in instanceof"
_MATCHERS = "toBe toEqual toMatchObject toContain toHaveLength toHaveProperty toThrow toBeNull toBeInstanceOf toMatch"
_KEYS = "length type data metadata rows events name message kind size error skip stack constructor toString a b"

# `<x>` stands for one of the choices for x. The first choice of each ends the recursion.
GRAMMAR = {
    "name": ["a", "b", "c", "f", "g", "K"],
    "key": _KEYS.split(),
    "op": _OPERATORS.split(),
    "number": [
        "1",
        "0",
        "2",
        "3",
        "(-1)",
        "1.5",
        "(-0.0)",
        "1e21",
        "1e308",
        "1e999",
        "1e-9",
        "NaN",
        "Infinity",
        "(-Infinity)",
        "5000",
        "99999",
        "0xff",
        "10n",
        "253402300800000",
        "9007199254740993",
    ],
    "text": [
        "'x'",
        "''",
        "'1'",
        "'²'",
        "'😀'",
        "'\\ud800'",
        "'\\0open'",
        "'2026-04-15'",
        "'0001-01-01T00:00+23:00'",
        "'a.0.b'",
        "'%s %i %j $a.b $0 %#'",
        "'$1$&$9'",
        "'[1,{\"a\":NaN}]'",
        "'./lib'",
        "'./old.cjs'",
        "'x'.repeat(99999)",
    ],
    "regex": [
        "/a/",
        "/(a)|(b)/g",
        "/(?<n_1$>.)+$/u",
        "/\\d{2,}/y",
        "/(?:)/g",
        "/[^]/",
        "/(?<=a*)b/",
        "new RegExp(<text>)",
    ],
    "list": [
        "[]",
        "[<e>]",
        "[<e>, <e>, <e>]",
        "[...<e>]",
        "[, <e>]",
        "[[<e>], [<e>, <e>]]",
        "Array(<number>)",
        "[<message>]",
    ],
    "object": [
        "({})",
        "({ <key>: <e> })",
        "({ [<e>]: <e>, <name> })",
        "({ <key>: <e>, ...<e> })",
        "({ get <key>() { <s> return <e>; } })",
        "({ <key>() { return this; } })",
        "<message>",
    ],
    "message": [
        "opened",
        "({ type: 'T', data: { <key>: <e> } })",
        "({ type: <e>, data: <e>, metadata: <e>, kind: <e> })",
    ],
    "date": ["new Date(0)", "new Date()", "new Date(<args>)"],
    "box": ["new Set([1])", "new Map(<e>)", "new Set(<e>)", "new Map([[<e>, <e>]])"],
    "function": [
        "(() => {})",
        "((a, b) => <e>)",
        "((<pattern>) => { <s> <s> })",
        "(async function g(a = <e>, ...b) { <s> return <e>; })",
        "(function* () { yield <e>; })",
        "((a) => { <assertion>; <assertion>; })",
    ],
    "class": [
        "class {}",
        "class extends (<e>) { <key> = <e>; constructor(private a) { super(<args>); <s> } }",
        "class { static <key> = <e>; get <key>() { return <e>; } <key>() { return super.<key>; } }",
    ],
    "unknown": [
        "u",
        "u()",
        "u.<key>",
        "u[<number>]",
        "a.<key>",
        "a[0].<key>",
        "randomUUID()",
        "u.map(<function>)",
        "u.find(<function>)",
        "u.some(<function>)",
        "u.filter(<function>).length",
        "broken",
        "(await u)",
        "(u === <e>)",
    ],
    "args": [
        "",
        "<e>",
        "<e>",
        "<number>",
        "<function>",
        "<e>, <e>",
        "<number>, <number>",
        "<text>, <e>",
        "<regex>, <e>",
        "<e>, <e>, <e>",
        "...<e>",
    ],
    "pattern": ["a", "b", "{ a, b = <e>, ...c }", "[a, , b = <e>, ...c]", "{ [<e>]: a, <key>: [b] }"],
    "target": ["a", "<name>", "<name>.<key>", "<name>[<e>]", "(<e>).<key>"],
    "static": [
        *_STATICS,
        *GLOBALS,
        *(f"emmett.{name}" for name in stand_ins.EXPORTS),
        "decide",
        "evolve",
        "require",
        "import",
    ],
    "arrayMethod": list(arrays.ARRAY_METHODS),
    "textMethod": list(strings.STRING_METHODS),
    "dateMethod": list(dates.DATE_METHODS),
    "boxMethod": list(collections.COLLECTION_METHODS),
    "otherMethod": [*numbers.NUMBER_METHODS, *objects.FUNCTION_METHODS, *objects.OBJECT_METHODS, "test"],
    "method": [
        "[].<arrayMethod>",
        "'x'.<textMethod>",
        "new Date(0).<dateMethod>",
        "new Set().<boxMethod>",
        "(<e>).<otherMethod>",
        "<static>",
    ],
    "call": [
        "f()",
        "<name>(<args>)",
        "<static>(<args>)",
        "<static>(<args>)",
        "new (<e>)(<args>)",
        "(<e>)?.(<args>)",
        "<list>.<arrayMethod>(<args>)",
        "<name>.<arrayMethod>(<args>)",
        "<text>.<textMethod>(<args>)",
        "<date>.<dateMethod>(<args>)",
        "<box>.<boxMethod>(<args>)",
        "(<e>).<otherMethod>(<args>)",
        "<method>.call(<args>)",
        "<list>.map(<method>)",
        "<name>`x${<e>}`",
        "decide(<message>, <e>)",
    ],
    "e": [
        "1",
        "<name>",
        "<name>",
        "<number>",
        "<text>",
        "<regex>",
        "<list>",
        "<object>",
        "<date>",
        "<box>",
        "<function>",
        "(<class>)",
        "<unknown>",
        "<unknown>",
        "<call>",
        "<call>",
        "<call>",
        "<call>",
        "null",
        "undefined",
        "true",
        "this",
        "lib",
        "<method>",
        "(<e> <op> <e>)",
        "(<e> ? <e> : <e>)",
        "(<e>).<key>",
        "(<e>)?.[<e>]",
        "`${<e>}`",
        "(-<e>)",
        "(~<e>)",
        "(!<e>)",
        "(typeof <e>)",
        "(delete <target>)",
        "(<target> = <e>)",
        "(<target> += <e>)",
        "(<target> ??= <e>)",
        "(<target>++)",
        "<assertion>",
    ],
    "matcher": [
        *_MATCHERS.split(),
        "toBeGreaterThan",
        "toBeGreaterThanOrEqual",
        "not.toBe",
        "not.toHaveLength",
        "rejects.toThrow",
        "to.deep.equal",
        "to.be.empty.and.include",
    ],
    "assertion": [
        "assert(a)",
        "expect(<unknown>).<matcher>(<args>)",
        "expect(<e>).<matcher>(<args>)",
        "assert.deepEqual(<unknown>, <e>)",
        "assert.throws(<args>)",
        "assert(<e>)",
    ],
    "helper": ["toBeEqual", "toBeTheSame", "toHaveCount", "toMatch", "notToExist"],
    "ending": [
        "then([])",
        "then(<args>)",
        "then(<function>)",
        "thenThrows(<args>)",
        "thenNothingHappened()",
        "then(expectPongoDocuments.withId(1).<helper>(<args>))",
    ],
    "chain": [
        "chain()",
        "given(<args>).when(<args>).<ending>",
        "given([]).when({ type: 'T', data: { v: <e> } }).<ending>",
        "view(<e>).when(<e>).<ending>",
        "WorkflowSpecification.for(<args>)(<e>).when(<e>).<ending>",
        "InMemoryProjectionSpec.for(<args>)([]).when([])",
    ],
    "runner": [
        "it",
        "describe",
        "it.skip",
        "it.each(<e>)",
        "describe.each(<list>)",
        "test.for(<list>)",
        "it.each`a|b ${<e>} ${<e>}`",
        "it.skipIf(<e>)",
        "it.each.call(<args>)",
        *RUNNER,
    ],
    "s": [
        ";",
        "<e>;",
        "<chain>;",
        "<chain>;",
        "<assertion>;",
        "const <pattern> = <e>;",
        "let <name> = <e>;",
        "var <pattern> = <e>;",
        "<target> = <e>;",
        "{ <s> <s> }",
        "if (<e>) { <s> } else { <s> }",
        "if (u) { <s> }",
        "for (const <pattern> of <e>) { <s> <s> }",
        "for (a in <e>) { <s> }",
        "for (let a = 0; a < <number>; a++) { <s> }",
        "x: while (<e>) { <s> continue x; }",
        "do { <s> } while (<e>);",
        "switch (<e>) { case <e>: <s> default: <s> }",
        "try { <s> <s> } catch (a) { <s> } finally { <s> }",
        "return <e>;",
        "throw <e>;",
        "break;",
        "continue;",
        "function <name>(<pattern>) { <s> return <e>; }",
        "enum K { A, B = <e>, 'c' }",
        "namespace <name> { export const a = <e>; }",
        "<runner>(<args>);",
        "<runner>(<text>, <function>);",
        "<runner>(<e>, <object>, <function>);",
        "\n// @spec x\n<s>",
        "<s> // slicedrift-ignore\n",
    ],
    "file": [
        "<s> it('spec: a', async (t) => { <s> <s> <chain>; });",
        "it('spec: a', () => { a = <e>; b = <e>; <s> given([]).when({ type: 'T', data: { a, b, v: <call> } }).<ending>; });",
    ],
}
_HEAD = PRELUDE + (
    "import * as emmett from '@event-driven-io/emmett'; import * as lib from './lib'; import { broken } from './bad';"
    "let a = [1, 2], b = { a }, c = 'x', f = (x) => x, g = () => g(), K = class {};\n"
)
_HOLE = re.compile(r"<(\w+)>")
_TOKEN = re.compile(r"\w+|\s+|.")
_DEEPEST = 9


def program(tape):
    return _HEAD + _expand("file", iter(tape), 0)


def _expand(rule, tape, depth):
    choices = GRAMMAR[rule]
    choice = choices[next(tape, 0) % len(choices) if depth < _DEEPEST else 0]
    return _HOLE.sub(lambda hole: _expand(hole.group(1), tape, depth + 1), choice)


def damaged(sample, edits, tape):
    """Each edit is a kind and a place, as a share of the file's length."""
    tokens, tape = _TOKEN.findall(sample), iter(tape)
    for kind, share in edits:
        at = int(share * (len(tokens) - 1))
        if kind == "cut":
            del tokens[at + 1 :]
        elif kind == "drop":
            tokens[at] = ""
        elif kind == "comment":
            tokens[at] += "/* @slice x */"
        else:
            word = next((place for place in range(at, len(tokens)) if tokens[place].isalnum()), at)
            tokens[word] = _expand("e", tape, 5) if kind == "expression" else tokens[word // 2]
    return "".join(tokens)
