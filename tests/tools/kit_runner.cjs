// Runs a build kit's checks as the kits do: each *.cjs in name order, on the staged changes, with one reason for a path.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const git = (...args) => execFileSync('git', args, { encoding: 'utf8' });
const repoRoot = git('rev-parse', '--show-toplevel').trim();
const fields = git('diff', '--cached', '--name-status', '--no-renames', '-z').split('\0');
const changes = [];
for (let at = 0; at + 1 < fields.length; at += 2) changes.push({ status: fields[at], path: fields[at + 1] });

const folder = path.resolve(process.argv[2], 'lib', 'checks');
const shown = new Set();
for (const file of fs.readdirSync(folder).filter((name) => name.endsWith('.cjs')).sort()) {
  const check = require(path.join(folder, file));
  for (const violation of check.run({ repoRoot, changes })) {
    if (!shown.has(violation.path)) console.log(`${check.name}: ${violation.path}: ${violation.reason}`);
    shown.add(violation.path);
  }
}
process.exit(shown.size ? 1 : 0);
