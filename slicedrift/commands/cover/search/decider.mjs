// One call of a real decider, and its outcome. The outcome's `kind` is `events`, `error`, `crash` or `hang`.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { pathOf } from './blocks.mjs';
import { clockAndChance } from './clock_and_chance.mjs';
import { Phrases } from './phrases.mjs';
import { common, decoded, encoded, same } from './values.mjs';

const CRASH_CLASSES = [TypeError, RangeError, ReferenceError, SyntaxError, URIError, EvalError];
const SHORT_TIMEOUT_MS = 40;
const LONG_TIMEOUT_MS = 1500;
const SIGN_OF_LIFE_MS = 500;
const HANG = { kind: 'hang' };
const CALL = Symbol.for('slicedrift.call');
const GUARDED_CALL = new Script(`globalThis[Symbol.for('slicedrift.call')]()`);
const STACK_FRAME = /^ +at (?:.*? \()?(.*?):(\d+):\d+\)?$/gm;
const THROWS_A_VARIABLE = /\bnew \w+\([\w.]*[a-z]\w*[,)]/;

/** Each guarded call slows all later coverage down, so the guard is on only once a decider has blocked the process. */
export const hangGuard = { isOn: false, lastSignOfLife: 0, sendSignOfLife: () => {} };

export const isBug = (outcome) => outcome.kind === 'crash' || outcome.kind === 'hang';

/** Equal for outcomes that one test would accept, values aside. */
function keyWithoutPlace(outcome) {
  const types = outcome.events?.map((event) => event.type);
  return `${outcome.kind} ${types ?? outcome.name ?? ''}`;
}

/** Equal for outcomes that differ only in their values. It tells apart the places that refuse or crash. */
export const keyWithPlace = (outcome) => `${keyWithoutPlace(outcome)} ${outcome.place?.file} ${outcome.place?.line}`;

/** It also tells apart the refusals that one place throws. */
export const outcomeKey = (outcome) => `${keyWithPlace(outcome)} ${outcome.phrases}`;

/** A loaded decider. */
export class Decider {
  hangs = 0;
  /** Since coverage was last taken, which is too slow to do for nothing. */
  mayHaveRun = true;
  #isEvolving = false;
  #placesOfRules = new Map();

  constructor(parts, files, phrases) {
    this.parts = parts;
    this.files = files;
    this.phrases = new Phrases(phrases);
  }

  async run(given, when, variant = 0) {
    let outcome = await this.#call(SHORT_TIMEOUT_MS, given, when, variant);
    // A busy machine can look like a hang, so the first one has to prove itself.
    if (outcome === HANG && !this.hangs) outcome = await this.#call(LONG_TIMEOUT_MS, given, when, variant);
    if (outcome === HANG) this.hangs++;
    return outcome;
  }

  async reallyHangs(given, when) {
    return (await this.#call(LONG_TIMEOUT_MS, given, when, 0)) === HANG;
  }

  /** The part of an outcome that holds on other days and with other luck. Null if it is then another outcome. */
  async steadyPart(given, when, outcome, variants) {
    let steady = outcome;
    for (let variant = 1; variant <= variants; variant++) {
      const other = await this.run(given, when, variant);
      if (keyWithoutPlace(other) !== keyWithoutPlace(outcome)) return null;
      if (same(other, steady)) continue;
      steady = outcome.kind === 'error' ? withSharedStart(steady, other) : common(steady, other);
    }
    return steady;
  }

  async #call(timeout, given, when, variant) {
    const { decide, evolve, initialState } = this.parts;
    this.mayHaveRun = true;
    clockAndChance.setVariant(variant, given.length);
    globalThis[CALL] = () => {
      this.#isEvolving = true;
      const state = decoded(given).reduce((before, event) => evolve(before, event), initialState());
      this.#isEvolving = false;
      return decide(decoded(when), state);
    };
    if (performance.now() > hangGuard.lastSignOfLife + SIGN_OF_LIFE_MS) hangGuard.sendSignOfLife(null);
    try {
      const limit = { timeout, displayErrors: false };
      let result = hangGuard.isOn ? GUARDED_CALL.runInThisContext(limit) : globalThis[CALL]();
      if (result instanceof Promise) {
        // No guard reaches past an await, so the parent is told what it may have to end.
        if (hangGuard.isOn) hangGuard.sendSignOfLife({ given, when });
        result = await resultOrHang(result, timeout);
      }
      return result === HANG ? HANG : outcomeOfResult(result);
    } catch (error) {
      if (error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return HANG;
      const outcome = error instanceof Error ? this.#outcomeOfError(error, when) : outcomeOfThrownValue(error);
      if (isBug(outcome) || this.#isEvolving) return outcome;
      return { ...outcome, phrases: this.phrases.of(outcome, [...given, when]) };
    }
  }

  #outcomeOfError(error, when) {
    // Bundlers put an underscore before the name of a class.
    const name = error.constructor.name.replace(/^_(?=[A-Z])/, '');
    const outcome = { kind: 'error', name, key: 'message', text: String(error.message) };
    if (CRASH_CLASSES.includes(error.constructor)) {
      const [place] = this.#ownFrames(error);
      const isOnPurpose = lineAt(place).includes(`new ${name}(`);
      if (!isOnPurpose) return { ...outcome, kind: 'crash', place, isInEvolve: this.#isEvolving };
    }
    const rule = `${when.type} ${name} ${outcome.text.replace(/\d+/g, '')}`;
    if (!this.#placesOfRules.has(rule)) this.#placesOfRules.set(rule, placeOfRule(this.#ownFrames(error)));
    return { ...outcome, ...codeOf(error), place: this.#placesOfRules.get(rule) };
  }

  #ownFrames(error) {
    const frames = [...String(error.stack).matchAll(STACK_FRAME)];
    const places = frames.map(([, url, line]) => ({ file: pathOf(url), line: Number(line) }));
    return places.filter(({ file }) => this.files.includes(file));
  }
}

async function resultOrHang(promise, timeout) {
  let timer;
  const timedOut = new Promise((resolve) => {
    timer = setTimeout(resolve, timeout, HANG);
  });
  try {
    return await Promise.race([promise, timedOut]);
  } finally {
    clearTimeout(timer);
  }
}

const sourceLines = new Map();

function lineAt(place) {
  if (!place) return '';
  if (!sourceLines.has(place.file)) sourceLines.set(place.file, readFileSync(place.file, 'utf8').split('\n'));
  return sourceLines.get(place.file)[place.line - 1] ?? '';
}

/** A helper such as `ensure` throws a text that it is handed, so the rule is where it is called. */
function placeOfRule(frames) {
  return frames.find((place) => !THROWS_A_VARIABLE.test(lineAt(place))) ?? frames[0];
}

function outcomeOfResult(result) {
  const returned = Array.isArray(result) ? result : [result];
  const events = returned.map((event) => encoded(event && { ...event }));
  if (events.every((event) => typeof event?.type === 'string')) return { kind: 'events', events };
  const shown = result === undefined ? 'undefined' : JSON.stringify(encoded(result));
  return { kind: 'crash', name: 'No events', text: `decide returns ${shown}` };
}

const codeOf = (error) => (typeof error.code === 'string' ? { code: error.code } : {});

/** Many rules may share a code, so the message comes first. */
function outcomeOfThrownValue(value) {
  const refusal = { kind: 'error', name: '' };
  if (typeof value?.message === 'string') return { ...refusal, key: 'message', text: value.message, ...codeOf(value) };
  if (typeof value?.code === 'string') return { ...refusal, key: 'code', text: value.code };
  return { ...refusal, key: '', text: String(value) };
}

/** The first error, with only the whole words that both texts start with. */
function withSharedStart(first, second) {
  let length = 0;
  while (length < first.text.length && first.text[length] === second.text[length]) length++;
  return { ...first, text: first.text.slice(0, length).replace(/\S*$/, ''), isStart: true };
}
