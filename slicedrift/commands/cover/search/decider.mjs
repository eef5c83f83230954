// One call of a real decider, and what came of it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { common, decoded, encoded, same } from './values.mjs';
import { world } from './world.mjs';

const FAULTS = [TypeError, RangeError, ReferenceError, SyntaxError, URIError, EvalError];
const PATIENCE_MS = { first: 40, sure: 1500 };
const HANG = { kind: 'hang' };
const TASK = Symbol.for('slicedrift.task');
const GUARDED = new Script(`globalThis[Symbol.for('slicedrift.task')]()`);

/** Each guarded call slows all later coverage down, so the guard goes up only once a decider has blocked the process. */
export const watch = { isGuarded: false, lastSign: 0, sign: () => {} };

/** Equal for outcomes that one test would accept, values aside. */
export const gist = (outcome) => `${outcome.kind} ${outcome.events?.map((event) => event.type) ?? outcome.name ?? ''}`;
/** Like the gist, but it tells apart the places that refuse or crash. */
export const kindOf = (outcome) => `${gist(outcome)} ${outcome.place?.file} ${outcome.place?.line}`;
export const isBug = (outcome) => outcome.kind === 'crash' || outcome.kind === 'hang';

export class Decider {
  hangs = 0;
  /** Since coverage was last taken, which is too slow to do for nothing. */
  mayHaveRun = true;
  #isEvolving = false;
  #places = new Map();

  constructor(options, files) {
    Object.assign(this, { options, files });
  }

  async run(given, when, worldNumber = 0) {
    const outcome = await this.#within(PATIENCE_MS.first, given, when, worldNumber);
    // A busy machine can look like a hang, so the first one has to prove itself.
    const sure = outcome === HANG && !this.hangs ? await this.#within(PATIENCE_MS.sure, given, when, worldNumber) : outcome;
    if (sure === HANG) this.hangs++;
    return sure;
  }

  async reallyHangs(given, when) {
    return (await this.#within(PATIENCE_MS.sure, given, when, 0)) === HANG;
  }

  /** The part of an outcome that holds on other days and with other luck. Null if it is then another outcome. */
  async steady(given, when, outcome, worlds) {
    let steady = outcome;
    for (let number = 1; number <= worlds; number++) {
      const other = await this.run(given, when, number);
      if (gist(other) !== gist(outcome)) return null;
      if (!same(other, steady)) steady = outcome.kind === 'error' ? sharedStart(steady, other) : common(steady, other);
    }
    return steady;
  }

  async #within(timeout, given, when, worldNumber) {
    const { decide, evolve, initialState } = this.options;
    this.mayHaveRun = true;
    world.enter(worldNumber, given.length);
    globalThis[TASK] = () => {
      this.#isEvolving = true;
      const state = decoded(given).reduce((before, event) => evolve(before, event), initialState());
      this.#isEvolving = false;
      return decide(decoded(when), state);
    };
    if (performance.now() > watch.lastSign + 500) watch.sign(null);
    let timer;
    try {
      let result = watch.isGuarded ? GUARDED.runInThisContext({ timeout, displayErrors: false }) : globalThis[TASK]();
      if (result instanceof Promise) {
        // No guard reaches past an await, so the parent is told what it may have to end.
        if (watch.isGuarded) watch.sign({ given, when });
        result = await Promise.race([result, new Promise((resolve) => (timer = setTimeout(resolve, timeout, HANG)))]);
      }
      return result === HANG ? HANG : returned(result);
    } catch (error) {
      return error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? HANG : this.#thrown(error, when);
    } finally {
      clearTimeout(timer);
    }
  }

  #thrown(error, when) {
    if (!(error instanceof Error)) {
      const key = ['code', 'message'].find((name) => typeof error?.[name] === 'string');
      return { kind: 'error', name: '', key: key ?? '', text: String(key ? error[key] : error) };
    }
    // Bundlers put an underscore before the name of a class.
    const outcome = { kind: 'error', name: error.constructor.name.replace(/^_(?=[A-Z])/, ''), key: 'message', text: String(error.message) };
    if (FAULTS.some((fault) => error.constructor === fault)) {
      const [place] = this.#frames(error);
      if (!lineAt(place).includes(`new ${outcome.name}(`)) return { ...outcome, kind: 'crash', place, isInEvolve: this.#isEvolving };
    }
    const key = `${when.type} ${outcome.name} ${outcome.text.replace(/\d+/g, '')}`;
    if (!this.#places.has(key)) this.#places.set(key, ruleAmong(this.#frames(error)));
    return { ...outcome, place: this.#places.get(key) };
  }

  #frames(error) {
    const frames = [...String(error.stack).matchAll(/^ +at (?:.*? \()?(.*?):(\d+):\d+\)?$/gm)];
    const places = frames.map(([, file, line]) => ({ file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) }));
    return places.filter(({ file }) => this.files.includes(file));
  }
}

const sources = new Map();

function lineAt(place) {
  if (place && !sources.has(place.file)) sources.set(place.file, readFileSync(place.file, 'utf8').split('\n'));
  return sources.get(place?.file)?.[place.line - 1] ?? '';
}

/** A helper such as `ensure` throws a text that it is handed, so the rule is where it is called. */
const ruleAmong = (places) => places.find((place) => !/\bnew \w+\([\w.]*[a-z]\w*[,)]/.test(lineAt(place))) ?? places[0];

function returned(result) {
  const events = (Array.isArray(result) ? result : [result]).map((event) => encoded(event && { ...event }));
  if (events.every((event) => typeof event?.type === 'string')) return { kind: 'events', events };
  return { kind: 'crash', name: 'No events', text: `decide returns ${result === undefined ? 'undefined' : JSON.stringify(encoded(result))}` };
}

function sharedStart(first, second) {
  let length = 0;
  while (length < first.text.length && first.text[length] === second.text[length]) length++;
  return { ...first, text: first.text.slice(0, length).replace(/\S*$/, ''), isStart: true };
}
