"""A find as a test in the project's style, and the place that it goes."""

import itertools
import posixpath
import re

from slicedrift.codegen.editing import Opening, TestText
from slicedrift.codegen.placing import marked_as_test, new_test_file, sibling_tests
from slicedrift.codegen.planning import uses_prefix
from slicedrift.codegen.style import Import, Style, comment, detect_style
from slicedrift.codegen.suite_setup import type_arguments
from slicedrift.codegen.views import EMMETT
from slicedrift.commands.cover.chain_text import ChainText
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.finds import Find, behaviours
from slicedrift.commands.cover.shapes import Json
from slicedrift.commands.cover.targets import NewTest
from slicedrift.commands.cover.vocabulary import Vocabulary
from slicedrift.core import steps
from slicedrift.core.model import State
from slicedrift.core.names import as_title, bare_title, name_key
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.toolchain.codebase import Codebase


class Recorder:
    def __init__(self, code: Codebase, judgement: Judgement, words: Vocabulary, decider: Decider) -> None:
        self._code, self._judgement, self._words, self._decider = code, judgement, words, decider
        self._siblings = sibling_tests(judgement, steps.Style.DECIDER)
        self.style = detect_style(code, [*decider.test_files, *self._siblings], decider.files)
        self._placer = Placer(judgement.model)

    def add(self, find: Find, plain: dict[str, Json]) -> NewTest:
        """To the file as it is on the disk now."""
        command, now = find.when["type"], Codebase(self._code.project)
        owner = self._owner(command)
        path = self._file_for(command, owner)
        text, name = TestText(now, path), bare_title(owner.slice.title) if owner else as_title(command)
        scenarios = () if text.is_new else read_test_file(now.sources, path).scenarios
        taken = {name_key(scenario.title) for scenario in scenarios}
        prefix = f"{'spec: ' * uses_prefix(self._judgement)}{name} - "
        names = [prefix + behaviour for behaviour in behaviours(find, plain)]
        numbered = (f"{names[-1]}, case {number}" for number in itertools.count(2))
        title = next(one for one in itertools.chain(names, numbered) if name_key(one) not in taken)

        writer = ChainText(self._code, self.style, self._words, self._decider)
        own = [one for one in scenarios if one.when and one.when[0].name in self._words.commands[self._decider]]
        opening = self._opening(text, own, find, now.text(path))
        it = opening.it if opening else "test" if "test" in text.bound else "it"
        body = writer.test(find, title, opening.given if opening else "given", it)
        named = self._placer.by_path(path).slices
        needs_pin = owner and named != (owner.slice,) and (named or not opening)
        pin = [comment(f"@slice {owner.slice.id}")] if owner and needs_pin else []
        imports = writer.imports
        if opening:
            text.add_test(self.style, opening, "\n".join([*pin, body]))
        else:
            suite = f"{next((one.suites[0] for one in own if one.suites), name)}, as the code behaves"
            text.add_suite(
                self.style,
                [],
                name if text.is_new else suite,
                [(None, self._setup(self.style)), (None, "\n".join([*pin, body]))],
            )
            imports |= self._decider.imports | {
                Import("DeciderSpecification", EMMETT),
                Import("describe", ""),
                Import(it, ""),
            }
        text.add_imports(self.style, imports)
        return NewTest(path, title, text.after)

    def _owner(self, command: str) -> Verdict | None:
        designed = [verdict for verdict in self._judgement.verdicts if verdict.slice.state is State.DESIGNED]
        own = [one for one in self._decider.scenarios if one.when[0].name == command]
        tested = (verdict for verdict in designed if any(placed.scenario in own for placed in verdict.tests))
        owning = (
            v for v in designed if any(name_key(e.title) == name_key(command) for e in v.slice.own(steps.Kind.COMMAND))
        )
        return next(tested, None) or next(owning, None)

    def _file_for(self, command: str, owner: Verdict | None) -> str:
        decider = self._decider
        files = [one.file for one in decider.scenarios if one.when[0].name == command]
        files += [path for path in decider.test_files if owner and self._placer.by_path(path).slices == (owner.slice,)]
        files += [one.file for one in decider.scenarios]
        if files:
            return files[0]
        sibling = next(iter(self._siblings), None)
        if owner:
            return new_test_file(self._code, owner, decider.file, sibling)
        name, extension = posixpath.splitext(posixpath.basename(decider.file))
        return marked_as_test(posixpath.dirname(decider.file), name, extension, sibling)

    def _opening(self, text: TestText, own: list[steps.Scenario], find: Find, source: str) -> Opening | None:
        """Not in an inner suite, whose title sets a scene, nor with a `given` whose type refuses the history."""
        opening = text.opening(own)
        if opening is None or len(opening.indent) > len(self.style.indent):
            return None
        emitted = {step.name for one in own for step in one.then}
        is_narrow = self._type_arguments(self.style) and not re.search(r"DeciderSpecification\s*\.for<", source)
        return None if is_narrow and any(event["type"] not in emitted for event in find.given) else opening

    def _type_arguments(self, style: Style) -> str:
        decider = self._decider
        names = decider.members["decide"], decider.members["evolve"]
        if not style.is_typed or decider.evolve is None or not all(re.fullmatch(r"[\w$.]+", name) for name in names):
            return ""
        return type_arguments(style, *names, decider.decide.node, decider.evolve.node)

    def _setup(self, style: Style) -> str:
        options = style.object(self._decider.members)
        return f"const given = DeciderSpecification.for{self._type_arguments(style)}({options}){style.semicolon}"
