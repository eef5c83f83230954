// The clock and chance, as the deciders see them. Both are ours, so that a search repeats and a lucky result shows.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

export const DAY = 86_400_000;
const TODAY = Math.floor(Date.now() / DAY) * DAY + DAY / 2;
const SHIFTS = [0, 1.3 * DAY, -0.45 * DAY, 3.1 * DAY, 190.7 * DAY, 3650.2 * DAY];

/** A seeded generator of numbers from 0 up to 1. */
export function generator(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export const world = {
  now: TODAY,
  random: generator(0),
  wasAsked: false,
  /** World 0 is today. `salt` keeps the ids of one history apart. */
  enter(number, salt = 0) {
    this.now = Math.round(TODAY + SHIFTS[number % SHIFTS.length]);
    this.random = generator(number * 7919 + salt);
    this.wasAsked = false;
  },
};

const now = () => ((world.wasAsked = true), world.now);
const random = () => ((world.wasAsked = true), world.random());
const uuid = () => 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(random() * 16).toString(16));

export function takeOver() {
  globalThis.Date = new Proxy(Date, {
    construct: (real, given, made) => Reflect.construct(real, given.length ? given : [now()], made),
    get: (real, name) => (name === 'now' ? now : real[name]),
  });
  Math.random = random;
  crypto.randomUUID = uuid;
  if (globalThis.crypto) globalThis.crypto.randomUUID = uuid;
  syncBuiltinESMExports();
  process.exit = () => {
    throw new EvalError('it calls process.exit');
  };
}
