// A node:test reporter that prints what Jest's and Vitest's JSON reporters do, as far as slicedrift reads it.
const causeOf = (error) => String(error.cause?.message || error.cause || error.message);

export default async function* report(events) {
  const assertionResults = [];
  let message = '';
  for await (const { type, data } of events) {
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { error } = data.details;
    if (data.details.type === 'suite') {
      // A suite whose set-up fails cancels its tests, and only the suite says why.
      if (['hookFailed', 'testCodeFailure'].includes(error?.failureType)) message += `${causeOf(error)}\n`;
      continue;
    }
    const ran = !error || error.failureType === 'testCodeFailure';
    const status = data.skip || data.todo || !ran ? 'skipped' : error ? 'failed' : 'passed';
    const failureMessages = error && error.failureType !== 'cancelledByParent' ? [causeOf(error)] : [];
    assertionResults.push({ title: data.name, status, failureMessages });
  }
  yield JSON.stringify({ testResults: [{ message, assertionResults }] });
}
