"""The project's own file that an import names, as `tsc` finds it, but for declarations: those hold no values."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from slicedrift.core.files import Files
from slicedrift.core.paths import is_within, join, parent
from slicedrift.languages.typescript.imports.config_files import Configs, is_relative, resolved, texts_in
from slicedrift.languages.typescript.imports.packages import Packages, exported, mapped, split_specifier
from slicedrift.languages.typescript.imports.tsconfig import CompilerOptions, TsConfigs

_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx", ".ts"), ".mjs": (".mts",), ".cjs": (".cts",)}
_DECLARATION = re.compile(r"\.d\.([cm]?)ts$")
_NO_FILE_NAME = re.compile(r"[\0\ud800-\udfff]")


class Resolver:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._configs = Configs(files)
        self._packages = Packages(self._configs)
        self._options = cache(TsConfigs(self._configs, self._packages).around)
        self._package_around = cache(self._packages.around)
        self._package_named = cache(self._packages.folder_of)

    def resolve(self, folder: str, specifier: str) -> str | None:
        if _NO_FILE_NAME.search(specifier) or specifier.startswith("node:"):
            return None
        options = self._options(folder)
        for place in self._places(folder, specifier, options):
            if "node_modules" not in place.split("/") and not _NO_FILE_NAME.search(place):
                for candidate in self._candidates(place, options):
                    if self._files.is_file(candidate):
                        return candidate
        return None

    def package_of(self, path: str) -> str:
        """The name of the package that a file is part of."""
        names = (self._configs.package(folder).get("name") for folder in self._configs.upward(parent(path)))
        return next((name for name in names if isinstance(name, str)), "")

    def _places(self, folder: str, specifier: str, options: CompilerOptions) -> Iterator[str]:
        """The files or folders that the specifier may mean, best first."""
        if is_relative(specifier):
            yield resolved(folder, specifier)
            yield from _in_other_root_dirs(resolved(folder, specifier), options.folders("rootDirs"))
            return
        yield from options.aliased(specifier)
        home, conditions = self._package_around(folder), options.texts("customConditions")
        if not specifier.startswith("#"):
            yield from self._in_package(home, specifier, conditions)
        elif home is not None:
            for target in mapped(self._configs.package(home).get("imports"), specifier, conditions):
                yield from (
                    self._built(home, target) if is_relative(target) else self._in_package(home, target, conditions)
                )

    def _in_package(self, own: str | None, specifier: str, conditions: tuple[str, ...]) -> Iterator[str]:
        name, inside = split_specifier(specifier)
        own_package = {} if own is None else self._configs.package(own)
        is_own = own_package.get("name") == name and "exports" in own_package
        home = own if is_own else self._package_named(name, own or "")
        if home is None or "node_modules" in home.split("/"):
            return
        package = self._configs.package(home)
        if package.get("exports") is not None:
            targets = exported(package, inside, conditions)
        else:
            targets = [inside] if inside else [*_entry_points(package), "index"]
        for target in targets:
            yield from self._built(home, target)

    def _built(self, home: str, target: str) -> Iterator[str]:
        """A package names what its build writes. The source of that is there before any build, and is never stale."""
        path, options = _DECLARATION.sub(r".\1js", resolved(home, target)), self._options(home)
        for output in options.folders("outDir") + options.folders("declarationDir"):
            if is_within(path, output):
                inside = posixpath.relpath(f"/{path}", f"/{output}")
                roots = options.folders("rootDir") or [join(home, "src"), home]
                yield from (resolved(root, inside) for root in roots)
        yield path

    def _candidates(self, place: str, options: CompilerOptions) -> Iterator[str]:
        suffixes = options.texts("moduleSuffixes") or ("",)
        yield from _as_file(place, suffixes)
        for entry in _entry_points(self._configs.package(place)):
            for built in self._built(place, entry):
                yield from _as_file(built, suffixes)
        yield from _as_file(join(place, "index"), suffixes)


def _entry_points(package: dict[str, object]) -> list[str]:
    return [path for key in ("typings", "types", "main") for path in texts_in(package.get(key))]


def _as_file(path: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    name, extension = posixpath.splitext(path)
    if extension in _EXTENSIONS:
        yield from (
            name + suffix + own for own in (*_COMPILED_FROM.get(extension, ()), extension) for suffix in suffixes
        )
    yield from (path + suffix + own for own in _EXTENSIONS for suffix in suffixes)


def _in_other_root_dirs(path: str, roots: list[str]) -> Iterator[str]:
    """`rootDirs` lays several folders over each other."""
    own = max((root for root in roots if is_within(path, root)), key=len, default=None)
    if own is not None:
        yield from (resolved(root, path[len(own) :].lstrip("/")) for root in roots if root != own)
