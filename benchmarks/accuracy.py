"""How many seeded edits to the fixtures `check` notices, and how many harmless ones it takes for drift."""

import random
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import slicedrift
from benchmarks import edits, source_edits
from benchmarks.edits import Edit, Subject
from slicedrift.core.steps import Kind, Steps
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.languages.typescript.syntax import parse

CHECKOUT = Path(__file__).resolve().parents[1]
PROJECTS = ("fixtures/restaurant", "fixtures/library", "fixtures/ferry")
SEED = 1


class Trial(NamedTuple):
    kind: str
    is_harmless: bool
    is_noticed: bool
    """It brought an error or a warning that was not there before."""
    about: str
    is_of_source: bool


def trials(scratch: Path) -> Iterator[Trial]:
    chance = random.Random(SEED)
    for folder in (*PROJECTS, ".slices-example"):
        shutil.copytree(CHECKOUT / folder, scratch / folder, ignore=shutil.ignore_patterns("node_modules"))
    for root in (scratch / project for project in PROJECTS):
        before = slicedrift.check(root)
        of_tests = [(*one, False) for one in _edits(root, before, chance)]
        of_source = [(*one, True) for one in _source_edits(root, before, random.Random(SEED))]
        for path, about, edit, is_harmless, is_of_source in of_tests + of_source:
            original = (root / path).read_bytes()
            if edit.text.encode() != original:
                (root / path).write_bytes(edit.text.encode())
                after = slicedrift.check(root)
                (root / path).write_bytes(original)
                if not after.complete or after.judgements[0].source.code.broken_files:
                    raise SystemExit(f"The edit '{edit.kind}' broke {path}, so it measures nothing.")
                yield Trial(edit.kind, is_harmless, bool(_alarms(after) - _alarms(before)), about, is_of_source)


def _alarms(analysis: slicedrift.Analysis) -> Counter[object]:
    """Without titles, as an edit may reword one."""
    raised = (finding for finding in analysis.findings if finding.severity != "note")
    return Counter((finding.rule, finding.slice_id, finding.spec) for finding in raised)


def _edits(root: Path, analysis: slicedrift.Analysis, chance: random.Random) -> Iterator[tuple[str, str, Edit, bool]]:
    for result in analysis.slices:
        pairs = result.verdict.pairs
        design = (root / result.design).read_text() if result.design else None
        for pair in (pair for pair in pairs if pair.result is Result.IN_SYNC):
            path, title = pair.scenario.file, pair.scenario.title
            subject = Subject((root / path).read_bytes(), pair.scenario, _designed(pair), _other_errors(pair, pairs))
            for make in (*edits.CLAIMS, *edits.HARMLESS):
                yield from ((path, title, edit, make in edits.HARMLESS) for edit in make(subject, chance))
            for edit in edits.changed_specs(design, pair.spec.id, pair.spec.then) if pair.spec else ():
                yield result.design, title, edit, False
        for path in sorted({pair.scenario.file for pair in pairs}):
            yield from ((path, path, edit, True) for edit in edits.restyled_tests((root / path).read_text(), chance))
        if design:
            yield from ((result.design, result.design, edit, True) for edit in edits.restyled_designs(design))


def _source_edits(
    root: Path, analysis: slicedrift.Analysis, chance: random.Random
) -> Iterator[tuple[str, str, Edit, bool]]:
    compared = analysis.judgements[0].source
    types = [type_.declared for element in compared.elements for type_ in element.types]
    events = sorted({type_.name for type_ in types if type_.kind is Kind.EVENT})
    paths = {type_.file for type_ in types} | {handler.file for flow in compared.flows for handler in flow.handlers}
    for path in sorted(paths):
        text = (root / path).read_bytes()
        source = source_edits.Source(text, parse(text, path), {type_.type_name for type_ in types}, events)
        for make in (*source_edits.CHANGES, *source_edits.HARMLESS):
            yield from ((path, path, edit, make in source_edits.HARMLESS) for edit in make(source, chance))


def _designed(pair: Pair) -> Steps:
    if pair.spec:
        return pair.spec.then
    return tuple(beat for beat in pair.storyline.beats if beat.kind is Kind.READMODEL)


def _other_errors(pair: Pair, pairs: list[Pair]) -> list[str]:
    others = (other.scenario for other in pairs if other is not pair and other.result is Result.IN_SYNC)
    return [text for scenario in others for step in scenario.then for text in step.texts]
