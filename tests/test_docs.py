"""The docs say what the product does."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

import slicedrift
from slicedrift.cli.app import COMMANDS
from slicedrift.core.rules import RULES
from slicedrift.core.schemas import load_schema
from tests.tools.programs import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CONTRIBUTING.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def page(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["README.md", "docs/walkthrough.md", "docs/source.md"])
def test_the_output_that_is_shown_is_real(tmp_path, name):
    shutil.copytree(CHECKOUT / ".slices-example", tmp_path / ".slices-example")
    example = tmp_path / "fixtures/restaurant"
    shutil.copytree(CHECKOUT / "fixtures/restaurant", example, ignore=shutil.ignore_patterns("node_modules"))
    blocks = re.findall(r"```console\n\$ (.*?)```", page(name), re.DOTALL)
    shown = [part for block in blocks for part in block.split("\n$ ")]
    assert len(shown) == 2
    for command, output in (part.split("\n", 1) for part in shown):
        done = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)], cwd=example, capture_output=True, text=True
        )
        assert done.stdout == output
    assert [(finding.rule, finding.slice) for finding in slicedrift.check(example).findings] == [
        ("untested-spec", "slice: Activate Online Reservation"),
        ("undesigned-field", "slice: Cancel Vacation"),
        ("undesigned-test", "slice: Activate Shift"),
        ("changed-spec", "slice: Plan Vacation"),
    ]


def test_every_rule_is_described_in_the_catalogues_words():
    text = " ".join(page("docs/rules.md").split())
    assert re.findall(r"## (\S+)", text) == list(RULES)
    for name, severity, meaning, example, fix in RULES.values():
        assert f"## {name} *{severity.capitalize()}.* {meaning} - Example: {example} - Fix: {fix}" in text


def test_every_option_and_setting_is_described():
    commands = {name: import_module(f"slicedrift.cli.{name}").command for name in COMMANDS}
    commands = [*commands.values(), *commands["story"].commands.values()]
    options = {name for command in commands for param in command.params for name in param.opts if name[:2] == "--"}
    assert options == set(re.findall(r"`(--[a-z-]+)", page("docs/commands.md")))
    assert all(f"| `{key}` |" in page("docs/settings.md") for key in load_schema("settings")["properties"])


@pytest.mark.parametrize(
    ("table", "name"), [("cover", "cover"), ("llm", "language-model"), ("story", "story"), ("serve", "story-service")]
)
def test_every_key_of_a_table_is_described_and_accepted(project, table, name):
    keys = load_schema("settings")["properties"][table]["properties"]
    assert all(f"`{key}`" in page(f"docs/{name}.md") for key in keys)
    project.model()
    samples = {"number": 1, "integer": 1, "array": ()}
    values = {key: samples.get(about.get("type"), "node") for key, about in keys.items()}
    project.write(
        "slicedrift.toml", f"[{table}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
    )
    assert getattr(project.check().judgements[0].project.settings, table) == values


def test_the_sample_settings_are_valid(project):
    project.write("slicedrift.toml", re.search(r"```toml\n(.*?)```", page("docs/settings.md"), re.DOTALL)[1])
    project.write("design/export/book/slice.json", {"id": "1", "commands": []})
    assert project.check().judgements[0].project.settings.require_prefix is True


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
        target = file.parent / path if path else file
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
