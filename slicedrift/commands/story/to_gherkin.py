"""The scenarios that a model writes for a story, and what is wrong with them."""

import re
from collections.abc import Iterator
from functools import partial
from textwrap import dedent, indent
from typing import NamedTuple

from slicedrift.codegen.draft import LOW
from slicedrift.codegen.outputs import BY_A_MODEL
from slicedrift.codegen.review.inspection import Fault, InspectedTest, Inspection
from slicedrift.commands.story.features import GherkinScenario, StepRole, parse_feature
from slicedrift.commands.story.from_design import KIND_NAMES
from slicedrift.commands.story.prose import scenarios_in
from slicedrift.commands.story.stories import Story
from slicedrift.core.elements import Element
from slicedrift.core.errors import BrokenFile
from slicedrift.core.model import Model
from slicedrift.core.names import name_key
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.surroundings import stems
from slicedrift.reports.wording import printable

_WANTED_TAGS = ("@main", "@error", "@edge")
_MOST_ELEMENTS = 40
_FEWEST_WORDS_OF_A_MESSAGE = 3
_SCENARIO_HEADING = re.compile(r"^\s*(Scenario( Outline| Template)?|Example):", re.MULTILINE)


class FeatureDraft(NamedTuple):
    """A feature's text, and the reasons to doubt it that are marked there."""

    text: str
    doubts: list[str]


def vocabulary_for(story: Story, model: Model) -> list[Element]:
    """The elements of the slices that share most words with the story."""
    words = stems(story.text)
    shared = {}
    for slice_ in model.slices:
        titles = [slice_.title, *(element.title for element in slice_.elements)]
        if common := words & stems(" ".join(titles)):
            shared[slice_] = len(common)
    elements = {}
    for slice_ in sorted(shared, key=lambda slice_: (-shared[slice_], slice_.title)):
        for element in slice_.elements:
            if element.title and element.kind in KIND_NAMES:
                elements[element.kind, element.title] = element
    return list(elements.values())[:_MOST_ELEMENTS]


def draft_feature(drafter: Drafter, story: Story, own: str | None, vocabulary: list[Element]) -> FeatureDraft:
    """The story's `own` Gherkin, with the scenarios that the model adds. Raises Unusable, or Stopped."""
    own_scenarios = parse_feature(own).scenarios if own else []
    inspection = drafter.draft(
        "gherkin",
        partial(_inspect, story, own_scenarios, vocabulary),
        story=story.text,
        vocabulary="\n".join(map(_vocabulary_line, vocabulary)),
        existing=bool(own),
    )
    doubts = [fault.text for fault in inspection.faults if fault.line is None]
    parts = [(own or _head(story)).rstrip(), _introduction(own, doubts)]
    for case in inspection.cases:
        scenario = _marked_scenario(inspection, case)
        parts.append(scenario.text)
        doubts += scenario.doubts
    return FeatureDraft("\n\n".join(parts) + "\n", doubts)


def _vocabulary_line(element: Element) -> str:
    fields = ", ".join(field.name for field in element.fields.values())
    return f"{KIND_NAMES[element.kind]} {element.title}: {fields}".rstrip(": ")


def _head(story: Story) -> str:
    """The story stays with its scenarios. Quoted, none of its lines can pass for Gherkin."""
    lines = [f"Feature: {printable(story.title)}"]
    if story.key:
        lines.insert(0, f"@{story.key}")
    lines += [f"  > {printable(line.expandtabs())}".rstrip() for line in story.description.splitlines()]
    return "\n".join(lines)


def _introduction(own: str | None, doubts: list[str]) -> str:
    """What stands above the model's scenarios."""
    lines = [f"  # The scenarios below: {BY_A_MODEL}"]
    lines += [f"  # {LOW} - {printable(doubt)}" for doubt in doubts]
    if own and parse_feature(own).has_rules:  # or they would fall under its last rule, and that rule's Background
        lines.append("  Rule: Further scenarios")
    return "\n".join(lines)


def _marked_scenario(inspection: Inspection, case: InspectedTest) -> FeatureDraft:
    faults = [fault.text for fault in inspection.faults if fault.line in case.lines]
    marks = "".join(f"# {LOW} - {fault}\n" for fault in faults)
    lines = inspection.text.split("\n")[case.lines[0] - 1 : case.lines[-1]]
    scenario = dedent("\n".join(lines)).strip("\n").rstrip()
    return FeatureDraft(indent(marks + scenario, "  "), [f"'{case.title}': {fault}" for fault in faults])


def _inspect(story: Story, own: list[GherkinScenario], vocabulary: list[Element], text: str) -> Inspection:
    text = _with_headings(text, story)
    try:
        feature = parse_feature(text)
    except BrokenFile as error:
        return Inspection(text, [], [Fault("syntax", error.cause, error.line)])
    if not feature.is_flat or feature.language != "en":
        return Inspection(text, [], [Fault("syntax", "it must have English keywords, and no Background or Rule")])

    added = _new_scenarios(feature.scenarios, own)
    faults: list[Fault] = []
    for scenario in added:
        flaws = [*_scenario_flaws(scenario, story), *_clashes(scenario, own + added)]
        faults += [Fault("gherkin", flaw, scenario.lines[0]) for flaw in flaws]
    if not own:
        faults += [Fault("gherkin", f"no scenario is tagged {tag}") for tag in _missing_tags(added)]
    faults += _vocabulary_faults(added, vocabulary)
    return Inspection(text, [InspectedTest(scenario.name, scenario.lines) for scenario in added], faults)


def _with_headings(text: str, story: Story) -> str:
    """Steps below no `Scenario:` line get one. The parser would take them for the feature's description."""
    if _SCENARIO_HEADING.search(text):
        return text
    if scenarios := scenarios_in(text, printable(story.title)):
        return "\n\n".join([f"Feature: {printable(story.title)}", *scenarios]) + "\n"
    return text


def _new_scenarios(written: list[GherkinScenario], own: list[GherkinScenario]) -> list[GherkinScenario]:
    new: list[GherkinScenario] = []
    for scenario in written:
        if scenario.steps and not any(_is_repeat(scenario, other) for other in own + new):
            new.append(scenario)
    return new


def _is_repeat(scenario: GherkinScenario, other: GherkinScenario) -> bool:
    if name_key(scenario.name) == name_key(other.name):
        return True
    return scenario.steps == other.steps and scenario.examples == other.examples


def _scenario_flaws(scenario: GherkinScenario, story: Story) -> Iterator[str]:
    roles = {step.role for step in scenario.steps}
    if StepRole.THEN not in roles or len(roles) < 2 or not scenario.name:
        yield "it needs a name, a Then, and a Given or When"
    if _then_repeats_when(scenario):
        yield "its Then only repeats its When"
    if placeholders := _unfilled_placeholders(scenario):
        yield f"no example gives a value for <{min(placeholders)}>"
    if {"@main", "@error"} <= set(scenario.tags) and not scenario.examples:
        yield "it cannot be both the main path and an error"
    for message in _made_up_messages(scenario, story):
        yield f'it expects the text "{printable(message)}", which is not in the story'
    story_words = stems(story.text)
    if len(stems(_step_texts(scenario)) & story_words) < min(2, len(story_words)):
        yield "its steps say little about the story"


def _clashes(scenario: GherkinScenario, scenarios: list[GherkinScenario]) -> Iterator[str]:
    """Repeats are dropped by now, so two that start alike end differently."""
    for other in scenarios:
        if other is not scenario and _start_of(other) == _start_of(scenario):
            yield f"it has the same Given and When as '{printable(other.name)}', and another outcome"
            return


def _start_of(scenario: GherkinScenario) -> tuple[object, ...]:
    steps = [step.text_and_argument for step in scenario.steps if step.role is not StepRole.THEN]
    return steps, scenario.examples


def _made_up_messages(scenario: GherkinScenario, story: Story) -> Iterator[str]:
    """The quoted sentences in its outcome that neither the story nor its other steps give."""
    before = " ".join(step.text_and_argument for step in scenario.steps if step.role is not StepRole.THEN)
    known = name_key(f"{story.text} {before}")
    outcome = " ".join(step.text for step in scenario.steps if step.role is StepRole.THEN)
    for quoted in re.findall(r'"([^"]*)"', outcome):
        is_a_sentence = len(quoted.split()) >= _FEWEST_WORDS_OF_A_MESSAGE and "<" not in quoted
        if is_a_sentence and name_key(quoted) not in known:
            yield quoted


def _then_repeats_when(scenario: GherkinScenario) -> bool:
    whens = {(name_key(step.text), step.argument) for step in scenario.steps if step.role is StepRole.WHEN}
    thens = {(name_key(step.text), step.argument) for step in scenario.steps if step.role is StepRole.THEN}
    return bool(thens) and thens <= whens


def _unfilled_placeholders(scenario: GherkinScenario) -> set[str]:
    text = _step_texts(scenario)
    if not scenario.columns:  # in quotes it may then be the text itself, such as an HTML tag
        text = re.sub(r'"[^"]*"', "", text)
    return set(re.findall(r"<(\w[\w -]*)>", text)) - scenario.columns


def _missing_tags(scenarios: list[GherkinScenario]) -> list[str]:
    used = {tag for scenario in scenarios for tag in scenario.tags}
    return [tag for tag in _WANTED_TAGS if tag not in used]


def _vocabulary_faults(scenarios: list[GherkinScenario], vocabulary: list[Element]) -> Iterator[Fault]:
    words_by_scenario = [stems(_step_texts(scenario)) for scenario in scenarios]
    is_used = any(stems(element.title) <= words for element in vocabulary for words in words_by_scenario)
    if vocabulary and not is_used:
        yield Fault("gherkin", f"it uses none of the model's names, such as '{vocabulary[0].title}'")


def _step_texts(scenario: GherkinScenario) -> str:
    return " ".join(step.text_and_argument for step in scenario.steps)
