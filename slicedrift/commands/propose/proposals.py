"""Which drift the board would take as a new scenario, and why it would not take the rest."""

from collections.abc import Iterable

from slicedrift.commands.propose.board_scenarios import board_scenario
from slicedrift.core.model import State
from slicedrift.core.names import title_key
from slicedrift.core.steps import Kind, Scenario
from slicedrift.drift.code_slice.entries import Json
from slicedrift.drift.pairing.pair import Pair
from slicedrift.drift.verdict import Verdict


def proposals(verdicts: Iterable[Verdict]) -> Json:
    return {"slices": [_of_slice(verdict) for verdict in verdicts if verdict.drift]}


def _of_slice(verdict: Verdict) -> Json:
    keys = verdict.slice.keys
    taken_titles = {title_key(spec.title, keys): "the board has" for spec in verdict.specs}
    scenarios = []
    blocked = []
    for pair in verdict.drift:
        test = pair.scenario
        reason = _why_it_needs_an_edit(verdict, pair) or _why_its_steps_are_refused(verdict, test)
        if reason is None and (owner := taken_titles.get(title_key(test.title, keys))):
            reason = f"The board refuses a repeated title, and {owner} a scenario with this one. Retitle the test."
        if reason:
            blocked.append({"title": test.title, "reason": reason, "file": test.file, "line": test.line})
        else:
            scenarios.append(board_scenario(verdict, test))
            taken_titles[title_key(test.title, keys)] = "this proposal has"
    return {"id": verdict.slice.id, "title": verdict.slice.title, "scenarios": scenarios, "blocked": blocked}


def _why_it_needs_an_edit(verdict: Verdict, pair: Pair) -> str | None:
    if verdict.slice.state is not State.DESIGNED:
        return "The board has no such slice. Design it there, and export it."
    if pair.spec:
        return f"It departs from the spec '{pair.spec.title}' (id {pair.spec.id}). Change that spec, or the test."
    if pair.storyline:
        return f"It departs from the storyline '{pair.storyline.title}'. Change that storyline, or the test."
    if pair.scenario.problem:
        return f"It cannot be read: {pair.scenario.problem}."
    return None


def _why_its_steps_are_refused(verdict: Verdict, test: Scenario) -> str | None:
    for step in (step for step in test.steps if step.kind is not Kind.ERROR):
        element = verdict.vocabulary.element(step)
        if element is None or not element.id:
            return f"The board lacks the element {step.name}. Add it there, and export the slice again."
    if any(step.kind is not Kind.EVENT for step in test.given):
        return "The board takes only events in `given`."
    if [step.kind for step in test.when] not in ([], [Kind.COMMAND]):
        return "The board takes at most one command in `when`, and no event."
    if any(step.kind is Kind.COMMAND for step in test.then):
        return "The board takes no command in `then`."
    return None
