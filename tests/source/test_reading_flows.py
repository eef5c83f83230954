"""What deciders emit and refuse, and what projections and reactors handle and send."""

import pytest

from slicedrift.core.declarations import Role

TYPES = "type A = Command<'A', {}>; type B = Command<'B', {}>; type C = Command<'C', {}>;\n"
X, Y, Z = (f"{{ type: '{name}', data }}" for name in "XYZ")


@pytest.mark.parametrize(
    ("body", "events"),
    [
        (f"return {X};", "X"),
        (f"if (state.full) return []; return state.last ? [{X}, {Y}] : [{X}];", "XY"),
        (f"return [{X}, ...(state.last ? [{Y}] : []), state.a && {Z}].filter(Boolean);", "XYZ"),
        (f"const events = [{X}]; if (state.last) events.push({Y}); console.log(events); return events;", "XY"),
        (f"let events = []; events = [...events, {X}]; return events.concat([{Y}]);", "XY"),
        (f"return data.seats.map((seat) => ({X}));", "X"),
        ("return [event<X>('X', data), { type: state.a ? Names.Y : Z_NAME, data } as const];", "XYZ"),
        ("return [made('X'), ...imported()];", "XY"),
        (f"const unused = {Y}; const check = () => {{ return {Z}; }}; return {X};", "X"),
        (f"return {{ ok: true, events: [{X}] }};", "X"),
        (f"const events = [{X}]; events.push({Y}); return {{ type: 'Success', events }};", "XY"),
    ],
)
def test_the_events_that_a_decider_returns(read, body, events):
    top = "import { imported } from './other'; enum Names { Y = 'Y' } const Z_NAME = 'Z'; const made = (type) => ({ type, data: {} });"
    file = read(
        f"{TYPES}{top} function decide({{ data }}: A, state) {{ {body} }}",
        other=f"export const imported = () => [{Y}];",
    )
    (decider,) = file.handlers
    assert (decider.inputs, "".join(sorted(decider.outputs)), decider.unread_outputs) == (("A",), events, None)


@pytest.mark.parametrize(
    "body",
    [
        f"return [{X}, ...unknown()];",
        f"const events = [{X}]; addMore(events); return events;",
        f"return [{X}, {{ type: state.next, data }}];",
        f"return [{X}, ...state.pending];",
        f"const events = new Array<E>(); events.push({X}); return events;",
        f"const events = [{X}]; events.splice(0, 0, {Y}); return events;",
        f"const events = [{X}]; events[1] = {Y}; return events;",
        f"const events = [{X}]; const same = events; same.push({Y}); return events;",
        f"const result = {{ events: [{X}] }}; result.events.push({Y}); return result;",
        f"const result = {{ all: [{X}] }}; result.all.push({Y}); return result.all;",
        "return new TooManyError();",
    ],
)
def test_a_decider_that_may_emit_more_says_so(read, body):
    (decider,) = read(f"{TYPES}const decide = ({{ data }}: A, state) => {{ {body} }};").handlers
    assert "main.ts:2 cannot be followed" in decider.unread_outputs


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"switch (command.type) {{ case 'A': return {X}; case 'B': case 'C': {{ return {Y}; }} }}", "X Y Y"),
        (f"switch (command.type) {{ case 'A': return {X}; case 'B': return {Y}; default: return {Z}; }}", "X Y Z"),
        (f"if (command.type === 'A') return {X}; if (command.type !== 'C') return {Y}; return {Z};", "X Y Z"),
        (f"return command.type === 'A' || command.type === 'B' ? {X} : {Y};", "X X Y"),
        (f"const all = []; switch (command.type) {{ case 'A': all.push({X}); break; case 'B': all.push({Y}); }} return all;", "X Y "),
        (f"if (command.type === 'A') return {X}; return isB(command) ? {Y} : {Z};", "X ? ?"),
        ("return handlers[command.type](command);", "? ? ?"),
    ],
)  # fmt: skip
def test_a_decider_with_several_commands(read, body, expected):
    deciders = read(f"{TYPES}export const decider = {{ decide(command: A | B | C) {{ {body} }} }};").handlers
    assert [one.inputs for one in deciders] == [("A",), ("B",), ("C",)]
    assert " ".join("".join(one.outputs) + "?" * bool(one.unread_outputs) for one in deciders) == expected


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (f"function decide(command) {{ switch (command.type) {{ case 'A': return {X}; }} }}", [("A",)]),
        (f"const decide = (state: State, command: AddBook) => [{X}];", [("AddBook",)]),
        (f"const decide = (command, state) => [{X}];", [()]),
        (f"{TYPES}const decideA = (command: A) => [{X}];", [("A",)]),
        (f"const decideWinner = (players: Player[]) => ({X}); const undecided = () => ({X}); decide(a);", []),
    ],
)
def test_what_counts_as_a_decider(read, text, inputs):
    assert [one.inputs for one in read(text).handlers] == inputs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("export const decide = rent;", "A X"),
        ("export const decider = { decide: rent, evolve };", "A X"),
        ("export { rent as decide };", "A X"),
        ("import { imported } from './other'; export const decide = imported;", "B Y"),
        ("export const decide = rent; const decider = { decide: rent };", "A X"),
        (f"const decide = (command: A) => {X}; const decider = {{ decide: traced(decide) }};", "A X"),
        (f"const make = (rate) => (command: A) => {X}; export const decide = make(2);", "A X"),
        (f"export function* decide(command: A) {{ yield {X}; yield* [{Y}]; }}", "A XY"),
        ("export const decide = traced(logged(rent));", "A ?"),
        ("const traced = (inner) => (...all) => inner(...all); export const decide = traced(rent);", "A ?"),
        ("import { theirs } from 'package'; export const decide = theirs;", " ?"),
        ("const handle = (options) => run({ decide: options.decide }); const flags = { decide: true };", ""),
        (f"type D = (command: A | B) => E; const decide: D = ({{ type }}) => type === 'A' ? {X} : {Y};", "A X, B Y"),
        (f"const decide = ({{ type }}) => {{ switch (type) {{ case 'A': return {X}; default: return {Y}; }} }};", "A X"),
    ],
)  # fmt: skip
def test_a_decider_that_is_no_plain_function(read, text, expected):
    file = read(
        f"{TYPES}const rent = (command: A) => [{X}];\n{text}",
        other=f"{TYPES}export const imported = (command: B) => {Y};",
    )
    found = [f"{''.join(one.inputs)} {''.join(one.outputs)}{'?' * bool(one.unread_outputs)}" for one in file.handlers]
    assert ", ".join(found) == expected


def texts_of(decider):
    return "".join(refusal.texts[0] for refusal in decider.refusals) + "?" * bool(decider.unread_refusals)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("throw new Late(command.id);", "Order … is late"),
        ("throw Late.never();", "Never"),
        ("assert(state.open, 'Closed'); assert(state);", "Closed"),
        ("invariant(state.open, 'Closed');", "Closed"),
        ("throw new Error(TEXTS.closed);", "?"),
        ("try { parse(); } catch (error) { throw error; }", ""),
        ("guard(state);", "Counted"),
    ],
)
def test_the_text_of_a_refusal(read, body, expected):
    other = """export class Late extends Error {
      constructor(id) { super(`Order ${id} is late`); }
      static never() { return new Error('Never'); }
    }
    export function guard(state) {
      // slicedrift-ignore: only technical
      if (!state) throw new Error('Ignored');
      if (state.full) throw new Error('Counted');
    }"""
    text = f"{TYPES}import {{ Late, guard }} from './other'; function decide(command: A, state) {{ {body} }}"
    assert list(map(texts_of, read(text, other=other).handlers)) == [expected]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("switch (state.is) { case 'new': if (command.type === 'A') return []; throw new Error('No'); }", ["", "No"]),
        ("const isA = command.type === 'A'; if (!isA && state.full) throw new Error('No');", ["", "No"]),
        ("const isA = (one) => one.type === 'A'; if (isA(command)) throw new Error('No');", ["No", ""]),
        ("if (SOME.includes(command.type)) throw new Error('No');", ["?", "?"]),
    ],
)
def test_a_refusal_is_of_the_commands_that_reach_it(read, body, expected):
    deciders = read(f"{TYPES}function decide(command: A | B, state) {{ {body} }}").handlers
    assert list(map(texts_of, deciders)) == expected


def test_refusals(read):
    file = read(
        TYPES
        + """import { ensure } from './other'; const MOST = 8;
        const decide = (command: A | B, state) => {
          if (state.closed) throw { code: 'closed', message: `Screening ${command.data.id} is closed` };
          switch (command.type) {
            case 'A':
              ensure(state.free, 'At most ' + MOST);
              try { parse(); throw new Error('Caught'); } catch { throw new SoldOutError(); }
              // slicedrift-ignore: only a guard
              if (!state) throw new Error('Ignored');
              return [];
            case 'B':
              switch (state.kind) { default: { const unknown: never = state.kind; throw new Error('Cannot be'); } }
              return [];
            default:
              throw new Error('Unknown command');
          }
        };""",
        other="export function ensure(holds, text) { if (!holds) throw new IllegalStateError(text); }",
    )
    closed = (("Screening … is closed", "closed"), "main.ts", 4)
    assert [list(map(tuple, one.refusals)) for one in file.handlers] == [
        [closed, (("At most 8",), "main.ts", 7), (("SoldOutError",), "main.ts", 8)],
        [closed],
    ]


def test_projections_and_reactors(read):
    file = read("""const SHARED = ['X'] as const; enum Names { Y = 'Y' }
        type Row = { free: number };
        export const seats = pongoSingleStreamProjection({ canHandle: [Names.Y, ...SHARED], evolve: (row: Row | null) => row });
        export const partly = { 'canHandle': ['X', ...others] };
        const order = (data) => bus.send({ type: 'B', data });
        consumer.reactor({ name: 'sender', canHandle: ['X'], async eachMessage({ data }) {
          try { await bus.send(command('A', data)); await order(data); }
          catch { await deadLetters.add({ type: 'C', data }); }
        } });
        consumer.reactor({ name: 'unseen', canHandle: ['X'], eachMessage: (message) => bus.send(toCommand(message)) });
        consumer.reactor({ name: 'idle', canHandle: ['X'], eachMessage: (message) => console.log(message) });
        consumer.projector({ name: 'projector', canHandle: ['X'], eachMessage: save });
        const parser = { canHandle: (text) => true }; interface Options { canHandle: string[] }""")
    assert [(one.role, one.name, one.inputs, one.outputs, bool(one.unread_inputs or one.unread_outputs)) for one in file.handlers] == [
        (Role.PROJECTION, "seats", ("Y", "X"), (), False),
        (Role.PROJECTION, "partly", ("X",), (), True),
        (Role.REACTOR, "sender", ("X",), ("A", "B"), False),
        (Role.REACTOR, "unseen", ("X",), (), True),
        (Role.REACTOR, "idle", ("X",), (), False),
        (Role.PROJECTION, "projector", ("X",), (), False),
    ]  # fmt: skip
    assert list(file.handlers[0].document.shape.fields) == ["free"]
