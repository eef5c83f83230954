// ts-morph, only parsing the files that are named.
const { Project } = require('../tests/tools/node_modules/ts-morph');

const project = new Project({ skipLoadingLibFiles: true, skipFileDependencyResolution: true });
for (const file of process.argv.slice(2)) project.addSourceFileAtPath(file).getStatements();
