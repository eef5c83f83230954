"""How the project runs its suite, with and without coverage."""

import json
import re
import shlex
import tomllib
from typing import NamedTuple

from slicedrift.codegen.style import detect_style
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import TIME_LIMIT
from slicedrift.toolchain.runners import node_options
from slicedrift.toolchain.scratch import SCRATCH

REPORTS = f"{SCRATCH}/coverage"
_NODE_TEST = re.compile(r"(?<=\s)--test(?=[\s\"']|$)")
_SEVERAL = re.compile(r"[&|;]|\b(run-[sp]|npm-run-all|concurrently)\b")


class Commands(NamedTuple):
    runner: str
    test_command: str
    coverage_command: str
    coverage_report: str
    time_limit: float

    @property
    def settings(self) -> dict[str, str]:
        return {name.replace("_", "-"): value for name, value in self._asdict().items() if isinstance(value, str)}

    @property
    def coverage_is_the_suite(self) -> bool:
        words = iter(re.split(r"[\s\"']+", self.coverage_command))
        return all(word in words for word in re.split(r"[\s\"']+", self.test_command))


def discover(code: Codebase) -> Commands:
    """The settings win over what is found."""
    chosen, tests = code.project.settings.cover, code.project.inventory.tests
    test = chosen.get("test-command") or _script(code, "test")
    script = _expanded(code, test or "")
    named = "node" if _NODE_TEST.search(script) else next((name for name in ("vitest", "jest") if name in script), None)
    with_deciders = [path for path in tests if "DeciderSpecification" in code.text(path)]
    runner = chosen.get("runner") or named or detect_style(code, with_deciders or tests, []).runner
    plain = {"vitest": "vitest run", "jest": "jest"}.get(runner)
    test = test or plain or shlex.join(["node", *node_options(code), "--test", *tests])
    command, report = chosen.get("coverage-command"), chosen.get("coverage-report")
    if command is None:
        command, own = _with_coverage(code, runner, _expanded(code, test), plain)
        report = report or f"{REPORTS}/{own}"
    return Commands(runner, test, command, report or "coverage/lcov.info", chosen.get("time-limit") or TIME_LIMIT)


def _script(code: Codebase, name: str) -> str | None:
    """Its own text where that is all that npm would run, which saves starting npm for each candidate."""
    scripts = code.package.get("scripts")
    text = scripts.get(name) if isinstance(scripts, dict) else None
    if not isinstance(text, str) or "no test specified" in text:
        return None
    needs_npm = "npm_" in text or not {f"pre{name}", f"post{name}"}.isdisjoint(code.package["scripts"])
    return f"npm run {name}" if needs_npm else text


def _expanded(code: Codebase, command: str) -> str:
    call = re.fullmatch(r"(?:npm|pnpm|yarn)(?: run)? ([\w:-]+)", command)
    scripts = code.package.get("scripts")
    return str(scripts.get(call[1], command)) if call and isinstance(scripts, dict) else command


def _with_coverage(code: Codebase, runner: str, test: str, plain: str | None) -> tuple[str, str]:
    if plain is None:
        if not _NODE_TEST.search(test) and not code.installed("c8") and not re.search(r"\bc8\b", test):
            test = shlex.join(["node", *node_options(code), "--test", *code.project.inventory.tests])
        if code.installed("c8"):
            bare = re.sub(r"^(npx )?c8( --?\S+)* ", "", test)
            inner = f"sh -c {shlex.quote(bare)}" if re.search(r"[&|;]|^\w+=", bare) else bare
            return f"c8 --reporter=lcovonly --reports-dir={REPORTS} {inner}", "lcov.info"
        places = {"spec": "stdout", "lcov": f"{REPORTS}/lcov.info"}
        reporters = " ".join(f"--test-reporter={name} --test-reporter-destination={to}" for name, to in places.items())
        quiet = re.sub(r" --test-reporter(-destination)?[= ]\S+", "", test)
        return _NODE_TEST.sub(
            f"--test --enable-source-maps --experimental-test-coverage {reporters}", quiet
        ), "lcov.info"
    start = test if runner in test and not _SEVERAL.search(test) and "--coverage" not in test else plain
    if runner == "jest":
        return f"{start} --coverage --coverageDirectory={REPORTS} --coverageReporters=json", "coverage-final.json"
    provider = next((name for name in ("v8", "istanbul") if code.installed(f"@vitest/coverage-{name}")), None)
    if provider is None:
        raise UsageError("Vitest cannot measure coverage here: run `npm install --save-dev @vitest/coverage-v8`")
    options = f"--coverage.provider={provider} --coverage.reporter=json --coverage.reportsDirectory={REPORTS}"
    return f"{start} --coverage.enabled {options}", "coverage-final.json"


def with_settings(old: str, commands: Commands) -> str:
    """The settings file, with the keys that its `[cover]` lacks. All that it has stays."""
    before = tomllib.loads(old)
    missing = {key: value for key, value in commands.settings.items() if key not in before.get("cover", {})}
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in missing.items())
    if not missing:
        return old
    old += "\n" * (bool(old) and not old.endswith("\n"))
    if "cover" not in before:
        return f"{old}{old and chr(10)}[cover]\n{lines}"
    header = re.search(r"^[ \t]*\[[ \t]*cover[ \t]*\].*\n", old, re.MULTILINE)
    if header is None:
        raise UsageError(f"{SETTINGS_FILE} has `cover` in a form that cannot be added to: make it a [cover] table")
    return old[: header.end()] + lines + old[header.end() :]
