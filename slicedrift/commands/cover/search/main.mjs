// The long-lived process. It takes one JSON request a line, and marks its own lines, as a decider may print too.
import { register } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Decider, watch } from './decider.mjs';
import { search } from './finds.mjs';
import { takeOver } from './world.mjs';

const [write, exit] = [process.stdout.write.bind(process.stdout), process.exit.bind(process)];
const say = (message) => write(`\nslicedrift:${JSON.stringify(message)}\n`);
const deciders = new Map();

const requests = {
  hooks({ resolutions }) {
    register('./hooks.mjs', import.meta.url, { data: resolutions });
    return {};
  },
  async load({ name, entry, files }) {
    const { default: options } = await import(pathToFileURL(entry));
    const missing = ['decide', 'evolve', 'initialState'].find((role) => typeof options?.[role] !== 'function');
    if (missing) return { problem: `its ${missing} is not a function` };
    deciders.set(name, new Decider(options, files));
    return {};
  },
  search(brief) {
    watch.isGuarded = brief.isGuarded;
    return search(deciders, brief);
  },
};

process.setSourceMapsEnabled(true);
process.on('unhandledRejection', () => {});
for (const name of ['log', 'info', 'debug', 'warn', 'error']) console[name] = () => {};
takeOver();
watch.sign = (trying) => {
  watch.lastSign = performance.now();
  say({ trying });
};
for await (const line of createInterface({ input: process.stdin })) {
  const { request, ...body } = JSON.parse(line);
  try {
    say(await requests[request](body));
  } catch (error) {
    say({ problem: String(error?.message ?? error), stack: error?.stack });
  }
}
exit();
