"""A story's own Gherkin, in the forms that people type it."""

import pytest

from slicedrift.commands.story.features import parse_feature
from slicedrift.commands.story.stories import Story, from_markdown, own_gherkin

STEPS = "Given a cart\nWhen I pay\nThen it is empty"


def scenarios(story):
    found = parse_feature(own_gherkin(story)).scenarios
    return ["\n".join(f"{step.keyword} {step.text}" for step in one.background + one.steps) for one in found]


@pytest.mark.parametrize(
    "text",
    [
        "**Scenario 2 - Pay**\nGIVEN a cart\nWHEN I pay\nTHEN it is empty",
        f"Background:\nWhen we opened, nobody paid.\n\n{STEPS}\n```\na\n```\n```\nb\n```\nRule: be kind",
        "**Given:** a cart\n**When:** I pay\n**Then:** it is empty",
        "- [ ] *Given a cart*\n- [ ] When\xa0I pay\n- [x] Then it is empty",
        "AC1: Given a cart, when I pay, then it is empty",
        "| Id | Given | When | Then |\n|---|---|---|---|\n| 1 | a cart | I pay | it is empty |",
        "Given a\n  cart\n# a note\nWhen I pay\nThen it is empty\n- even of gifts",
        "Given a cart\n```json\n{}\n```\nWhen I pay\nThen it is empty",
        "Background:\nGiven a cart\n\n```\nScenario: pay\nWhen I pay\nThen it is empty\n```",
    ],
)
def test_no_step_is_lost(text):
    assert scenarios(Story("Pay", text)) == [STEPS]


def test_tags_doc_strings_and_examples_are_kept():
    text = '@slow\nScenario Outline: o\nGiven <a>\n"""\nhello\n"""\nWhen b\n\n**Examples:**\n\n| a |\n|---|\n| 1 |'
    (one,) = parse_feature(own_gherkin(Story("Pay", text))).scenarios
    assert (one.tags, one.steps[0].argument, one.examples) == (("@slow",), "hello", (("1",),))


@pytest.mark.parametrize("features", [1, 2])
def test_features_and_loose_scenarios_are_all_kept(features):
    block = f"```gherkin\nFeature: F\nScenario: s\n{STEPS}\n```\n"
    assert scenarios(Story("Pay", f"{block * features}Also:\n{STEPS}")) == [STEPS] * (features + 1)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"<!-- draft -->\n# Pay\n{STEPS}", "Pay"),
        (f"## Scenario: s\n{STEPS}", "story"),
        (f"# language: en\nFeature: Pay\nScenario: s\n{STEPS}", "Pay"),
    ],
)
def test_the_title_of_a_file(tmp_path, text, title):
    (file := tmp_path / "story.md").write_text(text)
    assert (from_markdown(file).title, scenarios(from_markdown(file))) == (title, [STEPS])


def test_added_scenarios_are_checked_and_fall_under_no_rule_of_the_story(project, model):
    rows = (f"Scenario: {n}\nWhen I pay for the cart\n| {n} |\nThen it is empty\n" for n in (1, 2))
    poor = "Scenario: echo\nWhen I pay <sum>\nThen I pay <sum>\n@main @error\nScenario: both\nWhen a\nThen b\n"
    model.says(f"Feature: x\n{''.join(rows)}{poor}")
    own = "Feature: F\nRule: r\nBackground:\nGiven a cart\nScenario: s\nWhen I pay\nThen it is empty"
    output = " ".join(project.run("story", "gherkin", "--title", "Pay", "--description", own)[1].split())
    assert all(said in output for said in ("5 scenarios", "repeats its When", "a value for <sum>", "both the main"))
    assert not parse_feature((project.root / "features/pay.feature").read_text()).scenarios[1].background
