"""Each shape passes against wrong code under real Emmett, and is flagged. Its corrected twin does neither."""

import json
import subprocess

import pytest

from tests.audit.auditing import rules_by_file
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import node_modules

BIKES = """
import { IllegalStateError, inMemoryProjection } from '@event-driven-io/emmett';
const wrong = process.env.CODE === 'wrong';
export const initialState = () => ({});
export const evolve = (state) => state;
export const decide = ({ type, data }) => {
  if (data.hours > 24) throw wrong ? new TypeError('fee is not a function') : new IllegalStateError('Too long');
  if (type === 'RentPair') return [{ type: 'Rented', data: { bike: 1 } }, { type: wrong ? 'Locked' : 'Rented', data: { bike: 2 } }];
  const at = new Date(wrong ? 0 : 5000);
  return { type: 'Rented', data: { fee: wrong ? 1 : 9, at, extras: wrong ? ['bell'] : [], rates: new Map([['hour', wrong ? 1 : 3]]) } };
};
export const lock = async () => { if (!wrong) throw new IllegalStateError('Rented out') };
export const projection = inMemoryProjection({
  canHandle: ['Rented'],
  handle: async (events, { database }) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    await database.collection('bikes').insertOne({ _id: 'b1', fee: wrong ? 1 : 9 });
  },
});
"""
TEST = """
import { DeciderSpecification, IllegalStateError, InMemoryProjectionSpec, assertRejects, eventInStream, expectInMemoryDocuments } from '@event-driven-io/emmett';
import { expect, it } from 'vitest';
import { decide, evolve, lock, initialState, projection } from './bikes';
const given = DeciderSpecification.for({ decide, evolve, initialState });
const view = InMemoryProjectionSpec.for({ projection });
const rent = { type: 'Rent', data: { hours: 3 } };
const pair = { type: 'RentPair', data: { hours: 3 } };
const tooLong = { type: 'Rent', data: { hours: 25 } };
const rented = eventInStream('b1', { type: 'Rented', data: { fee: 9 } });
it('charges by the hour', async () => {
  %s;
});
"""
FEE = "given([]).when(rent).then({ type: 'Rented', data: { fee: 9 } })"
ROW = "expectInMemoryDocuments.fromCollection('bikes').withId('b1').toBeEqual({ fee: 9 })"
VIEW = "view([]).when([rented])"
REFUSAL = "given([]).when(tooLong).thenThrows(IllegalStateError, (error) => error.message === 'Too long')"
REJECTION = "await assertRejects(lock(), (error) => error instanceof IllegalStateError)"


def expecting(data):
    return f"given([]).when(rent).then({{ type: 'Rented', data: {data} }})"


def result(check):
    return f"expect(decide(rent, initialState()).data.{check}"


SHAPES = {
    "no-then": ("unfinished-chain", "given([]).when(rent)", FEE),
    "not-awaited": ("unawaited-check", f"{VIEW}.then({ROW})", f"await {VIEW}.then({ROW})"),
    "callback": ("uncalled-callback", "given([]).when(rent).then((events) => { expect(events[0].data.fee).toBe(9) })", FEE),
    "date": ("unchecked-value", expecting("{ at: new Date(5000) }"), result("at).toEqual(new Date(5000))")),
    "map": ("unchecked-value", expecting("{ rates: new Map([['hour', 3]]) }"), result("rates.get('hour')).toBe(3)")),
    "no-data": ("empty-expectation", expecting("{}"), FEE),
    "empty-list": ("empty-expectation", expecting("{ extras: [] }"), result("extras).toEqual([])")),
    "twice": (
        "repeated-expectation",
        "const first = { type: 'Rented', data: { bike: 1 } }; given([]).when(pair).then([first, first])",
        "given([]).when(pair).then([{ type: 'Rented', data: { bike: 1 } }, { type: 'Rented', data: { bike: 2 } }])",
    ),
    "any-throw": ("any-error", "given([]).when(tooLong).thenThrows()", REFUSAL),
    "any-error": ("any-error", "given([]).when(tooLong).thenThrows(Error)", REFUSAL),
    "rejects": ("idle-assertion", "await assertRejects(lock())", REJECTION),
    "rejects-any": ("idle-assertion", "await assertRejects(lock(), (error) => error instanceof Error)", REJECTION),
    "idle-callback": (
        "no-assertion",
        f"await {VIEW}.then(async ({{ database }}) => {{ await database.collection('bikes').findOne() }})",
        f"await {VIEW}.then(async ({{ database }}) => {{ expect((await database.collection('bikes').findOne()).fee).toBe(9) }})",
    ),
    "wrapped-helper": ("idle-assertion", f"await {VIEW}.then(async () => {ROW})", f"await {VIEW}.then({ROW})"),
    "no-matcher": ("idle-assertion", result("fee === 9)"), result("fee).toBe(9)")),
    "vague": ("vague-matcher", result("fee).toBeTruthy()"), result("fee).toBe(9)")),
}  # fmt: skip


@pytest.fixture(scope="module")
def bikes(tmp_path_factory, restaurant):
    folder = tmp_path_factory.mktemp("bikes")
    (folder / "node_modules").symlink_to(node_modules())
    project = ScratchProject(folder / "project")
    (project.root / "node_modules").symlink_to(restaurant / "node_modules")
    project.write("package.json", {"type": "module"})
    project.write("bikes.ts", BIKES)
    for name, (_, weak, twin) in SHAPES.items():
        project.write(f"{name}.test.ts", TEST % weak)
        project.write(f"{name}.twin.test.ts", TEST % twin)
    return project


@pytest.fixture(scope="module")
def passing(bikes):
    """The files that pass, for the right code and the wrong."""

    def run(code):
        # The files share no state, and loading Emmett anew for each would take most of the time.
        vitest = ["node", str(node_modules() / "vitest/vitest.mjs"), "run", "--reporter=json", "--no-isolate"]
        done = subprocess.run(["env", f"CODE={code}", *vitest], cwd=bikes.root, capture_output=True, timeout=300)
        files = json.loads(done.stdout)["testResults"]
        return {file["name"].rpartition("/")[2] for file in files if file["status"] == "passed"}

    return {code: run(code) for code in ("right", "wrong")}


@pytest.mark.parametrize("name", SHAPES)
def test_only_the_twin_notices_wrong_code(passing, name):
    assert f"{name}.test.ts" in passing["wrong"]
    assert f"{name}.twin.test.ts" in passing["right"] - passing["wrong"]


def test_each_shape_is_flagged_and_no_twin(bikes):
    assert rules_by_file(bikes) == {f"{name}.test.ts": [rule] for name, (rule, _, _) in SHAPES.items()}
