"""`slicedrift.toml`."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE, Files
from slicedrift.core.findings import Severity
from slicedrift.core.rules import RULES, UNJUDGED
from slicedrift.core.source_faults import merge_conflict
from slicedrift.core.spelling import suggestion

SETTINGS_FILE = "slicedrift.toml"


class Dialect(StrEnum):
    """The JSON that `code-slice.json` is written in: the board's own, or the official schema's."""

    BOARD = "board"
    EVENTMODELING = "eventmodeling"


class Settings(NamedTuple):
    """What `slicedrift.toml` sets, with the defaults for what it leaves out."""

    slices: str | None = None
    dialect: Dialect = Dialect.BOARD
    require_prefix: bool = False
    exclude: tuple[str, ...] = ()
    context_hints: Mapping[str, str] = MappingProxyType(
        {"restaurantId": "Restaurant Management", "locationId": "Restaurant Management"}
    )
    source: bool = True
    aliases: Mapping[str, str] = MappingProxyType({})
    """Names in the code, each with the title or id of its element."""
    severity: Mapping[str, Severity | None] = MappingProxyType({})
    """None switches a rule off."""
    cover: Mapping[str, Any] = MappingProxyType({})
    llm: Mapping[str, Any] = MappingProxyType({})
    story: Mapping[str, Any] = MappingProxyType({})


def load_settings(files: Files, shown_as: str) -> Settings:
    if not files.is_file(SETTINGS_FILE):
        return Settings()
    import tomllib

    source = b""
    try:
        source = to_utf8(files.read(SETTINGS_FILE, MEGABYTE))
        table = tomllib.loads(source.decode())
        _refuse_unknown("setting", table, _READERS)
        return Settings(**{key.replace("-", "_"): _READERS[key](key, value) for key, value in table.items()})
    except BrokenFile as error:
        raise UsageError(f"{shown_as}: {error.cause}") from None
    except (ValueError, RecursionError) as error:
        conflict = merge_conflict(source)
        raise UsageError(f"{shown_as}: {conflict.cause if conflict else error}") from None


def _refuse_unknown(what: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"unknown {what} '{name}'. {suggestion(name, known)}")


def _of_type(key: str, value: Any, expected: type, wording: str) -> Any:
    if not isinstance(value, expected):
        raise ValueError(f"'{key}' must be {wording}, not {value!r}")
    return value


def _text(key: str, value: Any) -> str:
    if not _of_type(key, value, str, "text in quotes").strip():
        raise ValueError(f"'{key}' must not be empty")
    return str(value)


def _true_or_false(key: str, value: Any) -> bool:
    return bool(_of_type(key, value, bool, "true or false"))


def _texts_by_name(key: str, value: Any) -> dict[str, str]:
    return {name: _text(f"{key}.{name}", text) for name, text in _of_type(key, value, dict, "a table").items()}


def _aliases(key: str, value: Any) -> dict[str, str]:
    """Many boards have ids of digits alone, which people leave unquoted."""
    table = _of_type(key, value, dict, "a table")
    return _texts_by_name(key, {name: str(one) if type(one) is int else one for name, one in table.items()})


def _choice(key: str, value: Any, choices: Iterable[str]) -> str:
    choice = _text(key, value).strip().lower()
    _refuse_unknown(f"'{key}' value", [choice], list(choices))
    return choice


def _severities(key: str, value: Any) -> dict[str, Severity | None]:
    _refuse_unknown("rule", _of_type(key, value, dict, "a table"), RULES)
    if fixed := sorted(UNJUDGED & value.keys()):
        raise ValueError(f"the severity of '{fixed[0]}' cannot be changed: it means that input was not judged")
    chosen = {rule: _choice(f"{key}.{rule}", level, [*Severity, "off"]) for rule, level in value.items()}
    return {rule: None if level == "off" else Severity(level) for rule, level in chosen.items()}


def _amount(key: str, value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value < float("inf"):
        raise ValueError(f"'{key}' must be a number, 0 or more, not {value!r}")
    return float(value)


Reader = Callable[[str, Any], Any]


def _table(readers: dict[str, Reader]) -> Reader:
    def read(key: str, value: Any) -> dict[str, Any]:
        _refuse_unknown(f"[{key}] setting", _of_type(key, value, dict, "a table"), readers)
        return {name: readers[name](f"{key}.{name}", item) for name, item in value.items()}

    return read


_READERS: dict[str, Reader] = {
    "slices": lambda key, value: _text(key, value).replace("\\", "/"),
    "dialect": lambda key, value: Dialect(_choice(key, value, Dialect)),
    "require-prefix": _true_or_false,
    "exclude": lambda key, value: tuple(_text(key, item) for item in _of_type(key, value, list, "a list")),
    "context-hints": _texts_by_name,
    "source": _true_or_false,
    "aliases": _aliases,
    "severity": _severities,
    "cover": _table(
        {
            "runner": lambda key, value: _choice(key, value, ("node", "vitest", "jest", "mocha")),
            **dict.fromkeys(("test-command", "coverage-command", "coverage-report"), _text),
            "time-limit": _amount,
        }
    ),
    "llm": _table(
        dict.fromkeys(("base-url", "model", "conventions", "lessons"), _text)
        | dict.fromkeys(
            ("input-price", "output-price", "run-budget", "month-budget", "max-tokens", "time-limit"), _amount
        )
    ),
    "story": _table(dict.fromkeys(("jira-url", "pages-url"), _text)),
}
