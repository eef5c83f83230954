"""Finding and parsing the files that a test imports."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files, join, parent
from slicedrift.core.text import to_utf8
from slicedrift.typescript.syntax import parse

_EXTENSIONS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_JSON_STRING = r'("(?:[^"\\]|\\.)*+")'
_TREES_KEPT = 128
_MAX_EXTENDS = 10


class _Aliases(NamedTuple):
    base: str | None = None
    """`baseUrl`, from the root."""
    paths: dict[str, Any] | None = None
    paths_from: str = ""


class Sources:
    """Shared by all the test files that one process reads, so a common fixture is parsed once."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.tree = lru_cache(_TREES_KEPT)(self._tree)
        self.resolve = lru_cache(None)(self._resolve)
        self._json = lru_cache(None)(self._read_json)
        self._aliases = lru_cache(None)(self._find_aliases)

    def read(self, path: str) -> bytes:
        return to_utf8(self.files.read(path, MAX_SOURCE_BYTES))

    def _tree(self, path: str) -> Node:
        source = self.read(path)
        return parse(b"module.exports = " + source if path.endswith(".json") else source, path)

    def _resolve(self, folder: str, specifier: str) -> str | None:
        """The project's own file that an import names, if there is one."""
        bases = [join(folder, specifier)] if is_relative(specifier) else self._aliased(folder, specifier)
        for base in bases:
            path = posixpath.normpath(base)
            if "\0" not in path and "node_modules" not in path.split("/"):
                for candidate in _candidates(path):
                    if self.files.is_file(candidate):
                        return candidate
        return None

    def package_of(self, path: str) -> str:
        """The name of the package that a file is part of."""
        names = (self._json(join(folder, "package.json")).get("name") for folder in _upward(parent(path)))
        return next((name for name in names if isinstance(name, str)), "")

    def _aliased(self, folder: str, specifier: str) -> Iterator[str]:
        aliases = self._aliases(folder)
        for target in _mapped(aliases.paths, specifier):
            yield join(aliases.paths_from if aliases.base is None else aliases.base, target)
        if aliases.base is not None:
            yield join(aliases.base, specifier)
        if specifier.startswith("#"):
            for above in _upward(folder):
                imports = self._json(join(above, "package.json")).get("imports")
                yield from (join(above, target) for target in _mapped(imports, specifier))

    def _find_aliases(self, folder: str) -> _Aliases:
        for name in ("tsconfig.json", "jsconfig.json"):
            if self._json(join(folder, name)):
                return self._read_aliases(join(folder, name), set())
        return self._aliases(parent(folder)) if folder else _Aliases()

    def _read_aliases(self, path: str, seen: set[str]) -> _Aliases:
        if path in seen or len(seen) >= _MAX_EXTENDS:
            return _Aliases()
        seen.add(path)
        config, folder, found = self._json(path), parent(path), _Aliases()
        references = [item.get("path") for item in _listed(config.get("references")) if isinstance(item, dict)]
        # A config that only lists references, as Vite's does, leaves the aliases to them.
        for other in [*(references if config.get("files") == [] else ()), *_listed(config.get("extends"))]:
            if isinstance(other, str) and is_relative(other):
                target = posixpath.normpath(join(folder, other))
                inherited = self._read_aliases(target if target.endswith(".json") else f"{target}.json", seen)
                found = _Aliases(found.base if inherited.base is None else inherited.base, *found[1:])
                if inherited.paths:
                    found = _Aliases(found.base, *inherited[1:])
        options = config.get("compilerOptions")
        if isinstance(options, dict):
            if isinstance(options.get("baseUrl"), str):
                found = found._replace(base=join(folder, options["baseUrl"]))
            if isinstance(options.get("paths"), dict):
                found = found._replace(paths=options["paths"], paths_from=folder)
        return found

    def _read_json(self, path: str) -> dict[str, Any]:
        """A config file, which may have comments and trailing commas. One that cannot be read maps nothing."""
        try:
            text = self.read(path).decode()
            for noise in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[}\]])"):
                text = re.sub(f"{_JSON_STRING}|{noise}", lambda match: match.group(1) or "", text, flags=re.DOTALL)
            config = json.loads(text)
        except (BrokenFile, ValueError, RecursionError):
            return {}
        return config if isinstance(config, dict) else {}


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../"))


def _upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _mapped(patterns: Any, specifier: str) -> Iterator[str]:
    """The targets of the patterns that fit, an exact one first, then by the longest prefix."""
    if not isinstance(patterns, dict):
        return
    for pattern in sorted(patterns, key=lambda pattern: ("*" in pattern, -pattern.find("*"))):
        prefix, star, suffix = pattern.partition("*")
        if (specifier.startswith(prefix) and specifier.endswith(suffix)) if star else specifier == pattern:
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            targets = patterns[pattern]
            for target in list(targets.values()) if isinstance(targets, dict) else _listed(targets):
                if isinstance(target, str):
                    yield target.replace("*", middle)


def _candidates(path: str) -> Iterator[str]:
    name, extension = posixpath.splitext(path)
    yield from (name + source for source in _COMPILED_FROM.get(extension, ()))
    if extension in _EXTENSIONS:
        yield path
    yield from (path + extension for extension in _EXTENSIONS)
    yield from (posixpath.normpath(f"{path}/index{extension}") for extension in _EXTENSIONS)
