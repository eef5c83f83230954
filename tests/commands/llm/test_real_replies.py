"""Replies in the shapes that a small real model gave."""

import pytest

from slicedrift.commands.story.features import parse_feature
from tests.tools.programs import program

STORY = ("--title", "Rent a bike", "--description", 'A member rents a bike. A long rental gets "At most 24 hours".')
RENTING = "Given a member\nWhen the member rents a bike\n"


def test_steps_below_no_scenario_heading_become_scenarios(project, model):
    model.says(
        f"Feature: Bikes\nAs a member\n{RENTING}Then it is hers\nGiven no bike\nWhen a member rents\nThen it fails"
    )
    assert project.run("story", "gherkin", *STORY)[0] == 0
    scenarios = parse_feature((project.root / "features/rent-a-bike.feature").read_text()).scenarios
    assert [(one.name, one.steps[-1].text) for one in scenarios] == [
        ("Rent a bike (1)", "it is hers"),
        ("Rent a bike (2)", "it fails"),
    ]


@pytest.mark.parametrize(
    ("steps", "doubts"),
    [
        (
            f"{RENTING}Then it is refused",
            [
                "'one': it has the same Given and When as 'two', and another outcome",
                "'two': it has the same Given and When as 'one', and another outcome",
            ],
        ),
        (
            'When a member rents late\nThen she sees "Your card has expired"',
            ["""'two': it expects the text "Your card has expired", which is not in the story"""],
        ),
        ('When a member rents for days\nThen she sees "at most 24 hours."', []),
        ('When a member rents "The Red Racer"\nThen "The Red Racer" is "on loan"', []),
    ],
)
def test_a_contradiction_and_a_made_up_message_are_marked(project, model, steps, doubts):
    model.says(f"Feature: x\n@main\nScenario: one\n{RENTING}Then it is hers\n@error @edge\nScenario: two\n{steps}")
    output = " ".join(project.run("story", "gherkin", *STORY)[1].partition("Model scripted")[0].split())
    assert output.split(" low confidence: ")[1:] == doubts


@pytest.mark.parametrize(
    ("module", "imports", "said"),
    [
        ("export const fee = 3;", "import { it } from 'node:test'; import fee from", "does not export a default"),
        ("export const fee = 3;", "import { fee } from", "it is not defined"),
        ("const fee = 3;\nexport { fee as default };", "import { it } from 'node:test'; import fee from", "high 100"),
    ],
)
def test_a_file_that_node_could_not_load_is_not_high(project, model, module, imports, said):
    program("node")
    project.write("package.json", '{"type": "module"}')
    project.write("src/fee.js", module)
    project.write("fees.yaml", "acceptance_criteria: [{id: AC-1, description: the fee is three}]")
    model.says(
        f"import assert from 'node:assert';\n{imports} './fee.js';\nit('AC-1: three', () => assert.equal(fee, 3));"
    )
    output = project.run("generate", "--criteria", "fees.yaml", "--framework", "node")[1]
    assert said in output and ("high 100" in output) == (said == "high 100"), output


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("from fee import fee\nCONFIDENCE: high - easy\ndef test_ac_1():\n    assert fee(1) == 3", "high 100"),
        (
            "from fee import fee\ndef test_ac_1():\n    CONFIDENCE: low - why?\n    assert fee(1) == 3",
            "doubts it: why?",
        ),
        ("from tax import tax\ndef test_ac_1():\n    assert tax(1) == 3", "it uses nothing from src/fee.py"),
    ],
)
def test_a_doubt_may_lack_its_sign_and_the_subject_must_be_the_one_shown(project, model, reply, said):
    project.write("src/tax.py", "def tax(amount):\n    return 3\n")
    project.write("src/fee.py", "def fee(hours):\n    return 3\n")
    project.write("fees.yaml", "acceptance_criteria: [{id: AC-1, description: three for all hours}]")
    model.says(reply)
    assert said in project.run("generate", "--criteria", "fees.yaml", "--framework", "pytest")[1]
