import gc

import pytest
from tree_sitter import Node

from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.exports import DeclaredName
from slicedrift.languages.typescript.module_syntax import ImportedName
from slicedrift.languages.typescript.source_files import SourceFiles
from tests.emmett.reading import PRELUDE, MemoryFiles, read_file, value_of

B = "export const v = 7; export type T = 1; export interface I {} export class K {} export default function f() {}"
USE = "it('t', () => given([]).when({ type: 'Close', data: { v } }).then([]));"


def origin(index, name, is_type=False, **others):
    texts = {"index.ts": index, "b.ts": B} | {f"{stem}.ts": text for stem, text in others.items()}
    return SourceFiles(MemoryFiles(texts)).exports.origin("index.ts", name, is_type)


@pytest.mark.parametrize(
    ("index", "name", "expected"),
    [
        ("export const { a: [x], y = 1 } = z;", "x", DeclaredName("index.ts", "x")),
        ("const a = 1; export { a as x };", "x", DeclaredName("index.ts", "a")),
        ("export default 1;", "default", DeclaredName("index.ts", "default")),
        ("const hidden = 1; export const x = 1;", "hidden", None),
        ("export { v as x } from './b';", "x", DeclaredName("b.ts", "v")),
        ("export { default as x } from './b';", "x", DeclaredName("b.ts", "f")),
        ("export { x }; import { v as x } from './b';", "x", DeclaredName("b.ts", "v")),
        ("export * as x from './b';", "x", DeclaredName("b.ts", "*")),
        ("import * as x from './b'; export { x };", "x", DeclaredName("b.ts", "*")),
        ("export * from './b';", "v", DeclaredName("b.ts", "v")),
        ("export * from './b';", "default", None),
        ("export * from './b';", "T", None),
        ("export * from './b'; export const v = 1;", "v", DeclaredName("index.ts", "v")),
        ("export * from 'pg'; export * from './b';", "v", DeclaredName("b.ts", "v")),
        ("export * from 'pg'; export * from './b';", "Pool", ImportedName("pg", "Pool", "Pool")),
        ("export { Pool as x } from 'npm:pg@8';", "x", ImportedName("pg", "Pool", "Pool")),
    ],
)
def test_the_origin_of_a_value(index, name, expected):
    assert origin(index, name) == expected


@pytest.mark.parametrize("name", ["T", "I", "K"])
@pytest.mark.parametrize("index", ["export *", "export type *", "export type { T, I, K }", "export { type T, I, K }"])
def test_the_origin_of_a_type(index, name):
    assert origin(f"{index} from './b';", name, is_type=True) == DeclaredName("b.ts", name)


def test_a_type_and_a_value_of_one_name_are_kept_apart():
    index, a = "export * from './a'; export * from './b';", "export type v = 1;"
    assert origin(index, "v", a=a).path == "b.ts"
    assert origin(index, "v", is_type=True, a=a).path == "a.ts"


def test_a_broken_neighbour_is_only_a_guess():
    index = "export * from './a'; export * from './b';"
    assert origin(index, "v", a="(") == DeclaredName("b.ts", "v")
    assert origin(index, "x", a="(") == ImportedName("./a", "x", "x")


def test_cycles_end():
    index, a = "export * from './a'; export * from './b';", "export * from './index'; export * from './b';"
    assert origin(index, "v", a=a) == DeclaredName("b.ts", "v")
    assert origin(index, "x", a=a) is None
    assert origin("export { x } from './a';", "x", a="export { x } from './index';") is None
    assert value_of("v", "import { v } from './index';", {"index.ts": index, "a.ts": a, "b.ts": B}) == "7"


def test_the_index_keeps_no_tree_alive():
    sources = SourceFiles(MemoryFiles({"index.ts": "export * from './b'; export * as b from './b';", "b.ts": B}))
    pending = [sources.exports.of("index.ts"), sources.exports.of("b.ts"), sources.exports.barrel("index.ts")]
    for held in pending:
        assert not isinstance(held, Node)
        pending += [inner for inner in gc.get_referents(held) if not isinstance(inner, type)]


def test_indexing_a_barrel_drops_no_tree_that_is_in_use():
    texts = {f"m{n}.ts": f"export const v{n} = {n};" for n in range(200)}
    texts["index.ts"] = "".join(f"export * from './{path}';" for path in texts)
    sources = SourceFiles(MemoryFiles(texts))
    in_use = sources.tree("index.ts")
    assert sources.exports.origin("index.ts", "v199") == DeclaredName("m199.ts", "v199")
    assert sources.tree("index.ts") is in_use


class CountingFiles(MemoryFiles):
    reads = 0

    def read(self, path, limit):
        self.reads += 1
        return super().read(path, limit)


def test_a_barrel_is_read_once_for_all_the_tests_that_use_it():
    size = 200  # more than the trees that are kept
    texts = {"index.ts": "".join(f"export * from './m{n}';" for n in range(size))}
    for n in range(size):
        texts[f"m{n}.ts"] = f"export const v{n} = {n};"
        texts[f"t{n}.test.ts"] = f"{PRELUDE} import {{ v{n} as v }} from './index'; {USE}"
    files = CountingFiles(texts)
    sources = SourceFiles(files)
    for n in range(size):
        assert read_test_file(sources, f"t{n}.test.ts").scenarios[0].when[0].data == {"v": n}
    assert files.reads < 4 * size


def test_a_test_depends_on_every_file_that_could_come_to_declare_its_name():
    others = {
        "index.ts": "export * from './inner'; export * from './b';",
        "inner.ts": "export * from './a';",
        "a.ts": "export const w = 1;",
        "b.ts": B,
    }
    file = read_file(f"{PRELUDE} import {{ v }} from './index'; {USE}", others)
    assert file.imports.union(*file.shared_imports) >= others.keys()


def test_a_module_that_changes_what_it_passes_on_is_evaluated():
    others = {"a.ts": "import { o } from './b'; o.v = 7; export { o };", "b.ts": "export const o = { v: 1 };"}
    assert value_of("o.v", "import { o } from './a';", others) == "7"


@pytest.mark.parametrize("behind", ["exports.v = 7;", "export type T = 1; export = { v: 7 };"])
def test_commonjs_is_found_behind_a_barrel(behind):
    assert value_of("v", "import { v } from './a';", {"a.ts": "export * from './b';", "b.ts": behind}) == "7"
