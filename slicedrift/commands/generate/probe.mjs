// Added to the throwaway copy of a test file. Each function throws what it saw, in a form that no runner rewords.

function slicedriftReport(seen) {
  throw new Error(`slicedrift-saw:${encodeURIComponent(JSON.stringify(seen))}:`);
}

// As Emmett prints events.
function slicedriftPlain(value) {
  return JSON.parse(JSON.stringify(value ?? null, (_, item) => (typeof item === 'bigint' ? String(item) : item)));
}

// `thrown` is what `thenNothingHappened` threw. The result takes the place of the test's own `then…`.
function slicedriftDecided(thrown) {
  return (expected) =>
    slicedriftReport({
      expected: Array.isArray(expected) ? slicedriftPlain(expected) : [],
      thrown: thrown && { name: thrown.name, code: thrown.code, message: String(thrown.message ?? thrown.code ?? thrown) },
    });
}

function slicedriftCompares(subject, actual) {
  const described = (value) => {
    if (value instanceof Date) return { kind: 'date', value: value.toLocaleString('sv') };
    if (typeof value === 'bigint') return { kind: 'bigint', value: String(value) };
    return { value: slicedriftPlain(value) };
  };
  return (expected) => {
    const sides = { expected: described(expected), actual: described(actual) };
    if (JSON.stringify(sides.expected) !== JSON.stringify(sides.actual)) slicedriftReport({ subject, ...sides });
  };
}

// Pongo's check says only how many documents match. This finds those that have one of the test's new identifiers.
function slicedriftShowsDocuments(helper) {
  const check = (collection, wanted, count) => async (context) => {
    const { pool } = context;
    try {
      await helper.fromCollection(collection).matching(wanted).toHaveCount(count)(context);
    } catch {
      const id = JSON.stringify(wanted).match(/[\da-f-]{36}/)?.[0] ?? '';
      const { rows } = await pool.execute.query(`SELECT data FROM "${collection}" WHERE data::text LIKE '%${id}%' LIMIT 5`);
      slicedriftReport({ wanted: slicedriftPlain(wanted), count, documents: slicedriftPlain(rows.map((row) => row.data)) });
    }
  };
  return { fromCollection: (name) => ({ matching: (wanted) => ({ toHaveCount: (count) => check(name, wanted, count) }) }) };
}
