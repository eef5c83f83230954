"""The slices that tests imply where the model has none."""

from collections.abc import Mapping

from slicedrift.core.files import base_name, is_within, join, parent
from slicedrift.core.jsonio import digest
from slicedrift.core.model import DEFAULT_CONTEXT, Model, Slice, State
from slicedrift.core.names import name_key, stem
from slicedrift.core.steps import Scenario
from slicedrift.core.test_paths import tested_name
from slicedrift.design.index import safe_name
from slicedrift.drift.placement import home_folders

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


class Undesigned:
    def __init__(self, model: Model, context_hints: Mapping[str, str]) -> None:
        self._model = model
        self._hints = {name_key(name): context for name, context in context_hints.items()}
        self._contexts: dict[str, tuple[str, str]] = {}
        """Each known context's name, and its folder."""
        for slice_ in model.slices:
            in_tree = is_within(slice_.folder, model.tree) and parent(slice_.folder) != model.tree
            if name_key(slice_.context):
                folder = parent(slice_.folder) if in_tree else join(model.tree, safe_name(slice_.context))
                self._contexts.setdefault(name_key(slice_.context), (slice_.context, folder))

    def id_for(self, path: str) -> str:
        return f"GENERATED-SLICE-{digest(stem(name_key(implied_name(path))), self._context_on(path))}"

    def slice_for(self, scenarios: list[Scenario]) -> Slice:
        """For scenarios that have one `id_for`, in the order of their files."""
        path = scenarios[0].file
        name = implied_name(path)
        context = self._context_on(path) or self._hinted(scenarios) or self._aggregate(scenarios) or DEFAULT_CONTEXT
        context, folder = self._contexts.get(name_key(context), (context, join(self._model.tree, safe_name(context))))
        return Slice(
            self.id_for(path), f"slice: {name}", context, join(folder, safe_name(name.lower())), State.UNDESIGNED
        )

    def _context_on(self, path: str) -> str | None:
        keys = map(name_key, reversed(path.split("/")[:-1]))
        return next((key for key in keys if key in self._contexts), None)

    def _hinted(self, scenarios: list[Scenario]) -> str | None:
        names = {name_key(name) for scenario in scenarios for step in scenario.steps for name in step.metadata}
        return next((context for name, context in self._hints.items() if name in names), None)

    def _aggregate(self, scenarios: list[Scenario]) -> str | None:
        steps = (step for scenario in scenarios for step in scenario.steps)
        named = [e.aggregate for step in steps for e, _ in self._model.elements.find(step.name) if e.aggregate]
        return max(sorted(set(named)), key=named.count, default=None)
