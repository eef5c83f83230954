"""What a test expects, however it says so."""

import pytest

from slicedrift.core.steps import Kind, Style
from tests.emmett.reading import line, outline, read_test

TOP = """
import { assertEqual, assertThatArray, assertThrows, expectInMemoryDocuments, IllegalStateError, NotFoundError } from '@event-driven-io/emmett';
import { expectPongoDocuments, expectSQL, documentExists, eventInStream, newEventsInStream } from '@event-driven-io/emmett-postgresql';
import { expectInlineReadModel, MongoDBInlineProjectionSpec } from '@event-driven-io/emmett-mongodb';
import chai from 'chai';
class Unpaid extends Error { constructor() { super('unpaid'); } }
"""


def then(ending):
    scenario = read_test(ending, TOP)
    return scenario.problem or outline(scenario.then)


@pytest.mark.parametrize(
    ("check", "title"),
    [
        ("", "Error-Case"),
        ("NotFoundError", "NotFoundError"),
        ("Unpaid", "Unpaid"),
        ("IllegalStateError, (e) => e.message === 'no'", "no"),
        ("(e) => e instanceof Unpaid", "Unpaid"),
        ("({ message }) => 'no' == message", "no"),
        ("(e) => e instanceof Unpaid && e.message.includes('no')", "no"),
        (r"(e) => /^no\.$/.test(e.message)", "no."),
        ("(e) => e.errorCode === 403", "403"),
        ("(e) => { assert.equal(e.message, 'no'); return true; }", "no"),
        ("(e) => e.message !== 'no'", "Error-Case"),
        ("(e) => e.message === `no ${u}`", "Error-Case"),
    ],
)
def test_an_error_is_titled_by_what_is_checked(check, title):
    assert then(f"given([]).when(close).thenThrows({check});") == f"!{title}"


@pytest.mark.parametrize(
    ("callback", "expected"),
    [
        ("expect(events).toEqual([closed]);", "Closed"),
        ("expect(events).toHaveLength(0);", ""),
        ("assert.equal(events[0].type, 'Closed'); assert.equal(events[0].data.tip, 2);", "Closed{tip: 2}"),
        ("const [a, b] = events; assertEqual('Paid', a.type); expect(b).toMatchObject(closed);", "Paid, Closed"),
        ("expect(events.map((e) => e.type)).toEqual(['Paid', 'Closed']);", "Paid, Closed"),
        ("const e = events.find((e) => e.type === 'Closed'); expect(e?.data.tip).toBe(2);", "Closed{tip: 2}"),
        ("return events.some((e) => e.type === 'Closed');", "Closed"),
        ("expect(events).toContainEqual(expect.objectContaining({ type: 'Closed' }));", "Closed"),
        ("assertThatArray(events).containsElements([closed]);", "Closed"),
        ("expect(events).toHaveLength(1);", "its assertions name no event"),
        ("expect(events).not.toEqual([closed]);", "its assertions name no event"),
        ("expect(events).toEqual([closed, u]);", "`then` cannot be worked out: `u` is known only at run time"),
        (
            "expect(events).toEqual([closed, { type: u }]);",
            "`then` cannot be worked out: `u` is known only at run time",
        ),
    ],
)
def test_a_callback_has_the_events_that_it_asserts(callback, expected):
    assert then(f"given([]).when(close).then((events) => {{ {callback} }});") == expected


@pytest.mark.parametrize(
    ("callback", "expected"),
    [
        (
            "const rows = await db('tabs').where({ id: 1 }); assert.equal(rows.length, 1); assert.equal(rows[0].total, 5);",
            "{total: 5}",
        ),
        ("const row = await db('tabs').first(); assert.ok(row); assert.equal(Number(row!.total), 5);", "{total: 5}"),
        (
            "const { rows: [row], rowCount } = await pool.query('q'); expect(rowCount).toBe(1); expect(row).toMatchObject({ total: 5 });",
            "{total: 5}",
        ),
        (
            "const { data, error } = await supabase.from('tabs').select().single(); expect(error).toBeNull(); expect(data?.total).toBe(5);",
            "{total: 5}",
        ),
        (
            "const rows = await load(); expect(rows).toEqual([{ total: 5 }, { total: expect.any(Number) }]);",
            "{total: 5} {total: ?}",
        ),
        ("const rows = await load(); assert.deepEqual(rows.map((row) => row.total), [5, 6]);", "{total: 5} {total: 6}"),
        ("for (const row of await load()) assert.equal(row.total, 5);", "{total: 5}"),
        (
            "const row = await load(); assert.deepEqual(JSON.parse(row.items), ['a']); assert.equal(row.guest.name, 'Al');",
            "{items: [a], guest: {name: Al}}",
        ),
        ("const row = await load(); assert.strictEqual(row.a, null); expect(row.b).toBeNull();", "{a: null, b: null}"),
        (
            "const row = await load(); assert.ok(!row.a); expect(row.b).toBeFalsy(); expect(row.c).toBeGreaterThan(1);",
            "{a: ?, b: ?, c: ?}",
        ),
        ("await expect(load()).resolves.toHaveProperty('guest.name', 'Al');", "{guest: {name: Al}}"),
        ("chai.expect(await load()).to.have.property('total').that.equals(5);", "{total: 5}"),
        ("expect(await load()).to.deep.include({ total: 5 });", "{total: 5}"),
        ("t.assert.strictEqual((await load()).total, 5);", "{total: 5}"),
        ("await load().then((rows) => expect(rows[0].total).toBe(5));", "{total: 5}"),
        ("return (await load()).total === 5;", "{total: 5}"),
        ("assert.equal(parseFloat((await load()).total), 5.5);", "{total: 5.5}"),
        ("expect((await load()).filter((row) => row.late)).toHaveLength(0);", "unsaid"),
        ("assert.equal((await load()).length, 0);", "no rows"),
        ("assert.deepEqual((await pool.query('q')).rows, []);", "no rows"),
        ("expect(await load()).toBeUndefined();", "no rows"),
        ("const { data } = await load(); expect(data).toBeNull();", "no rows"),
        ("expect(await load()).to.be.an('array').that.is.empty;", "no rows"),
        ("expect(await load()).not.toBeNull();", "some rows"),
        ("expect(await load()).not.toHaveLength(0);", "some rows"),
        ("expect(await load()).toHaveLength(2);", "some rows"),
        ("expectPongoDocuments.fromCollection('tabs').withId('1').toBeEqual({ total: 5 });", "it asserts nothing"),
    ],
)
def test_a_view_has_the_fields_that_it_asserts(callback, expected):
    assert then(f"await view([opened]).when([]).then(async () => {{ {callback} }});") == expected


@pytest.mark.parametrize(
    ("helper", "expected"),
    [
        ("expectPongoDocuments.fromCollection<Tab>('tabs').withId('1').toBeEqual({ total: 5 })", "{total: 5}"),
        (
            "expectPongoDocuments.fromCollection('tabs').matching({ a: 1 }).toBeTheSame([{ total: 5 }, { total: 6 }])",
            "{total: 5} {total: 6}",
        ),
        ("expectPongoDocuments.fromCollection('tabs').matching({}).toHaveCount(0)", "no rows"),
        ("expectPongoDocuments.fromCollection('tabs').withId('1').notToExist()", "no rows"),
        ("expectPongoDocuments.fromCollection('tabs').withId('1').toExist()", "some rows"),
        ("expectInMemoryDocuments.fromCollection('tabs').withId('1').toBeEqual({ total: 5 })", "{total: 5}"),
        ("expectInlineReadModel.withName('tabs').toHave({ total: 5 })", "{total: 5}"),
        ("expectInlineReadModel.toMatch((tab) => tab.total === 5)", "{total: 5}"),
        ("expectSQL.query(sql`q`).resultRows.toBeTheSame([])", "no rows"),
        ("documentExists({ total: 5 }, { inCollection: 'tabs', withId: '1' })", "{total: 5}"),
    ],
)
def test_document_helpers(helper, expected):
    assert then(f"await view([opened]).when([]).then({helper});") == expected


@pytest.mark.parametrize(
    "start",
    [
        "view([eventInStream('s', opened)]).when(newEventsInStream('s', [closed]), { numberOfTimes: 2 })",
        "MongoDBInlineProjectionSpec.for({ projection: Tabs })({ streamName: 's', events: [opened] }).when([closed])",
    ],
)
def test_a_view_takes_its_events_from_given_and_when(start):
    scenario = read_test(f"await {start}.thenThrows();", TOP)
    assert (line(scenario), scenario.projection) == ("Opened, Closed |  | !Error-Case", "Tabs")


def test_a_workflow_mixes_commands_and_events():
    scenario = read_test("WorkflowSpecification.for(flow)([]).when(opened).then([close, { ...close, kind: 'Event' }]);")
    assert (scenario.style, [step.kind for step in scenario.steps]) == (
        Style.WORKFLOW,
        [Kind.EVENT, Kind.COMMAND, Kind.EVENT],
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("expect(decide(close, state)).toEqual([closed]);", "Closed"),
        ("assert.deepStrictEqual(await decide(state, close), closed);", "Closed"),
        (
            "const [event] = decide(close, state); assert.equal(event.type, 'Closed'); assert.deepEqual(event.data, { tip: 2 });",
            "Closed{tip: 2}",
        ),
        ("expect(decide(close, state)).toEqual([]);", ""),
        ("const r = decide(close, state); expect(Array.isArray(r) ? r : [r]).toEqual([closed]);", "Closed"),
        ("const r = decide(close, state); expect((Array.isArray(r) ? r[0] : r).type).toBe('Closed');", "Closed"),
        ("expect([decide(close, state)].flat()).toEqual([closed]);", "Closed"),
        ("expect([...decide(close, state)][0].type).toBe('Closed');", "Closed"),
        ("expect(() => decide(close, state)).toThrow('no');", "!no"),
        ("expect(() => decide(close, state)).toThrowError(new Unpaid());", "!unpaid"),
        ("expect(() => decide(close, state)).to.throw(Unpaid).with.property('code', 'no');", "!no"),
        ("await expect(decide(close, state)).rejects.toMatchObject({ code: 'no' });", "!no"),
        ("assert.throws(() => decide(close, state), { message: 'no' });", "!no"),
        ("assert.throws(() => decide(close, state), 'should have thrown');", "!Error-Case"),
        ("await assert.rejects(async () => decide(close, state), /no/);", "!no"),
        ("const e = assertThrows(() => decide(close, state)); assertEqual(e.message, 'no');", "!no"),
        ("try { decide(close, state); assert.fail('passed'); } catch (e) { assert.equal(e.message, 'no'); }", "!no"),
        ("try { decide(close, state); expect.unreachable(); } catch {}", "!Error-Case"),
        (
            "let error; try { decide(close, state); } catch (e) { error = e; } expect(error).toBeInstanceOf(Unpaid);",
            "!Unpaid",
        ),
    ],
)
def test_a_direct_call_to_decide(body, expected):
    scenario = read_test(f"const state = [opened].reduce(evolve, initialState()); {body}", TOP)
    assert (line(scenario), scenario.problem) == (f"Opened | Close | {expected}".strip(), None)


@pytest.mark.parametrize("start", ["tab.initialState", "{ ...tab.initialState }", "{ ...initialState() }"])
def test_the_initial_state_is_known_under_another_name(start):
    body = f"let s = {start}; s = evolve(s, opened); expect(decide(close, s)).toEqual([closed]);"
    scenario = read_test(body, "import * as tab from './a';", {"a.ts": "export const initialState = { open: false };"})
    assert (line(scenario), scenario.problem) == ("Opened | Close | Closed", None)


def test_a_state_that_is_written_out_hides_its_events():
    scenario = read_test("expect(decide(close, { open: true })).toEqual([closed]);")
    assert line(scenario) == "| Close | Closed"
    assert "written out" in scenario.problem
