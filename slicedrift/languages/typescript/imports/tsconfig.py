"""What `tsconfig.json` says of imports."""

from typing import Any, NamedTuple

from slicedrift.core.paths import join, parent
from slicedrift.languages.typescript.imports.config_files import Configs, best_pattern, is_relative, resolved, texts_in
from slicedrift.languages.typescript.imports.packages import Packages, exported, split_specifier

_CONFIG_DIR = "${configDir}"
_MAX_EXTENDS = 20


class Option(NamedTuple):
    value: Any
    folder: str
    """That of the config which sets it: its relative paths start there."""


class CompilerOptions(NamedTuple):
    options: dict[str, Option]
    folder: str = ""
    """That of the config which extends all the others."""

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(texts_in(self.options[name].value)) if name in self.options else ()

    def folders(self, name: str) -> list[str]:
        return [self._path(self.options[name].folder, path) for path in self.texts(name)]

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths`, and then `baseUrl`, send a specifier."""
        bases = self.folders("baseUrl")
        paths = self.options.get("paths", Option(None, ""))
        targets, star = best_pattern(paths.value, specifier) or ([], "")
        start = bases[0] if bases else paths.folder
        by_paths = [self._path(start, target.replace("*", star)) for target in texts_in(targets)]
        return by_paths + [resolved(base, specifier) for base in bases]

    def _path(self, start: str, path: str) -> str:
        if path.startswith(_CONFIG_DIR):
            return resolved(self.folder, f".{path.removeprefix(_CONFIG_DIR)}")
        return resolved(start, path)


class TsConfigs:
    def __init__(self, configs: Configs, packages: Packages) -> None:
        self._configs = configs
        self._packages = packages
        self._by_path: dict[str, CompilerOptions] = {}

    def around(self, folder: str) -> CompilerOptions:
        """Those of the nearest config."""
        for above in self._configs.upward(folder):
            for path in (join(above, "tsconfig.json"), join(above, "jsconfig.json")):
                if path not in self._by_path and self._configs.read(path):
                    self._by_path[path] = CompilerOptions(self._options(path, ()), above)
                if path in self._by_path:
                    return self._by_path[path]
        return CompilerOptions({})

    def _options(self, path: str, chain: tuple[str, ...]) -> dict[str, Option]:
        if path in chain or len(chain) >= _MAX_EXTENDS:
            return {}
        config, folder = self._configs.read(path), parent(path)
        options: dict[str, Option] = {}
        for name in dict.fromkeys([*_stand_ins(config), *texts_in(config.get("extends"))][:_MAX_EXTENDS]):
            if base := self._find(folder, name):
                options |= self._options(base, (*chain, path))
        own = config.get("compilerOptions")
        if isinstance(own, dict):
            options |= {name: Option(value, folder) for name, value in own.items()}
        return options

    def _find(self, folder: str, name: str) -> str | None:
        """The config that `extends` names."""
        starts = [resolved(folder, name)] if is_relative(name) else self._in_package(folder, name)
        candidates = (path for start in starts for path in (start, f"{start}.json", join(start, "tsconfig.json")))
        return next((path for path in candidates if self._configs.read(path)), None)

    def _in_package(self, folder: str, specifier: str) -> list[str]:
        name, inside = split_specifier(specifier)
        home = self._packages.folder_of(name, folder)
        if home is None:
            return []
        package = self._configs.package(home)
        named = [] if inside else texts_in(package.get("tsconfig"))
        exports = [path for path in exported(package, inside, ("require",)) if path.endswith(".json")]
        return [resolved(home, path) for path in (*exports, *named, inside)]


def _stand_ins(config: dict[str, Any]) -> list[str]:
    """A config that only lists references, as Vite's does, leaves the aliases to those beside it."""
    references = config.get("references") if config.get("files") == [] else None
    listed = (item.get("path") for item in references if isinstance(item, dict)) if isinstance(references, list) else ()
    return [f"./{path}" for path in listed if isinstance(path, str) and path.endswith(".json")]
