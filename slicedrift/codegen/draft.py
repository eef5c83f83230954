"""One spec as the text of one test."""

from dataclasses import dataclass, field

from slicedrift.codegen.refusals import error_check, why_only_by_accident
from slicedrift.codegen.spec_messages import Context, Story
from slicedrift.codegen.style import Import, Style, comment
from slicedrift.codegen.views import CannotCheck, Store, ViewCheck
from slicedrift.core.names import has_spec_prefix, title_key
from slicedrift.core.steps import Kind, Spec
from slicedrift.reports.wording import outline

LOW = "CONFIDENCE: low"


@dataclass
class Draft:
    slice: str
    spec: Spec
    title: str
    text: str = ""
    imports: set[Import] = field(default_factory=set)
    """Those with no module come from the runner."""
    doubts: list[str] = field(default_factory=list)
    is_todo: bool = False
    file: str = ""
    lines: range = range(0)
    unresolved: list[str] = field(default_factory=list)
    compile_errors: list[str] | None = None
    """None where nothing has compiled it."""
    outcome: str = "not run"
    """Or `passed`, `disagrees` or `could not run`."""
    failure: str = ""
    deductions: list[tuple[int, str]] = field(default_factory=list)
    """For faults that only a model's test can have."""
    expects: str = ""
    """Where no spec says it."""


def is_view(spec: Spec) -> bool:
    return not spec.when and bool(spec.then) and spec.then[0].kind is Kind.READMODEL


def write_test(context: Context, spec: Spec, store: Store | None, given: str, it: str, prefix: bool) -> Draft:
    """`store` is set for a view. `given` and `it` are the names that the file has for them."""
    style, verdict = context.style, context.verdict
    title = spec.title or "scenario"
    draft = Draft(verdict.slice.title, spec, f"spec: {title}" if prefix and not has_spec_prefix(title) else title)
    story = Story(context, spec, store is not None, fresh_ids=store is not None and store.name != "InMemory")
    try:
        body = _view(context, story, store, given, draft) if store else _decision(context, story, given)
    except CannotCheck as reason:
        draft.is_todo, draft.doubts, draft.imports = True, [str(reason)], set()
        call = f"{comment(outline(spec))}\n{style.lead}{it}.todo({style.string(draft.title)})"
    else:
        draft.doubts = list(dict.fromkeys(story.doubts + story.literals.misfits))
        draft.imports |= story.imports
        call = style.block(f"{style.lead}{it}({style.string(draft.title)}, async () => {{", body, "})")
    key = title_key(spec.title, verdict.slice.keys)
    is_ambiguous = sum(title_key(other.title, verdict.slice.keys) == key for other in verdict.specs) > 1
    notes = [comment(f"{LOW} - {doubt}") for doubt in draft.doubts]
    notes += [comment(f"@spec {spec.id}")] if is_ambiguous else []
    draft.text = "\n".join([*notes, call + style.semicolon])
    return draft


def _decision(context: Context, story: Story, given: str) -> str:
    spec = story.spec
    if len(spec.when) != 1 or spec.when[0].kind is not Kind.COMMAND:
        raise CannotCheck("the spec has no single command in `when`, so it is no decider's")
    if any(step.kind is not Kind.EVENT for step in spec.given):
        raise CannotCheck("the spec's `given` holds something other than events")
    if spec.then and spec.then[0].kind is Kind.ERROR and (reason := why_only_by_accident(context, spec)):
        raise CannotCheck(reason)
    if any(step.kind in (Kind.READMODEL, Kind.COMMAND) for step in spec.then):
        raise CannotCheck("the spec leads from a command to something other than events, which no decider does")
    history, command = context.style.array(list(map(story.input, spec.given))), story.input(spec.when[0])
    if not spec.then:
        ending = "thenNothingHappened()"
    elif spec.then[0].kind is Kind.ERROR:
        ending = _refusal(context, story)
    else:
        if len({step.name for step in spec.then}) < len(spec.then):
            story.doubts.append("Emmett lets two expected events match one and the same")
        ending = f"then({context.style.array(list(map(story.expected, spec.then)))})"
    return chain(context.style, f"{given}({history})", command, ending)


def _refusal(context: Context, story: Story) -> str:
    check = error_check(context, story.spec)
    if check is None:
        story.doubts.append("the design does not say which error, so any crash passes")
    return f"thenThrows({check or ''})"


def _view(context: Context, story: Story, store: Store, given: str, draft: Draft) -> str:
    style, events = context.style, []
    if any(step.kind is not Kind.EVENT for step in story.spec.given):
        raise CannotCheck("the spec's `given` holds something other than events")
    for step in story.spec.given:
        events.append(story.input(step))
    check = ViewCheck(context, store, story)
    assertion = check.assertion()
    draft.imports |= check.imports
    history = style.array(events)
    if store.is_by_stream and events:
        stream = next(iter(story.constants.values()), style.string("stream-1"))
        history = f"eventsInStream({stream}, {history})"
        draft.imports.add(Import("eventsInStream", store.package))
    ending = style.block("then(", f"{assertion},", ")") if assertion.startswith("expect") else f"then({assertion})"
    constants = "".join(f"const {name} = randomUUID(){style.semicolon}\n" for name in story.constants.values())
    return f"{constants}{constants and chr(10)}{chain(style, f'{given}([])', history, ending)}"


def chain(style: Style, start: str, when: str, ending: str) -> str:
    """Always awaited: whether a decider is async cannot be seen from here, and a lost promise checks nothing."""
    return f"await {start}\n{style.indented(f'.when({when}){chr(10)}.{ending}')}{style.semicolon}"
