"""Whether a test file is about a given file: it is named after it, imports it, or names it."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from slicedrift.audit.file_plan.spec_mentions import mentions_of, titles_of
from slicedrift.audit.file_plan.test_file_kinds import is_kind_word, kinds_of
from slicedrift.audit.file_plan.text_files import JAVASCRIPT, SHELL, TextFile
from slicedrift.core.files import Files
from slicedrift.core.names import name_key, short_key, split_words
from slicedrift.core.paths import base_name, join, parent
from slicedrift.frontends.registry import tested_name
from slicedrift.languages.typescript.imports.resolver import Resolver

_SPECS = ("feature", "api", "bug")
_SOURCES = ("service", "component")
_IMPORTED_BY_FILE_NAME = (".vue", ".svelte", ".astro")
_STANDS_FOR_ITS_FOLDER = re.compile(r"index|init|mod|page|spec|readme")
_PART_OF_ITS_FOLDER = re.compile(r"routes?|slice|handler|controller|service|projection|processor")
_HANDLER = re.compile(r"(?<=command)handler$|queryhandler$")
_JAVASCRIPT_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\brequire)[ (]{0,2}["']([^"'\n]+)["']""")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from ([\w.]+) )?import (\([^()]*\)|.*)", re.MULTILINE)
_WORD = re.compile(r"[\w.]+")


class Subject:
    """The file that a plan is for, with all that shows a test to be about it."""

    def __init__(self, file: TextFile, kind: str, files: Files, other_paths: Iterable[str]) -> None:
        """`other_paths` are those of the project's files that hold no tests."""
        self._file = file
        self._kind = kind
        self._files = files
        self._resolver = Resolver(files)
        self._namesakes = [path for path in other_paths if base_name(path) == file.name and path != file.path]
        own_key = name_key(_stem(file.path))
        self._names = {own_key, short_key(_HANDLER.sub("", own_key))} - {""}
        self._titles = set(map(name_key, titles_of(file, kind))) - {""}
        self._mentions = mentions_of(file, kind)
        self._file_name = _file_name_pattern(file.name)

    def is_tested_by(self, test: TextFile) -> bool:
        if self.gives_its_name_to(test) or self._names_its_file(test):
            return True
        if self._kind in _SPECS:
            return any(mention.search(test.text) for mention in self._mentions)
        return test.language == self._file.language and self._is_imported_by(test)

    def gives_its_name_to(self, test: TextFile) -> bool:
        if not self._may_be_named_by(test):
            return False
        names = _names_in(test.path)
        if names & self._titles or (names & self._names and self._is_nearest_to(test.path)):
            return True
        if self._kind == "feature" and name_key(base_name(parent(test.path))) in self._titles:
            return True
        return name_key(base_name(parent(self._file.path))) in names and self._goes_by_folder(test)

    def _may_be_named_by(self, test: TextFile) -> bool:
        """Never for a settings file or a pipeline: `test_docs.py` is not about `docs.yml`."""
        if self._kind in (*_SOURCES, "script"):
            return test.language in (self._file.language, SHELL)
        if self._kind == "bug":  # `cart.test.ts` may well be older than the report `cart.md`
            return any(map(str.isdigit, self._file.name)) or "regression" in kinds_of(test, "")
        return self._kind in _SPECS

    def _goes_by_folder(self, test: TextFile) -> bool:
        """A wider test of `AddItem` passes through `AddItem/routes.ts`. A unit test does only if it imports that."""
        key = name_key(_stem(self._file.path))
        if _PART_OF_ITS_FOLDER.fullmatch(key):
            return self._kind in _SOURCES and "unit" not in kinds_of(test, self._file.path)
        return bool(_STANDS_FOR_ITS_FOLDER.fullmatch(key))

    def _names_its_file(self, test: TextFile) -> bool:
        if self._kind in _SOURCES and self._file.suffix not in _IMPORTED_BY_FILE_NAME:
            return False
        if self._file.name not in test.text:
            return False  # looking is much faster than the pattern
        return any(self._is_meant_by(found[0], test.path) for found in self._file_name.finditer(test.text))

    def _is_meant_by(self, written: str, test_path: str) -> bool:
        """Of the files with its name: the one that fits what is written, else the nearest, else the root's."""

        def fit(path: str) -> tuple[int, float, bool]:
            return _shared_ending(written, path), _nearness(path, test_path), not parent(path)

        return all(fit(self._file.path) > fit(other) for other in self._namesakes)

    def _is_nearest_to(self, test_path: str) -> bool:
        return self._is_meant_by("", test_path)

    def _is_imported_by(self, test: TextFile) -> bool:
        if test.language == JAVASCRIPT:
            specifiers = set(_JAVASCRIPT_IMPORT.findall(test.text))
            return any(self._resolver.resolve(parent(test.path), one) == self._file.path for one in specifiers)
        if test.language == "Python":
            return any(map(self._is_its_module, _python_modules(test)))
        return self._uses_its_class(test)

    def _is_its_module(self, module: str) -> bool:
        """A module's name starts at a folder that is no package itself."""
        own = self._file.path.removesuffix(".py").removesuffix("/__init__")
        if not f"/{own}".endswith(f"/{module}"):
            return False
        return not self._files.is_file(join(own.removesuffix(module).rstrip("/"), "__init__.py")) or own == module

    def _uses_its_class(self, test: TextFile) -> bool:
        """In Java, Kotlin and C#, a file has the name of its class."""
        name = _stem(self._file.path)
        if not name[:1].isupper() or not re.search(rf"\b{re.escape(name)}\b", test.text):
            return False
        if imported := re.search(rf"^import ([\w.]+\.{re.escape(name)});?$", test.text, re.MULTILINE):
            written = imported[1].replace(".", "/") + self._file.suffix
            return _shared_ending(written, self._file.path) > 1 and self._is_meant_by(written, test.path)
        return self._is_nearest_to(test.path)


def _stem(path: str) -> str:
    return PurePosixPath(path).stem


def _names_in(test_path: str) -> set[str]:
    """`CartIntegrationTest` may be about `Cart`, or about `CartIntegration`."""
    words = split_words(tested_name(test_path))
    without_kinds = [word for word in words if not is_kind_word(word)]
    return {name_key("".join(words)), name_key("".join(without_kinds))} - {""}


def _file_name_pattern(name: str) -> re.Pattern[str]:
    """It takes in the folders before the name. A name such as `build` is a word too, so it needs a folder or `run`."""
    folders = r"(?<![\w.-])(?:[\w.-]+/){0,10}"
    start = "" if "." in name else r"(?:(?<=/)|(?<=\brun ))"
    return re.compile(rf"{folders}{start}{re.escape(name)}(?![\w/-]|\.\w)")


def _shared_ending(written: str, path: str) -> int:
    """How many of their last parts are the same."""
    pairs = list(zip(reversed(written.split("/")), reversed(path.split("/")), strict=False))
    return next((number for number, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _nearness(path: str, test_path: str) -> float:
    """The share of folder names that the two have in common, as tests lie beside their code or mirror its folders."""
    own, of_test = set(parent(path).split("/")), set(parent(test_path).split("/"))
    return len(own & of_test) / len(own | of_test)


def _python_modules(test: TextFile) -> set[str]:
    """As paths with no suffix. In `from a import b`, either `a` or `a/b` may be the module."""
    modules = set()
    for package, names in _PYTHON_IMPORT.findall(test.text):
        base = package.lstrip(".").replace(".", "/")
        if dots := len(package) - len(package.lstrip(".")):
            base = "/".join([*test.path.split("/")[:-dots], base]).strip("/")
        modules |= {base, *(join(base, name.replace(".", "/")) for name in _WORD.findall(names))}
    return modules - {""}
