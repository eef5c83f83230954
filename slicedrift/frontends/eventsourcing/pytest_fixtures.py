"""The values of pytest's fixtures, from a test's classes, its module and the `conftest.py` files above it."""

from collections import defaultdict
from collections.abc import Iterator

from slicedrift.core.paths import folders_above, join
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.inheritance import lineage
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    Constructed,
    Evaluated,
    Namespace,
    Opaque,
    Overloads,
    Passed,
)
from slicedrift.languages.common.form import Constant
from slicedrift.languages.common.program import Annotation, Annotations, Routine, annotation_named


class PytestFixtures:
    """The fixtures of one test. Each is worked out once."""

    def __init__(self, run: Evaluator, module: Namespace, instance: Constructed | None) -> None:
        self._run = run
        self._instance = instance
        self._values: dict[str, Evaluated] = {}
        classes = lineage(run, instance.of) if instance and instance.of else []
        self._by_name: dict[str, list[tuple[Routine, Namespace, Annotation]]] = defaultdict(list)
        """Those that are not yet worked out. A later one hides those before it."""
        for owner in [*_conftests(run, module), module, *reversed(classes)]:
            for routine, *_ in owner.members.routines.values():
                if mark := annotation_named(routine.annotations, "fixture"):
                    self._by_name[str(mark.literal("name") or routine.name)].append((routine, owner, mark))

    def start(self, parameters: dict[str, Evaluated], marks: Annotations) -> None:
        """A parameter of the test hides a fixture of its name."""
        self._values.update(parameters)
        for name, fixtures in list(self._by_name.items()):
            if any(mark.literal("autouse") for _, _, mark in fixtures):
                self._value(name)
        for argument in (one for mark in marks if mark.name == "usefixtures" for one in mark.arguments):
            if isinstance(argument.value, Constant):
                self._value(str(argument.value.value))

    def call(self, routine: Routine, owner: Namespace) -> Evaluated:
        """With a fixture for each of its parameters."""
        is_a_method = owner.declared is not None and not annotation_named(routine.annotations, "staticmethod")
        wanted = routine.parameters[is_a_method:]
        named = {one.name: self._value(one.name) for one in wanted if one.default is None and not one.collects}
        return self._run.call(
            Overloads([(routine, owner)], self._instance if is_a_method else ABSENT), Passed([], named)
        )

    def _value(self, name: str) -> Evaluated:
        if name not in self._values:
            if not self._by_name[name]:
                return Opaque(f"the fixture `{name}` is not declared where it can be seen")
            # If it asks for its own name, it gets the one that it hides.
            routine, owner, _ = self._by_name[name].pop()
            self._values[name] = self.call(routine, owner)
        return self._values[name]


def _conftests(run: Evaluator, module: Namespace) -> Iterator[Namespace]:
    """Outermost first."""
    for folder in sorted({"", *folders_above(module.file.path)}, key=len):
        path = join(folder, "conftest.py")
        if run.code_files.exists(path) and (file := run.code_files.referred_to(path)):
            yield run.namespace_of(file)
