"""What `tsconfig.json` says of imports."""

from typing import Any, NamedTuple

from slicedrift.core.paths import join, parent
from slicedrift.languages.typescript.imports.config_files import (
    Config,
    Configs,
    best_match,
    is_relative,
    resolved,
    texts_in,
)
from slicedrift.languages.typescript.imports.packages import PackageFinder, exported, split_specifier

_CONFIG_DIR = "${configDir}"
_MAX_EXTENDS = 20


class CompilerOption(NamedTuple):
    """The value of one entry in `compilerOptions`, and where it was set."""

    value: Any
    folder: str
    """The folder of the config that sets it: its relative paths start there."""


_NOT_SET = CompilerOption(None, "")


class CompilerOptions(NamedTuple):
    """The `compilerOptions` of a config, with those that it inherits through `extends`."""

    options: dict[str, CompilerOption]
    folder: str = ""
    """The folder of the config that extends all the others, which `${configDir}` stands for."""

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(texts_in(self.options.get(name, _NOT_SET).value))

    def folders(self, name: str) -> list[str]:
        return [self._path(self.options[name].folder, path) for path in self.texts(name)]

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths`, and then `baseUrl`, send a specifier."""
        bases = self.folders("baseUrl")
        paths = self.options.get("paths", _NOT_SET)
        targets, star = best_match(paths.value, specifier)
        start = bases[0] if bases else paths.folder
        by_paths = [self._path(start, target.replace("*", star)) for target in texts_in(targets)]
        return by_paths + [resolved(base, specifier) for base in bases]

    def _path(self, start: str, path: str) -> str:
        if path.startswith(_CONFIG_DIR):
            return resolved(self.folder, f".{path.removeprefix(_CONFIG_DIR)}")
        return resolved(start, path)


class TsConfigs:
    """Finds the compiler options that hold in a folder."""

    def __init__(self, configs: Configs, packages: PackageFinder) -> None:
        self._configs = configs
        self._packages = packages
        self._by_path: dict[str, CompilerOptions] = {}

    def around(self, folder: str) -> CompilerOptions:
        """The options of the nearest `tsconfig.json` or `jsconfig.json`."""
        for above in self._configs.upward(folder):
            for path in (join(above, "tsconfig.json"), join(above, "jsconfig.json")):
                if path not in self._by_path and self._configs.read(path):
                    self._by_path[path] = CompilerOptions(self._options(path, ()), above)
                if path in self._by_path:
                    return self._by_path[path]
        return CompilerOptions({})

    def _options(self, path: str, extended_by: tuple[str, ...]) -> dict[str, CompilerOption]:
        if path in extended_by or len(extended_by) >= _MAX_EXTENDS:
            return {}
        config = self._configs.read(path)
        folder = parent(path)
        bases = [*_referenced_configs(config), *texts_in(config.get("extends"))]
        options: dict[str, CompilerOption] = {}
        for name in dict.fromkeys(bases[:_MAX_EXTENDS]):
            if base := self._find(folder, name):
                options |= self._options(base, (*extended_by, path))
        own = config.get("compilerOptions")
        if isinstance(own, dict):
            options |= {name: CompilerOption(value, folder) for name, value in own.items()}
        return options

    def _find(self, folder: str, name: str) -> str | None:
        """The config that `extends` names."""
        for place in self._places(folder, name):
            for path in (place, f"{place}.json", join(place, "tsconfig.json")):
                if self._configs.read(path):
                    return path
        return None

    def _places(self, folder: str, specifier: str) -> list[str]:
        if is_relative(specifier):
            return [resolved(folder, specifier)]
        name, inside = split_specifier(specifier)
        home = self._packages.folder_of(name, folder)
        if home is None:
            return []
        package = self._configs.package(home)
        paths = [path for path in exported(package, inside, ("require",)) if path.endswith(".json")]
        if not inside:
            paths += texts_in(package.get("tsconfig"))
        return [resolved(home, path) for path in (*paths, inside)]


def _referenced_configs(config: Config) -> list[str]:
    """A config that only lists references, as Vite's does, leaves the aliases to those beside it."""
    references = config.get("references")
    if config.get("files") != [] or not isinstance(references, list):
        return []
    paths = (reference.get("path") for reference in references if isinstance(reference, dict))
    return [f"./{path}" for path in paths if isinstance(path, str) and path.endswith(".json")]
