// The long-lived process. It takes one JSON request a line, and marks its own lines, as a decider may print too.
import { register } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { fakeClockAndChance } from './clock_and_chance.mjs';
import { Decider, hangGuard } from './decider.mjs';
import { search } from './search.mjs';

const write = process.stdout.write.bind(process.stdout);
const exit = process.exit.bind(process);
const send = (message) => write(`\nslicedrift:${JSON.stringify(message)}\n`);
const deciders = new Map();

const handlers = {
  hooks({ resolutions }) {
    register('./hooks.mjs', import.meta.url, { data: resolutions });
    return {};
  },
  async load({ name, entry, files, phrases }) {
    const { default: parts } = await import(pathToFileURL(entry));
    const missing = ['decide', 'evolve', 'initialState'].find((part) => typeof parts?.[part] !== 'function');
    if (missing) return { problem: `its ${missing} is not a function` };
    deciders.set(name, new Decider(parts, files, phrases));
    return {};
  },
  search(request) {
    hangGuard.isOn = request.isGuarded;
    return search(deciders, request);
  },
};

process.setSourceMapsEnabled(true);
process.on('unhandledRejection', () => {});
process.exit = () => {
  throw new EvalError('it calls process.exit');
};
for (const name of ['log', 'info', 'debug', 'warn', 'error']) console[name] = () => {};
fakeClockAndChance();
hangGuard.sendSignOfLife = (trying) => {
  hangGuard.lastSignOfLife = performance.now();
  send({ trying });
};

for await (const line of createInterface({ input: process.stdin })) {
  const { request, ...body } = JSON.parse(line);
  try {
    send(await handlers[request](body));
  } catch (error) {
    send({ problem: String(error?.message ?? error) });
  }
}
exit();
