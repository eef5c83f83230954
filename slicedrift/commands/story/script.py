"""The browser test that a model writes for a feature, and what is wrong with it."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

from slicedrift.audit.examination import Examination
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.confidence import ScoredTest, score
from slicedrift.codegen.draft import LOW, Draft
from slicedrift.codegen.outputs import BY_A_MODEL
from slicedrift.codegen.review.inspection import Fault, Inspection, drafted, marked
from slicedrift.codegen.review.javascript import inspect_javascript
from slicedrift.codegen.style import comment
from slicedrift.commands.story.features import GherkinScenario, StepRole
from slicedrift.commands.story.other_files import names_other_files
from slicedrift.commands.story.pages import Page
from slicedrift.commands.story.selectors import selector_faults
from slicedrift.commands.story.step_checks import says, step_faults
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.llm.drafting import Drafter
from slicedrift.toolchain.machine_paths import without_machine_paths

Test = TypeVar("Test")

_CHECKING = Lock()
"""The service's threads check scripts in turn: a process has one parser, and one name for the compiler's files."""
_NO_TEST = "the model wrote no test for this scenario"
_COMPILER_OPTIONS = {
    "strict": True,
    "skipLibCheck": True,
    "target": "es2022",
    "lib": ["es2022", "dom"],
    "module": "esnext",
    "moduleResolution": "bundler",
    "moduleDetection": "force",
}


class BrowserFramework(NamedTuple):
    """What differs between Cypress and Playwright."""

    title: str
    package: str
    usual_path: str
    """Of a test, with `{}` for its name."""
    skipped_test: str
    """The function that declares one."""
    global_types: list[str]


BROWSER_FRAMEWORKS = {
    "cypress": BrowserFramework("Cypress", "cypress", "cypress/e2e/{}.cy.ts", "it.skip", ["cypress"]),
    "playwright": BrowserFramework("Playwright", "@playwright/test", "e2e/{}.spec.ts", "test.fixme", []),
}


class ScriptTask(NamedTuple):
    """What a browser test is written from, and the path that it will have."""

    framework: BrowserFramework
    path: str
    scenarios: list[GherkinScenario]
    feature_text: str
    story_text: str
    pages: list[Page]
    stands_alone: bool = False
    """It is for another project, and may import only its framework."""


class ScriptDraft(NamedTuple):
    """A browser test's text with its faults marked, and the score of each scenario."""

    text: str
    tests: list[ScoredTest]
    remarks: list[str]


def draft_script(drafter: Drafter, code: Codebase, task: ScriptTask) -> ScriptDraft:
    """Raises Unusable, or Stopped."""
    inspection = drafter.draft(
        "script",
        partial(_inspect_in_turn, code, task),
        framework=task.framework.title,
        story=task.story_text,
        feature=task.feature_text,
        pages=task.pages,
    )
    tests = _paired(task.scenarios, {case: case.title for case in inspection.cases})
    text, moved = marked(inspection, "//", {})
    drafts = []
    for scenario in task.scenarios:
        spec = Spec(scenario.name, scenario.name, (), (), ())
        if scenario in tests:
            draft = drafted(inspection, tests[scenario], spec, task.path)
            draft.lines = moved(draft.lines)
        else:
            line = text.count("\n") + 2
            lines = range(line, line + 1)
            draft = Draft("", spec, scenario.name, doubts=[_NO_TEST], is_todo=True, file=task.path, lines=lines)
            text += _skipped_test(task.framework, scenario)
        drafts.append(draft)
    with _CHECKING:
        scored = [ScoredTest(draft, score(draft), task.path) for draft in drafts]
    return ScriptDraft(f"{text}// {BY_A_MODEL}\n", scored, list(_remarks(inspection)))


def _skipped_test(framework: BrowserFramework, scenario: GherkinScenario) -> str:
    steps = "".join(f"  {comment(step.sentence)}\n" for step in scenario.steps)
    return f"\n// {LOW} - {_NO_TEST}\n{framework.skipped_test}({json.dumps(scenario.name)}, () => {{\n{steps}}});\n"


def _remarks(inspection: Inspection) -> Iterator[str]:
    if inspection.unchecked:
        yield f"It was not type-checked: {inspection.unchecked}."
    for fault in inspection.faults:
        if fault.kind == "extra":
            yield f"{fault.text}."


def _paired(scenarios: list[GherkinScenario], titles: dict[Test, str]) -> dict[GherkinScenario, Test]:
    """By the same title, else by one that holds the scenario's name. An outline's placeholders may be filled in."""
    pairs: dict[GherkinScenario, Test] = {}
    longest_first = sorted(scenarios, key=lambda scenario: -len(scenario.name))
    ways_to_fit: list[Callable[[str, str], bool]] = [_is_same_name, says]
    for fits in ways_to_fit:
        for scenario in longest_first:
            for test, title in titles.items():
                is_free = scenario not in pairs and test not in pairs.values()
                if is_free and fits(title, scenario.name):
                    pairs[scenario] = test
    return pairs


def _is_same_name(title: str, name: str) -> bool:
    return name_key(title) == name_key(name)


def _inspect_in_turn(code: Codebase, task: ScriptTask, text: str) -> Inspection:
    with _CHECKING:
        inspection = _inspect(code, task, text)
        package = task.framework.package
        if task.stands_alone and inspection.cases and names_other_files(inspection.text, package):
            # The faults are dropped too. They could quote those files to whoever wrote the feature.
            return Inspection(inspection.text, [], [Fault("syntax", f"it may import nothing but {package}")])
    return _with_short_paths(inspection, code.project.root)


def _with_short_paths(inspection: Inspection, root: Path) -> Inspection:
    """The compiler names modules by their full paths."""
    faults = []
    for fault in inspection.faults:
        if fault.kind == "compile":
            fault = fault._replace(text=without_machine_paths(fault.text, root))
        faults.append(fault)
    return inspection._replace(faults=faults, unchecked=without_machine_paths(inspection.unchecked, root))


def _inspect(code: Codebase, task: ScriptTask, text: str) -> Inspection:
    options = _COMPILER_OPTIONS | {"types": task.framework.global_types}
    inspection = inspect_javascript(code, task.path, text, partial(_review, task), options)
    if inspection.why_unusable:
        return inspection
    if not code.npm.installed(task.framework.package):
        inspection = _without_type_check(inspection, task.framework.package)

    tests = _paired(task.scenarios, {case: case.title for case in inspection.cases})
    faults = list(inspection.faults)
    for scenario in task.scenarios:
        if scenario not in tests:
            faults.append(Fault("missing", f"no test has the title '{scenario.name}'"))
    for case in inspection.cases:
        if case not in tests.values():
            faults.append(Fault("extra", f"'{case.title}' is no scenario of the feature", case.lines[0]))
    if not tests:
        return inspection._replace(cases=[], faults=faults)
    return inspection._replace(faults=faults)


def _without_type_check(inspection: Inspection, missing_package: str) -> Inspection:
    """Without the framework's types, what the compiler says is not the reply's fault."""

    def is_for_lack_of_it(fault: Fault) -> bool:
        return fault.kind == "compile" or (fault.kind == "import" and f" {missing_package} " in fault.text)

    faults = [fault for fault in inspection.faults if not is_for_lack_of_it(fault)]
    return inspection._replace(faults=faults, unchecked=f"{missing_package} is not installed")


def _review(task: ScriptTask, resolver: NameResolver, file: Examination) -> Iterator[Fault]:
    yield from selector_faults(resolver, file.root, task.pages, _expected_texts(task.scenarios))
    page_text = " ".join(page.soup.get_text(" ") for page in task.pages)
    titles = {case: case.title for case in file.cases if case.kind == "test"}
    for scenario, test in _paired(task.scenarios, titles).items():
        hooks = [hook for hook in file.cases if hook.kind.startswith("before") and hook.serves(test)]
        yield from step_faults(resolver, scenario, [*hooks, test], page_text)


def _expected_texts(scenarios: list[GherkinScenario]) -> list[str]:
    """What the Thens and the examples say."""
    texts = []
    for scenario in scenarios:
        texts += [step.text_and_argument for step in scenario.steps if step.role is StepRole.THEN]
        texts += [cell for row in scenario.examples for cell in row]
    return texts
