"""The slices that tests imply where the model has none."""

from collections.abc import Mapping
from functools import cached_property

from slicedrift.core.jsonio import digest
from slicedrift.core.model import DEFAULT_CONTEXT, Model, Slice, State
from slicedrift.core.names import key_for_an_id, name_key
from slicedrift.core.paths import base_name, is_within, join, parent
from slicedrift.core.steps import Scenario
from slicedrift.design.index import safe_name
from slicedrift.drift.placing.placer import home_folders
from slicedrift.frontends.registry import tested_name

_SAYS_NOTHING = frozenset(
    """index main decide decider deciders evolve command commands commandhandler handler handlers event events
    projection projections readmodel view workflow processor businesslogic logic domain slice spec specs specification
    test tests unit integration""".split()  # noqa: SIM905
)


def implied_name(path: str) -> str:
    """The file's name, or its folder's where that says nothing."""
    name = tested_name(path)
    if name_key(name) in _SAYS_NOTHING or not name_key(name):
        return base_name(home_folders(path)[-1]) or name
    return name


class ImpliedSlices:
    """Gives the tests that fit no slice of the model a slice of their own: its id, title, context and folder."""

    def __init__(self, model: Model, context_hints: Mapping[str, str]) -> None:
        self._model = model
        self._hints = {name_key(name): context for name, context in context_hints.items()}

    @cached_property
    def _contexts(self) -> dict[str, tuple[str, str]]:
        """Each known context's name and its folder, by its key."""
        tree = self._model.tree
        contexts: dict[str, tuple[str, str]] = {}
        for slice_ in self._model.slices:
            key = name_key(slice_.context)
            if key and key not in contexts:
                has_context_folder = is_within(slice_.folder, tree) and parent(slice_.folder) != tree
                folder = parent(slice_.folder) if has_context_folder else join(tree, safe_name(slice_.context))
                contexts[key] = slice_.context, folder
        return contexts

    @cached_property
    def _taken_folders(self) -> set[str]:
        return {slice_.folder for slice_ in self._model.slices}

    def id_for(self, path: str) -> str:
        return f"GENERATED-SLICE-{digest(key_for_an_id(implied_name(path)), self._context_on(path))}"

    def slice_for(self, scenarios: list[Scenario], written_before: Slice | None) -> Slice | None:
        """For scenarios that have one `id_for`, in the order of their files. None where they have no steps to go by."""
        counted = [scenario for scenario in scenarios if scenario.counts]
        with_steps = [scenario for scenario in counted if scenario.steps]
        # Its context may have come from steps that cannot be read now, so it stays where it was.
        if written_before and any(scenario.problem or not with_steps for scenario in counted):
            return self._in_a_free_folder(written_before)
        if not with_steps:
            return None
        return self._in_a_free_folder(self._new_slice(with_steps))

    def _new_slice(self, scenarios: list[Scenario]) -> Slice:
        path = scenarios[0].file
        name = implied_name(path)
        context = self._context_on(path) or self._hinted(scenarios) or self._aggregate(scenarios) or DEFAULT_CONTEXT
        as_new_context = context, join(self._model.tree, safe_name(context))
        context, context_folder = self._contexts.get(name_key(context), as_new_context)
        folder = join(context_folder, safe_name(name.lower()))
        return Slice(self.id_for(path), (f"slice: {name}",), context, folder, State.UNDESIGNED)

    def _in_a_free_folder(self, slice_: Slice) -> Slice:
        while slice_.folder in self._taken_folders:
            slice_ = slice_._replace(folder=f"{slice_.folder}-undesigned")
        return slice_

    def _context_on(self, path: str) -> str | None:
        keys = map(name_key, reversed(path.split("/")[:-1]))
        return next((key for key in keys if key in self._contexts), None)

    def _hinted(self, scenarios: list[Scenario]) -> str | None:
        names = {name_key(name) for scenario in scenarios for step in scenario.steps for name in step.metadata}
        return next((context for name, context in self._hints.items() if name in names), None)

    def _aggregate(self, scenarios: list[Scenario]) -> str | None:
        steps = (step for scenario in scenarios for step in scenario.steps)
        elements = (element for step in steps for element, _ in self._model.elements.find(step.name))
        named = [element.aggregate for element in elements if element.aggregate]
        return max(sorted(set(named)), key=named.count, default=None)
