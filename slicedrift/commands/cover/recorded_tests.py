"""A found path as a test in the project's style, and the place where that test goes."""

import itertools
import posixpath
import re
from collections.abc import Sequence

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.editing import Opening, TestText
from slicedrift.codegen.emmett_source import EMMETT, type_arguments
from slicedrift.codegen.style import Import, comment, detect_style, uses_prefix
from slicedrift.codegen.target_files import marked_as_test, new_test_file, sibling_tests
from slicedrift.commands.cover.chain_text import ChainText
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.found_paths import FoundPath
from slicedrift.commands.cover.path_titles import as_one_line, behaviour_names
from slicedrift.commands.cover.search_request import SearchContext
from slicedrift.commands.cover.shapes import Json
from slicedrift.commands.cover.targets import NewTest
from slicedrift.core import steps
from slicedrift.core.model import State
from slicedrift.core.names import as_title, bare_title, name_key
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.reader import read_test_file


class RecordedTestWriter:
    """Writes the tests of one decider, each into the file and the suite where its like is."""

    def __init__(self, context: SearchContext, decider: Decider, plain: dict[str, Json]) -> None:
        self._code = context.code
        self._judgement = context.judgement
        self._types = context.types
        self._decider = decider
        self._plain = plain
        self._siblings = sibling_tests(self._judgement, steps.Style.DECIDER)
        self._placer = Placer(self._judgement.model)
        self.style = detect_style(self._code, [*decider.test_files, *self._siblings], decider.files)

    def test_for(self, found: FoundPath) -> NewTest:
        """Its file as it is on the disk, with the test added."""
        command = found.when["type"]
        owner = self._slice_of(command)
        path = self._file_for(command, owner)
        on_disk = Codebase(self._code.project)
        text = TestText(on_disk, path)
        scenarios = () if text.is_new else read_test_file(on_disk.sources, path).scenarios
        own = self._own_scenarios(scenarios)
        subject = bare_title(owner.slice.title) if owner else as_title(command)
        title = self._free_title(subject, found, scenarios)

        chain = ChainText(self._code, self.style, self._types, self._decider)
        if opening := self._opening_for(found, text, own, on_disk.text(path)):
            test = chain.test(found, title, opening.given, opening.it)
            text.add_test(self.style, opening, self._pinned(test, owner, path, joins_a_suite=True))
            text.add_imports(self.style, chain.imports)
        else:
            it = "test" if "test" in text.bound else "it"
            test = self._pinned(chain.test(found, title, "given", it), owner, path, joins_a_suite=False)
            suite_title = _suite_title(subject, own, text.is_new)
            text.add_suite(self.style, [], suite_title, [(None, self._setup()), (None, test)])
            for_suite = {Import("DeciderSpecification", EMMETT), Import("describe", ""), Import(it, "")}
            text.add_imports(self.style, chain.imports | self._decider.imports | for_suite)
        return NewTest(path, title, text.after, found.is_new_refusal)

    def _own_scenarios(self, scenarios: Sequence[steps.Scenario]) -> list[steps.Scenario]:
        commands = self._types.commands[self._decider]
        return [scenario for scenario in scenarios if scenario.when and scenario.when[0].name in commands]

    def _scenarios_of(self, command: str) -> list[steps.Scenario]:
        return [scenario for scenario in self._decider.scenarios if scenario.when[0].name == command]

    def _slice_of(self, command: str) -> Verdict | None:
        """The designed slice that has the command's tests, else the one that has the command."""
        designed = [verdict for verdict in self._judgement.verdicts if verdict.slice.state is State.DESIGNED]
        scenarios = self._scenarios_of(command)
        for verdict in designed:
            if any(placed.scenario in scenarios for placed in verdict.tests):
                return verdict
        for verdict in designed:
            if any(name_key(element.title) == name_key(command) for element in verdict.slice.own(steps.Kind.COMMAND)):
                return verdict
        return None

    def _file_for(self, command: str, owner: Verdict | None) -> str:
        """A file that tests the command, else one of the slice, else one that tests the decider, else a new one."""
        decider = self._decider
        files = [scenario.file for scenario in self._scenarios_of(command)]
        if owner:
            files += [path for path in decider.test_files if self._placer.by_path(path).slices == (owner.slice,)]
        files += [scenario.file for scenario in decider.scenarios]
        if files:
            return files[0]
        sibling = next(iter(self._siblings), None)
        if owner:
            return new_test_file(self._code, owner, decider.file, sibling)
        name, extension = posixpath.splitext(posixpath.basename(decider.file))
        return marked_as_test(posixpath.dirname(decider.file), name, extension, sibling)

    def _free_title(self, subject: str, found: FoundPath, scenarios: Sequence[steps.Scenario]) -> str:
        if uses_prefix(self._judgement):
            subject = f"spec: {subject}"
        titles = [as_one_line(f"{subject} - {behaviour}") for behaviour in behaviour_names(found, self._plain)]
        numbered = (f"{titles[-1]}, case {number}" for number in itertools.count(2))
        taken = {name_key(scenario.title) for scenario in scenarios}
        return next(title for title in itertools.chain(titles, numbered) if name_key(title) not in taken)

    def _pinned(self, test: str, owner: Verdict | None, path: str, joins_a_suite: bool) -> str:
        """With a `@slice` comment, unless the file's path or the suite that it joins already gives it its slice."""
        if owner is None:
            return test
        slices_by_path = self._placer.by_path(path).slices
        if slices_by_path == (owner.slice,) or (joins_a_suite and not slices_by_path):
            return test
        pin = comment(f"@slice {owner.slice.id}")
        return f"{pin}\n{test}"

    def _opening_for(self, found: FoundPath, text: TestText, own: list[steps.Scenario], source: str) -> Opening | None:
        """Not in an inner suite, whose title sets a scene, nor with a `given` whose type refuses the history."""
        opening = text.opening(own)
        if opening is None or len(opening.indent) > len(self.style.indent):
            return None
        # Without type arguments, `given` may take only the events that `decide` emits.
        takes_only_emitted = self._type_arguments() and not re.search(r"DeciderSpecification\s*\.for<", source)
        emitted = {step.name for scenario in own for step in scenario.then}
        if takes_only_emitted and any(event["type"] not in emitted for event in found.given):
            return None
        return opening

    def _type_arguments(self) -> str:
        decider = self._decider
        names = (decider.members["decide"], decider.members["evolve"])
        are_plain_names = all(re.fullmatch(r"[\w$.]+", name) for name in names)
        if not self.style.is_typed or decider.evolve is None or not are_plain_names:
            return ""
        return type_arguments(self.style, *names, decider.decide.node, decider.evolve.node)

    def _setup(self) -> str:
        options = self.style.object(self._decider.members)
        return f"const given = DeciderSpecification.for{self._type_arguments()}({options}){self.style.semicolon}"


def _suite_title(subject: str, own: list[steps.Scenario], is_new_file: bool) -> str:
    if is_new_file:
        return subject
    existing = next((scenario.suites[0] for scenario in own if scenario.suites), subject)
    return f"{existing}, as the code behaves"
