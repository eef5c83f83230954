// Load with `node --import`. Turns on tsx, and swaps the recorder in for both `import` and `require`.
import Module, { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { EXAMPLE } from './hooks.mjs';
import { standIns } from './recorder.mjs';

const requireFromExample = Module.createRequire(EXAMPLE);

// The hook registered last is asked first, so ours goes after tsx's.
await import(pathToFileURL(requireFromExample.resolve('tsx')).href);
register('./hooks.mjs', import.meta.url);

const load = Module._load;
Module._load = function (request, parent, ...rest) {
  if (!Object.hasOwn(standIns, request) || parent?.filename?.includes('node_modules')) {
    return load.call(this, request, parent, ...rest);
  }
  return { ...requireFromExample(requireFromExample.resolve(request)), ...standIns[request] };
};
