// Stand-ins for Emmett's specifications. They note what they are given, and check nothing.
import { writeFileSync } from 'node:fs';
import { beforeEach } from 'node:test';

const recording = [];
let title = null;

// Every suite inherits a root hook. Tests run one at a time, so the last to start is the current one.
beforeEach((test) => {
  title = test.name;
});

process.on('exit', () => writeFileSync(process.env.RECORDING_FILE, JSON.stringify(recording)));

// Copied at once, since a test may change an object after passing it.
const snapshot = (value) => JSON.parse(JSON.stringify(value));

const steps = (messages) => snapshot([messages].flat().map(({ type, data }) => ({ type, data })));

function chain(given, when, outcomeOf) {
  const finish = (then) => void recording.push({ title, given: steps(given), when: steps(when), then });
  return {
    then: (expected) => finish(outcomeOf(expected)),
    thenNothingHappened: () => finish([]),
    thenThrows: () => finish('throws'),
  };
}

const specification = (outcomeOf) => ({
  for: () => (given) => ({ when: (when) => chain(given, when, outcomeOf) }),
});

export const DeciderSpecification = specification((expected) =>
  typeof expected === 'function' ? 'callback' : steps(expected),
);

export const PostgreSQLProjectionSpec = specification(({ document }) =>
  document ? { document: snapshot(document) } : 'callback',
);

// Only `toBeEqual` names a document. The other matchers are recorded as callbacks.
const opaque = () => () => {};
const matchers = () => ({
  toBeEqual: (document) => ({ document }),
  toBeTheSame: opaque,
  toHaveCount: opaque,
  toExist: opaque,
  notToExist: opaque,
});

export const expectPongoDocuments = { fromCollection: () => ({ withId: matchers, matching: matchers }) };

export const standIns = {
  '@event-driven-io/emmett': { DeciderSpecification },
  '@event-driven-io/emmett-postgresql': { PostgreSQLProjectionSpec, expectPongoDocuments },
};

/** Records direct `decide` calls. The outcome is the real one, which a passing test has asserted. */
export function watch(decider) {
  const histories = new WeakMap();
  const historyOf = (state) => histories.get(state) ?? [];

  return {
    evolve(state, event) {
      // Copied, since `evolve` may return the same state for a longer history.
      const next = { ...decider.evolve(state, event) };
      histories.set(next, [...historyOf(state), event]);
      return next;
    },
    decide(command, state) {
      const call = chain(historyOf(state), command, steps);
      try {
        const events = decider.decide(command, state);
        call.then(events);
        return events;
      } catch (error) {
        call.thenThrows();
        throw error;
      }
    },
  };
}
