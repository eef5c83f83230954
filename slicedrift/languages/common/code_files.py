"""Reading a project's Java, Kotlin, Python and C# files, and finding the one that a full name refers to."""

import re
import sys
from collections.abc import Sequence
from functools import cached_property

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import base_name, folders_above, is_within, join, parent
from slicedrift.languages.common.program import CodeFile

_KOTLIN_PACKAGE = re.compile(rb"^[ \t]*package[ \t]+([\w.`]+)", re.MULTILINE)
_KOTLIN_DECLARATION = re.compile(
    rb"\b(?:class|interface|object|fun|val|var)\s+(?:<[^(=\n]*?>\s*)?(?:[\w<>?*,. ]+\.)?(\w+)"
)
_PACKAGE_FILE = "__init__.py"


def lower_file(path: str, source: bytes) -> CodeFile:
    """Each grammar is loaded when its first file is met."""
    if path.endswith(".java"):
        from slicedrift.languages.java.java_classes import lower_java

        return lower_java(path, source)
    if path.endswith(".kt"):
        from slicedrift.languages.kotlin.kotlin_classes import lower_kotlin

        return lower_kotlin(path, source)
    if path.endswith(".cs"):
        from slicedrift.languages.csharp.csharp_classes import lower_csharp

        return lower_csharp(path, source)
    from slicedrift.languages.python.python_classes import lower_python

    return lower_python(path, source)


class CodeFiles:
    """A project's files in these languages. One that others refer to is parsed once."""

    def __init__(self, files: Files, paths: Sequence[str], libraries: frozenset[str] = frozenset()) -> None:
        """`libraries` are classes and packages that a front end stands in for, even if the project holds them."""
        self._files = files
        self._paths = paths
        self.libraries = libraries
        self._lowered: dict[str, CodeFile | None] = {}
        self._kotlin_names: dict[str, dict[str, list[str]]] = {}
        self.consulted: set[str] = set()
        """Each file that was asked for. A caller empties it to learn what one reading depends on."""

    def raw(self, path: str) -> bytes:
        """For a quick look. Empty for a file that cannot be read."""
        self.consulted.add(path)
        try:
            return self._files.read(path, MAX_SOURCE_BYTES)
        except BrokenFile:
            return b""

    def source(self, path: str) -> bytes:
        return to_utf8(self._files.read(path, MAX_SOURCE_BYTES))

    def referred_to(self, path: str) -> CodeFile | None:
        """None for a broken file: its names are then unknown, and it is reported where it is read for itself."""
        self.consulted.add(path)
        if path not in self._lowered:
            try:
                self._lowered[path] = lower_file(path, self.source(path))
            except BrokenFile:
                self._lowered[path] = None
        return self._lowered[path]

    def exists(self, path: str) -> bool:
        return path in self._by_file_name.get(base_name(path), ())

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        return grouped((path for path in self._paths if path.endswith((".java", ".py"))), lambda p: [base_name(p)])

    # Java and Kotlin

    def in_package(self, package: str, name: str, seen_from: str) -> CodeFile | None:
        """The file that declares a name at the top of a package. Of several, the one in the nearest module."""
        paths = self._java_files(package, name) + self._kotlin_files(package, name)
        for path in _nearest_first(paths, seen_from):
            file = self.referred_to(path)
            if file and file.package == package and file.members.has(name):
                return file
        return None

    def _java_files(self, package: str, name: str) -> list[str]:
        """Those in the package's folder, if any: a name such as `State` may be in each of a thousand packages."""
        paths = self._by_file_name.get(f"{name}.java", [])
        if len(paths) < 2:
            return paths
        ending = "/".join(["", *package.split("."), f"{name}.java"])
        return [path for path in paths if f"/{path}".endswith(ending)] or paths

    def _kotlin_files(self, package: str, name: str) -> list[str]:
        if package not in self._kotlin_names:
            self._kotlin_names[package] = grouped(self._kotlin_by_package.get(package, ()), self._names_declared_in)
        return self._kotlin_names[package].get(name, [])

    @cached_property
    def _kotlin_by_package(self) -> dict[str, list[str]]:
        """Neither a Kotlin file's name nor its folder has to tell what it declares."""
        return grouped((path for path in self._paths if path.endswith(".kt")), self._package_of)

    def _package_of(self, path: str) -> list[str]:
        found = _KOTLIN_PACKAGE.search(self._source_or_nothing(path))
        return [found[1].decode().replace("`", "") if found else ""]

    def _names_declared_in(self, path: str) -> set[str]:
        """By a look at its text, so with those of its members and locals."""
        return {name.decode() for name in _KOTLIN_DECLARATION.findall(self._source_or_nothing(path))}

    def _source_or_nothing(self, path: str) -> bytes:
        try:
            return self.source(path)
        except BrokenFile:
            return b""

    # Python

    def module(self, name: str, seen_from: str) -> CodeFile | None:
        path = self.module_path(name, seen_from)
        return self.referred_to(path) if path else None

    def module_path(self, name: str, seen_from: str) -> str | None:
        """A relative name starts with dots."""
        paths = self._relative_modules(name, seen_from) if name.startswith(".") else self._modules(name, seen_from)
        return paths[0] if paths else None

    def _relative_modules(self, name: str, seen_from: str) -> list[str]:
        folder = seen_from
        while name.startswith("."):
            folder, name = parent(folder), name[1:]
        start = join(folder, name.replace(".", "/")) if name else folder
        return list(filter(self.exists, (f"{start}.py", join(start, _PACKAGE_FILE))))

    def _modules(self, name: str, seen_from: str) -> list[str]:
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in self.libraries:
            return []
        roots = self._modules_by_name.get(name, [])
        paths = [path for root, path in roots if base_name(root) != "tests" or is_within(seen_from, root)]
        return _nearest_first(paths, seen_from)

    @cached_property
    def _modules_by_name(self) -> dict[str, list[tuple[str, str]]]:
        """Each file under every name that it may be imported by, with the folder that must be on Python's path."""
        paths = [path for path in self._paths if path.endswith(".py")]
        packages = {parent(path) for path in paths if base_name(path) == _PACKAGE_FILE}
        modules: dict[str, list[tuple[str, str]]] = {}
        for path in paths:
            parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
            for start in range(len(parts)):
                root = "/".join(parts[:start])
                if not root or root not in packages or parts[start - 1] == "src":
                    modules.setdefault(".".join(parts[start:]), []).append((root, path))
        return modules


def _shared_folders(first: str, second: str) -> int:
    return len(set(folders_above(first)).intersection(folders_above(second)))


def _nearest_first(paths: list[str], seen_from: str) -> list[str]:
    if len(paths) < 2:
        return paths
    return sorted(paths, key=lambda path: (-_shared_folders(path, seen_from), path))
