// Well-typed changes to one message: boundaries, the source's constants, and values from related messages, which are
// the others of its candidate. A choice that is listed twice is picked twice as often.
import { DAY, generator } from './clock_and_chance.mjs';
import {
  at, isId, isNested, isObject, isTime, leaves, nameOf, places, put, same, timeLike, timeOf,
} from './values.mjs';

const UNITS = [DAY, DAY, DAY, DAY / 24, DAY / 1440, 365.25 * DAY];
const FAR_TIMES = [Date.UTC(2000, 0, 15, 9), Date.UTC(2099, 0, 15, 9)];
const LONGEST_TEXT = 2000;
const MOST_NEIGHBOURS = 120;
export const MOST_REPEATS = 60;

/** The search's own random choices. */
export class Dice {
  constructor(seed) {
    this.next = generator(seed);
  }
  below = (limit) => Math.floor(this.next() * limit);
  chance = (share) => this.next() < share;
  pick = (items) => items[this.below(items.length)];
  /** -1, 0 or 1. */
  nudge = () => this.below(3) - 1;
}

/** Whether any value of its kind will do. */
export const isFree = (shape) => Boolean(shape) && !shape.values && !shape.options;

/** Whether a list or an object is of this option of a union. */
function fits(option, value) {
  if (Array.isArray(value)) return Boolean(option.item);
  if (!option.members) return false;
  return Object.entries(option.members).every(([key, member]) => {
    if (member.values) return member.values.includes(value[key]);
    return member.optional || key in value;
  });
}

/** The shape of the value at a path. The field that tells the options of a union apart has none, so it stays. */
function shapeAt(shape, value, path) {
  if (!path.length) return shape;
  if (!shape || !isNested(value)) return undefined;
  const [key, ...rest] = path;
  const own = shape.options?.find((option) => fits(option, value)) ?? shape;
  const inner = Array.isArray(value) ? (own.items?.[key] ?? own.item) : own.members?.[key];
  if (shape.options && inner?.values) return undefined;
  return shapeAt(inner, value[key], rest);
}

/** The nth of a row of different values that look alike. */
export function numbered(value, n) {
  if (isTime(value)) {
    const step = value.length === 'HH:MM'.length ? DAY / 24 : 35 * DAY;
    return timeLike(value, timeOf(value) + n * step);
  }
  if (typeof value === 'number') return value + n;
  if (typeof value !== 'string') return value;
  const [, start, digits, end] = /^(.*?)(\d{1,9})(\D*)$/s.exec(value) ?? [];
  if (digits) return start + String(Number(digits) + n).padStart(digits.length, '0') + end;
  return value.includes('@') ? value.replace('@', `${n + 1}@`) : `${value}${n + 1}`;
}

/** Makes other messages from a message, of the same type. */
export class Variation {
  constructor(dice, { shapes, numbers, texts }) {
    this.dice = dice;
    this.shapes = shapes;
    this.numbers = [0, 1, 2, ...numbers, ...numbers];
    this.texts = texts;
  }

  shapeOf(message, path) {
    return shapeAt(this.shapes[message.type], message, path);
  }

  /** With one field changed, added or removed. */
  changed(message, related) {
    const present = [...places(message)];
    const changeable = [...present, ...this.#absentFields(message, present)].filter(([path, value]) => {
      const shape = this.shapeOf(message, path);
      return shape && (!isObject(value) || shape.optional || shape.options);
    });
    if (!changeable.length) return message;
    const [path, value] = this.dice.pick(changeable);
    const other = this.#otherValue(value, this.shapeOf(message, path), nameOf(path), [message, ...related]);
    return put(message, path, other);
  }

  /** With some fields as they are in a related message, so that it speaks of the same things. */
  fitted(message, related) {
    if (!related.length) return message;
    const theirs = leaves(this.dice.pick(related));
    for (const [path, value] of leaves(message)) {
      const isAlike = ([theirPath, item]) => nameOf(theirPath) === nameOf(path) && typeof item === typeof value;
      const [, other] = theirs.find(isAlike) ?? [];
      if (other === undefined || !this.#isFreeAt(message, path)) continue;
      if (this.dice.chance(0.7)) message = put(message, path, other);
    }
    return message;
  }

  /** Messages with each of its texts and numbers in turn as the source's constants suggest it. */
  withConstants(message) {
    const changes = [];
    for (const [path, value] of leaves(message)) {
      if (!this.#isFreeAt(message, path) || isId(path) || isTime(value)) continue;
      for (const other of new Set(this.#constantsFor(value))) changes.push([path, other]);
    }
    const sample = changes.filter(() => this.dice.chance(MOST_NEIGHBOURS / changes.length));
    return sample.map(([path, other]) => put(message, path, other));
  }

  /** With all its times moved by the same span, so that a range stays as long. */
  rescheduled(message, related) {
    const times = leaves(message).filter(([path, value]) => isTime(value) && this.#isFreeAt(message, path));
    if (!times.length) return this.changed(message, related);
    const [, time] = this.dice.pick(times);
    const span = timeOf(this.#otherTime(time, [message, ...related].flatMap(leaves))) - timeOf(time);
    for (const [path, value] of times) message = put(message, path, timeLike(value, timeOf(value) + span));
    return message;
  }

  /** With the change that another message went through, in its fields of the same name. */
  withSameChange(message, before, after) {
    const change = leaves(after).find(([path, item]) => !same(at(before, path), item));
    if (!change) return message;
    const [changedPath, value] = change;
    let changed = message;
    for (const [path, item] of leaves(message)) {
      const isAlike = nameOf(path) === nameOf(changedPath) && typeof item === typeof value;
      if (isAlike && this.#isFreeAt(message, path)) changed = put(changed, path, value);
    }
    return changed;
  }

  /** Copies that differ in some of their fields. `shapeOf` gives the shape at a path. */
  series(value, count, shapeOf) {
    const free = leaves(value).filter(([path]) => isFree(shapeOf(path)));
    const oneField = [this.dice.pick(free)].filter(Boolean);
    const laterTexts = free.slice(1).filter(([, item]) => typeof item !== 'number');
    const aboutHalf = free.filter(() => this.dice.chance(0.5));
    const differing = this.dice.pick([[], oneField, oneField, laterTexts, aboutHalf]);
    const copies = [];
    for (let n = 1; n <= count; n++) {
      let copy = value;
      for (const [path, item] of differing) copy = put(copy, path, numbered(item, n));
      copies.push(copy);
    }
    return copies;
  }

  /** A number of repeats that is near one of the source's numbers. */
  count() {
    let counts = this.numbers.filter((number) => Number.isInteger(number) && number > 0 && number < MOST_REPEATS);
    if (this.dice.chance(0.9)) counts = counts.filter((number) => number <= 12);
    return this.dice.pick(counts) + this.dice.nudge();
  }

  #isFreeAt(message, path) {
    return isFree(this.shapeOf(message, path));
  }

  #absentFields(message, present) {
    const absent = [];
    for (const [path, value] of present) {
      if (!isObject(value)) continue;
      for (const key of Object.keys(this.shapeOf(message, path)?.members ?? {})) {
        if (!(key in value)) absent.push([[...path, key], undefined]);
      }
    }
    return absent;
  }

  #constantsFor(value) {
    if (typeof value === 'number') return this.numbers.flatMap((number) => [number, number + 1]);
    if (typeof value !== 'string') return [];
    const texts = this.texts.flatMap((text) => [text, text + value.slice(text.length)]);
    const lengths = this.numbers.filter((number) => number > value.length && number < LONGEST_TEXT);
    return [...texts, ...lengths.map((length) => value.padEnd(length + 1, 'a'))];
  }

  /** `undefined` removes the field. */
  #otherValue(value, shape, name, related) {
    const { dice } = this;
    if (value === undefined) return shape.plain;
    if (shape.optional && dice.chance(isNested(value) ? 0.5 : 0.15)) return undefined;
    if (shape.options) {
      const option = dice.pick(shape.options);
      const isOfOption = !isNested(value) && value !== null && typeof option.plain === typeof value;
      return isOfOption ? this.#otherValue(value, option, name, related) : option.plain;
    }
    if (shape.values) return dice.pick(shape.values);
    if (Array.isArray(value)) return shape.items ? value : this.#otherList(value, shape.item);
    return this.#otherSingleValue(value, name, related.flatMap(leaves));
  }

  #otherSingleValue(value, name, relatedLeaves) {
    const { dice } = this;
    if (typeof value === 'boolean') return !value;
    if (typeof value === 'number') {
      const numbers = relatedLeaves.map(([, item]) => item).filter(Number.isFinite);
      return this.#otherNumber(value, numbers);
    }
    if (value?.$bigint) return { $bigint: String(Math.round(this.#otherNumber(Number(value.$bigint), [0]))) };
    if (isTime(value) && (value.$date || dice.chance(0.95))) return this.#otherTime(value, relatedLeaves);
    if (typeof value !== 'string') return value;
    const texts = relatedLeaves.filter(([path, item]) => typeof item === 'string' && path[0] !== 'type');
    const alike = texts.filter(([path]) => nameOf(path) === name || dice.chance(0.3));
    if (alike.length && dice.chance(0.2)) return dice.pick(alike)[1];
    return this.#otherText(value);
  }

  #otherList(list, itemShape) {
    const { dice } = this;
    const first = list[0] ?? itemShape?.plain;
    if (first === undefined || dice.chance(0.15)) return [];
    if (list.length && dice.chance(0.2)) return list.toSpliced(dice.below(list.length), 1);
    if (list.length && dice.chance(0.2)) return [...list, dice.pick(list)];
    return [first, ...this.series(first, this.count(), (path) => shapeAt(itemShape, first, path))];
  }

  #otherNumber(value, relatedNumbers) {
    const { dice } = this;
    const constant = dice.pick(this.numbers);
    const other = dice.pick(relatedNumbers);
    const simple = [constant, constant, constant, value, other, -value, value * 10];
    const combined = [constant - other, other - constant, other * constant, Math.round(constant / other)];
    const number = dice.pick([...simple, ...combined]) + dice.pick([-1, -1, 0, 0, 0, 1, 1, 0.5]);
    // Adding 0 turns -0 into 0.
    return Math.abs(number) < 1e9 ? Math.round(number * 1e4) / 1e4 + 0 : value;
  }

  #otherTime(value, relatedLeaves) {
    const { dice } = this;
    if (dice.chance(0.12)) return timeLike(value, dice.pick(FAR_TIMES));
    if (dice.chance(0.15)) return timeLike(value, timeOf(value) + dice.below(366) * DAY);
    const inSource = this.#timesInSource(new Date(timeOf(value)).getUTCFullYear());
    if (inSource.length && dice.chance(0.2)) {
      return timeLike(value, dice.pick(inSource) + dice.nudge() * dice.pick(UNITS));
    }
    const start = dice.pick(relatedLeaves.map(([, item]) => timeOf(item)).filter(Number.isFinite));
    const units = dice.chance(0.7) ? dice.pick(this.numbers) + dice.below(3) - 1 : dice.below(24);
    return timeLike(value, start + dice.pick([-1, 1]) * units * dice.pick(UNITS));
  }

  /** A text such as `12-24` is taken for a day of that year. */
  #timesInSource(year) {
    const texts = this.texts.map((text) => (/^\d\d-\d\d$/.test(text) ? `${year}-${text}` : text));
    return texts.map(timeOf).filter(Number.isFinite);
  }

  #otherText(value) {
    const { dice } = this;
    const constant = dice.pick(this.texts) ?? '?';
    const nearANumber = Math.round(dice.pick(this.numbers)) + dice.nudge();
    const length = Math.min(Math.max(nearANumber, 0), LONGEST_TEXT);
    const resized = value.padEnd(length, value.at(-1) ?? 'a').slice(0, length);
    const next = numbered(value, 1);
    const withConstant = [
      constant + value,
      value + constant,
      constant + value.slice(constant.length),
      value.slice(0, -constant.length) + constant,
    ];
    const respelt = [value.toUpperCase(), value.toLowerCase(), ` ${value} `, value.replaceAll(constant, '')];
    const simple = [constant, constant, constant, '', 'x', resized, resized, next, next];
    return dice.pick([...simple, dice.pick(withConstant), dice.pick(withConstant), dice.pick(respelt)]);
  }
}
