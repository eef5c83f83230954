// Resolves an import to a small module that re-exports the real one, with some names replaced.
import { readFileSync } from 'node:fs';

// Its node_modules serves every fixture, so the others need no install.
export const EXAMPLE = new URL('../../../fixtures/restaurant/package.json', import.meta.url).href;

const RECORDER = new URL('./recorder.mjs', import.meta.url).href;

const REPLACED = new Map([
  ['@event-driven-io/emmett', ['DeciderSpecification']],
  ['@event-driven-io/emmett-postgresql', ['PostgreSQLProjectionSpec', 'expectPongoDocuments']],
]);

export async function resolve(specifier, context, nextResolve) {
  const parent = context.parentURL ?? '';
  if (!parent.startsWith('file:') || parent.includes('/node_modules/')) return nextResolve(specifier, context);

  if (REPLACED.has(specifier)) {
    const { url } = await nextResolve(specifier, { ...context, parentURL: EXAMPLE });
    return overlay(url, `export { ${REPLACED.get(specifier)} } from ${JSON.stringify(RECORDER)};`);
  }

  const resolved = await nextResolve(specifier, context);
  if (!/\.test\.\w+$/.test(new URL(parent).pathname) || !isDecider(resolved.url)) return resolved;
  return overlay(
    resolved.url,
    `import * as real from ${JSON.stringify(resolved.url)};
     import { watch } from ${JSON.stringify(RECORDER)};
     export const { decide, evolve } = watch(real);`,
  );
}

function isDecider(url) {
  if (!url.startsWith('file:')) return false;
  return /^export (const|function) decide\b/m.test(readFileSync(new URL(url), 'utf8'));
}

// A module's own exports win over those of `export *`.
function overlay(url, replacements) {
  const source = `export * from ${JSON.stringify(url)};\n${replacements}`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
}
