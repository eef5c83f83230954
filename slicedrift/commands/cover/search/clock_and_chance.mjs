// The clock and the random numbers that the deciders see. Both are faked, so that a search repeats, and so that an
// outcome which turns on either shows. A variant is one setting of the two. Variant 0 is today.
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

export const clockAndChance = {
  now: TODAY,
  random: generator(0),
  /** Whether a decider has asked for the time or for a random number since `setVariant`. */
  wasUsed: false,
  /** `salt` keeps the ids of one history apart. */
  setVariant(variant, salt) {
    this.now = Math.round(TODAY + SHIFTS[variant % SHIFTS.length]);
    this.random = generator(variant * 7919 + salt);
    this.wasUsed = false;
  },
};

function now() {
  clockAndChance.wasUsed = true;
  return clockAndChance.now;
}

function random() {
  clockAndChance.wasUsed = true;
  return clockAndChance.random();
}

function randomUUID() {
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(random() * 16).toString(16));
}

export function fakeClockAndChance() {
  globalThis.Date = new Proxy(Date, {
    construct: (realDate, args, newTarget) => Reflect.construct(realDate, args.length ? args : [now()], newTarget),
    get: (realDate, name) => (name === 'now' ? now : realDate[name]),
  });
  Math.random = random;
  crypto.randomUUID = randomUUID;
  if (globalThis.crypto) globalThis.crypto.randomUUID = randomUUID;
  syncBuiltinESMExports();
}
