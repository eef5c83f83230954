"""Findings about a slice as a whole."""

from collections.abc import Iterator

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.model import BUILT, Model, State
from slicedrift.core.names import name_key
from slicedrift.core.text import count
from slicedrift.drift.verdict import Verdict


def incomplete_design(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is not State.STUB:
        return
    yield Finding(
        "incomplete-design",
        f"The design of '{verdict.slice.title}' is a stub with no specs or elements, so it is not judged.",
        "Export the slice again, in full.",
        file=verdict.slice.file,
        at_most=Severity.ERROR if verdict.tests else Severity.WARNING,
    )


def stale_copies(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is State.STUB:
        return  # it gets `incomplete-design` and nothing else
    for copy in verdict.slice.copies:
        problem = f"{copy} is a leftover copy of {verdict.slice.file}, and is not used."
        yield Finding("stale-index", problem, "Delete it.", file=copy, subject=copy)


def undesigned_slice(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is State.UNDESIGNED and (drift := verdict.drift):
        is_indexed = verdict.slice.is_indexed
        yield Finding(
            "undesigned-slice",
            f"'{verdict.slice.title}' has {count(len(drift), 'scenario')}, but no slice.json.",
            f"Export the slice to {verdict.slice.folder}, where the index expects it."
            if is_indexed
            else "Design and export the slice, or name an existing one with `// @slice <id or title>`.",
            file=drift[0].scenario.file,
            line=drift[0].scenario.line,
        )


def only_unknown_tests(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.plain and verdict.has_only_unknown_tests:
        yield Finding(
            "unreadable-test",
            f"'{verdict.slice.title}' has {count(len(verdict.plain), 'test')}, but no given/when/then was found there.",
            "Write them as Emmett chains or as calls to `decide`. Until then its code-slice.json is left as it is.",
            file=verdict.plain[0].file,
            line=verdict.plain[0].line,
        )


def untested_specs(verdict: Verdict, model: Model) -> Iterator[Finding]:
    is_expected = name_key(verdict.slice.status) in BUILT or any(not p.scenario.skipped for p in verdict.tests)
    for spec in () if verdict.has_unsupported_tests else verdict.untested:
        yield Finding(
            "untested-spec",
            f"No test covers the spec '{spec.title}'.",
            f"Write one, or pin an existing test with `// @spec {spec.id}`.",
            file=verdict.slice.file,
            line=spec.line,
            design=spec,
            at_most=Severity.ERROR if is_expected else Severity.NOTE,
        )
