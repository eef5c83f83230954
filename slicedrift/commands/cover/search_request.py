"""All that the search is told about a decider."""

from typing import Any, NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.plain_messages import message_for_step, plain_messages
from slicedrift.commands.cover.search_process import SearchProcess
from slicedrift.commands.cover.shapes import Json, shape_of
from slicedrift.commands.cover.source_constants import constants_in
from slicedrift.commands.cover.spec_inputs import SpecInput, spec_inputs
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.drift.judgement import Judgement
from slicedrift.toolchain.coverage_reports import Coverage


class SearchContext(NamedTuple):
    """What the searches of all deciders in a run share."""

    code: Codebase
    judgement: Judgement
    types: MessageTypes
    process: SearchProcess
    worktree: Worktree
    seed: int
    reached: set[str]
    """The blocks of code that the kept tests reach."""


class SearchRequest(NamedTuple):
    """What is sent to Node for one decider, and the parts of it that are needed to read the answer."""

    body: dict[str, Any]
    plain: dict[str, Json]
    """A plain and valid message of each type."""
    specs: list[SpecInput]


def search_request(
    context: SearchContext, target: Decider, helpers: list[Decider], coverage: Coverage
) -> SearchRequest:
    """`helpers` are the other deciders that may make the target's histories."""
    code, types, names = context.code, context.types, context.process.names
    deciders = [target, *helpers]
    plain = plain_messages(code, types, _described_messages(types, deciders), target)
    specs = spec_inputs(types, plain, target, context.judgement.verdicts)
    numbers, texts = constants_in(code, target.files, context.seed)
    body = {
        "target": names[target],
        "deciders": {
            names[decider]: {"commands": types.commands[decider], "events": types.events[decider]}
            for decider in deciders
        },
        "ignoredEvents": types.ignored_events(target),
        "seed": context.seed,
        "shapes": {name: shape_of(types.type_of(name), name) for name in plain},
        "plain": plain,
        "numbers": numbers,
        "texts": [text for text in texts if text not in types.messages],
        "scenarios": _inputs_of_tests(types, plain, target),
        "specs": [{"given": spec.given, "when": spec.when, "blanks": spec.blanks} for spec in specs],
        "missedLines": {str(code.project.root / path): coverage.missed_lines(path) for path in target.files},
    }
    return SearchRequest(body, plain, specs)


def _described_messages(types: MessageTypes, deciders: list[Decider]) -> list[str]:
    names = [name for decider in deciders for name in types.commands[decider] + types.events[decider]]
    return [name for name in dict.fromkeys(names) if name in types.messages]


def _inputs_of_tests(types: MessageTypes, plain: dict[str, Json], decider: Decider) -> list[Json]:
    inputs = []
    for scenario in decider.scenarios:
        if all(step.name in plain for step in scenario.given + scenario.when):
            steps = scenario.given + scenario.when[:1]
            *given, when = [message_for_step(types, plain[step.name], step) for step in steps]
            inputs.append({"given": given, "when": when})
    return inputs
