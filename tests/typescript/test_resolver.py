"""Imports in a monorepo lead where `tsc --traceResolution` says they do."""

import re
import subprocess

import pytest

from slicedrift.languages.typescript.imports.config_files import read_config
from slicedrift.languages.typescript.imports.resolver import Resolver
from slicedrift.project.disk_files import DiskFiles
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import program

APP = "apps/cinema"
IMPORTER = f"{APP}/src/book/book.test.ts"
CONFIGS = {
    "package.json": {"workspaces": ["apps/*", "packages/*"]},
    "packages/tsconfig/package.json": {"name": "@cinema/tsconfig"},
    "packages/tsconfig/base.json": {
        "compilerOptions": {
            "module": "preserve",
            "moduleResolution": "bundler",
            "customConditions": ["source"],
            "resolveJsonModule": True,
            "allowJs": True,
            "jsx": "preserve",
            "paths": {
                "~/*": ["${configDir}/missing/*", "${configDir}/src/*"],
                "~/deep/*": ["${configDir}/deeper/*"],
                "shared": ["../../shared/main.ts"],
            },
        }
    },
    f"{APP}/tsconfig.dirs.json": '{ // a comment\n "compilerOptions": { "rootDirs": ["src", "generated"], }, }',
    f"{APP}/tsconfig.json": {
        "extends": ["@cinema/tsconfig/base.json", "./tsconfig.dirs"],
        "compilerOptions": {"outDir": "dist", "rootDir": ".", "types": []},
    },
    f"{APP}/package.json": {
        "name": "cinema",
        "exports": {"./own": "./src/own.ts"},
        "imports": {
            "#seats": {"browser": "./src/wrong.ts", "import": {"default": "./src/seats.ts"}},
            "#built/*": "./dist/src/*.js",
            "#other": "@cinema/plain",
        },
    },
    f"{APP}/src/library/package.json": {"main": "./lib/entry.js"},
    "packages/testing/package.json": {
        "name": "@cinema/testing",
        "exports": {
            ".": {"source": "./src/index.ts", "default": "./dist/index.js"},
            "./events/*": "./src/events/*.ts",
            "./events/private/*": None,
        },
    },
    "packages/plain/package.json": {"name": "@cinema/plain", "main": "main.js"},
}
LEADS_TO = {
    "./both": f"{APP}/src/book/both.ts",
    "./both.js": f"{APP}/src/book/both.ts",
    "./view.js": f"{APP}/src/book/view.tsx",
    "./module.mjs": f"{APP}/src/book/module.mts",
    "./script": f"{APP}/src/book/script.js",
    "./data.json": f"{APP}/src/book/data.json",
    "./events.fixture": f"{APP}/src/book/events.fixture.ts",
    "./made": f"{APP}/generated/book/made.ts",
    "..": f"{APP}/src/index.ts",
    "../library": f"{APP}/src/library/lib/entry.ts",
    "~/seats": f"{APP}/src/seats.ts",
    "~/deep/a": f"{APP}/deeper/a.ts",
    "shared": "shared/main.ts",
    "#seats": f"{APP}/src/seats.ts",
    "#built/seats": f"{APP}/src/seats.ts",
    "#other": "packages/plain/main.ts",
    "cinema/own": f"{APP}/src/own.ts",
    "@cinema/testing": "packages/testing/src/index.ts",
    "@cinema/testing/events/booked": "packages/testing/src/events/booked.ts",
    "@cinema/testing/events/private/key": None,
    "@cinema/testing/src/index": None,
    "@cinema/plain": "packages/plain/main.ts",
    "@cinema/plain/extra": "packages/plain/extra/index.ts",
    "~/nowhere": None,
}
DECOYS = [f"{APP}/src/{name}" for name in ("book/both.js", "book/both/index.ts", "deep/a.ts", "wrong.ts")]
DECOYS += ["packages/testing/dist/index.js", "packages/testing/src/events/private/key.ts"]


@pytest.fixture
def monorepo(tmp_path):
    repository = ScratchProject(tmp_path / "monorepo")
    for path in [*filter(None, LEADS_TO.values()), *DECOYS, ".git/HEAD"]:
        repository.write(path, "{}")
    for path, config in CONFIGS.items():
        repository.write(path, config)
    repository.write(IMPORTER, "".join(f"import '{specifier}';\n" for specifier in LEADS_TO))
    return repository.root


def install(root):
    """What `npm install` does for a workspace."""
    (root / "node_modules/@cinema").mkdir(parents=True)
    for package in (root / "packages").iterdir():
        (root / "node_modules/@cinema" / package.name).symlink_to(f"../../packages/{package.name}")


def test_tsc_agrees_with_the_table(monorepo, restaurant):
    install(monorepo)
    command = [program("node"), restaurant / "node_modules/typescript/bin/tsc", "--noEmit", "--traceResolution"]
    trace = subprocess.run(command, cwd=monorepo / APP, capture_output=True, text=True).stdout
    found = dict(re.findall(r"Module name '(.*?)' was (?:not resolved|successfully resolved to '(.*?)')", trace))
    assert {name: found[name].removeprefix(f"{monorepo}/") or None for name in LEADS_TO} == LEADS_TO


@pytest.mark.parametrize("is_installed", [True, False])
@pytest.mark.parametrize("project", ["", APP], ids=["from the top", "from a package"])
def test_the_resolver_agrees_with_the_table(monorepo, project, is_installed):
    if is_installed:
        install(monorepo)
    root = monorepo / project
    resolver, folder = Resolver(DiskFiles(root)), (monorepo / IMPORTER).parent.relative_to(root).as_posix()
    found = {name: resolver.resolve(folder, name) for name in LEADS_TO}
    assert {
        name: path and (root / path).resolve().relative_to(monorepo).as_posix() for name, path in found.items()
    } == LEADS_TO


def test_a_package_that_names_its_build_is_read_from_its_source(project):
    project.write("pnpm-workspace.yaml", "packages:\n  - 'libs/**'\n")
    project.write("libs/a/b/package.json", {"name": "b", "exports": {"types": "./out/index.d.ts"}})
    project.write("libs/a/b/tsconfig.json", {"compilerOptions": {"outDir": "out"}})
    project.write("libs/a/b/src/index.ts", "")
    assert Resolver(DiskFiles(project.root)).resolve("src", "b") == "libs/a/b/src/index.ts"


def test_a_workspace_leaves_out_what_it_negates(project):
    project.write("package.json", {"workspaces": {"packages": ["libs/*", "!libs/a"]}})
    for folder in ("a", "b", "c"):
        project.write(f"libs/{folder}/package.json", {"name": "twin"})
        project.write(f"libs/{folder}/index.ts", "")
    assert Resolver(DiskFiles(project.root)).resolve("src", "twin") == "libs/b/index.ts"


CONFIG_FILES = {
    "comments": (b'/* a\n b */ {"a": 1 // "quoted\n} // the end', {"a": 1}),
    "trailing commas": (b'{"a": [1, /* none */ ],}', {"a": [1]}),
    "texts that look like comments": (rb'{"@/*": "**/*", "b": "\"//,}",}', {"@/*": "**/*", "b": '"//,}'}),
    "a BOM and CRLF": ('{ // a\r\n"a": 1}'.encode("utf-8-sig"), {"a": 1}),
    "UTF-16": ('{"a": 1,}'.encode("utf-16"), {"a": 1}),
    "empty": (b"", {}),
    "no object": (b"[1,]", {}),
    "cut off": (b'{"a": ', {}),
    "Latin-1": (b'{"a": "\xe9",}', {}),
    "nested too deeply": (b'{"a":' * 100_000, {}),
    "a comment that never ends": (b"/* " * 100_000, {}),
    "a text that never ends": (b'"' + rb"\"" * 100_000, {}),
}


@pytest.mark.parametrize("case", CONFIG_FILES)
def test_a_config_may_have_comments_and_a_broken_one_says_nothing(tmp_path, case):
    content, expected = CONFIG_FILES[case]
    (tmp_path / "tsconfig.json").write_bytes(content)
    assert read_config(DiskFiles(tmp_path), "tsconfig.json") == expected
