"""The project's own file that an import names, as `tsc` finds it. Declarations are left out: they hold no values."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from slicedrift.core.files import Files
from slicedrift.core.paths import is_within, join, parent
from slicedrift.languages.typescript.imports.config_files import Config, Configs, is_relative, resolved, texts_in
from slicedrift.languages.typescript.imports.packages import PackageFinder, exported, mapped, split_specifier
from slicedrift.languages.typescript.imports.tsconfig import CompilerOptions, TsConfigs

_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx", ".ts"), ".mjs": (".mts",), ".cjs": (".cts",)}
_DECLARATION = re.compile(r"\.d\.([cm]?)ts$")
_NOT_IN_A_FILE_NAME = re.compile(r"[\0\ud800-\udfff]")


class Resolver:
    """Finds the file that an import's specifier leads to."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._configs = Configs(files)
        self._packages = PackageFinder(self._configs)
        self._options = cache(TsConfigs(self._configs, self._packages).around)
        self._package_around = cache(self._packages.around)
        self._package_named = cache(self._packages.folder_of)

    def resolve(self, folder: str, specifier: str) -> str | None:
        if _NOT_IN_A_FILE_NAME.search(specifier) or specifier.startswith("node:"):
            return None
        options = self._options(folder)
        for place in self._places(folder, specifier, options):
            if _is_installed(place) or _NOT_IN_A_FILE_NAME.search(place):
                continue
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
            path = resolved(folder, specifier)
            yield path
            yield from _in_other_root_dirs(path, options.folders("rootDirs"))
            return
        yield from options.aliased(specifier)
        own_home = self._package_around(folder)
        conditions = options.texts("customConditions")
        if not specifier.startswith("#"):
            yield from self._in_package(own_home, specifier, conditions)
        elif own_home is not None:
            yield from self._by_imports_field(own_home, specifier, conditions)

    def _by_imports_field(self, home: str, specifier: str, conditions: tuple[str, ...]) -> Iterator[str]:
        imports = self._configs.package(home).get("imports")
        for target in mapped(imports, specifier, conditions):
            if is_relative(target):
                yield from self._source_then_build(home, target)
            else:
                yield from self._in_package(home, target, conditions)

    def _in_package(self, own_home: str | None, specifier: str, conditions: tuple[str, ...]) -> Iterator[str]:
        name, inside = split_specifier(specifier)
        home = self._home_of(name, own_home)
        if home is None or _is_installed(home):
            return
        for target in _offered(self._configs.package(home), inside, conditions):
            yield from self._source_then_build(home, target)

    def _home_of(self, name: str, own_home: str | None) -> str | None:
        """The folder of a package, as seen from the importer's own. One with `exports` may import itself by name."""
        if own_home is not None:
            own_package = self._configs.package(own_home)
            if own_package.get("name") == name and "exports" in own_package:
                return own_home
        return self._package_named(name, own_home or "")

    def _source_then_build(self, home: str, target: str) -> Iterator[str]:
        """A package names what its build writes. The source of that is there before any build, and is never stale."""
        built = _DECLARATION.sub(r".\1js", resolved(home, target))
        options = self._options(home)
        for output in options.folders("outDir") + options.folders("declarationDir"):
            if is_within(built, output):
                inside = posixpath.relpath(f"/{built}", f"/{output}")
                roots = options.folders("rootDir") or [join(home, "src"), home]
                yield from (resolved(root, inside) for root in roots)
        yield built

    def _candidates(self, place: str, options: CompilerOptions) -> Iterator[str]:
        suffixes = options.texts("moduleSuffixes") or ("",)
        yield from _as_file(place, suffixes)
        for entry in _entry_points(self._configs.package(place)):
            for path in self._source_then_build(place, entry):
                yield from _as_file(path, suffixes)
        yield from _as_file(join(place, "index"), suffixes)


def _is_installed(path: str) -> bool:
    return "node_modules" in path.split("/")


def _offered(package: Config, inside: str, conditions: tuple[str, ...]) -> list[str]:
    """The paths in a package that an import of it may mean."""
    if package.get("exports") is not None:
        return exported(package, inside, conditions)
    if inside:
        return [inside]
    return [*_entry_points(package), "index"]


def _entry_points(package: Config) -> list[str]:
    return [path for key in ("typings", "types", "main") for path in texts_in(package.get(key))]


def _as_file(path: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    """The path with the extensions that its source may have in place of its own, and then with each one added."""
    stem, extension = posixpath.splitext(path)
    if extension in _EXTENSIONS:
        yield from _with_endings(stem, suffixes, (*_COMPILED_FROM.get(extension, ()), extension))
    yield from _with_endings(path, suffixes, _EXTENSIONS)


def _with_endings(stem: str, suffixes: tuple[str, ...], extensions: tuple[str, ...]) -> list[str]:
    return [stem + suffix + extension for extension in extensions for suffix in suffixes]


def _in_other_root_dirs(path: str, roots: list[str]) -> list[str]:
    """`rootDirs` lays several folders over each other."""
    roots_around = [root for root in roots if is_within(path, root)]
    if not roots_around:
        return []
    own_root = max(roots_around, key=len)
    inside = path.removeprefix(own_root).lstrip("/")
    return [resolved(root, inside) for root in roots if root != own_root]
