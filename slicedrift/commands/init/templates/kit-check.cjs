// Stops a commit that leaves drift in a slice that it touches. The kit runs each file in this folder before a commit.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const PROJECT = fs.realpathSync(path.resolve(__dirname, '..', '..', '..'));
const INSTALL = 'Install slicedrift, so that it is on the PATH or in node_modules, and commit again.';

function slicedrift(args) {
  const options = { cwd: PROJECT, encoding: 'utf8', maxBuffer: 256 * 1024 * 1024 };
  let launcher;
  try {
    const manifest = require.resolve('slicedrift/package.json', { paths: [PROJECT] });
    const { bin } = require(manifest);
    launcher = path.join(path.dirname(manifest), bin.slicedrift ?? bin);
  } catch {
    return spawnSync('slicedrift', args, options);
  }
  return spawnSync(process.execPath, [launcher, ...args], options);
}

// A folder selects its slices. Files at the top, and the kit's own, belong to none.
function touchedFolders(repoRoot, changes) {
  const folders = changes.map((change) => path.relative(PROJECT, path.dirname(path.resolve(repoRoot, change.path))));
  const ofSlices = folders.filter((folder) => folder && !folder.startsWith('.') && !path.isAbsolute(folder));
  return [...new Set(ofSlices)].filter((folder) => fs.existsSync(path.join(PROJECT, folder)));
}

function nameKey(name) {
  return name.toLowerCase().replace(/^slice:/, '').replace(/[^\p{L}\p{N}]/gu, '');
}

// A context's folder selects all its slices, and most commits edit its file of events.
function liesInAnUntouchedSlice(finding, folders) {
  if (!finding.slice || !finding.file) return false;
  const isInTheSlice = (folder) => folder.split(path.sep).map(nameKey).includes(nameKey(finding.slice));
  const home = path.dirname(path.normalize(finding.file));
  const isSelectedFromAbove = folders.some((folder) => home.startsWith(folder + path.sep));
  return isSelectedFromAbove && isInTheSlice(home) && !folders.some(isInTheSlice);
}

function run(ctx) {
  const repoRoot = fs.realpathSync(ctx.repoRoot);
  const folders = touchedFolders(repoRoot, ctx.changes);
  if (folders.length === 0) return [];
  const fromTop = (file) => path.relative(repoRoot, path.join(PROJECT, file)).split(path.sep).join('/');

  const result = slicedrift(['check', '--staged', '--format', 'json', '--', ...folders]);
  if (result.error) {
    return [{ path: fromTop(folders[0]), reason: `slicedrift could not be started (${result.error.code}). ${INSTALL}` }];
  }
  if (result.status === 0) return [];

  const findings = result.stdout ? JSON.parse(result.stdout).findings : [];
  const errors = findings.filter((finding) => finding.severity === 'error');
  if (errors.length === 0) return [{ path: fromTop(folders[0]), reason: `slicedrift failed: ${result.stderr.trim()}` }];

  // The kit shows only the first violation of a path, so those of one file are joined.
  const reasons = new Map();
  for (const finding of errors) {
    if (liesInAnUntouchedSlice(finding, folders)) continue;
    const file = fromTop(finding.file ?? folders[0]);
    const where = finding.line ? ` (line ${finding.line})` : '';
    reasons.set(file, [...(reasons.get(file) ?? []), `${finding.rule}${where}: ${finding.message}`]);
  }
  return [...reasons].map(([file, texts]) => ({ path: file, reason: texts.join(' | ') }));
}

module.exports = { name: 'slicedrift', run };
