// Loads TypeScript in a project that has no tsx, with whichever compiler it does have.
import { readFileSync } from 'node:fs';
import nodeModule from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

const require = nodeModule.createRequire(pathToFileURL(`${process.cwd()}/`));

function withMap(code, map) {
  const encoded = Buffer.from(JSON.stringify(map)).toString('base64');
  return `${code}\n//# sourceMappingURL=data:application/json;base64,${encoded}`;
}

/** By package: a function that takes its exports, and gives a function that compiles one file, if it can. */
const COMPILERS = {
  typescript: ({ transpileModule }) => {
    if (!transpileModule) return undefined;
    const compilerOptions = { module: 'ESNext', target: 'ES2022', inlineSourceMap: true };
    return (source, file) => {
      const fileName = file.replace(/\.[cm]ts$/, '.ts');
      return transpileModule(source, { fileName, compilerOptions }).outputText;
    };
  },
  vite: ({ transformWithOxc, transformWithEsbuild }) => async (source, file) => {
    const { code, map } = await (transformWithOxc ?? transformWithEsbuild)(source, file, { sourcemap: true });
    return withMap(code, map);
  },
  '@babel/core': ({ transformSync }) => (source, filename) => {
    const presets = [require.resolve('@babel/preset-typescript')];
    return transformSync(source, { filename, presets, sourceMaps: 'inline', configFile: false, babelrc: false }).code;
  },
};

let resolutions;
let compiler;

async function findCompiler() {
  for (const [name, adapt] of Object.entries(COMPILERS)) {
    try {
      const loaded = await import(pathToFileURL(require.resolve(name)));
      const compile = adapt({ ...loaded.default, ...loaded });
      if (compile) return compile;
    } catch {
      // It is not installed, so the next one is tried.
    }
  }
  if (nodeModule.stripTypeScriptTypes) return (source) => nodeModule.stripTypeScriptTypes(source);
  throw new Error('nothing here compiles TypeScript: install tsx');
}

/** `data` says, by file, where each of its imports leads. */
export function initialize(data) {
  resolutions = data;
}

export function resolve(specifier, context, next) {
  const file = context.parentURL?.startsWith('file:') && resolutions[fileURLToPath(context.parentURL)]?.[specifier];
  return next(file ? pathToFileURL(file).href : specifier, context);
}

export async function load(url, context, next) {
  if (!url.startsWith('file:') || !/\.[cm]?ts$/.test(url)) return next(url, context);
  const file = fileURLToPath(url);
  compiler ??= findCompiler();
  const compile = await compiler;
  const source = await compile(readFileSync(file, 'utf8'), file);
  return { format: 'module', source, shortCircuit: true };
}
