"""Projects of any size, for timing.

A slice has a test file of about 5 kB with six scenarios, a source file, and a design of about 19 kB. Every third
slice is a view. Every tenth design lacks its last spec, so that slice drifts.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

FIELDS = {"parcelId": "UUID", "recipient": "String", "weight": "Int", "postage": "Decimal", "handedInAt": "DateTime"}
PARCEL = "5d2c8e1a-7b3f-4c69-a0d4-91e6f3b27c8"

Json = dict[str, Any]


class Slice(NamedTuple):
    number: int
    scenarios: int = 6

    @property
    def is_view(self) -> bool:
        return self.number % 3 == 2

    @property
    def name(self) -> str:
        return f"{'Track' if self.is_view else 'Send'}{_depot(self.number)}"

    @property
    def event(self) -> str:
        return f"{_depot(self.number - self.is_view)}Sent"

    @property
    def context(self) -> str:
        return f"Region {self.number // 50}"

    @property
    def design_path(self) -> str:
        return f".slices/{self.context}/{self.name.lower()}/slice.json"

    @property
    def test_path(self) -> str:
        return f"src/slices/{self.name}/{self.name}.test.ts"


def _depot(number: int) -> str:
    return "Box" + f"{number:05d}".translate(str.maketrans("0123456789", "klmnopqrst"))


def _element(kind: str, title: str, *causes: tuple[str, str]) -> Json:
    """`causes` are the kind and title of each element with an arrow to it."""
    arrows = [{"id": f"id-{other}", "type": "INBOUND", "title": other, "elementType": of} for of, other in causes]
    fields = [{"name": name, "type": type_, "subfields": [], "cardinality": "Single"} for name, type_ in FIELDS.items()]
    return {"id": f"id-{title}", "title": title, "type": kind, "fields": fields, "dependencies": arrows}


def _step(kind: str, title: str, weight: int, index: int = 0) -> Json:
    fields = [{"name": n, "type": type_, "example": str(weight) * (n == "weight")} for n, type_ in FIELDS.items()]
    about = {"id": f"s{index}", "title": title, "type": f"SPEC_{kind}", "index": index}
    return about | {"fields": fields, "linkedId": f"id-{title}"}


def _spec(slice_: Slice, case: int, title: str) -> Json:
    then = _step("READMODEL", slice_.name, case + 1) if slice_.is_view else _step("EVENT", slice_.event, case + 1)
    return {
        "id": f"spec-{slice_.number}-{case}",
        "title": title.format(case),
        "comments": [],
        "linkedId": f"link-{slice_.number}-{case}",
        "given": [_step("EVENT", slice_.event, index + 1, index) for index in range(case % 3 + 1)],
        "when": [] if slice_.is_view else [_step("COMMAND", slice_.name, case + 1)],
        "then": [{"id": "e", "title": "Error-Case", "type": "SPEC_ERROR"} if case % 2 and not slice_.is_view else then],
    }


def design(slice_: Slice, specs: int, title: str = "spec: case {}") -> str:
    document = {
        "id": f"slice-{slice_.number}",
        "title": f"slice: {slice_.name}",
        "context": slice_.context,
        "status": "Done",
        "sliceType": "STATE_VIEW" if slice_.is_view else "STATE_CHANGE",
        "commands": [] if slice_.is_view else [_element("COMMAND", slice_.name)],
        "events": [] if slice_.is_view else [_element("EVENT", slice_.event, ("COMMAND", slice_.name))],
        "readmodels": [_element("READMODEL", slice_.name, ("EVENT", slice_.event))] if slice_.is_view else [],
        "specifications": [_spec(slice_, case, title) for case in range(specs)],
    }
    return json.dumps(document, indent=2)


def _view_test(case: int, history: str) -> str:
    return f"""
  it('spec: case {case}', async () => {{
    const parcelId = '{PARCEL}{case % 10}';
    const listsParcel: PostgreSQLProjectionAssert = async ({{ connectionString }}) => {{
      const db = knex({{ client: 'pg', connection: connectionString }});
      try {{
        const rows = await db('parcels').withSchema('public').where({{ parcel_id: parcelId }}).select('*');
        assert.strictEqual(rows.length, 1, 'the parcel is listed once');
        assert.strictEqual(rows[0].parcelId, parcelId);
        assert.strictEqual(rows[0].recipient, 'Recipient 1');
        assert.strictEqual(rows[0].weight, {case + 1});
      }} finally {{
        await db.destroy();
      }}
    }};

    await given([{history}])
      .when([])
      .then(listsParcel);
  }});
"""


def _decider_test(slice_: Slice, case: int, history: str) -> str:
    data = "".join(f"\n          {name}: command.data.{name}," for name in FIELDS)
    event = (
        f"{{\n        type: '{slice_.event}',\n        data: {{{data}\n        }},\n        metadata: {{}},\n      }}"
    )
    refusal = f"thenThrows((error: Error) => error.message === 'Case {case} is refused')"
    return f"""
  it('spec: case {case}', () => {{
    const parcelId = '{PARCEL}{case % 10}';
    const command: {slice_.name}Command = {{
      type: '{slice_.name}',
      data: {{
        parcelId,
        recipient: `Recipient ${{{case} + 1}}`,
        weight: {case + 1},
        postage: {case}.5,
        handedInAt: '2026-03-1{case % 10}T08:00:00Z',
      }},
      metadata: {{ now: new Date() }},
    }};

    given([{history}])
      .when(command)
      .{refusal if case % 2 else f"then([{event}])"};
  }});
"""


def _factory(slice_: Slice, name: str) -> str:
    return f"""const {name} = (weight: number, parcelId = '{PARCEL}f') => ({{
  type: '{slice_.event}' as const,
  data: {{ parcelId, recipient: 'Recipient 1', weight, postage: 4.95, handedInAt: '2026-03-01T07:00:00Z' }},
  metadata: {{ streamName: `parcel-${{parcelId}}` }},
}});"""


def tests(slice_: Slice, through_barrel: bool = False) -> str:
    factory = _factory(slice_, "sent")
    if through_barrel:
        factory = f"import {{ sentFor{slice_.name} as sent }} from '../../fixtures';"
    cases = []
    for case in range(slice_.scenarios):
        history = ", ".join(f"sent({index + 1})" for index in range(case % 3 + 1))
        cases.append(_view_test(case, history) if slice_.is_view else _decider_test(slice_, case, history))
    kind = "PostgreSQLProjectionSpec" if slice_.is_view else "DeciderSpecification"
    names = f"{slice_.name}Projection, connectionString" if slice_.is_view else "decide, evolve, initialState"
    return f"""import assert from 'node:assert';
import {{ describe, it }} from 'node:test';
import {{ {kind} }} from '@event-driven-io/emmett{"-postgresql" * slice_.is_view}';
import {{ {names} }} from './{slice_.name}';

{factory}

describe('{slice_.name} Specification', () => {{
  const given = {kind}.for({{ {"projection: " * slice_.is_view}{names} }});
{"".join(cases)}}});
"""


def _source(slice_: Slice) -> str:
    parcel = "{ parcelId: string; recipient: string; weight: number; postage: number; handedInAt: string }"
    if slice_.is_view:
        return f"""export const connectionString = process.env.DATABASE_URL ?? '';
export type {slice_.name}ReadModel = {parcel};
export const {slice_.name}Projection = {{ canHandle: ['{slice_.event}'], async handle() {{}} }};
"""
    return f"""import type {{ Command, Event }} from '@event-driven-io/emmett';
type Parcel = {parcel};
export type {slice_.event} = Event<'{slice_.event}', Parcel>;
export type {slice_.name}Command = Command<'{slice_.name}', Parcel>;
export const initialState = () => ({{ parcels: 0 }});
export const evolve = ({{ parcels }}: {{ parcels: number }}) => ({{ parcels: parcels + 1 }});
export function decide(command: {slice_.name}Command) {{
  const {{ weight }} = command.data;
  if (weight % 2 === 0) throw new Error(`Case ${{weight - 1}} is refused`);
  return [{{ type: '{slice_.event}', data: command.data, metadata: {{}} }}];
}}
"""


def write(root: Path, path: str, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text, encoding="utf-8")


def make_project(root: Path, slices: list[Slice], spec_title: str = "spec: case {}") -> Path:
    for slice_ in slices:
        write(root, slice_.design_path, design(slice_, slice_.scenarios - (slice_.number % 10 == 0), spec_title))
        write(root, slice_.test_path, tests(slice_))
        write(root, slice_.test_path.replace(".test", ""), _source(slice_))
    entries = [
        {"id": f"slice-{s.number}", "slice": f"slice: {s.name}", "context": s.context, "folder": s.name.lower()}
        for s in slices
    ]
    write(root, ".slices/index.json", json.dumps({"slices": entries}, indent=2))
    write(root, "package.json", '{"type": "module"}\n')
    return root


def with_barrel(root: Path, slices: list[Slice]) -> Path:
    """Each slice's event factory moves to a file of its own, and all tests import theirs through one index."""
    for slice_ in slices:
        write(root, slice_.test_path, tests(slice_, through_barrel=True))
        write(root, f"src/slices/{slice_.name}/events.ts", f"export {_factory(slice_, f'sentFor{slice_.name}')}\n")
    write(root, "src/fixtures/index.ts", "".join(f"export * from '../slices/{s.name}/events';\n" for s in slices))
    return root


def with_unit_tests(root: Path, files: int) -> Path:
    """Tests with no chain and no slice, each beside the module that it tests."""
    for number in range(files):
        name = f"tariff{number}"
        cases = "".join(
            f"""
  it('charges {weight} kg', () => {{
    const parcel = {{ weight: {weight}, zone: 'inland' }};
    assert.deepEqual({name}(parcel), {{ postage: {weight * 2}, zone: 'inland' }});
  }});
"""
            for weight in range(1, 7)
        )
        imports = "import assert from 'node:assert';\nimport { describe, it } from 'node:test';\n"
        imports += f"import {{ {name} }} from './{name}';\n"
        write(root, f"src/tariffs/{name}.test.ts", f"{imports}\ndescribe('{name}', () => {{{cases}}});\n")
        module = f"export const {name} = ({{ weight, zone }}) => ({{ postage: weight * 2, zone }});\n"
        write(root, f"src/tariffs/{name}.ts", module)
    return root


def with_unpaired_tests(root: Path, slice_: Slice) -> Path:
    """One slice in which no test finds a spec: the specs have other titles, and one event more in `given`."""
    make_project(root, [slice_], spec_title="rule number {}")
    document = json.loads((root / slice_.design_path).read_text(encoding="utf-8"))
    for spec in document["specifications"]:
        spec["given"].append(_step("EVENT", "ParcelWeighed", 1, len(spec["given"])))
    write(root, slice_.design_path, json.dumps(document, indent=2))
    return root
