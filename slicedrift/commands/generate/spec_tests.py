"""One spec as the text of one test, or of a todo."""

from typing import NamedTuple

from slicedrift.codegen.draft import LOW, Draft
from slicedrift.codegen.emmett_source import chain
from slicedrift.codegen.style import Import, comment
from slicedrift.commands.generate.automations import NOT_THE_SPECS_STEPS, as_test_of_its_command
from slicedrift.commands.generate.refusals import error_check, why_cause_is_unknown
from slicedrift.commands.generate.slice_context import CannotCheck, SliceContext
from slicedrift.commands.generate.spec_messages import MessageWriter
from slicedrift.commands.generate.stores import Store
from slicedrift.commands.generate.view_assertions import AssertionWriter
from slicedrift.core.names import has_spec_prefix, title_key
from slicedrift.core.steps import Kind, Spec
from slicedrift.drift.verdict import Verdict
from slicedrift.reports.wording import outline


class SuiteWording(NamedTuple):
    """How the tests of a suite are worded."""

    given: str
    """The suite's name for its `given`."""
    it: str
    """The function that declares its tests: `it` or `test`."""
    uses_prefix: bool
    """Titles start with `spec:`."""


class SpecTest(NamedTuple):
    """The test of a spec, and the imports that its own text needs."""

    draft: Draft
    imports: set[Import]


def write_test(context: SliceContext, spec: Spec, store: Store | None, wording: SuiteWording) -> SpecTest:
    """`store` is None for a decider."""
    style = context.style
    as_command = None if store else as_test_of_its_command(spec, context.verdict.slice)
    draft = Draft(context.verdict.slice.title, as_command or spec, _title(spec, wording))
    draft.has_other_steps = as_command is not None
    declare = style.lead + wording.it
    title = style.string(draft.title)
    messages = MessageWriter(context, draft.spec, store)
    if as_command:
        messages.guess("the spec leaves out the automation's command or its event, so the slice's own are taken")
    imports: set[Import] = set()
    try:
        if store:
            body, imports = _view_body(context, messages, store, wording.given)
        else:
            body = _decider_body(context, messages, wording.given, draft)
    except CannotCheck as reason:
        draft.is_todo = True
        draft.doubts = [str(reason)]
        call = f"{comment(outline(spec))}\n{style.todo(declare, title)}"
    else:
        draft.doubts = messages.all_doubts
        draft.guesses = messages.all_guesses
        imports |= messages.imports
        call = style.block(f"{declare}({title}, async () => {{", body, "})")

    comments = [comment(f"{LOW} - {doubt}") for doubt in draft.doubts]
    if _shares_its_title(spec, context.verdict):
        comments.append(comment(f"@spec {spec.id}"))
    if as_command and not draft.is_todo:
        comments.append(comment(f"slicedrift-ignore: {NOT_THE_SPECS_STEPS}"))
    draft.text = "\n".join([*comments, call + style.semicolon])
    return SpecTest(draft, imports)


def _title(spec: Spec, wording: SuiteWording) -> str:
    title = spec.title or "scenario"
    if wording.uses_prefix and not has_spec_prefix(title):
        return f"spec: {title}"
    return title


def _shares_its_title(spec: Spec, verdict: Verdict) -> bool:
    keys = [title_key(other.title, verdict.slice.keys) for other in verdict.specs]
    return keys.count(title_key(spec.title, verdict.slice.keys)) > 1


def _require_given_events(spec: Spec) -> None:
    if any(step.kind is not Kind.EVENT for step in spec.given):
        raise CannotCheck("the spec's `given` holds something other than events")


def _require_a_decision(context: SliceContext, spec: Spec) -> None:
    if len(spec.when) != 1 or spec.when[0].kind is not Kind.COMMAND:
        raise CannotCheck("the spec has no single command in `when`, so it is no decider's")
    _require_given_events(spec)
    is_refused = spec.then and spec.then[0].kind is Kind.ERROR
    if is_refused and (reason := why_cause_is_unknown(context, spec)):
        raise CannotCheck(reason)
    if any(step.kind in (Kind.READMODEL, Kind.COMMAND) for step in spec.then):
        raise CannotCheck("the spec leads from a command to something other than events, which no decider does")


def _decider_body(context: SliceContext, messages: MessageWriter, given: str, draft: Draft) -> str:
    spec = messages.spec
    _require_a_decision(context, spec)
    history = context.style.array([messages.input(step) for step in spec.given])
    command = messages.input(spec.when[0])
    return chain(context.style, f"{given}({history})", command, _decider_ending(context, messages, draft))


def _decider_ending(context: SliceContext, messages: MessageWriter, draft: Draft) -> str:
    outcome = messages.spec.then
    if not outcome:
        return "thenNothingHappened()"
    if outcome[0].kind is Kind.ERROR:
        check = error_check(context, messages.spec)
        if check is None:
            messages.doubts.append("the design does not say which error, so any crash passes")
            return "thenThrows()"
        draft.own_refusal = check.own_refusal
        return f"thenThrows({check.predicate})"
    if len({step.name for step in outcome}) < len(outcome):
        messages.doubts.append("Emmett lets two expected events match one and the same")
    events = [messages.expected(step) for step in outcome]
    return f"then({context.style.array(events)})"


def _view_body(context: SliceContext, messages: MessageWriter, store: Store, given: str) -> tuple[str, set[Import]]:
    """Also the imports that it needs, besides those of its messages."""
    style = context.style
    _require_given_events(messages.spec)
    events = [messages.input(step) for step in messages.spec.given]
    writer = AssertionWriter(context, store, messages)
    assertion = writer.assertion()
    imports = writer.imports

    history = style.array(events)
    if store.is_by_stream and events:
        stream = next(iter(messages.id_variables), style.string("stream-1"))
        history = f"eventsInStream({stream}, {history})"
        imports.add(Import("eventsInStream", store.package))
    ending = style.block("then(", f"{assertion},", ")") if assertion.startswith("expect") else f"then({assertion})"
    body = chain(style, f"{given}([])", history, ending)

    constants = [f"const {name} = randomUUID(){style.semicolon}" for name in messages.id_variables]
    if constants:
        body = "\n".join([*constants, "", body])
    return body, imports
