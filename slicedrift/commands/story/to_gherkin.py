"""A story as a feature: its own scenarios, and those that a model adds."""

import re
from collections.abc import Iterator
from functools import partial
from textwrap import dedent, indent
from typing import NamedTuple

from slicedrift.codegen.draft import LOW
from slicedrift.codegen.outputs import BY_A_MODEL
from slicedrift.codegen.review.inspection import Case, Fault, Inspection
from slicedrift.commands.story.features import Scenario, parse_feature
from slicedrift.commands.story.from_design import KIND_NAMES
from slicedrift.commands.story.stories import Story
from slicedrift.core.elements import Element
from slicedrift.core.errors import BrokenFile
from slicedrift.core.model import Model
from slicedrift.core.names import name_key
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.surroundings import stems
from slicedrift.reports.wording import printable

_KINDS = ("@main", "@error", "@edge")
_MOST_ELEMENTS = 40


class Written(NamedTuple):
    text: str
    doubts: list[str]


def vocabulary_for(story: Story, model: Model) -> list[Element]:
    """The elements of the slices that share most words with the story."""
    words = stems(story.text)
    merit = {one: len(words & stems(" ".join([one.title, *(e.title for e in one.elements)]))) for one in model.slices}
    nearest = sorted((one for one in model.slices if merit[one]), key=lambda one: (-merit[one], one.title))
    elements = {(e.kind, e.title): e for one in nearest for e in one.elements if e.title and e.kind in KIND_NAMES}
    return list(elements.values())[:_MOST_ELEMENTS]


def with_model(drafter: Drafter, story: Story, own: str | None, vocabulary: list[Element]) -> Written:
    """Raises Unusable, or Stopped."""
    kept = parse_feature(own).scenarios if own else []
    listed = "\n".join(
        f"{KIND_NAMES[one.kind]} {one.title}: {', '.join(f.name for f in one.fields.values())}".rstrip(": ")
        for one in vocabulary
    )
    inspection = drafter.draft(
        "gherkin", partial(_inspect, story, kept, vocabulary), story=story.text, vocabulary=listed, existing=bool(own)
    )
    lines, parts, doubts = inspection.text.split("\n"), [], []
    for case in inspection.cases:
        faults = [fault.text for fault in inspection.faults if fault.line in case.lines]
        doubts += [f"'{case.title}': {fault}" for fault in faults]
        scenario = dedent("\n".join(lines[case.lines[0] - 1 : case.lines[-1]])).strip("\n").rstrip()
        parts.append(indent("".join(f"# {LOW} - {fault}\n" for fault in faults) + scenario, "  "))
    general = [fault.text for fault in inspection.faults if fault.line is None]
    notes = [f"  # The scenarios below: {BY_A_MODEL}", *(f"  # {LOW} - {printable(text)}" for text in general)]
    if own and parse_feature(own).has_rules:  # or they would fall under its last rule, and that rule's Background
        notes.append("  Rule: Further scenarios")
    return Written("\n\n".join([(own or _head(story)).rstrip(), "\n".join(notes), *parts]) + "\n", general + doubts)


def _head(story: Story) -> str:
    """The story stays with its scenarios. Quoted, none of its lines can pass for Gherkin."""
    quoted = (f"  > {printable(line.expandtabs())}".rstrip() for line in story.description.splitlines())
    return "\n".join([*[f"@{story.key}"] * bool(story.key), f"Feature: {printable(story.title)}", *quoted])


def _inspect(story: Story, kept: list[Scenario], vocabulary: list[Element], text: str) -> Inspection:
    try:
        feature = parse_feature(text)
    except BrokenFile as error:
        return Inspection(text, [], [Fault("syntax", error.cause, error.line)])
    if not feature.is_flat or feature.language != "en":
        return Inspection(text, [], [Fault("syntax", "it must have English keywords, and no Background or Rule")])
    new: list[Scenario] = []
    for one in (one for one in feature.scenarios if one.steps):
        if not any(
            name_key(one.name) == name_key(other.name) or (one.steps, one.examples) == (other.steps, other.examples)
            for other in kept + new
        ):
            new.append(one)
    return Inspection(
        text, [Case(one.name, one.lines) for one in new], list(_faults(story, new, bool(kept), vocabulary))
    )


def _faults(story: Story, scenarios: list[Scenario], has_own: bool, vocabulary: list[Element]) -> Iterator[Fault]:
    said = [" ".join(f"{step.text} {step.argument}" for step in one.steps) for one in scenarios]
    for one, text in zip(scenarios, said, strict=True):
        roles = {step.role for step in one.steps}
        if "Outcome" not in roles or len(roles) < 2 or not one.name:
            yield Fault("gherkin", "it needs a name, a Then, and a Given or When", one.lines[0])
        actions = {(name_key(step.text), step.argument) for step in one.steps if step.role == "Action"}
        outcomes = {(name_key(step.text), step.argument) for step in one.steps if step.role == "Outcome"}
        if outcomes and outcomes <= actions:
            yield Fault("gherkin", "its Then only repeats its When", one.lines[0])
        # In quotes, and with no examples, it may be the text itself, such as an HTML tag.
        if (
            open_ := set(re.findall(r"<(\w[\w -]*)>", text if one.columns else re.sub(r'"[^"]*"', "", text)))
            - one.columns
        ):
            yield Fault("gherkin", f"no example gives a value for <{min(open_)}>", one.lines[0])
        if set(_KINDS[:2]) <= set(one.tags) and not one.examples:
            yield Fault("gherkin", "it cannot be both the main path and an error", one.lines[0])
        if len(stems(text) & stems(story.text)) < min(2, len(stems(story.text))):
            yield Fault("gherkin", "its steps say little about the story", one.lines[0])
    for kind in () if has_own else _KINDS:
        if not any(kind in one.tags for one in scenarios):
            yield Fault("gherkin", f"no scenario is tagged {kind}")
    if vocabulary and not any(stems(one.title) <= stems(text) for one in vocabulary for text in said):
        yield Fault("gherkin", f"it uses none of the model's names, such as '{vocabulary[0].title}'")
