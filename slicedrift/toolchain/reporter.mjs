// A node:test reporter that prints what Jest's and Vitest's JSON reporters do, as far as slicedrift reads it.
export default async function* report(events) {
  const assertionResults = [];
  let message = '';
  for await (const { type, data } of events) {
    if (type === 'test:stderr') message += data.message;
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') continue;
    const { error } = data.details;
    const ran = !error || error.failureType === 'testCodeFailure';
    const status = data.skip || data.todo || !ran ? 'skipped' : error ? 'failed' : 'passed';
    const failureMessages = error ? [String(error.cause?.message || error.cause || error.message)] : [];
    assertionResults.push({ title: data.name, status, failureMessages });
  }
  yield JSON.stringify({ testResults: [{ message, assertionResults }] });
}
