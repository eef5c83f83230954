"""Searching one decider, and sorting what comes back into bugs, paths that deserve a test, and notes for the log."""

from typing import Any, NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.compiling import type_errors
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.found_paths import FoundPath, read_found_path
from slicedrift.commands.cover.journal import AttemptStatus
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.recorded_tests import RecordedTestWriter
from slicedrift.commands.cover.search_process import ProcessLost
from slicedrift.commands.cover.search_request import SearchContext, SearchRequest, search_request
from slicedrift.commands.cover.source_constants import texts_in
from slicedrift.commands.cover.spec_inputs import SpecInput, expected_text, is_contradicted
from slicedrift.commands.cover.targets import Proposal, Skipped
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.toolchain.coverage_reports import Coverage
from slicedrift.toolchain.programs import CannotRun

_SHRINK_SECONDS = 120
_MOST_HELPERS = 12
_ANY_REFUSAL = {"kind": "error", "name": "", "key": "message", "text": ""}
"""Stands in for a bug's outcome, so that its input can be written as a test and compiled."""

_Answer = dict[str, Any]


class SearchResults(NamedTuple):
    """What the search of one decider came to."""

    bugs: list[Proposal]
    paths: list[FoundPath]
    """Those that may become tests."""
    notes: list[Proposal]
    """What makes neither a test nor a bug."""
    type_errors: dict[str, str]
    """By code path: why its test does not compile."""
    writer: RecordedTestWriter


def search_decider(context: SearchContext, decider: Decider, coverage: Coverage, seconds: float) -> SearchResults:
    """Raises Skipped."""
    if not context.types.commands[decider]:
        raise Skipped("no type, test or design shows a command for it in Emmett's form, `{ type, data }`")
    request, answer = _search(context, decider, coverage, seconds)
    paths = [read_found_path(context.code, decider.file, found) for found in answer["paths"]]
    paths = _without_tested_refusals(context.code, decider, paths)
    writer = RecordedTestWriter(context, decider, request.plain)
    errors = _type_errors(context, writer, paths)
    bugs, notes = _crashes_and_hangs(context.types, paths, errors)
    for spec, result in zip(request.specs, answer["specs"], strict=False):
        if wrong := _contradiction_of(spec, result):
            reason = f"the spec expects {expected_text(spec.spec)}, and the code gives {wrong.report}"
            bugs.append(Proposal(wrong.code_path, reason=reason))
            paths = [path for path in paths if not _goes_the_same_way(path, wrong)]
    testable = [path for path in paths if not path.is_bug]
    return SearchResults(bugs, testable, notes, errors, writer)


def _search(
    context: SearchContext, decider: Decider, coverage: Coverage, seconds: float, is_guarded: bool = False
) -> tuple[SearchRequest, _Answer]:
    """A guard against endless loops slows the search down, so it is used only once the process has been lost."""
    request = search_request(context, decider, _load_with_helpers(context, decider), coverage)
    body = request.body | {"seconds": seconds, "isGuarded": is_guarded}
    try:
        return request, context.process.ask("search", body, seconds + _SHRINK_SECONDS)
    except ProcessLost as reason:
        if not is_guarded:
            return _search(context, decider, coverage, seconds, is_guarded=True)
        if not reason.trying:
            raise Skipped(str(reason)) from None
        hang = {**reason.trying, "outcome": {"kind": "hang"}}
        return request, {"paths": [hang], "specs": []}
    except CannotRun as reason:
        raise Skipped(str(reason)) from None


def _load_with_helpers(context: SearchContext, decider: Decider) -> list[Decider]:
    """Gives the helpers that could be loaded."""
    helpers = _helpers_of(context, decider)
    problems = context.process.load([decider, *helpers])
    if decider in problems:
        raise Skipped(f"it cannot be loaded: {problems[decider]}")
    return [helper for helper in helpers if helper not in problems]


def _helpers_of(context: SearchContext, decider: Decider) -> list[Decider]:
    """The other deciders that may emit the events that it hears, or that those hear."""
    candidates = [other for other, commands in context.types.commands.items() if commands]
    found = [decider]
    for listener in found:
        if len(found) > _MOST_HELPERS:
            break
        for other in candidates:
            if other not in found and _quotes_any(context.code.text(other.file), context.types.events[listener]):
                found.append(other)
    return found[1 : _MOST_HELPERS + 1]


def _quotes_any(source: str, names: list[str]) -> bool:
    return any(f"'{name}'" in source or f'"{name}"' in source for name in names)


def _crashes_and_hangs(
    types: MessageTypes, paths: list[FoundPath], errors: dict[str, str]
) -> tuple[list[Proposal], list[Proposal]]:
    """The bugs, and notes on those for which the input may be at fault."""
    bugs, notes = [], []
    for path in paths:
        if not path.is_bug:
            continue
        if doubt := _doubt_about_input(types, path, errors):
            reason = f"{doubt}: {path.report}"
            notes.append(Proposal(path.code_path, None, AttemptStatus.TEST_FAILED, reason, is_attempt=False))
        else:
            remark = " (no decider here was seen to produce this history)" if path.is_invented else ""
            bugs.append(Proposal(path.code_path, reason=path.report + remark))
    return bugs, notes


def _doubt_about_input(types: MessageTypes, bug: FoundPath, errors: dict[str, str]) -> str | None:
    guessed = [name for message in (bug.when, *bug.given) for name in types.guessed_fields(message)]
    if guessed:
        return f"it fails on guessed values, as no type or test describes {', '.join(dict.fromkeys(guessed))}"
    if error := errors.get(bug.code_path):
        return f"it fails on an input that does not compile ({error})"
    return None


def _without_tested_refusals(code: Codebase, decider: Decider, paths: list[FoundPath]) -> list[FoundPath]:
    """The search cannot replay every test, as where a value is known only at run time. So their texts count too."""
    remaining = []
    for path in paths:
        if not path.is_new_refusal or not _is_named_by_a_test(code, decider, path):
            remaining.append(path)
        elif not path.shares_path:
            remaining.append(path._replace(is_new_refusal=False))
    return remaining


def _is_named_by_a_test(code: Codebase, decider: Decider, refusal: FoundPath) -> bool:
    """By a scenario of its command, or anywhere in a test file without scenarios."""
    text = refusal.outcome["text"]
    of_command = [scenario for scenario in decider.scenarios if scenario.when[0].name == refusal.when["type"]]
    if any(text in step.texts for scenario in of_command for step in scenario.then):
        return True
    with_scenarios = {scenario.file for scenario in decider.scenarios}
    return any(text in texts_in(code, path) for path in decider.test_files if path not in with_scenarios)


def _contradiction_of(spec: SpecInput, result: _Answer) -> FoundPath | None:
    """The path that the code takes for a spec, if it ends otherwise than designed. A crash is reported by itself."""
    name = f"{spec.verdict.slice.file} {spec.spec.title} ({spec.spec.id})"
    path = FoundPath(spec.given, spec.when, result["outcomes"][0], name, frozenset(result["points"]))
    if path.is_bug or not is_contradicted(spec, result["outcomes"]):
        return None
    return path


def _goes_the_same_way(path: FoundPath, wrong: FoundPath) -> bool:
    """Whether a test of `path` would record the behaviour that contradicts a spec."""
    return (
        path.when["type"] == wrong.when["type"]
        and path.outcome.get("text") == wrong.outcome.get("text")
        and path.outcome.get("code") == wrong.outcome.get("code")
        and path.emitted_types == wrong.emitted_types
        and not path.points.isdisjoint(wrong.points)
    )


def _type_errors(context: SearchContext, writer: RecordedTestWriter, paths: list[FoundPath]) -> dict[str, str]:
    """The first error in the test of each path. All are checked at once, as tsc takes longer than the suite."""
    checked = [path for path in paths if path.is_steady]
    if not writer.style.is_typed or not checked:
        return {}
    code_paths = {}
    try:
        for path in checked:
            if path.is_bug:
                path = path._replace(outcome=_ANY_REFUSAL)
            test = writer.test_for(path)
            context.worktree.try_out(test.path, test.content)
            code_paths[test.path, test.title] = path.code_path
        return _first_errors(context.code, code_paths)
    except CannotRun:
        return {}  # a project without TypeScript has no types to break
    finally:
        context.worktree.undo()


def _first_errors(code: Codebase, code_paths: dict[tuple[str, str], str]) -> dict[str, str]:
    """`code_paths` has the code path of each new test, by its file and title."""
    errors_by_file = type_errors(code.npm, sorted({file for file, _ in code_paths}))
    sources = Codebase(code.project).sources  # `code` has the files as they were without these tests
    found = {}
    for file, errors in errors_by_file.items():
        for scenario in read_test_file(sources, file).scenarios:
            own = [message for line, message in errors if scenario.line <= line <= scenario.end_line]
            if own and (file, scenario.title) in code_paths:
                found[code_paths[file, scenario.title]] = own[0]
    return found
