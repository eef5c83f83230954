"""Findings about a slice as a whole."""

from collections.abc import Iterator

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.model import Model, State
from slicedrift.core.text import count
from slicedrift.drift.verdict import Verdict


def incomplete_design(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is not State.STUB:
        return
    severity = Severity.ERROR if verdict.tests else Severity.WARNING
    yield Finding(
        "incomplete-design",
        f"The design of '{verdict.slice.title}' is a stub with no specs or elements, so it is not judged.",
        "Export the slice again, in full.",
        file=verdict.slice.file,
        at_most=severity,
    )


def stale_copies(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is State.STUB:
        return  # it gets `incomplete-design` and nothing else
    for copy in verdict.slice.copies:
        problem = f"{copy} is a leftover copy of {verdict.slice.file}, and is not used."
        yield Finding("stale-index", problem, "Delete it.", file=copy, subject=copy)


def undesigned_slice(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.slice.state is not State.UNDESIGNED or not verdict.drift:
        return
    problem = f"'{verdict.slice.title}' has {count(len(verdict.drift), 'scenario')}, but no slice.json."
    advice = "Design and export the slice, or name an existing one with `// @slice <id or title>`."
    if verdict.slice.is_indexed:
        advice = f"Export the slice to {verdict.slice.folder}, where the index expects it."
    first = verdict.drift[0].scenario
    yield Finding("undesigned-slice", problem, advice, file=first.file, line=first.line)


def only_unknown_tests(verdict: Verdict, model: Model) -> Iterator[Finding]:
    # A test of no known style that covers a spec shows in the counts, as unverified.
    covers_a_spec = any(pair.scenario.is_plain and pair.spec for pair in verdict.pairs)
    if verdict.plain and verdict.has_only_unknown_tests and not covers_a_spec:
        advice = "Write them as given/when/then chains."
        if verdict.plain[0].may_be_of_no_known_style:
            advice = "Give each the title of its spec, or pin it with `// @spec <id>`."
        yield Finding(
            "unreadable-test",
            f"'{verdict.slice.title}' has {count(len(verdict.plain), 'test')}, but no given/when/then was found there.",
            f"{advice} Until then its code-slice.json is left as it is.",
            file=verdict.plain[0].file,
            line=verdict.plain[0].line,
        )


def untested_specs(verdict: Verdict, model: Model) -> Iterator[Finding]:
    if verdict.has_unsupported_tests:
        return
    is_built = verdict.slice.is_built or any(not test.scenario.skipped for test in verdict.tests)
    severity = Severity.ERROR if is_built else Severity.NOTE
    for spec in verdict.untested:
        yield Finding(
            "untested-spec",
            f"No test covers the spec '{spec.title}'.",
            f"Write one, or pin an existing test with `// @spec {spec.id}`.",
            design=spec,
            at_most=severity,
        )
