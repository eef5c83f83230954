"""A feature as a browser test, checked as a reviewer would."""

import json
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeVar

from slicedrift.audit.examination import Examination
from slicedrift.codegen.draft import LOW, Draft
from slicedrift.codegen.outputs import BY_A_MODEL
from slicedrift.codegen.review.inspection import Fault, Inspection, drafted, marked
from slicedrift.codegen.review.javascript import inspect_javascript
from slicedrift.codegen.style import comment
from slicedrift.commands.story.features import Feature, Scenario
from slicedrift.commands.story.pages import Page
from slicedrift.commands.story.selectors import selector_faults
from slicedrift.commands.story.steps import says, step_faults
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.languages.typescript.symbols import Program
from slicedrift.llm.drafting import Drafter
from slicedrift.toolchain.codebase import Codebase

T = TypeVar("T")

_COMPILER_OPTIONS = {
    "strict": True,
    "skipLibCheck": True,
    "target": "es2022",
    "lib": ["es2022", "dom"],
    "module": "esnext",
    "moduleResolution": "bundler",
    "moduleDetection": "force",
}


class Tool(NamedTuple):
    title: str
    package: str
    path: str
    """Of a test, by its name."""
    stub: str
    types: list[str]


TOOLS = {
    "cypress": Tool("Cypress", "cypress", "cypress/e2e/{}.cy.ts", "it.skip", ["cypress"]),
    "playwright": Tool("Playwright", "@playwright/test", "e2e/{}.spec.ts", "test.fixme", []),
}


class Script(NamedTuple):
    text: str
    drafts: list[Draft]
    remarks: list[str]


class Order(NamedTuple):
    tool: Tool
    path: str
    feature: Feature
    feature_text: str
    story: str
    pages: list[Page]


def write_script(drafter: Drafter, code: Codebase, order: Order) -> Script:
    """Raises Unusable, or Stopped."""
    tool, scenarios = order.tool, order.feature.scenarios
    values = {"framework": tool.title, "story": order.story, "feature": order.feature_text, "pages": order.pages}
    inspection = drafter.draft("script", partial(_inspect, code, order), **values)
    tests = _paired(scenarios, {case: case.title for case in inspection.cases})
    text, moved = marked(inspection, "//", {})
    drafts = []
    for scenario in scenarios:
        spec = Spec(scenario.name, scenario.name, (), (), ())
        if scenario in tests:
            drafts.append(draft := drafted(inspection, tests[scenario], spec, order.path))
            draft.lines = moved(draft.lines)
        else:
            line, doubt = text.count("\n") + 2, "the model wrote no test for this scenario"
            drafts.append(
                Draft(
                    "", spec, scenario.name, doubts=[doubt], is_todo=True, file=order.path, lines=range(line, line + 1)
                )
            )
            steps = "".join(f"  {comment(f'{step.keyword} {step.text}')}\n" for step in scenario.steps)
            text += f"\n// {LOW} - {doubt}\n{tool.stub}({json.dumps(scenario.name)}, () => {{\n{steps}}});\n"
    remarks = [f"It was not type-checked: {inspection.unchecked}."] if inspection.unchecked else []
    remarks += [f"{fault.text}." for fault in inspection.faults if fault.kind == "extra"]
    return Script(f"{text}// {BY_A_MODEL}\n", drafts, remarks)


def _paired(scenarios: list[Scenario], titles: dict[T, str]) -> dict[Scenario, T]:
    """By the same title, else by one that holds the scenario's name. An outline's placeholders may be filled in."""
    pairs: dict[Scenario, T] = {}
    for is_exact in (True, False):
        for scenario in sorted(scenarios, key=lambda one: -len(one.name)):
            fitting = (
                test
                for test, title in titles.items()
                if test not in pairs.values()
                and (name_key(title) == name_key(scenario.name) if is_exact else says(title, scenario.name))
            )
            if scenario not in pairs and (test := next(fitting, None)) is not None:
                pairs[scenario] = test
    return pairs


def _inspect(code: Codebase, order: Order, text: str) -> Inspection:
    tool = order.tool
    inspection = inspect_javascript(
        code, order.path, text, partial(_review, order), _COMPILER_OPTIONS | {"types": tool.types}
    )
    if inspection.why_unusable:
        return inspection
    tests, faults = _paired(order.feature.scenarios, {case: case.title for case in inspection.cases}), inspection.faults
    if not code.installed(tool.package):
        faults = [
            one
            for one in faults
            if one.kind != "compile" and (one.kind != "import" or f" {tool.package} " not in one.text)
        ]
        inspection = inspection._replace(unchecked=f"{tool.package} is not installed")
    faults += [
        Fault("missing", f"no test has the title '{one.name}'") for one in order.feature.scenarios if one not in tests
    ]
    faults += [
        Fault("extra", f"'{case.title}' is no scenario of the feature", case.lines[0])
        for case in inspection.cases
        if case not in tests.values()
    ]
    return inspection._replace(cases=inspection.cases if tests else [], faults=faults)


def _review(order: Order, program: Program, file: Examination) -> Iterator[Fault]:
    scenarios, tests = order.feature.scenarios, {case: case.title for case in file.cases if case.kind == "test"}
    outcomes = [f"{step.text} {step.argument}" for one in scenarios for step in one.steps if step.role == "Outcome"]
    outcomes += [cell for one in scenarios for row in one.examples for cell in row]
    yield from selector_faults(program, file.root, order.pages, outcomes)
    page_text = " ".join(page.soup.get_text(" ") for page in order.pages)
    for scenario, test in _paired(scenarios, tests).items():
        hooks = [hook for hook in file.cases if hook.kind.startswith("before") and hook.serves(test)]
        yield from step_faults(program, scenario, [*hooks, test], page_text)
